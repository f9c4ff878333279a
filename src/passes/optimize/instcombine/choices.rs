//! Values that a condition picks from two constants, as in `clip(c ? -1 : 1)`.
//!
//! What is computed from one alone is another, with the same condition.

use smallvec::SmallVec;

use super::{Outcome, Rules, integer_op};
use crate::ir::{BinaryOp, CastOp, ConstantKind, Op, Position, Value};
use crate::passes::optimize::constant_fold::{Accuracy, fold};

pub(super) struct Choice {
    condition: Value,
    if_true: Value,
    if_false: Value,
}

impl Rules<'_> {
    fn choice(&mut self, value: Value) -> Option<Choice> {
        use CastOp::{SExt, SiToFp, UiToFp, ZExt};
        let module = &mut *self.module;
        match module.operation(value)? {
            (Op::Select, &[condition, if_true @ Value::Constant(_), if_false]) => {
                let is_scalar = module.is_number(module.type_of(value)?);
                (is_scalar && if_false.as_constant().is_some()).then_some(Choice {
                    condition,
                    if_true,
                    if_false,
                })
            }
            (cast @ Op::Cast(ZExt | SExt | UiToFp | SiToFp), &[condition]) => {
                let boolean = module.type_of(condition)?;
                module.integer_width(boolean).filter(|&width| width == 1)?;
                let ty = module.type_of(value)?;
                let [if_true, if_false] = [1, 0].map(|bit| {
                    let bit = module.intern_constant(boolean, ConstantKind::Integer(bit));
                    fold(module, cast, ty, &[bit], Accuracy::Exact)
                });
                Some(Choice { condition, if_true: if_true?, if_false: if_false? })
            }
            _ => None,
        }
    }

    /// Folds the instruction for each value of the one condition that its operands depend on.
    /// Nearly every instruction is asked, and few have such an operand.
    #[inline]
    pub(super) fn fold_each_way(&mut self) -> Option<Outcome> {
        let first = self.module.operands(self.id).iter().find_map(|it| it.as_instruction())?;
        match self.module[first].op {
            Op::Select | Op::Cast(_) => self.fold_both_ways(Value::Instruction(first)),
            _ => None,
        }
    }

    #[inline(never)]
    fn fold_both_ways(&mut self, first: Value) -> Option<Outcome> {
        let Choice { condition, .. } = self.choice(first)?;
        if !self.module.is_number(self.ty) || !self.module.notes(self.id).attachments.is_empty() {
            return None;
        }
        // Lanes may choose differently, so the derivative of a choice is not that of a constant.
        if self.module.dx_call(self.id).is_some_and(|call| call.op.is_convergent()) {
            return None;
        }
        let mut if_true = SmallVec::<[Value; 4]>::from_slice(self.module.operands(self.id));
        let mut if_false = if_true.clone();
        for (one, other) in if_true.iter_mut().zip(&mut if_false) {
            if one.as_instruction().is_some() {
                let choice = self.choice(*one).filter(|choice| choice.condition == condition)?;
                (*one, *other) = (choice.if_true, choice.if_false);
            }
        }
        let op = self.module[self.id].op;
        let [if_true, if_false] = [if_true, if_false]
            .map(|operands| fold(self.module, op, self.ty, &operands, Accuracy::Approximate));
        self.becomes(Op::Select, &[condition, if_true?, if_false?])
    }

    /// Makes one choice of `a ? (b ? X : Y) : Y`, which is how decompiled code spells `a && b`.
    pub(super) fn join_choices(
        &mut self,
        condition: Value,
        if_true: Value,
        if_false: Value,
    ) -> Option<Outcome> {
        let (op, inner) = match (if_true, if_false) {
            (inner, Value::Constant(_)) => {
                (BinaryOp::And, self.choice(inner).filter(|inner| inner.if_false == if_false)?)
            }
            (Value::Constant(_), inner) => {
                (BinaryOp::Or, self.choice(inner).filter(|inner| inner.if_true == if_true)?)
            }
            _ => return None,
        };
        let boolean = self.module.type_of(condition)?;
        let conditions = [condition, inner.condition];
        let both = self.module.emit(Position::Before(self.id), integer_op(op), boolean, conditions);
        self.becomes(Op::Select, &[Value::Instruction(both), inner.if_true, inner.if_false]);
        Some(Outcome::Expanded)
    }
}
