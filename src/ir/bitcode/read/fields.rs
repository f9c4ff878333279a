//! Takes the operands of a record one by one.

use crate::ir::bitcode::stream::Record;
use crate::ir::{Alignment, Atomicity, MathFlags};
use crate::support::code::Coded;
use crate::{Error, Result};

/// The operands that have not been taken yet.
#[derive(Clone, Copy)]
pub(super) struct Fields<'r>(pub(super) &'r [u64]);

impl<'r> Fields<'r> {
    #[inline]
    pub(super) fn of(record: &'r Record<'_>) -> Self {
        Self(record.operands())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub(super) fn optional(&mut self) -> Option<u64> {
        self.0.split_off_first().copied()
    }

    /// For the fields that older writers leave off the end of a record.
    #[inline]
    pub(super) fn or_zero(&mut self) -> u64 {
        self.optional().unwrap_or(0)
    }

    #[inline]
    pub(super) fn number(&mut self) -> Result<u64> {
        self.optional().ok_or_else(too_short)
    }

    #[inline]
    pub(super) fn flag(&mut self) -> Result<bool> {
        Ok(self.number()? != 0)
    }

    #[inline]
    pub(super) fn narrow<T: TryFrom<u64>>(&mut self, what: &str) -> Result<T> {
        in_range(self.number()?, what)
    }

    #[inline]
    pub(super) fn coded<E: Coded>(&mut self, what: &str) -> Result<E> {
        let number = self.number()?;
        number.try_into().ok().and_then(E::with_code).ok_or_else(|| impossible(what, number))
    }

    #[inline]
    pub(super) fn alignment(&mut self) -> Result<Alignment> {
        alignment(self.number()?)
    }

    pub(super) fn math_flags(&mut self) -> Result<MathFlags> {
        in_range(self.or_zero(), "set of arithmetic flags").map(MathFlags)
    }

    pub(super) fn atomicity(&mut self) -> Result<Atomicity> {
        Ok(Atomicity { ordering: self.coded("memory ordering")?, single_thread: !self.flag()? })
    }

    /// The characters up to a zero, which is taken too.
    pub(super) fn c_string(&mut self) -> Result<&'r [u64]> {
        let length = self.0.iter().position(|&character| character == 0).ok_or_else(too_short)?;
        let (text, rest) = self.0.split_at(length);
        self.0 = &rest[1..];
        Ok(text)
    }
}

#[inline]
pub(super) fn in_range<T: TryFrom<u64>>(number: u64, what: &str) -> Result<T> {
    T::try_from(number).map_err(|_| impossible(what, number))
}

#[inline]
pub(super) fn alignment(number: u64) -> Result<Alignment> {
    match u8::try_from(number) {
        Ok(code @ ..=33) => Ok(Alignment(code)),
        _ => Err(impossible("alignment", number)),
    }
}

#[cold]
pub(super) fn impossible(what: &str, number: u64) -> Error {
    Error::malformed(format!("{number} is not a possible {what}"))
}

#[cold]
fn too_short() -> Error {
    Error::malformed("a record has too few operands")
}
