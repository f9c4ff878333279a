//! The fields that an abbreviation is made of.

use super::bits::Bits;
use crate::support::limits::ABBREVIATION_FIELDS;
use crate::support::wire::{index, narrow};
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
    fn read(bits: &mut Bits<'_>) -> Result<Self> {
        let ahead = bits.peek();
        if ahead & 1 == 1 {
            bits.position += 1;
            return Ok(Self::Literal(bits.variable_in(ahead >> 1, 8)));
        }
        bits.position += 4;
        match ahead >> 1 & 7 {
            encoding @ (FIXED | VARIABLE) => match u8::try_from(bits.variable_in(ahead >> 4, 5)) {
                Ok(0) => Ok(Self::Literal(0)),
                Ok(width @ 1..=32) if encoding == FIXED => Ok(Self::Fixed(width)),
                Ok(width @ 2..=32) => Ok(Self::Variable(width)),
                _ => Err(Error::malformed("an abbreviation has a field of an impossible width")),
            },
            ARRAY => Ok(Self::Array),
            CHARACTER => Ok(Self::Char6),
            BLOB => Ok(Self::Blob),
            _ => Err(Error::malformed("an abbreviation has a field of an unknown encoding")),
        }
    }

    #[inline(always)]
    pub(super) fn read_scalar(self, bits: &mut Bits<'_>) -> Result<u64> {
        Ok(match self {
            Self::Literal(number) => number,
            Self::Fixed(width) => bits.fixed(width),
            Self::Variable(width) => bits.variable(width),
            Self::Char6 => CHAR6[index(bits.fixed(6))].into(),
            Self::Array | Self::Blob => return Err(misplaced()),
        })
    }

    #[inline(always)]
    pub(super) fn skip_scalar(self, bits: &mut Bits<'_>) -> Result<()> {
        match self {
            Self::Literal(_) => {}
            Self::Fixed(width) => bits.position += usize::from(width),
            _ => _ = self.read_scalar(bits)?,
        }
        Ok(())
    }

    /// Reads the elements of an array. The usual widths get loops of their own.
    #[inline(always)]
    pub(super) fn read_elements(self, bits: &mut Bits<'_>, slots: &mut [u64]) -> Result<()> {
        match self {
            Self::Fixed(8) => bits.fill_fixed(8, slots),
            Self::Fixed(width) => bits.fill_fixed(width, slots),
            Self::Variable(width) => slots.fill_with(|| bits.variable(width)),
            Self::Literal(_) | Self::Array | Self::Blob => return Err(misplaced()),
            Self::Char6 => {
                bits.fill_fixed(6, slots);
                slots.iter_mut().for_each(|slot| *slot = CHAR6[index(*slot & 63)].into());
            }
        }
        Ok(())
    }
}

#[cold]
pub(super) fn misplaced() -> Error {
    Error::malformed("an abbreviation is empty, or misplaces an array or a blob")
}

/// The layout of a record: its code, some scalars, and perhaps an array or a blob.
///
/// Its fields are a range of a list that all abbreviations share.
#[derive(Clone, Copy)]
pub(super) struct Abbreviation {
    start: u32,
    end: u32,
}

impl Abbreviation {
    /// Reads a definition and appends its fields to `all`. Their order is checked on use.
    #[inline(always)]
    pub(super) fn read(bits: &mut Bits<'_>, all: &mut Vec<Field>) -> Result<Self> {
        let start = all.len();
        for _ in 0..ABBREVIATION_FIELDS.check(bits.variable(5))? {
            all.push(Field::read(bits)?);
        }
        Ok(Self { start: narrow(start, "a field")?, end: narrow(all.len(), "a field")? })
    }

    #[inline(always)]
    pub(super) fn fields(self, all: &[Field]) -> &[Field] {
        &all[index(self.start)..index(self.end)]
    }

    /// Passes over a definition.
    #[inline(always)]
    pub(super) fn skip(bits: &mut Bits<'_>) -> Result<()> {
        // Indexed by a field's first four bits: whether it is a literal or has a width. Either
        // way it then takes nine bits, unless the ninth says that its number goes on.
        const HAS_NUMBER: u16 = 0xAAAA | 1 << (FIXED << 1) | 1 << (VARIABLE << 1);
        for _ in 0..ABBREVIATION_FIELDS.check(bits.variable(5))? {
            let ahead = bits.peek();
            let has_number = HAS_NUMBER >> (ahead & 0xF) & 1 == 1;
            bits.position += if has_number { 9 } else { 4 };
            if has_number && ahead & 0x100 != 0 {
                bits.variable(if ahead & 1 == 1 { 8 } else { 5 });
            }
        }
        Ok(())
    }
}
