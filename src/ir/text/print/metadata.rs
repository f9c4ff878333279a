//! Metadata, debug information included.

use super::Printer;
use super::numbering::Node;
use crate::ir::text::debug_nodes::{DebugRecord, EXPRESSION_CODE, Field, FieldType, Presence, TAG};
use crate::ir::text::dwarf::{self, DwarfNames};
use crate::ir::{Attachment, List, Metadata, MetadataId, Text};

impl Printer<'_> {
    pub(super) fn write_all_metadata(&mut self) {
        let module = self.module;
        for (position, named) in module.named_metadata.iter().enumerate() {
            self.write(if position == 0 { "\n" } else { "" });
            self.write_metadata_name(named.name);
            self.write(" = ");
            self.write_tuple(&module[named.nodes]);
            self.write("\n");
        }
        for number in 0..self.numbering.nodes.len() {
            self.write(if number == 0 { "\n!" } else { "!" });
            self.write_number(self.first_node + number as u64);
            self.write(" = ");
            match self.numbering.nodes[number] {
                Node::Stored(id) => self.write_node(id),
                Node::DebugLoc(location) => {
                    self.write_debug_node(&DebugRecord::from_location(location));
                }
            }
            self.write("\n");
        }
    }

    pub(super) fn write_metadata_definition(&mut self, id: MetadataId) {
        if self.numbering.node_numbers[id].is_some() {
            self.write_metadata_operand(Some(id));
            self.write(" = ");
        }
        self.write_node(id);
    }

    /// Each follows `separator`.
    pub(super) fn write_attachments(&mut self, attachments: List<Attachment>, separator: &str) {
        for Attachment { kind, node } in self.numbering.in_order(self.module, attachments) {
            self.write(separator);
            self.write_metadata_name(self.module[kind].name);
            self.write(" ");
            self.write_metadata_operand(Some(node));
        }
    }

    /// Such a name has no quotes, but may have escapes.
    fn write_metadata_name(&mut self, name: Text) {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-$._".contains(&byte);
        let name = &self.module[name];
        let (first, rest) = name.split_at(name.len().min(1));
        self.write("!");
        self.write_escaped(first, |byte| is_plain(byte) && !byte.is_ascii_digit());
        self.write_escaped(rest, is_plain);
    }

    pub(super) fn write_metadata_operand(&mut self, operand: Option<MetadataId>) {
        let Some(id) = operand else { return self.write("null") };
        match self.numbering.node_numbers[id] {
            Some(number) => {
                self.write("!");
                self.write_number(self.first_node + u64::from(number));
            }
            None => self.nested(|printer| printer.write_node(id)),
        }
    }

    /// Spells out metadata, even if it has a number.
    pub(super) fn write_node(&mut self, id: MetadataId) {
        let module = self.module;
        match module[id] {
            Metadata::String(text) if self.verbatim.contains(&id) => self.write(&module.text(text)),
            Metadata::String(text) => {
                self.write("!");
                self.write_string(&module[text]);
            }
            Metadata::Value(value) => self.write_typed_value(value),
            Metadata::Tuple { distinct, operands } => {
                self.write(if distinct { "distinct " } else { "" });
                self.write_tuple(&module[operands]);
            }
            Metadata::Debug { .. } => match DebugRecord::of(module, id) {
                Some(record) => self.write_debug_node(&record),
                None => self.write("<unknown node>"),
            },
        }
    }

    fn write_tuple(&mut self, operands: &[Option<MetadataId>]) {
        self.write("!{");
        self.write_list(operands.iter().copied(), Self::write_metadata_operand);
        self.write("}");
    }

    fn write_debug_node(&mut self, record: &DebugRecord<'_>) {
        let module = self.module;
        self.write(if record.is_distinct() { "distinct !" } else { "!" });
        self.write(record.kind.name);
        self.write("(");
        let is_written = |field: &&Field| {
            let (number, reference) =
                (record.numbers[field.position], record.references[field.position]);
            match (field.presence, field.ty) {
                (Presence::Printed(_) | Presence::Required, _) => true,
                (Presence::OnParameters, _) => {
                    number != 0 || record.numbers[TAG] != dwarf::TAG_AUTO_VARIABLE
                }
                (_, FieldType::String) => reference
                    .and_then(|id| module.metadata_string(id))
                    .is_some_and(|text| !text.is_empty()),
                (_, FieldType::Node) => reference.is_some(),
                (_, FieldType::Nodes) => !record.more_references.is_empty(),
                (Presence::Unless(default), _) => number != default,
            }
        };
        self.write_list(record.kind.fields.iter().filter(is_written), |printer, field| {
            printer.write_field(record, field);
        });
        if record.kind.code == EXPRESSION_CODE {
            self.write_dwarf_expression(record.more_numbers);
        }
        self.write(")");
    }

    fn write_field(&mut self, record: &DebugRecord<'_>, field: &Field) {
        let (number, reference) =
            (record.numbers[field.position], record.references[field.position]);
        self.write(field.name);
        self.write(": ");
        match field.ty {
            FieldType::Unsigned => self.write_number(number),
            FieldType::Signed => self.write_signed(number.cast_signed()),
            FieldType::Rotated => {
                self.write_signed((number >> 1 ^ (number & 1).wrapping_neg()).cast_signed());
            }
            FieldType::Boolean => self.write(if number == 0 { "false" } else { "true" }),
            FieldType::Dwarf(names) => self.write_dwarf_constant(names, number),
            FieldType::Flags => self.write_debug_flags(number),
            FieldType::String => {
                let text = reference.and_then(|id| self.module.metadata_string(id));
                self.write_string(text.unwrap_or_default());
            }
            FieldType::Node => self.write_metadata_operand(reference),
            FieldType::Nodes => {
                self.write("{");
                self.write_list(
                    record.more_references.iter().copied(),
                    Self::write_metadata_operand,
                );
                self.write("}");
            }
        }
    }

    fn write_dwarf_constant(&mut self, family: &DwarfNames, number: u64) {
        match family.names.word(number) {
            Some(name) => {
                self.write(family.prefix);
                self.write(name);
            }
            None => self.write_number(number),
        }
    }

    fn write_debug_flags(&mut self, mut flags: u64) {
        for &(bits, _) in dwarf::FLAGS.names.0 {
            if flags & bits == bits {
                flags &= !bits;
                self.write_dwarf_constant(&dwarf::FLAGS, bits);
                self.write(if flags == 0 { "" } else { " | " });
            }
        }
        if flags != 0 {
            self.write_number(flags);
        }
    }

    /// Operations have their names, unless the expression is not one that LLVM allows.
    fn write_dwarf_expression(&mut self, elements: &[u64]) {
        let (mut operations, mut rest) = (Vec::new(), elements);
        while !rest.is_empty() {
            let length = match rest {
                [dwarf::OP_DEREF, ..] => 1,
                [dwarf::OP_PLUS, _, ..] => 2,
                [dwarf::OP_BIT_PIECE, _, _] => 3,
                _ => return self.write_list(elements.iter().copied(), Self::write_number),
            };
            operations.push(&rest[..length]);
            rest = &rest[length..];
        }
        self.write_list(operations, |printer, operation| {
            printer.write_dwarf_constant(&dwarf::OPERATIONS, operation[0]);
            for &argument in &operation[1..] {
                printer.write(", ");
                printer.write_number(argument);
            }
        });
    }
}
