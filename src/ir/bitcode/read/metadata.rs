//! Blocks of metadata, of the module or of a function.

use std::iter::repeat_n;

use super::fields::{Fields, in_range};
use super::values::Place;
use super::{Reader, dangling, not_in_dxil};
use crate::ir::bitcode::stream::{Bits, Block, Opened, Record};
use crate::ir::codes::{DebugShape, metadata as code};
use crate::ir::{
    Attachment, BUILT_IN_METADATA_KINDS, List, Metadata, MetadataId, MetadataKind, NamedMetadata,
    Text,
};
use crate::support::limits::METADATA_NAMES;
use crate::support::wire::index;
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
        // LLVM gives the kinds a block of their own, and only bodies use them.
        let is_kinds = matches!(self.cursor.open(block), Opened::Numbers { code: code::KIND, .. });
        if is_kinds && self.module.is_outline && self.module_metadata > 0 {
            self.cursor.leave(block);
            return Ok(());
        }
        // A shader's nodes take about 70 bits each.
        self.module.metadata.reserve((self.cursor.bits_left_in(block) / 56).min(1024));
        self.read_metadata(block, record)?;
        self.module_metadata = self.module.metadata.len();
        Ok(())
    }

    pub(super) fn read_metadata(&mut self, block: &Block, record: &mut Record<'a>) -> Result<()> {
        let first_operand = self.module.metadata_operands.len();
        let mut name = None;
        loop {
            while self.read_metadata_in_place(block, &mut name)? {}
            if !self.next_record(block, record)? {
                break;
            }
            let mut fields = Fields::of(record);
            match record.code {
                code::KIND => {
                    let (number, name) = (fields.number()?, self.add_text(fields.0));
                    METADATA_NAMES.check(self.module.metadata_kinds.len() + 1)?;
                    if self.metadata_kinds.is_empty() {
                        self.metadata_kinds.reserve(BUILT_IN_METADATA_KINDS.len());
                    }
                    self.metadata_kinds.insert(number, self.module.add(MetadataKind { name }));
                }
                code::NAME => name = Some(self.add_text(fields.0)),
                code::NAMED_NODES => {
                    let nodes = self.module.add_list(fields.0.iter().copied().map(named_node));
                    self.add_named_metadata(name.take(), nodes)?;
                }
                code::STRINGS if self.module.is_modern => self.read_strings(fields, record.blob)?,
                code::GLOBAL_ATTACHMENT | code::INDEX_OFFSET | code::INDEX
                    if self.module.is_modern => {}
                code => {
                    let node = self.read_node(code, fields)?;
                    self.module.add(node);
                }
            }
        }
        self.link_operands(self.module.metadata_operands.since(first_operand))
    }

    /// Reads the next record if it is of a kind and form that makes this quicker.
    #[inline(always)]
    fn read_metadata_in_place(&mut self, block: &Block, name: &mut Option<Text>) -> Result<bool> {
        let node = match self.cursor.open(block) {
            Opened::Numbers { code: code::VALUE, operands } => {
                let Some(([ty, value], end)) = operands.first() else { return Ok(false) };
                self.close(end, block)?;
                self.value_node(ty, value)?
            }
            Opened::Numbers { code: code::TUPLE, operands: numbers } => {
                let operands = self.module.add_list(repeat_n(None, numbers.left()));
                let end = numbers.fill(&mut self.module[operands], MetadataId::counted_from_one);
                self.close(end, block)?;
                Metadata::Tuple { distinct: false, operands }
            }
            Opened::Numbers { code: code::NAMED_NODES, operands: numbers } => {
                let nodes = self.module.add_list(repeat_n(None, numbers.left()));
                let end = numbers.fill(&mut self.module[nodes], named_node);
                self.close(end, block)?;
                return self.add_named_metadata(name.take(), nodes).map(|()| true);
            }
            Opened::Bytes { code: code @ (code::STRING | code::NAME), operands } => {
                let text = self.module.bytes.extend(repeat_n(0, operands.len()));
                let end = operands.fill(&mut self.module[text]);
                self.close(end, block)?;
                if code == code::NAME {
                    *name = Some(text);
                    return Ok(true);
                }
                Metadata::String(text)
            }
            _ => return Ok(false),
        };
        self.module.add(node);
        Ok(true)
    }

    #[inline(always)]
    fn value_node(&mut self, ty: u64, value: u64) -> Result<Metadata> {
        let (place, ty) =
            (Place::Metadata(self.module.metadata.next_id()), self.type_numbered(ty)?);
        self.value_for(place, value, Some(ty)).map(Metadata::Value)
    }

    /// Checks operands that hold the file's numbers, and turns them into handles.
    fn link_operands(&mut self, operands: List<Option<MetadataId>>) -> Result<()> {
        if let Some(last) = MetadataId::highest(&self.module[operands]) {
            self.metadata_numbered(last.index() as u64)?;
        }
        if self.local_metadata != self.module_metadata {
            for at in 0..operands.len() {
                let number = self.module[operands][at];
                self.module[operands][at] =
                    number.map(|number| self.metadata_handle(number.index() as u64));
            }
        }
        Ok(())
    }

    fn read_node(&mut self, code: u64, mut fields: Fields<'_>) -> Result<Metadata> {
        Ok(match code {
            code::STRING => Metadata::String(self.add_text(fields.0)),
            code::VALUE => self.value_node(fields.number()?, fields.number()?)?,
            code::TUPLE | code::DISTINCT_TUPLE => {
                let operands = self
                    .module
                    .add_list(fields.0.iter().copied().map(MetadataId::counted_from_one));
                Metadata::Tuple { distinct: code == code::DISTINCT_TUPLE, operands }
            }
            // It takes a number, which is all that matters here.
            _ if self.module.is_modern => {
                Metadata::Debug { code: 0, operands: List::EMPTY, numbers: List::EMPTY }
            }
            _ => self.read_debug_node(code, fields)?,
        })
    }

    fn read_debug_node(&mut self, code: u64, fields: Fields<'_>) -> Result<Metadata> {
        let shape = DebugShape::of(code);
        let shape = shape.ok_or_else(|| not_in_dxil(format_args!("metadata of kind {code}")))?;
        let (first_operand, first_number) =
            (self.module.metadata_operands.len(), self.module.numbers.len());
        for (field, &number) in fields.0.iter().enumerate() {
            if !shape.is_reference(field) {
                self.module.add(number);
            } else if (code, field) == (code::LOCATION, DebugShape::LOCATION_SCOPE) {
                self.module.add(Some(MetadataId::new(index(number))));
            } else {
                self.module.add(MetadataId::counted_from_one(number));
            }
        }
        Ok(Metadata::Debug {
            code: in_range(code, "kind of metadata")?,
            operands: self.module.metadata_operands.since(first_operand),
            numbers: self.module.numbers.since(first_number),
        })
    }

    fn add_named_metadata(
        &mut self,
        name: Option<Text>,
        nodes: List<Option<MetadataId>>,
    ) -> Result<()> {
        let name = name.ok_or_else(|| Error::malformed("named metadata has no name"))?;
        METADATA_NAMES.check(self.module.named_metadata.len() + 1)?;
        if self.module.named_metadata.is_empty() {
            self.module.named_metadata.reserve(12);
        }
        self.module.named_metadata.push(NamedMetadata { name, nodes });
        Ok(())
    }

    /// Today's LLVM keeps all strings in one blob: their lengths as bits, then their bytes.
    fn read_strings(&mut self, mut fields: Fields<'_>, blob: &[u8]) -> Result<()> {
        let damaged = || Error::malformed("the table of metadata strings is damaged");
        let (count, offset) = (fields.number()?, fields.number()?);
        let (lengths, mut bytes) = blob.split_at_checked(index(offset)).ok_or_else(damaged)?;
        let mut lengths = Bits::new(lengths);
        // A node is as large as three values.
        self.measure_memory(3 * index(count).min(2 * blob.len()) + blob.len() / 8)?;
        for _ in 0..count {
            let text = bytes.split_off(..index(lengths.variable(6)));
            let text = text.filter(|_| !lengths.is_past_the_end()).ok_or_else(damaged)?;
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

/// Named metadata has no null, so its numbers are not stored plus one.
#[inline(always)]
fn named_node(number: u64) -> Option<MetadataId> {
    Some(MetadataId::new(index(number)))
}
