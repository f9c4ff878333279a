//! Reads PSV0.

use std::borrow::Cow;

use super::records::{Binding, Element, RecordSize, Runtime};
use super::{Psv, PsvBinding, PsvElement, PsvStage};
use crate::info::{ComponentMask, Dependencies, DependencyTable, Location, ScalarSet, ShaderStage};
use crate::limits::Budget;
use crate::parts::pool::{Pool, name_at};
use crate::wire::{Reader, index};
use crate::{Error, Result, limits};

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
        psv.properties = PsvStage::decode(psv.stage.map_or(program_stage, |it| it.known()), unions);
        psv.kept.record_tail = record.rest().to_vec();

        let mut tables = None;
        if psv.has(RecordSize::Signatures) {
            tables =
                Some(psv.read_signatures(&mut reader, &runtime, Budget::for_input(part.len()))?);
            psv.dependencies = Cow::Owned(psv.read_dependencies(&mut reader)?);
        }
        psv.kept.part_tail = reader.rest().to_vec();
        if psv.to_bytes().as_deref() != Ok(part) {
            psv.kept.tables = tables;
        }
        Ok(psv)
    }

    /// Gives the string and index tables as the part arranges them.
    fn read_signatures(
        &mut self,
        reader: &mut Reader<'a>,
        runtime: &Runtime,
        budget: Budget,
    ) -> Result<[Pool; 2]> {
        let size: u32 = reader.record("the string table's size")?;
        let strings = reader.take(index(size), "the string table")?;
        let count: u32 = reader.record("the index table's size")?;
        let indices = reader.take(index(count).saturating_mul(4), "the index table")?;
        let (mut kept_strings, mut kept_indices) = (Pool::new(strings)?, Pool::new(indices)?);

        let counts = runtime.signatures.elements;
        let size = match counts {
            [0, 0, 0] => Element::SIZE,
            _ => record_size(reader, Element::SIZE, "a signature element")?,
        };
        let signatures = [&mut self.inputs, &mut self.outputs, &mut self.patch_constants];
        for (elements, count) in signatures.into_iter().zip(counts) {
            for _ in 0..count {
                let mut record = Reader::new(reader.take(size, "a signature element")?);
                let stored: Element = record.record("a signature element")?;
                kept_strings.offsets.push(stored.name_offset);
                kept_indices.offsets.push(stored.indices_offset);
                let mut run = Reader::at(indices, index(stored.indices_offset).saturating_mul(4));
                let placed = stored.columns_and_start & Element::PLACED != 0;
                elements.push(PsvElement {
                    semantic: name_at(strings, index(stored.name_offset), &budget)?,
                    indices: run.words(stored.rows.into(), "a run of semantic indices")?.into(),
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
            kept_strings.offsets.push(runtime.entry_name_offset);
            self.entry_name = name_at(strings, index(runtime.entry_name_offset), &budget)?;
        }
        Ok([kept_strings, kept_indices])
    }

    fn read_dependencies(&self, reader: &mut Reader<'_>) -> Result<Dependencies> {
        self.check_register_counts()?;
        let mut set = |scalars: u32, what| {
            reader.words(index(scalars.div_ceil(32)), what).map(|it| ScalarSet::from_words(&it))
        };
        let masks = self.shapes().map(|(shape, _, outputs)| {
            set(if self.uses_view_id && shape.has_view_id() { outputs } else { 0 }, "a ViewID mask")
        });
        let masks = masks.collect::<Result<Vec<_>>>()?;
        let mut dependencies = Dependencies::default();
        for ((shape, inputs, outputs), view_id) in self.shapes().zip(masks) {
            let inputs = (0..inputs).map(|_| set(outputs, "a dependency table"));
            let table = DependencyTable { view_id, inputs: inputs.collect::<Result<_>>()? };
            dependencies.push(shape, table.trimmed());
        }
        Ok(dependencies)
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
    let binding = |bytes| {
        let mut record = Reader::new(bytes);
        let stored: Binding = record.record_with((size,), "a binding")?;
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
    };
    table.chunks_exact(size).map(binding).collect()
}
