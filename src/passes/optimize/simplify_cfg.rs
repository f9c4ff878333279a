//! Simplifies the control flow by removing edges and blocks. It never adds or copies either.
//!
//! A block that only jumps on is bypassed, and a block is merged into its predecessor if each is
//! the other's only neighbour. Every loop keeps its one way in and its one latch, since drivers
//! recover structured loops from those.

use super::if_conversion::form_selects;
use crate::ir::{BlockId, Cfg, FastMap, FunctionId, InstructionId, Module, Op, Value};

/// Each edge adds an operand to every phi of its target, so such blocks take few.
const MOST_EDGES_INTO_PHIS: usize = 32;

/// What a run has left for other passes to do.
#[derive(Clone, Copy, Default)]
pub(crate) struct FlowChanges {
    /// New selects may simplify, and code that has moved may merge.
    pub(crate) has_selects: bool,
    /// The condition of a branch that has gone may be dead, and its block then empty.
    pub(crate) has_lost_branch: bool,
}

pub(crate) fn simplify_control_flow(
    module: &mut Module,
    function: FunctionId,
    forms_selects: bool,
) -> FlowChanges {
    let mut changes = FlowChanges::default();
    if module.blocks_of(function).nth(1).is_none() {
        return changes;
    }
    let mut cfg = module.remove_unreachable_blocks(function);
    if merge_blocks(module, function, &cfg) {
        cfg = Cfg::new(module, function);
    }
    if forms_selects && form_selects(module, function, &cfg) {
        (changes.has_selects, cfg) = (true, Cfg::new(module, function));
    }
    if bypass_empty_blocks(module, function, &cfg, &mut changes) || changes.has_selects {
        // A branch that became a jump leaves its target's phis a value too many, which this drops.
        let cfg = module.remove_unreachable_blocks(function);
        merge_blocks(module, function, &cfg);
    }
    changes
}

/// Returns whether any were merged.
fn merge_blocks(module: &mut Module, function: FunctionId, cfg: &Cfg) -> bool {
    let mut has_aliases = false;
    let mut merged_into = FastMap::default();
    for &block in cfg.reverse_postorder() {
        while let Some(next) = module.jump_target(block)
            && cfg.predecessors(next).len() == 1
        {
            for phi in Vec::from_iter(module.phis(next)) {
                module.replace(phi, module.operands(phi)[0]);
                has_aliases = true;
            }
            module.terminator(block).into_iter().for_each(|jump| module.remove(jump));
            if let Some(first) = module.first_instruction(next) {
                module.move_rest(first, block);
            }
            module.remove_block(next);
            merged_into.insert(next, block);
        }
    }
    if !merged_into.is_empty() {
        module.rename_incoming(function, &merged_into);
    }
    if has_aliases {
        module.resolve_aliases(function);
    }
    !merged_into.is_empty()
}

/// An edge into a block, with its value for each of the block's phis.
struct Edge {
    source: BlockId,
    values: Vec<Value>,
}

struct Bypass<'a> {
    cfg: &'a Cfg,
    /// How often each phi is used.
    use_counts: FastMap<Value, usize>,
    /// Where each bypassed block led.
    targets: FastMap<BlockId, BlockId>,
}

fn bypass_empty_blocks(
    module: &mut Module,
    function: FunctionId,
    cfg: &Cfg,
    changes: &mut FlowChanges,
) -> bool {
    let mut bypass = Bypass { cfg, use_counts: FastMap::default(), targets: FastMap::default() };
    // Counting walks all the code, and matters only for a block of nothing but phis and a jump.
    let has_only_phis = |&block: &BlockId| {
        let phis = module.phis(block).count();
        phis > 0
            && module.jump_target(block).is_some()
            && module.instructions_of(block).nth(phis + 1).is_none()
    };
    if cfg.reverse_postorder().iter().any(has_only_phis) {
        for &operand in module.body(function).flat_map(|user| module.operands(user)) {
            if matches!(module.operation(operand), Some((Op::Phi { .. }, _))) {
                *bypass.use_counts.entry(operand).or_default() += 1;
            }
        }
    }
    // Later blocks first, so that a chain of empty blocks is taken in at its end.
    for &block in cfg.reverse_postorder().iter().rev() {
        if !bypass.targets.contains_key(&block) && !cfg.is_loop_header(block) {
            bypass.absorb_predecessors(module, block);
        }
    }
    for &block in cfg.reverse_postorder() {
        let Some(terminator) = module.terminator(block) else { continue };
        let list = module[terminator].op.successors();
        for target in &mut module[list] {
            *target = bypass.targets.get(target).copied().unwrap_or(*target);
        }
        if let [first, ref rest @ ..] = module[list]
            && !rest.is_empty()
            && rest.iter().all(|&other| other == first)
        {
            module.make_jump(terminator, first);
            changes.has_lost_branch = true;
        }
    }
    !bypass.targets.is_empty() || changes.has_lost_branch
}

