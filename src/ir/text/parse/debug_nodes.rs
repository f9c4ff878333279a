//! Nodes of debug information, such as `!DILocation(line: 3, scope: !7)`.

use super::Parser;
use super::lexer::Kind;
use crate::Result;
use crate::ir::text::debug_nodes::{
    DISTINCT, DebugKind, DebugRecord, EXPRESSION_CODE, Field, FieldType, LOCATION_CODE, Presence,
};
use crate::ir::text::dwarf::{self, DwarfNames};
use crate::ir::{Metadata, MetadataId};

impl Parser<'_> {
    pub(super) fn debug_node(&mut self, distinct: bool) -> Result<Metadata> {
        let name = self.token;
        let kind = DebugKind::named(&self.spelling()[1..]);
        let kind =
            kind.ok_or_else(|| self.expected("a node of LLVM 3.7, such as `!{}` or `!DIFile`"))?;
        self.advance();
        self.expect('(')?;
        let mut record = DebugRecord::empty(kind);
        record.numbers[DISTINCT] = distinct.into();
        if kind.code == EXPRESSION_CODE {
            let operations = self.list(')', |parser| parser.dwarf_constant(&dwarf::OPERATIONS))?;
            return Ok(DebugRecord { more_numbers: &operations, ..record }.store(&mut self.module));
        }

        let (mut given, mut more_references) = (0_u32, Vec::new());
        self.list(')', |parser| {
            let (label, field) = (parser.token, parser.field_name(kind)?);
            if given & 1 << field.position != 0 {
                return Err(parser.redefined(label));
            }
            given |= 1 << field.position;
            parser.field_value(field, &mut record, &mut more_references)
        })?;
        for field in kind.fields.iter().filter(|field| given & 1 << field.position == 0) {
            record.numbers[field.position] = match field.presence {
                Presence::Unless(default) | Presence::Printed(default) => default,
                Presence::OnParameters => 0,
                Presence::Required => {
                    let message = format!("`!{}` needs the field `{}`", kind.name, field.name);
                    return Err(self.error(name.range(), message));
                }
            };
        }
        if kind.code == LOCATION_CODE && record.to_location().is_none() {
            let message = "a location needs a scope, and a line and a column of at most 32 bits";
            return Err(self.error(name.range(), message));
        }
        Ok(DebugRecord { more_references: &more_references, ..record }.store(&mut self.module))
    }

    fn field_name(&mut self, kind: &'static DebugKind) -> Result<&'static Field> {
        let name = self.spelling().strip_suffix(':');
        let Some(field) = kind.fields.iter().find(|field| Some(field.name) == name) else {
            let names: Vec<_> = kind.fields.iter().map(|field| field.name).collect();
            return Err(self.expected(format_args!(
                "a field of `!{}` ({})",
                kind.name,
                names.join(", ")
            )));
        };
        self.advance();
        Ok(field)
    }

    fn field_value(
        &mut self,
        field: &Field,
        record: &mut DebugRecord<'_>,
        more_references: &mut Vec<Option<MetadataId>>,
    ) -> Result<()> {
        let (number, reference) =
            (&mut record.numbers[field.position], &mut record.references[field.position]);
        match field.ty {
            FieldType::Unsigned => *number = self.number("a number")?,
            FieldType::Signed => *number = self.number::<i64>("a number")?.cast_unsigned(),
            FieldType::Rotated => {
                let value: i64 = self.number("a number")?;
                *number = (value << 1 ^ value >> 63).cast_unsigned();
            }
            FieldType::Boolean if self.eat_word("false") => *number = 0,
            FieldType::Boolean if self.eat_word("true") => *number = 1,
            FieldType::Boolean => return Err(self.expected("`true` or `false`")),
            FieldType::Dwarf(family) => *number = self.dwarf_constant(family)?,
            FieldType::Flags => {
                *number = self.dwarf_constant(&dwarf::FLAGS)?;
                while self.eat('|') {
                    *number |= self.dwarf_constant(&dwarf::FLAGS)?;
                }
            }
            FieldType::String => {
                let text = Some(self.string()?).filter(|text| !text.is_empty());
                *reference = text.map(|text| self.module.intern_metadata_string(text));
            }
            FieldType::Node => *reference = self.metadata_operand()?,
            FieldType::Nodes => {
                self.expect('{')?;
                *more_references = self.list('}', Self::metadata_operand)?;
            }
        }
        Ok(())
    }

    fn dwarf_constant(&mut self, family: &DwarfNames) -> Result<u64> {
        if self.token.kind == Kind::Integer {
            return self.number("a number");
        }
        let value = family.value(self.word());
        let value =
            value.ok_or_else(|| self.expected(format_args!("a known `{}…`", family.prefix)))?;
        self.advance();
        Ok(value)
    }
}
