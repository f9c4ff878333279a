//! Writes PSV0.

use super::records::{Binding, Element, RecordSize, Runtime, SignatureCounts};
use super::{Psv, PsvBinding, PsvElement};
use crate::container::parts::Pool;
use crate::support::json::is_default;
use crate::support::wire::{index, narrow, pad_to_word, put, put_size, put_with};
use crate::{Error, Result};

impl<'a> Psv<'a> {
    /// The part's bytes.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let known = self.check_record_size()?;
        let mut tables = Tables::new(self.kept.tables.as_ref());
        let mut elements = Vec::with_capacity(self.elements().count());
        for element in self.elements() {
            elements.push(tables.store(element)?);
        }
        let entry_name_offset = match self.has(RecordSize::EntryName) {
            true => tables.name(&self.entry_name)?,
            false => 0,
        };

        let mut out = Vec::with_capacity(512 + self.bindings.len() * Binding::WIDE);
        put(&mut out, &self.record_size)?;
        put_with(&mut out, &self.runtime(entry_name_offset)?, (known,))?;
        out.extend_from_slice(&self.kept.record_tail);
        write_bindings(&mut out, &self.bindings)?;
        if self.has(RecordSize::Signatures) {
            tables.write(&mut out)?;
            let sizes = self.elements().map(|element| Element::SIZE + element.tail.len());
            put_shared_size(&mut out, sizes, "signature elements")?;
            for (stored, element) in elements.iter().zip(self.elements()) {
                put(&mut out, stored)?;
                out.extend_from_slice(&element.tail);
            }
            self.write_dependencies(&mut out)?;
        }
        out.extend_from_slice(&self.kept.part_tail);
        Ok(out)
    }

    pub(super) fn elements(&self) -> impl Iterator<Item = &PsvElement<'a>> {
        self.inputs.iter().chain(&self.outputs).chain(&self.patch_constants)
    }

    /// Refuses what the record is too short for, and returns the size of its known fields.
    fn check_record_size(&self) -> Result<u32> {
        let size = self.record_size;
        let whole = |known: &u32| index(size - known) == self.kept.record_tail.len();
        let known = RecordSize::known_within(size).filter(whole).ok_or_else(|| {
            Error::invalid(format!("record_size is {size}"))
                .with_help("a runtime record has 24, 36, 48, 52 or 56 bytes")
        })?;
        let fields = [
            ("a stage", self.stage.is_some(), RecordSize::Signatures),
            ("signature elements", self.elements().next().is_some(), RecordSize::Signatures),
            ("uses_view_id", self.uses_view_id, RecordSize::Signatures),
            ("num_threads", !is_default(&self.num_threads), RecordSize::Threads),
            ("entry_name", !self.entry_name.is_empty(), RecordSize::EntryName),
            ("group_shared_bytes", self.group_shared_bytes != 0, RecordSize::GroupShared),
        ];
        match fields.iter().find(|(_, given, since)| *given && !self.has(*since)) {
            None => Ok(known),
            Some((field, _, since)) => {
                Err(Error::invalid(format!("a runtime record of {size} bytes cannot hold {field}"))
                    .with_help(format!("set record_size to {} or more", since.bytes())))
            }
        }
    }

    fn runtime(&self, entry_name_offset: u32) -> Result<Runtime> {
        let [stage_union @ .., first, second] = self.properties.encode()?;
        let count = |elements: &[_]| narrow(elements.len(), "the number of signature elements");
        let stage = match self.stage {
            None if self.has(RecordSize::Signatures) => {
                return Err(Error::invalid("a runtime record of 36 bytes or more needs a stage"));
            }
            stage => stage.unwrap_or_default(),
        };
        Ok(Runtime {
            stage_union,
            min_wave_size: self.min_wave_size,
            max_wave_size: self.max_wave_size,
            signatures: SignatureCounts {
                stage,
                uses_view_id: self.uses_view_id.into(),
                stage_union: [first, second],
                elements: [
                    count(&self.inputs)?,
                    count(&self.outputs)?,
                    count(&self.patch_constants)?,
                ],
                input_registers: self.input_registers,
                output_registers: self.output_registers,
            },
            num_threads: self.num_threads,
            entry_name_offset,
            group_shared_bytes: self.group_shared_bytes,
        })
    }

    /// All the ViewID masks come first, then all the tables.
    fn write_dependencies(&self, out: &mut Vec<u8>) -> Result<()> {
        self.check_register_counts()?;
        for (shape, _, outputs) in self.shapes() {
            if self.uses_view_id && shape.has_view_id() {
                let mask = self.dependencies.table(shape).view_id;
                mask.words(outputs).for_each(|word| out.extend(word.to_le_bytes()));
            }
        }
        for (shape, inputs, outputs) in self.shapes() {
            for row in self.dependencies.table(shape).rows(inputs) {
                row.words(outputs).for_each(|word| out.extend(word.to_le_bytes()));
            }
        }
        Ok(())
    }
}

