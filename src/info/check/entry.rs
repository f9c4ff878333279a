//! The rules for one entry's properties.

use super::{Audit, Purpose, Rule, Subject, signature};
use crate::Error;
use crate::info::{Entry, Hull, ModuleInfo, Node, ShaderStage, StageMask, WaveSize, stages};

const MAX_MESH_PAYLOAD_BYTES: u32 = 16 * 1024;
const MAX_CONTROL_POINTS: u32 = 32;

pub(super) fn check(info: &ModuleInfo, index: usize, audit: &mut Audit) {
    let entry = &info.entries[index];
    audit.subject = Subject::Entry(index);
    audit.name("entry", &entry.name);
    check_presence(entry, audit);
    if let Some(threads) = entry.num_threads.filter(|_| entry.stage.is_in(StageMask::GROUPED)) {
        check_threads(entry.stage, threads, audit);
    }
    if let Some(size) = entry.wave_size {
        check_wave_size(size, audit);
    }
    if let Some(geometry) = &entry.geometry {
        let (vertices, instances) = (geometry.max_vertices, geometry.instances);
        audit.within(
            Rule::SmGSOutputVertexCountRange,
            "the maximum vertex count",
            vertices,
            0..=1024,
        );
        audit.within(Rule::SmGSInstanceCountRange, "the instance count", instances, 1..=32);
    }
    if let Some(hull) = &entry.hull {
        check_hull(hull, audit);
    }
    if let Some(domain) = &entry.domain {
        let (what, count) = ("the input control-point count", domain.input_control_points);
        audit.within(Rule::SmDSInputControlPointCountRange, what, count, 0..=MAX_CONTROL_POINTS);
    }
    if let Some(mesh) = &entry.mesh {
        let (vertices, primitives) = (mesh.max_vertices, mesh.max_primitives);
        audit.within(
            Rule::SmMeshShaderMaxVertexCount,
            "the maximum vertex count",
            vertices,
            0..=256,
        );
        let rule = Rule::SmMeshShaderMaxPrimitiveCount;
        audit.within(rule, "the maximum primitive count", primitives, 0..=256);
    }
    if entry.stage.is_in(stages![MESH AMPLIFICATION]) {
        // The validator minds the size only at the call that passes the payload.
        audit.within(None, "the payload size", entry.payload_bytes, 0..=MAX_MESH_PAYLOAD_BYTES);
    }
    if let Some(node) = &entry.node {
        check_node(node, audit);
    }
    signature::check(info, index, audit);
}

/// Each property is there for the stages that need it, and only for those that can have it.
fn check_presence(entry: &Entry, audit: &mut Audit) {
    const PAYLOAD: StageMask = stages![MESH AMPLIFICATION ANY_HIT CLOSEST_HIT MISS CALLABLE];
    let stage = entry.stage;
    // To the validator a missing property is all zeros, which breaks the rule that is given here.
    let required = [
        (
            "numthreads",
            entry.num_threads.is_some(),
            StageMask::GROUPED,
            Some(Rule::SmThreadGroupChannelRange),
        ),
        (
            "geometry properties",
            entry.geometry.is_some(),
            StageMask::GEOMETRY,
            Some(Rule::SmGSInstanceCountRange),
        ),
        ("hull properties", entry.hull.is_some(), StageMask::HULL, Some(Rule::SmValidDomain)),
        ("domain properties", entry.domain.is_some(), StageMask::DOMAIN, Some(Rule::SmValidDomain)),
        ("mesh properties", entry.mesh.is_some(), StageMask::MESH, None),
        ("node properties", entry.node.is_some(), StageMask::NODE, None),
    ];
    for (what, is_given, stages, rule) in required {
        if !is_given && stage.is_in(stages) {
            let error = Error::invalid(format!("missing {what}, which a {stage} shader needs"));
            audit.report(rule, error.with_help(format!("give the entry its {what}")));
        }
    }
    let optional = [
        (
            "a wave size",
            entry.wave_size.is_some(),
            stages![COMPUTE NODE],
            // To the validator, whatever has a launch type is a node.
            entry.node.is_none().then_some(Rule::SmWaveSizeOnComputeOrNode),
        ),
        ("a payload", entry.payload_bytes != 0, PAYLOAD, None),
        ("hit attributes", entry.attribute_bytes != 0, stages![ANY_HIT CLOSEST_HIT], None),
        ("a group-shared limit", entry.group_shared_limit.is_some(), StageMask::GROUPED, None),
    ];
    let required = required.map(|(what, is_given, stages, _)| (what, is_given, stages, None));
    for (what, is_given, stages, rule) in required.into_iter().chain(optional) {
        if is_given && !stage.is_in(stages) {
            audit.report(rule, Error::invalid(format!("a {stage} shader cannot have {what}")));
        }
    }
}

