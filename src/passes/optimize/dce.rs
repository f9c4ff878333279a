//! Dead code elimination.
//!
//! Instructions with side effects are live, and so is whatever a live instruction uses. The rest
//! goes, cycles of phis included. A store to a variable that nothing reads has no effect.
//!
//! What stays has its `use_count` set, which the passes that run right after this one read.

use crate::ir::{AttributeKind, FastMap, FunctionId, InstructionId, Module, Op, Value};
use crate::passes::pointers::{Usage, allocas, scan_usage, variable_of};

pub(crate) fn remove_dead_code(module: &mut Module, function: FunctionId) {
    let usages = match allocas(module, function).next() {
        Some(_) => scan_usage(module, function),
        None => FastMap::default(),
    };
    let is_never_read = |pointer| match variable_of(module, pointer) {
        Some(variable @ Value::Instruction(_)) => usages
            .get(&variable)
            .is_some_and(|usage| !usage.intersects(Usage::READ | Usage::ESCAPES)),
        _ => false,
    };
    let (mut pending, mut removable) = (Vec::with_capacity(64), Vec::with_capacity(256));
    for id in module.body(function) {
        let is_root = match module[id].op {
            Op::Store(_) => !module.operands(id).first().is_some_and(|&to| is_never_read(to)),
            _ => has_side_effects(module, id) && !module.allocates_ray_query(id),
        };
        if is_root { pending.push(id) } else { removable.push(id) }
    }
    removable.iter().for_each(|&id| module[id].use_count = 0);
    // Those with side effects count themselves for now, so that they are not visited twice.
    pending.iter().for_each(|&id| module[id].use_count = 1);
    let roots = pending.clone();
    while let Some(user) = pending.pop() {
        for used in &module.operands[module[user].operands] {
            let &Value::Instruction(used) = used else { continue };
            let count = &mut module.instructions[used].use_count;
            if *count == 0 {
                pending.push(used);
            }
            *count = count.saturating_add(1);
        }
    }
    roots.into_iter().for_each(|id| module[id].use_count -= 1);
    for instruction in removable {
        if module[instruction].use_count == 0 {
            module.remove(instruction);
        }
    }
}

/// Whether the instruction must stay even if nothing uses its result.
#[inline]
pub(crate) fn has_side_effects(module: &Module, instruction: InstructionId) -> bool {
    match module[instruction].op {
        Op::Load(access) => !access.is_plain(),
        Op::Store(_) | Op::CompareExchange { .. } | Op::AtomicRmw { .. } | Op::Fence(_) => true,
        Op::Call { .. } => match (module.dx_call(instruction), module.call(instruction)) {
            (Some(call), _) => call.op.has_side_effects(),
            (_, Some((callee, _))) if !module.function_name(callee).starts_with(b"llvm.dbg.") => {
                !module.has_function_flag(callee, AttributeKind::READ_NONE)
            }
            _ => true,
        },
        op => op.is_terminator(),
    }
}
