//! Reads PSV0.

use std::borrow::Cow;

use super::records::{Binding, Element, RecordSize, Runtime};
use super::{Psv, PsvBinding, PsvElement, PsvStage};
use crate::container::parts::pool::{NameWalk, Pool, has_run, name_at};
use crate::info::{
    ComponentMask, Dependencies, DependencyTable, Location, ScalarSet, ShaderStage, TableShape,
};
use crate::support::limits;
use crate::support::limits::Budget;
use crate::support::wire::{Reader, index};
use crate::{Error, Result};

impl<'a> Psv<'a> {
    /// Reads the part.
    pub fn parse(part: &'a [u8]) -> Result<Self> {
        Self::parse_for(part, None)
    }

    /// `program_stage` explains a record that does not hold its stage.
    pub(crate) fn parse_for(part: &'a [u8], program_stage: Option<ShaderStage>) -> Result<Self> {
        let mut reader = Reader::new(part);
        let record_size: u32 = reader.record("the runtime record's size")?;
        let known = RecordSize::known_within(record_size).ok_or_else(|| {
            Error::malformed(format!("the runtime record has {record_size} bytes, not 24 or more"))
        })?;
        let mut record = Reader::new(reader.take(index(record_size), "the runtime record")?);
        let runtime: Runtime = record.record_with((known,), "the runtime record")?;
        let counts = &runtime.signatures;

        let mut psv = Self {
            record_size,
            min_wave_size: runtime.min_wave_size,
            max_wave_size: runtime.max_wave_size,
            uses_view_id: counts.uses_view_id != 0,
            num_threads: runtime.num_threads,
            group_shared_bytes: runtime.group_shared_bytes,
            bindings: read_bindings(&mut reader)?,
            input_registers: counts.input_registers,
            output_registers: counts.output_registers,
            ..Self::default()
        };
        psv.stage = psv.has(RecordSize::Signatures).then_some(counts.stage);
        let mut unions = [0; 18];
        unions[..16].copy_from_slice(&runtime.stage_union);
        unions[16..].copy_from_slice(&counts.stage_union);
        psv.properties =
            PsvStage::decode(psv.stage.map_or(program_stage, |stage| stage.known()), unions);
        psv.kept.record_tail = record.rest().to_vec();

        if psv.has(RecordSize::Signatures) {
            psv.read_signatures(&mut reader, &runtime, Budget::for_input(part.len()))?;
            psv.dependencies = Cow::Owned(psv.read_dependencies(&mut reader)?);
        }
        psv.kept.part_tail = reader.rest().to_vec();
        Ok(psv)
    }

    fn read_signatures(
        &mut self,
        reader: &mut Reader<'a>,
        runtime: &Runtime,
        budget: Budget,
    ) -> Result<()> {
        let size: u32 = reader.record("the string table's size")?;
        let strings = reader.take(index(size), "the string table")?;
        let count: u32 = reader.record("the index table's size")?;
        let indices = reader.take(index(count).saturating_mul(4), "the index table")?;
        limits::NAME_TABLE_BYTES.check(strings.len().max(indices.len()))?;

        let counts = runtime.signatures.elements;
        let size = match counts {
            [0, 0, 0] => Element::SIZE,
            _ => record_size(reader, Element::SIZE, "a signature element")?,
        };
        let total: usize = counts.into_iter().map(usize::from).sum();
        let mut tables = StoredTables {
            strings,
            indices,
            name_offsets: Vec::with_capacity(total + 1),
            run_offsets: Vec::with_capacity(total),
        };
        let signatures = [&mut self.inputs, &mut self.outputs, &mut self.patch_constants];
        for (elements, count) in signatures.into_iter().zip(counts) {
            elements.reserve_exact(count.into());
            for _ in 0..count {
                let mut record = Reader::new(reader.take(size, "a signature element")?);
                let stored: Element = record.record("a signature element")?;
                tables.name_offsets.push(stored.name_offset);
                tables.run_offsets.push(stored.indices_offset);
                let placed = stored.columns_and_start & Element::PLACED != 0;
                elements.push(PsvElement {
                    semantic: name_at(strings, index(stored.name_offset), &budget)?,
                    indices: read_run(indices, stored.indices_offset, stored.rows)?,
                    kind: stored.kind,
                    component_type: stored.component_type,
                    columns: stored.columns_and_start & 0xF,
                    location: placed.then_some(Location {
                        register: stored.first_register.into(),
                        column: (stored.columns_and_start >> 4 & 3).into(),
                    }),
                    interpolation: stored.interpolation,
                    stream: stored.mask_and_stream >> 4,
                    dynamically_indexed: ComponentMask::from_bits_truncate(stored.mask_and_stream),
                    reserved: stored.reserved,
                    tail: record.rest().to_vec(),
                });
            }
        }
        if self.has(RecordSize::EntryName) {
            tables.name_offsets.push(runtime.entry_name_offset);
            self.entry_name = name_at(strings, index(runtime.entry_name_offset), &budget)?;
        }
        if !(tables.has_usual_names(self) && tables.has_usual_runs(self)) {
            let StoredTables { name_offsets, run_offsets, .. } = tables;
            self.kept.tables =
                Some([Pool::new(strings, name_offsets)?, Pool::new(indices, run_offsets)?]);
        }
        Ok(())
    }

