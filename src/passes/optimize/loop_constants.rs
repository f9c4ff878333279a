//! Finds the variables of loops that keep the constant that they start with.
//!
//! Folding cannot, since such a phi depends on itself. So, as in sparse conditional constant
//! propagation, each is assumed to be constant until a sweep over the code shows that it is not.

use smallvec::SmallVec;

use super::constant_fold::{Accuracy, fold, taken_target};
use crate::ir::{
    BinaryOp, BlockId, Cfg, FastMap, FastSet, FunctionId, InstructionId, Module, Op, Value,
};

/// Each sweep refutes the variables that depend on those that the last one refuted.
const MOST_SWEEPS: usize = 6;

/// Tells whether it replaced a phi.
pub(crate) fn fold_loop_constants(module: &mut Module, function: FunctionId) -> bool {
    let cfg = Cfg::new(module, function);
    let headers = cfg.reverse_postorder().iter().filter(|&&block| cfg.is_loop_header(block));
    let phis = headers.flat_map(|&header| module.phis(header));
    let mut assumed = Vec::from_iter(phis.filter(|&phi| may_keep_its_start(module, phi)));
    for _ in 0..MOST_SWEEPS {
        let Some(sweep) = Sweep::run(module, &cfg, &assumed) else { break };
        let count = assumed.len();
        assumed.retain(|&phi| sweep.is_consistent(module, phi));
        if assumed.len() == count {
            let constants = assumed.iter().filter_map(|phi| Some((*phi, *sweep.known.get(phi)?)));
            let constants = Vec::from_iter(constants);
            if constants.is_empty() {
                break;
            }
            constants.into_iter().for_each(|(phi, constant)| module.replace(phi, constant));
            module.resolve_aliases(function);
            return true;
        }
    }
    false
}

/// Most variables are counters and sums, which it spares the sweeps.
fn may_keep_its_start(module: &Module, phi: InstructionId) -> bool {
    let op_of = |&value: &Value| module.operation(value).map(|(op, _)| op);
    let is_sum = |value| matches!(op_of(value), Some(Op::Binary { op: BinaryOp::Add, .. }));
    // An inner loop may start from an outer one's variable.
    let may_be_constant = |value: &Value| {
        value.as_constant().is_some() || matches!(op_of(value), Some(Op::Phi { .. }))
    };
    let values = module.operands(phi);
    module.is_number(module[phi].ty)
        && values.iter().any(may_be_constant)
        && !values.iter().any(is_sum)
}

/// What follows from the assumptions.
#[derive(Default)]
struct Sweep {
    known: FastMap<InstructionId, Value>,
    /// Each block that runs, with its one target if its branch is decided.
    reached: FastMap<BlockId, Option<BlockId>>,
}

impl Sweep {
    /// `None` if nothing is assumed, or if a loop is entered other than by its header.
    fn run(module: &mut Module, cfg: &Cfg, assumed: &[InstructionId]) -> Option<Self> {
        let assumed = Some(FastSet::from_iter(assumed)).filter(|phis| !phis.is_empty())?;
        let (mut sweep, mut skipped) = (Self::default(), Vec::new());
        for &block in cfg.reverse_postorder() {
            if !sweep.is_entered(cfg, block) {
                skipped.push(block);
                continue;
            }
            let is_header = cfg.is_loop_header(block);
            let mut next = module.first_instruction(block);
            while let Some(id) = next {
                next = module.next_instruction(id);
                let value = match module[id].op {
                    Op::Phi { .. } if is_header && !assumed.contains(&id) => None,
                    Op::Phi { .. } => sweep.incoming_constant(module, id),
                    op if op.is_terminator() => {
                        sweep
                            .reached
                            .insert(block, taken_target(module, op, &sweep.operands(module, id)));
                        None
                    }
                    _ => sweep.folded(module, id),
                };
                sweep.known.extend(value.map(|value| (id, value)));
            }
        }
        (!skipped.iter().any(|&block| sweep.is_entered(cfg, block))).then_some(sweep)
    }

    fn is_taken(&self, source: BlockId, target: BlockId) -> bool {
        self.reached.get(&source).is_some_and(|only| only.is_none_or(|only| only == target))
    }

    fn is_entered(&self, cfg: &Cfg, block: BlockId) -> bool {
        let sources = cfg.predecessors(block);
        sources.is_empty() || sources.iter().any(|&source| self.is_taken(source, block))
    }

    fn value(&self, value: Value) -> Value {
        value.as_instruction().and_then(|id| self.known.get(&id)).copied().unwrap_or(value)
    }

    fn operands(&self, module: &Module, id: InstructionId) -> SmallVec<[Value; 8]> {
        module.operands(id).iter().map(|&operand| self.value(operand)).collect()
    }

    /// The constant that a phi gets by all the edges that are taken so far.
    fn incoming_constant(&self, module: &Module, phi: InstructionId) -> Option<Value> {
        let block = module.parent_block(phi)?;
        let taken = module.incoming(phi).filter(|&(source, _)| self.is_taken(source, block));
        let mut values = taken.map(|(_, value)| self.value(value));
        let first = values.next().filter(|&first| is_defined_constant(module, first))?;
        values.all(|other| other == first).then_some(first)
    }

    fn folded(&self, module: &mut Module, id: InstructionId) -> Option<Value> {
        let is_known = |operand: &Value| self.value(*operand) != *operand;
        let (op, ty) = (module[id].op, module[id].ty);
        (module.operands(id).iter().any(is_known) && module.is_number(ty)).then_some(())?;
        let (operands, accuracy) = (self.operands(module, id), Accuracy::of(module, id));
        fold(module, op, ty, &operands, accuracy).filter(|&it| is_defined_constant(module, it))
    }

    /// Whether the edges back to the header bring what the phi was assumed to be.
    fn is_consistent(&self, module: &Module, phi: InstructionId) -> bool {
        self.known.get(&phi).is_none_or(|&start| self.incoming_constant(module, phi) == Some(start))
    }
}

fn is_defined_constant(module: &Module, value: Value) -> bool {
    value.as_constant().is_some() && !module.is_undef(value)
}
