//! The rules that compare what the code needs with what the module and its entries provide:
//! shader flags, stage, shader model, thread group and group-shared memory.

use super::{Context, Findings, Place, Rule};
use crate::Result;
use crate::dxil::analysis::{CodeFacts, Needs};
use crate::info::check::Subject;
use crate::info::{
    self, Entry, NodeLaunch, ResourceFlags, ShaderFlags, ShaderStage, StageMask, stages,
};
use crate::ir::{FastMap, FastSet, FunctionId};

const MAX_GROUP_SHARED_BYTES: u32 = 32 * 1024;
const MAX_MESH_GROUP_SHARED_BYTES: u32 = 28 * 1024;

pub(super) fn check(cx: &Context<'_>, facts: &CodeFacts<'_>, warnings: &Findings) -> Result<()> {
    check_flags(cx, facts, warnings);
    for (function, entry) in cx.entries() {
        if cx.module[function].is_definition && !cx.findings.is_full() {
            check_compatibility(cx, facts, function, entry);
        }
    }
    check_group_shared(cx, facts)
}

/// The validator finds these UAVs in the code, and demands their mark in PSV0. Packing takes the
/// mark from the metadata, so that must have it.
pub(super) fn check_atomic_marks(cx: &Context<'_>, facts: &CodeFacts<'_>) {
    if cx.info.is_library() || !cx.info.validator().has(info::Behavior::PsvThreads) {
        return;
    }
    let mut reported = FastSet::default();
    for &uav in facts.with_atomic64() {
        if !cx.info.resources[uav].flags.contains(ResourceFlags::ATOMIC64) && reported.insert(uav) {
            let message = "it takes 64-bit atomics, but its metadata lacks that property (tag 3)";
            cx.fault(Rule::ContainerContentMatches, Subject::Resource(uav), message);
        }
    }
}

fn check_flags(cx: &Context<'_>, facts: &CodeFacts<'_>, warnings: &Findings) {
    let (declared, mut needed) = (cx.info.flags, facts.shader_flags(cx.info));
    if facts.needs_no_alias_flag(cx.info) {
        needed |= ShaderFlags::RESOURCES_MAY_NOT_ALIAS;
    }
    let mut unchecked = ShaderFlags::ROVS;
    // Older validators set this for subobjects, which have since left the bitcode.
    if cx.info.validator().spreads_subobject_tier() {
        unchecked |= declared & ShaderFlags::RAYTRACING_TIER_1_1;
    }
    if (needed - declared).contains(ShaderFlags::SAMPLER_FEEDBACK) {
        unchecked |= ShaderFlags::SAMPLER_FEEDBACK;
        let message = "the flag SAMPLER_FEEDBACK is not declared: older builds of DXC leave it \
                       out, but the validator of DXC 1.9.2607 demands it";
        warnings.fault(Rule::MetaFlagsUsage, Place::Module, message);
    }
    let differences = [
        ("the code needs flags that are not declared", needed - declared - unchecked),
        ("flags are declared that the code does not need", declared - needed - unchecked),
    ];
    for (problem, flags) in differences.into_iter().filter(|(_, flags)| !flags.is_empty()) {
        let entries = cx.module.named_metadata(info::names::ENTRY_POINTS).unwrap_or_default();
        let expected = ((needed - unchecked) | (declared & unchecked)).bits();
        let message = format!("{problem}: {flags} (the value should be {expected})");
        cx.fault(Rule::MetaFlagsUsage, entries.first().copied().flatten(), message);
    }
}

/// The ways in which code can fail to suit an entry.
const CONFLICTS: [Rule; 6] = [
    Rule::SmIncompatibleStage,
    Rule::SmIncompatibleShaderModel,
    Rule::SmIncompatibleDerivLaunch,
    Rule::SmIncompatibleThreadGroupDim,
    Rule::SmIncompatibleDerivInComputeShaderModel,
    Rule::SmIncompatibleRequiresGroup,
];

/// What is wrong, if code with these needs breaks this rule when the entry runs it.
fn conflict(cx: &Context<'_>, entry: &Entry, rule: Rule, needs: Needs) -> Option<String> {
    let (stage, model) = (entry.stage, cx.info.shader_model);
    let has_thread_launch = stage == ShaderStage::Node
        && entry.node.as_ref().is_some_and(|node| node.launch == NodeLaunch::Thread);
    let takes_derivatives = needs.flags.contains(ShaderFlags::USES_DERIVATIVES);
    let [x, y, z] = entry.num_threads.unwrap_or_default();
    let has_quads = if [y, z] == [1, 1] { x % 4 == 0 } else { x % 2 == 0 && y % 2 == 0 };
    Some(match rule {
        Rule::SmIncompatibleStage if !stage.is_in(needs.stages) => {
            format!("a {stage} shader cannot do this")
        }
        Rule::SmIncompatibleShaderModel if needs.model > model => {
            let what = match needs.flags.features().newest() {
                (feature, first) if first == needs.model => format!("the feature {feature}"),
                _ => "this".into(),
            };
            format!("{what} needs shader model {}, but the module is for {model}", needs.model)
        }
        Rule::SmIncompatibleDerivLaunch if takes_derivatives && has_thread_launch => {
            "this takes derivatives in a node with thread launch".into()
        }
        Rule::SmIncompatibleThreadGroupDim
            if takes_derivatives && stage.is_in(StageMask::GROUPED) && !has_quads =>
        {
            format!("this takes derivatives in a group of {x} by {y} by {z} threads")
        }
        Rule::SmIncompatibleDerivInComputeShaderModel
            if takes_derivatives
                && stage.is_in(stages![COMPUTE MESH AMPLIFICATION])
                && !cx.has_model(6) =>
        {
            format!("this takes derivatives in a {stage} shader of shader model {model}")
        }
        Rule::SmIncompatibleRequiresGroup
            if needs.flags.contains(ShaderFlags::REQUIRES_GROUP)
                && (has_thread_launch || !stage.is_in(StageMask::GROUPED)) =>
        {
            format!("this needs a thread group, which this {stage} shader does not have")
        }
        _ => return None,
    })
}

