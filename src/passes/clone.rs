//! The one routine that copies blocks under a map of values. The inliner and the unroller use it.
//!
//! Blocks are copied in reverse postorder, so an instruction's operands are known when it is
//! copied. It can then fold at once, and what a folded branch no longer reaches is never copied.

use super::edit::all_ones;
use super::legalize::mem2reg::only_value;
use super::optimize::constant_fold::{Accuracy, compare_integers, fold, taken_target};
use super::optimize::instcombine::mirrored;
use super::optimize::value_range::Estimator;
use crate::ir::{
    BinaryOp, BlockId, Edge, FastMap, InstructionId, List, Module, Notes, Op, Predicate, Value,
};

pub(super) type ValueMap = FastMap<Value, Value>;

/// Blocks that control enters only at the first.
pub(super) struct Region {
    /// In reverse postorder.
    pub(super) blocks: Vec<BlockId>,
    positions: FastMap<BlockId, usize>,
}

#[derive(Clone, Copy)]
pub(super) enum Folding<'a> {
    Off,
    On(&'a Assumptions),
}

/// What folding may take for granted.
pub(super) struct Assumptions {
    /// Branches to fold whatever their condition, each with the target to take.
    pub(super) taken: FastMap<BlockId, BlockId>,
    /// Whether `x + 1 < x + 2` folds, as if signed sums never wrapped, and `4 < (x & 3)` too.
    pub(super) looks_into_comparisons: bool,
}

/// One copy of a region. Its blocks are in no function yet.
pub(super) struct RegionCopy {
    /// The entry first.
    pub(super) blocks: Vec<BlockId>,
    pub(super) values: ValueMap,
    /// The edges out of the region or back to its entry. They still lead to the original blocks,
    /// whose phis do not know of them.
    pub(super) exits: Vec<Exit>,
    /// How many instructions were looked at.
    pub(super) work: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Exit {
    pub(super) original: Edge,
    /// The copy of the edge's source.
    pub(super) source: BlockId,
}

#[derive(Clone, Copy, Default)]
struct BlockState {
    /// Made when an edge first leads to it.
    copy: Option<BlockId>,
    /// The original target that is left of a branch that folded.
    taken: Option<BlockId>,
}

struct Copier<'a> {
    module: &'a mut Module,
    region: &'a Region,
    folding: Folding<'a>,
    /// By position in the region.
    states: Vec<BlockState>,
    result: RegionCopy,
    operands: Vec<Value>,
}

impl Region {
    pub(super) fn new(blocks: Vec<BlockId>) -> Self {
        Self { positions: blocks.iter().copied().zip(0..).collect(), blocks }
    }

    pub(super) fn contains(&self, block: BlockId) -> bool {
        self.positions.contains_key(&block)
    }

    /// `values` must say what the entry's phis are.
    pub(super) fn copy(
        &self,
        module: &mut Module,
        values: ValueMap,
        folding: Folding<'_>,
    ) -> RegionCopy {
        let (blocks, exits) = Default::default();
        let mut copier = Copier {
            module,
            region: self,
            folding,
            states: vec![BlockState::default(); self.blocks.len()],
            result: RegionCopy { blocks, values, exits, work: 0 },
            operands: Vec::new(),
        };
        if !self.blocks.is_empty() {
            copier.states[0].copy = Some(copier.module.add_block());
        }
        // Those of inner loops, whose last values are copied after them.
        let mut open_phis = Vec::new();
        for position in 0..self.blocks.len() {
            copier.block(position, &mut open_phis);
        }
        for (original, copy, block) in open_phis {
            let incoming = copier.incoming(original, block);
            copier.module.set_incoming(copy, &incoming);
        }
        copier.result
    }
}

impl RegionCopy {
    /// What an operand of the original is in this copy.
    pub(super) fn value(&self, module: &mut Module, original: Value) -> Value {
        if !matches!(original, Value::Instruction(_) | Value::Argument(_)) {
            return original;
        }
        let original = module.resolved(original);
        self.values.get(&original).copied().unwrap_or(original)
    }

