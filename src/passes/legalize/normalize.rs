//! Puts bodies into the form that the other passes rely on.
//!
//! Equal constants get one handle, so that values compare by handle. Blocks that control cannot
//! reach go, and every `alloca` moves to the entry block. Calls that only say where a source
//! variable lives go too, as they would soon be wrong; source lines stay.

use super::global_dce::definitions;
use crate::ir::{Cfg, Constant, ConstantKind, InstructionId, Module, SideTable, Unrolling, Value};
use crate::passes::pointers::gather_allocas;

/// Longer constants are initializers, which code does not compare.
const MOST_MEMBERS: usize = 8;

pub(crate) fn normalize(module: &mut Module) {
    let (mut interned, has_unique_constants) =
        (SideTable::default(), module.has_unique_constants());
    let has_intrinsics = module.functions.ids().any(|function| module.is_intrinsic(function));
    for function in Vec::from_iter(definitions(module)) {
        let cfg = module.remove_unreachable_blocks(function);
        read_loop_attachments(module, &cfg);
        gather_allocas(module, function);
        if has_intrinsics {
            let markers = module.body(function).filter(|&id| is_marker(module, id));
            Vec::from_iter(markers).into_iter().for_each(|marker| module.remove(marker));
        }
        if has_unique_constants {
            continue;
        }
        for instruction in Vec::from_iter(module.body(function)) {
            for index in 0..module[instruction].operands.len() {
                let operand = module.operands(instruction)[index];
                module.operands_mut(instruction)[index] = intern(module, operand, &mut interned);
            }
        }
    }
}

/// Passes replace latches, so the header keeps what `llvm.loop` says until they are done.
fn read_loop_attachments(module: &mut Module, cfg: &Cfg) {
    for &latch in cfg.reverse_postorder() {
        if module.terminator(latch).is_some_and(|branch| module.take_loop_attachment(branch)) {
            for target in module.successors(latch).to_vec() {
                if cfg.rank(target) <= cfg.rank(latch) {
                    module[target].unrolling = Unrolling::Forbidden;
                }
            }
        }
    }
}

fn is_marker(module: &Module, instruction: InstructionId) -> bool {
    module.call(instruction).is_some_and(|(callee, _)| {
        let name = module.function_name(callee);
        name.starts_with(b"llvm.dbg.") || name.starts_with(b"llvm.lifetime.")
    })
}

fn intern(
    module: &mut Module,
    value: Value,
    interned: &mut SideTable<Constant, Option<Value>>,
) -> Value {
    let Some(id) = value.as_constant() else { return value };
    if let Some(known) = interned[id] {
        return known;
    }
    let mut constant = module[id];
    if let ConstantKind::Aggregate(members) | ConstantKind::Expression { operands: members, .. } =
        &mut constant.kind
        && members.len() <= MOST_MEMBERS
    {
        let mut values = module[*members].to_vec();
        for member in &mut values {
            if let Some(scalar) =
                member.as_constant().map(|id| module[id]).filter(Constant::is_scalar)
            {
                *member = module.intern_constant(scalar.ty, scalar.kind);
            }
        }
        *members = module.add_list(values);
    }
    *interned[id].insert(module.intern_constant(constant.ty, constant.kind))
}
