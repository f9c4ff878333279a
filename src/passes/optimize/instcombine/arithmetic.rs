//! Identities of binary operators.

use super::conditions::opposite;
use super::{Outcome, Rules, integer_op};
use crate::ir::{BinaryOp, MathFlags, Op, Position, Value};
use crate::passes::optimize::constant_fold::{float_result, integer_binary};

impl Rules<'_> {
    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        flags: MathFlags,
        left: Value,
        right: Value,
    ) -> Option<Outcome> {
        use BinaryOp::{Add, And, Mul, Or, Sub, Xor};
        if matches!(op, Add | Mul | And | Or | Xor) && Self::is_out_of_order(left, right) {
            self.module.operands_mut(self.id).swap(0, 1);
            return Some(Outcome::Changed);
        }
        let Some(width) = self.module.integer_width(self.ty) else {
            return self.fast_float(op, left, right).filter(|_| flags == MathFlags::FAST);
        };
        if let Some(constant) = self.module.integer(right) {
            return self.by_constant(op, left, constant, width);
        }
        match op {
            Sub | Xor if left == right => self.gives(0),
            And | Or if left == right => Some(Outcome::Replaced(left)),
            And | Or if width == 1 => self.join_ranges(op, left, right),
            BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr
                if self.module.integer(left) == Some(0) =>
            {
                self.gives(0)
            }
            _ => None,
        }
    }

    fn by_constant(
        &mut self,
        op: BinaryOp,
        value: Value,
        constant: u64,
        width: u32,
    ) -> Option<Outcome> {
        use BinaryOp::{Add, And, LShr, Mul, Shl, Sub, UDiv, URem, Xor};
        let unchanged = Some(Outcome::Replaced(value));
        let bounds = || self.bounds(value, width);
        let logarithm = u64::from(constant.trailing_zeros());
        match (op, constant) {
            (Sub, _) => self.becomes_binary(Add, value, constant.wrapping_neg()),
            (Mul, _) if constant.is_power_of_two() => self.becomes_binary(Shl, value, logarithm),
            (UDiv, _) if constant.is_power_of_two() => self.becomes_binary(LShr, value, logarithm),
            (URem, _) if constant.is_power_of_two() => {
                self.becomes_binary(And, value, constant - 1)
            }
            (URem, _) if bounds().maximum < constant => unchanged,
            (And, _) => match bounds().bits {
                bits if bits & !constant == 0 => unchanged,
                bits if bits & constant == 0 => self.gives(0),
                _ => self.reassociate(op, value, constant, width),
            },
            (Xor, 1) if width == 1 => match self.module.operation(value)? {
                (Op::Compare { predicate, flags }, &[left, right]) => self.becomes(
                    Op::Compare { predicate: opposite(predicate)?, flags },
                    &[left, right],
                ),
                _ => self.reassociate(op, value, constant, width),
            },
            _ => self.reassociate(op, value, constant, width),
        }
    }

    /// Joins the constant with that of the instruction before.
    fn reassociate(
        &mut self,
        op: BinaryOp,
        value: Value,
        constant: u64,
        width: u32,
    ) -> Option<Outcome> {
        use BinaryOp::{Add, And, LShr, Mul, Or, Shl, Xor};
        let inner = self.with_constant(value)?;
        let joined = integer_binary(op, inner.constant, constant, width);
        let is_count = |count: u64| count < width.into();
        match (inner.op, op) {
            (Add, Add) | (Mul, Mul | Shl) | (And, And) | (Or, Or) | (Xor, Xor) => {
                self.becomes_binary(inner.op, inner.value, joined)
            }
            (Shl, Mul) => {
                let factor = integer_binary(Shl, constant, inner.constant, width);
                self.becomes_binary(Mul, inner.value, factor)
            }
            (Shl, Shl) | (LShr, LShr) if is_count(inner.constant) && is_count(constant) => {
                match inner.constant + constant {
                    count if is_count(count) => self.becomes_binary(op, inner.value, count),
                    _ => self.gives(0),
                }
            }
            // The addresses of neighbouring elements then share one product.
            (Add, Mul | Shl) => {
                let operands = [inner.value, self.integer(constant)];
                let product =
                    self.module.emit(Position::Before(self.id), integer_op(op), self.ty, operands);
                self.becomes_binary(Add, Value::Instruction(product), joined);
                Some(Outcome::Expanded)
            }
            _ => None,
        }
    }

    /// It only replaces, so that its caller can drop the outcome.
    fn fast_float(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<Outcome> {
        let negated = |value| match self.module.operation(value)? {
            (Op::Binary { op: BinaryOp::Sub, flags: MathFlags::FAST }, &[zero, inner]) => {
                (self.module.float(zero)? == 0.0).then_some(inner)
            }
            _ => None,
        };
        let result = match (op, self.module.float(right)) {
            (BinaryOp::Add | BinaryOp::Sub, Some(0.0)) => left,
            (BinaryOp::Mul | BinaryOp::SDiv, Some(1.0)) => left,
            (BinaryOp::Mul, Some(0.0)) => right,
            (BinaryOp::Sub, _) if left == right => {
                let zero = float_result(self.module, self.ty, 0.0)?;
                self.module.intern_constant(self.ty, zero)
            }
            (BinaryOp::Sub, _) if self.module.float(left) == Some(0.0) => negated(right)?,
            _ => return None,
        };
        Some(Outcome::Replaced(result))
    }
}
