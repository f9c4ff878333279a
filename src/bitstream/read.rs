//! Walks the blocks and records of a bitstream.

use std::ops::Range;

use super::abbreviation::{self, Field};
use super::{
    BLOCK_INFO, Bits, DEFINE_ABBREVIATION, END_BLOCK, ENTER_BLOCK, FIRST_ABBREVIATION, MAGIC,
    SET_BLOCK_ID, TOP_LEVEL_WIDTH, UNABBREVIATED,
};
use crate::limits::{ABBREVIATION_FIELDS, ABBREVIATIONS, RECORD_OPERANDS};
use crate::wire::index;
use crate::{Error, Result};

/// The latest record. One is reused for a whole stream, so that reading does not allocate.
pub(crate) struct Record<'a> {
    pub(crate) code: u64,
    pub(crate) operands: Vec<u64>,
    pub(crate) blob: &'a [u8],
}

impl Record<'_> {
    pub(crate) fn new() -> Self {
        Self { code: 0, operands: Vec::with_capacity(120), blob: &[] }
    }
}

/// A block whose header has been read. It must be read to its end or given to [`Cursor::leave`].
#[derive(Clone, Copy)]
pub(crate) struct Block {
    pub(crate) id: u64,
    /// The bits in an abbreviation id.
    width: u8,
    end: usize,
    first_abbreviation: usize,
    first_field: usize,
}

pub(crate) enum Entry {
    Record,
    Block(Block),
    End,
}

pub(crate) struct Cursor<'a> {
    bits: Bits<'a>,
    entry_start: usize,
    /// The fields of all abbreviations; those below are ranges of it.
    fields: Vec<Field>,
    /// The abbreviations of the open blocks, the innermost block's last.
    abbreviations: Vec<Range<usize>>,
    /// The abbreviations that every block of some id starts with.
    shared: Vec<(u64, Range<usize>)>,
    /// How many fields the abbreviated records so far have had.
    fields_read: usize,
}

