//! Blocks of metadata, of the module or of a function.

use super::numbers::Twins;
use super::{Fields, Writer, abbreviations, characters};
use crate::ir::codes::{DebugShape, block, metadata as code};
use crate::ir::{Attachment, BUILT_IN_METADATA_KINDS, Metadata, MetadataId, Value};
use crate::support::limits::METADATA_NAMES;
use crate::{Error, Result};

impl Writer<'_> {
    pub(super) fn write_module_metadata(&mut self, nodes: &[MetadataId]) -> Result<()> {
        let module = self.module;
        if nodes.is_empty() && module.named_metadata.is_empty() {
            return Ok(());
        }
        let written = self.number_metadata(nodes)?;
        self.module_metadata = written.len();
        self.stream.enter(block::METADATA);
        self.stream.define(abbreviations::of_module_metadata(|wanted| match wanted {
            code::NAME => !module.named_metadata.is_empty(),
            _ => written.iter().any(|&id| match module[id] {
                Metadata::String(_) => wanted == code::STRING,
                Metadata::Debug { code, .. } => wanted == u64::from(code),
                Metadata::Value(_) | Metadata::Tuple { .. } => false,
            }),
        }));
        self.write_nodes(&written)?;
        for named in &module.named_metadata {
            self.write_text(code::NAME, &[], &module[named.name])?;
            self.write(|writer, fields| {
                for &node in module[named.nodes].iter().flatten() {
                    fields.push(writer.node_number(node)?);
                }
                Ok(code::NAMED_NODES)
            })?;
        }
        self.stream.leave()
    }

    /// Writes the nodes that wrap a function's own values, which must have their numbers.
    pub(super) fn write_local_metadata(&mut self, nodes: &[MetadataId]) -> Result<()> {
        if nodes.is_empty() {
            return Ok(());
        }
        let written = self.number_metadata(nodes)?;
        self.stream.enter(block::METADATA);
        self.write_nodes(&written)?;
        self.stream.leave()
    }

    pub(super) fn write_metadata_kinds(&mut self) -> Result<()> {
        let module = self.module;
        let mut names = BUILT_IN_METADATA_KINDS.map(str::as_bytes).to_vec();
        for (id, kind) in module.metadata_kinds.iter() {
            let name = &module[kind.name];
            let fixed = BUILT_IN_METADATA_KINDS.iter().position(|fixed| fixed.as_bytes() == name);
            self.metadata_kinds.set(id, fixed.unwrap_or(names.len()));
            names.extend(fixed.is_none().then_some(name));
        }
        METADATA_NAMES.check(names.len())?;
        self.stream.enter(block::METADATA);
        for (number, name) in (0..).zip(names) {
            self.write_text(code::KIND, &[number], name)?;
        }
        self.stream.leave()
    }

    /// Gives equal nodes one number, as LLVM does. Returns the nodes to write.
    fn number_metadata(&mut self, nodes: &[MetadataId]) -> Result<Vec<MetadataId>> {
        let (mut twins, mut written) = (None, Vec::with_capacity(nodes.len()));
        for &id in nodes {
            if self.metadata.get(id).is_some() {
                continue;
            }
            let twin = match !self.has_unique_metadata && self.may_have_twin(id) {
                true => twins
                    .get_or_insert_with(|| Twins::new(nodes.len()))
                    .find(id, |id, fields| self.node_record(id, fields))?,
                false => None,
            };
            match twin {
                Some(twin) => self.metadata.share(id, twin),
                None => {
                    self.metadata.set(id, self.module_metadata + written.len());
                    written.push(id);
                }
            }
        }
        Ok(written)
    }

    /// A tuple that closes a cycle has no record yet. Debug nodes come unique from their compiler.
    fn may_have_twin(&self, id: MetadataId) -> bool {
        match self.module[id] {
            Metadata::String(_) | Metadata::Value(_) => true,
            Metadata::Tuple { distinct: false, operands } => self.module[operands]
                .iter()
                .flatten()
                .all(|&node| self.metadata.get(node).is_some()),
            Metadata::Tuple { .. } | Metadata::Debug { .. } => false,
        }
    }

    fn write_nodes(&mut self, nodes: &[MetadataId]) -> Result<()> {
        nodes.iter().try_for_each(|&id| self.write(|writer, fields| writer.node_record(id, fields)))
    }

    fn node_number(&self, node: MetadataId) -> Result<u64> {
        self.value_number(Value::Metadata(node))
    }

    /// 0 for null, else one more than the node's number.
    pub(super) fn nullable_node(&self, node: Option<MetadataId>) -> Result<u64> {
        node.map_or(Ok(0), |node| Ok(self.node_number(node)? + 1))
    }

    fn node_record(&self, id: MetadataId, fields: &mut Fields) -> Result<u64> {
        let module = self.module;
        Ok(match module[id] {
            Metadata::String(text) => {
                fields.extend(characters(&module[text]));
                code::STRING
            }
            Metadata::Value(value) => {
                fields.extend(self.typed_value(value).map_err(|error| error.within("metadata"))?);
                code::VALUE
            }
            Metadata::Tuple { distinct, operands } => {
                for &operand in &module[operands] {
                    fields.push(self.nullable_node(operand)?);
                }
                if distinct { code::DISTINCT_TUPLE } else { code::TUPLE }
            }
            Metadata::Debug { code, operands, numbers } => {
                self.debug_record(code.into(), &module[operands], &module[numbers], fields)?
            }
        })
    }

    /// Puts the references back among the other fields.
    fn debug_record(
        &self,
        code: u64,
        operands: &[Option<MetadataId>],
        numbers: &[u64],
        fields: &mut Fields,
    ) -> Result<u64> {
        let misshapen = || Error::invalid("a node of debug information has the wrong fields");
        let shape = DebugShape::of(code).ok_or_else(misshapen)?;
        let count = operands.len() + numbers.len();
        let (mut operands, mut numbers) = (operands.iter().copied(), numbers.iter().copied());
        for field in 0..count {
            fields.push(if !shape.is_reference(field) {
                numbers.next().ok_or_else(misshapen)?
            } else if (code, field) == (code::LOCATION, DebugShape::LOCATION_SCOPE) {
                self.node_number(operands.next().flatten().ok_or_else(misshapen)?)?
            } else {
                self.nullable_node(operands.next().ok_or_else(misshapen)?)?
            });
        }
        Ok(code)
    }

    /// Writes what is attached to the instruction at a position, or else to the function.
    pub(super) fn write_attachments(
        &mut self,
        position: Option<u64>,
        attachments: &[Attachment],
    ) -> Result<()> {
        self.write(|writer, fields| {
            fields.extend(position);
            for attachment in attachments {
                fields.extend(writer.metadata_kinds.get(attachment.kind));
                fields.push(writer.node_number(attachment.node)?);
            }
            Ok(code::ATTACHMENT)
        })
    }
}