/// The string and index tables, filled as records are written.
struct Tables {
    strings: Pool,
    indices: Pool,
    records: usize,
    kept_size: Option<usize>,
}

impl Tables {
    fn new(kept: Option<&[Pool; 2]>) -> Self {
        let kept_size = kept.map(|[strings, _]| strings.table.len());
        let [strings, indices] = kept.cloned().unwrap_or_else(|| {
            // System values have no name: they share the empty one at the start.
            let [mut strings, indices] = [(); 2].map(|()| Vec::with_capacity(64));
            strings.push(0);
            [strings, indices].map(|table| Pool { table, ..Pool::EMPTY })
        });
        Self { strings, indices, records: 0, kept_size }
    }

    /// DXC gives each name a copy of its own.
    fn name(&mut self, name: &str) -> Result<u32> {
        match self.strings.kept_name(self.records, name) {
            Some(offset) => Ok(offset),
            None if name.is_empty() => self.strings.shared_name(name),
            None => self.strings.append_name(name),
        }
    }

    fn store(&mut self, element: &PsvElement<'_>) -> Result<Element> {
        let field = |value: u32, most: u8, what: &str| {
            let fitting = u8::try_from(value).ok().filter(|&value| value <= most);
            fitting.ok_or_else(|| Error::invalid(format!("{what} is {value}, past {most}")))
        };
        let (first_register, start) = match element.location {
            None => (0, 0),
            Some(at) => (
                narrow(at.register, "an element's register")?,
                field(at.column, 3, "an element's first column")? << 4 | Element::PLACED,
            ),
        };
        let mask = element.dynamically_indexed.bits().into();
        let stored = Element {
            rows: narrow(element.indices.len(), "an element's row count")?,
            name_offset: self.name(&element.semantic)?,
            indices_offset: self.indices.place_indices(self.records, &element.indices)?,
            first_register,
            columns_and_start: field(element.columns.into(), 15, "an element's columns")? | start,
            kind: element.kind,
            component_type: element.component_type,
            interpolation: element.interpolation,
            mask_and_stream: field(mask, 15, "an element's dynamic-indexing mask")?
                | field(element.stream.into(), 15, "an element's stream")? << 4,
            reserved: element.reserved,
        };
        self.records += 1;
        Ok(stored)
    }

    fn write(mut self, out: &mut Vec<u8>) -> Result<()> {
        if self.kept_size != Some(self.strings.table.len()) {
            pad_to_word(&mut self.strings.table);
        }
        pad_to_word(&mut self.indices.table);
        put_size(out, self.strings.table.len(), "the string table's size")?;
        out.extend_from_slice(&self.strings.table);
        put_size(out, self.indices.table.len() / 4, "the index table's size")?;
        out.extend_from_slice(&self.indices.table);
        Ok(())
    }
}

/// A table states its records' size once, and not at all if it is empty.
fn put_shared_size(
    out: &mut Vec<u8>,
    mut sizes: impl Iterator<Item = usize>,
    what: &str,
) -> Result<()> {
    match sizes.next() {
        None => Ok(()),
        Some(size) if sizes.all(|other| other == size) => put_size(out, size, "a record's size"),
        Some(_) => Err(Error::invalid(format!("the {what} differ in size"))
            .with_help("give all of them the same fields")),
    }
}

fn write_bindings(out: &mut Vec<u8>, bindings: &[PsvBinding]) -> Result<()> {
    put_size(out, bindings.len(), "the number of bindings")?;
    let size = |binding: &PsvBinding| {
        binding.kind.map_or(Binding::NARROW, |_| Binding::WIDE) + binding.tail.len()
    };
    put_shared_size(out, bindings.iter().map(size), "bindings")?;
    for binding in bindings {
        if binding.kind.is_none() && !binding.flags.is_empty() {
            return Err(Error::invalid("a binding with flags needs a kind too"));
        }
        let stored = Binding {
            binding_type: binding.binding_type,
            space: binding.space,
            first_register: binding.first_register,
            last_register: binding.last_register,
            kind_and_flags: binding.kind.map(|kind| (kind, binding.flags)),
        };
        put(out, &stored)?;
        out.extend_from_slice(&binding.tail);
    }
    Ok(())
}
