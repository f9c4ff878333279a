//! Removes the functions and globals that nothing reaches.

use super::resources::{self, ResourceRules};
use crate::Result;
use crate::dxil::analysis::Analysis;
use crate::ir::{FastSet, FunctionId, Linkage, Module, Value};
use crate::passes::Passes;

const TYPE_ANNOTATIONS: &str = "dx.typeAnnotations";
/// The tag of the node in which each function is followed by its annotation.
const FUNCTION_ANNOTATIONS: u64 = 1;

pub(crate) fn definitions(module: &Module) -> impl Iterator<Item = FunctionId> {
    module.functions.ids().filter(|&function| module.entry_block(function).is_some())
}

/// The functions that Direct3D calls: those of the entries, and their patch-constant functions.
pub(crate) fn entry_functions(module: &Module, analysis: &Analysis) -> Vec<FunctionId> {
    let hulls = analysis.info.entries.iter().filter_map(|entry| entry.hull.as_ref());
    let names = FastSet::from_iter(hulls.map(|hull| hull.patch_constant_function.as_bytes()));
    let patch_constants =
        definitions(module).filter(|&id| names.contains(module.function_name(id)));
    analysis.entry_functions.iter().flatten().copied().chain(patch_constants).collect()
}

/// Resources are finalized on the way, once it is known which functions stay.
pub(crate) fn remove_unused(
    module: &mut Module,
    analysis: &mut Analysis,
    passes: Passes,
    rules: ResourceRules,
) -> Result<()> {
    let is_library = analysis.info.is_library();
    let stays = |&id: &FunctionId| {
        let is_internal = matches!(module[id].symbol.linkage, Linkage::Internal | Linkage::Private);
        passes == Passes::Tidy || (is_library && !is_internal)
    };
    let functions = definitions(module).filter(stays).chain(entry_functions(module, analysis));
    // Such as `llvm.used`, and the list of a library's constructors.
    let lists =
        module.globals.ids().filter(|&id| module[module[id].symbol.name].starts_with(b"llvm."));
    let mut reached = FastSet::default();
    reach(module, functions.map(Value::Function).chain(lists.map(Value::Global)), &mut reached);

    let is_reached = |&id: &FunctionId| reached.contains(&Value::Function(id));
    let functions = Vec::from_iter(definitions(module).filter(is_reached));
    resources::finalize(module, analysis, &functions, &mut reached, rules)?;
    reach(module, analysis.symbols.iter().flatten().copied(), &mut reached);

    drop_annotations(module, &reached);
    let renumbering = module.retain_symbols(|_, symbol| reached.contains(&symbol));
    for symbol in analysis.symbols.iter_mut().flatten() {
        *symbol = renumbering.of(*symbol);
    }
    for function in analysis.entry_functions.iter_mut().flatten() {
        if let Value::Function(new) = renumbering.of(Value::Function(*function)) {
            *function = new;
        }
    }
    Ok(())
}

/// Adds the symbols and compound constants that `roots` name, directly or not.
fn reach(module: &Module, roots: impl Iterator<Item = Value>, reached: &mut FastSet<Value>) {
    let mut pending = Vec::from_iter(roots.filter(|&root| reached.insert(root)));
    // Most operands that lead on are callees, which repeat.
    let mut is_met = vec![false; module.functions.len()];
    while let Some(value) = pending.pop() {
        let mut visit = |operands: &[Value]| {
            let leads_on = |operand: &Value| match *operand {
                Value::Global(_) => true,
                Value::Function(id) => !std::mem::replace(&mut is_met[id.index()], true),
                Value::Constant(id) => !module[id].operands().is_empty(),
                _ => false,
            };
            let operands = operands.iter().copied().filter(leads_on);
            pending.extend(operands.filter(|&operand| reached.insert(operand)));
        };
        match value {
            Value::Function(id) => module.body(id).for_each(|user| visit(module.operands(user))),
            Value::Global(id) => visit(module[id].initializer.as_slice()),
            Value::Constant(id) => visit(&module[module[id].operands()]),
            _ => {}
        }
    }
}

/// Takes the functions that go out of `dx.typeAnnotations`, where `null` is not allowed.
fn drop_annotations(module: &mut Module, reached: &FastSet<Value>) {
    let Some(nodes) = module.named_metadata(TYPE_ANNOTATIONS) else { return };
    let mut nodes = Vec::from_iter(nodes.iter().flatten().copied());
    for node in &mut nodes {
        let Some([Some(tag), pairs @ ..]) = module.metadata_tuple(*node) else { continue };
        if module.metadata_integer(*tag) == Some(FUNCTION_ANNOTATIONS) {
            let kept = pairs.chunks(2).filter(|pair| {
                let function = pair[0].and_then(|function| module.metadata_value(function));
                function.is_some_and(|function| reached.contains(&function))
            });
            let operands = Vec::from_iter([Some(*tag)].into_iter().chain(kept.flatten().copied()));
            *node = module.intern_metadata_tuple(&operands);
        }
    }
    module.set_named_metadata(TYPE_ANNOTATIONS, &nodes);
}
