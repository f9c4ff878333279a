//! The one walk that folds, simplifies and merges instructions.
//!
//! In reverse postorder an instruction's operands are final when the walk comes to it, except
//! for what a loop's phi gets from its latch. So each rule feeds the others at once, and a branch
//! that folds takes its dead edges out of the phis that follow.

use super::constant_fold::{Accuracy, fold, index_out_of_bounds, may_fold, taken_target};
use super::cse::CommonExpressions;
use super::dead_cases::remove_dead_cases;
use super::guards::Guards;
use super::instcombine::{Bypass, Outcome, simplify};
use super::store_forwarding::StoreForwarding;
use super::value_range::{Context, Flow, GroupSize};
use crate::ir::{
    BlockId, Cfg, ConstantKind, Dominators, FastMap, FastSet, FunctionId, InstructionId, Module,
    Op, Value,
};
use crate::passes::break_marker::break_target;
use crate::passes::legalize::mem2reg::only_value;

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    pub(crate) struct Rewrites: u8 {
        const FOLD = 1 << 0;
        const ALGEBRA = 1 << 1;
        const COMMON = 1 << 2;
        const FORWARD = 1 << 3;
        /// `ALGEBRA` with [`Bypass::Freely`].
        const BYPASS = 1 << 4;
        /// `ALGEBRA` knows what branches, counters and phis say of integers, and dead cases go.
        const RANGES = 1 << 5;
    }
}

impl Rewrites {
    fn bypass(self) -> Bypass {
        if self.contains(Self::BYPASS) { Bypass::Freely } else { Bypass::Sparingly }
    }
}

/// A rule may make an instruction fit another, but only so often.
pub(super) const MOST_STEPS: usize = 8;

struct Walk<'a> {
    module: &'a mut Module,
    rewrites: Rewrites,
    group_size: GroupSize,
    cfg: &'a Cfg,
    dominators: &'a Dominators<'a>,
    common: CommonExpressions<'a>,
    forwarding: StoreForwarding<'a>,
    /// The one target that is left of each branch that folded.
    taken: FastMap<BlockId, BlockId>,
    dead_blocks: FastSet<BlockId>,
    has_lost_cases: bool,
    guards: Guards<'a>,
    /// Those of the instruction that is being folded.
    operands: Vec<Value>,
}

/// Returns whether another walk has more to do: a branch folded, or a loop's phi has one value.
pub(crate) fn rewrite(
    module: &mut Module,
    function: FunctionId,
    rewrites: Rewrites,
    group_size: GroupSize,
) -> bool {
    let cfg = Cfg::new(module, function);
    let dominators = Dominators::new(&cfg);
    let Some(entry) = module.entry_block(function) else { return false };
    let size = module.body(function).count();
    let mut walk = Walk {
        module,
        rewrites,
        group_size,
        cfg: &cfg,
        dominators: &dominators,
        common: CommonExpressions::new(&dominators, entry, size),
        forwarding: StoreForwarding::new(&dominators),
        taken: FastMap::default(),
        dead_blocks: FastSet::default(),
        has_lost_cases: false,
        guards: Guards::new(&cfg, &dominators, entry, rewrites.contains(Rewrites::RANGES)),
        operands: Vec::new(),
    };
    cfg.reverse_postorder().iter().for_each(|&block| walk.block(block));
    let has_lost_edges = !walk.taken.is_empty() || walk.has_lost_cases;
    if has_lost_edges {
        module.remove_unreachable_blocks(function);
    }
    let phis = cfg.reverse_postorder().iter().flat_map(|&block| module.phis(block));
    let mut has_idle_phi = false;
    for phi in Vec::from_iter(phis) {
        module.resolve_operands(phi);
        has_idle_phi |= only_value(phi, module.operands(phi).iter().copied()).is_some();
    }
    has_lost_edges || (has_idle_phi && rewrites.bypass() == Bypass::Freely)
}

