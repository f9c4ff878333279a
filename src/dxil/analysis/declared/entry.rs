//! The entries of `dx.entryPoints` and their properties.

use super::{Operand, node, resources, signature};
use crate::dxil::analysis::Analysis;
use crate::info::check::Rule;
use crate::info::names::EntryTag;
use crate::info::{
    Domain, Entry, Geometry, Hull, InputPrimitive, Mesh, MeshTopology, Partitioning, ShaderFlags,
    ShaderModel, ShaderStage, TessellatorDomain, TessellatorOutput, Topology, WaveSize,
};
use crate::{Error, ModuleInfo, Result};

/// The first entry also holds the module's flags and resources. A library's holds only those.
pub(super) fn add(analysis: &mut Analysis, node: Operand<'_>, is_first: bool) -> Result<()> {
    let [function, name, signatures, resources, properties] = node.record("an entry")?;
    let info = &mut analysis.info;
    let is_header = info.is_library() && is_first;
    if node.is_validating() {
        name.bytes("an entry's name")?;
    }
    if function.function().is_none() && !function.is_null() {
        node.malformed("an entry's function is not a function");
    }
    let name = match function.function() {
        Some(_) if info.is_library() => function.function_name("an entry's function")?,
        None if info.is_library() && !is_header => {
            return node.refuse(None, Error::malformed("an entry has no function"));
        }
        _ => name.name("an entry's name")?,
    };
    if function.is_null() && !is_header {
        node.fault(Rule::MetaNoEntryPropsForEntry, "the entry names no function");
    } else if info.is_library() && !is_header && properties.is_null() {
        node.fault(Rule::SmIncompatibleStage, format_args!("entry {name:?} has no stage"));
    }

    let mut entry = Entry::new(name, info.profile);
    let mut auto_binding_space = None;
    let (mut has_wave_size, mut has_launch) = (false, false);
    let read = properties.tagged("an entry's properties", |tag, value| {
        if value.is_null() {
            value.malformed(format_args!("the property {tag} is null"));
        }
        match tag {
            EntryTag::AutoBindingSpace => {
                let [space] = value.numbers("the binding space")?;
                auto_binding_space = Some(space).filter(|&space| space != u32::MAX);
            }
            EntryTag::WaveSize | EntryTag::WaveSizeRange => {
                check_wave_tag(info, tag, value, has_wave_size)?;
                has_wave_size = true;
            }
            EntryTag::NodeLaunch => has_launch = true,
            EntryTag::Stage if is_header => return Ok(()),
            EntryTag::GroupSharedLimit if !info.shader_model.is_preview() => {
                value.malformed("a group-shared limit needs shader model 6.10");
            }
            _ => {}
        }
        set_property(&mut entry, tag, value)
    });
    read.and_then(|()| {
        if is_header { Ok(()) } else { signature::read_all(&mut entry, signatures, info) }
    })
    .map_err(|error| error.within(format!("entry {:?}", entry.name)))?;
    if node.is_validating() && entry.node.is_some() && !has_launch {
        node.refuse(None, Error::invalid(format!("node {:?} has no launch type", entry.name)))?;
    }

    if is_first {
        info.flags = std::mem::take(&mut entry.flags);
        info.auto_binding_space = auto_binding_space;
        resources::add(analysis, resources)?;
    }
    if !is_header {
        analysis.info.entries.push(entry);
        analysis.entry_functions.push(function.function());
        node.note(|notes, id| notes.entry_nodes.push(id));
    }
    Ok(())
}

/// Shader models 6.6 and 6.7 have a tag for one size, and later ones a tag for a range.
fn check_wave_tag(
    info: &ModuleInfo,
    tag: EntryTag,
    sizes: Operand<'_>,
    is_second: bool,
) -> Result<()> {
    if !sizes.is_validating() {
        return Ok(());
    }
    let model = info.shader_model;
    let (is_range, has_ranges) = (tag == EntryTag::WaveSizeRange, model >= ShaderModel::new(6, 8));
    if is_range && !has_ranges {
        let message = format!("shader model {model} has no ranges of wave sizes");
        sizes.fault(Rule::SmWaveSizeRangeNeedsSM68Plus, message);
    }
    if !matches!(info.profile, ShaderStage::Compute | ShaderStage::Library) {
        return Ok(());
    }
    if is_second {
        sizes.fault(Rule::SmWaveSizeTagDuplicate, "the entry declares a second wave size");
        return Ok(());
    }
    let (expected, rule) = match is_range {
        true => (3, Rule::SmWaveSizeRangeExpectsThreeParams),
        false => (1, Rule::SmWaveSizeExpectsOneParam),
    };
    let mut numbers = sizes.items("the wave size")?;
    if numbers.len() != expected {
        sizes.fault(
            rule,
            format_args!("the wave size has {} numbers, not {expected}", numbers.len()),
        );
    } else if numbers.any(|number| number.value().is_none()) {
        sizes.fault(Rule::SmWaveSizeNeedsConstantOperands, "a wave size is not a constant");
    } else if !is_range && (has_ranges || model < ShaderModel::new(6, 6)) {
        let message = format!("shader model {model} lacks the property for one wave size");
        sizes.fault(Rule::SmWaveSizeNeedsSM66or67, message);
    }
    Ok(())
}