    /// All the ViewID masks come first, then all the tables.
    fn read_dependencies(&self, reader: &mut Reader<'_>) -> Result<Dependencies> {
        self.check_register_counts()?;
        let mask_size = |shape: TableShape, outputs| match self.uses_view_id && shape.has_view_id()
        {
            true => set_size(outputs),
            false => 0,
        };
        let masks_size = self.shapes().map(|(shape, _, outputs)| mask_size(shape, outputs)).sum();
        let mut masks = Reader::new(reader.take(masks_size, "a ViewID mask")?);

        let mut dependencies = Dependencies::default();
        for (shape, inputs, outputs) in self.shapes() {
            let view_id = read_set(masks.take(mask_size(shape, outputs), "a ViewID mask")?);
            let rows = reader.take(index(inputs) * set_size(outputs), "a dependency table")?;
            let inputs = rows.chunks_exact(set_size(outputs).max(1)).map(read_set).collect();
            dependencies.push(shape, DependencyTable { view_id, inputs }.trimmed());
        }
        Ok(dependencies)
    }
}

/// The bytes of the whole words that a set of this many scalars takes.
fn set_size(scalars: u32) -> usize {
    4 * index(scalars.div_ceil(32))
}

fn read_set(bytes: &[u8]) -> ScalarSet {
    let words = bytes.as_chunks().0.iter().rev();
    ScalarSet::from_bits(
        words.fold(0, |bits, &word| bits << 32 | u128::from(u32::from_le_bytes(word))),
    )
}

/// The semantic index of each row of an element.
fn read_run(table: &[u8], offset: u32, rows: u8) -> Result<Cow<'static, [u32]>> {
    // Nearly every run counts up from a small number, and can be borrowed from here.
    static COUNTING: [u32; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
    let (words, start) = (table.as_chunks().0, index(offset));
    let first = words.get(start).map(|&word| index(u32::from_le_bytes(word)));
    match first.and_then(|first| COUNTING.get(first..)?.get(..rows.into())) {
        Some(run) if has_run(words, start, run) => Ok(run.into()),
        _ => Reader::at(table, start.saturating_mul(4))
            .words(rows.into(), "a run of semantic indices")
            .map(Cow::Owned),
    }
}

/// The string and index tables of a part, and the place that each record in turn points to.
struct StoredTables<'a> {
    strings: &'a [u8],
    indices: &'a [u8],
    name_offsets: Vec<u32>,
    run_offsets: Vec<u32>,
}

impl StoredTables<'_> {
    /// Whether the strings are as the writer makes them: the empty name, then a copy of each other.
    fn has_usual_names(&self, psv: &Psv<'_>) -> bool {
        let mut walk = NameWalk::new(self.strings, 1);
        let names = psv.elements().map(|element| &element.semantic).chain([&psv.entry_name]);
        let is_in_place = |(name, &offset): (&Cow<'_, str>, &u32)| match name.is_empty() {
            true => offset == 0,
            false => walk.is_next(offset, name),
        };
        self.strings.first() == Some(&0)
            && names.zip(&self.name_offsets).all(is_in_place)
            && walk.is_at_padding()
    }

    /// Whether the indices are as the writer makes them: each run where it first fits, or else last.
    fn has_usual_runs(&self, psv: &Psv<'_>) -> bool {
        let words = self.indices.as_chunks().0;
        let mut end = 0;
        for (element, &offset) in psv.elements().zip(&self.run_offsets) {
            let earlier = words.get(..end).unwrap_or_default();
            let shared = (0..end).find(|&start| has_run(earlier, start, &element.indices));
            if index(offset) != shared.unwrap_or(end) {
                return false;
            }
            end += if shared.is_some() { 0 } else { element.indices.len() };
        }
        end == words.len()
    }
}

fn record_size(reader: &mut Reader<'_>, least: usize, what: &str) -> Result<usize> {
    let offset = reader.position();
    match index(reader.record::<u32>(what)?) {
        size if size >= least => Ok(size),
        size => {
            let message = format!("{what} has {size} bytes, not {least} or more");
            Err(Error::malformed(message).at_offset(offset))
        }
    }
}

fn read_bindings(reader: &mut Reader<'_>) -> Result<Vec<PsvBinding>> {
    let count: u32 = reader.record("the number of bindings")?;
    if count == 0 {
        return Ok(Vec::new());
    }
    let size = record_size(reader, Binding::NARROW, "a binding")?;
    let table = reader.take(index(count).saturating_mul(size), "the table of bindings")?;
    limits::PART_RECORDS.check(count)?;
    let mut bindings = Vec::with_capacity(index(count));
    for bytes in table.chunks_exact(size) {
        bindings.push(read_binding(bytes)?);
    }
    Ok(bindings)
}

fn read_binding(bytes: &[u8]) -> Result<PsvBinding> {
    let mut record = Reader::new(bytes);
    let stored: Binding = record.record_with((bytes.len(),), "a binding")?;
    let (kind, flags) = stored.kind_and_flags.unzip();
    Ok(PsvBinding {
        binding_type: stored.binding_type,
        space: stored.space,
        first_register: stored.first_register,
        last_register: stored.last_register,
        kind,
        flags: flags.unwrap_or_default(),
        tail: record.rest().to_vec(),
    })
}