impl Walk<'_> {
    fn is_live(&self, source: BlockId, target: BlockId) -> bool {
        self.taken.is_empty()
            || (!self.dead_blocks.contains(&source)
                && self.taken.get(&source).is_none_or(|&taken| taken == target))
    }

    fn block(&mut self, block: BlockId) {
        let sources = self.cfg.predecessors(block);
        let lets_in = |&source: &BlockId| {
            self.is_live(source, block) && !self.dominators.dominates(block, source)
        };
        if !sources.is_empty() && !sources.iter().any(lets_in) {
            self.dead_blocks.insert(block);
            return;
        }
        self.guards.enter(self.module, block);
        if self.cfg.is_loop_header(block) {
            self.guards.add_counters(self.module);
            // The walk has not seen what the rest of the loop writes.
            self.common.forget_reads();
            self.forwarding.forget_all();
        }
        self.forwarding.start_block();
        let mut next = self.module.first_instruction(block);
        while let Some(instruction) = next {
            next = self.module.next_instruction(instruction);
            let first_new = self.module.instructions.next_id();
            self.instruction(instruction, block);
            // A rule that needs a second instruction puts it just before. Both get another visit.
            if let Some(new) = self.module.previous_instruction(instruction)
                && new >= first_new
            {
                next = Some(new);
            }
        }
    }

    fn instruction(&mut self, instruction: InstructionId, block: BlockId) {
        self.module.resolve_operands(instruction);
        for _ in 0..MOST_STEPS {
            let folded =
                self.rewrites.contains(Rewrites::FOLD).then(|| self.fold(instruction, block));
            let outcome = match folded.flatten() {
                Some(value) => Outcome::Replaced(value),
                None if self.rewrites.contains(Rewrites::ALGEBRA) => {
                    let has_ranges = self.rewrites.contains(Rewrites::RANGES);
                    let flow = if has_ranges { Flow::Guarded(&self.guards) } else { Flow::Ignored };
                    let context = Context { group_size: self.group_size, flow };
                    simplify(self.module, instruction, context, self.rewrites.bypass())
                }
                None => Outcome::Unchanged,
            };
            match outcome {
                Outcome::Replaced(value) => return self.module.replace(instruction, value),
                Outcome::Expanded => return,
                Outcome::Changed => {}
                Outcome::Unchanged => break,
            }
        }
        if self.module[instruction].op.is_terminator() {
            return self.terminator(instruction, block);
        }
        let mut known = None;
        if self.rewrites.contains(Rewrites::FORWARD) {
            known = self.forwarding.visit(self.module, instruction, block);
        }
        if self.rewrites.contains(Rewrites::COMMON) && known.is_none() {
            known = self.common.visit(self.module, instruction, block);
        }
        if let Some(value) = known {
            self.module.replace(instruction, value);
        }
    }

    fn fold(&mut self, instruction: InstructionId, block: BlockId) -> Option<Value> {
        let module = &*self.module;
        match (module[instruction].op, module.operands(instruction)) {
            (Op::Phi { .. }, _) => {
                let live =
                    self.module.incoming(instruction).filter(|&(at, _)| self.is_live(at, block));
                only_value(instruction, live.map(|(_, value)| value))
            }
            (Op::Select, &[condition, if_true, if_false]) if if_true != if_false => {
                Some(if self.condition(condition)? { if_true } else { if_false })
            }
            (op, operands) => {
                if !may_fold(module, op, module[instruction].ty, operands.iter().copied()) {
                    return None;
                }
                if let Op::GetElementPtr { .. } = op {
                    self.keep_in_bounds(instruction);
                    // A constant cannot carry `dx.nonuniform`.
                    if !self.module.notes(instruction).attachments.is_empty() {
                        return None;
                    }
                }
                self.operands.clear();
                self.operands.extend_from_slice(self.module.operands(instruction));
                let (ty, accuracy) =
                    (self.module[instruction].ty, Accuracy::of(self.module, instruction));
                fold(self.module, op, ty, &self.operands, accuracy)
            }
        }
    }

    /// An access past the end is undefined, and the validator refuses one at a constant index even
    /// in code that never runs.
    fn keep_in_bounds(&mut self, address: InstructionId) {
        let module = &mut *self.module;
        while let Some(position) = index_out_of_bounds(module, module.operands(address))
            && let Some(ty) = module.type_of(module.operands(address)[position])
        {
            module.operands_mut(address)[position] =
                module.intern_constant(ty, ConstantKind::Integer(0));
        }
    }

    /// A condition that is constant, or that a dominating branch has decided.
    fn condition(&self, condition: Value) -> Option<bool> {
        self.module.integer(condition).map(|bit| bit != 0).or_else(|| self.guards.truth(condition))
    }

    fn terminator(&mut self, terminator: InstructionId, block: BlockId) {
        if self.rewrites.contains(Rewrites::RANGES) {
            self.has_lost_cases |= remove_dead_cases(self.module, terminator).is_some();
        }
        let module = &*self.module;
        let targets = module.successors(block);
        let taken = match (module[terminator].op, module.operands(terminator), targets) {
            _ if !self.rewrites.contains(Rewrites::FOLD) => None,
            // An inner loop's branch on the marker must not decide an outer loop's.
            (Op::Branch { .. }, ..) if break_target(module, block).is_some() => None,
            (Op::Branch { .. }, &[condition], &[if_true, if_false]) => {
                self.condition(condition).map(|value| if value { if_true } else { if_false })
            }
            (op @ Op::Switch { .. }, operands, _) => taken_target(module, op, operands),
            _ => None,
        };
        if let Some(target) = taken {
            self.module.make_jump(terminator, target);
            self.taken.insert(block, target);
        }
    }
}
