//! Which functions call which, and which symbols each one names.

use std::collections::VecDeque;

use crate::Result;
use crate::ir::{FastSet, FunctionId, Module, Value};
use crate::support::limits::Budget;

pub(super) struct Call {
    pub(super) caller: FunctionId,
    pub(super) callee: FunctionId,
}

/// The calls between defined functions. It may have cycles.
pub(super) struct CallGraph {
    callers: Vec<Vec<usize>>,
    /// Callees come before their callers, except around a cycle.
    order: Vec<usize>,
}

impl CallGraph {
    /// The calls of one caller must stand together.
    pub(super) fn new(module: &Module, calls: &[Call]) -> Self {
        let mut callers = vec![Vec::new(); module.functions.len()];
        let mut waiting_for = vec![0usize; callers.len()];
        for Call { caller, callee } in calls {
            let known = &mut callers[callee.index()];
            if known.last() != Some(&caller.index()) {
                known.push(caller.index());
                waiting_for[caller.index()] += 1;
            }
        }
        let mut order: Vec<_> =
            (0..callers.len()).filter(|&function| waiting_for[function] == 0).collect();
        let mut done = 0;
        while let Some(&callee) = order.get(done) {
            done += 1;
            for &caller in &callers[callee] {
                waiting_for[caller] -= 1;
                order.extend((waiting_for[caller] == 0).then_some(caller));
            }
        }
        order.extend((0..callers.len()).filter(|&function| waiting_for[function] != 0));
        Self { callers, order }
    }

    /// Merges each function's value into those of all that reach it. `merge` must only add, so
    /// that a value changes a bounded number of times even around a cycle.
    pub(super) fn spread_to_callers<T: Copy + PartialEq>(
        &self,
        values: &mut [T],
        merge: impl Fn(T, T) -> T,
    ) {
        let mut queue: VecDeque<_> = self.order.iter().copied().collect();
        let mut is_queued = vec![true; values.len()];
        while let Some(callee) = queue.pop_front() {
            is_queued[callee] = false;
            for &caller in &self.callers[callee] {
                let merged = merge(values[caller], values[callee]);
                if std::mem::replace(&mut values[caller], merged) != merged && !is_queued[caller] {
                    is_queued[caller] = true;
                    queue.push_back(caller);
                }
            }
        }
    }
}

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
