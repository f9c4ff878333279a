//! Common subexpression elimination.
//!
//! An instruction is replaced by an equal one that dominates it. One that reads memory must also
//! have no write between the two. The walk is in reverse postorder, so it has seen everything on
//! the paths between them, loops aside. What both arms of a branch compute moves before the branch.

use std::hash::BuildHasher;

use super::dce::has_side_effects;
use crate::info::ResourceClass;
use crate::ir::ops::{DxOp, Effects, Operand};
use crate::ir::{BlockId, Dominators, DxCall, FastMap, InstructionId, Module, Op, Position, Value};
use crate::support::code::Coded;

/// How far an instruction's result can be used again.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    /// Wherever it dominates.
    Dominated,
    UntilWrite,
    /// In its block and until a write, since it depends on the lanes that run it.
    Block,
}

struct Available {
    instruction: InstructionId,
    block: BlockId,
    writes_before: usize,
}

pub(crate) struct CommonExpressions<'a> {
    dominators: &'a Dominators<'a>,
    entry: BlockId,
    /// The latest instruction with each hash.
    available: FastMap<u64, Available>,
    writes: usize,
}

impl<'a> CommonExpressions<'a> {
    /// `size` is the function's number of instructions.
    pub(crate) fn new(dominators: &'a Dominators<'a>, entry: BlockId, size: usize) -> Self {
        let available = FastMap::with_capacity_and_hasher(size, Default::default());
        Self { dominators, entry, available, writes: 0 }
    }

    pub(crate) fn forget_reads(&mut self) {
        self.writes += 1;
    }

    /// The earlier instruction that gives the same result, if there is one.
    pub(crate) fn visit(
        &mut self,
        module: &mut Module,
        instruction: InstructionId,
        mut block: BlockId,
    ) -> Option<Value> {
        let Some(reach) = reach(module, instruction) else {
            // No operation of the table reads what a store writes.
            let is_store = matches!(module[instruction].op, Op::Store(_));
            self.writes += usize::from(!is_store && has_side_effects(module, instruction));
            return None;
        };
        let hash = self.hash(module, instruction);
        if let Some(earlier) = self.available.get_mut(&hash) {
            let is_unwritten = earlier.writes_before == self.writes;
            let dominates =
                || earlier.block == block || self.dominators.dominates(earlier.block, block);
            let reaches = match reach {
                Reach::Dominated => dominates(),
                Reach::UntilWrite => is_unwritten && dominates(),
                Reach::Block => is_unwritten && earlier.block == block,
            };
            if (reaches || reach == Reach::Dominated)
                && are_equal(module, earlier.instruction, instruction)
            {
                if !reaches && let Some(position) = hoisted(module, self.dominators, earlier, block)
                {
                    module.insert(position, earlier.instruction);
                    earlier.block = module.parent_block(earlier.instruction)?;
                    return Some(Value::Instruction(earlier.instruction));
                }
                if reaches {
                    return Some(Value::Instruction(earlier.instruction));
                }
            }
        }
        // In the entry block one handle serves every branch.
        if block != self.entry
            && is_fixed_handle(module, Value::Instruction(instruction), self.entry)
            && let Some(end) = module.terminator(self.entry)
        {
            module.insert(Position::Before(end), instruction);
            block = self.entry;
        }
        self.available.insert(hash, Available { instruction, block, writes_before: self.writes });
        None
    }

    fn hash(&self, module: &Module, instruction: InstructionId) -> u64 {
        let of_op = match module[instruction].op {
            Op::ExtractValue { indices } | Op::InsertValue { indices } => {
                mix_words(1, module[indices].iter().copied())
            }
            Op::Call { .. } | Op::Phi { .. } => 0,
            op => self.available.hasher().hash_one(op),
        };
        let operands = module.operands(instruction).iter().map(|operand| operand.as_word());
        mix_words(mix_words(of_op, [module[instruction].ty.index() as u64]), operands)
    }
}

/// One word for a list of handles, so that a [`FastMap`]'s hasher has only that to take in.
fn mix_words(seed: u64, words: impl IntoIterator<Item = u64>) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
    words
        .into_iter()
        .fold(seed, |mixed, word| (mixed.rotate_left(26) ^ word).wrapping_mul(GOLDEN_RATIO))
}

