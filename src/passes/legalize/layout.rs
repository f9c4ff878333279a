//! Puts blocks in their final order, and writes what their loops' hints say.
//!
//! Each block follows its dominators, so that values are defined before their uses, and a loop's
//! blocks stand together, before the code that it leads to.

use crate::ir::{BlockId, Cfg, Dominators, FastMap, FunctionId, Loops, Module, Unrolling};

pub(crate) fn lay_out_blocks(module: &mut Module, function: FunctionId) {
    let cfg = Cfg::new(module, function);
    if !cfg.has_cycle() {
        return cfg
            .reverse_postorder()
            .iter()
            .for_each(|&block| module.append_block(function, block));
    }
    let loops = Loops::new(&cfg, &Dominators::new(&cfg));
    // Within a loop, an inner loop takes the place of its header in reverse postorder.
    let mut members = FastMap::<_, Vec<BlockId>>::default();
    for &block in cfg.reverse_postorder() {
        let level = loops.innermost(block).and_then(|id| match loops[id].header == block {
            true => loops[id].parent,
            false => Some(id),
        });
        members.entry(level.map(|id| loops[id].header)).or_default().push(block);
    }
    let mut pending = Vec::from_iter(members.remove(&None).into_iter().flatten().rev());
    while let Some(block) = pending.pop() {
        module.append_block(function, block);
        pending.extend(members.remove(&Some(block)).into_iter().flatten().rev());
    }
    for (id, each) in loops.iter() {
        if module[each.header].unrolling == Unrolling::Forbidden {
            loops.latches(id).for_each(|latch| module.forbid_unrolling(latch));
        }
    }
}
