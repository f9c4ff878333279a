//! Puts zeros in the components of shader model 6.9's vectors that nothing reads, so that what
//! computed them goes. As in DXC, it looks through arithmetic but not through `dx.op` operations.

use super::constant_fold_vectors::vector_length;
use crate::ir::{
    BinaryOp, Cfg, ConstantKind, FastMap, FastSet, FunctionId, InstructionId, Module, Op, Position,
    Value,
};

/// A bit for each component.
type Components = u32;

/// Tells whether anything changed.
pub(crate) fn zero_unread_inserts(module: &mut Module, function: FunctionId) -> bool {
    let cfg = Cfg::new(module, function);
    let blocks = || cfg.reverse_postorder().iter().copied();
    let mut read = FastMap::<Value, Components>::default();
    // Only a phi can come before what it uses.
    let phis = blocks().flat_map(|block| module.phis(block));
    read.extend(phis.flat_map(|phi| module.operands(phi)).map(|&value| (value, Components::MAX)));
    let code = Vec::from_iter(blocks().flat_map(|block| module.instructions_of(block)));
    let mut zeroed = FastSet::default();
    for &id in code.iter().rev() {
        let of_result = read.get(&Value::Instruction(id)).copied().unwrap_or(0);
        let of_operands = match (module[id].op, module.operands(id)) {
            (Op::ExtractElement, &[vector, index]) => {
                bit(module, vector, index).unwrap_or(Components::MAX)
            }
            (Op::InsertElement, &[vector, component, index]) => {
                let inserted = bit(module, vector, index);
                if inserted.is_some_and(|bit| of_result & bit == 0)
                    && component.as_constant().is_none()
                    && let Some(ty) = module.type_of(component)
                {
                    module.operands_mut(id)[1] = module.intern_constant(ty, ConstantKind::Null);
                    zeroed.insert(id);
                }
                of_result & !inserted.unwrap_or(0)
            }
            _ if keeps_components_apart(module, id) => of_result,
            _ => Components::MAX,
        };
        for &operand in
            module.operands(id).iter().filter(|&&it| vector_length(module, it).is_some())
        {
            *read.entry(operand).or_default() |= of_operands;
        }
    }
    renew_changed_vectors(module, function, &code, &zeroed);
    !zeroed.is_empty()
}

/// Gives each vector that a zero reaches a new instruction, since debug information takes the old
/// one for the whole value of a variable.
fn renew_changed_vectors(
    module: &mut Module,
    function: FunctionId,
    code: &[InstructionId],
    zeroed: &FastSet<InstructionId>,
) {
    if zeroed.is_empty() {
        return;
    }
    let mut renewed = FastMap::default();
    for &id in code {
        let passes_on = module[id].op == Op::InsertElement || keeps_components_apart(module, id);
        let is_reached = module.operands(id).iter().any(|operand| renewed.contains_key(operand));
        if zeroed.contains(&id) || (passes_on && is_reached) {
            let (old, operands) = (module[id], module.operands(id).to_vec());
            let new = module.emit(Position::Before(id), old.op, old.ty, operands);
            renewed.insert(Value::Instruction(id), Value::Instruction(new));
            module.remove(id);
        }
    }
    for id in Vec::from_iter(module.body(function)) {
        for operand in module.operands_mut(id) {
            *operand = renewed.get(operand).copied().unwrap_or(*operand);
        }
    }
}

fn bit(module: &Module, vector: Value, index: Value) -> Option<Components> {
    let length = vector_length(module, vector)?;
    let index = u32::try_from(module.integer(index)?).ok()?;
    (index < length).then(|| 1 << index)
}

/// Whether each component of the result needs only the same one of each operand, and a zero in
/// the others does no harm.
fn keeps_components_apart(module: &Module, id: InstructionId) -> bool {
    use BinaryOp::{SDiv, SRem, UDiv, URem};
    let Some(length) = vector_length(module, Value::Instruction(id)) else { return false };
    let is_integer = module.integer_width(module.scalar_type(module[id].ty)).is_some();
    match (module[id].op, module.operands(id)) {
        (Op::Binary { op: SDiv | SRem | UDiv | URem, .. }, _) => !is_integer,
        (Op::Binary { .. } | Op::Compare { .. } | Op::Select, _) => true,
        (Op::Cast(_), &[value]) => vector_length(module, value) == Some(length),
        _ => false,
    }
}
