//! Walks the blocks and records of a bitstream.

mod marks;

pub(crate) use marks::Mark;

use super::abbreviation::{Abbreviation, Field};
use super::bits::Sixes;
use super::in_place::{Opened, RecordEnd};
use super::record::{self, Record};
use super::{
    BLOCK_INFO, Bits, DEFINE_ABBREVIATION, END_BLOCK, ENTER_BLOCK, FIRST_ABBREVIATION, MAGIC,
    SET_BLOCK_ID, TOP_LEVEL_WIDTH, UNABBREVIATED,
};
use crate::support::limits::{ABBREVIATION_FIELDS, ABBREVIATIONS};
use crate::support::wire::index;
use crate::{Error, Result};

/// A block whose header has been read. It must be read to its end or given to [`Cursor::leave`].
#[derive(Clone, Copy)]
pub(crate) struct Block {
    pub(crate) id: u64,
    /// The bits in an abbreviation id.
    width: u8,
    id_mask: u64,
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
    /// The fields of all abbreviations.
    fields: Vec<Field>,
    /// How many of them outlive their block, for shared abbreviations or for marks.
    kept_fields: usize,
    /// The abbreviations of the open blocks, the innermost block's last.
    abbreviations: Vec<Abbreviation>,
    /// The abbreviations that every block of some id starts with.
    shared: Vec<(u64, Abbreviation)>,
    unread_blocks: &'static [u64],
    /// How many fields the abbreviated records so far have had.
    fields_read: usize,
}

impl<'a> Cursor<'a> {
    /// Starts after the magic number. The input must be within `MAX_INPUT_BYTES`.
    ///
    /// The caller will leave blocks of the given ids at once, so their abbreviations are not kept.
    pub(crate) fn new(bytes: &'a [u8], unread_blocks: &'static [u64]) -> Self {
        let mut bits = Bits::new(bytes);
        bits.position = MAGIC.len() * 8;
        Self {
            bits,
            entry_start: bits.position,
            fields: Vec::new(),
            kept_fields: 0,
            abbreviations: Vec::new(),
            shared: Vec::new(),
            unread_blocks,
            fields_read: 0,
        }
    }

    /// The byte where the latest record or block starts.
    pub(crate) fn offset(&self) -> usize {
        self.entry_start / 8
    }

    /// The bits before the next record or block.
    #[inline(always)]
    pub(crate) fn position(&self) -> usize {
        self.bits.position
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
    #[inline(always)]
    pub(crate) fn next(&mut self, block: &Block, record: &mut Record<'a>) -> Result<Entry> {
        loop {
            let bits = self.bits;
            self.entry_start = bits.position;
            let ahead = bits.peek();
            let id = ahead & block.id_mask;
            if id == UNABBREVIATED {
                let end = record.read_plain(Sixes::new(bits, ahead, block.width), block.end)?;
                return self.advance_to(end, block).map(|()| Entry::Record);
            }
            self.bits.position += usize::from(block.width);
            if id >= FIRST_ABBREVIATION {
                return self.read_abbreviated(id, block, record).map(|()| Entry::Record);
            }
            if let Some(entry) = self.read_structure(id, block, record)? {
                return Ok(entry);
            }
        }
    }

    /// Reads what follows an id that starts no record. Returns nothing if it defines abbreviations.
    #[inline(never)]
    fn read_structure(
        &mut self,
        id: u64,
        block: &Block,
        record: &mut Record<'a>,
    ) -> Result<Option<Entry>> {
        match id {
            END_BLOCK => self.end(block).map(|()| Some(Entry::End)),
            ENTER_BLOCK => match self.enter_within(block)? {
                inner if inner.id == BLOCK_INFO => {
                    self.read_block_info(&inner, record).map(|()| None)
                }
                inner => Ok(Some(Entry::Block(inner))),
            },
            _ => self.define_own_abbreviations(block).map(|()| None),
        }
    }

    /// Shows the next record without moving on. To move on, [`close`](Self::close) it.
    #[inline(always)]
    pub(crate) fn open(&self, block: &Block) -> Opened<'a> {
        let (mut bits, ahead) = (self.bits, self.bits.peek());
        match ahead & block.id_mask {
            UNABBREVIATED => Opened::plain(Sixes::new(bits, ahead, block.width), block.end),
            id @ FIRST_ABBREVIATION.. => {
                bits.position += usize::from(block.width);
                match self.abbreviation(id, block) {
                    Some(abbreviation) => {
                        Opened::abbreviated(bits, abbreviation.fields(&self.fields), block.end)
                    }
                    None => Opened::Other,
                }
            }
            _ => Opened::Other,
        }
    }

