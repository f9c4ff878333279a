//! Removes the cases of a `switch` that its selector never has.

use super::value_range::Estimator;
use crate::ir::{BlockId, InstructionId, Module, Op, Value};

/// What is left of a `switch`.
pub(super) struct LiveCases {
    /// The selector, then the cases.
    operands: Vec<Value>,
    /// The default, then one for each case.
    targets: Vec<BlockId>,
}

impl LiveCases {
    /// `None` if no case is found to be dead.
    pub(super) fn of(estimator: &Estimator<'_>, switch: InstructionId) -> Option<Self> {
        let module = estimator.module;
        let (Op::Switch { targets }, &[selector, ref cases @ ..]) =
            (module[switch].op, module.operands(switch))
        else {
            return None;
        };
        let (&default, targets) = module[targets].split_first()?;
        let width = module.integer_width(module.type_of(selector)?)?;
        let (bounds, constants) =
            (estimator.bounds(selector, width), estimator.constants(selector));
        let is_live = |case: u64| match &constants {
            Some(constants) => constants.contains(&case),
            None => bounds.has_bits_of(case),
        };
        let mut live = Vec::from_iter(cases.iter().copied().zip(targets.iter().copied()));
        live.retain(|&(case, _)| module.integer(case).is_none_or(is_live));
        // Where each value has a case, the default is dead and the last case takes its place.
        let is_covered = constants.is_some_and(|constants| constants.len() == live.len());
        let default = if is_covered { live.pop()?.1 } else { default };
        let (mut operands, mut targets) = (vec![selector], vec![default]);
        for (case, target) in live {
            operands.push(case);
            targets.push(target);
        }
        (operands.len() <= cases.len()).then_some(Self { operands, targets })
    }

    /// The phis of the targets that it loses are left as they are.
    pub(super) fn apply(self, module: &mut Module, switch: InstructionId) {
        module[switch].op = Op::Switch { targets: module.add_list(self.targets) };
        module[switch].operands = module.add_list(self.operands);
    }
}
