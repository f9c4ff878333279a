//! Replaces the operations that the target's shader model lacks.
//!
//! DXC writes `lib_6_x` for the newest model, with operations on whole vectors. The linked result
//! may be for any model.

use super::operations::Operations;
use crate::info::ShaderModel;
use crate::ir::ops::DxOp;
use crate::ir::{
    BinaryOp, FastMap, FunctionId, InstructionId, MathFlags, Module, Op, Position, Type, TypeId,
    Value,
};
use crate::passes::remove_dead_code;
use crate::support::limits::LINKED_SCALARS;
use crate::{Error, Result};

/// The components that one load or store of a raw buffer moves.
const CHUNK: usize = 4;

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
    if model < DxOp::RawBufferLoad.definition().model {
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
        Vec::from_iter(self.module.body(function)).into_iter().try_for_each(|id| rewrite(self, id))?;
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
        if let (Op::ExtractValue { indices }, [whole]) = (self.module[id].op, self.module.operands(id))
            && let (Some(fields), &[index]) = (self.fields.get(whole), &self.module[indices])
            && let Some(&field) = usize::try_from(index).ok().and_then(|at| fields.get(at))
        {
            self.module.replace(id, field);
        }
        Ok(())
    }

    fn split_vectors(&mut self, id: InstructionId) -> Result<()> {
        let Some(call) = self.module.dx_call(id) else { return Ok(()) };
        let Some((vector, Type::Vector { element, length })) = call.overload().map(|ty| (ty, self.module[ty])) else {
            return Ok(());
        };
        let (op, arguments) = (call.op, call.arguments.to_vec());
        LINKED_SCALARS.check(u64::from(length))?;
        // The arguments for each component.
        let rows = Vec::from_iter((0..length).map(|at| {
            Vec::from_iter(arguments.iter().map(|&argument| self.component(id, argument, at)))
        }));
        let result = match (op, &arguments[..]) {
            (DxOp::RawBufferVectorLoad, &[handle, index, offset, alignment]) => {
                let (mut components, mut status) = (Vec::new(), None);
                for (chunk, rows) in (0..).zip(rows.chunks(CHUNK)) {
                    let [index, offset] = self.chunk_address(id, [index, offset], element, chunk);
                    let arguments = [handle, index, offset, self.mask(rows.len()), alignment];
                    let loaded = self.call(id, DxOp::RawBufferLoad, element, &arguments)?;
                    let fields = self.fields_of(id, loaded);
                    components.extend(fields.iter().take(rows.len()));
                    status = fields.last().copied();
                }
                let whole = self.vector(id, vector, components);
                self.fields.insert(Value::Instruction(id), [whole].into_iter().chain(status).collect());
                return Ok(());
            }
            (DxOp::RawBufferVectorStore, &[handle, index, offset, _, alignment]) => {
                for (chunk, rows) in (0..).zip(rows.chunks(CHUNK)) {
                    let mut arguments = vec![handle];
                    arguments.extend(self.chunk_address(id, [index, offset], element, chunk));
                    let undef = self.module.undef(element);
                    arguments.extend((0..CHUNK).map(|at| rows.get(at).map_or(undef, |row| row[3])));
                    arguments.extend([self.mask(rows.len()), alignment]);
                    self.call(id, DxOp::RawBufferStore, element, &arguments)?;
                }
                self.module.remove(id);
                return Ok(());
            }
            (DxOp::VectorReduceAnd | DxOp::VectorReduceOr, [_]) => {
                let op = if op == DxOp::VectorReduceAnd { BinaryOp::And } else { BinaryOp::Or };
                rows.iter().map(|row| row[0]).reduce(|all, next| self.binary(id, op, all, next))
            }
            (DxOp::FDot, [_, _]) => {
                let mut sum = None;
                for rows in rows.chunks(CHUNK) {
                    let term = self.dot(id, element, rows)?;
                    sum = Some(sum.map_or(term, |sum| self.binary(id, BinaryOp::Add, sum, term)));
                }
                sum
            }
            // Lanes match if each of their components does.
            (DxOp::WaveMatch, _) => {
                let mut masks = Vec::new();
                for row in &rows {
                    let matched = self.call(id, op, element, row)?;
                    let words = self.fields_of(id, matched);
                    masks = match masks.is_empty() {
                        true => words,
                        false => masks.into_iter().zip(words).map(|(all, next)| self.binary(id, BinaryOp::And, all, next)).collect(),
                    };
                }
                self.fields.insert(Value::Instruction(id), masks);
                self.module.remove(id);
                return Ok(());
            }
            _ if matches!(self.module[self.module[id].ty], Type::Vector { .. }) => {
                let components = rows.iter().map(|row| self.call(id, op, element, row));
                let components = components.collect::<Result<Vec<_>>>()?;
                Some(self.vector(id, self.module[id].ty, components))
            }
            _ => None,
        };
        let unknown = || Error::unsupported(format!("{op:?} on vectors needs shader model 6.9"));
        self.module.replace(id, result.ok_or_else(unknown)?);
        Ok(())
    }

    /// Of up to four pairs.
    fn dot(&mut self, user: InstructionId, element: TypeId, rows: &[Vec<Value>]) -> Result<Value> {
        let op = match rows {
            [only] => return Ok(self.binary(user, BinaryOp::Mul, only[0], only[1])),
            [_, _] => DxOp::Dot2,
            [_, _, _] => DxOp::Dot3,
            _ => DxOp::Dot4,
        };
        let sides = [0, 1].into_iter().flat_map(|side| rows.iter().map(move |row| row[side]));
        self.call(user, op, element, &Vec::from_iter(sides))
    }

    /// A structured buffer has an offset within its element, and a raw one only an index.
    fn chunk_address(&mut self, user: InstructionId, mut address: [Value; 2], element: TypeId, chunk: u64) -> [Value; 2] {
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

    fn call(&mut self, user: InstructionId, op: DxOp, overload: TypeId, arguments: &[Value]) -> Result<Value> {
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

    /// A scalar is its own component.
    fn component(&mut self, user: InstructionId, value: Value, at: u32) -> Value {
        let Some(Type::Vector { element, .. }) = self.module.type_of(value).map(|ty| self.module[ty]) else {
            return value;
        };
        let operands = [value, self.module.intern_integer(32, at.into())];
        self.module.emit_folded(Position::Before(user), Op::ExtractElement, element, &operands)
    }

    fn vector(&mut self, user: InstructionId, ty: TypeId, components: Vec<Value>) -> Value {
        let module = &mut *self.module;
        (0..).zip(components).fold(module.undef(ty), |whole, (at, component)| {
            let operands = [whole, component, module.intern_integer(32, at)];
            Value::Instruction(module.emit(Position::Before(user), Op::InsertElement, ty, operands))
        })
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
