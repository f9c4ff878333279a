//! Metadata: its definitions, and its uses by functions and instructions.

use super::Parser;
use super::lexer::{Kind, Name};
use super::source_map::Offset;
use crate::Result;
use crate::ir::text::debug_nodes::DebugRecord;
use crate::ir::{
    Attachment, BUILT_IN_METADATA_KINDS, Id, InstructionId, List, Metadata, MetadataId,
    MetadataKind, NamedMetadata,
};
use crate::support::limits::METADATA_NAMES;

impl<'t> Parser<'t> {
    /// Bitcode from LLVM always has these, with these numbers.
    pub(super) fn declare_metadata_kinds(&mut self) {
        for name in BUILT_IN_METADATA_KINDS {
            self.metadata_kind(Name::Text(name.as_bytes().into()));
        }
    }

    fn metadata_kind(&mut self, name: Name<'t>) -> Id<MetadataKind> {
        *self.metadata_kinds.entry(name).or_insert_with_key(|name| {
            let name = self.module.add_text(name.stored());
            self.module.add(MetadataKind { name })
        })
    }

    /// Gives `!N` its handle. It is empty until [`Self::define_node`].
    pub(super) fn declare_node(&mut self) -> Result<()> {
        let (name, token) = self.defined_name()?;
        let id = self.module.add(Metadata::Tuple { distinct: false, operands: List::EMPTY });
        self.source_map.nodes[id] = Some(Offset::new(token.start));
        self.nodes.insert(name, id).map_or(Ok(()), |_| Err(self.redefined(token)))
    }

    pub(super) fn define_node(&mut self) -> Result<()> {
        let id = self.numbered_node()?;
        self.expect('=')?;
        let mut node = self.node_body()?;
        // LLVM cannot merge a node that contains itself with an equal one.
        if let Metadata::Tuple { distinct, operands } = &mut node {
            *distinct |= self.module[*operands].contains(&Some(id));
        }
        self.module[id] = node;
        Ok(())
    }

    pub(super) fn define_named_metadata(&mut self) -> Result<()> {
        let (name, token) = self.defined_name()?;
        if self.module.named_metadata.iter().any(|known| &self.module[known.name] == name.stored())
        {
            return Err(self.redefined(token));
        }
        self.check(METADATA_NAMES, self.module.named_metadata.len() + 1)?;
        self.expect('!')?;
        self.expect('{')?;
        let nodes = self.list('}', Self::node)?;
        let nodes = self.module.add_list(nodes.into_iter().map(Some));
        let name = self.module.add_text(name.stored());
        self.module.named_metadata.push(NamedMetadata { name, nodes });
        Ok(())
    }

    fn numbered_node(&mut self) -> Result<MetadataId> {
        let token = self.advance();
        let id = self.nodes.get(&token.name(self.text)).copied();
        id.ok_or_else(|| self.undefined("the node", token))
    }

    /// `!N`, or a node that is spelled out where it is used.
    fn node(&mut self) -> Result<MetadataId> {
        if self.token.kind == Kind::Node {
            return self.numbered_node();
        }
        let (start, node) = (self.token.start, self.nested(Self::node_body)?);
        let id = self.module.add(node);
        self.source_map.nodes[id] = Some(Offset::new(start));
        Ok(id)
    }

    fn node_body(&mut self) -> Result<Metadata> {
        let distinct = self.eat_word("distinct");
        if self.token.kind == Kind::MetadataName {
            return self.debug_node(distinct);
        }
        if !self.eat('!') {
            return Err(self.expected("a node, such as `!{i32 1}`"));
        }
        self.expect('{')?;
        let operands = self.list('}', Self::metadata_operand)?;
        Ok(Metadata::Tuple { distinct, operands: self.module.add_list(operands) })
    }

    /// `null`, a node, a string, or a constant after its type.
    pub(super) fn metadata_operand(&mut self) -> Result<Option<MetadataId>> {
        if self.eat_word("null") { Ok(None) } else { self.metadata().map(Some) }
    }

    fn metadata(&mut self) -> Result<MetadataId> {
        if self.is_at('!') && self.second().kind != Kind::Mark('{') {
            self.advance();
            let text = self.string()?;
            Ok(self.module.intern_metadata_string(text))
        } else if self.is_at_metadata_value() {
            let (_, value) = self.typed_constant()?;
            Ok(self.module.intern_metadata_value(value))
        } else {
            self.node()
        }
    }

    fn is_at_metadata_value(&self) -> bool {
        !matches!(self.token.kind, Kind::Node | Kind::MetadataName | Kind::Mark('!'))
            && self.word() != "distinct"
    }

    /// What follows `metadata` in a call. Only here may it wrap a value of the function.
    pub(super) fn metadata_argument(&mut self) -> Result<MetadataId> {
        if !self.is_at_metadata_value() {
            return self.metadata();
        }
        let ty = self.value_type()?;
        let value = self.value(ty)?;
        Ok(self.module.intern_metadata_value(value))
    }

    /// Appends one such as `!dx.precise !7`.
    pub(super) fn attachment(&mut self, attachments: &mut Vec<Attachment>) -> Result<()> {
        let token = self.take(Kind::MetadataName, "metadata, such as `!dx.precise !0`")?;
        let kind = self.metadata_kind(token.name(self.text));
        self.check(METADATA_NAMES, self.metadata_kinds.len().max(attachments.len()))?;
        attachments.push(Attachment { kind, node: self.node()? });
        Ok(())
    }

    pub(super) fn instruction_metadata(&mut self, instruction: InstructionId) -> Result<()> {
        let mut attachments = Vec::new();
        while self.eat(',') {
            if self.token.kind != Kind::MetadataName
                || self.token.name(self.text).stored() != b"dbg"
            {
                self.attachment(&mut attachments)?;
                continue;
            }
            self.advance();
            let (start, node) = (self.token.start, self.node()?);
            let location =
                DebugRecord::of(&self.module, node).and_then(|record| record.to_location());
            if location.is_none() {
                return Err(self.error(self.since(start), "expected a `!DILocation` with a scope"));
            }
            self.module.notes_mut(instruction).location = location;
        }
        self.module.notes_mut(instruction).attachments = self.module.add_list(attachments);
        Ok(())
    }
}
