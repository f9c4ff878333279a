//! Identities of binary operators on integers.

use super::conditions::opposite;
use super::{Bypass, Outcome, Rules, integer_op};
use crate::ir::{BinaryOp, MathFlags, Op, Position, Value};
use crate::passes::edit::all_ones;
use crate::passes::optimize::constant_fold::integer_binary;

impl Rules<'_> {
    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        flags: MathFlags,
        left: Value,
        right: Value,
    ) -> Option<Outcome> {
        use BinaryOp::{AShr, Add, And, LShr, Mul, Or, SDiv, SRem, Shl, Sub, UDiv, URem, Xor};
        if matches!(op, Add | Mul | And | Or | Xor) && Self::is_out_of_order(left, right) {
            self.module.operands_mut(self.id).swap(0, 1);
            return Some(Outcome::Changed);
        }
        let Some(width) = self.module.integer_width(self.ty) else {
            return (flags == MathFlags::FAST).then(|| self.fast_float(op, left, right))?;
        };
        if let Some(constant) = self.module.integer(right) {
            return self.by_constant(op, left, constant, width);
        }
        match op {
            // A division by zero has no defined result, so the divisor is taken not to be one.
            Sub | Xor | UDiv | SDiv | URem | SRem if left == right => {
                self.folds_to(matches!(op, UDiv | SDiv).into())
            }
            Shl | LShr | AShr | UDiv | SDiv | URem | SRem
                if self.module.integer(left) == Some(0) =>
            {
                self.folds_to(0)
            }
            UDiv | URem => self.by_power_of_two(op, left, right),
            And | Or if left == right => Some(Outcome::Replaced(left)),
            And | Or => self
                .absorb(op, [left, right], width)
                .or_else(|| self.absorb(op, [right, left], width))
                .or_else(|| self.join_ranges(op, left, right)),
            Add | Sub | Xor => self.cancel(op, left, right),
            _ => None,
        }
    }

    /// As in `size / (1 << level)`. A GPU has no instruction that divides integers.
    fn by_power_of_two(&mut self, op: BinaryOp, value: Value, divisor: Value) -> Option<Outcome> {
        let (Op::Binary { op: BinaryOp::Shl, .. }, &[one, count]) =
            self.module.operation(divisor)?
        else {
            return None;
        };
        (self.module.integer(one)? == 1).then_some(())?;
        if op == BinaryOp::UDiv {
            return self.becomes(integer_op(BinaryOp::LShr), &[value, count]);
        }
        let (before, less) = (Position::Before(self.id), integer_op(BinaryOp::Sub));
        let mask = self.module.emit(before, less, self.ty, [divisor, one]);
        self.becomes(integer_op(BinaryOp::And), &[value, Value::Instruction(mask)]);
        Some(Outcome::Expanded)
    }

    /// As in `a & (a | b)` and `a & ~a`. `op` is `And` or `Or`.
    fn absorb(&mut self, op: BinaryOp, [value, other]: [Value; 2], width: u32) -> Option<Outcome> {
        use BinaryOp::{And, Or, Xor};
        let (Op::Binary { op: inner, .. }, &[first, second]) = self.module.operation(other)? else {
            return None;
        };
        match (op, inner) {
            _ if first != value && second != value => None,
            (And, Or) | (Or, And) if self.bypass == Bypass::Freely => {
                Some(Outcome::Replaced(value))
            }
            (_, Xor) if self.module.integer(second) == Some(all_ones(width)) => {
                self.folds_to(if op == And { 0 } else { all_ones(width) })
            }
            _ => None,
        }
    }

    /// As in `(a + b) - b`.
    fn cancel(&mut self, op: BinaryOp, left: Value, right: Value) -> Option<Outcome> {
        use BinaryOp::{Add, Sub, Xor};
        let parts = |value| match self.module.operation(value)? {
            (Op::Binary { op, .. }, &[first, second]) => Some((op, first, second)),
            _ => None,
        };
        let is_zero = |value| self.module.integer(value) == Some(0);
        let result = match (op, parts(left), parts(right)) {
            (Sub, Some((Add, a, b)), _) | (Xor, Some((Xor, a, b)), _) if b == right => a,
            (Sub, Some((Add, a, b)), _) | (Xor, Some((Xor, a, b)), _) if a == right => b,
            (Add, Some((Sub, a, b)), _) if b == right => a,
            (Add, _, Some((Sub, a, b))) | (Xor, _, Some((Xor, a, b))) if b == left => a,
            (Sub, _, Some((Sub, a, b))) | (Xor, _, Some((Xor, a, b))) if a == left => b,
            (Add, Some((Sub, zero, a)), _) if is_zero(zero) => {
                return self.becomes(integer_op(Sub), &[right, a]);
            }
            (Add, _, Some((Sub, zero, a))) if is_zero(zero) => {
                return self.becomes(integer_op(Sub), &[left, a]);
            }
            (Sub, _, Some((Sub, zero, a))) if is_zero(zero) => {
                return self.becomes(integer_op(Add), &[left, a]);
            }
            _ => return None,
        };
        Some(Outcome::Replaced(result))
    }

    fn by_constant(
        &mut self,
        op: BinaryOp,
        value: Value,
        constant: u64,
        width: u32,
    ) -> Option<Outcome> {
        use BinaryOp::{AShr, Add, And, LShr, Mul, SDiv, SRem, Shl, Sub, UDiv, URem, Xor};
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
            // Without a sign, the unsigned forms have more rules.
            (SDiv | SRem | AShr, _) if bounds().maximum.max(constant) <= all_ones(width) >> 1 => {
                let unsigned = match op {
                    SDiv => UDiv,
                    SRem => URem,
                    _ => LShr,
                };
                self.becomes_binary(unsigned, value, constant)
            }
            (Shl | LShr | AShr, _) if constant < width.into() => {
                let all = all_ones(width);
                let kept = if op == Shl { all >> constant } else { all << constant & all };
                match bounds().masked(kept) {
                    Some(known) => self.folds_to(integer_binary(op, known, constant, width)),
                    None => self.reassociate(op, value, constant, width),
                }
            }
            (And, _) => match bounds() {
                bounds if bounds.bits & !constant == 0 => unchanged,
                bounds => match bounds.masked(constant) {
                    Some(known) => self.folds_to(known),
                    None => match self.part_within(value, constant, width) {
                        Some(part) => self.becomes_binary(And, part, constant),
                        None => self.reassociate(op, value, constant, width),
                    },
                },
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

    /// The operand of an `or` that has all of its bits within a mask, as when a field is read from
    /// a word that was just packed.
    fn part_within(&self, word: Value, mask: u64, width: u32) -> Option<Value> {
        let (Op::Binary { op: BinaryOp::Or, .. }, &[left, right]) = self.module.operation(word)?
        else {
            return None;
        };
        let is_outside = |part| self.bounds(part, width).bits & mask == 0;
        [(left, right), (right, left)]
            .into_iter()
            .find(|pair| is_outside(pair.1))
            .map(|pair| pair.0)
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
                    _ => self.folds_to(0),
                }
            }
            (Shl, LShr) if inner.constant == constant && is_count(constant) => {
                self.becomes_binary(And, inner.value, all_ones(width) >> constant)
            }
            (LShr, Shl) if inner.constant == constant && is_count(constant) => {
                self.becomes_binary(And, inner.value, all_ones(width) << constant)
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
}
