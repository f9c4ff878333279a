//! Passes over records now, to read some of them later.

use super::{Block, Cursor, Entry, undefined};
use crate::Result;
use crate::ir::bitcode::stream::UNABBREVIATED;
use crate::ir::bitcode::stream::abbreviation::Abbreviation;
use crate::ir::bitcode::stream::bits::Sixes;
use crate::ir::bitcode::stream::record::{self, Record};
use crate::support::wire::{index, narrow};

/// A record that was passed over, and can still be read after its block has ended.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    /// After its abbreviation id.
    position: u32,
    abbreviation: Option<Abbreviation>,
}

impl<'a> Cursor<'a> {
    /// Passes over the next record, and any inner blocks. Returns its code, or nothing at the end of
    /// the block. The block's abbreviations are kept for good, so few blocks should be marked.
    #[inline(always)]
    pub(crate) fn skip_record(
        &mut self,
        block: &Block,
        scratch: &mut Record<'a>,
    ) -> Result<Option<(u64, Mark)>> {
        loop {
            self.entry_start = self.bits.position;
            let id = self.bits.fixed(block.width);
            if id < UNABBREVIATED {
                match self.read_structure(id, block, scratch)? {
                    Some(Entry::End) => return Ok(None),
                    Some(Entry::Block(inner)) => self.leave(&inner),
                    _ => self.kept_fields = self.fields.len(),
                }
                continue;
            }
            let mut bits = self.bits;
            let mut mark =
                Mark { position: narrow(bits.position, "a position")?, abbreviation: None };
            let code = if id == UNABBREVIATED {
                record::skip_plain(&mut bits, block.end)?
            } else {
                let abbreviation = self.abbreviation(id, block).ok_or_else(undefined)?;
                self.count_fields(abbreviation)?;
                mark.abbreviation = Some(abbreviation);
                record::skip_abbreviated(&mut bits, abbreviation.fields(&self.fields), block.end)?
            };
            return self.advance_to(bits.position, block).map(|()| Some((code, mark)));
        }
    }

    /// Reads a record that was passed over. The cursor stays where it is.
    pub(crate) fn read_marked(&self, mark: Mark, record: &mut Record<'a>) -> Result<()> {
        let (mut bits, end) = (self.bits, self.bits.bytes().len() * 8);
        bits.position = index(mark.position);
        match mark.abbreviation {
            Some(abbreviation) => {
                record.read_abbreviated(bits, abbreviation.fields(&self.fields), end)
            }
            None => record.read_plain(Sixes::new(bits, bits.peek(), 0), end),
        }
        .map(drop)
    }
}
