//! What a module's code needs: its shader flags, and each function's row in RDAT.
//!
//! One walk over each body gives the function's own [`Needs`], by `flags` and `operations`, with
//! `handles` telling what a handle views. `graph` spreads those from callees to callers.
//! `library` turns the result into a library's table of functions.

mod barrier;
mod flags;
mod graph;
mod handles;
mod library;
mod operations;
mod usage;

use super::Analysis;
use crate::info::{
    Behavior, Entry, ResourceClass, ResourceFlags, ShaderFlags, ShaderModel, ShaderStage,
    StageMask, stages,
};
use crate::ir::{Call, CallGraph, Callers, FastMap, FunctionId, Module};
use crate::{ModuleInfo, Result};
pub(crate) use barrier::Barrier;
use flags::Scan;
use handles::Handles;
pub(crate) use usage::{fill_usage, signature_of};

/// What running some code asks for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Needs {
    pub(crate) flags: ShaderFlags,
    /// The stages that can run it.
    pub(crate) stages: StageMask,
    /// The oldest shader model that can.
    pub(crate) model: ShaderModel,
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
    graph: Callers,
    /// For each function, whether defined or not.
    needs: Vec<Needs>,
    is_entry: Vec<bool>,
}

impl<'m> CodeFacts<'m> {
    pub(crate) fn gather(module: &'m Module, analysis: &Analysis) -> Result<Self> {
        let info = &analysis.info;
        let entries = analysis.entry_functions.iter().zip(&info.entries);
        let entries: FastMap<_, _> =
            entries.filter_map(|(id, entry)| Some(((*id)?, entry))).collect();
        let mut handles = Handles::new(module, analysis);
        let mut calls = Vec::new();
        let of_types = flags::of_types(module);
        let own_needs = module.functions.ids().map(|function| {
            let scan = Scan::new(module, info, &mut handles, &of_types);
            own_needs(module, function, entries.get(&function).copied(), info, scan, &mut calls)
        });
        let mut needs: Vec<_> = own_needs.collect();

        let graph = Callers::new(&CallGraph::of_calls(module, &calls));
        if info.validator().has(Behavior::FlagsFollowCalls) {
            graph.spread_to_callers(&mut needs, Needs::and);
        }
        for (function, _) in module.functions.iter().filter(|(_, function)| function.is_definition)
        {
            let needs = &mut needs[function.index()];
            *needs = finished(*needs, entries.get(&function).copied(), info);
        }
        let is_entry = module.functions.ids().map(|id| entries.contains_key(&id)).collect();
        Ok(Self { module, handles, graph, needs, is_entry })
    }

    /// From validator 1.8 on, this includes what the function's callees need.
    pub(crate) fn needs(&self, function: FunctionId) -> Needs {
        self.needs[function.index()]
    }

    /// The flags that the module must declare. Those that are options are taken from `info`.
    pub(crate) fn shader_flags(&self, info: &ModuleInfo) -> ShaderFlags {
        let of_code = self.needs.iter().fold(ShaderFlags::empty(), |all, needs| all | needs.flags);
        flags::of_module(of_code, info)
    }

    /// Whether a module that declares no flags at all must still promise that its resources do not
    /// alias. DXC takes the lack of that flag for a choice only beside some other flag.
    pub(crate) fn needs_no_alias_flag(&self, info: &ModuleInfo) -> bool {
        let uses_uav = |needs: &Needs| needs.flags.contains(flags::USES_UAV);
        info.flags.is_empty() && flags::has_alias_flag(info) && self.needs.iter().any(uses_uav)
    }

    /// The UAVs that 64-bit atomics are used on, as places among the resources. They may repeat.
    pub(crate) fn with_atomic64(&self) -> &[usize] {
        &self.handles.with_atomic64
    }

    /// Marks the UAVs that 64-bit atomics are used on.
    pub(crate) fn mark_atomics(&self, info: &mut ModuleInfo) {
        for &index in &self.handles.with_atomic64 {
            info.resources[index].flags |= ResourceFlags::ATOMIC64;
        }
    }
}

/// What a function's own instructions need. Its calls of defined functions are added to `calls`.
fn own_needs(
    module: &Module,
    function: FunctionId,
    entry: Option<&Entry>,
    info: &ModuleInfo,
    mut scan: Scan<'_, '_>,
    calls: &mut Vec<Call>,
) -> Needs {
    if !module[function].is_definition {
        return Needs::NOTHING;
    }
    let mut needs = Needs::NOTHING;
    for id in module.body(function) {
        let call = module.dx_call(id);
        scan.instruction(id, call);
        if let Some(call) = call {
            needs = needs.and(Needs::of_call(module, call, info));
        } else if let Some((callee, _)) = module.call(id)
            && module[callee].is_definition
        {
            calls.push(Call { id, caller: function, callee });
        }
    }
    Needs { flags: scan.finish(entry), ..needs }
}

/// Adds what follows from a function's stage and from its flags.
fn finished(mut needs: Needs, entry: Option<&Entry>, info: &ModuleInfo) -> Needs {
    let validator = info.validator();
    let entry = entry.filter(|entry| entry.stage != ShaderStage::Library);
    needs.stages &= entry.map_or(StageMask::known_to(validator), |entry| entry.stage.into());
    let features = needs.flags.features();
    if !validator.has(Behavior::FlagsFollowCalls) {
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
