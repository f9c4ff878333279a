//! Adds names, lists and records to RDAT's tables, each stored once.

use std::collections::{BTreeMap, HashMap};

use binrw::BinWrite;

use super::tables::{KeptTable, TableHeader, TableKind, VERSION, rows};
use crate::container::parts::pool::put_name;
use crate::support::code::Coded;
use crate::support::limits;
use crate::support::limits::Budget;
use crate::support::wire::{
    Reader, index, narrow, pad_to_word, put, put_size, put_with, put_words,
};
use crate::{Error, Result};

/// One table of a part that is being written.
#[derive(Default)]
struct Table {
    /// Its contents, without a table of records' count and size.
    data: Vec<u8>,
    /// The offset or row of everything in it.
    places: HashMap<Vec<u8>, u32>,
    record_size: usize,
}

/// The tables of a part that is being written. Kept tables are their start, so that what
/// unknown tables and fields point at stays in place.
pub(super) struct Sink<'a> {
    tables: BTreeMap<TableKind, Table>,
    kept: &'a [KeptTable],
}

impl<'a> Sink<'a> {
    pub(super) fn new(kept: &'a [KeptTable]) -> Result<Self> {
        limits::RDAT_TABLES.check(kept.len())?;
        let mut sink = Self { tables: BTreeMap::new(), kept };
        let strings = sink.kept(TableKind::Strings);
        let names = strings.split_inclusive(|&byte| byte == 0);
        sink.seed(TableKind::Strings, names, 1)?;
        let mut arrays = Reader::new(sink.kept(TableKind::IndexArrays));
        let arrays = std::iter::from_fn(|| {
            let length: u32 = arrays.clone().record("").ok()?;
            arrays.take(index(length).saturating_add(1).saturating_mul(4), "").ok()
        });
        sink.seed(TableKind::IndexArrays, arrays, 4)?;
        sink.seed(TableKind::RawBytes, std::iter::empty(), 1)?;
        sink.string("")?;
        Ok(sink)
    }

