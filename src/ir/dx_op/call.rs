//! Calls of operations, and of the intrinsics that DXIL keeps.

use crate::info::ResourceProperties;
use crate::info::names::CONSTRUCTORS;
use crate::ir::ops::{DxOp, FUNCTION_PREFIX, Operand};
use crate::ir::{FunctionId, Instruction, InstructionId, Module, Op, Type, TypeId, Value};

/// A call of an operation that the table knows. Its arguments may be too few or of wrong types.
#[derive(Clone, Copy)]
pub(crate) struct DxCall<'m> {
    module: &'m Module,
    pub(crate) id: InstructionId,
    pub(crate) op: DxOp,
    pub(crate) callee: FunctionId,
    /// Those after the opcode, in the order of the definition's parameters.
    pub(crate) arguments: &'m [Value],
}

impl<'m> DxCall<'m> {
    /// The operand, or the first of several with that meaning.
    #[inline]
    pub(crate) fn operand(&self, operand: Operand) -> Option<Value> {
        self.arguments.get(self.op.definition().position(operand)?).copied()
    }

    /// All the operands with one meaning, such as the coordinates.
    pub(crate) fn operands(&self, operand: Operand) -> &'m [Value] {
        let definition = self.op.definition();
        let start = definition.position(operand).unwrap_or(0);
        let run = definition.parameters[start..].iter();
        let length = run.take_while(|parameter| parameter.operand == Some(operand)).count();
        self.arguments.get(start..start + length).unwrap_or_default()
    }

    /// The operand if it is a constant integer, zero-extended.
    #[inline]
    pub(crate) fn integer(&self, operand: Operand) -> Option<u64> {
        self.module.integer(self.operand(operand)?)
    }

    /// The type that stands for `T` in the callee's declaration.
    pub(crate) fn overload(&self) -> Option<TypeId> {
        self.module.dx_op_overload(self.op, self.callee)
    }
}

impl Module {
    /// Whether it is named as the function of an operation, known or not.
    #[inline]
    pub(crate) fn is_dx_op_function(&self, function: FunctionId) -> bool {
        self.function_name(function).starts_with(FUNCTION_PREFIX.as_bytes())
    }

    /// Whether it can be called as an operation: it has that name, an opcode and no body.
    pub(crate) fn declares_dx_op(&self, function: FunctionId) -> bool {
        let takes_opcode = |(_, parameters): (_, &[TypeId])| !parameters.is_empty();
        !self[function].is_definition
            && self.is_dx_op_function(function)
            && self.signature(self[function].ty).is_some_and(takes_opcode)
    }

    /// A constant integer, sign-extended.
    pub(crate) fn signed_integer(&self, value: Value) -> Option<i64> {
        let Type::Integer(bits @ 1..=64) = self[self.type_of(value)?] else { return None };
        Some((self.integer(value)? << (64 - bits)).cast_signed() >> (64 - bits))
    }

    /// The functions that initialize a library's globals.
    pub(crate) fn constructors(&self) -> impl Iterator<Item = FunctionId> {
        let members =
            |value: Value| value.as_constant().map_or(&[][..], |id| &self[self[id].operands()]);
        let globals = self.globals.iter().map(|(_, global)| global);
        let lists = globals.filter(|global| &self[global.symbol.name] == CONSTRUCTORS.as_bytes());
        let entries = lists.filter_map(|list| list.initializer).flat_map(members);
        entries.flat_map(move |&entry| members(entry)).filter_map(|member| match *member {
            Value::Function(function) => Some(function),
            _ => None,
        })
    }

    /// Whether it is one of LLVM's own functions.
    pub(crate) fn is_intrinsic(&self, function: FunctionId) -> bool {
        self.function_name(function).starts_with(b"llvm.")
    }

    /// Whether it marks where a variable's life starts or ends: the only intrinsics in DXIL.
    pub(crate) fn is_lifetime_marker(&self, function: FunctionId) -> bool {
        matches!(self.function_name(function), b"llvm.lifetime.start" | b"llvm.lifetime.end")
    }

    /// Whether it is `i8*`, which lifetime markers take.
    pub(crate) fn is_byte_pointer(&self, ty: TypeId) -> bool {
        let Type::Pointer { pointee, address_space: 0 } = self[ty] else { return false };
        self[pointee] == Type::Integer(8)
    }

    /// `None` for any other instruction, and for an opcode that the table lacks.
    #[inline]
    pub(crate) fn dx_call(&self, id: InstructionId) -> Option<DxCall<'_>> {
        let Instruction { op: Op::Call { .. }, operands, .. } = self[id] else { return None };
        let operands @ &[Value::Function(callee), ..] = &self[operands] else { return None };
        let (op, arguments) = self.dx_op_of(operands)?;
        Some(DxCall { module: self, id, op, callee, arguments })
    }

    /// The operation and its arguments, from the operands of a call.
    #[inline]
    pub(crate) fn dx_op_of<'a>(&self, operands: &'a [Value]) -> Option<(DxOp, &'a [Value])> {
        let [Value::Function(callee), opcode, arguments @ ..] = operands else { return None };
        let op = DxOp::with_opcode(self.integer(*opcode)?)?;
        self.is_dx_op_function(*callee).then_some((op, arguments))
    }

    /// Changes an operand of a call of an operation, if it has that operand.
    pub(crate) fn set_dx_operand(&mut self, id: InstructionId, operand: Operand, value: Value) {
        let position = self.dx_call(id).and_then(|call| call.op.definition().position(operand));
        // The callee and the opcode come first.
        if let Some(old) = position.and_then(|at| self.operands_mut(id).get_mut(2 + at)) {
            *old = value;
        }
    }

    /// What the constant that `annotateHandle` takes says.
    pub(crate) fn resource_properties(&self, constant: Value) -> Option<ResourceProperties> {
        let word = |at| u32::try_from(self.integer_member(constant, at)?).ok();
        Some(ResourceProperties::from_words([word(0)?, word(1)?]))
    }

    /// The call that computes a value, if a known operation does.
    #[inline]
    pub(crate) fn dx_call_of(&self, value: Value) -> Option<DxCall<'_>> {
        match value {
            Value::Instruction(id) => self.dx_call(id),
            _ => None,
        }
    }
}
