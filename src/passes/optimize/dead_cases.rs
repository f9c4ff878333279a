//! Removes the cases of a `switch` that its selector never has.

use super::value_range::{Context, Estimator, Flow};
use crate::ir::{InstructionId, Module, Op};

/// `None` if it leaves the terminator as it is. The phis of the targets that it loses stay as they are.
pub(super) fn remove_dead_cases(module: &mut Module, terminator: InstructionId) -> Option<()> {
    let (Op::Switch { targets }, &[selector, ref cases @ ..]) =
        (module[terminator].op, module.operands(terminator))
    else {
        return None;
    };
    let (&default, targets) = module[targets].split_first()?;
    let width = module.integer_width(module.type_of(selector)?)?;
    // Without the guards, since DXC keeps a case, and its resources, that only they rule out.
    let estimator = Estimator { module, context: Context { group_size: None, flow: Flow::Phis } };
    let (bounds, constants) = (estimator.bounds(selector, width), estimator.constants(selector));
    let is_live = |case: u64| match &constants {
        Some(constants) => constants.contains(&case),
        None => bounds.has_bits_of(case),
    };
    let mut live = Vec::from_iter(cases.iter().copied().zip(targets.iter().copied()));
    live.retain(|&(case, _)| module.integer(case).is_none_or(is_live));
    // Where each value has a case, the default is dead and the last case takes its place.
    let is_covered = constants.is_some_and(|constants| constants.len() == live.len());
    let default = if is_covered { live.pop()?.1 } else { default };
    if live.len() == cases.len() {
        return None;
    }
    let (operands, targets): (Vec<_>, Vec<_>) =
        [(selector, default)].into_iter().chain(live).unzip();
    module[terminator].op = Op::Switch { targets: module.add_list(targets) };
    module[terminator].operands = module.add_list(operands);
    Some(())
}
