//! Leads every way out of a `switch` through one block.
//!
//! A case may jump past the end of its `switch`, by `return` or `continue`. Proton's translator gives
//! up on many such shapes. So those jumps go on from the end, by a [selector](super::exit_selector).

use super::exit_selector::{has_several_targets, restore_ssa, unify};
use crate::Result;
use crate::ir::{BlockId, Cfg, Dominators, FastMap, FastSet, FunctionId, Loops, Module, Op};

/// Each round takes one level of nested switches. Those further out stay as they are.
const LEVELS: usize = 8;

/// Returns whether there was such a jump.
pub(crate) fn unify_switch_exits(module: &mut Module, function: FunctionId) -> Result<bool> {
    let mut variables = Vec::new();
    for _ in 0..LEVELS {
        if !module.blocks_of(function).any(|block| is_switch(module, block)) {
            break;
        }
        let cfg = Cfg::new(module, function);
        let dominators = Dominators::new(&cfg);
        let loops = Loops::new(&cfg, &dominators);
        if loops.irreducible_edge().is_some() {
            break;
        }
        let preorder = dominators.preorder();
        let mut changed = FastSet::default();
        for Switch { head, cases } in innermost_switches(module, &cfg, &dominators, &preorder) {
            let around = loops.innermost(head);
            let is_far = |block| around.is_some_and(|id| !loops.contains(id, block));
            let within = cases.iter().flat_map(|&case| &preorder[dominators.span(case)]).copied();
            let within = Vec::from_iter(within.filter(|&block| !is_far(block)));
            let is_inside = FastSet::from_iter(within.iter().copied());
            let blocks = || within.iter().copied().chain([head]);
            let leaving = blocks().flat_map(|block| module.edges_from(block));
            let exits = Vec::from_iter(leaving.filter(|edge| !is_inside.contains(&edge.target)));
            if !has_several_targets(&exits) || blocks().any(|block| changed.contains(&block)) {
                continue;
            }
            unify(module, function, &loops, &exits, is_far, &mut variables);
            changed.extend(blocks());
        }
        if changed.is_empty() {
            break;
        }
    }
    restore_ssa(module, function, variables)
}

struct Switch {
    head: BlockId,
    /// The targets that nothing else leads to.
    cases: Vec<BlockId>,
}

/// Those with fewer than [`LEVELS`] within them, each before the ones around it.
fn innermost_switches(
    module: &Module,
    cfg: &Cfg,
    dominators: &Dominators<'_>,
    preorder: &[BlockId],
) -> Vec<Switch> {
    // How deeply switches nest in what a block dominates.
    let mut depths = FastMap::<BlockId, usize>::default();
    let mut switches = Vec::new();
    for &head in preorder.iter().rev() {
        let mut depth = depths.get(&head).copied().unwrap_or(0);
        if is_switch(module, head) {
            let mut seen = FastSet::default();
            let cases = Vec::from_iter(module.successors(head).iter().copied().filter(|&case| {
                seen.insert(case) && cfg.predecessors(case).iter().all(|&from| from == head)
            }));
            let within =
                cases.iter().filter_map(|case| depths.get(case)).copied().max().unwrap_or(0);
            switches.extend((within < LEVELS).then_some(Switch { head, cases }));
            depth = depth.max(within + 1);
            depths.insert(head, depth);
        }
        if let Some(above) = dominators.immediate(head).filter(|_| depth > 0) {
            let known = depths.entry(above).or_default();
            *known = depth.max(*known);
        }
    }
    switches
}

fn is_switch(module: &Module, block: BlockId) -> bool {
    module.terminator(block).is_some_and(|last| matches!(module[last].op, Op::Switch { .. }))
}