/// Reports each conflict where it arises: in the deepest function, at its first such operation.
fn check_compatibility(
    cx: &Context<'_>,
    facts: &CodeFacts<'_>,
    function: FunctionId,
    entry: &Entry,
) {
    let module = cx.module;
    let (mut is_in_entry, mut is_in_callee) = (false, false);
    for rule in CONFLICTS {
        let conflict = |needs| conflict(cx, entry, rule, needs);
        let Some(message) = conflict(facts.needs(function)) else { continue };
        let mut origin = function;
        let mut visited = FastSet::from_iter([function]);
        while let Some(callee) =
            module.body(origin).filter_map(|id| Some(module.call(id)?.0)).find(|&callee| {
                module[callee].is_definition
                    && conflict(facts.needs(callee)).is_some()
                    && visited.insert(callee)
            })
        {
            origin = callee;
        }
        let mut calls = module.body(origin).filter_map(|id| module.dx_call(id));
        let cause = calls
            .find_map(|call| Some((call.id, conflict(Needs::of_call(module, call, cx.info))?)));
        let (place, message) =
            cause.map_or((Place::from(origin), message), |(id, message)| (id.into(), message));
        cx.fault(rule, place, format_args!("entry {:?}: {message}", entry.name));
        is_in_entry |= origin == function;
        is_in_callee |= origin != function;
    }
    let name = &entry.name;
    if is_in_entry {
        cx.fault(
            Rule::SmIncompatibleOperation,
            function,
            format_args!("entry {name:?} does what its stage or properties do not allow"),
        );
    }
    if is_in_callee {
        cx.fault(
            Rule::SmIncompatibleCallInEntry,
            function,
            format_args!("entry {name:?} calls a function that does not suit it"),
        );
    }
}

fn group_shared_limit(entry: &Entry) -> u32 {
    entry.group_shared_limit.unwrap_or(match entry.stage {
        ShaderStage::Mesh => MAX_MESH_GROUP_SHARED_BYTES,
        stage if stage.is_in(StageMask::GROUPED) => MAX_GROUP_SHARED_BYTES,
        _ => 0,
    })
}

fn check_group_shared(cx: &Context<'_>, facts: &CodeFacts<'_>) -> Result<()> {
    let (module, entries) = (cx.module, &cx.info.entries);
    if entries.iter().all(|entry| cx.info.group_shared_bytes <= group_shared_limit(entry)) {
        return Ok(());
    }
    // Each function that a stage starts, with its entry: a hull shader has two.
    let by_name: FastMap<_, _> =
        module.functions.ids().map(|id| (module.function_name(id), id)).collect();
    let mut roots = Vec::new();
    for (index, (entry, &function)) in entries.iter().zip(&cx.analysis.entry_functions).enumerate()
    {
        let patch_constants =
            entry.hull.as_ref().map(|hull| hull.patch_constant_function.as_bytes());
        let patch_constants = patch_constants.and_then(|name| by_name.get(name).copied());
        roots.extend(function.into_iter().chain(patch_constants).map(|function| (index, function)));
    }
    let mut is_root = vec![false; module.functions.len()];
    roots.iter().for_each(|(_, function)| is_root[function.index()] = true);
    let bytes = facts.group_shared_bytes(&is_root)?;

    for (index, function) in roots {
        let (entry, used) = (&entries[index], bytes[function.index()]);
        let (stage, limit) = (entry.stage, group_shared_limit(entry));
        let rule = match entry.group_shared_limit {
            _ if used <= limit => continue,
            _ if !stage.is_in(StageMask::GROUPED) => Rule::SmTGSMUnsupported,
            Some(_) => Rule::SmExplicitTGSMSizeOnEntry,
            None => Rule::SmMaxTGSMSizeOnEntry,
        };
        let message = format!(
            "it uses {used} bytes of group-shared memory, but this {stage} shader has {limit}"
        );
        cx.fault(rule, Subject::Entry(index), message);
    }
    Ok(())
}
