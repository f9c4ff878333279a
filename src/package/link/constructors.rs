//! The functions that give a library's static variables their values.
//!
//! An entry starts the statics of its own library itself. It has to call the constructors of the
//! other libraries whose code it reaches.

use super::import::Imported;
use crate::info::names::CONSTRUCTORS;
use crate::ir::{
    CallGraph, ConstantKind, FastSet, FunctionId, Linkage, Module, Op, Position, Type, Value,
};

const DEFAULT_PRIORITY: u64 = 65535;

pub(super) fn call_from(module: &mut Module, imported: &Imported, entries: &[FunctionId]) {
    if imported.constructors.iter().all(Vec::is_empty) {
        return;
    }
    let graph = CallGraph::new(module);
    let void = module.intern_type(Type::Void);
    // Hull shaders can have one patch-constant function.
    let mut seen = FastSet::default();
    for &entry in entries.iter().filter(|&&entry| seen.insert(entry)) {
        let Some(start) = module.entry_block(entry) else { continue };
        for constructor in needed_by(entry, &graph, imported).into_iter().rev() {
            module.emit(
                Position::Start(start),
                Op::PLAIN_CALL,
                void,
                [Value::Function(constructor)],
            );
        }
    }
}

/// A constructor can call into yet another library, whose own then comes before it.
fn needed_by(entry: FunctionId, graph: &CallGraph, imported: &Imported) -> Vec<FunctionId> {
    let mut needed = Vec::new();
    loop {
        let reached = graph.walk(needed.iter().copied().chain([entry])).postorder;
        let mut seen = FastSet::from_iter(imported.origins.get(&entry));
        let libraries = reached.iter().filter_map(|function| imported.origins.get(function));
        let libraries = libraries.filter(|&library| seen.insert(library));
        let found = Vec::from_iter(libraries.flat_map(|&at| &imported.constructors[at]).copied());
        if found.len() == needed.len() {
            return found;
        }
        needed = found;
    }
}

/// Writes `llvm.global_ctors`, for whoever links the new library.
pub(super) fn list(module: &mut Module, imported: &Imported) {
    let constructors = imported.constructors.concat();
    let Some(&first) = constructors.first() else { return };
    let priority = module.intern_integer(32, DEFAULT_PRIORITY);
    let byte = module.intern_type(Type::Integer(8));
    let data = module.intern_type(Type::Pointer { pointee: byte, address_space: 0 });
    let fields = [module.intern_type(Type::Integer(32)), module[first].pointer_type, data];
    let fields = module.add_list(fields);
    let element = module.intern_type(Type::Struct { name: None, packed: false, fields });
    let no_data = module.intern_constant(data, ConstantKind::Null);
    let rows = Vec::from_iter(constructors.into_iter().map(|function| {
        let members = module.add_list([priority, Value::Function(function), no_data]);
        module.intern_constant(element, ConstantKind::Aggregate(members))
    }));
    let ty = module.intern_type(Type::Array { element, length: rows.len() as u64 });
    let (list, rows) = (module.add_global(CONSTRUCTORS, ty, 0), module.add_list(rows));
    module[list].symbol.linkage = Linkage::Appending;
    module[list].initializer = Some(module.intern_constant(ty, ConstantKind::Aggregate(rows)));
}
