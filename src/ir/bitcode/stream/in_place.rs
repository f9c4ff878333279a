//! The commonest forms of record, read where they lie.
//!
//! A [`Record`](super::Record) widens every operand to 64 bits in a buffer, from which the caller
//! copies it again. Most of a small module is short strings and lists, for which that doubles the
//! work. So [`Cursor::open`](super::Cursor::open) shows the next record's code without moving on,
//! and the caller either takes the operands from here, or falls back on reading it in full.

use super::abbreviation::Field;
use super::bits::{Bits, Sixes};
use crate::support::limits::RECORD_OPERANDS;
use crate::support::wire::index;

/// The position after a record, for [`Cursor::close`](super::Cursor::close).
#[must_use]
pub(crate) struct RecordEnd(pub(super) usize);

pub(crate) enum Opened<'a> {
    /// A record without an abbreviation.
    Numbers { code: u64, operands: Numbers<'a> },
    /// An array of 8-bit operands.
    Bytes { code: u64, operands: Bytes<'a> },
    /// An abbreviated record of one operand.
    Scalar { code: u64, operand: u64, end: RecordEnd },
    /// Any other record, a damaged one, or no record at all.
    Other,
}

pub(crate) struct Numbers<'a> {
    numbers: Sixes<'a>,
    left: usize,
}

pub(crate) struct Bytes<'a> {
    bits: Bits<'a>,
    count: usize,
}

impl<'a> Opened<'a> {
    #[inline(always)]
    pub(super) fn plain(mut numbers: Sixes<'a>, block_end: usize) -> Self {
        let (code, count) = (numbers.number(), index(numbers.number()));
        match count <= RECORD_OPERANDS.max && numbers.position() + 6 * count <= block_end {
            true => Self::Numbers { code, operands: Numbers { numbers, left: count } },
            false => Self::Other,
        }
    }

    #[inline(always)]
    pub(super) fn abbreviated(mut bits: Bits<'a>, fields: &[Field], block_end: usize) -> Self {
        let (code, operand) = match *fields {
            [Field::Literal(code), Field::Variable(8)] => (code, bits.variable(8)),
            [Field::Literal(code), Field::Fixed(width)] => (code, bits.fixed(width)),
            [Field::Literal(code), Field::Array, Field::Fixed(8)] => {
                let count = index(bits.variable(6));
                return match count <= RECORD_OPERANDS.max && bits.position + 8 * count <= block_end
                {
                    true => Self::Bytes { code, operands: Bytes { bits, count } },
                    false => Self::Other,
                };
            }
            _ => return Self::Other,
        };
        Self::Scalar { code, operand, end: RecordEnd(bits.position) }
    }
}

impl Numbers<'_> {
    /// How many have not been taken.
    #[inline(always)]
    pub(crate) fn left(&self) -> usize {
        self.left
    }

    /// The first `N`, if there are so many. The others are passed over.
    #[inline(always)]
    pub(crate) fn first<const N: usize>(mut self) -> Option<([u64; N], RecordEnd)> {
        let others = self.left.checked_sub(N)?;
        let mut first = [0; N];
        for slot in &mut first {
            *slot = self.numbers.number();
        }
        self.numbers.skip(others);
        Some((first, RecordEnd(self.numbers.position())))
    }

    /// Keeps the low byte of each, in `text`, which has [`left`](Self::left) bytes.
    #[inline(always)]
    pub(crate) fn fill_text(mut self, mut text: &mut [u8]) -> RecordEnd {
        while text.len() >= 4
            && let Some(characters) = self.numbers.four_characters()
        {
            text[..4].copy_from_slice(&characters);
            text = &mut text[4..];
        }
        self.fill(text, |character| character.to_le_bytes()[0])
    }

    /// Converts them all into `slots`, of which there must be [`left`](Self::left).
    #[inline(always)]
    pub(crate) fn fill<T>(mut self, slots: &mut [T], convert: impl Fn(u64) -> T) -> RecordEnd {
        for slot in slots {
            *slot = convert(self.numbers.number());
        }
        RecordEnd(self.numbers.position())
    }
}

impl Bytes<'_> {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.count
    }

    /// `text` must have [`len`](Self::len) bytes.
    #[inline(always)]
    pub(crate) fn fill(mut self, text: &mut [u8]) -> RecordEnd {
        let end = RecordEnd(self.bits.position + 8 * self.count);
        let (groups, rest) = text.as_chunks_mut::<7>();
        for group in groups {
            group.copy_from_slice(&self.bits.peek().to_le_bytes()[..7]);
            self.bits.position += 56;
        }
        let mut ahead = self.bits.peek();
        for byte in rest {
            (*byte, ahead) = (ahead.to_le_bytes()[0], ahead >> 8);
        }
        end
    }
}