/// A description cannot hold a maximum without a minimum, or a preference without a range.
fn wave_size_range(sizes: Operand<'_>) -> Result<Option<WaveSize>> {
    let fields = sizes.numbers("the wave size")?;
    match fields {
        [0, 0, 0] | [(1..), (1..), _] | [(1..), 0, 0] => {}
        [0, max, preferred] => sizes.fault(
            Rule::SmWaveSizeAllZeroWhenUndefined,
            format_args!("there is no smallest wave size, but {max} is the largest and {preferred} is preferred"),
        ),
        [_, 0, preferred] => sizes.fault(
            Rule::SmWaveSizeMaxAndPreferredZeroWhenNoRange,
            format_args!("wave size {preferred} is preferred, but there is no range"),
        ),
    }
    Ok(WaveSize::from_fields(fields))
}

fn set_property(entry: &mut Entry, tag: EntryTag, value: Operand<'_>) -> Result<()> {
    match tag {
        EntryTag::Flags => {
            entry.flags = ShaderFlags::from_bits_retain(value.wide_number("the flags")?)
        }
        EntryTag::Stage => {
            entry.stage =
                value.code_or("the stage", Some(Rule::SmIncompatibleStage), ShaderStage::Library)?
        }
        EntryTag::NumThreads => entry.num_threads = Some(value.numbers("numthreads")?),
        EntryTag::PayloadBytes => entry.payload_bytes = value.number("the payload size")?,
        EntryTag::AttributeBytes => entry.attribute_bytes = value.number("the attribute size")?,
        EntryTag::GroupSharedLimit => {
            entry.group_shared_limit = value.optional_number("the group-shared limit")?;
        }
        EntryTag::RootSignature => entry.root_signature = value.array("the root signature")?,
        EntryTag::WaveSize => {
            let [lanes] = value.numbers("the wave size")?;
            entry.wave_size = WaveSize::from_fields([lanes, 0, 0]);
        }
        EntryTag::WaveSizeRange => entry.wave_size = wave_size_range(value)?,
        EntryTag::Geometry => entry.geometry = Some(geometry(value)?),
        EntryTag::Hull => entry.hull = Some(hull(value)?),
        EntryTag::Domain => {
            let [domain, points] = value.record("the domain shader's state")?;
            let (domain, points) =
                (tessellator_domain(domain)?, points.number("the control points")?);
            entry.domain = Some(Domain::new(domain, points));
        }
        EntryTag::Mesh => {
            let [threads, vertices, primitives, topology, payload] =
                value.record("the mesh shader's state")?;
            entry.num_threads = Some(threads.numbers("numthreads")?);
            entry.payload_bytes = payload.number("the payload size")?;
            entry.mesh = Some(Mesh::new(
                topology.code_or("the output topology", None, MeshTopology::Undefined)?,
                vertices.number("the maximum vertex count")?,
                primitives.number("the maximum primitive count")?,
            ));
        }
        EntryTag::Amplification => {
            let [threads, payload] = value.record("the amplification shader's state")?;
            entry.num_threads = Some(threads.numbers("numthreads")?);
            entry.payload_bytes = payload.number("the payload size")?;
        }
        EntryTag::AutoBindingSpace => {}
        _ => node::set_property(entry, tag, value)?,
    }
    Ok(())
}

fn geometry(state: Operand<'_>) -> Result<Geometry> {
    let [input, vertices, streams, topology, instances] =
        state.record("the geometry shader's state")?;
    let streams = streams.number("the streams")?;
    let rule = Some(Rule::SmGSValidOutputPrimitiveTopology);
    let topology = topology.code_or("the output topology", rule, Topology::PointList)?;
    let rule = Some(Rule::SmGSValidInputPrimitive);
    // DXC keeps a topology for each stream, so neither means anything without the other.
    let emits = streams & 0xF != 0 && topology != Topology::Undefined;
    Ok(Geometry {
        input: input.code_or("the input primitive", rule, InputPrimitive::Undefined)?,
        topology: if emits { topology } else { Topology::Undefined },
        max_vertices: vertices.number("the maximum vertex count")?,
        streams: std::array::from_fn(|stream| emits && streams >> stream & 1 == 1),
        instances: instances.number("the instance count")?,
    })
}

fn hull(state: Operand<'_>) -> Result<Hull> {
    // Of the unknown numbers, the validator refuses only those that DXC has a name for.
    const UNDEFINED: u32 = 0;
    const LAST_OUTPUT: u32 = 5;
    let [function, inputs, outputs, domain, partitioning, output, factor] =
        state.record("the hull shader's state")?;
    let partitioning_rule = (partitioning.number("the partitioning")? == UNDEFINED)
        .then_some(Rule::MetaTessellatorPartition);
    let output_rule = matches!(output.number("the output primitive")?, UNDEFINED | LAST_OUTPUT)
        .then_some(Rule::MetaTessellatorOutputPrimitive);
    Ok(Hull {
        patch_constant_function: function.function_name("the patch-constant function")?,
        domain: tessellator_domain(domain)?,
        partitioning: partitioning.code_or(
            "the partitioning",
            partitioning_rule,
            Partitioning::Integer,
        )?,
        output: output.code_or("the output primitive", output_rule, TessellatorOutput::Point)?,
        input_control_points: inputs.number("the input control points")?,
        output_control_points: outputs.number("the output control points")?,
        max_tess_factor: factor.float("the maximum tessellation factor")?,
    })
}

fn tessellator_domain(domain: Operand<'_>) -> Result<TessellatorDomain> {
    domain.code_or("the domain", Some(Rule::SmValidDomain), TessellatorDomain::Triangle)
}
