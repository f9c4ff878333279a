//! Leads every way out of a `switch` through one block.
//!
//! A case that leaves a loop, around the `switch` or within it, may jump past the end of the `switch`
//! too. Proton's translator gives up on some such shapes. So the jumps of that `switch` go on from
//! its end, by a selector, as [`loop_exits`](super::loop_exits) does it for loops.

use super::loop_exits::{restore_ssa, unify};
use crate::Result;
use crate::ir::{BlockId, Cfg, Dominators, Edge, FastSet, FunctionId, Loops, Module, Op};

/// Each round takes one level of nested switches. Those further out stay as they are.
const ROUNDS: usize = 8;

/// Returns whether there was such a jump.
pub(crate) fn unify_switch_exits(module: &mut Module, function: FunctionId) -> Result<bool> {
    let mut variables = Vec::new();
    for _ in 0..ROUNDS {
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
        for &head in preorder.iter().rev() {
            if !is_switch(module, head) {
                continue;
            }
            let around = loops.innermost(head);
            let is_far = |block| around.is_some_and(|id| !loops.contains(id, block));
            let mut seen = FastSet::default();
            let cases = module.successors(head).iter().copied().filter(|&case| {
                seen.insert(case)
                    && cfg.is_reachable(case)
                    && cfg.predecessors(case).iter().all(|&from| from == head)
            });
            let within = cases.flat_map(|case| &preorder[dominators.span(case)]).copied();
            let within = Vec::from_iter(within.filter(|&block| !is_far(block)));
            let is_inside = FastSet::from_iter(within.iter().copied());
            let blocks = || within.iter().copied().chain([head]);
            let leaving = blocks().flat_map(|block| module.edges_from(block));
            let exits = Vec::from_iter(leaving.filter(|edge| !is_inside.contains(&edge.target)));
            let leaves_loop = |edge: &Edge| {
                loops.innermost(edge.source).is_some_and(|id| !loops.contains(id, edge.target))
            };
            if exits.iter().all(|edge| edge.target == exits[0].target)
                || !exits.iter().any(leaves_loop)
                || blocks().any(|block| changed.contains(&block))
            {
                continue;
            }
            if variables.is_empty() {
                module.make_loop_results_plain(&cfg, &loops);
            }
            unify(module, function, &exits, is_far, &mut variables);
            changed.extend(blocks());
        }
        if changed.is_empty() {
            break;
        }
    }
    restore_ssa(module, function, variables)
}

fn is_switch(module: &Module, block: BlockId) -> bool {
    module.terminator(block).is_some_and(|last| matches!(module[last].op, Op::Switch { .. }))
}
