//! The tables that records point into for their names and index lists.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::support::limits;
use crate::support::limits::Budget;
use crate::support::wire::{index, narrow};
use crate::{Error, Result};

/// The text from `offset` up to the next NUL. Each use of a name is paid for.
pub(crate) fn name_at<'a>(table: &'a [u8], offset: usize, budget: &Budget) -> Result<Cow<'a, str>> {
    let name = table.get(offset..).and_then(|rest| std::ffi::CStr::from_bytes_until_nul(rest).ok());
    let missing = || Error::malformed(format!("the name at offset {offset} runs past its table"));
    let name = name.ok_or_else(missing)?.to_string_lossy();
    budget.spend(name.len()).map(|()| name)
}

pub(super) fn put_name(out: &mut Vec<u8>, name: &str) -> Result<()> {
    if name.contains('\0') {
        return Err(Error::invalid(format!("the name {name:?} holds a NUL"))
            .with_help("remove it from the name"));
    }
    out.extend_from_slice(name.as_bytes());
    out.push(0);
    Ok(())
}

/// Follows a table of names in the order in which a writer appends them. A table that is arranged
/// so need not be kept, and finding that out costs no allocation.
pub(super) struct NameWalk<'a> {
    table: &'a [u8],
    end: usize,
}

impl<'a> NameWalk<'a> {
    pub(super) fn new(table: &'a [u8], start: usize) -> Self {
        Self { table, end: start }
    }

    /// Whether `name`, which was read at `offset`, comes right after the one before it.
    pub(super) fn is_next(&mut self, offset: u32, name: &str) -> bool {
        let start = self.end;
        self.end += name.len() + 1;
        // A name that was not UTF-8 has changed in reading.
        index(offset) == start && self.table.get(start..self.end - 1) == Some(name.as_bytes())
    }

    /// Whether nothing is left but zeros up to a whole word.
    pub(super) fn is_at_padding(&self) -> bool {
        self.table.len() == self.end.next_multiple_of(4)
            && self.table.len() <= limits::NAME_TABLE_BYTES.max
            && self.table[self.end..].iter().all(|&byte| byte == 0)
    }
}

/// Whether a table of words has these from word `start` on.
pub(super) fn has_run(words: &[[u8; 4]], start: usize, indices: &[u32]) -> bool {
    let run = words.get(start..).and_then(|rest| rest.get(..indices.len()));
    run.is_some_and(|run| {
        run.iter().map(|&word| u32::from_le_bytes(word)).eq(indices.iter().copied())
    })
}

/// A table as a file arranges it, with the place that each record in turn points to.
///
/// A writer starts from it, and keeps each place that still holds what the record needs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Pool {
    #[serde(with = "hex")]
    pub(crate) table: Vec<u8>,
    pub(crate) offsets: Vec<u32>,
}

impl Pool {
    pub(super) const EMPTY: Self = Self { table: Vec::new(), offsets: Vec::new() };

    pub(super) fn new(table: &[u8], offsets: Vec<u32>) -> Result<Self> {
        limits::NAME_TABLE_BYTES.check(table.len())?;
        Ok(Self { table: table.to_vec(), offsets })
    }

    /// Adds a name to the end, even if it is there already.
    pub(crate) fn append_name(&mut self, name: &str) -> Result<u32> {
        let offset = narrow(self.table.len(), "a name's offset")?;
        put_name(&mut self.table, name)?;
        limits::NAME_TABLE_BYTES.check(self.table.len()).map(|_| offset)
    }

    /// The first place of a name, which is added if it is new.
    pub(crate) fn shared_name(&mut self, name: &str) -> Result<u32> {
        let mut offset = 0;
        for stored in self.table.split_inclusive(|&byte| byte == 0) {
            if stored.strip_suffix(&[0]) == Some(name.as_bytes()) {
                return narrow(offset, "a name's offset");
            }
            offset += stored.len();
        }
        self.append_name(name)
    }

    /// The place that the `nth` record had, if this name is there.
    pub(super) fn kept_name(&self, nth: usize, name: &str) -> Option<u32> {
        let offset = *self.offsets.get(nth)?;
        let after = self.table.get(index(offset)..)?.strip_prefix(name.as_bytes())?;
        (after.first() == Some(&0) && !name.contains('\0')).then_some(offset)
    }

    /// The word at which the `nth` record's indices start: as kept, else the first run that fits.
    pub(super) fn place_indices(&mut self, nth: usize, indices: &[u32]) -> Result<u32> {
        let words = self.table.as_chunks::<4>().0;
        let fits = |&start: &usize| has_run(words, start, indices);
        let kept = self.offsets.get(nth).map(|&offset| index(offset));
        let end = words.len();
        let start = kept.into_iter().chain(0..end).find(fits).unwrap_or_else(|| {
            crate::support::wire::put_words(&mut self.table, indices);
            end
        });
        limits::NAME_TABLE_BYTES.check(self.table.len())?;
        narrow(start, "the offset of semantic indices")
    }
}
