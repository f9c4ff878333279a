//! Narrows each load from a raw or structured buffer to end at the last component that is used.
//!
//! The builder loads neighbouring members together, before it knows which of them are needed.

use crate::ir::ops::{DxOp, Operand};
use crate::ir::{FastMap, FunctionId, Module, Op, Value};

const COMPONENTS: u64 = 4;

pub(crate) fn narrow_load_masks(module: &mut Module, function: FunctionId) {
    let is_load = |&id: &_| module.dx_call(id).is_some_and(|call| call.op == DxOp::RawBufferLoad);
    let loads = Vec::from_iter(module.body(function).filter(is_load));
    if loads.is_empty() {
        return;
    }
    let mut needed = FastMap::from_iter(loads.iter().map(|&load| (Value::Instruction(load), 1)));
    for user in module.body(function) {
        // The status covers all that the mask names, and so does any use of the whole result.
        let count = match module[user].op {
            Op::ExtractValue { indices } => module[indices].first().map_or(COMPONENTS, |at| at + 1),
            Op::Binary { .. } | Op::Cast(_) | Op::Compare { .. } => continue,
            _ => COMPONENTS,
        };
        for operand in module.operands(user).iter().filter(|it| it.as_instruction().is_some()) {
            if let Some(needed) = needed.get_mut(operand) {
                *needed = count.clamp(*needed, COMPONENTS);
            }
        }
    }
    for load in loads {
        let mask = module.dx_call(load).and_then(|call| call.integer(Operand::Mask));
        let narrowed = mask.map(|mask| mask & ((1 << needed[&Value::Instruction(load)]) - 1));
        if let Some(narrowed) = narrowed.filter(|&it| it != 0 && Some(it) != mask) {
            let narrowed = module.intern_integer(8, narrowed);
            module.set_dx_operand(load, Operand::Mask, narrowed);
        }
    }
}
