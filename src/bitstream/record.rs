//! Reads the operands of one record.

use super::abbreviation::{Field, misplaced};
use super::bits::{Bits, Sixes};
use crate::limits::RECORD_OPERANDS;
use crate::wire::index;
use crate::{Error, Result};

/// The latest record. One is reused for a whole stream, so that reading does not allocate.
pub(crate) struct Record<'a> {
    pub(crate) code: u64,
    /// It never shrinks; the first `length` are the operands.
    buffer: Vec<u64>,
    length: usize,
    pub(crate) blob: &'a [u8],
}

impl<'a> Record<'a> {
    pub(crate) fn new() -> Self {
        // Zeroed memory comes from a slower path of the allocator.
        Self { code: 0, buffer: [u64::MAX; 112].to_vec(), length: 0, blob: &[] }
    }

    #[inline(always)]
    pub(crate) fn operands(&self) -> &[u64] {
        &self.buffer[..self.length]
    }

    /// Reads a record that has no abbreviation. Gives the position after it.
    #[inline(always)]
    pub(super) fn read_plain(&mut self, mut numbers: Sixes<'a>, block_end: usize) -> Result<usize> {
        self.code = numbers.number();
        self.blob = &[];
        let count = index(numbers.number());
        for slot in self.slots(0, count, || block_end.saturating_sub(numbers.position()))? {
            *slot = numbers.number();
        }
        Ok(numbers.position())
    }

    /// Reads the abbreviations that most records have, if `fields` is one of them.
    #[inline(always)]
    pub(super) fn read_common(
        &mut self,
        bits: &mut Bits<'a>,
        fields: &[Field],
        block_end: usize,
    ) -> Result<bool> {
        self.blob = &[];
        match *fields {
            [Field::Literal(code), Field::Array, Field::Fixed(8)] => {
                self.code = code;
                let count = index(bits.variable(6));
                let slots = self.slots(0, count, || block_end.saturating_sub(bits.position))?;
                bits.fill_fixed(8, slots);
            }
            [Field::Literal(code), Field::Variable(8)] => {
                self.code = code;
                self.slots(0, 1, || 1)?.fill(bits.variable(8));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Reads a record of any abbreviation. Gives the position after it.
    #[inline(never)]
    pub(super) fn read_abbreviated(
        &mut self,
        mut bits: Bits<'a>,
        fields: &[Field],
        block_end: usize,
    ) -> Result<usize> {
        let (code, scalars, tail) = match fields {
            [code, scalars @ .., Field::Array, element] => (code, scalars, Some(*element)),
            [code, scalars @ .., Field::Blob] | [code, scalars @ ..] => (code, scalars, None),
            [] => return Err(misplaced()),
        };
        self.code = code.read_scalar(&mut bits)?;
        for (slot, field) in self.slots(0, scalars.len(), || usize::MAX)?.iter_mut().zip(scalars) {
            *slot = field.read_scalar(&mut bits)?;
        }
        if let Some(element) = tail {
            let count = index(bits.variable(6));
            let slots =
                self.slots(scalars.len(), count, || block_end.saturating_sub(bits.position))?;
            element.read_elements(&mut bits, slots)?;
        } else if let [.., Field::Blob] = fields {
            self.blob = read_blob(&mut bits)?;
        }
        Ok(bits.position)
    }

    /// The place for the record's last `count` operands. The buffer grows for `at_most` of them.
    #[inline(always)]
    fn slots(
        &mut self,
        start: usize,
        count: usize,
        at_most: impl FnOnce() -> usize,
    ) -> Result<&mut [u64]> {
        let end = start.saturating_add(count);
        if end > self.buffer.len() {
            if count > at_most() {
                return Err(overrun());
            }
            self.grow(end)?;
        }
        self.length = end;
        Ok(&mut self.buffer[start..end])
    }

    #[cold]
    fn grow(&mut self, length: usize) -> Result<()> {
        self.buffer.resize(RECORD_OPERANDS.check(length)?, 0);
        Ok(())
    }
}

#[cold]
pub(super) fn overrun() -> Error {
    Error::malformed("a record runs past the end of its block")
}

#[inline(always)]
fn read_blob<'a>(bits: &mut Bits<'a>) -> Result<&'a [u8]> {
    let size = index(bits.variable(6));
    bits.align_to_word();
    let blob = bits.bytes().get(bits.position / 8..).and_then(|rest| rest.get(..size));
    let blob = blob.ok_or_else(overrun)?;
    bits.position += size * 8;
    bits.align_to_word();
    Ok(blob)
}
