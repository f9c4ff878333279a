//! Gives shader model 6.9's vectors the identities of scalars, by trying them on one component.

use smallvec::SmallVec;

use super::{Bypass, Outcome, Rules, simplify};
use crate::ir::{BinaryOp, InstructionId, Op, Position, Type, Value};
use crate::passes::optimize::constant_fold::{Accuracy, fold};
use crate::passes::optimize::constant_fold_vectors::{splat, splat_component, vector_length};
use crate::passes::optimize::rewrite::MOST_STEPS;

impl Rules<'_> {
    /// For an instruction that treats all components alike.
    pub(super) fn vector(&mut self) -> Option<Outcome> {
        let first_new = self.module.instructions.next_id();
        let result = self.is_worth_a_trial().then(|| self.by_one_component()).flatten();
        while let Some(trial) =
            self.module.previous_instruction(self.id).filter(|&it| it >= first_new)
        {
            self.module.remove(trial);
        }
        result.or_else(|| self.without_difference()).map(Outcome::Replaced)
    }

    /// Each identity needs a constant or the same operand twice. A cast may regroup the bits.
    fn is_worth_a_trial(&self) -> bool {
        let module = &*self.module;
        let is_vector = |value: &&Value| vector_length(module, **value).is_some();
        let vectors =
            SmallVec::<[&Value; 3]>::from_iter(module.operands(self.id).iter().filter(is_vector));
        let is_repeated = |at: usize| vectors[..at].contains(&vectors[at]);
        !matches!(module[self.id].op, Op::Cast(_))
            && (module.call(self.id).is_none() || module.dx_call(self.id).is_some())
            && (0..vectors.len()).any(|at| vectors[at].as_constant().is_some() || is_repeated(at))
    }

    /// A constant or an operand. What holds for a component of which nothing is known holds for all.
    fn by_one_component(&mut self) -> Option<Value> {
        let (module, before) = (&mut *self.module, Position::Before(self.id));
        let Type::Vector { element, .. } = module[self.ty] else { return None };
        let operands = SmallVec::<[Value; 5]>::from_slice(module.operands(self.id));
        let mut scalars = SmallVec::<[Value; 5]>::new();
        for &operand in &operands {
            let earlier = operands[..scalars.len()].iter().position(|&it| it == operand);
            scalars.push(match (module.type_of(operand).map(|ty| module[ty]), earlier) {
                (_, Some(position)) => scalars[position],
                (Some(Type::Vector { .. }), _) if operand.as_constant().is_some() => {
                    splat_component(module, operand)?
                }
                (Some(Type::Vector { element, .. }), _) => {
                    let first = module.intern_integer(32, 0);
                    Value::Instruction(module.emit(
                        before,
                        Op::ExtractElement,
                        element,
                        [operand, first],
                    ))
                }
                // A callee, an opcode, or the one condition of a select.
                _ => operand,
            });
        }
        let trial = module.emit(before, module[self.id].op, element, scalars.iter().copied());
        if module.has_notes(self.id) {
            module.notes_mut(trial).attachments = module.notes(self.id).attachments;
        }
        let result = self.result_of(trial)?;
        match result.as_constant() {
            Some(_) => splat(self.module, self.ty, result),
            None => {
                let vector = operands[scalars.iter().position(|&scalar| scalar == result)?];
                (self.module.type_of(vector) == Some(self.ty)).then_some(vector)
            }
        }
    }

    fn result_of(&mut self, scalar: InstructionId) -> Option<Value> {
        let module = &mut *self.module;
        for _ in 0..MOST_STEPS {
            let operands = SmallVec::<[Value; 5]>::from_slice(module.operands(scalar));
            let (op, ty) = (module[scalar].op, module[scalar].ty);
            if let Some(result) = fold(module, op, ty, &operands, Accuracy::Exact) {
                return Some(result);
            }
            match simplify(module, scalar, self.context, self.bypass) {
                Outcome::Replaced(result) => return Some(result),
                Outcome::Changed => {}
                Outcome::Unchanged | Outcome::Expanded => break,
            }
        }
        None
    }

    /// `a + (b - a)`, which is `lerp(a, b, 1)`. For scalars the pass `reassociate` finds it.
    fn without_difference(&self) -> Option<Value> {
        let [left, right] =
            self.module.fast_operands(Value::Instruction(self.id), BinaryOp::Add)?;
        let minuend = |(difference, term)| {
            let [minuend, subtrahend] = self.module.fast_operands(difference, BinaryOp::Sub)?;
            (subtrahend == term && self.bypass == Bypass::Freely).then_some(minuend)
        };
        [(left, right), (right, left)].into_iter().find_map(minuend)
    }
}
