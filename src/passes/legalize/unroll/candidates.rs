//! Which loops to unroll, and which blocks to copy with them.

use crate::ir::ops::{DxOp, Operand, Traits};
use crate::ir::{
    BlockId, Cfg, Dominators, FastMap, FastSet, FunctionId, InstructionId, LoopId, Loops, Module,
    Op, Value,
};
use crate::passes::break_marker::break_target;
use crate::passes::clone::Region;
use crate::passes::pointers::variable_of;

/// What the operands that have to become constants are computed from.
#[derive(Default)]
pub(super) struct Needs {
    /// The blocks with a phi that such an operand depends on.
    pub(super) headers: FastSet<BlockId>,
    /// The blocks with such an operand.
    users: Vec<BlockId>,
}

impl Needs {
    pub(super) fn find(module: &Module, function: FunctionId) -> Self {
        let (mut needs, mut pending) = (Self::default(), Vec::new());
        for block in module.blocks_of(function) {
            let before = pending.len();
            module.instructions_of(block).for_each(|id| add_needed(module, id, &mut pending));
            needs.users.extend((pending.len() > before).then_some(block));
        }
        if pending.is_empty() {
            return needs;
        }
        let mut stores = FastMap::<Value, Vec<InstructionId>>::default();
        for id in module.body(function) {
            if let (Op::Store(_), &[pointer, _]) = (module[id].op, module.operands(id)) {
                variable_of(module, pointer)
                    .into_iter()
                    .for_each(|at| stores.entry(at).or_default().push(id));
            }
        }
        let mut seen = FastSet::default();
        while let Some(id) = pending.pop() {
            if !seen.insert(id) {
                continue;
            }
            match module[id].op {
                Op::Phi { blocks } => {
                    needs.headers.extend(module.parent_block(id));
                    // Which value it takes is up to the branches before it.
                    pending.extend(module[blocks].iter().filter_map(|&at| module.terminator(at)));
                }
                Op::Alloca { .. } => {
                    pending.extend(stores.remove(&Value::Instruction(id)).unwrap_or_default())
                }
                _ => {}
            }
            pending
                .extend(module.operands(id).iter().filter_map(|operand| operand.as_instruction()));
        }
        needs
    }

    /// The loop's blocks, and the code after a `break` that has an operand which must be constant.
    /// That code is no part of the loop, since it cannot reach the next iteration.
    pub(super) fn region(
        &self,
        module: &Module,
        cfg: &Cfg,
        dominators: &Dominators<'_>,
        loops: &Loops<'_>,
        id: LoopId,
    ) -> Region {
        let mut blocks = loops.blocks(id);
        let exits = if self.users.is_empty() { Vec::new() } else { loops.exits(module, id) };
        for top in exits.iter().map(|exit| exit.target).filter(|_| exits.len() > 1) {
            let is_below = |block: &BlockId| dominators.dominates(top, *block);
            if cfg.predecessors(top).len() == 1 && self.users.iter().any(is_below) {
                blocks.extend(cfg.reverse_postorder().iter().copied().filter(is_below));
            }
        }
        blocks.sort_by_key(|&block| cfg.rank(block));
        Region::new(blocks)
    }
}

/// Adds the instructions that have to fold for this one to be valid.
fn add_needed(module: &Module, id: InstructionId, needed: &mut Vec<InstructionId>) {
    use DxOp::{Sample, SampleBias, SampleCmp, SampleCmpBias, SampleCmpGrad, SampleCmpLevel};
    use DxOp::{SampleCmpLevelZero, SampleGrad, SampleLevel, TextureLoad};
    let is_handle = || module.struct_name(module[id].ty) == Some(b"dx.types.Handle");
    match (module[id].op, module.dx_call(id)) {
        (Op::Phi { .. } | Op::Select | Op::Load(_), _) if is_handle() => needed.push(id),
        (_, Some(call)) => {
            let has_offsets = matches!(
                call.op,
                Sample
                    | SampleBias
                    | SampleLevel
                    | SampleGrad
                    | SampleCmp
                    | SampleCmpLevelZero
                    | SampleCmpLevel
                    | SampleCmpBias
                    | SampleCmpGrad
                    | TextureLoad
            );
            let parameters = call.op.definition().parameters.iter().zip(call.arguments);
            let constants = parameters.filter(|(parameter, _)| {
                parameter.is_constant || (has_offsets && parameter.operand == Some(Operand::Offset))
            });
            needed.extend(constants.filter_map(|(_, argument)| argument.as_instruction()));
        }
        _ => {}
    }
}

