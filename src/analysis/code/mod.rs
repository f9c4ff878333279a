//! What a module's code needs: its shader flags, and each function's row in RDAT.

mod barrier;
mod flags;
mod graph;
mod handles;
mod operations;
mod usage;

use std::collections::HashMap;

use super::declared::utf8;
use super::{Analysis, GROUP_SHARED, size_of_global};
use crate::info::{
    Entry, LibraryFunction, ResourceClass, ResourceFlags, Rule, ShaderFlags, ShaderModel,
    ShaderStage, StageMask, stages,
};
use crate::ir::{FunctionId, Linkage, Module, Value};
use crate::limits::Budget;
use crate::{ModuleInfo, Result};
pub(crate) use barrier::Barrier;
use graph::{CallGraph, References};
use handles::Handles;
pub(crate) use operations::OPERATIONS;
pub(crate) use usage::{fill_usage, signature_of};

/// What running some code asks for.
#[derive(Clone, Copy, PartialEq)]
struct Needs {
    flags: ShaderFlags,
    stages: StageMask,
    model: ShaderModel,
}

impl Needs {
    const NOTHING: Self =
        Self { flags: ShaderFlags::empty(), stages: StageMask::all(), model: ShaderModel::OLDEST };

    fn and(self, other: Self) -> Self {
        Self {
            flags: self.flags | other.flags,
            stages: self.stages & other.stages,
            model: self.model.max(other.model),
        }
    }
}

/// The result of one pass over a module's function bodies.
pub(crate) struct CodeFacts<'m> {
    module: &'m Module,
    handles: Handles<'m>,
    graph: CallGraph,
    /// For each function, whether defined or not.
    needs: Vec<Needs>,
    is_entry: Vec<bool>,
}

impl<'m> CodeFacts<'m> {
    pub(crate) fn gather(module: &'m Module, analysis: &Analysis) -> Result<Self> {
        let info = &analysis.info;
        let entries = analysis.entry_functions.iter().zip(&info.entries);
        let entries: HashMap<_, _> =
            entries.filter_map(|(id, entry)| Some(((*id)?, entry))).collect();
        let mut handles = Handles::new(module, analysis);
        let own_needs = module.functions.ids().map(|function| {
            let flags = flags::of_function(
                module,
                function,
                entries.get(&function).copied(),
                info,
                &mut handles,
            );
            Needs { flags, ..operations::needs(module, function, info.validator()) }
        });
        let mut needs: Vec<_> = own_needs.collect();

        let graph = CallGraph::new(module);
        if info.validator().has(Rule::FlagsFollowCalls) {
            graph.spread_to_callers(&mut needs, Needs::and);
        }
        for (function, _) in module.functions.iter().filter(|(_, it)| it.is_definition) {
            let needs = &mut needs[function.index()];
            *needs = finished(*needs, entries.get(&function).copied(), info);
        }
        let is_entry = module.functions.ids().map(|id| entries.contains_key(&id)).collect();
        Ok(Self { module, handles, graph, needs, is_entry })
    }

    /// The flags that the module must declare. Those that are options are taken from `info`.
    pub(crate) fn shader_flags(&self, info: &ModuleInfo) -> ShaderFlags {
        let of_code = self.needs.iter().fold(ShaderFlags::empty(), |all, needs| all | needs.flags);
        flags::of_module(of_code, info)
    }

    /// Marks the UAVs that 64-bit atomics are used on.
    pub(crate) fn mark_atomics(&self, info: &mut ModuleInfo) {
        for &index in &self.handles.with_atomic64 {
            info.resources[index].flags |= ResourceFlags::ATOMIC64;
        }
    }

    /// Fills in a library's functions and imports.
    pub(crate) fn describe_library(&self, info: &mut ModuleInfo) -> Result<()> {
        let module = self.module;
        self.mark_atomics(info);
        let budget = Budget::for_input(module.instructions.len() + module.constants.len());
        let mut references = References::new(module, &budget);
        let mut shared_users = vec![Vec::new(); module.globals.len()];
        let mut functions = Vec::new();
        for (id, _) in module.functions.iter().filter(|(_, it)| it.is_definition) {
            let Needs { flags, stages, model } = self.needs[id.index()];
            let name = utf8(module.function_name(id), "a function's name")?;
            let mut function = LibraryFunction {
                features: flags.features(),
                stages,
                min_shader_model: model,
                ..LibraryFunction::new(name)
            };
            for symbol in references.of(id)? {
                let resources = self.handles.resources_of(symbol);
                budget.spend(size_of_val(resources))?;
                function.resources.extend(resources);
                match symbol {
                    Value::Function(callee) if is_import(module, callee) => {
                        function.imports.push(callee.index())
                    }
                    Value::Global(global) if module[global].address_space == GROUP_SHARED => {
                        shared_users[global.index()].push(id);
                    }
                    _ => {}
                }
            }
            function.resources.sort_unstable();
            functions.push((id, function));
        }

        let shared_bytes = self.group_shared_bytes(&shared_users)?;
        info.imports = number_imports(module, &mut functions)?;
        let functions = functions.into_iter().map(|(id, function)| {
            let bytes = if self.is_entry[id.index()] { shared_bytes[id.index()] } else { 0 };
            LibraryFunction { group_shared_bytes: bytes, ..function }
        });
        info.functions = functions.collect();
        Ok(())
    }

