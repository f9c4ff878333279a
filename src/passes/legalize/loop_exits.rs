//! Gives each loop one block of its own at which its lanes meet again.
//!
//! Drivers rebuild structured control flow from DXIL's branches. Where a loop leads to several
//! blocks they guess which one follows it, and take the others into it. A wrong guess runs a wave
//! operation or a derivative for only the lanes of one iteration, and some give up on an edge that
//! leaves more than one loop. So such a loop leaves by a [selector](super::exit_selector), whose next
//! step may be the outer loop's way out.
//!
//! The code before a `break` or a `return` is no part of the natural loop. This *tail* stays ahead
//! of the selector, as in the source, where an index that counts the iterations is still uniform.

use super::exit_selector::{has_several_targets, restore_ssa, unify};
use crate::Result;
use crate::ir::ops::Traits;
use crate::ir::{
    BlockId, Cfg, Dominators, Edge, FastMap, FastSet, FunctionId, InstructionId, LoopId, Loops,
    Module,
};

/// More blocks than this are taken for the code after the loop. That also bounds the search.
const MOST_TAIL_BLOCKS: usize = 64;
/// No selector is worth its cost to take so few out of a loop.
const MOST_LIGHT_INSTRUCTIONS: usize = 32;

/// Returns whether any loop has got a selector.
pub(crate) fn unify_loop_exits(module: &mut Module, function: FunctionId) -> Result<bool> {
    Ok(join_exits(module, function)? | exit_at_latches(module, function)?)
}

fn join_exits(module: &mut Module, function: FunctionId) -> Result<bool> {
    let mut variables = Vec::new();
    each_loop(module, function, |module, nest, id, exits| {
        if !has_several_targets(&exits) {
            return;
        }
        let (loops, parent) = (nest.loops, nest.loops[id].parent);
        let is_far = |target| parent.is_some_and(|parent| !loops.contains(parent, target));
        let onward = unify(module, function, loops, &exits, is_far, &mut variables);
        if let Some(parent) = parent {
            let onward = onward.into_iter().flatten().filter(|edge| is_far(edge.target));
            nest.exits.entry(parent).or_default().extend(onward);
        }
    });
    restore_ssa(module, function, variables)
}

/// Has a loop leave at its end if it holds another, and all its exits are within branches. Proton's
/// translator finds no end for it otherwise.
fn exit_at_latches(module: &mut Module, function: FunctionId) -> Result<bool> {
    let mut variables = Vec::new();
    each_loop(module, function, |module, nest, id, mut edges| {
        let (loops, header) = (nest.loops, nest.loops[id].header);
        if loops.is_innermost(id)
            || edges.is_empty()
            || has_several_targets(&edges)
            || nest.always_tested.contains(&id)
        {
            return;
        }
        edges.extend(loops.latches(id).map(|source| Edge { source, target: header }));
        unify(module, function, loops, &edges, |target| target != header, &mut variables);
    });
    restore_ssa(module, function, variables)
}

/// Adds a block after each loop that leads to one which other code leads to as well. Proton's
/// translator would end two constructs there. `simplify_cfg` removes such blocks, so this comes last.
pub(crate) fn dedicate_loop_exits(module: &mut Module, function: FunctionId) {
    each_loop(module, function, |module, nest, id, exits| {
        if let Some(&Edge { target, .. }) = exits.first()
            && !has_several_targets(&exits)
            && !nest.dominators.dominates(nest.loops[id].header, target)
        {
            module.split_edges(function, &exits.iter().map(|edge| edge.source).collect(), target);
        }
    });
}

/// Visits inner loops first, each with the edges out of it and its tails.
fn each_loop(
    module: &mut Module,
    function: FunctionId,
    mut visit: impl FnMut(&mut Module, &mut Nest<'_>, LoopId, Vec<Edge>),
) {
    let cfg = &Cfg::new(module, function);
    // They may all have been unrolled.
    if !cfg.has_cycle() {
        return;
    }
    let dominators = &Dominators::new(cfg);
    let loops = &Loops::new(cfg, dominators);
    let (exits, always_tested, in_tails) = Default::default();
    let mut nest = Nest { cfg, dominators, loops, exits, always_tested, in_tails };
    for &block in cfg.reverse_postorder() {
        let Some(id) = loops.innermost(block) else { continue };
        for edge in module.edges_from(block).filter(|edge| !loops.contains(id, edge.target)) {
            nest.exits.entry(id).or_default().push(edge);
            if loops.latches(id).next().is_some_and(|latch| dominators.dominates(block, latch)) {
                nest.always_tested.insert(id);
            }
        }
    }
    for (id, _) in loops.iter().filter(|_| loops.irreducible_edge().is_none()) {
        let exits = nest.take_exits(module, id);
        visit(module, &mut nest, id, exits);
    }
}

/// A function's loops. The graphs lack the blocks that visits have added.
struct Nest<'a> {
    cfg: &'a Cfg,
    dominators: &'a Dominators<'a>,
    loops: &'a Loops<'a>,
    /// Each edge is listed with the innermost loop that it leaves.
    exits: FastMap<LoopId, Vec<Edge>>,
    /// The loops with an exit that every iteration comes to.
    always_tested: FastSet<LoopId>,
    /// The blocks in the tails of inner loops, whose edges those loops have dealt with.
    in_tails: FastSet<BlockId>,
}

