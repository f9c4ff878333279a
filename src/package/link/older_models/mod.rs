//! Replaces the operations that the target's shader model lacks.
//!
//! DXC writes `lib_6_x` for the newest model, with operations on whole vectors. The linked result
//! may be for any model.

mod vectors;
mod words;

use super::operations::Operations;
use crate::Result;
use crate::info::ShaderModel;
use crate::ir::ops::DxOp;
use crate::ir::{
    BinaryOp, FastMap, FunctionId, InstructionId, MathFlags, Module, Op, Position, Type, TypeId,
    Value,
};
use crate::passes::remove_dead_code;

/// The components that one load or store of a raw buffer moves.
const CHUNK: usize = 4;
/// The first model whose raw buffers hold 64-bit values.
const WIDE_RAW_BUFFERS: ShaderModel = ShaderModel::new(6, 3);

pub(super) fn downgrade(
    module: &mut Module,
    operations: &mut Operations,
    function: FunctionId,
    model: ShaderModel,
) -> Result<()> {
    let mut rewriter = Rewriter { module, operations, fields: FastMap::default() };
    if model < DxOp::RawBufferVectorLoad.definition().model {
        rewriter.each_instruction(function, Rewriter::split_vectors)?;
        rewriter.each_instruction(function, Rewriter::forward_field)?;
    }
    if model < WIDE_RAW_BUFFERS {
        rewriter.each_instruction(function, Rewriter::split_into_words)?;
        rewriter.each_instruction(function, Rewriter::forward_field)?;
    }
    if model < DxOp::RawBufferLoad.definition().model {
        remove_dead_code(rewriter.module, function);
        rewriter.each_instruction(function, Rewriter::use_typed_operation)?;
    }
    remove_dead_code(module, function);
    Ok(())
}

struct Rewriter<'a> {
    module: &'a mut Module,
    operations: &'a mut Operations,
    /// What stands for each field of the struct that a replaced call returned.
    fields: FastMap<Value, Vec<Value>>,
}

impl Rewriter<'_> {
    fn each_instruction(
        &mut self,
        function: FunctionId,
        rewrite: fn(&mut Self, InstructionId) -> Result<()>,
    ) -> Result<()> {
        Vec::from_iter(self.module.body(function))
            .into_iter()
            .try_for_each(|id| rewrite(self, id))?;
        self.module.resolve_aliases(function);
        Ok(())
    }

    /// Before shader model 6.2, raw buffers use the typed buffers' operations, which take no
    /// alignment, and for a load no mask.
    fn use_typed_operation(&mut self, id: InstructionId) -> Result<()> {
        let Some(call) = self.module.dx_call(id) else { return Ok(()) };
        let (typed, dropped) = match call.op {
            DxOp::RawBufferLoad => (DxOp::BufferLoad, 2),
            DxOp::RawBufferStore => (DxOp::BufferStore, 1),
            _ => return Ok(()),
        };
        let kept = call.arguments[..call.arguments.len().saturating_sub(dropped)].to_vec();
        let overload = call.overload();
        let new = self.operations.call(self.module, id, typed, overload, &kept)?;
        self.module.replace(id, new);
        Ok(())
    }

    fn forward_field(&mut self, id: InstructionId) -> Result<()> {
        if let (Op::ExtractValue { indices }, [whole]) =
            (self.module[id].op, self.module.operands(id))
            && let (Some(fields), &[index]) = (self.fields.get(whole), &self.module[indices])
            && let Some(&field) = usize::try_from(index).ok().and_then(|at| fields.get(at))
        {
            self.module.replace(id, field);
        }
        Ok(())
    }

    /// A structured buffer has an offset within its element, and a raw one only an index.
    fn chunk_address(
        &mut self,
        user: InstructionId,
        mut address: [Value; 2],
        element: TypeId,
        chunk: u64,
    ) -> [Value; 2] {
        let bytes = match self.module[element] {
            Type::Double | Type::Integer(64) => 8,
            Type::Half | Type::Integer(16) if self.operations.has_16_bit_types() => 2,
            _ => 4,
        };
        if chunk > 0 {
            let at = usize::from(!self.module.is_undef(address[1]));
            let step = self.module.intern_integer(32, chunk * CHUNK as u64 * bytes);
            address[at] = self.binary(user, BinaryOp::Add, address[at], step);
        }
        address
    }

    fn mask(&mut self, components: usize) -> Value {
        self.module.intern_integer(8, (1 << components) - 1)
    }

    fn call(
        &mut self,
        user: InstructionId,
        op: DxOp,
        overload: TypeId,
        arguments: &[Value],
    ) -> Result<Value> {
        let result = self.operations.call(self.module, user, op, Some(overload), arguments)?;
        if let Some(id) = result.as_instruction() {
            self.module.notes_mut(id).attachments = self.module.notes(user).attachments;
        }
        Ok(result)
    }

    fn binary(&mut self, user: InstructionId, op: BinaryOp, left: Value, right: Value) -> Value {
        let ty = self.module.type_of(left).unwrap_or(self.module[user].ty);
        let op = Op::Binary { op, flags: MathFlags::NONE };
        self.module.emit_folded(Position::Before(user), op, ty, &[left, right])
    }

    fn fields_of(&mut self, user: InstructionId, whole: Value) -> Vec<Value> {
        let module = &mut *self.module;
        let Some(Type::Struct { fields, .. }) = module.type_of(whole).map(|ty| module[ty]) else {
            return Vec::new();
        };
        let each = (0..).zip(module[fields].to_vec()).map(|(at, ty): (u64, _)| {
            let op = Op::ExtractValue { indices: module.add_list([at]) };
            Value::Instruction(module.emit(Position::Before(user), op, ty, [whole]))
        });
        each.collect()
    }
}
