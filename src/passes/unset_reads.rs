//! Finds whether code can read an element of a local array between a [reset](is_reset) and the
//! first store to that element.
//!
//! The code after the reset is run with the integers that are known, until every element has been
//! stored. That follows nests of counted loops without an analysis of induction variables. A branch
//! that is decided only at run time is skipped if no way loads from the array. Otherwise each way
//! is run in turn.

use smallvec::SmallVec;

use super::optimize::constant_fold::{Accuracy, fold, taken_target};
use super::pointers::{is_reset, variable_of};
use crate::ir::{
    BlockId, Cfg, Dominators, FastMap, FastSet, FunctionId, InstructionId, Module, Op, Value,
};

/// What each instruction of the function, and each element of a reset array, adds to the steps.
const STEPS: u64 = 64;
/// A longer array adds no more.
const MOST_ELEMENTS: u64 = 4096;

/// The indices of the elements that have been stored.
pub(super) type Stored = FastSet<u64>;

/// Serves one function, as long as its edges stay.
pub(super) struct UnsetReads {
    /// Each block's nearest post-dominator.
    joins: FastMap<BlockId, BlockId>,
    /// Once they are spent, any element may be read unset.
    steps: u64,
}

impl UnsetReads {
    pub(super) fn new(module: &Module, function: FunctionId) -> Self {
        let cfg = Cfg::new(module, function);
        let post_dominators = Dominators::post(&cfg);
        let join = |&block| Some((block, post_dominators.immediate(block)?));
        Self {
            joins: cfg.reverse_postorder().iter().filter_map(join).collect(),
            steps: module.body(function).count() as u64 * STEPS,
        }
    }

    /// `None` if no element is read unset. Otherwise it gives those that are certainly not.
    ///
    /// The array must be one of scalars, and its address must not escape.
    pub(super) fn after(&mut self, module: &mut Module, reset: InstructionId) -> Option<Stored> {
        let &[array, unset] = module.operands(reset) else { return None };
        let length = module.member_count(module.type_of(unset)?)?;
        self.steps += length.min(MOST_ELEMENTS) * STEPS;
        let mut run = Run {
            module,
            reads: self,
            array,
            length,
            known: FastMap::default(),
            forks: FastSet::default(),
            pending: Vec::new(),
        };
        let first = run.module.next_instruction(reset)?;
        run.pending.push((first, Stored::default()));
        let mut certain = None::<Stored>;
        while let Some((first, mut stored)) = run.pending.pop() {
            run.known.clear();
            if run.follow(first, &mut stored).is_none() {
                stored.retain(|index| certain.as_ref().is_none_or(|it| it.contains(index)));
                certain = Some(stored);
            }
        }
        certain
    }
}

struct Run<'a> {
    module: &'a mut Module,
    reads: &'a mut UnsetReads,
    array: Value,
    length: u64,
    /// The integers that instructions have given on this way.
    known: FastMap<InstructionId, Value>,
    /// The blocks whose successors have each become a way.
    forks: FastSet<BlockId>,
    /// Where each way that is left starts.
    pending: Vec<(InstructionId, Stored)>,
}

