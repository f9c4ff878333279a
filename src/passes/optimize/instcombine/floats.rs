//! Identities of `fast` floating-point arithmetic.

use super::{Bypass, Outcome, Rules};
use crate::ir::{BinaryOp, MathFlags, Op, Value};
use crate::passes::optimize::constant_fold::{float_constant, normal_float};

impl Rules<'_> {
    pub(super) fn fast_float(
        &mut self,
        op: BinaryOp,
        left: Value,
        right: Value,
    ) -> Option<Outcome> {
        use BinaryOp::{Add, Mul, SDiv as Div, Sub};
        let (module, ty) = (&mut *self.module, self.ty);
        let is_nan = |&value: &Value| module.float(value).is_some_and(f64::is_nan);
        if let Some(nan) = [left, right].into_iter().find(is_nan) {
            return Some(Outcome::Replaced(nan));
        }
        let [negated_left, negated_right] =
            [left, right].map(|value| module.fast_negation_of(value));
        let is_from_zero = module.float(left) == Some(0.0);
        let (op, operands) = match (op, normal_float(module, right), negated_left, negated_right) {
            (Add | Sub, Some(0.0), ..) | (Mul | Div, Some(1.0), ..) => {
                return Some(Outcome::Replaced(left));
            }
            (Mul, Some(0.0), ..) => return Some(Outcome::Replaced(right)),
            (Div, ..) if is_from_zero => return Some(Outcome::Replaced(left)),
            (Sub, ..) if left == right => {
                return float_constant(module, ty, 0.0).map(Outcome::Replaced);
            }
            (Div, ..) if left == right && self.bypass == Bypass::Freely => {
                return float_constant(module, ty, 1.0).map(Outcome::Replaced);
            }
            (Sub, _, _, Some(inner)) if is_from_zero => return Some(Outcome::Replaced(inner)),
            (Mul, Some(-1.0), ..) => (Sub, [float_constant(module, ty, -0.0)?, left]),
            (Sub, Some(constant), ..) => (Add, [left, float_constant(module, ty, -constant)?]),
            (Div, Some(constant), ..) => (
                Mul,
                [
                    left,
                    float_constant(module, ty, constant.recip())
                        .filter(|_| constant.is_finite())?,
                ],
            ),
            (Mul, Some(constant), Some(inner), _) => {
                (Mul, [inner, float_constant(module, ty, -constant)?])
            }
            (Mul | Div, _, Some(first), Some(second)) => (op, [first, second]),
            (Add, _, _, Some(inner)) => (Sub, [left, inner]),
            (Add, _, Some(inner), _) => (Sub, [right, inner]),
            (Sub, _, _, Some(inner)) => (Add, [left, inner]),
            _ if self.bypass == Bypass::Freely => self.regroup(op, left, right)?,
            _ => return None,
        };
        self.becomes(Op::Binary { op, flags: MathFlags::FAST }, &operands)
    }

    /// Joins a constant with that of the instruction before.
    fn regroup(
        &mut self,
        op: BinaryOp,
        left: Value,
        right: Value,
    ) -> Option<(BinaryOp, [Value; 2])> {
        use BinaryOp::{Add, Mul, SDiv as Div};
        let module = &*self.module;
        let number = |value| normal_float(module, value);
        let (op, value, constant) = match op {
            Add if left == right => (Mul, left, 2.0),
            Add | Mul => {
                let (outer, [value, inner]) = (number(right)?, module.fast_operands(left, op)?);
                (op, value, if op == Add { number(inner)? + outer } else { number(inner)? * outer })
            }
            Div => {
                let [one, divisor] = module.fast_operands(right, Div)?;
                return (number(one)? == 1.0).then_some((Mul, [left, divisor]));
            }
            _ => return None,
        };
        Some((op, [value, float_constant(self.module, self.ty, constant)?]))
    }
}