struct Tail {
    blocks: FastSet<BlockId>,
    exits: Vec<Edge>,
}

impl Nest<'_> {
    fn take_exits(&mut self, module: &Module, id: LoopId) -> Vec<Edge> {
        let mut edges = self.exits.remove(&id).unwrap_or_default();
        edges.retain(|edge| !self.in_tails.contains(&edge.source));
        if !has_several_targets(&edges) {
            return edges;
        }
        let tests = self.tests(module, id);
        let tested = edges.iter().filter(|edge| tests.contains(&edge.source));
        let tested = FastSet::from_iter(tested.map(|edge| edge.target));
        let (mut seen, mut starts, mut onward) =
            (FastSet::default(), FastSet::default(), Vec::new());
        for start in edges.iter().map(|edge| edge.target).filter(|&start| seen.insert(start)) {
            let Some(tail) = self.tail(module, id, start) else { continue };
            let may_follow_loop = tested.is_empty() || tested.contains(&start);
            if !may_follow_loop || !self.is_better_after(module, id, &tail) {
                starts.insert(start);
                onward.extend(tail.exits);
                self.in_tails.extend(tail.blocks);
            }
        }
        edges.retain(|edge| !starts.contains(&edge.target));
        edges.extend(onward);
        edges
    }

    /// The blocks that may hold the loop's own condition: its first and its last one, not counting a
    /// bare jump back.
    fn tests(&self, module: &Module, id: LoopId) -> [BlockId; 2] {
        let header = self.loops[id].header;
        let latch = self.loops.latches(id).next().unwrap_or(header);
        match *self.cfg.predecessors(latch) {
            [last] if module.instructions_of(latch).nth(1).is_none() => [header, last],
            _ => [header, latch],
        }
    }

    /// All that `start` dominates, unless that can only be the code after the loop.
    fn tail(&self, module: &Module, id: LoopId, start: BlockId) -> Option<Tail> {
        let Self { cfg, dominators, loops, .. } = *self;
        if !cfg.predecessors(start).iter().all(|&source| loops.contains(id, source)) {
            return None;
        }
        let mut tail = Tail { blocks: FastSet::from_iter([start]), exits: Vec::new() };
        let mut pending = vec![start];
        while let Some(block) = pending.pop() {
            // A wave operation that belongs in the loop is held there by `dx.break.cond`.
            if tail.blocks.len() > MOST_TAIL_BLOCKS
                || module.successors(block).is_empty()
                || has_operation(module, block, Traits::WAVE | Traits::BARRIER)
            {
                return None;
            }
            for edge @ Edge { target, .. } in module.edges_from(block) {
                if dominators.dominates(start, target) || !cfg.is_reachable(target) {
                    pending.extend(tail.blocks.insert(target).then_some(target));
                } else if dominators.dominates(target, start) {
                    // It is the rest of an outer loop.
                    return None;
                } else {
                    tail.exits.push(edge);
                }
            }
        }
        Some(tail)
    }

    /// Whether it matters that a tail runs once for all lanes, and a selector can stand before it.
    fn is_better_after(&self, module: &Module, id: LoopId, tail: &Tail) -> bool {
        let loops = self.loops;
        let code = || tail.blocks.iter().flat_map(|&block| module.instructions_of(block));
        let matters = |&block: &BlockId| {
            loops.innermost(block).is_some_and(|inner| loops[inner].header == block)
                || has_operation(module, block, Traits::DERIVATIVE)
        };
        let is_record_of_loop = |value: InstructionId| {
            let home = module.parent_block(value).filter(|&home| home != loops[id].header);
            home.is_some_and(|home| loops.contains(id, home)) && is_record(module, value)
        };
        let mut operands = code().flat_map(|user| module.operands(user));
        (code().nth(MOST_LIGHT_INSTRUCTIONS).is_some() || tail.blocks.iter().any(matters))
            && !operands.any(|operand| operand.as_instruction().is_some_and(is_record_of_loop))
    }
}

fn has_operation(module: &Module, block: BlockId, traits: Traits) -> bool {
    module.instructions_of(block).filter_map(|id| module.dx_call(id)).any(|call| call.op.is(traits))
}

/// Whether it is a node's record or its address, which no phi may hold.
fn is_record(module: &Module, value: InstructionId) -> bool {
    let ty = module[value].ty;
    module.dx_call(value).is_some()
        && (module.pointee(ty).is_some()
            || module.struct_name(ty).is_some_and(|name| name.starts_with(b"dx.types.Node")))
}