    #[inline(always)]
    pub(crate) fn close(&mut self, RecordEnd(end): RecordEnd, block: &Block) -> Result<()> {
        self.entry_start = self.bits.position;
        self.advance_to(end, block)
    }

    /// Reads the next record, jumping over inner blocks. Returns `false` at the end of the block.
    #[inline(always)]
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
        self.fields.truncate(block.first_field.max(self.kept_fields));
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
        for (block, abbreviation) in &self.shared {
            if *block == id {
                self.abbreviations.push(*abbreviation);
            }
        }
        let (id_mask, first_field) = ((1 << width) - 1, self.fields.len());
        Ok(Block { id, width, id_mask, end, first_abbreviation, first_field })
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

    #[inline(never)]
    fn read_block_info(&mut self, block: &Block, record: &mut Record<'a>) -> Result<()> {
        // Room for what LLVM defines, here and in the blocks that follow.
        self.fields.reserve(60);
        self.abbreviations.reserve(16);
        self.shared.reserve(18);
        let mut bits = self.bits;
        let (mut target, mut is_unread) = (None, false);
        loop {
            self.entry_start = bits.position;
            let id = bits.fixed(block.width);
            match (id, target) {
                (END_BLOCK, _) => {
                    self.advance_to(bits.position, block)?;
                    return self.end(block);
                }
                (DEFINE_ABBREVIATION, _) if is_unread => {
                    Abbreviation::skip(&mut bits)?;
                }
                (DEFINE_ABBREVIATION, Some(target)) => {
                    ABBREVIATIONS.check(self.shared.len() + 1)?;
                    self.shared.push((target, Abbreviation::read(&mut bits, &mut self.fields)?));
                    self.kept_fields = self.fields.len();
                }
                (UNABBREVIATED, _) => {
                    bits.position =
                        record.read_plain(Sixes::new(bits, bits.peek(), 0), block.end)?;
                    if record.code == SET_BLOCK_ID {
                        target = record.operands().first().copied();
                        is_unread = target.is_some_and(|id| self.unread_blocks.contains(&id));
                    }
                }
                _ => return Err(Error::malformed("the block of shared abbreviations is damaged")),
            }
            self.advance_to(bits.position, block)?;
        }
    }

    /// Reads a definition, and those that directly follow it.
    fn define_own_abbreviations(&mut self, block: &Block) -> Result<()> {
        let mut bits = self.bits;
        loop {
            ABBREVIATIONS.check(self.abbreviations.len() + 1)?;
            self.abbreviations.push(Abbreviation::read(&mut bits, &mut self.fields)?);
            self.advance_to(bits.position, block)?;
            if bits.fixed(block.width) != DEFINE_ABBREVIATION {
                return Ok(());
            }
        }
    }

    #[inline(always)]
    fn abbreviation(&self, id: u64, block: &Block) -> Option<Abbreviation> {
        let at = block.first_abbreviation.saturating_add(index(id - FIRST_ABBREVIATION));
        self.abbreviations.get(at).copied()
    }

    #[inline(always)]
    fn read_abbreviated(&mut self, id: u64, block: &Block, record: &mut Record<'a>) -> Result<()> {
        let abbreviation = self.abbreviation(id, block).ok_or_else(undefined)?;
        self.count_fields(abbreviation)?;
        let end =
            record.read_abbreviated(self.bits, abbreviation.fields(&self.fields), block.end)?;
        self.advance_to(end, block)
    }

    /// Literals take no bits, so a small file could otherwise ask for any amount of work.
    #[inline(always)]
    fn count_fields(&mut self, abbreviation: Abbreviation) -> Result<()> {
        self.fields_read += abbreviation.fields(&self.fields).len();
        match self.fields_read <= self.bits.position + ABBREVIATION_FIELDS.max {
            true => Ok(()),
            false => Err(Error::malformed("the records have more operands than the file has bits")),
        }
    }

    #[inline(always)]
    fn advance_to(&mut self, position: usize, block: &Block) -> Result<()> {
        self.bits.position = position;
        match position <= block.end {
            true => Ok(()),
            false => Err(self.overrun()),
        }
    }

    #[cold]
    fn overrun(&self) -> Error {
        match self.bits.met_overlong_number() {
            true => Error::malformed("a number has more than 64 bits"),
            false => record::overrun(),
        }
    }
}

#[cold]
fn undefined() -> Error {
    Error::malformed("a record uses an abbreviation that is not defined")
}
