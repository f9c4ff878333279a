//! No function that can run may call itself, however indirectly.

use super::scope::Scope;
use crate::ir::{CallGraph, Function, FunctionId, Linkage, SideTable};
use crate::support::terminal::Escaped;
use crate::validate::Rule;

/// Returns the functions that an entry reaches. In a library, all that it exports count as entries.
pub(super) fn check<'a>(scope: &'a Scope<'a>) -> SideTable<Function, bool> {
    let module = scope.module;
    let defined = || module.functions.ids().filter(|&function| module[function].is_definition);
    let is_entry = |&function: &FunctionId| match scope.info.is_library() {
        true => !matches!(module[function].symbol.linkage, Linkage::Internal | Linkage::Private),
        false => scope.entry_place(function).is_some(),
    };
    let (graph, mut is_reached) = (CallGraph::new(module), SideTable::default());
    let walk = graph.walk(defined().filter(is_entry));
    walk.postorder.iter().for_each(|&function| is_reached[function] = true);

    let computes_patch_constants =
        |&function: &FunctionId| !scope.info.is_library() && !scope.hulls_of(function).is_empty();
    let others = graph.walk(defined().filter(computes_patch_constants)).recursive_calls;
    for call in
        walk.recursive_calls.iter().chain(others.iter().filter(|call| !is_reached[call.caller]))
    {
        let name = module.text(module[call.callee].symbol.name);
        scope.fault(
            Rule::FlowNoRecursion,
            call.id,
            format_args!("this call leads back to @{}", Escaped(&name)),
        );
    }
    is_reached
}
