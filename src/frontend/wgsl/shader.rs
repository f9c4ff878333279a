//! The steps from one entry of a validated module to a container.

use naga::{EarlyDepthTest, EntryPoint, MeshOutputTopology, Module, ShaderStage, valid};

use super::signature::Signatures;
use super::summary::Summary;
use super::target::{Checks, Target};
use super::translate::{self, Context};
use super::types::Types;
use crate::ModuleInfo;
use crate::Result;
use crate::frontend::vulkan;
use crate::frontend::vulkan::unsupported;
use crate::info::{Entry, Mesh, MeshTopology, ShaderFlags};
use crate::validate::Rule;

/// The index of the one entry that has this stage and this name, where they are given.
pub(super) fn find_entry(
    module: &Module,
    stage: Option<ShaderStage>,
    name: Option<&str>,
) -> Result<usize> {
    let entries = &module.entry_points;
    let names = entries.iter().map(|entry| entry.name.as_str());
    vulkan::find_entry(names, name, |index| stage.is_none_or(|stage| stage == entries[index].stage))
}

pub(super) fn compile(
    module: &Module,
    info: &valid::ModuleInfo,
    index: usize,
    target: &Target<'_>,
) -> Result<Vec<u8>> {
    match compile_as_given(module, info, index, target) {
        Err(error) if !target.checks.bounds_loops && vulkan::breaks(&error, Rule::FlowDeadLoop) => {
            let checks = Checks { bounds_loops: true, ..target.checks };
            compile_as_given(module, info, index, &Target { checks, ..target.clone() })
        }
        outcome => outcome,
    }
}

fn compile_as_given(
    module: &Module,
    info: &valid::ModuleInfo,
    index: usize,
    target: &Target<'_>,
) -> Result<Vec<u8>> {
    let (entry, entry_info) = (&module.entry_points[index], info.get_entry_point(index));
    let description = describe(entry)?;
    let types = Types::of(module);
    let summary = Summary::of(module, info, index, &types)?;
    let signatures = Signatures::of(module, entry, target)?;
    let model = summary.needs.shader_model(target.shader_model)?;

    let mut flags = summary.needs.flags();
    let is_early = entry.early_depth_test == Some(EarlyDepthTest::Force);
    flags.set(ShaderFlags::EARLY_DEPTH_STENCIL, is_early);
    let mut shader = ModuleInfo::new(model, signatures.added_to(description)).with_flags(flags);
    if let Some(version) = target.validator {
        shader = shader.with_validator(version);
    }

    let (types, summary, signatures) = (&types, &summary, &signatures);
    let context =
        Context { module, info, entry, entry_info, types, summary, signatures, target, model };
    vulkan::build(shader, target.root_signature, target.debug_info.clone(), |builder| {
        translate::entry(builder, context)
    })
}

fn describe(entry: &EntryPoint) -> Result<Entry> {
    let (name, threads) = (entry.name.as_str(), entry.workgroup_size);
    Ok(match (entry.stage, &entry.mesh_info) {
        (ShaderStage::Vertex, _) => Entry::vertex(name),
        (ShaderStage::Fragment, _) => Entry::pixel(name),
        (ShaderStage::Compute, _) => Entry::compute(name, threads),
        (ShaderStage::Task, _) => Entry::amplification(name, threads),
        (ShaderStage::Mesh, Some(mesh)) => {
            let topology = match mesh.topology {
                MeshOutputTopology::Points => {
                    return Err(unsupported("a mesh shader that outputs points"));
                }
                MeshOutputTopology::Lines => MeshTopology::Line,
                MeshOutputTopology::Triangles => MeshTopology::Triangle,
            };
            Entry::mesh(name, threads, Mesh::new(topology, mesh.max_vertices, mesh.max_primitives))
        }
        (stage, _) => {
            return Err(unsupported(format_args!("the {stage:?} stage of {name:?}")));
        }
    })
}

pub(super) fn naga_stage(stage: crate::info::ShaderStage) -> Result<ShaderStage> {
    use crate::info::ShaderStage as Stage;
    Ok(match stage {
        Stage::Vertex => ShaderStage::Vertex,
        Stage::Pixel => ShaderStage::Fragment,
        Stage::Compute => ShaderStage::Compute,
        Stage::Amplification => ShaderStage::Task,
        Stage::Mesh => ShaderStage::Mesh,
        _ => return Err(unsupported(format_args!("WGSL for the {stage} stage"))),
    })
}