/// Where an instruction can move so that it also serves `block`, at no cost to any path: before a
/// branch whose arms both have it, or for a member to where the whole is computed. Its operands
/// dominate both blocks, and so that place too.
fn hoisted(
    module: &Module,
    dominators: &Dominators<'_>,
    earlier: &Available,
    block: BlockId,
) -> Option<Position> {
    if let (Op::ExtractValue { .. }, &[Value::Instruction(whole)]) =
        (module[earlier.instruction].op, module.operands(earlier.instruction))
        && matches!(module[whole].op, Op::Call { .. })
    {
        return Some(Position::After(whole));
    }
    let head = dominators
        .immediate(block)
        .filter(|&head| dominators.immediate(earlier.block) == Some(head))?;
    let has_both = matches!(module.successors(head), &[first, second]
        if [first, second] == [block, earlier.block] || [second, first] == [block, earlier.block]);
    has_both.then(|| module.terminator(head).map(Position::Before))?
}

/// Attachments count, as `dx.precise` and `dx.nonuniform` change what an instruction means.
fn are_equal(module: &Module, first: InstructionId, second: InstructionId) -> bool {
    let is_same_op = match (module[first].op, module[second].op) {
        (Op::ExtractValue { indices: one }, Op::ExtractValue { indices: other })
        | (Op::InsertValue { indices: one }, Op::InsertValue { indices: other }) => {
            module[one] == module[other]
        }
        (Op::Phi { blocks: one }, Op::Phi { blocks: other }) => module[one] == module[other],
        (Op::Call { .. }, Op::Call { .. }) => true,
        (one, other) => one == other,
    };
    is_same_op
        && module[first].ty == module[second].ty
        && module.operands(first) == module.operands(second)
        && module[module.notes(first).attachments] == module[module.notes(second).attachments]
}

fn reach(module: &Module, instruction: InstructionId) -> Option<Reach> {
    match module[instruction].op {
        Op::Phi { .. } => Some(Reach::Block),
        Op::Alloca { .. } | Op::Load(_) => None,
        Op::Call { .. } => {
            let call = module.dx_call(instruction)?;
            match call.op.definition().effects {
                _ if call.op.has_side_effects() => None,
                _ if call.op.is_convergent() => Some(Reach::Block),
                // The validator has to see one that follows `OutputComplete`.
                _ if call.op == DxOp::GetNodeRecordPtr => Some(Reach::UntilWrite),
                Effects::Reads if !reads_constant_memory(module, &call) => Some(Reach::UntilWrite),
                _ => Some(Reach::Dominated),
            }
        }
        _ => (!has_side_effects(module, instruction)).then_some(Reach::Dominated),
    }
}

pub(super) fn reads_constant_memory(module: &Module, call: &DxCall<'_>) -> bool {
    match call.op {
        DxOp::CreateHandle | DxOp::CreateHandleForLib | DxOp::GetDimensions => true,
        DxOp::CBufferLoad | DxOp::CBufferLoadLegacy => true,
        _ => call.operand(Operand::Handle).and_then(|handle| is_uav(module, handle)) == Some(false),
    }
}

fn is_uav(module: &Module, handle: Value) -> Option<bool> {
    let creation = module.dx_call_of(handle)?;
    match creation.op {
        DxOp::CreateHandle => Some(
            creation.integer(Operand::ResourceClass)? == u64::from(ResourceClass::Uav.to_code()),
        ),
        DxOp::AnnotateHandle => {
            Some(module.resource_properties(creation.operand(Operand::Properties)?)?.is_uav())
        }
        _ => None,
    }
}

/// Whether the value is the handle of a bound resource at a constant register.
fn is_fixed_handle(module: &Module, value: Value, entry: BlockId) -> bool {
    let is_creation = |call: &DxCall<'_>| {
        matches!(call.op, DxOp::CreateHandle | DxOp::CreateHandleFromBinding)
            && call.arguments.iter().all(|argument| argument.as_constant().is_some())
    };
    module.dx_call_of(value).is_some_and(|call| match (call.op, call.arguments) {
        (DxOp::AnnotateHandle, &[handle, Value::Constant(_)]) => {
            module.dx_call_of(handle).is_some_and(|inner| {
                is_creation(&inner) && module.parent_block(inner.id) == Some(entry)
            })
        }
        _ => is_creation(&call),
    })
}
