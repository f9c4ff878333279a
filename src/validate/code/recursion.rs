//! No function that can run may call itself, however indirectly.

use super::scope::Scope;
use crate::ir::{Function, FunctionId, InstructionId, Linkage, Module, SideTable};
use crate::support::terminal::Escaped;
use crate::validate::Rule;

/// Returns the functions that an entry reaches. In a library, all that it exports count as entries.
pub(super) fn check<'a>(scope: &'a Scope<'a>) -> SideTable<Function, bool> {
    let module = scope.module;
    let mut search =
        Search { scope, is_reached: SideTable::default(), is_running: SideTable::default() };
    let defined = || module.functions.ids().filter(|&function| module[function].is_definition);
    let is_entry = |&function: &FunctionId| match scope.info.is_library() {
        true => !matches!(module[function].symbol.linkage, Linkage::Internal | Linkage::Private),
        false => scope.entry_place(function).is_some(),
    };
    defined().filter(is_entry).for_each(|entry| search.visit(entry));
    let reached = search.is_reached.clone();
    if !scope.info.is_library() {
        defined()
            .filter(|&function| !scope.hulls_of(function).is_empty())
            .for_each(|function| search.visit(function));
    }
    reached
}

struct Search<'a> {
    scope: &'a Scope<'a>,
    is_reached: SideTable<Function, bool>,
    /// Whether it is on the path from the root.
    is_running: SideTable<Function, bool>,
}

/// The calls of functions with bodies, each with its callee.
fn calls(module: &Module, caller: FunctionId) -> impl Iterator<Item = (InstructionId, FunctionId)> {
    let calls = module.body(caller).filter_map(|id| Some((id, module.call(id)?.0)));
    calls.filter(|&(_, callee)| module[callee].is_definition)
}

impl Search<'_> {
    /// A depth-first search, on a stack of its own.
    fn visit(&mut self, root: FunctionId) {
        let module = self.scope.module;
        let mut path = Vec::new();
        let mut next = Some(root);
        loop {
            if let Some(function) = next.take().filter(|&function| !self.is_reached[function]) {
                (self.is_reached[function], self.is_running[function]) = (true, true);
                path.push((function, calls(module, function)));
            }
            let Some((caller, remaining)) = path.last_mut() else { return };
            match remaining.next() {
                Some((call, callee)) if self.is_running[callee] => {
                    let name = module.text(module[callee].symbol.name);
                    self.scope.fault(
                        Rule::FlowNoRecursion,
                        call,
                        format_args!("this call leads back to @{}", Escaped(&name)),
                    );
                }
                Some((_, callee)) => next = Some(callee),
                None => {
                    self.is_running[*caller] = false;
                    path.pop();
                }
            }
        }
    }
}
