//! Constant folding of shader model 6.9's vectors, one component at a time.
//!
//! A chain of `insertelement` becomes a constant only where it is used, so that its links make none.

use super::constant_fold::{Accuracy, constant_member, fold};
use crate::ir::ops::DxOp;
use crate::ir::{ConstantKind, Module, Op, Type, TypeId, Value};

/// A fold costs as much as its vector is long, but counts as one instruction against the limits.
const MOST_COMPONENTS: u32 = 16;

/// Whether each component of the result comes from the same component of the operands.
pub(super) fn is_componentwise(module: &Module, op: Op, ty: TypeId) -> bool {
    matches!(module[ty], Type::Vector { .. })
        && matches!(
            op,
            Op::Binary { .. } | Op::Compare { .. } | Op::Cast(_) | Op::Select | Op::Call { .. }
        )
}

/// The result of an instruction that [`is_componentwise`], if every component folds.
pub(super) fn fold_components(
    module: &mut Module,
    op: Op,
    ty: TypeId,
    operands: &[Value],
    accuracy: Accuracy,
) -> Option<Value> {
    let Type::Vector { element, length } = module[ty] else { return None };
    let mut constants = Vec::new();
    for &operand in operands {
        let constant = match operand {
            Value::Instruction(_) | Value::Argument(_) => inserted_constants(module, operand)?,
            _ => operand,
        };
        match vector_length(module, constant) {
            Some(other) if other != length => return None,
            own => constants.push((constant, own.is_some())),
        }
    }
    // A cast of a scalar to a vector spreads its bits.
    constants.iter().any(|&(_, is_vector)| is_vector).then_some(())?;
    let mut results = Vec::new();
    for index in 0..u64::from(length) {
        let components = constants.iter().map(|&(constant, is_vector)| match is_vector {
            true => constant_member(module, constant, index),
            false => Some(constant),
        });
        let components = components.collect::<Option<Vec<_>>>()?;
        results.push(fold(module, op, element, &components, accuracy)?);
    }
    Some(constant_vector(module, ty, results))
}

/// `all` or `any` of a constant vector. `operands` start with the callee and the opcode.
pub(super) fn fold_reduction(module: &mut Module, operands: &[Value]) -> Option<ConstantKind> {
    let (op @ (DxOp::VectorReduceAnd | DxOp::VectorReduceOr), &[vector]) =
        module.dx_op_of(operands)?
    else {
        return None;
    };
    let combine =
        |left, right| if op == DxOp::VectorReduceAnd { left & right } else { left | right };
    let components = (0..vector_length(module, vector)?.into())
        .map(|index| constant_member(module, vector, index).and_then(|it| module.integer(it)));
    let components = components.collect::<Option<Vec<_>>>()?;
    components.into_iter().reduce(combine).map(ConstantKind::Integer)
}

/// The vector that a chain of `insertelement` makes, if it has only constants.
pub(super) fn inserted_constants(module: &mut Module, vector: Value) -> Option<Value> {
    let (mut rest, mut inserted) = (vector, Vec::new());
    let length = u64::from(vector_length(module, vector)?);
    while rest.as_constant().is_none() {
        let (Op::InsertElement, &[before, component, index]) = module.operation(rest)? else {
            return None;
        };
        (component.as_constant().is_some() && (inserted.len() as u64) < length).then_some(())?;
        inserted.push((usize::try_from(module.integer(index)?).ok()?, component));
        rest = before;
    }
    let components = (0..length).map(|index| constant_member(module, rest, index));
    let mut components = components.collect::<Option<Vec<_>>>()?;
    for (index, component) in inserted.into_iter().rev() {
        *components.get_mut(index)? = component;
    }
    Some(constant_vector(module, module.type_of(vector)?, components))
}

/// `None` too for a vector that is too long to fold.
fn vector_length(module: &Module, value: Value) -> Option<u32> {
    match module[module.type_of(value)?] {
        Type::Vector { length, .. } => Some(length).filter(|&length| length <= MOST_COMPONENTS),
        _ => None,
    }
}

fn constant_vector(module: &mut Module, ty: TypeId, components: Vec<Value>) -> Value {
    let components = module.add_list(components);
    module.intern_constant(ty, ConstantKind::Aggregate(components))
}
