//! Writes blocks and records, choosing an abbreviation for each record.

use smallvec::SmallVec;

use super::abbreviation::{self, Field};
use super::{
    BLOCK_INFO, DEFINE_ABBREVIATION, END_BLOCK, ENTER_BLOCK, FIRST_ABBREVIATION, MAGIC,
    SET_BLOCK_ID, TOP_LEVEL_WIDTH, UNABBREVIATED,
};
use crate::Result;
use crate::support::limits::{BITCODE_BYTES, RECORD_OPERANDS};
use crate::support::wire::narrow;

/// Enough for a small shader.
const TYPICAL_BYTES: usize = 4096;

/// The abbreviations of a block, in the order of their ids. None may have a blob.
pub(crate) type Abbreviations = Vec<SmallVec<[Field; 7]>>;

struct OpenBlock {
    /// The bits in an abbreviation id.
    width: u8,
    abbreviations: Abbreviations,
    /// A bit for each record code that one of them may hold. Calls and most metadata have none.
    codes: u64,
    /// Where its contents start, just after the word for their size.
    start: usize,
}

pub(crate) struct Stream {
    bits: BitWriter,
    open: Vec<OpenBlock>,
    /// The bits in an abbreviation id, by block id.
    width_of: fn(u64) -> u8,
    shared: Vec<(u64, Abbreviations)>,
}

impl Stream {
    pub(crate) fn new(width_of: fn(u64) -> u8) -> Self {
        let mut bytes = Vec::with_capacity(TYPICAL_BYTES);
        bytes.extend_from_slice(&MAGIC);
        let bits = BitWriter { bytes, pending: 0, pending_bits: 0 };
        Self { bits, open: Vec::new(), width_of, shared: Vec::new() }
    }

    /// Every block must have been left.
    pub(crate) fn finish(self) -> Vec<u8> {
        self.bits.bytes
    }

    pub(crate) fn enter(&mut self, id: u64) {
        let shared = self.shared.iter().find(|(block, _)| *block == id);
        let abbreviations = shared.map_or_else(Vec::new, |(_, shared)| shared.clone());
        let width = if id == BLOCK_INFO { TOP_LEVEL_WIDTH } else { (self.width_of)(id) };
        self.abbreviation_id(ENTER_BLOCK);
        self.bits.variable(id, 8);
        self.bits.variable(width.into(), 4);
        self.bits.align_to_word();
        self.bits.fixed(0, 32);
        let codes = codes_of(&abbreviations);
        self.open.push(OpenBlock { width, abbreviations, codes, start: self.bits.bytes.len() });
    }

    pub(crate) fn leave(&mut self) -> Result<()> {
        self.abbreviation_id(END_BLOCK);
        self.bits.align_to_word();
        let end = BITCODE_BYTES.check(self.bits.bytes.len())?;
        if let Some(OpenBlock { start, .. }) = self.open.pop() {
            let words: u32 = narrow((end - start) / 4, "the size of a block")?;
            self.bits.bytes[start - 4..start].copy_from_slice(&words.to_le_bytes());
        }
        Ok(())
    }

    /// Defines abbreviations, by block id, for the blocks that are entered from now on.
    pub(crate) fn share(&mut self, shared: Vec<(u64, Abbreviations)>) -> Result<()> {
        self.enter(BLOCK_INFO);
        for (block, abbreviations) in &shared {
            self.record(SET_BLOCK_ID, &[*block])?;
            abbreviations.iter().for_each(|fields| self.write_definition(fields));
        }
        self.shared = shared;
        self.leave()
    }

    /// Defines abbreviations for the rest of the open block.
    pub(crate) fn define(&mut self, abbreviations: Abbreviations) {
        abbreviations.iter().for_each(|fields| self.write_definition(fields));
        if let Some(block) = self.open.last_mut() {
            block.codes |= codes_of(&abbreviations);
            block.abbreviations.extend(abbreviations);
        }
    }

    /// Uses the last abbreviation of the block that can hold the record, if any can.
    pub(crate) fn record(&mut self, code: u64, operands: &[u64]) -> Result<()> {
        self.check_limits(operands)?;
        let may_have_one =
            |block: &&OpenBlock| code >= u64::BITS.into() || block.codes >> code & 1 == 1;
        if let Some(block) = self.open.last().filter(may_have_one) {
            for (at, fields) in block.abbreviations.iter().enumerate().rev() {
                if !fields.first().is_some_and(|&first| fits(first, code)) {
                    continue;
                }
                // Nearly always it fits, so it is checked as it is written.
                let before = self.bits.mark();
                self.bits.fixed(FIRST_ABBREVIATION + at as u64, block.width);
                self.bits.scalar(fields[0], code);
                if self.bits.abbreviated(&fields[1..], operands) {
                    return Ok(());
                }
                self.bits.rewind(before);
            }
        }
        self.unabbreviated(code, operands)
    }

    pub(crate) fn unabbreviated(&mut self, code: u64, operands: &[u64]) -> Result<()> {
        self.check_limits(operands)?;
        self.abbreviation_id(UNABBREVIATED);
        self.bits.variable(code, 6);
        self.bits.variable(operands.len() as u64, 6);
        let mut rest = operands;
        while let Some((&long, after)) = self.bits.run(rest, short_variable_6).split_first() {
            self.bits.variable(long, 6);
            rest = after;
        }
        Ok(())
    }

