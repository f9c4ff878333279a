//! Identities of casts. Some remove a width altogether, and so the feature that it needs.

use super::{Bypass, Outcome, Rules, WithConstant, integer_op};
use crate::ir::{BinaryOp, CastOp, ConstantKind, MathFlags, Op, Position, Type, TypeId, Value};
use crate::passes::edit::all_ones;
use crate::passes::optimize::constant_fold::float_constant;

impl Rules<'_> {
    pub(super) fn cast(&mut self, cast: CastOp, value: Value) -> Option<Outcome> {
        use CastOp::{Bitcast, FpExt, FpToSi, FpToUi, FpTrunc, SExt, SiToFp, Trunc, UiToFp, ZExt};
        let from = self.module.type_of(value)?;
        if from == self.ty {
            return Some(Outcome::Replaced(value));
        }
        let widens = matches!(cast, ZExt | SExt) && self.module.integer_width(from) == Some(16);
        if widens && self.bypass == Bypass::Sparingly {
            return None;
        }
        let (first, original) = match self.module.operation(value)? {
            (Op::Cast(first), &[original]) => (first, original),
            (Op::Binary { op, .. }, &[left, right]) if cast == Trunc => {
                return self.narrow(op, [left, right]);
            }
            (Op::Binary { op, flags: MathFlags::FAST }, &[left, right])
                if cast == FpTrunc && op != BinaryOp::SRem =>
            {
                // A double has digits enough that rounding twice changes no sum, product or quotient.
                let (ty, operands) = self.as_floats([left, right])?;
                return (ty == self.ty)
                    .then(|| self.becomes(Op::Binary { op, flags: MathFlags::FAST }, &operands))?;
            }
            _ => return None,
        };
        let is_round_trip = self.module.type_of(original) == Some(self.ty);
        match (first, cast) {
            (Bitcast, Bitcast) | (ZExt | SExt, Trunc) | (FpExt, FpTrunc) if is_round_trip => {
                Some(Outcome::Replaced(original))
            }
            (Trunc, ZExt | SExt) if is_round_trip => self.keep_low_bits(cast, original, value),
            (FpExt, FpToSi | FpToUi) => {
                let (_, [float, _]) = self.as_floats([value; 2])?;
                self.becomes(Op::Cast(cast), &[float])
            }
            (ZExt | SExt, Trunc) if self.bypass == Bypass::Freely => {
                let width = |ty| self.module.integer_width(ty);
                let narrows = width(self.ty)? < width(self.module.type_of(original)?)?;
                self.becomes(Op::Cast(if narrows { Trunc } else { first }), &[original])
            }
            (ZExt, SiToFp | UiToFp) | (SExt, SiToFp) if self.bypass == Bypass::Freely => {
                self.becomes(Op::Cast(if first == ZExt { UiToFp } else { SiToFp }), &[original])
            }
            (ZExt, ZExt | SExt) | (SExt, SExt) | (Trunc, Trunc) => {
                self.becomes(Op::Cast(first), &[original])
            }
            _ => None,
        }
    }

    /// Two doubles as floats, with that type, if each is an extended float or a constant that fits.
    pub(super) fn as_floats(&mut self, doubles: [Value; 2]) -> Option<(TypeId, [Value; 2])> {
        let module = &mut *self.module;
        let originals = doubles.map(|value| match module.operation(value)? {
            (Op::Cast(CastOp::FpExt), &[original]) => Some(original),
            _ => None,
        });
        let ty = module
            .type_of(originals[0].or(originals[1])?)
            .filter(|&ty| module[ty] == Type::Float)?;
        let [left, right] = [0, 1].map(|side| match originals[side] {
            Some(original) => (module.type_of(original) == Some(ty)).then_some(original),
            None => {
                let number = module.float(doubles[side])?;
                float_constant(module, ty, number).filter(|&it| module.float(it) == Some(number))
            }
        });
        Some((ty, [left?, right?]))
    }

    /// Extending `narrow`, which is `original` truncated, needs no narrow type.
    fn keep_low_bits(&mut self, cast: CastOp, original: Value, narrow: Value) -> Option<Outcome> {
        let kept = self.module.integer_width(self.module.type_of(narrow)?)?;
        if cast == CastOp::ZExt {
            return self.becomes_binary(BinaryOp::And, original, all_ones(kept));
        }
        let dropped = u64::from(self.module.integer_width(self.ty)? - kept);
        let (operands, shift) = ([original, self.integer(dropped)], integer_op(BinaryOp::Shl));
        let raised = self.module.emit(Position::Before(self.id), shift, self.ty, operands);
        self.becomes_binary(BinaryOp::AShr, Value::Instruction(raised), dropped);
        Some(Outcome::Expanded)
    }

    /// Tests `masked == expected` on the bits as they were before a truncation.
    pub(super) fn widen_bit_test(
        &mut self,
        masked: &WithConstant,
        expected: u64,
    ) -> Option<Outcome> {
        let (Op::Cast(CastOp::Trunc), &[original]) = self.module.operation(masked.value)? else {
            return None;
        };
        let ty = self
            .module
            .type_of(original)
            .filter(|&ty| self.module.integer_width(ty) == Some(32))?;
        let [mask, expected] = [masked.constant, expected]
            .map(|it| self.module.intern_constant(ty, ConstantKind::Integer(it)));
        let bits = self.module.emit(
            Position::Before(self.id),
            integer_op(BinaryOp::And),
            ty,
            [original, mask],
        );
        self.becomes(self.module[self.id].op, &[Value::Instruction(bits), expected]);
        Some(Outcome::Expanded)
    }

    /// Computes in the narrow type what was widened only to be truncated again.
    fn narrow(&mut self, op: BinaryOp, operands: [Value; 2]) -> Option<Outcome> {
        use BinaryOp::{Add, And, Mul, Or, Sub, UDiv, URem, Xor};
        let [left, right] = operands.map(|operand| {
            if let (Some(constant), Add | Sub | Mul | And | Or | Xor) =
                (self.module.integer(operand), op)
            {
                return Some(self.integer(constant));
            }
            let (Op::Cast(cast), &[original]) = self.module.operation(operand)? else {
                return None;
            };
            let keeps_result = match op {
                Add | Sub | Mul | And | Or | Xor => matches!(cast, CastOp::ZExt | CastOp::SExt),
                UDiv | URem => cast == CastOp::ZExt,
                _ => false,
            };
            (keeps_result && self.module.type_of(original) == Some(self.ty)).then_some(original)
        });
        self.becomes(integer_op(op), &[left?, right?])
    }
}
