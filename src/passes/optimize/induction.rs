//! The values that a loop's counter takes, where it starts at a constant and has a constant step.

use super::instcombine::{mirrored, opposite};
use super::interval::Interval;
use crate::ir::{BinaryOp, BlockId, Cfg, Dominators, InstructionId, Module, Op, Predicate, Value};
use crate::passes::edit::all_ones;

/// `None` unless the phi is such a counter, and the loop tests it at its top or its bottom.
pub(super) fn counter_interval(
    module: &Module,
    cfg: &Cfg,
    dominators: &Dominators<'_>,
    phi: InstructionId,
) -> Option<Interval> {
    let (counter, header) = (Value::Instruction(phi), module.parent_block(phi)?);
    let width = module.integer_width(module[phi].ty)?;
    let &[one, other] = module.operands(phi) else { return None };
    let start = module.integer(one).or(module.integer(other))?;
    let (latch, next) = module.incoming(phi).find(|(_, value)| value.as_constant().is_none())?;
    let step = match module.operation(next)? {
        (Op::Binary { op, .. }, &[from, by]) if from == counter => match op {
            BinaryOp::Add => module.integer(by)?,
            BinaryOp::Sub => module.integer(by)?.wrapping_neg() & all_ones(width),
            _ => return None,
        },
        _ => return None,
    };
    let is_only_way = |body| cfg.predecessors(body).len() == 1 && dominators.dominates(body, latch);
    let at_top = staying(module, header, is_only_way, counter, width);
    let (bottom, back) = match (cfg.predecessors(latch), module.jump_target(latch)) {
        (&[before], Some(_)) => (before, latch),
        _ => (latch, header),
    };
    let at_bottom = || staying(module, bottom, |target| target == back, next, width);
    at_top.or_else(|| Some(at_bottom()?.minus(step)))?.counted(start, step)
}

/// The values of `tested` with which the branch of `block` may take its one target that `stays`.
fn staying(
    module: &Module,
    block: BlockId,
    stays: impl Fn(BlockId) -> bool,
    tested: Value,
    width: u32,
) -> Option<Interval> {
    use Predicate::{Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
    let (condition, [if_true, if_false]) = module.conditional_branch(block)?;
    // The walk has not come to the test yet, so it may still be negated.
    let (condition, targets) = match module.negation_of(condition) {
        Some(inner) => (inner, [if_false, if_true]),
        None => (condition, [if_true, if_false]),
    };
    let (Op::Compare { predicate, .. }, &[left, right]) = module.operation(condition)? else {
        return None;
    };
    let predicate = match targets.map(stays) {
        [true, false] => predicate,
        [false, true] => opposite(predicate)?,
        _ => return None,
    };
    let (predicate, bound) = match [left, right].map(|side| side == tested) {
        [true, _] => (predicate, right),
        [_, true] => (mirrored(predicate), left),
        _ => return None,
    };
    // A bound that is not known is taken to be the one that lets the most values stay.
    let bound = match (module.integer(bound), predicate) {
        (Some(constant), _) => constant,
        (_, Ult | Ule) => all_ones(width),
        (_, Ugt | Uge) => 0,
        (_, Slt | Sle) => all_ones(width) >> 1,
        (_, Sgt | Sge) => 1 << (width - 1),
        _ => return None,
    };
    Interval::satisfying(predicate, bound, width)
}