    fn kept(&self, kind: TableKind) -> &'a [u8] {
        self.kept.iter().find(|table| table.kind == kind).map_or(&[], |table| &table.data)
    }

    fn seed<'b>(
        &mut self,
        kind: TableKind,
        items: impl Iterator<Item = &'b [u8]>,
        unit: usize,
    ) -> Result<()> {
        let mut table = Table { data: self.kept(kind).to_vec(), ..Table::default() };
        let mut offset = 0;
        for item in items {
            table.places.entry(item.to_vec()).or_insert(narrow(offset / unit, "an offset")?);
            offset += item.len();
        }
        self.tables.insert(kind, table);
        Ok(())
    }

    /// The place of these bytes, counted in `unit`s. They are added if they are new.
    fn intern(&mut self, kind: TableKind, item: Vec<u8>, unit: usize) -> Result<u32> {
        let table = self.tables.entry(kind).or_default();
        if let Some(&place) = table.places.get(&item) {
            return Ok(place);
        }
        let start = table.data.len().next_multiple_of(unit);
        let place = narrow(start / unit, "an offset in RDAT")?;
        table.data.resize(start, 0);
        table.data.extend_from_slice(&item);
        table.data.resize(table.data.len().next_multiple_of(unit), 0);
        table.places.insert(item, place);
        limits::CONTAINER_BYTES.check(table.data.len()).map(|_| place)
    }

    pub(super) fn string(&mut self, text: &str) -> Result<u32> {
        let mut item = Vec::with_capacity(text.len() + 1);
        put_name(&mut item, text)?;
        self.intern(TableKind::Strings, item, 1)
    }

    pub(super) fn list(&mut self, list: &[u32]) -> Result<u32> {
        let mut item = Vec::with_capacity(4 + size_of_val(list));
        put_size(&mut item, list.len(), "a list's length")?;
        put_words(&mut item, list);
        self.intern(TableKind::IndexArrays, item, 4)
    }

    /// Stores each item, then the list of their places.
    pub(super) fn each<T>(
        &mut self,
        items: &[T],
        store: impl Fn(&mut Self, &T) -> Result<u32>,
    ) -> Result<u32> {
        let places = items.iter().map(|item| store(self, item)).collect::<Result<Vec<_>>>()?;
        self.list(&places)
    }

    /// Raw bytes have no lengths to be found by, so the kept ones are offered by their users.
    pub(super) fn offer_bytes(&mut self, runs: impl Iterator<Item = [u32; 2]>) -> Result<()> {
        let kept = self.kept(TableKind::RawBytes);
        let budget = Budget::for_input(kept.len());
        let table = self.tables.entry(TableKind::RawBytes).or_default();
        for [offset, size] in runs {
            let bytes = Reader::at(kept, index(offset)).take(index(size), "a kept run of bytes")?;
            budget.spend(bytes.len())?;
            table.places.entry(bytes.to_vec()).or_insert(offset);
        }
        Ok(())
    }

    pub(super) fn bytes(&mut self, bytes: &[u8]) -> Result<u32> {
        self.intern(TableKind::RawBytes, bytes.to_vec(), 1)
    }

    pub(super) fn kept_rows(&self, kind: TableKind) -> Result<std::slice::ChunksExact<'a, u8>> {
        rows(self.kept(kind)).map_err(|error| error.within(format!("kept table {kind}")))
    }

    /// The row of a record that others point at. Equal records share one.
    pub(super) fn record<T: BinWrite>(
        &mut self,
        kind: TableKind,
        record: &T,
        args: T::Args<'_>,
    ) -> Result<u32> {
        let mut item = Vec::new();
        put_with(&mut item, record, args)?;
        pad_to_word(&mut item);
        if !self.tables.contains_key(&kind) {
            let mut table = Table { record_size: item.len(), ..Table::default() };
            for (row, kept) in (0..).zip(self.kept_rows(kind)?) {
                let known = kept.get(..item.len());
                let known = known
                    .ok_or_else(|| Error::invalid(format!("kept table {kind} is too narrow")))?;
                table.record_size = kept.len();
                table.data.extend_from_slice(kept);
                table.places.entry(known.to_vec()).or_insert(row);
            }
            self.tables.insert(kind, table);
        }
        let size = self.tables.get(&kind).map_or(item.len(), |table| table.record_size);
        self.intern(kind, item, size)
    }

    /// Fills a table whose records stand in the given order. Each gets its kept row's unknown end.
    pub(super) fn sequence<T>(&mut self, kind: TableKind, records: &[T]) -> Result<()>
    where
        T: for<'b> BinWrite<Args<'b> = ()>,
    {
        let mut kept = self.kept_rows(kind)?;
        let mut table =
            Table { record_size: kept.clone().next().map_or(0, <[u8]>::len), ..Table::default() };
        for record in records {
            let start = table.data.len();
            put(&mut table.data, record)?;
            let size = table.data.len() - start;
            table.record_size = table.record_size.max(size);
            table.data.extend(kept.next().and_then(|row| row.get(size..)).unwrap_or_default());
            table.data.resize(limits::CONTAINER_BYTES.check(start + table.record_size)?, 0);
        }
        self.tables.insert(kind, table);
        Ok(())
    }

    pub(super) fn finish(mut self) -> Result<Vec<u8>> {
        let kept = self.kept.iter().map(|table| (table.kind, Some(&table.data)));
        let is_new = |kind: &TableKind| !self.kept.iter().any(|table| table.kind == *kind);
        let new = TableKind::VARIANTS.iter().copied().filter(is_new);
        let mut bodies = Vec::new();
        for (kind, kept) in kept.chain(new.map(|kind| (kind.into(), None))) {
            let written = kind.known().and_then(|kind| self.tables.remove_entry(&kind));
            let body = match (written, kept) {
                (Some((kind, table)), _) if !table.data.is_empty() => table.body(kind)?,
                (None, Some(kept)) => kept.clone(),
                _ => continue,
            };
            bodies.push((kind, body));
        }

        let mut out = Vec::new();
        put(&mut out, &VERSION)?;
        put_size(&mut out, bodies.len(), "the number of tables")?;
        let mut offset = out.len() + 4 * bodies.len();
        for (_, body) in &bodies {
            put_size(&mut out, offset, "a table's offset")?;
            offset += size_of::<TableHeader>() + body.len();
        }
        for (kind, body) in bodies {
            put(&mut out, &TableHeader { kind, size: narrow(body.len(), "a table's size")? })?;
            out.extend(body);
        }
        Ok(out)
    }
}

impl Table {
    fn body(self, kind: TableKind) -> Result<Vec<u8>> {
        let mut body = Vec::with_capacity(self.data.len() + 8);
        if !matches!(kind, TableKind::Strings | TableKind::IndexArrays | TableKind::RawBytes) {
            put_size(&mut body, self.data.len() / self.record_size.max(1), "a record count")?;
            put_size(&mut body, self.record_size, "a record's size")?;
        }
        body.extend(self.data);
        pad_to_word(&mut body);
        Ok(body)
    }
}
