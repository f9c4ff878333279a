//! Constant folding of shader model 6.9's vectors, one component at a time.
//!
//! A chain of `insertelement` becomes a constant only where it is used, so that its links make none.

use super::constant_fold::{Accuracy, constant_member, fold, is_computed};
use crate::ir::ops::DxOp;
use crate::ir::{ConstantKind, Module, Op, Type, TypeId, Value};
use crate::support::wire::index;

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
    // A cast of a scalar to a vector spreads its bits.
    operands.iter().any(|&operand| vector_length(module, operand) == Some(length)).then_some(())?;
    let length = usize::try_from(length).ok()?;
    let columns = operands.iter().map(|&operand| match vector_length(module, operand) {
        Some(_) => constant_components(module, operand).filter(|column| column.len() == length),
        None => (!is_computed(&operand)).then(|| vec![operand; length]),
    });
    let columns = columns.collect::<Option<Vec<_>>>()?;
    let results = (0..length).map(|index| {
        let components = Vec::from_iter(columns.iter().map(|column| column[index]));
        fold(module, op, element, &components, accuracy)
    });
    let results = results.collect::<Option<Vec<_>>>()?;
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
    let components = constant_components(module, vector)?.into_iter();
    let components = components.map(|it| module.integer(it)).collect::<Option<Vec<_>>>()?;
    components.into_iter().reduce(combine).map(ConstantKind::Integer)
}

/// The vector that a chain of `insertelement` makes, if it has only constants.
pub(super) fn inserted_constants(module: &mut Module, vector: Value) -> Option<Value> {
    let components = constant_components(module, vector)?;
    Some(constant_vector(module, module.type_of(vector)?, components))
}

/// What each component of a constant vector is, if they are all the same.
pub(super) fn splat_component(module: &mut Module, vector: Value) -> Option<Value> {
    let components = constant_components(module, vector)?;
    components.first().copied().filter(|first| components.iter().all(|other| other == first))
}

/// The vector that has a constant in each component.
pub(super) fn splat(module: &mut Module, ty: TypeId, component: Value) -> Option<Value> {
    let Type::Vector { length: length @ ..=MOST_COMPONENTS, .. } = module[ty] else { return None };
    Some(constant_vector(module, ty, vec![component; index(length)]))
}

/// Those of a constant vector, or of a chain that inserts only constants into one.
fn constant_components(module: &mut Module, vector: Value) -> Option<Vec<Value>> {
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
    Some(components)
}

/// `None` too for a vector that is too long to fold.
pub(super) fn vector_length(module: &Module, value: Value) -> Option<u32> {
    match module[module.type_of(value)?] {
        Type::Vector { length, .. } => Some(length).filter(|&length| length <= MOST_COMPONENTS),
        _ => None,
    }
}

fn constant_vector(module: &mut Module, ty: TypeId, components: Vec<Value>) -> Value {
    let components = module.add_list(components);
    module.intern_constant(ty, ConstantKind::Aggregate(components))
}
