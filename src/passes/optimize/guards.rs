//! What the branches on the way to a block have established about values.

use super::induction::counter_interval;
use super::interval::Interval;
use crate::ir::{BlockId, Cfg, Dominators, FastMap, Module, Value};

/// How many facts about one value to pass over, in search of one that holds in a block.
const MOST_FACTS: usize = 8;

/// A value lies in `interval` in all the blocks that `top` dominates.
struct Fact {
    top: BlockId,
    interval: Interval,
    /// The position of the fact about the same value that held just before `top`.
    outer: Option<usize>,
}

/// It follows a walk in reverse postorder.
pub(super) struct Guards<'a> {
    cfg: &'a Cfg,
    dominators: &'a Dominators<'a>,
    /// Whether it knows of integers too, and not only of conditions.
    has_integers: bool,
    block: BlockId,
    facts: Vec<Fact>,
    latest: FastMap<Value, usize>,
}

impl<'a> Guards<'a> {
    pub(super) fn new(
        cfg: &'a Cfg,
        dominators: &'a Dominators<'a>,
        entry: BlockId,
        has_integers: bool,
    ) -> Self {
        let (facts, latest) = Default::default();
        Self { cfg, dominators, has_integers, block: entry, facts, latest }
    }

    /// Moves on to a block, and learns from the branch that is the one way into it.
    pub(super) fn enter(&mut self, module: &Module, block: BlockId) {
        self.block = block;
        let &[source] = self.cfg.predecessors(block) else { return };
        let Some((condition, [if_true, _])) = module.conditional_branch(source) else { return };
        let holds = block == if_true;
        self.add(condition, Interval::single(holds.into(), 1));
        if self.has_integers
            && let Some((value, interval)) = Interval::of_condition(module, condition)
        {
            self.add(value, interval.complement_if(!holds));
        }
    }

    /// Learns how far the counters go of the loop that the block heads.
    pub(super) fn add_counters(&mut self, module: &Module) {
        if !self.has_integers {
            return;
        }
        for phi in module.phis(self.block) {
            if let Some(interval) = counter_interval(module, self.cfg, self.dominators, phi) {
                self.add(Value::Instruction(phi), interval);
            }
        }
    }

    fn add(&mut self, value: Value, interval: Interval) {
        if value.as_constant().is_some() {
            return;
        }
        let outer = self.fact(value);
        let interval = outer.map_or(interval, |at| self.facts[at].interval.intersection(interval));
        self.latest.insert(value, self.facts.len());
        self.facts.push(Fact { top: self.block, interval, outer });
    }

    fn fact(&self, value: Value) -> Option<usize> {
        let facts =
            std::iter::successors(self.latest.get(&value).copied(), |&at| self.facts[at].outer);
        facts.take(MOST_FACTS).find(|&at| self.dominators.dominates(self.facts[at].top, self.block))
    }

    pub(super) fn interval(&self, value: Value) -> Option<Interval> {
        self.fact(value).map(|at| self.facts[at].interval)
    }

    pub(super) fn truth(&self, condition: Value) -> Option<bool> {
        self.interval(condition)?.decides(Interval::single(1, 1))
    }
}
