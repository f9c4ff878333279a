//! Writes blocks and records, choosing an abbreviation for each record.

use super::abbreviation::{self, Field};
use super::{
    BLOCK_INFO, DEFINE_ABBREVIATION, END_BLOCK, ENTER_BLOCK, FIRST_ABBREVIATION, MAGIC,
    SET_BLOCK_ID, TOP_LEVEL_WIDTH, UNABBREVIATED,
};
use crate::Result;
use crate::limits::{BITCODE_BYTES, RECORD_OPERANDS};
use crate::wire::narrow;

/// The abbreviations of one kind of block, the most compact first. None may have a blob.
pub(crate) type Abbreviations = &'static [&'static [Field]];

struct OpenBlock {
    /// The bits in an abbreviation id.
    width: u8,
    abbreviations: Abbreviations,
    /// Where its contents start, just after the word for their size.
    start: usize,
}

pub(crate) struct Stream {
    bytes: Vec<u8>,
    /// The bits of the word that is not full yet, and how many they are.
    pending: u64,
    pending_bits: u8,
    open: Vec<OpenBlock>,
    shared: &'static [(u64, Abbreviations)],
}

impl Stream {
    pub(crate) fn new() -> Self {
        Self { bytes: MAGIC.to_vec(), pending: 0, pending_bits: 0, open: Vec::new(), shared: &[] }
    }

    /// Every block must have been left.
    pub(crate) fn finish(self) -> Vec<u8> {
        self.bytes
    }

    pub(crate) fn enter(&mut self, id: u64) {
        let shared = self.shared.iter().find(|(block, _)| *block == id);
        let abbreviations = shared.map_or(&[][..], |(_, abbreviations)| abbreviations);
        let ids = FIRST_ABBREVIATION + abbreviations.len() as u64;
        let width = (3..32).find(|width| 1 << width >= ids).unwrap_or(32);
        self.abbreviation_id(ENTER_BLOCK);
        self.variable(id, 8);
        self.variable(width.into(), 4);
        self.align_to_word();
        self.fixed(0, 32);
        self.open.push(OpenBlock { width, abbreviations, start: self.bytes.len() });
    }

    pub(crate) fn leave(&mut self) -> Result<()> {
        self.abbreviation_id(END_BLOCK);
        self.align_to_word();
        let end = BITCODE_BYTES.check(self.bytes.len())?;
        if let Some(OpenBlock { start, .. }) = self.open.pop() {
            let words: u32 = narrow((end - start) / 4, "the size of a block")?;
            self.bytes[start - 4..start].copy_from_slice(&words.to_le_bytes());
        }
        Ok(())
    }

    /// Defines abbreviations, by block id, for the blocks that are entered from now on.
    pub(crate) fn share(&mut self, shared: &'static [(u64, Abbreviations)]) -> Result<()> {
        self.enter(BLOCK_INFO);
        for &(block, abbreviations) in shared {
            self.record(SET_BLOCK_ID, &[block])?;
            for fields in abbreviations {
                self.abbreviation_id(DEFINE_ABBREVIATION);
                self.variable(fields.len() as u64, 5);
                fields.iter().for_each(|&field| self.define(field));
            }
        }
        self.shared = shared;
        self.leave()
    }

    /// Uses the first abbreviation of the block that can hold the record.
    pub(crate) fn record(&mut self, code: u64, operands: &[u64]) -> Result<()> {
        RECORD_OPERANDS.check(operands.len())?;
        BITCODE_BYTES.check(self.bytes.len())?;
        let abbreviations = self.open.last().map_or(&[][..], |block| block.abbreviations);
        let mut numbered = (FIRST_ABBREVIATION..).zip(abbreviations);
        let chosen = numbered.find_map(|(id, fields)| match fields {
            [Field::Literal(own), fields @ ..] if *own == code => {
                holds(fields, operands).then_some((id, fields))
            }
            _ => None,
        });
        let Some((id, fields)) = chosen else {
            self.abbreviation_id(UNABBREVIATED);
            self.variable(code, 6);
            self.array(Field::Variable(6), operands);
            return Ok(());
        };
        self.abbreviation_id(id);
        let (scalars, element) = split_array(fields);
        scalars.iter().zip(operands).for_each(|(&field, &number)| self.scalar(field, number));
        if let Some(element) = element {
            self.array(element, &operands[scalars.len()..]);
        }
        Ok(())
    }

    fn define(&mut self, field: Field) {
        self.fixed(matches!(field, Field::Literal(_)).into(), 1);
        let (encoding, width) = match field {
            Field::Literal(number) => return self.variable(number, 8),
            Field::Fixed(width) => (abbreviation::FIXED, Some(width)),
            Field::Variable(width) => (abbreviation::VARIABLE, Some(width)),
            Field::Array => (abbreviation::ARRAY, None),
            Field::Char6 => (abbreviation::CHARACTER, None),
            Field::Blob => (abbreviation::BLOB, None),
        };
        self.fixed(encoding, 3);
        if let Some(width) = width {
            self.variable(width.into(), 5);
        }
    }

    fn array(&mut self, element: Field, numbers: &[u64]) {
        self.variable(numbers.len() as u64, 6);
        numbers.iter().for_each(|&number| self.scalar(element, number));
    }

    #[inline]
    fn scalar(&mut self, field: Field, number: u64) {
        match field {
            Field::Fixed(width) => self.fixed(number, width),
            Field::Variable(width) => self.variable(number, width),
            Field::Char6 => self.fixed(char6(number).unwrap_or(0), 6),
            Field::Literal(_) | Field::Array | Field::Blob => {}
        }
    }

    fn abbreviation_id(&mut self, id: u64) {
        self.fixed(id, self.open.last().map_or(TOP_LEVEL_WIDTH, |block| block.width));
    }

    /// The number must fit the width, which is at most 32.
    #[inline]
    fn fixed(&mut self, number: u64, width: u8) {
        self.pending |= number << self.pending_bits;
        self.pending_bits += width;
        if self.pending_bits >= 32 {
            self.bytes.extend_from_slice(&self.pending.to_le_bytes()[..4]);
            self.pending >>= 32;
            self.pending_bits -= 32;
        }
    }

    #[inline]
    fn variable(&mut self, mut number: u64, width: u8) {
        let more = 1 << (width - 1);
        while number >= more {
            self.fixed(number & (more - 1) | more, width);
            number >>= width - 1;
        }
        self.fixed(number, width);
    }

    fn align_to_word(&mut self) {
        self.fixed(0, (32 - self.pending_bits) % 32);
    }
}

/// The leading fields, and the element of the array that follows them if there is one.
fn split_array(fields: &[Field]) -> (&[Field], Option<Field>) {
    match fields {
        [scalars @ .., Field::Array, element] => (scalars, Some(*element)),
        scalars => (scalars, None),
    }
}

fn holds(fields: &[Field], operands: &[u64]) -> bool {
    let fits = |field: Field, number: u64| match field {
        Field::Literal(only) => number == only,
        Field::Fixed(width) => number >> width == 0,
        Field::Variable(_) => true,
        Field::Char6 => char6(number).is_some(),
        Field::Array | Field::Blob => false,
    };
    let (scalars, element) = split_array(fields);
    operands.split_at_checked(scalars.len()).is_some_and(|(leading, rest)| {
        scalars.iter().zip(leading).all(|(&field, &number)| fits(field, number))
            && rest.iter().all(|&number| element.is_some_and(|element| fits(element, number)))
    })
}

fn char6(character: u64) -> Option<u64> {
    (0..).zip(abbreviation::CHAR6).find(|&(_, &it)| u64::from(it) == character).map(|(at, _)| at)
}
