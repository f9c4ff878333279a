//! Which functions call which.

use std::collections::VecDeque;

use super::adjacency::Adjacency;
use crate::ir::{FunctionId, InstructionId, Module};

/// A call of a function that has a body.
#[derive(Clone, Copy)]
pub(crate) struct Call {
    pub(crate) id: InstructionId,
    pub(crate) caller: FunctionId,
    pub(crate) callee: FunctionId,
}

/// It may have cycles.
pub(crate) struct CallGraph {
    /// By caller, in the order of its code.
    calls: Adjacency<Call>,
}

/// What a depth-first walk along the calls has met.
#[derive(Default)]
pub(crate) struct CallWalk {
    /// Each function after those that it calls, except around a cycle.
    pub(crate) postorder: Vec<FunctionId>,
    /// The calls that close a cycle.
    pub(crate) recursive_calls: Vec<Call>,
    /// The functions around the first of those, with the first again at the end.
    pub(crate) first_cycle: Vec<FunctionId>,
}

impl CallGraph {
    pub(crate) fn new(module: &Module) -> Self {
        let calls = module.functions.ids().flat_map(|caller| {
            let calls = module
                .body(caller)
                .filter_map(move |id| Some(Call { id, caller, callee: module.call(id)?.0 }));
            calls.filter(|call| module[call.callee].is_definition)
        });
        Self::of_calls(module, &Vec::from_iter(calls))
    }

    /// For a caller that has walked the code already.
    pub(crate) fn of_calls(module: &Module, calls: &[Call]) -> Self {
        let pairs = calls.iter().map(|call| (call.caller.index(), *call));
        Self { calls: Adjacency::new(module.functions.len(), pairs) }
    }

    pub(crate) fn calls_in(&self, caller: FunctionId) -> &[Call] {
        self.calls.of(caller.index())
    }

    pub(crate) fn walk(&self, roots: impl IntoIterator<Item = FunctionId>) -> CallWalk {
        let (mut is_seen, mut is_on_path) =
            (vec![false; self.calls.node_count()], vec![false; self.calls.node_count()]);
        let (mut walk, mut path) = (CallWalk::default(), Vec::new());
        for root in roots {
            let mut next = Some(root);
            loop {
                if let Some(function) = next.take().filter(|function| !is_seen[function.index()]) {
                    (is_seen[function.index()], is_on_path[function.index()]) = (true, true);
                    path.push((function, self.calls_in(function).iter()));
                }
                let Some((caller, rest)) = path.last_mut() else { break };
                match rest.next() {
                    Some(&call) if is_on_path[call.callee.index()] => {
                        if walk.recursive_calls.is_empty() {
                            let cycle = path
                                .iter()
                                .map(|&(caller, _)| caller)
                                .skip_while(|&at| at != call.callee);
                            walk.first_cycle = cycle.chain([call.callee]).collect();
                        }
                        walk.recursive_calls.push(call);
                    }
                    Some(call) => next = Some(call.callee),
                    None => {
                        is_on_path[caller.index()] = false;
                        walk.postorder.push(*caller);
                        path.pop();
                    }
                }
            }
        }
        walk
    }
}

/// The call graph turned around, to pass facts from callees to their callers.
pub(crate) struct Callers {
    callers: Adjacency<usize>,
    /// Callees first, so that without recursion each is visited once.
    order: Vec<usize>,
}

impl Callers {
    pub(crate) fn new(graph: &CallGraph) -> Self {
        let functions = (0..graph.calls.node_count()).map(FunctionId::new);
        let calls = functions.clone().flat_map(|caller| graph.calls_in(caller));
        let mut pairs =
            Vec::from_iter(calls.map(|call| (call.callee.index(), call.caller.index())));
        pairs.sort_unstable();
        pairs.dedup();
        let walk = if pairs.is_empty() { CallWalk::default() } else { graph.walk(functions) };
        let order = walk.postorder.into_iter().map(FunctionId::index).collect();
        Self { callers: Adjacency::new(graph.calls.node_count(), pairs.into_iter()), order }
    }

    /// Merges each function's value into those of all that reach it. `merge` must only add, so
    /// that a value changes a bounded number of times even around a cycle.
    pub(crate) fn spread_to_callers<T: Copy + PartialEq>(
        &self,
        values: &mut [T],
        merge: impl Fn(T, T) -> T,
    ) {
        let mut queue: VecDeque<_> = self.order.iter().copied().collect();
        let mut is_queued = vec![true; values.len()];
        while let Some(callee) = queue.pop_front() {
            is_queued[callee] = false;
            for &caller in self.callers.of(callee) {
                let merged = merge(values[caller], values[callee]);
                if std::mem::replace(&mut values[caller], merged) != merged && !is_queued[caller] {
                    is_queued[caller] = true;
                    queue.push_back(caller);
                }
            }
        }
    }
}