impl<'a> Cursor<'a> {
    /// Starts after the magic number. The input must be within `MAX_INPUT_BYTES`.
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        let mut bits = Bits::new(bytes);
        bits.position = MAGIC.len() * 8;
        Self {
            bits,
            entry_start: bits.position,
            fields: Vec::with_capacity(120),
            abbreviations: Vec::with_capacity(32),
            shared: Vec::with_capacity(32),
            fields_read: 0,
        }
    }

    /// The byte where the latest record or block starts.
    pub(crate) fn offset(&self) -> usize {
        self.entry_start / 8
    }

    pub(crate) fn bits_left_in(&self, block: &Block) -> usize {
        block.end.saturating_sub(self.bits.position)
    }

    /// Enters the next block that is inside no other, if there is one.
    pub(crate) fn next_top_level_block(&mut self) -> Result<Option<Block>> {
        self.entry_start = self.bits.position;
        if self.bits.fixed(TOP_LEVEL_WIDTH) != ENTER_BLOCK {
            return Ok(None);
        }
        let size = self.bits.bytes().len();
        let block = self.enter()?;
        if block.end > size * 8 {
            let needed = block.end.div_ceil(8);
            let message = format!("the bitcode is truncated: it has {size} bytes of {needed}");
            return Err(Error::malformed(message).with_help("copy or generate the file again"));
        }
        Ok(Some(block))
    }

    /// Steps to the next record or inner block. Definitions of abbreviations are dealt with here.
    #[inline]
    pub(crate) fn next(&mut self, block: &Block, record: &mut Record<'a>) -> Result<Entry> {
        loop {
            self.entry_start = self.bits.position;
            match self.bits.fixed(block.width) {
                END_BLOCK => return self.end(block).map(|()| Entry::End),
                ENTER_BLOCK => {
                    let inner = self.enter_within(block)?;
                    if inner.id != BLOCK_INFO {
                        return Ok(Entry::Block(inner));
                    }
                    self.read_block_info(&inner, record)?;
                }
                DEFINE_ABBREVIATION => {
                    let fields = self.define_abbreviation(block)?;
                    ABBREVIATIONS.check(self.abbreviations.len() + 1)?;
                    self.abbreviations.push(fields);
                }
                id => return self.read_record(id, block, record).map(|()| Entry::Record),
            }
        }
    }

    /// Reads the next record, jumping over inner blocks. Gives `false` at the end of the block.
    pub(crate) fn next_record(&mut self, block: &Block, record: &mut Record<'a>) -> Result<bool> {
        loop {
            match self.next(block, record)? {
                Entry::Record => return Ok(true),
                Entry::Block(inner) => self.leave(&inner),
                Entry::End => return Ok(false),
            }
        }
    }

    /// Jumps to the end of the innermost open block.
    pub(crate) fn leave(&mut self, block: &Block) {
        self.bits.position = block.end;
        self.abbreviations.truncate(block.first_abbreviation);
        let shared_fields = self.shared.last().map_or(0, |(_, fields)| fields.end);
        self.fields.truncate(block.first_field.max(shared_fields));
    }

    fn enter(&mut self) -> Result<Block> {
        let id = self.bits.variable(8);
        let width = self.bits.variable(4);
        self.bits.align_to_word();
        let words = index(self.bits.fixed(32));
        let end = self.bits.position.saturating_add(words.saturating_mul(32));
        let width = match u8::try_from(width) {
            _ if self.bits.met_overlong_number() => return Err(self.overrun()),
            // The caller finds that the block ends too late.
            _ if self.bits.is_past_the_end() => TOP_LEVEL_WIDTH,
            Ok(width @ 2..=32) => width,
            _ => return Err(Error::malformed(format!("a block has {width}-bit abbreviation ids"))),
        };
        let first_abbreviation = self.abbreviations.len();
        let shared = self.shared.iter().filter(|(block, _)| *block == id);
        self.abbreviations.extend(shared.map(|(_, fields)| fields.clone()));
        Ok(Block { id, width, end, first_abbreviation, first_field: self.fields.len() })
    }

    fn enter_within(&mut self, outer: &Block) -> Result<Block> {
        let inner = self.enter()?;
        match inner.end <= outer.end {
            true => Ok(inner),
            false => Err(Error::malformed("a block runs past the end of the block that holds it")),
        }
    }

    fn end(&mut self, block: &Block) -> Result<()> {
        self.bits.align_to_word();
        if self.bits.position != block.end {
            return Err(Error::malformed("a block does not end where its header says"));
        }
        self.leave(block);
        Ok(())
    }

    fn read_block_info(&mut self, block: &Block, record: &mut Record<'a>) -> Result<()> {
        let mut target = None;
        loop {
            self.entry_start = self.bits.position;
            match (self.bits.fixed(block.width), target) {
                (END_BLOCK, _) => return self.end(block),
                (DEFINE_ABBREVIATION, Some(target)) => {
                    let fields = self.define_abbreviation(block)?;
                    ABBREVIATIONS.check(self.shared.len() + 1)?;
                    self.shared.push((target, fields));
                }
                (UNABBREVIATED, _) => {
                    self.read_record(UNABBREVIATED, block, record)?;
                    if record.code == SET_BLOCK_ID {
                        target = record.operands.first().copied();
                    }
                }
                _ => return Err(Error::malformed("the block of shared abbreviations is damaged")),
            }
        }
    }

    fn define_abbreviation(&mut self, block: &Block) -> Result<Range<usize>> {
        let mut bits = self.bits;
        let start = self.fields.len();
        for _ in 0..ABBREVIATION_FIELDS.check(bits.variable(5))? {
            self.fields.push(Field::read(&mut bits)?);
        }
        self.advance_to(bits, block)?;
        abbreviation::check(&self.fields[start..])?;
        Ok(start..self.fields.len())
    }

    #[inline(always)]
    fn read_record(&mut self, id: u64, block: &Block, record: &mut Record<'a>) -> Result<()> {
        // A copy stays in registers.
        let mut bits = self.bits;
        record.operands.clear();
        record.blob = &[];
        if id == UNABBREVIATED {
            record.code = bits.variable(6);
            read_array(&mut bits, block, &mut record.operands, |bits| bits.variable(6))?;
            return self.advance_to(bits, block);
        }
        let at = block.first_abbreviation.saturating_add(index(id - FIRST_ABBREVIATION));
        let fields = self.abbreviations.get(at).and_then(|range| self.fields.get(range.clone()));
        let Some([code, fields @ ..]) = fields else {
            return Err(Error::malformed("a record uses an abbreviation that is not defined"));
        };
        // Literals take no bits, so a small file could otherwise ask for any amount of work.
        self.fields_read += fields.len();
        if self.fields_read > bits.position + ABBREVIATION_FIELDS.max {
            return Err(Error::malformed("the records have more operands than the file has bits"));
        }
        record.code = code.read_scalar(&mut bits);
        let operands = &mut record.operands;
        let mut fields = fields.iter();
        while let Some(&field) = fields.next() {
            match field {
                Field::Array => match fields.next().copied() {
                    Some(Field::Fixed(width)) => {
                        read_array(&mut bits, block, operands, |bits| bits.fixed(width))?;
                    }
                    Some(Field::Variable(width)) => {
                        read_array(&mut bits, block, operands, |bits| bits.variable(width))?;
                    }
                    _ => {
                        read_array(&mut bits, block, operands, |bits| {
                            Field::Char6.read_scalar(bits)
                        })?;
                    }
                },
                Field::Blob => record.blob = read_blob(&mut bits)?,
                scalar => operands.push(scalar.read_scalar(&mut bits)),
            }
        }
        self.advance_to(bits, block)
    }

    #[inline(always)]
    fn advance_to(&mut self, bits: Bits<'a>, block: &Block) -> Result<()> {
        self.bits.position = bits.position;
        match bits.position <= block.end {
            true => Ok(()),
            false => Err(self.overrun()),
        }
    }

    #[cold]
    fn overrun(&self) -> Error {
        match self.bits.met_overlong_number() {
            true => Error::malformed("a number has more than 64 bits"),
            false => record_overrun(),
        }
    }
}

#[cold]
fn record_overrun() -> Error {
    Error::malformed("a record runs past the end of its block")
}

#[inline(always)]
fn read_array<'a>(
    bits: &mut Bits<'a>,
    block: &Block,
    operands: &mut Vec<u64>,
    element: impl Fn(&mut Bits<'a>) -> u64,
) -> Result<()> {
    let count = index(bits.variable(6));
    if count > block.end.saturating_sub(bits.position) {
        return Err(record_overrun());
    }
    operands.reserve_exact(RECORD_OPERANDS.check(count)?);
    for _ in 0..count {
        operands.push(element(bits));
    }
    Ok(())
}

#[inline(always)]
fn read_blob<'a>(bits: &mut Bits<'a>) -> Result<&'a [u8]> {
    let size = index(bits.variable(6));
    bits.align_to_word();
    let blob = bits.bytes().get(bits.position / 8..).and_then(|rest| rest.get(..size));
    let blob = blob.ok_or_else(record_overrun)?;
    bits.position += size * 8;
    bits.align_to_word();
    Ok(blob)
}
