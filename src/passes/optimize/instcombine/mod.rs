//! Algebraic simplification: identities that need no constant result, such as `x + 0`.
//!
//! Constants go to the right of commutative operations, so each rule looks on one side only.
//! Rules on floating-point numbers apply only to `fast` instructions, which promise that there is
//! no NaN or infinity and that the sign of a zero does not matter.

mod arithmetic;
mod casts;
mod choices;
mod conditions;
mod floats;
mod operations;
mod ranges;
mod values;
mod vectors;

pub(crate) use conditions::{mirrored, opposite};

use super::constant_fold_vectors::is_componentwise;
use super::value_range::{Bounds, Context, Estimator};
use crate::ir::{BinaryOp, ConstantKind, InstructionId, MathFlags, Module, Op, TypeId, Value};

pub(crate) enum Outcome {
    Unchanged,
    /// The instruction was rewritten in place.
    Changed,
    /// It was rewritten to use a new instruction, which stands just before it.
    Expanded,
    Replaced(Value),
}

/// Whether a rule may go around a value that a variable had, which a debugger then cannot show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Bypass {
    /// Only where DXC's unoptimised code has the same effect on the shader's interface.
    Sparingly,
    Freely,
}

pub(super) fn simplify(
    module: &mut Module,
    id: InstructionId,
    context: Context<'_>,
    bypass: Bypass,
) -> Outcome {
    let (op, ty) = (module[id].op, module[id].ty);
    let mut operands = [None; 3];
    operands.iter_mut().zip(module.operands(id)).for_each(|(slot, &value)| *slot = Some(value));
    let mut rules = Rules { module, id, ty, context, bypass };
    if bypass == Bypass::Freely
        && matches!(op, Op::Binary { .. } | Op::Compare { .. } | Op::Cast(_) | Op::Call { .. })
        && let Some(outcome) = rules.fold_each_way()
    {
        return outcome;
    }
    if is_componentwise(rules.module, op, ty) {
        if rules.use_constant_vectors() {
            return Outcome::Changed;
        }
        if let Some(outcome) = rules.vector() {
            return outcome;
        }
    }
    let outcome = match (op, operands) {
        (Op::Binary { op, flags }, [Some(left), Some(right), _]) => {
            rules.binary(op, flags, left, right)
        }
        (Op::Compare { predicate, .. }, [Some(left), Some(right), _]) => {
            rules.compare(predicate, left, right)
        }
        (Op::Select, [Some(condition), Some(if_true), Some(if_false)]) => {
            rules.select(condition, if_true, if_false)
        }
        (Op::Cast(cast), [Some(value), ..]) => rules.cast(cast, value),
        (Op::ExtractValue { .. } | Op::ExtractElement, [Some(whole), ..]) => rules.extract(whole),
        (Op::InsertElement, _) => rules.rebuilt_vector(),
        (Op::Branch { .. }, [Some(condition), ..]) => rules.branch(condition),
        (Op::Call { .. }, _) => rules.operation(),
        _ => None,
    };
    outcome.unwrap_or(Outcome::Unchanged)
}

struct Rules<'m> {
    module: &'m mut Module,
    id: InstructionId,
    ty: TypeId,
    context: Context<'m>,
    bypass: Bypass,
}

/// An integer instruction whose right operand is a constant.
struct WithConstant {
    op: BinaryOp,
    value: Value,
    constant: u64,
}

fn integer_op(op: BinaryOp) -> Op {
    Op::Binary { op, flags: MathFlags::NONE }
}

impl Rules<'_> {
    fn estimator(&self) -> Estimator<'_> {
        Estimator { module: self.module, context: self.context }
    }

    fn bounds(&self, value: Value, width: u32) -> Bounds {
        self.estimator().bounds(value, width)
    }

    fn integer(&mut self, value: u64) -> Value {
        self.module.intern_constant(self.ty, ConstantKind::Integer(value))
    }

    fn folds_to(&mut self, value: u64) -> Option<Outcome> {
        Some(Outcome::Replaced(self.integer(value)))
    }

    fn becomes(&mut self, op: Op, operands: &[Value]) -> Option<Outcome> {
        self.module[self.id].op = op;
        self.module[self.id].operands = self.module.add_list(operands.iter().copied());
        Some(Outcome::Changed)
    }

    fn becomes_binary(&mut self, op: BinaryOp, value: Value, constant: u64) -> Option<Outcome> {
        let constant = self.integer(constant);
        self.becomes(integer_op(op), &[value, constant])
    }

    fn with_constant(&self, value: Value) -> Option<WithConstant> {
        let (Op::Binary { op, .. }, &[value, constant]) = self.module.operation(value)? else {
            return None;
        };
        Some(WithConstant { op, value, constant: self.module.integer(constant)? })
    }

    /// Constants last, and other values by their handles, so that `a + b` and `b + a` merge.
    fn is_out_of_order(left: Value, right: Value) -> bool {
        (left.as_constant().is_some(), left) > (right.as_constant().is_some(), right)
    }
}
