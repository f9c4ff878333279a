//! Moves 64-bit values to and from raw buffers as pairs of words, the low one first.

use super::{CHUNK, Rewriter};
use crate::Result;
use crate::ir::ops::DxOp;
use crate::ir::{BinaryOp, CastOp, InstructionId, Op, Position, Type, TypeId, Value};

impl Rewriter<'_> {
    pub(super) fn split_into_words(&mut self, id: InstructionId) -> Result<()> {
        let Some(call) = self.module.dx_call(id) else { return Ok(()) };
        let is_wide = |&ty: &TypeId| matches!(self.module[ty], Type::Double | Type::Integer(64));
        let Some(wide) = call.overload().filter(is_wide) else { return Ok(()) };
        let (op, arguments) = (call.op, call.arguments.to_vec());
        let word = self.module.intern_type(Type::Integer(32));
        match (op, &arguments[..]) {
            (DxOp::RawBufferLoad, &[handle, index, offset, mask, alignment]) => {
                let (mut fields, mut status) = (Vec::new(), None);
                let all = Vec::from_iter(0..self.components_in(mask));
                for (chunk, pair) in (0..).zip(all.chunks(CHUNK / 2)) {
                    let [index, offset] = self.chunk_address(id, [index, offset], word, chunk);
                    let arguments = [handle, index, offset, self.mask(2 * pair.len()), alignment];
                    let loaded = self.call(id, op, word, &arguments)?;
                    let words = self.fields_of(id, loaded);
                    for halves in words.chunks_exact(2).take(pair.len()) {
                        fields.push(self.join(id, wide, [halves[0], halves[1]])?);
                    }
                    status = words.last().copied();
                }
                fields.resize(CHUNK, self.module.undef(wide));
                fields.extend(status);
                self.fields.insert(Value::Instruction(id), fields);
            }
            (DxOp::RawBufferStore, &[handle, index, offset, ref values @ .., mask, alignment]) => {
                let mut words = Vec::new();
                for &value in values.iter().take(self.components_in(mask)) {
                    words.extend(self.halves(id, wide, value)?);
                }
                for (chunk, words) in (0..).zip(words.chunks(CHUNK)) {
                    let address = self.chunk_address(id, [index, offset], word, chunk);
                    let mut arguments = [&[handle][..], &address, words].concat();
                    arguments.resize(1 + address.len() + CHUNK, self.module.undef(word));
                    arguments.extend([self.mask(words.len()), alignment]);
                    self.call(id, op, word, &arguments)?;
                }
                self.module.remove(id);
            }
            _ => {}
        }
        Ok(())
    }

    /// Up to the last that a mask names.
    fn components_in(&self, mask: Value) -> usize {
        let mask = self.module.integer(mask).unwrap_or(u64::MAX);
        (0..CHUNK).rfind(|at| mask & 1 << at != 0).map_or(0, |last| last + 1)
    }

    fn join(&mut self, user: InstructionId, wide: TypeId, halves: [Value; 2]) -> Result<Value> {
        if self.module[wide] == Type::Double {
            return self.call(user, DxOp::MakeDouble, wide, &halves);
        }
        let [low, high] = halves.map(|half| self.cast(user, CastOp::ZExt, half, wide));
        let count = self.module.intern_integer(64, 32);
        let high = self.binary(user, BinaryOp::Shl, high, count);
        Ok(self.binary(user, BinaryOp::Or, low, high))
    }

    fn halves(&mut self, user: InstructionId, wide: TypeId, value: Value) -> Result<Vec<Value>> {
        if self.module[wide] == Type::Double {
            let split = self.call(user, DxOp::SplitDouble, wide, &[value])?;
            return Ok(self.fields_of(user, split));
        }
        let (word, count) =
            (self.module.intern_type(Type::Integer(32)), self.module.intern_integer(64, 32));
        let high = self.binary(user, BinaryOp::LShr, value, count);
        Ok([value, high].map(|half| self.cast(user, CastOp::Trunc, half, word)).into())
    }

    fn cast(&mut self, user: InstructionId, op: CastOp, value: Value, ty: TypeId) -> Value {
        self.module.emit_folded(Position::Before(user), Op::Cast(op), ty, &[value])
    }
}