    #[inline]
    fn check_limits(&self, operands: &[u64]) -> Result<()> {
        RECORD_OPERANDS.check(operands.len())?;
        BITCODE_BYTES.check(self.bits.bytes.len()).map(drop)
    }

    fn write_definition(&mut self, fields: &[Field]) {
        self.abbreviation_id(DEFINE_ABBREVIATION);
        self.bits.variable(fields.len() as u64, 5);
        fields.iter().for_each(|&field| self.bits.define(field));
    }

    fn abbreviation_id(&mut self, id: u64) {
        self.bits.fixed(id, self.open.last().map_or(TOP_LEVEL_WIDTH, |block| block.width));
    }
}

struct BitWriter {
    bytes: Vec<u8>,
    /// The bits of the word that is not full yet, and how many they are.
    pending: u64,
    pending_bits: u8,
}

/// A place that a [`BitWriter`] can go back to.
struct Mark {
    bytes: usize,
    pending: u64,
    pending_bits: u8,
}

impl BitWriter {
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

    /// Stops at the first operand that its field cannot hold, and tells whether there was none.
    fn abbreviated(&mut self, fields: &[Field], operands: &[u64]) -> bool {
        let (scalars, element) = split_array(fields);
        let Some((leading, rest)) = operands.split_at_checked(scalars.len()) else { return false };
        if !scalars.iter().zip(leading).all(|(&field, &number)| self.scalar(field, number)) {
            return false;
        }
        let Some(element) = element else { return rest.is_empty() };
        self.variable(rest.len() as u64, 6);
        match element {
            // Strings are long, so their loop does not ask for the kind of field.
            Field::Fixed(width) => {
                self.run(rest, |byte| fits(element, byte).then_some((byte, width))).is_empty()
            }
            Field::Char6 => self.run(rest, |byte| Some((char6(byte)?, 6))).is_empty(),
            _ => rest.iter().all(|&number| self.scalar(element, number)),
        }
    }

    /// Writes numbers for as long as `encode` gives their bits and width. Returns the others.
    #[inline(always)]
    fn run<'a>(
        &mut self,
        mut numbers: &'a [u64],
        encode: impl Fn(u64) -> Option<(u64, u8)>,
    ) -> &'a [u64] {
        // These copies can stay in registers.
        let (mut pending, mut pending_bits) = (self.pending, self.pending_bits);
        while let [number, rest @ ..] = numbers
            && let Some((bits, width)) = encode(*number)
        {
            pending |= bits << pending_bits;
            pending_bits += width;
            if pending_bits >= 32 {
                self.bytes.extend_from_slice(&pending.to_le_bytes()[..4]);
                pending >>= 32;
                pending_bits -= 32;
            }
            numbers = rest;
        }
        (self.pending, self.pending_bits) = (pending, pending_bits);
        numbers
    }

    fn mark(&self) -> Mark {
        Mark { bytes: self.bytes.len(), pending: self.pending, pending_bits: self.pending_bits }
    }

    fn rewind(&mut self, mark: Mark) {
        self.bytes.truncate(mark.bytes);
        (self.pending, self.pending_bits) = (mark.pending, mark.pending_bits);
    }

    /// Writes nothing, and says so, if the field cannot hold the number.
    #[inline(always)]
    fn scalar(&mut self, field: Field, number: u64) -> bool {
        match field {
            Field::Fixed(width) if fits(field, number) => self.fixed(number, width),
            Field::Variable(width) => self.variable(number, width),
            Field::Char6 => return char6(number).map(|place| self.fixed(place, 6)).is_some(),
            _ => return fits(field, number),
        }
        true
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

    #[inline(always)]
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

/// The bits and the width of a number that takes one or two chunks of six bits, as most do.
#[inline(always)]
fn short_variable_6(number: u64) -> Option<(u64, u8)> {
    let (low, high) = (number & 31, number >> 5);
    let has_two = high != 0;
    (high < 32).then(|| (low | u64::from(has_two) << 5 | high << 6, 6 + 6 * u8::from(has_two)))
}

fn codes_of(abbreviations: &Abbreviations) -> u64 {
    abbreviations.iter().fold(0, |codes, fields| match fields.first() {
        Some(&Field::Literal(code @ ..64)) => codes | 1 << code,
        _ => u64::MAX,
    })
}

/// The leading fields, and the element of the array that follows them if there is one.
fn split_array(fields: &[Field]) -> (&[Field], Option<Field>) {
    match fields {
        [scalars @ .., Field::Array, element] => (scalars, Some(*element)),
        scalars => (scalars, None),
    }
}

#[inline]
fn fits(field: Field, number: u64) -> bool {
    match field {
        Field::Literal(only) => number == only,
        Field::Fixed(width) => number >> width == 0,
        Field::Variable(_) => true,
        Field::Char6 => char6(number).is_some(),
        Field::Array | Field::Blob => false,
    }
}

/// The character's place in [`abbreviation::CHAR6`].
fn char6(character: u64) -> Option<u64> {
    let place = match u8::try_from(character).ok()? {
        lower @ b'a'..=b'z' => lower - b'a',
        upper @ b'A'..=b'Z' => upper - b'A' + 26,
        digit @ b'0'..=b'9' => digit - b'0' + 52,
        b'.' => 62,
        b'_' => 63,
        _ => return None,
    };
    Some(place.into())
}
