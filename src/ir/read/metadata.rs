//! Blocks of metadata, of the module or of a function.

use super::fields::{Fields, in_range};
use super::values::Place;
use super::{Reader, dangling, not_in_dxil};
use crate::bitstream::{Bits, Block, Record};
use crate::ir::codes::{DebugShape, metadata as code};
use crate::ir::{Attachment, List, Metadata, MetadataId, MetadataKind, NamedMetadata, Text};
use crate::limits::METADATA_NAMES;
use crate::wire::index;
use crate::{Error, Result};

impl<'a> Reader<'a> {
    /// The handle that a node has or will have. Each function numbers its own after the module's.
    #[inline]
    fn metadata_handle(&self, number: u64) -> MetadataId {
        let number = index(number);
        MetadataId::new(match number.checked_sub(self.module_metadata) {
            Some(local) => self.local_metadata.saturating_add(local),
            None => number,
        })
    }

    /// A node that has been read.
    pub(super) fn metadata_numbered(&self, number: u64) -> Result<MetadataId> {
        let id = self.metadata_handle(number);
        match id.index() < self.module.metadata.len() {
            true => Ok(id),
            false => Err(dangling("metadata node", number)),
        }
    }

    pub(super) fn read_module_metadata(
        &mut self,
        block: &Block,
        record: &mut Record<'a>,
    ) -> Result<()> {
        if self.module.metadata.len() != self.module_metadata {
            return Err(not_in_dxil("the module's metadata after that of a function"));
        }
        self.local_metadata = self.module_metadata;
        self.read_metadata(block, record)?;
        self.module_metadata = self.module.metadata.len();
        Ok(())
    }

    pub(super) fn read_metadata(&mut self, block: &Block, record: &mut Record<'a>) -> Result<()> {
        let first_operand = self.module.metadata_operands.len();
        let mut name = None;
        let mut is_first = true;
        while self.next_record(block, record)? {
            let mut fields = Fields::of(record);
            match record.code {
                // LLVM gives the kinds a block of their own.
                code::KIND if is_first && self.module.is_outline => {
                    self.cursor.leave(block);
                    break;
                }
                code::KIND => {
                    let (number, name) = (fields.number()?, self.add_text(fields.0));
                    METADATA_NAMES.check(self.module.metadata_kinds.len() + 1)?;
                    self.metadata_kinds.insert(number, self.module.add(MetadataKind { name }));
                }
                code::NAME => name = Some(self.add_text(fields.0)),
                code::NAMED_NODES => self.read_named_nodes(name.take(), fields)?,
                code::STRINGS if self.module.is_modern => self.read_strings(fields, record.blob)?,
                code::GLOBAL_ATTACHMENT | code::INDEX_OFFSET | code::INDEX
                    if self.module.is_modern => {}
                code => {
                    let node = self.read_node(code, fields)?;
                    self.module.add(node);
                }
            }
            is_first = false;
        }
        let operands = &self.module[self.module.metadata_operands.since(first_operand)];
        match operands.iter().copied().max().flatten().map(MetadataId::index) {
            Some(last) if last >= self.module.metadata.len() => {
                Err(dangling("metadata node", last - self.local_metadata + self.module_metadata))
            }
            _ => Ok(()),
        }
    }

    #[inline]
    fn read_node(&mut self, code: u64, mut fields: Fields<'_>) -> Result<Metadata> {
        Ok(match code {
            code::STRING => Metadata::String(self.add_text(fields.0)),
            code::VALUE => {
                let ty = self.take_type(&mut fields)?;
                let place = Place::Metadata(self.module.metadata.next_id());
                Metadata::Value(self.value_for(place, fields.number()?, Some(ty))?)
            }
            code::TUPLE | code::DISTINCT_TUPLE => {
                let start = self.module.metadata_operands.len();
                for number in fields.0 {
                    self.push_metadata_operand(number.checked_sub(1));
                }
                let operands = self.module.metadata_operands.since(start);
                Metadata::Tuple { distinct: code == code::DISTINCT_TUPLE, operands }
            }
            // It takes a number, which is all that matters here.
            _ if self.module.is_modern => {
                Metadata::Debug { code: 0, operands: List::EMPTY, numbers: List::EMPTY }
            }
            _ => self.read_debug_node(code, fields)?,
        })
    }

    #[inline]
    fn push_metadata_operand(&mut self, number: Option<u64>) {
        let operand = number.map(|number| self.metadata_handle(number));
        self.module.metadata_operands.push(operand);
    }

    fn read_debug_node(&mut self, code: u64, fields: Fields<'_>) -> Result<Metadata> {
        let shape = DebugShape::of(code);
        let shape = shape.ok_or_else(|| not_in_dxil(format_args!("metadata of kind {code}")))?;
        let starts = (self.module.metadata_operands.len(), self.module.numbers.len());
        for (field, &number) in fields.0.iter().enumerate() {
            if !shape.is_reference(field) {
                self.module.add(number);
            } else if (code, field) == (code::LOCATION, DebugShape::LOCATION_SCOPE) {
                self.push_metadata_operand(Some(number));
            } else {
                self.push_metadata_operand(number.checked_sub(1));
            }
        }
        Ok(Metadata::Debug {
            code: in_range(code, "kind of metadata")?,
            operands: self.module.metadata_operands.since(starts.0),
            numbers: self.module.numbers.since(starts.1),
        })
    }

    fn read_named_nodes(&mut self, name: Option<Text>, fields: Fields<'_>) -> Result<()> {
        let name = name.ok_or_else(|| Error::malformed("named metadata has no name"))?;
        let start = self.module.metadata_operands.len();
        for &number in fields.0 {
            self.push_metadata_operand(Some(number));
        }
        let nodes = self.module.metadata_operands.since(start);
        METADATA_NAMES.check(self.module.named_metadata.len() + 1)?;
        self.module.named_metadata.reserve(8);
        self.module.named_metadata.push(NamedMetadata { name, nodes });
        Ok(())
    }

    /// Today's LLVM keeps all strings in one blob: their lengths as bits, then their bytes.
    fn read_strings(&mut self, mut fields: Fields<'_>, blob: &[u8]) -> Result<()> {
        let damaged = || Error::malformed("the table of metadata strings is damaged");
        let (count, offset) = (fields.number()?, fields.number()?);
        let (lengths, mut bytes) = blob.split_at_checked(index(offset)).ok_or_else(damaged)?;
        let mut lengths = Bits::new(lengths);
        for _ in 0..count {
            let text = bytes.split_off(..index(lengths.variable(6)));
            let text = text.filter(|_| !lengths.is_past_the_end()).ok_or_else(damaged)?;
            self.account_for(text.len() / 8)?;
            let text = self.module.add_text(text);
            self.module.add(Metadata::String(text));
        }
        Ok(())
    }

    /// Reads pairs of a kind and a node.
    pub(super) fn read_attachments(&mut self, mut fields: Fields<'_>) -> Result<List<Attachment>> {
        METADATA_NAMES.check(fields.0.len() / 2)?;
        let start = self.module.attachments.len();
        while let Some(number) = fields.optional() {
            let kind = self.metadata_kinds.get(&number).copied();
            let kind = kind.ok_or_else(|| dangling("metadata kind", number))?;
            let node = self.metadata_numbered(fields.number()?)?;
            self.module.add(Attachment { kind, node });
        }
        Ok(self.module.attachments.since(start))
    }
}
