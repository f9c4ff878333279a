//! Types.

use super::Printer;
use super::numbering::Label;
use crate::ir::{Type, TypeId};

impl Printer<'_> {
    pub(super) fn write_type(&mut self, ty: TypeId) {
        match self.module[ty] {
            Type::Void => self.write("void"),
            Type::Half => self.write("half"),
            Type::Float => self.write("float"),
            Type::Double => self.write("double"),
            Type::Label => self.write("label"),
            Type::Metadata => self.write("metadata"),
            Type::Integer(32) => self.write("i32"),
            Type::Integer(bits) => {
                self.write("i");
                self.write_number(bits);
            }
            Type::Struct { name: Some(name), .. } | Type::Opaque { name } => {
                let label = match self.numbering.types[ty] {
                    Label::Unplaced => Label::Name(name),
                    label => label,
                };
                self.write_label('%', label);
            }
            _ => self.nested(|printer| printer.write_type_body(ty)),
        }
    }

    /// Spells out a type that is made of others, even if it has a name.
    pub(super) fn write_type_body(&mut self, ty: TypeId) {
        let module = self.module;
        match module[ty] {
            Type::Pointer { pointee, address_space } => {
                self.write_type(pointee);
                self.write_address_space(address_space);
                self.write("*");
            }
            Type::Array { element, length } => {
                self.write_sequence_type(["[", "]"], length, element)
            }
            Type::Vector { element, length } => {
                self.write_sequence_type(["<", ">"], length.into(), element);
            }
            Type::Struct { packed, fields, .. } => {
                self.write_struct(packed, &module[fields], Self::write_type);
            }
            Type::Function { result, parameters, variadic } => {
                self.write_type(result);
                self.write(" (");
                self.write_list(module[parameters].iter().copied(), Self::write_type);
                self.end_parameters(parameters.len(), variadic);
            }
            _ => self.write("opaque"),
        }
    }

    fn write_sequence_type(&mut self, [open, close]: [&str; 2], length: u64, element: TypeId) {
        self.write(open);
        self.write_number(length);
        self.write(" x ");
        self.write_type(element);
        self.write(close);
    }

    /// The fields of a struct's type, or of a constant.
    pub(super) fn write_struct<T: Copy>(
        &mut self,
        packed: bool,
        fields: &[T],
        write: fn(&mut Self, T),
    ) {
        let padding = if fields.is_empty() { "" } else { " " };
        self.write(if packed { "<{" } else { "{" });
        self.write(padding);
        self.write_list(fields.iter().copied(), write);
        self.write(padding);
        self.write(if packed { "}>" } else { "}" });
    }

    pub(super) fn write_address_space(&mut self, address_space: u32) {
        if address_space != 0 {
            self.write(" addrspace(");
            self.write_number(address_space);
            self.write(")");
        }
    }

    pub(super) fn end_parameters(&mut self, count: usize, variadic: bool) {
        self.write(match (variadic, count) {
            (false, _) => ")",
            (true, 0) => "...)",
            (true, _) => ", ...)",
        });
    }
}
