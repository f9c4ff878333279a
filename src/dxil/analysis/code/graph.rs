//! Which symbols each function names.

use crate::Result;
use crate::ir::{FastSet, FunctionId, Module, Value};
use crate::support::limits::Budget;

/// Finds the globals and functions that a function names, also through constants.
pub(super) struct References<'a> {
    module: &'a Module,
    /// Many functions can share one large constant, which each of them has to walk.
    budget: &'a Budget,
    pending: Vec<Value>,
}

impl<'a> References<'a> {
    pub(super) fn new(module: &'a Module, budget: &'a Budget) -> Self {
        Self { module, budget, pending: Vec::new() }
    }

    pub(super) fn of(&mut self, function: FunctionId) -> Result<Vec<Value>> {
        let module = self.module;
        let leads_on = |value: &&Value| match **value {
            Value::Global(_) | Value::Function(_) => true,
            Value::Constant(id) => !module[id].operands().is_empty(),
            _ => false,
        };
        self.pending
            .extend(module.body(function).flat_map(|id| module.operands(id)).filter(leads_on));
        let (mut seen, mut symbols) = (FastSet::default(), Vec::new());
        while let Some(value) = self.pending.pop() {
            if !seen.insert(value) {
                continue;
            }
            let operands = match value {
                Value::Constant(id) => &module[module[id].operands()],
                Value::Global(id) => module[id].initializer.as_slice(),
                _ => &[],
            };
            self.budget.spend(1 + operands.len())?;
            self.pending.extend(operands.iter().filter(leads_on));
            symbols.extend((!matches!(value, Value::Constant(_))).then_some(value));
        }
        Ok(symbols)
    }
}
