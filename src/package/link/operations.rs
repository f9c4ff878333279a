//! Emits calls of `dx.op` operations in the linked module.

use crate::Result;
use crate::info::ShaderFlags;
use crate::ir::ops::DxOp;
use crate::ir::{FastMap, FunctionId, InstructionId, Module, Op, Position, TypeId, Value};
use crate::support::code::Coded;

pub(super) struct Operations {
    flags: ShaderFlags,
    callees: FastMap<(DxOp, Option<TypeId>), FunctionId>,
}

impl Operations {
    pub(super) fn new(flags: ShaderFlags) -> Self {
        Self { flags, callees: FastMap::default() }
    }

    pub(super) fn has_16_bit_types(&self) -> bool {
        self.flags.contains(ShaderFlags::NATIVE_LOW_PRECISION)
    }

    pub(super) fn call(
        &mut self,
        module: &mut Module,
        before: InstructionId,
        op: DxOp,
        overload: Option<TypeId>,
        arguments: &[Value],
    ) -> Result<Value> {
        let callee = match self.callees.get(&(op, overload)) {
            Some(&known) => known,
            None => module.declare_dx_op(op, overload, self.flags)?,
        };
        self.callees.insert((op, overload), callee);
        let result = module.signature(module[callee].ty).map_or(module[before].ty, |it| it.0);
        let start = [Value::Function(callee), module.intern_integer(32, op.to_code().into())];
        let operands = start.into_iter().chain(arguments.iter().copied());
        Ok(Value::Instruction(module.emit(
            Position::Before(before),
            Op::PLAIN_CALL,
            result,
            operands,
        )))
    }
}
