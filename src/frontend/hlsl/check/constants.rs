//! Evaluates constant expressions on demand.
//!
//! Operators on scalars are folded as they are checked. This adds what goes through a vector, an
//! array or a struct, as in `static const uint2 size = 8; float a[size.x];`.

use super::Checker;
use crate::frontend::hlsl::constant::Number;
use crate::frontend::hlsl::syntax;
use crate::frontend::hlsl::tree::{Effects, ExprId, ExprKind, Program};
use crate::frontend::hlsl::types::{Scalar, Shape, Type, TypeId};
use crate::support::wire::index;

/// The nodes that one evaluation may visit. It bounds the depth too.
const STEPS: u32 = 256;

impl Checker<'_> {
    pub(super) fn constant(&self, expr: ExprId) -> Option<Number> {
        self.program.constant(expr)
    }

    /// Checks what has to be a constant integer, and reports it if it is not.
    pub(super) fn integer_constant(&mut self, written: syntax::ExprId) -> Option<i64> {
        let expr = self.unevaluated(written);
        self.require_integer(expr)
    }

    pub(super) fn require_integer(&mut self, expr: ExprId) -> Option<i64> {
        let value = self.constant(expr).and_then(Number::integer);
        if value.is_none() && !self.has_error(&[expr]) {
            self.error(self.program[expr].span, "this must be a constant integer");
        }
        value
    }
}

impl Program {
    /// The value of a scalar, if it is known.
    pub(crate) fn constant(&self, expr: ExprId) -> Option<Number> {
        let node = &self[expr];
        match node.kind {
            ExprKind::Constant(number) => Some(number),
            _ if node.effects != Effects::Constant => None,
            _ if self.types.numeric(node.ty)?.shape.count() != 1 => None,
            _ => self.leaf(expr, 0, &mut { STEPS }).map(|leaf| leaf.0),
        }
    }

    /// One of the scalars of an expression, counted as in an initializer list.
    fn leaf(&self, expr: ExprId, position: u32, steps: &mut u32) -> Option<(Number, Scalar)> {
        use ExprKind::*;
        *steps = steps.checked_sub(1)?;
        let (program, types) = (self, &self.types);
        let (node, scalar) = (&program[expr], self.leaf_type(program[expr].ty, position)?);
        let (number, from) = match node.kind {
            Constant(number) => (number, scalar),
            Variable(id) => self.leaf(program[id].initializer?, position, steps)?,
            Swizzle { base, components } => {
                self.leaf(base, components.iter().nth(index(position))?, steps)?
            }
            Index { base, index } => {
                let at = u32::try_from(self.leaf(index, 0, steps)?.0.integer()?).ok()?;
                self.leaf(
                    base,
                    at.checked_mul(types.leaf_count(node.ty))?.checked_add(position)?,
                    steps,
                )?
            }
            Member { base, slot } => {
                let record = types
                    .record(program[base].ty)
                    .filter(|it| it.fields.iter().all(|it| it.bits.is_none()))?;
                let before =
                    record.slots.get(..index(slot))?.iter().map(|&slot| types.leaf_count(slot));
                self.leaf(base, before.fold(position, u32::saturating_add), steps)?
            }
            Construct(parts) => {
                let mut rest = position;
                let holder = program[parts].iter().find(|&&part| {
                    rest.checked_sub(types.leaf_count(program[part].ty))
                        .map(|after| rest = after)
                        .is_none()
                });
                self.leaf(*holder?, rest, steps)?
            }
            Convert(source) => {
                let shape = |ty| types.numeric(ty).map(|numeric| numeric.shape);
                let at = match (shape(program[source].ty), shape(node.ty)) {
                    _ if types.leaf_count(program[source].ty) == 1 => 0,
                    (
                        Some(Shape::Matrix { columns: from, .. }),
                        Some(Shape::Matrix { columns: to, .. }),
                    ) => position / to * from + position % to,
                    _ => position,
                };
                self.leaf(source, at, steps)?
            }
            Unary(op, operand) => {
                (self.leaf(operand, position, steps)?.0.unary(op, scalar)?, scalar)
            }
            Binary(op, left, right) => {
                let (left, working) = self.leaf(left, position, steps)?;
                (left.binary(op, self.leaf(right, position, steps)?.0, working)?, scalar)
            }
            ShortCircuit { is_and, left, right } => match self.leaf(left, 0, steps)? {
                known if known.0.is_true() != is_and => known,
                _ => self.leaf(right, 0, steps)?,
            },
            Select { condition, if_true, if_false }
            | Conditional { condition, if_true, if_false } => {
                let at = position % types.leaf_count(program[condition].ty).max(1);
                let taken =
                    if self.leaf(condition, at, steps)?.0.is_true() { if_true } else { if_false };
                self.leaf(taken, position, steps)?
            }
            _ => return None,
        };
        Some((number.converted(from, scalar)?, scalar))
    }

    /// `None` past the end, and in a struct with bit-fields, which cut their values short.
    fn leaf_type(&self, mut ty: TypeId, mut position: u32) -> Option<Scalar> {
        let types = &self.types;
        while position < types.leaf_count(ty) {
            ty = match types[ty] {
                Type::Array { element, .. } => {
                    position %= types.leaf_count(element);
                    element
                }
                Type::Record(id)
                    if types.records[id].fields.iter().all(|field| field.bits.is_none()) =>
                {
                    let mut parts = types.records[id].parts();
                    parts.find(|&part| {
                        position
                            .checked_sub(types.leaf_count(part))
                            .map(|after| position = after)
                            .is_none()
                    })?
                }
                _ => return types.numeric(ty).map(|numeric| numeric.scalar),
            };
        }
        None
    }
}
