//! Finds names, lists and records in RDAT's tables.

use binrw::BinRead;

use super::records::NULL;
use super::tables::{KeptTable, TableHeader, TableKind, VERSION, rows};
use crate::container::parts::pool::name_at;
use crate::support::limits;
use crate::support::limits::Budget;
use crate::support::wire::{Reader, index};
use crate::{Code, Error, Result};

/// The tables of a part that is being read.
pub(super) struct Source<'a> {
    tables: Vec<(Code<TableKind>, &'a [u8])>,
    budget: Budget,
}

impl<'a> Source<'a> {
    pub(super) fn new(part: &'a [u8]) -> Result<Self> {
        let mut reader = Reader::new(part);
        let [version, count]: [u32; 2] = reader.record("the header")?;
        if version != VERSION {
            return Err(Error::unsupported(format!(
                "the version is {version:#x}, not {VERSION:#x}"
            )));
        }
        let budget = Budget::for_input(part.len());
        let offsets = reader.words(limits::RDAT_TABLES.check(count)?, "the directory")?;
        let tables = offsets.into_iter().map(|offset| {
            let mut reader = Reader::at(part, index(offset));
            let TableHeader { kind, size } = reader.record("a table's header")?;
            let data = reader.take(index(size), "a table")?;
            budget.spend(data.len()).map(|()| (kind, data))
        });
        Ok(Self { tables: tables.collect::<Result<_>>()?, budget })
    }

    pub(super) fn keep(&self) -> Vec<KeptTable> {
        self.tables.iter().map(|&(kind, data)| KeptTable { kind, data: data.to_vec() }).collect()
    }

    fn table(&self, kind: TableKind) -> &'a [u8] {
        self.tables.iter().find(|table| table.0 == kind).map_or(&[], |table| table.1)
    }

    pub(super) fn string(&self, offset: u32) -> Result<String> {
        let strings = self.table(TableKind::Strings);
        self.budget.spend(size_of::<String>())?;
        name_at(strings, index(offset), &self.budget).map(String::from)
    }

    pub(super) fn list(&self, place: u32) -> Result<Vec<u32>> {
        if place == NULL {
            return Ok(Vec::new());
        }
        let arrays = self.table(TableKind::IndexArrays);
        let mut reader = Reader::at(arrays, index(place).saturating_mul(4));
        let length: u32 = reader.record("an index array")?;
        let list = reader.words(index(length), "an index array")?;
        self.budget.spend(size_of_val(list.as_slice())).map(|()| list)
    }

    /// Decodes each item of a list.
    pub(super) fn each<T>(
        &self,
        place: u32,
        decode: impl Fn(&Self, u32) -> Result<T>,
    ) -> Result<Vec<T>> {
        let list = self.list(place)?;
        self.budget.spend(list.len().saturating_mul(size_of::<T>()))?;
        list.into_iter().map(|item| decode(self, item)).collect()
    }

    pub(super) fn bytes(&self, offset: u32, size: u32) -> Result<Vec<u8>> {
        let mut reader = Reader::at(self.table(TableKind::RawBytes), index(offset));
        let bytes = reader.take(index(size), "a run of raw bytes")?;
        self.budget.spend(bytes.len()).map(|()| bytes.to_vec())
    }

    pub(super) fn record<T: BinRead>(
        &self,
        kind: TableKind,
        row: u32,
        args: T::Args<'_>,
    ) -> Result<T> {
        let missing = || Error::malformed(format!("there is no record {row}"));
        let bytes =
            rows(self.table(kind)).and_then(|mut rows| rows.nth(index(row)).ok_or_else(missing));
        let record = bytes.and_then(|bytes| Reader::new(bytes).record_with(args, "a record"));
        record.map_err(|error| error.within(format!("table {kind}")))
    }

    pub(super) fn records<T>(&self, kind: TableKind) -> Result<Vec<T>>
    where
        T: for<'b> BinRead<Args<'b> = ()>,
    {
        let read = |bytes| Reader::new(bytes).record("a record");
        let records = rows(self.table(kind)).and_then(|rows| rows.map(read).collect());
        records.map_err(|error| error.within(format!("table {kind}")))
    }
}
