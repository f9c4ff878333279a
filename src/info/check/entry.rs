//! The rules for one entry's properties.

use super::{name, signature, within};
use crate::info::{Entry, ModuleInfo, Node, ShaderStage, StageMask, WaveSize, stages};
use crate::{Error, Result};

const MAX_MESH_PAYLOAD_BYTES: u32 = 16 * 1024;

pub(super) fn check(info: &ModuleInfo, entry: &Entry) -> Result<()> {
    name("entry", &entry.name)?;
    check_presence(entry)?;
    if let Some(threads) = entry.num_threads {
        check_threads(entry.stage, threads)?;
    }
    if let Some(size) = entry.wave_size {
        check_wave_size(size)?;
    }
    if let Some(geometry) = &entry.geometry {
        within("the maximum vertex count", geometry.max_vertices, 0..=1024)?;
        within("the instance count", geometry.instances, 1..=32)?;
    }
    if let Some(hull) = &entry.hull {
        name("patch-constant function", &hull.patch_constant_function)?;
        within("the input control-point count", hull.input_control_points, 0..=32)?;
        within("the output control-point count", hull.output_control_points, 0..=32)?;
        if !(1.0..=64.0).contains(&hull.max_tess_factor) {
            let factor = hull.max_tess_factor;
            return Err(Error::invalid(format!(
                "the maximum tessellation factor is {factor}, but must be from 1 to 64"
            )));
        }
    }
    if let Some(domain) = &entry.domain {
        within("the input control-point count", domain.input_control_points, 0..=32)?;
    }
    if let Some(mesh) = &entry.mesh {
        within("the maximum vertex count", mesh.max_vertices, 0..=256)?;
        within("the maximum primitive count", mesh.max_primitives, 0..=256)?;
    }
    if entry.stage.is_in(stages![MESH AMPLIFICATION]) {
        within("the payload size", entry.payload_bytes, 0..=MAX_MESH_PAYLOAD_BYTES)?;
    }
    if let Some(node) = &entry.node {
        check_node(node)?;
    }
    signature::check(info, entry)
}

/// Each property is there for the stages that need it, and only for those that can have it.
fn check_presence(entry: &Entry) -> Result<()> {
    const PAYLOAD: StageMask = stages![MESH AMPLIFICATION ANY_HIT CLOSEST_HIT MISS CALLABLE];
    let required = [
        ("numthreads", entry.num_threads.is_some(), StageMask::GROUPED),
        ("geometry properties", entry.geometry.is_some(), StageMask::GEOMETRY),
        ("hull properties", entry.hull.is_some(), StageMask::HULL),
        ("domain properties", entry.domain.is_some(), StageMask::DOMAIN),
        ("mesh properties", entry.mesh.is_some(), StageMask::MESH),
        ("node properties", entry.node.is_some(), StageMask::NODE),
    ];
    let optional = [
        ("a wave size", entry.wave_size.is_some(), stages![COMPUTE NODE]),
        ("a payload", entry.payload_bytes != 0, PAYLOAD),
        ("hit attributes", entry.attribute_bytes != 0, stages![ANY_HIT CLOSEST_HIT]),
        ("a group-shared limit", entry.group_shared_limit.is_some(), StageMask::GROUPED),
    ];
    let stage = entry.stage;
    if let Some((what, ..)) = required.iter().find(|(_, given, of)| !given && stage.is_in(*of)) {
        return Err(Error::invalid(format!("missing {what}, which a {stage} shader needs"))
            .with_help(format!("give the entry its {what}")));
    }
    match required.iter().chain(&optional).find(|(_, given, of)| *given && !stage.is_in(*of)) {
        Some((what, ..)) => Err(Error::invalid(format!("a {stage} shader cannot have {what}"))),
        None => Ok(()),
    }
}

fn check_threads(stage: ShaderStage, threads: [u32; 3]) -> Result<()> {
    let (most_each, most) = match stage {
        ShaderStage::Mesh | ShaderStage::Amplification => ([128; 3], 128),
        _ => ([1024, 1024, 64], 1024),
    };
    let axes = ["numthreads X", "numthreads Y", "numthreads Z"];
    for ((axis, count), most) in axes.into_iter().zip(threads).zip(most_each) {
        within(axis, count, 1..=most)?;
    }
    within("the product of numthreads", threads.iter().product(), 1..=most)
}

fn check_wave_size(WaveSize { min, max, preferred }: WaveSize) -> Result<()> {
    let mut sizes = [min, max].into_iter().chain(preferred);
    if let Some(size) = sizes.find(|size| !size.is_power_of_two() || !(4..=128).contains(size)) {
        return Err(Error::invalid(format!(
            "wave size {size} is not a power of two from 4 to 128"
        )));
    }
    within("the largest wave size", max, min..=128)?;
    preferred.map_or(Ok(()), |size| within("the preferred wave size", size, min..=max))
}

fn check_node(node: &Node) -> Result<()> {
    let targets = node.outputs.iter().map(|output| &output.target);
    for id in targets.chain([&node.id, &node.shares_input_of]).flatten() {
        name("node", &id.name)?;
    }
    for grid in node.inputs.iter().chain(&node.outputs).filter_map(|io| io.dispatch_grid) {
        within("the offset of SV_DispatchGrid", grid.offset, 0..=u16::MAX.into())?;
        within("the component count of SV_DispatchGrid", grid.components, 1..=3)?;
    }
    Ok(())
}
