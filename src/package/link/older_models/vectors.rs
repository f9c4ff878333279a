//! Operations on whole vectors, which came with shader model 6.9.

use super::{CHUNK, Rewriter};
use crate::ir::ops::DxOp;
use crate::ir::{BinaryOp, InstructionId, Op, Position, Type, TypeId, Value};
use crate::support::limits::LINKED_SCALARS;
use crate::{Error, Result};

impl Rewriter<'_> {
    pub(super) fn split_vectors(&mut self, id: InstructionId) -> Result<()> {
        let Some(call) = self.module.dx_call(id) else { return Ok(()) };
        let Some((vector, Type::Vector { element, length })) =
            call.overload().map(|ty| (ty, self.module[ty]))
        else {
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
                self.fields
                    .insert(Value::Instruction(id), [whole].into_iter().chain(status).collect());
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
                        false => masks
                            .into_iter()
                            .zip(words)
                            .map(|(all, next)| self.binary(id, BinaryOp::And, all, next))
                            .collect(),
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

    /// A scalar is its own component.
    fn component(&mut self, user: InstructionId, value: Value, at: u32) -> Value {
        let Some(Type::Vector { element, .. }) =
            self.module.type_of(value).map(|ty| self.module[ty])
        else {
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
}
