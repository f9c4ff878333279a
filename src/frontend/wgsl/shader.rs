//! The steps from one entry of a validated module to a container.

use naga::{EarlyDepthTest, EntryPoint, MeshOutputTopology, Module, ShaderStage, valid};

use super::failure::{Failure, Result};
use super::signature::Signatures;
use super::survey::Survey;
use super::target::{Checks, Target};
use super::translate::{self, Context};
use super::types::Types;
use crate::ModuleInfo;
use crate::builder::ModuleBuilder;
use crate::info::{Entry, Mesh, MeshTopology, ShaderFlags};
use crate::validate::Rule;

/// The index of the one entry that has this stage and this name, where they are given.
pub(super) fn find_entry(
    module: &Module,
    stage: Option<ShaderStage>,
    name: Option<&str>,
) -> Result<usize> {
    let entries = &module.entry_points;
    let mut found = (0..entries.len()).filter(|&index| {
        stage.is_none_or(|stage| stage == entries[index].stage)
            && name.is_none_or(|name| name == entries[index].name)
    });
    let message = match (found.next(), found.count(), name) {
        (Some(index), 0, _) => return Ok(index),
        (None, _, None) => "the source has no entry point".to_owned(),
        (None, _, Some(name)) => format!("the source has no entry point {name:?}"),
        (Some(_), _, None) => "the source has several entry points, and none was chosen".to_owned(),
        (Some(_), _, Some(name)) => format!("several stages have an entry point {name:?}"),
    };
    let names = entries.iter().map(|entry| entry.name.as_str());
    Err(Failure::invalid(message).with_help(choices(names)))
}

/// Help that lists what a source has.
pub(super) fn choices<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let quoted = Vec::from_iter(names.map(|name| format!("{name:?}")));
    if quoted.is_empty() { "it has none".into() } else { format!("it has {}", quoted.join(", ")) }
}

pub(super) fn compile(
    module: &Module,
    info: &valid::ModuleInfo,
    index: usize,
    target: &Target<'_>,
) -> Result<Vec<u8>> {
    match compile_as_given(module, info, index, target) {
        // DXIL forbids a loop with no way out, and only the optimised code shows whether there is
        // one. A bound on the turns gives it one.
        Err(failure) if !target.checks.bounds_loops && failure.breaks(Rule::FlowDeadLoop) => {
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
    let survey = Survey::of(module, info, index, &types)?;
    let signatures = Signatures::of(module, entry, target)?;
    let model = survey.shader_model(target.shader_model)?;

    let mut flags = ShaderFlags::empty();
    flags.set(ShaderFlags::NATIVE_LOW_PRECISION, survey.has_16_bit_types);
    let is_early = entry.early_depth_test == Some(EarlyDepthTest::Force);
    flags.set(ShaderFlags::EARLY_DEPTH_STENCIL, is_early);
    let mut shader = ModuleInfo::new(model, signatures.added_to(description)).with_flags(flags);
    if let Some(version) = target.validator {
        shader = shader.with_validator(version);
    }

    let mut builder = ModuleBuilder::new(shader);
    builder.set_optimize(true);
    builder.set_validate(true);
    builder.set_reflection(true);
    let (types, survey, signatures) = (&types, &survey, &signatures);
    let context =
        Context { module, info, entry, entry_info, types, survey, signatures, target, model };
    translate::entry(&mut builder, context)?;
    let shader = builder.finish()?;
    let container = match target.root_signature {
        Some(signature) => shader.container().root_signature(signature),
        None => shader.container(),
    };
    Ok(container.finish()?)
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
                    return Err(Failure::unsupported("a mesh shader that outputs points"));
                }
                MeshOutputTopology::Lines => MeshTopology::Line,
                MeshOutputTopology::Triangles => MeshTopology::Triangle,
            };
            Entry::mesh(name, threads, Mesh::new(topology, mesh.max_vertices, mesh.max_primitives))
        }
        (stage, _) => {
            return Err(Failure::unsupported(format_args!("the {stage:?} stage of {name:?}")));
        }
    })
}
