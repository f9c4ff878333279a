//! The steps from the description of a GLSL or SPIR-V entry to a container.

use std::cell::Cell;

use super::invocation::{Context, Fallbacks, Invocation, Phase};
use super::shader::{DerivativeGroups, GlobalKind, Shader, Tessellation};
use super::varyings::Signatures;
use super::{breaks, build, mesh, ray_tracing, unsupported};
use crate::builder::ModuleBuilder;
use crate::builder::high::Body;
use crate::frontend::Options;
use crate::info::{
    DataType, Domain, Entry, Geometry, Hull, Mesh, MeshTopology, ShaderFlags, ShaderStage,
    StageMask, TessellatorDomain, TessellatorOutput, Topology,
};
use crate::validate::Rule;
use crate::{Error, ModuleInfo, Result, Span};

/// `gl_MaxPatchVertices`. GLSL gives this length to the inputs of the tessellation stages.
pub(crate) const MAX_PATCH_VERTICES: u32 = 32;

/// Writes the code of the source's entry point. It may be called several times.
pub(crate) type Main<'a> = &'a dyn Fn(&Invocation<'_, '_>) -> Result<()>;

pub(crate) fn compile(shader: &Shader, options: &Options, main: Main<'_>) -> Result<Vec<u8>> {
    let mut entry = describe(shader, options)?;
    let (mut needs, is_library) = (shader.needs, shader.stage.is_in(StageMask::RAY));
    match shader.stage {
        ShaderStage::Mesh | ShaderStage::Amplification => {
            needs.require(5, "a task or mesh shader", Span::NONE)
        }
        _ if is_library => needs.require(3, "ray tracing", Span::NONE),
        _ => {}
    }
    let needs = Cell::new(needs);
    let signatures = Signatures::of(shader, &mut entry, &needs)?;
    let mut fallbacks = Fallbacks::default();
    // The code shows what it needs only as it is written, so it may have to be written again.
    loop {
        let model = needs.get().shader_model(options.shader_model)?;
        let mut flags = needs.get().flags();
        flags.set(ShaderFlags::EARLY_DEPTH_STENCIL, shader.modes.has_early_tests);
        let mut info = match is_library {
            true => ModuleInfo::library(model).with_entry(entry.clone()).with_flags(flags),
            false => ModuleInfo::new(model, entry.clone()).with_flags(flags),
        };
        if let Some(version) = options.validator {
            info = info.with_validator(version);
        }
        let (entry, signatures, needs) = (&entry, &signatures, &needs);
        let cx = Context { shader, options, entry, signatures, needs, model, fallbacks };
        let outcome =
            build(info, options.root_signature.as_ref(), options.debug_info(), |module| {
                write(module, cx, main).and(needs.get().shader_model(Some(model)).map(drop))
            });
        match outcome {
            Err(_) if needs.get().shader_model(options.shader_model)? > model => {}
            Err(error) if !fallbacks.bounds_loops && breaks(&error, Rule::FlowDeadLoop) => {
                fallbacks.bounds_loops = true;
            }
            Err(error)
                if shader.stage == ShaderStage::Mesh
                    && !fallbacks.stages_mesh_outputs
                    && mesh::is_mended_by_staging(&error) =>
            {
                fallbacks.stages_mesh_outputs = true;
            }
            Err(error)
                if !fallbacks.always_writes_outputs && breaks(&error, Rule::SmUndefinedOutput) =>
            {
                fallbacks.always_writes_outputs = true;
            }
            outcome => return outcome,
        }
    }
}

fn write(module: &mut ModuleBuilder, cx: Context<'_>, main: Main<'_>) -> Result<()> {
    let patch_function = cx.entry.hull.as_ref().map(|hull| &hull.patch_constant_function);
    let phases = [(Phase::Patch, patch_function), (Phase::Entry, Some(&cx.entry.name))];
    for (phase, name) in phases {
        let Some(name) = name else { continue };
        let f = match cx.shader.stage.is_in(StageMask::RAY) {
            true => Body::ray_entry(module, name, &ray_tracing::parameters(cx.shader)?),
            false => Body::entry(module, name),
        };
        let written = Invocation::new(&f, cx, phase).and_then(|invocation| invocation.run(main));
        // After an error the builder returns placeholders, so its own error is the cause.
        let is_broken = f.has_failed();
        match written {
            Err(error) if !is_broken => return Err(error),
            _ => f.finish()?,
        }
    }
    Ok(())
}