impl Bypass<'_> {
    /// Whether the edge comes from a block that does nothing but hand values to the edge.
    fn is_empty_source(&self, module: &Module, edge: &Edge) -> bool {
        let block = edge.source;
        let is_handed_on = |phi: InstructionId| {
            let phi = Value::Instruction(phi);
            self.use_counts.get(&phi) == Some(&1) && edge.values.contains(&phi)
        };
        module.jump_target(block).is_some()
            && module.instructions_of(block).nth(module.phis(block).count() + 1).is_none()
            && module.phis(block).nth(MOST_EDGES_INTO_PHIS).is_none()
            && module.phis(block).all(is_handed_on)
            && !self.cfg.predecessors(block).is_empty()
            && !self.cfg.is_loop_header(block)
    }

    /// The edges into a block, each with the value that `values` take when control comes by it.
    fn edges_into(&self, module: &Module, block: BlockId, values: &[Value]) -> Vec<Edge> {
        let sources = self.cfg.predecessors(block).iter();
        let mut edges =
            Vec::from_iter(sources.map(|&source| Edge { source, values: values.to_vec() }));
        for (index, phi) in values.iter().enumerate() {
            let Some(phi) =
                phi.as_instruction().filter(|&id| module.parent_block(id) == Some(block))
            else {
                continue;
            };
            for (source, value) in module.incoming(phi) {
                let same_source = edges.iter_mut().filter(|edge| edge.source == source);
                same_source.for_each(|edge| edge.values[index] = value);
            }
        }
        edges
    }

    fn absorb_predecessors(&mut self, module: &mut Module, block: BlockId) {
        let phis = Vec::from_iter(module.phis(block));
        let has_room = |edges: usize| phis.is_empty() || edges <= MOST_EDGES_INTO_PHIS;
        let sources = self.cfg.predecessors(block);
        let may_be_empty = |&source: &BlockId| module.jump_target(source).is_some();
        if !has_room(sources.len()) || !sources.iter().any(may_be_empty) {
            return;
        }
        let own_values = Vec::from_iter(phis.iter().copied().map(Value::Instruction));
        let mut pending = self.edges_into(module, block, &own_values);
        let (mut kept, bypassed_before) = (Vec::new(), self.targets.len());
        while let Some(edge) = pending.pop() {
            let earlier = self.cfg.predecessors(edge.source);
            // Two edges from one block must bring the same values.
            let fits = |new: &Edge| {
                let mut others = pending.iter().chain(&kept);
                others.all(|other| other.source != new.source || other.values == new.values)
            };
            if has_room(pending.len() + kept.len() + earlier.len())
                && self.is_empty_source(module, &edge)
                && let edges = self.edges_into(module, edge.source, &edge.values)
                && (phis.is_empty() || edges.iter().all(fits))
            {
                pending.extend(edges);
                self.targets.insert(edge.source, block);
                module.remove_block(edge.source);
            } else {
                kept.push(edge);
            }
        }
        if self.targets.len() > bypassed_before {
            for (index, &phi) in phis.iter().enumerate() {
                let incoming = kept.iter().rev().map(|edge| (edge.source, edge.values[index]));
                module.set_incoming(phi, &Vec::from_iter(incoming));
            }
        }
    }
}
