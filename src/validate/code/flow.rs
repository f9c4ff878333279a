//! Control flow within a function: loops have one entry and an exit, and a node's record is
//! not used once it is complete.

use super::scope::Scope;
use crate::ir::ops::DxOp;
use crate::ir::{
    BlockId, Cfg, Dominators, DxCall, FastMap, FunctionId, InstructionId, Loops, Module, Value,
};
use crate::validate::Rule;

pub(super) fn completes_record(call: DxCall<'_>) -> bool {
    call.op == DxOp::OutputComplete
}

pub(super) fn check(scope: &Scope<'_>, function: FunctionId, completes_records: bool) {
    let module = scope.module;
    if !completes_records && !may_have_cycle(module, function) {
        return;
    }
    let cfg = Cfg::new(module, function);
    let dominators = Dominators::new(&cfg);
    let loops = Loops::new(&cfg, &dominators);
    if let Some((source, _)) = loops.irreducible_edge() {
        let message = "this branch closes a cycle that has more than one entry";
        return scope.fault(Rule::FlowReducible, module.terminator(source), message);
    }
    // DXC looks only at the outermost loops.
    for (_, endless) in loops.iter().filter(|(_, each)| each.parent.is_none() && !each.has_exit) {
        scope.fault(
            Rule::FlowDeadLoop,
            endless.header,
            "no branch leaves the loop that starts here",
        );
    }
    if completes_records {
        check_completed_records(scope, &cfg, &dominators);
    }
}

/// Blocks' handles are ordered, so every cycle has an edge that does not go up in that order.
fn may_have_cycle(module: &Module, function: FunctionId) -> bool {
    let goes_back = |block: BlockId| module.successors(block).iter().any(|&target| target <= block);
    module.blocks_of(function).any(goes_back)
}

/// In preorder, what a call dominates is the run of instructions from it to the end of its span.
fn check_completed_records(scope: &Scope<'_>, cfg: &Cfg, dominators: &Dominators<'_>) {
    let module = scope.module;
    let completed_by =
        |id| module.dx_call(id).filter(|&call| completes_record(call))?.arguments.first();
    let mut completions: FastMap<Value, Completion> = FastMap::default();
    for block in dominators.preorder() {
        let span = dominators.span(block);
        for id in module.instructions_of(block) {
            let is_complete =
                |record| completions.get(record).is_some_and(|by| span.start < by.span_end);
            if module.operands(id).iter().any(is_complete) {
                scope.fault(Rule::InstrNodeRecordHandleUseAfterComplete, id, USED_AFTER_COMPLETION);
            } else if let Some(&record) = completed_by(id) {
                completions.insert(record, Completion { call: id, span_end: span.end });
            }
        }
    }

    // In LLVM every instruction dominates those that control cannot reach, even earlier ones.
    let unreached =
        || cfg.unreachable_blocks().iter().flat_map(|&block| module.instructions_of(block));
    for id in unreached() {
        if let Some(&record) = completed_by(id) {
            completions.entry(record).or_insert(Completion { call: id, span_end: 0 });
        }
    }
    for id in unreached() {
        let is_complete = |record| completions.get(record).is_some_and(|by| by.call != id);
        if module.operands(id).iter().any(is_complete) {
            scope.fault(Rule::InstrNodeRecordHandleUseAfterComplete, id, USED_AFTER_COMPLETION);
        }
    }
}

const USED_AFTER_COMPLETION: &str = "it uses a record after OutputComplete on that record";

/// A call of `OutputComplete`, and where the blocks that it dominates end in preorder.
struct Completion {
    call: InstructionId,
    span_end: usize,
}