fn missing(what: &str) -> Error {
    Error::invalid(format!("the shader does not declare {what}"))
}

fn describe(shader: &Shader, options: &Options) -> Result<Entry> {
    let (name, modes) = (shader.name.as_str(), &shader.modes);
    let threads = || match (modes.threads, modes.derivative_groups) {
        (None, _) => Err(missing("the size of its workgroup")),
        // Direct3D takes a group that is one row as linear, and any other as a grid of quads.
        (Some([_, y, z]), Some(DerivativeGroups::Linear)) if [y, z] != [1, 1] => {
            Err(unsupported("a linear derivative group in a workgroup that is not one row"))
        }
        (Some(threads), _) => Ok(threads),
    };
    let max_vertices = || modes.max_vertices.ok_or_else(|| missing("`max_vertices`"));
    let topology = || modes.output_topology.ok_or_else(|| missing("the primitive that it outputs"));
    Ok(match shader.stage {
        ShaderStage::Vertex => Entry::vertex(name),
        ShaderStage::Pixel => Entry::pixel(name),
        ShaderStage::Compute => Entry::compute(name, threads()?),
        ShaderStage::Amplification => Entry::amplification(name, threads()?),
        ShaderStage::Mesh => {
            let topology = match topology()? {
                Topology::PointList => {
                    return Err(unsupported("a mesh shader that outputs points"));
                }
                Topology::LineList | Topology::LineStrip => MeshTopology::Line,
                _ => MeshTopology::Triangle,
            };
            let primitives = modes.max_primitives.ok_or_else(|| missing("`max_primitives`"))?;
            Entry::mesh(name, threads()?, Mesh::new(topology, max_vertices()?, primitives))
        }
        ShaderStage::Geometry => {
            let input = modes.input_primitive.ok_or_else(|| missing("its input primitive"))?;
            let mut geometry = Geometry::new(input, topology()?, max_vertices()?);
            geometry.instances = modes.invocations.unwrap_or(1);
            Entry::geometry(name, geometry)
        }
        ShaderStage::Hull => {
            Entry::hull(name, hull(shader, modes.tessellation.or(options.tessellation), options)?)
        }
        ShaderStage::Domain => {
            let tessellation = modes.tessellation.or(options.tessellation);
            let points = tessellation.control_points.or(declared_patch_size(shader));
            let points = points.ok_or_else(|| needs_other_stage("number of control points"))?;
            let domain = tessellation.domain.ok_or_else(|| needs_other_stage("domain"))?;
            Entry::domain(name, Domain::new(domain, points))
        }
        stage if stage.is_in(StageMask::RAY) => ray_tracing::entry(shader)?,
        stage => return Err(unsupported(format_args!("the {stage} stage of {name:?}"))),
    })
}

fn hull(shader: &Shader, tessellation: Tessellation, options: &Options) -> Result<Hull> {
    let domain = tessellation.domain.ok_or_else(|| needs_other_stage("domain"))?;
    let spacing = tessellation.spacing.ok_or_else(|| needs_other_stage("spacing"))?;
    let output = match tessellation.is_clockwise {
        _ if tessellation.makes_points => TessellatorOutput::Point,
        _ if domain == TessellatorDomain::Isoline => TessellatorOutput::Line,
        Some(true) => TessellatorOutput::TriangleClockwise,
        Some(false) => TessellatorOutput::TriangleCounterclockwise,
        None => return Err(needs_other_stage("vertex order")),
    };
    let points = tessellation.control_points.ok_or_else(|| missing("its number of vertices"))?;
    let mut hull = Hull::new(format!("{}.patch", shader.name), domain, spacing, output, points);
    hull.input_control_points =
        options.patch_size.or(declared_patch_size(shader)).unwrap_or(points);
    Ok(hull)
}

/// A shader that was compiled from HLSL gives its inputs their true length.
fn declared_patch_size(shader: &Shader) -> Option<u32> {
    shader.globals.iter().find_map(|global| match &global.kind {
        GlobalKind::Varying(varying) if !varying.is_output && varying.is_arrayed(shader.stage) => {
            let DataType::Array(array) = &varying.ty else { return None };
            Some(array.length).filter(|length| (1..MAX_PATCH_VERTICES).contains(length))
        }
        _ => None,
    })
}

fn needs_other_stage(what: &str) -> Error {
    Error::invalid(format!(
        "Direct3D 12 needs the tessellation's {what} in this stage, and only the other declares it"
    ))
    .with_help("name the other tessellation stage with `--pair`, or `Options::with_pair`")
}
