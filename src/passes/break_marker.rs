//! Branches on `dx.break.cond`, a constant zero that no pass may fold.
//!
//! The way that such a branch never takes leads back into its loop. So the block stays in the loop,
//! and a wave operation in it runs among the lanes of one iteration.

use super::pointers::variable_of;
use crate::info::names::BREAK_MARKER;
use crate::ir::{BlockId, Module, Op, Predicate, Value};

/// Where a block goes if it ends in such a branch.
pub(super) fn break_target(module: &Module, block: BlockId) -> Option<BlockId> {
    use Predicate::{Eq, Ne};
    let &[condition] = module.operands(module.terminator(block)?) else { return None };
    let (Op::Compare { predicate: predicate @ (Eq | Ne), .. }, &[loaded, zero]) =
        module.operation(condition)?
    else {
        return None;
    };
    let (Op::Load(_), &[pointer]) = module.operation(loaded)? else { return None };
    let Value::Global(global) = variable_of(module, pointer)? else { return None };
    let is_marker = &module[module[global].symbol.name] == BREAK_MARKER.as_bytes();
    let target = module.successors(block).get(usize::from(predicate == Ne)).copied();
    target.filter(|_| is_marker && module.integer(zero) == Some(0))
}