impl Run<'_> {
    /// `None` if what is not `stored` by then may be read.
    fn follow(&mut self, mut id: InstructionId, stored: &mut Stored) -> Option<()> {
        while (stored.len() as u64) < self.length {
            self.spend(1)?;
            let op = self.module[id].op;
            match (op, self.accessed(id)) {
                (Op::Store(_), Some(_)) if is_reset(self.module, id) => break,
                (Op::Store(_), Some(pointer)) => stored.extend(self.element(pointer)),
                (_, Some(pointer)) => _ = stored.get(&self.element(pointer)?)?,
                _ => self.evaluate(id),
            }
            if !op.is_terminator() {
                id = self.module.next_instruction(id)?;
                continue;
            }
            let block = self.module.parent_block(id)?;
            id = if let Some(target) = taken_target(self.module, op, &self.operands(id)) {
                self.enter(block, target)?
            } else if self.forget_until_join(block).is_none() {
                return self.fork(block, stored);
            } else if let Some(&join) = self.reads.joins.get(&block) {
                self.module.first_instruction(join)?
            } else {
                break;
            };
        }
        Some(())
    }

    fn spend(&mut self, steps: usize) -> Option<()> {
        self.reads.steps.checked_sub(steps as u64).map(|left| self.reads.steps = left)
    }

    /// The pointer of a load from the array or a store to it.
    fn accessed(&self, id: InstructionId) -> Option<Value> {
        let (Op::Load(_) | Op::Store(_), &[pointer, ..]) =
            (self.module[id].op, self.module.operands(id))
        else {
            return None;
        };
        (variable_of(self.module, pointer)? == self.array).then_some(pointer)
    }

    fn element(&self, pointer: Value) -> Option<u64> {
        let (Op::GetElementPtr { .. }, &[_, _, index]) = self.module.operation(pointer)? else {
            return None;
        };
        self.module.integer(self.value(index)).filter(|&index| index < self.length)
    }

    fn value(&self, operand: Value) -> Value {
        operand.as_instruction().and_then(|id| self.known.get(&id)).copied().unwrap_or(operand)
    }

    fn operands(&self, id: InstructionId) -> SmallVec<[Value; 3]> {
        self.module.operands(id).iter().map(|&operand| self.value(operand)).collect()
    }

    /// A phi comes here only if the edge that led to it is not known.
    fn evaluate(&mut self, id: InstructionId) {
        let (op, ty) = (self.module[id].op, self.module[id].ty);
        let is_arithmetic =
            matches!(op, Op::Binary { .. } | Op::Compare { .. } | Op::Cast(_) | Op::Select);
        let operands =
            (is_arithmetic && self.module.integer_width(ty).is_some()).then(|| self.operands(id));
        let result = operands.and_then(|it| fold(self.module, op, ty, &it, Accuracy::Exact));
        self.define(id, result);
    }

    fn define(&mut self, id: InstructionId, value: Option<Value>) {
        match value.filter(|&value| self.module.integer(value).is_some()) {
            Some(value) => self.known.insert(id, value),
            None => self.known.remove(&id),
        };
    }

    /// Takes an edge, and returns the first instruction after the phis.
    fn enter(&mut self, source: BlockId, target: BlockId) -> Option<InstructionId> {
        let values = Vec::from_iter(self.module.phis(target).map(|phi| {
            let incoming = self.module.incoming(phi).find(|&(block, _)| block == source);
            (phi, incoming.map(|(_, value)| self.value(value)))
        }));
        for &(phi, value) in &values {
            self.spend(self.module.operands(phi).len())?;
            self.define(phi, value);
        }
        self.module.instructions_of(target).nth(values.len())
    }

    /// Forgets what the code between a branch and its join computes. `None` if that loads from the
    /// array.
    fn forget_until_join(&mut self, branch: BlockId) -> Option<()> {
        let mut seen = FastSet::from_iter(self.reads.joins.get(&branch).copied());
        let mut pending = self.module.successors(branch).to_vec();
        while let Some(block) = pending.pop() {
            if !seen.insert(block) {
                continue;
            }
            let mut next = self.module.first_instruction(block);
            while let Some(id) = next {
                self.spend(self.module.operands(id).len().max(1))?;
                if matches!(self.module[id].op, Op::Load(_)) && self.accessed(id).is_some() {
                    return None;
                }
                self.known.remove(&id);
                next = self.module.next_instruction(id);
            }
            pending.extend(self.module.successors(block));
        }
        Some(())
    }

    /// `None` the second time for a block, which ends a loop whose bound is not known.
    fn fork(&mut self, block: BlockId, stored: &Stored) -> Option<()> {
        self.forks.insert(block).then_some(())?;
        for target in self.module.successors(block).to_vec() {
            self.spend(stored.len())?;
            self.pending.push((self.module.first_instruction(target)?, stored.clone()));
        }
        Some(())
    }
}
