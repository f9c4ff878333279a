//! The type table.

use super::reach::TableType;
use super::{Fields, Writer, abbreviations};
use crate::Result;
use crate::ir::codes::{block, types as code};
use crate::ir::{Type, TypeId};

impl Writer<'_> {
    pub(super) fn write_types(&mut self, table: &[TableType]) -> Result<()> {
        let module = self.module;
        for (number, entry) in table.iter().enumerate() {
            entry.id.into_iter().for_each(|id| self.types.set(id, number));
        }
        let count = table.len() as u64;
        self.stream.enter(block::TYPES);
        self.stream.define(abbreviations::of_types(abbreviations::up_to(count)));
        self.stream.record(code::COUNT, &[count])?;
        for entry in table {
            let name = entry.id.and_then(|id| module.struct_name(id));
            if let Some(name) = name.filter(|name| !name.is_empty()) {
                self.write_text(code::STRUCT_NAME, &[], name)?;
            }
            self.write(|writer, fields| writer.type_record(entry.ty, fields))?;
        }
        self.stream.leave()
    }

    fn type_record(&self, ty: Type, fields: &mut Fields) -> Result<u64> {
        let mut record = |code, leading: &[u64], members: &[TypeId]| {
            fields.extend(leading);
            for &member in members {
                fields.push(self.type_number(member)?);
            }
            Ok(code)
        };
        match ty {
            Type::Void => Ok(code::VOID),
            Type::Half => Ok(code::HALF),
            Type::Float => Ok(code::FLOAT),
            Type::Double => Ok(code::DOUBLE),
            Type::Label => Ok(code::LABEL),
            Type::Metadata => Ok(code::METADATA),
            Type::Integer(bits) => record(code::INTEGER, &[bits.into()], &[]),
            Type::Pointer { pointee, address_space } => {
                record(code::POINTER, &[self.type_number(pointee)?, address_space.into()], &[])
            }
            Type::Array { element, length } => record(code::ARRAY, &[length], &[element]),
            Type::Vector { element, length } => record(code::VECTOR, &[length.into()], &[element]),
            Type::Struct { name, packed, fields } => {
                let code = if name.is_some() { code::NAMED_STRUCT } else { code::LITERAL_STRUCT };
                record(code, &[packed.into()], &self.module[fields])
            }
            Type::Opaque { .. } => record(code::OPAQUE, &[0], &[]),
            Type::Function { result, parameters, variadic } => {
                let leading = [variadic.into(), self.type_number(result)?];
                record(code::FUNCTION, &leading, &self.module[parameters])
            }
        }
    }
}
