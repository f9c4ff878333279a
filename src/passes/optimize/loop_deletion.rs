//! Deletes the loops that have no effect and whose results nothing uses.
//!
//! A loop is taken to end. One that reads what other threads can write stays, since it may be
//! waiting for them. Run this after dead code elimination, so that such a read decides a branch.

use super::cse::reads_constant_memory;
use super::dce::has_side_effects;
use crate::ir::ops::Effects;
use crate::ir::{
    Cfg, Dominators, FastSet, FunctionId, InstructionId, LoopId, Loops, Module, Op, Position, Type,
    Unrolling,
};

/// Returns whether there were any.
pub(crate) fn delete_dead_loops(module: &mut Module, function: FunctionId) -> bool {
    let cfg = Cfg::new(module, function);
    if !cfg.has_cycle() {
        return false;
    }
    let loops = Loops::new(&cfg, &Dominators::new(&cfg));
    let around = |block| std::iter::successors(loops.innermost(block), |&id| loops[id].parent);
    let (mut with_effects, mut with_results) = (FastSet::default(), FastSet::default());
    for &block in cfg.reverse_postorder() {
        if loops.innermost(block).is_some()
            && module.instructions_of(block).any(|id| matters(module, id))
        {
            around(block).take_while(|&id| with_effects.insert(id)).for_each(drop);
        }
        for operand in module.instructions_of(block).flat_map(|id| module.operands(id)) {
            let home = operand.as_instruction().and_then(|id| module.parent_block(id));
            if let Some(home) = home.filter(|&home| home != block) {
                with_results.extend(around(home).take_while(|&id| !loops.contains(id, block)));
            }
        }
    }
    let mut deleted = FastSet::default();
    for (id, each) in loops.iter().rev() {
        let is_dead = !with_effects.contains(&id) && !with_results.contains(&id);
        if each.parent.is_some_and(|parent| deleted.contains(&parent))
            || (is_dead && delete(module, &loops, id).is_some())
        {
            deleted.insert(id);
        }
    }
    if !deleted.is_empty() {
        module.remove_unreachable_blocks(function);
    }
    !deleted.is_empty()
}

fn matters(module: &Module, id: InstructionId) -> bool {
    let is_private = |pointer| {
        let ty = module.type_of(pointer).map(|ty| module[ty]);
        matches!(ty, Some(Type::Pointer { address_space: 0, .. }))
    };
    match (module[id].op, module.dx_call(id)) {
        (Op::Branch { .. } | Op::Switch { .. }, _) => false,
        (_, Some(call)) if call.op.is_wave_operation() => false,
        _ if has_side_effects(module, id) => true,
        (Op::Load(_), _) => !module.operands(id).iter().copied().all(is_private),
        (_, Some(call)) => {
            call.op.definition().effects == Effects::Reads && !reads_constant_memory(module, &call)
        }
        _ => false,
    }
}

/// Makes the header jump to the block after the loop, if it is all the same which way leads there.
fn delete(module: &mut Module, loops: &Loops<'_>, id: LoopId) -> Option<()> {
    let (header, exits) = (loops[id].header, loops.exits(module, id));
    let after = exits
        .first()
        .map(|exit| exit.target)
        .filter(|&to| exits.iter().all(|exit| exit.target == to))?;
    let mut phis = Vec::new();
    for phi in module.phis(after) {
        let (inner, mut outer): (Vec<_>, Vec<_>) =
            module.incoming(phi).partition(|&(source, _)| loops.contains(id, source));
        let &(_, value) =
            inner.first().filter(|first| inner.iter().all(|other| other.1 == first.1))?;
        outer.push((header, value));
        phis.push((phi, outer));
    }
    phis.into_iter().for_each(|(phi, incoming)| module.set_incoming(phi, &incoming));
    Vec::from_iter(module.instructions_of(header)).into_iter().for_each(|id| module.remove(id));
    module.emit_jump(Position::End(header), after);
    module[header].unrolling = Unrolling::Allowed;
    Some(())
}