    /// Returns the last block.
    pub(super) fn place_after(&self, module: &mut Module, anchor: BlockId) -> BlockId {
        self.blocks.iter().fold(anchor, |previous, &block| {
            module.insert_block_after(previous, block);
            block
        })
    }
}

impl Copier<'_> {
    fn block(
        &mut self,
        position: usize,
        open_phis: &mut Vec<(InstructionId, InstructionId, BlockId)>,
    ) {
        let Some(copy) = self.states[position].copy else { return };
        let original = self.region.blocks[position];
        self.result.blocks.push(copy);
        let mut next = self.module.first_instruction(original);
        while let Some(instruction) = next {
            next = self.module.next_instruction(instruction);
            self.result.work += 1;
            let value = match self.module[instruction].op {
                Op::Phi { .. } if position == 0 => continue,
                Op::Phi { blocks } => {
                    let is_later = |source| self.region.positions.get(source) >= Some(&position);
                    if self.module[blocks].iter().any(is_later) {
                        let phi = self.add(instruction, copy, Op::Phi { blocks: List::EMPTY });
                        open_phis.push((instruction, phi, original));
                        Value::Instruction(phi)
                    } else {
                        self.phi(instruction, original, copy)
                    }
                }
                op if op.is_terminator() => return self.terminator(instruction, position, copy),
                op => self.instruction(instruction, op, copy),
            };
            self.module.copy_precise_mark(Value::Instruction(instruction), value);
            self.result.values.insert(Value::Instruction(instruction), value);
        }
    }

    fn read_operands(&mut self, instruction: InstructionId) {
        self.operands.clear();
        for index in 0..self.module[instruction].operands.len() {
            let operand = self.module.operands(instruction)[index];
            self.operands.push(self.result.value(self.module, operand));
        }
    }

    /// Takes the operands that have been read.
    fn add(&mut self, original: InstructionId, block: BlockId, op: Op) -> InstructionId {
        let module = &mut *self.module;
        let copy = module.add_instruction(op, module[original].ty, self.operands.drain(..));
        module[copy].source = module[original].source;
        if module.has_notes(original) {
            *module.notes_mut(copy) = Notes { name: List::EMPTY, ..module.notes(original) };
        }
        module.append(block, copy);
        copy
    }

    fn instruction(&mut self, original: InstructionId, op: Op, block: BlockId) -> Value {
        self.read_operands(original);
        let (ty, accuracy) = (self.module[original].ty, Accuracy::of(self.module, original));
        let folded = match self.folding {
            Folding::Off => None,
            Folding::On(assumptions) => fold(self.module, op, ty, &self.operands, accuracy)
                .or_else(|| {
                    let holds = assumptions.looks_into_comparisons.then(|| {
                        compare_sums(self.module, op, &self.operands)
                            .or_else(|| compare_range(self.module, op, &self.operands))
                    })??;
                    Some(self.module.intern_integer(1, holds.into()))
                }),
        };
        folded.unwrap_or_else(|| Value::Instruction(self.add(original, block, op)))
    }

    fn phi(&mut self, original: InstructionId, block: BlockId, copy: BlockId) -> Value {
        let incoming = self.incoming(original, block);
        only_value(original, incoming.iter().map(|&(_, value)| value)).unwrap_or_else(|| {
            let phi = self.add(original, copy, Op::Phi { blocks: List::EMPTY });
            self.module.set_incoming(phi, &incoming);
            Value::Instruction(phi)
        })
    }

    /// What a phi of `block` gets from the edges that were copied.
    fn incoming(&mut self, phi: InstructionId, block: BlockId) -> Vec<(BlockId, Value)> {
        let mut incoming = Vec::<(BlockId, Value)>::new();
        for (source, value) in Vec::from_iter(self.module.incoming(phi)) {
            let state = self.region.positions.get(&source).map(|&at| self.states[at]);
            let Some(BlockState { copy: Some(copy), taken }) = state else { continue };
            // Several cases of a switch fold into one edge.
            let is_new = || incoming.iter().rev().all(|&(other, _)| other != copy);
            if taken.is_none_or(|taken| taken == block && is_new()) {
                incoming.push((copy, self.result.value(self.module, value)));
            }
        }
        incoming
    }

    fn terminator(&mut self, original: InstructionId, position: usize, block: BlockId) {
        self.read_operands(original);
        let (mut op, source) = (self.module[original].op, self.region.blocks[position]);
        let mut targets = self.module[op.successors()].to_vec();
        let taken = match self.folding {
            Folding::On(assumptions) if !self.operands.is_empty() => assumptions
                .taken
                .get(&source)
                .copied()
                .or_else(|| taken_target(self.module, op, &self.operands)),
            _ => None,
        };
        if let Some(taken) = taken {
            (op, targets) = (Op::Branch { targets: List::EMPTY }, vec![taken]);
            self.operands.clear();
            self.states[position].taken = Some(taken);
        }
        for target in &mut targets {
            match self.region.positions.get(target) {
                Some(&at @ 1..) => *target = self.copy_of(at),
                _ => {
                    let original = Edge { source, target: *target };
                    self.result.exits.push(Exit { original, source: block });
                }
            }
        }
        if let Op::Branch { targets: list } | Op::Switch { targets: list } = &mut op {
            *list = self.module.add_list(targets);
        }
        let copy = self.add(original, block, op);
        if taken.is_some() && self.module.has_notes(copy) {
            self.module.notes_mut(copy).attachments = List::EMPTY;
        }
    }

    fn copy_of(&mut self, position: usize) -> BlockId {
        let module = &mut *self.module;
        *self.states[position].copy.get_or_insert_with(|| {
            let (original, copy) = (module[self.region.blocks[position]], module.add_block());
            let block = &mut module[copy];
            (block.name, block.unrolling) = (original.name, original.unrolling);
            block.source = original.source;
            copy
        })
    }
}

