//! What each function refers to: a library's table of functions, and group-shared memory.

use super::CodeFacts;
use super::graph::References;
use crate::dxil::analysis::declared::utf8;
use crate::dxil::analysis::{GROUP_SHARED, size_of_global};
use crate::info::LibraryFunction;
use crate::ir::{FunctionId, GlobalId, Linkage, Module, Value};
use crate::support::limits::{self, Budget};
use crate::{ModuleInfo, Result};

/// For each global variable that is group-shared, the functions that name it.
struct GroupSharedUsers(Vec<Vec<FunctionId>>);

impl GroupSharedUsers {
    fn new(module: &Module) -> Self {
        Self(vec![Vec::new(); module.globals.len()])
    }

    fn add(&mut self, module: &Module, global: GlobalId, user: FunctionId) {
        if module[global].address_space == GROUP_SHARED {
            self.0[global.index()].push(user);
        }
    }
}

impl CodeFacts<'_> {
    /// Fills in a library's functions and imports.
    pub(crate) fn describe_library(&self, info: &mut ModuleInfo) -> Result<()> {
        let module = self.module;
        self.mark_atomics(info);
        let budget = budget(module);
        let mut references = References::new(module, &budget);
        let mut users = GroupSharedUsers::new(module);
        let mut functions = Vec::new();
        for id in definitions(module) {
            let needs = self.needs(id);
            let mut function = LibraryFunction {
                features: needs.flags.features(),
                stages: needs.stages,
                min_shader_model: needs.model,
                ..LibraryFunction::new(utf8(module.function_name(id), "a function's name")?)
            };
            for symbol in references.of(id)? {
                let resources = self.handles.resources_of(symbol);
                budget.spend(size_of_val(resources))?;
                function.resources.extend(resources);
                match symbol {
                    Value::Function(callee) if is_import(module, callee) => {
                        function.imports.push(callee.index());
                    }
                    Value::Global(global) => users.add(module, global, id),
                    _ => {}
                }
            }
            function.resources.sort_unstable();
            functions.push(function);
        }

        let bytes = self.sum_group_shared(&users, &self.is_entry)?;
        for (id, function) in definitions(module).zip(&mut functions) {
            function.group_shared_bytes = bytes[id.index()];
        }
        info.imports = number_imports(module, &mut functions)?;
        info.functions = functions;
        Ok(())
    }

    /// For each function that `is_wanted`, the group-shared memory that it and its callees use.
    pub(crate) fn group_shared_bytes(&self, is_wanted: &[bool]) -> Result<Vec<u32>> {
        let module = self.module;
        let budget = budget(module);
        let mut references = References::new(module, &budget);
        let mut users = GroupSharedUsers::new(module);
        for function in definitions(module) {
            for symbol in references.of(function)? {
                if let Value::Global(global) = symbol {
                    users.add(module, global, function);
                }
            }
        }
        self.sum_group_shared(&users, is_wanted)
    }

    /// A variable counts once, however many callees use it. So variables are followed through the
    /// call graph as bits, a word's worth at a time.
    fn sum_group_shared(&self, users: &GroupSharedUsers, is_wanted: &[bool]) -> Result<Vec<u32>> {
        let module = self.module;
        let used = module.globals.iter().zip(&users.0).filter(|(_, users)| !users.is_empty());
        let used: Vec<_> = used.map(|((_, global), users)| (global, users)).collect();
        limits::GROUP_SHARED_VARIABLES.check(used.len())?;
        let mut bytes = vec![0u32; module.functions.len()];
        let mut layout = None;
        for batch in used.chunks(u128::BITS as usize) {
            let mut reached = vec![0u128; bytes.len()];
            let mut sizes = Vec::with_capacity(batch.len());
            for (bit, (global, users)) in batch.iter().enumerate() {
                sizes.push(size_of_global(layout.get_or_insert_with(|| module.layout()), global)?);
                users.iter().for_each(|user| reached[user.index()] |= 1 << bit);
            }
            self.graph.spread_to_callers(&mut reached, |a, b| a | b);
            for function in (0..bytes.len()).filter(|&function| is_wanted[function]) {
                let is_reached = |&(bit, _): &(usize, _)| reached[function] >> bit & 1 == 1;
                let sizes = sizes.iter().enumerate().filter(is_reached).map(|(_, &size)| size);
                bytes[function] = sizes.fold(bytes[function], u32::saturating_add);
            }
        }
        Ok(bytes)
    }
}

fn budget(module: &Module) -> Budget {
    Budget::for_input(module.instructions.len() + module.constants.len())
}

fn definitions(module: &Module) -> impl Iterator<Item = FunctionId> {
    module.functions.ids().filter(|&function| module[function].is_definition)
}

fn is_import(module: &Module, function: FunctionId) -> bool {
    !module[function].is_definition
        && module[function].symbol.linkage == Linkage::External
        && !module.function_name(function).starts_with(b"llvm.")
        && !module.is_dx_op_function(function)
}

/// Turns each function's imports from places among the module's functions into places in the
/// list of names that this returns, which is in the order of declaration.
fn number_imports(module: &Module, functions: &mut [LibraryFunction]) -> Result<Vec<String>> {
    let mut called: Vec<usize> =
        functions.iter().flat_map(|function| &function.imports).copied().collect();
    called.sort_unstable();
    called.dedup();
    for function in functions {
        for import in &mut function.imports {
            *import = called.partition_point(|other| other < import);
        }
        function.imports.sort_unstable();
    }
    let imports = module.functions.ids().filter(|id| called.binary_search(&id.index()).is_ok());
    imports.map(|id| utf8(module.function_name(id), "an import's name").map(String::from)).collect()
}
