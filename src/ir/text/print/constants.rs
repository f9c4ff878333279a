//! Operands, and the constants among them.

use super::Printer;
use crate::Error;
use crate::ir::bitcode::stream::unfold_sign;
use crate::ir::text::float;
use crate::ir::{ConstantId, ConstantKind, Module, Op, Type, TypeId, Value};

impl Printer<'_> {
    /// Such as `i32 %3`.
    pub(super) fn write_typed_value(&mut self, value: Value) {
        self.write_type_of(value);
        self.write(" ");
        self.write_value(value);
    }

    pub(super) fn write_type_of(&mut self, value: Value) {
        match self.module.type_of(value) {
            Some(ty) => self.write_type(ty),
            None => self.write("metadata"),
        }
    }

    pub(super) fn write_value(&mut self, value: Value) {
        match value {
            Value::Global(id) => self.write_label('@', self.numbering.globals[id]),
            Value::Function(id) => self.write_label('@', self.numbering.functions[id]),
            Value::Argument(id) => self.write_label('%', self.numbering.arguments[id]),
            Value::Instruction(id) => self.write_label('%', self.numbering.instructions[id]),
            Value::Metadata(id) => self.nested(|printer| printer.write_metadata_operand(Some(id))),
            Value::Constant(id) => self.write_constant(id),
        }
    }

    fn write_constant(&mut self, id: ConstantId) {
        let (module, ty) = (self.module, self.module[id].ty);
        let kind = match module[id].kind {
            _ if !self.has_room() => return,
            kind @ (ConstantKind::Data(_) | ConstantKind::Aggregate(_)) => {
                *self.simplest_forms.entry(id).or_insert_with(|| simplest_form(module, kind))
            }
            kind => kind,
        };
        match kind {
            ConstantKind::Undef => self.write("undef"),
            ConstantKind::Null if module.pointee(ty).is_some() => self.write("null"),
            ConstantKind::Null => self.write("zeroinitializer"),
            ConstantKind::Integer(bits) | ConstantKind::Float(bits) => self.write_scalar(ty, bits),
            ConstantKind::WideInteger(words) => self.write_wide_integer(ty, &module[words]),
            ConstantKind::Data(elements) => self.write_data(ty, &module[elements]),
            ConstantKind::Aggregate(members) => {
                self.nested(|printer| printer.write_aggregate(ty, &module[members]));
            }
            ConstantKind::Expression { op, operands } => {
                self.nested(|printer| printer.write_expression(op, ty, &module[operands]));
            }
        }
    }

    fn write_scalar(&mut self, ty: TypeId, bits: u64) {
        match self.module[ty] {
            Type::Integer(1) => self.write(if bits & 1 == 0 { "false" } else { "true" }),
            Type::Integer(width @ ..=64) => {
                let unused = 64 - width;
                self.write_signed((bits << unused).cast_signed() >> unused);
            }
            Type::Integer(_) => self.write_number(bits),
            shape => float::print(&mut self.out, shape, bits),
        }
    }

    fn write_wide_integer(&mut self, ty: TypeId, words: &[u64]) {
        let word = |at: usize| u128::from(words.get(at).copied().map_or(0, unfold_sign));
        let value = word(0) | word(1) << 64;
        match self.module[ty] {
            Type::Integer(width @ ..=128) => {
                let unused = 128 - width;
                self.write(&((value << unused).cast_signed() >> unused).to_string());
            }
            _ if words.len() <= 2 => self.write(&value.to_string()),
            _ => {
                let message = "an integer constant of more than 128 bits cannot be printed";
                self.failure.get_or_insert_with(|| Error::unsupported(message));
            }
        }
    }

    fn write_data(&mut self, ty: TypeId, elements: &[u64]) {
        let Some(element) = self.module.member_type(ty, 0) else { return };
        let is_array = matches!(self.module[ty], Type::Array { .. });
        if is_array && self.module[element] == Type::Integer(8) {
            let bytes: Vec<_> = elements.iter().map(|number| number.to_le_bytes()[0]).collect();
            self.write("c");
            return self.write_string(&bytes);
        }
        self.write(if is_array { "[" } else { "<" });
        self.write_list(elements, |printer, &bits| {
            printer.write_type(element);
            printer.write(" ");
            printer.write_scalar(element, bits);
        });
        self.write(if is_array { "]" } else { ">" });
    }

    fn write_aggregate(&mut self, ty: TypeId, members: &[Value]) {
        let module = self.module;
        let [open, close] = match module[ty] {
            Type::Struct { packed, .. } => {
                return self.write_struct(packed, members, Self::write_typed_value);
            }
            Type::Array { .. } => ["[", "]"],
            _ => ["<", ">"],
        };
        // An array of bytes is a string, however it is stored.
        if let Some(numbers) = members.iter().map(|&member| module.integer(member)).collect() {
            let numbers: Vec<_> = numbers;
            return self.write_data(ty, &numbers);
        }
        self.write(open);
        self.write_list(members.iter().copied(), Self::write_typed_value);
        self.write(close);
    }

    fn write_expression(&mut self, op: Op, ty: TypeId, operands: &[Value]) {
        self.write_mnemonic(op, ty);
        self.write(" (");
        if let (Op::GetElementPtr { .. }, &[pointer, ..]) = (op, operands) {
            self.write_pointee_of(pointer);
        }
        self.write_list(operands.iter().copied(), Self::write_typed_value);
        self.write_trailer(op, ty);
        self.write(")");
    }
}

/// LLVM has one form for an aggregate whose members are all zero, or all undefined.
fn simplest_form(module: &Module, kind: ConstantKind) -> ConstantKind {
    use ConstantKind::{Aggregate, Data, Float, Integer, Null, Undef};
    let is_zero =
        |&member: &Value| matches!(module.constant(member), Some(Null | Integer(0) | Float(0)));
    let is_undef = |&member: &Value| module.constant(member) == Some(Undef);
    match kind {
        Data(elements) if module[elements].iter().all(|&element| element == 0) => Null,
        Aggregate(members) if module[members].iter().all(is_zero) => Null,
        Aggregate(members) if module[members].iter().all(is_undef) => Undef,
        _ => kind,
    }
}
