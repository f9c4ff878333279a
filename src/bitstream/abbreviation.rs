//! The fields that an abbreviation is made of.

use super::Bits;
use crate::{Error, Result};

/// How one operand of a record is stored. An abbreviation's first field is the record's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    /// Always this number, so it takes no bits.
    Literal(u64),
    Fixed(u8),
    Variable(u8),
    /// A count, then that many of the next field, which is the last.
    Array,
    /// One of [`CHAR6`].
    Char6,
    /// A count, then that many bytes, aligned to a word.
    Blob,
}

pub(super) const CHAR6: &[u8; 64] =
    b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

pub(super) const FIXED: u64 = 1;
pub(super) const VARIABLE: u64 = 2;
pub(super) const ARRAY: u64 = 3;
pub(super) const CHARACTER: u64 = 4;
pub(super) const BLOB: u64 = 5;

impl Field {
    #[inline(always)]
    pub(super) fn read(bits: &mut Bits<'_>) -> Result<Self> {
        if bits.fixed(1) == 1 {
            return Ok(Self::Literal(bits.variable(8)));
        }
        match bits.fixed(3) {
            encoding @ (FIXED | VARIABLE) => match (encoding, u8::try_from(bits.variable(5))) {
                (_, Ok(0)) => Ok(Self::Literal(0)),
                (FIXED, Ok(width @ 1..=32)) => Ok(Self::Fixed(width)),
                (_, Ok(width @ 2..=32)) => Ok(Self::Variable(width)),
                _ => Err(Error::malformed("an abbreviation has a field of an impossible width")),
            },
            ARRAY => Ok(Self::Array),
            CHARACTER => Ok(Self::Char6),
            BLOB => Ok(Self::Blob),
            _ => Err(Error::malformed("an abbreviation has a field of an unknown encoding")),
        }
    }

    fn is_scalar(self) -> bool {
        !matches!(self, Self::Array | Self::Blob)
    }

    /// Reads a field that is neither an array nor a blob.
    #[inline(always)]
    pub(super) fn read_scalar(self, bits: &mut Bits<'_>) -> u64 {
        match self {
            Self::Literal(number) => number,
            Self::Fixed(width) => bits.fixed(width),
            Self::Variable(width) => bits.variable(width),
            Self::Char6 => CHAR6[crate::wire::index(bits.fixed(6))].into(),
            Self::Array | Self::Blob => 0,
        }
    }
}

/// Checks that a code comes first, and that an array or a blob comes only last.
pub(super) fn check(fields: &[Field]) -> Result<()> {
    let scalars = match fields {
        [.., Field::Array, Field::Literal(_)] => {
            return Err(Error::malformed("an abbreviation has an array of zero-width elements"));
        }
        [scalars @ .., Field::Array, element] if element.is_scalar() => scalars,
        [scalars @ .., Field::Blob] => scalars,
        scalars => scalars,
    };
    match !scalars.is_empty() && scalars.iter().all(|field| field.is_scalar()) {
        true => Ok(()),
        false => Err(Error::malformed("an abbreviation is empty, or misplaces an array or a blob")),
    }
}