fn check_threads(stage: ShaderStage, threads: [u32; 3], audit: &mut Audit) {
    let (most_each, most) = match stage {
        ShaderStage::Mesh | ShaderStage::Amplification => ([128; 3], 128),
        _ => ([1024, 1024, 64], 1024),
    };
    let axes = ["numthreads X", "numthreads Y", "numthreads Z"];
    for ((axis, count), most) in axes.into_iter().zip(threads).zip(most_each) {
        audit.within(Rule::SmThreadGroupChannelRange, axis, count, 1..=most);
    }
    let product = threads.into_iter().fold(1, u32::saturating_mul);
    if product != 0 {
        audit.within(Rule::SmMaxTheadGroup, "the product of numthreads", product, 1..=most);
    }
}

fn check_hull(hull: &Hull, audit: &mut Audit) {
    audit.name("patch-constant function", &hull.patch_constant_function);
    let (what, count) = ("the input control-point count", hull.input_control_points);
    audit.within(Rule::SmHSInputControlPointCountRange, what, count, 0..=MAX_CONTROL_POINTS);
    let (what, count) = ("the output control-point count", hull.output_control_points);
    let fewest = u32::from(audit.purpose == Purpose::Validation);
    audit.within(Rule::SmOutputControlPointCountRange, what, count, fewest..=MAX_CONTROL_POINTS);
    let factor = hull.max_tess_factor;
    if !(1.0..=64.0).contains(&factor) {
        let message =
            format!("the maximum tessellation factor is {factor}, but must be from 1 to 64");
        audit
            .report((!factor.is_nan()).then_some(Rule::MetaMaxTessFactor), Error::invalid(message));
    }
}

fn check_wave_size(WaveSize { min, max, preferred }: WaveSize, audit: &mut Audit) {
    let mut is_size = |size: u32, rule: Option<Rule>| {
        let is_size = size.is_power_of_two() && (4..=128).contains(&size);
        if !is_size {
            let message = format!("wave size {size} is not a power of two from 4 to 128");
            audit.report(rule, Error::invalid(message));
        }
        is_size
    };
    // The validator ignores a preference within a range of one size.
    let in_range = |rule| (min != max).then_some(rule);
    let rule = Rule::SmWaveSizeValue;
    if is_size(min, Some(rule))
        && is_size(max, Some(rule))
        && (max < min || preferred.is_none_or(|size| is_size(size, in_range(rule))))
        && audit.within(Rule::SmWaveSizeMaxGreaterThanMin, "the largest wave size", max, min..=128)
        && let Some(size) = preferred
    {
        let rule = in_range(Rule::SmWaveSizePreferredInRange);
        audit.within(rule, "the preferred wave size", size, min..=max);
    }
}

fn check_node(node: &Node, audit: &mut Audit) {
    let targets = node.outputs.iter().map(|output| &output.target);
    for id in targets.chain([&node.id, &node.shares_input_of]).flatten() {
        audit.name("node", &id.name);
    }
    for grid in node.inputs.iter().chain(&node.outputs).filter_map(|io| io.dispatch_grid) {
        audit.within(None, "the offset of SV_DispatchGrid", grid.offset, 0..=u16::MAX.into());
        audit.within(None, "the component count of SV_DispatchGrid", grid.components, 1..=3);
    }
}
