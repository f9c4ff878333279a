//! Reads the operands of one record.

use super::abbreviation::{Field, misplaced};
use super::bits::{Bits, Sixes};
use crate::support::limits::RECORD_OPERANDS;
use crate::support::wire::index;
use crate::{Error, Result};

/// The latest record. One is reused for a whole stream, so that reading does not allocate.
#[derive(Default)]
pub(crate) struct Record<'a> {
    pub(crate) code: u64,
    /// It never shrinks; the first `length` are the operands.
    buffer: Vec<u64>,
    length: usize,
    pub(crate) blob: &'a [u8],
}

impl<'a> Record<'a> {
    #[inline(always)]
    pub(crate) fn operands(&self) -> &[u64] {
        &self.buffer[..self.length]
    }

    #[inline(always)]
    pub(crate) fn operand_count(&self) -> usize {
        self.length
    }

    /// Reads a record that has no abbreviation. Returns the position after it.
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

    /// Reads a record of any abbreviation. Returns the position after it.
    #[inline(never)]
    pub(super) fn read_abbreviated(
        &mut self,
        mut bits: Bits<'a>,
        fields: &[Field],
        block_end: usize,
    ) -> Result<usize> {
        let Shape { code, scalars, element } = Shape::of(fields)?;
        self.code = code.read_scalar(&mut bits)?;
        self.blob = &[];
        for (slot, field) in self.slots(0, scalars.len(), || usize::MAX)?.iter_mut().zip(scalars) {
            *slot = field.read_scalar(&mut bits)?;
        }
        if let Some(element) = element {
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
        // Enough for most records, so that a small module allocates once.
        const AT_LEAST: usize = 48;
        self.buffer.resize(RECORD_OPERANDS.check(length)?.max(AT_LEAST), 0);
        Ok(())
    }
}

/// The parts of an abbreviation. A blob at its end is in none of them.
struct Shape<'f> {
    code: Field,
    scalars: &'f [Field],
    /// Of the array at its end.
    element: Option<Field>,
}

impl<'f> Shape<'f> {
    #[inline(always)]
    fn of(fields: &'f [Field]) -> Result<Self> {
        match *fields {
            [.., Field::Array, Field::Literal(_)] => {
                Err(Error::malformed("an abbreviation has an array of zero-width elements"))
            }
            [code, ref scalars @ .., Field::Array, element] => {
                Ok(Self { code, scalars, element: Some(element) })
            }
            [code, ref scalars @ .., Field::Blob] | [code, ref scalars @ ..] => {
                Ok(Self { code, scalars, element: None })
            }
            [] => Err(misplaced()),
        }
    }
}

/// Passes over a record that has no abbreviation. Returns its code.
#[inline(always)]
pub(super) fn skip_plain(bits: &mut Bits<'_>, block_end: usize) -> Result<u64> {
    let mut numbers = Sixes::new(*bits, bits.peek(), 0);
    let (code, count) = (numbers.number(), index(numbers.number()));
    if count > block_end.saturating_sub(numbers.position()) {
        return Err(overrun());
    }
    numbers.skip(count);
    bits.position = numbers.position();
    Ok(code)
}

/// Passes over an abbreviated record. Returns its code.
#[inline(always)]
pub(super) fn skip_abbreviated(
    bits: &mut Bits<'_>,
    fields: &[Field],
    block_end: usize,
) -> Result<u64> {
    let Shape { code, scalars, element } = Shape::of(fields)?;
    let code = code.read_scalar(bits)?;
    for field in scalars {
        field.skip_scalar(bits)?;
    }
    if let Some(element) = element {
        let count = index(bits.variable(6));
        match element {
            _ if count > block_end.saturating_sub(bits.position) => return Err(overrun()),
            Field::Fixed(width) => {
                bits.position = bits.position.saturating_add(count.saturating_mul(width.into()))
            }
            Field::Char6 => bits.position = bits.position.saturating_add(count.saturating_mul(6)),
            Field::Variable(width) => (0..count).for_each(|_| _ = bits.variable(width)),
            Field::Literal(_) | Field::Array | Field::Blob => return Err(misplaced()),
        }
    } else if let [.., Field::Blob] = fields {
        read_blob(bits)?;
    }
    Ok(code)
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