/// How many iterations a loop may have to count as small. The measure is DXC's.
pub(super) fn iterations_if_small(module: &Module, blocks: &[BlockId]) -> usize {
    const MOST_COST: usize = 148;
    /// The test and the branch, which unrolling removes.
    const LOOP_COST: usize = 2;
    /// DXC decides while each use of a resource still makes its own handle.
    const HANDLE_COST: usize = 7;
    let is_handle = |value: &&Value| {
        module.type_of(**value).and_then(|ty| module.struct_name(ty)) == Some(b"dx.types.Handle")
    };
    let cost = |id: InstructionId| match (module[id].op, module.operands(id)) {
        (Op::Branch { .. }, []) | (Op::Phi { .. }, _) => 0,
        // DXC never copies a barrier unasked.
        _ if module.dx_call(id).is_some_and(|call| call.op.is(Traits::BARRIER)) => 2 * MOST_COST,
        (Op::Call { .. }, operands) => {
            operands.len() + HANDLE_COST * operands.iter().filter(is_handle).count()
        }
        _ => 1,
    };
    let size: usize =
        blocks.iter().flat_map(|&block| module.instructions_of(block)).map(cost).sum();
    (MOST_COST / size.saturating_sub(LOOP_COST).max(1)).max(1)
}

/// The branches on `dx.break.cond` that leave the loop, each with its exit. They keep a wave
/// operation within its iteration, which a copy for each iteration does too. One that leaves the
/// outer loop as well is still needed for that.
pub(super) fn wave_breaks(
    module: &Module,
    loops: &Loops<'_>,
    id: LoopId,
) -> FastMap<BlockId, BlockId> {
    let exits = loops.exits(module, id).into_iter();
    let breaks = exits.filter(|exit| {
        loops.innermost(exit.source) == Some(id)
            && loops[id].parent.is_none_or(|parent| loops.contains(parent, exit.target))
            && break_target(module, exit.source) == Some(exit.target)
    });
    breaks.map(|exit| (exit.source, exit.target)).collect()
}

/// A quick test that spares copying most loops whose bound is known only at run time: whether some
/// branch that can end the loop may fold.
pub(super) fn may_have_constant_bound(module: &Module, loops: &Loops<'_>, id: LoopId) -> bool {
    let mut known = FastSet::default();
    for block in loops.blocks(id) {
        for instruction in module.instructions_of(block) {
            let is_known = |value: &Value| match *value {
                Value::Instruction(id) => known.contains(&id),
                Value::Argument(_) => false,
                _ => true,
            };
            let operands = module.operands(instruction);
            let is_boolean = module.integer_width(module[instruction].ty) == Some(1);
            let may_fold = match module[instruction].op {
                Op::Branch { .. } | Op::Switch { .. } if operands.first().is_some_and(is_known) => {
                    if leads_out(module, loops, id, block) {
                        return true;
                    }
                    false
                }
                Op::Phi { .. } | Op::Select => operands.iter().any(is_known),
                Op::Binary { .. } if is_boolean => operands.iter().any(is_known),
                // What has only constant arguments and has not folded yet never will.
                Op::Call { .. }
                    if !operands.iter().any(|it| matches!(it, Value::Instruction(_))) =>
                {
                    false
                }
                _ => operands.iter().all(is_known),
            };
            if may_fold {
                known.insert(instruction);
            }
        }
    }
    false
}

/// Whether an edge from the block leaves the loop, or leads to a branch on `dx.break.cond`.
fn leads_out(module: &Module, loops: &Loops<'_>, id: LoopId, block: BlockId) -> bool {
    let mut targets = module.successors(block).iter();
    targets.any(|&target| !loops.contains(id, target) || break_target(module, target).is_some())
}