/// A comparison of two sums that differ only in their constants. Signed ones are taken not to wrap.
fn compare_sums(module: &Module, op: Op, operands: &[Value]) -> Option<bool> {
    const MOST_STEPS: usize = 256;
    use Predicate::{Uge, Ugt, Ule, Ult};
    let (Op::Compare { predicate, .. }, &[left, right]) = (op, operands) else { return None };
    let width = module.integer_width(module.type_of(left)?)?;
    let [(base, left), (other, right)] = [left, right].map(|mut value| {
        let mut offset = 0u64;
        for _ in 0..MOST_STEPS {
            let Some((Op::Binary { op, .. }, &[first, second])) = module.operation(value) else {
                break;
            };
            (value, offset) = match (op, module.integer(first), module.integer(second)) {
                (BinaryOp::Add, _, Some(step)) => (first, offset.wrapping_add(step)),
                (BinaryOp::Add, Some(step), _) => (second, offset.wrapping_add(step)),
                (BinaryOp::Sub, _, Some(step)) => (first, offset.wrapping_sub(step)),
                _ => break,
            };
        }
        (value, offset & all_ones(width))
    });
    let may_wrap = || {
        matches!(predicate, Uge | Ugt | Ule | Ult)
            && Estimator::new(module).bounds(base, width).maximum
                > all_ones(width) - left.max(right)
    };
    compare_integers(predicate, left, right, width).filter(|_| base == other && !may_wrap())
}

/// A comparison of a constant with a value whose range decides it.
fn compare_range(module: &Module, op: Op, operands: &[Value]) -> Option<bool> {
    let (Op::Compare { predicate, .. }, &[left, right]) = (op, operands) else { return None };
    let (value, predicate, constant) = match module.integer(right) {
        Some(constant) => (left, predicate, constant),
        None => (right, mirrored(predicate), module.integer(left)?),
    };
    let width = module.integer_width(module.type_of(value)?)?;
    Estimator::new(module).compare(value, predicate, constant, width)
}
