//! Identities of comparisons, selects and branches.

use super::{Bypass, Outcome, Rules, integer_op};
use crate::ir::{BinaryOp, CastOp, ConstantKind, MathFlags, Op, Position, Predicate, Value};
use crate::passes::optimize::constant_fold::{accepts, compare_integers};
use crate::support::code::Coded;

impl Rules<'_> {
    pub(super) fn compare(
        &mut self,
        predicate: Predicate,
        left: Value,
        right: Value,
    ) -> Option<Outcome> {
        use Predicate::{Eq, Ne};
        let operand_type = self.module.type_of(left)?;
        let Some(width) = self.module.integer_width(operand_type) else {
            return self.compare_others(predicate, left, right);
        };
        let compare = |predicate| Op::Compare { predicate, flags: MathFlags::NONE };
        if left == right {
            return self.folds_to(compare_integers(predicate, 0, 0, width)?.into());
        }
        if Self::is_out_of_order(left, right) {
            return self.becomes(compare(mirrored(predicate)), &[right, left]);
        }
        let constant = self.module.integer(right)?;
        let holds = |value| compare_integers(predicate, value, constant, width);

        if let Some(holds) = self.estimator().compare(left, predicate, constant, width) {
            return self.folds_to(holds.into());
        }

        if width == 1 {
            let [if_true, if_false] =
                [holds(1)?, holds(0)?].map(|holds| self.integer(holds.into()));
            return self.becomes(Op::Select, &[left, if_true, if_false]);
        }
        // Even without optimisation, a `bool` that was kept as an integer is its condition again.
        if let Some(outcome) = self.fold_each_way() {
            return Some(outcome);
        }
        let inner = self.with_constant(left).filter(|_| matches!(predicate, Eq | Ne))?;
        let undone = match inner.op {
            BinaryOp::Add => constant.wrapping_sub(inner.constant),
            BinaryOp::Xor => constant ^ inner.constant,
            BinaryOp::And => return self.widen_bit_test(&inner, constant),
            _ => return None,
        };
        let undone = self.module.intern_constant(operand_type, ConstantKind::Integer(undone));
        self.becomes(compare(predicate), &[inner.value, undone])
    }

    /// Of floats or of vectors.
    fn compare_others(
        &mut self,
        predicate: Predicate,
        left: Value,
        right: Value,
    ) -> Option<Outcome> {
        let Op::Compare { flags, .. } = self.module[self.id].op else { return None };
        if Self::is_out_of_order(left, right) {
            let predicate = mirrored(predicate);
            return self.becomes(Op::Compare { predicate, flags }, &[right, left]);
        }
        if left == right
            && flags == MathFlags::FAST
            && self.bypass == Bypass::Freely
            && self.module.is_number(self.ty)
        {
            return self.folds_to(accepts(predicate, Predicate::FOeq).into());
        }
        let (_, floats) = self.as_floats([left, right])?;
        self.becomes(self.module[self.id].op, &floats)
    }

    pub(super) fn select(
        &mut self,
        condition: Value,
        if_true: Value,
        if_false: Value,
    ) -> Option<Outcome> {
        if if_true == if_false || self.module.is_undef(if_false) {
            return Some(Outcome::Replaced(if_true));
        }
        if self.module.is_undef(if_true) {
            return Some(Outcome::Replaced(if_false));
        }
        if let Some(opposite) = self.module.negation_of(condition) {
            return self.becomes(Op::Select, &[opposite, if_false, if_true]);
        }
        if self.bypass == Bypass::Freely {
            let decided = |value, side: usize| match self.module.operation(value) {
                Some((Op::Select, &[inner, first, second])) if inner == condition => {
                    [first, second][side]
                }
                _ => value,
            };
            let arms = [decided(if_true, 0), decided(if_false, 1)];
            if arms != [if_true, if_false] {
                return self.becomes(Op::Select, &[condition, arms[0], arms[1]]);
            }
            if let Some(outcome) = self.join_choices(condition, if_true, if_false) {
                return Some(outcome);
            }
        }
        let is_boolean = self.module.integer_width(self.ty)? == 1;
        let is_comparison =
            matches!(self.module.operation(condition), Some((Op::Compare { .. }, _)));
        match (self.module.integer(if_true), self.module.integer(if_false)) {
            (Some(1), Some(0)) if is_boolean => Some(Outcome::Replaced(condition)),
            (Some(0), Some(1)) if is_boolean => self.becomes_binary(BinaryOp::Xor, condition, 1),
            (Some(1), _) if is_boolean => {
                self.becomes(integer_op(BinaryOp::Or), &[condition, if_false])
            }
            (_, Some(0)) if is_boolean => {
                self.becomes(integer_op(BinaryOp::And), &[condition, if_true])
            }
            // The opposite of a comparison is another, so this adds no instruction.
            (_, Some(1)) | (Some(0), _) if is_boolean && is_comparison => {
                let operands = [condition, self.integer(1)];
                let not = integer_op(BinaryOp::Xor);
                let opposite = self.module.emit(Position::Before(self.id), not, self.ty, operands);
                let (op, other) = match self.module.integer(if_false) {
                    Some(1) => (BinaryOp::Or, if_true),
                    _ => (BinaryOp::And, if_false),
                };
                self.becomes(integer_op(op), &[Value::Instruction(opposite), other]);
                Some(Outcome::Expanded)
            }
            (Some(1), Some(0)) => self.becomes(Op::Cast(CastOp::ZExt), &[condition]),
            _ => None,
        }
    }

    pub(super) fn branch(&mut self, condition: Value) -> Option<Outcome> {
        self.module.operands_mut(self.id)[0] = self.module.negation_of(condition)?;
        let targets = self.module[self.id].op.successors();
        self.module[targets].reverse();
        Some(Outcome::Changed)
    }
}

/// The predicate that holds exactly when this one does not, NaN included.
pub(crate) fn opposite(predicate: Predicate) -> Option<Predicate> {
    use Predicate::{Eq, FTrue, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
    const PAIRS: [[Predicate; 2]; 5] = [[Eq, Ne], [Ugt, Ule], [Uge, Ult], [Sgt, Sle], [Sge, Slt]];
    partner(&PAIRS, predicate).or(Predicate::with_code(predicate.to_code() ^ FTrue.to_code()))
}

/// The predicate for swapped operands.
pub(crate) fn mirrored(predicate: Predicate) -> Predicate {
    use Predicate::{FOge, FOgt, FOle, FOlt, FUge, FUgt, FUle, FUlt};
    use Predicate::{Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
    partner(&[[Ugt, Ult], [Uge, Ule], [Sgt, Slt], [Sge, Sle]], predicate)
        .or_else(|| partner(&[[FOgt, FOlt], [FOge, FOle], [FUgt, FUlt], [FUge, FUle]], predicate))
        .unwrap_or(predicate)
}

fn partner(pairs: &[[Predicate; 2]], predicate: Predicate) -> Option<Predicate> {
    let pair = pairs.iter().find(|pair| pair.contains(&predicate))?;
    pair.iter().copied().find(|&other| other != predicate)
}