    /// The group-shared memory that each function and its callees use. A variable counts once,
    /// however many callees use it, so variables are followed as bits, a word's worth at a time.
    fn group_shared_bytes(&self, users: &[Vec<FunctionId>]) -> Result<Vec<u32>> {
        let module = self.module;
        let mut layout = module.layout();
        let used = module.globals.iter().zip(users).filter(|(_, users)| !users.is_empty());
        let used =
            used.map(|((_, global), users)| Ok((size_of_global(&mut layout, global)?, users)));
        let used = used.collect::<Result<Vec<_>>>()?;
        crate::limits::GROUP_SHARED_VARIABLES.check(used.len())?;
        let mut bytes = vec![0u32; module.functions.len()];
        for batch in used.chunks(128) {
            let mut reached = vec![0u128; bytes.len()];
            for (bit, (_, users)) in batch.iter().enumerate() {
                users.iter().for_each(|user| reached[user.index()] |= 1 << bit);
            }
            self.graph.spread_to_callers(&mut reached, |a, b| a | b);
            let entries = bytes.iter_mut().zip(reached).zip(&self.is_entry).filter(|it| *it.1);
            for ((bytes, reached), _) in entries {
                let sizes = batch.iter().enumerate().filter(|(bit, _)| reached >> bit & 1 == 1);
                *bytes = sizes.fold(*bytes, |sum, (_, (size, _))| sum.saturating_add(*size));
            }
        }
        Ok(bytes)
    }
}

fn is_import(module: &Module, function: FunctionId) -> bool {
    let name = module.function_name(function);
    !module[function].is_definition
        && module[function].symbol.linkage == Linkage::External
        && !name.starts_with(b"llvm.")
        && !module.is_dx_op_function(function)
}

/// Turns each function's imports from places among the module's functions into places in the
/// list of names that this returns, which is in the order of declaration.
fn number_imports(
    module: &Module,
    functions: &mut [(FunctionId, LibraryFunction)],
) -> Result<Vec<String>> {
    let mut called: Vec<usize> = functions.iter().flat_map(|it| &it.1.imports).copied().collect();
    called.sort_unstable();
    called.dedup();
    for (_, function) in functions {
        function.imports.iter_mut().for_each(|it| *it = called.partition_point(|other| other < it));
        function.imports.sort_unstable();
    }
    let imports = module.functions.ids().filter(|id| called.binary_search(&id.index()).is_ok());
    imports.map(|id| utf8(module.function_name(id), "an import's name").map(String::from)).collect()
}

/// Adds what follows from a function's stage and from its flags.
fn finished(mut needs: Needs, entry: Option<&Entry>, info: &ModuleInfo) -> Needs {
    let validator = info.validator();
    let entry = entry.filter(|entry| entry.stage != ShaderStage::Library);
    needs.stages &= entry.map_or(StageMask::known_to(validator), |entry| entry.stage.into());
    let features = needs.flags.features();
    if !validator.has(Rule::FlagsFollowCalls) {
        let counted = ShaderFlags::VIEW_ID
            | ShaderFlags::BARYCENTRICS
            | ShaderFlags::LOW_PRECISION
            | ShaderFlags::NATIVE_LOW_PRECISION;
        needs.model = needs.model.max((needs.flags & counted).features().newest().1);
        return needs;
    }
    if let Some(entry) = entry {
        needs.model = needs.model.max(entry.first_shader_model());
        if needs.flags.contains(ShaderFlags::USES_DERIVATIVES)
            && entry.stage.is_in(stages![COMPUTE MESH AMPLIFICATION])
        {
            needs.model = needs.model.max(ShaderModel::new(6, 6));
            if entry.stage != ShaderStage::Compute {
                needs.flags |= ShaderFlags::DERIVATIVES_IN_MESH_SHADERS;
            }
        }
    }
    Needs { model: needs.model.max(features.newest().1), ..needs }
}

/// The UAVs of a module, with their places in its `resources`.
fn uavs(info: &ModuleInfo) -> impl Iterator<Item = (usize, &crate::info::Resource)> {
    info.resources_of(ResourceClass::Uav)
}
