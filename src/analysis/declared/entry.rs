//! The entries of `dx.entryPoints` and their properties.

use super::{Operand, node, resources, signature};
use crate::analysis::Analysis;
use crate::info::names::EntryTag;
use crate::info::{
    Domain, Entry, Geometry, Hull, Mesh, ShaderFlags, ShaderStage, Topology, WaveSize,
};
use crate::{Error, Result};

/// The first entry also holds the module's flags and resources. A library's holds only those.
pub(super) fn add(analysis: &mut Analysis, node: Operand<'_>, is_first: bool) -> Result<()> {
    let [function, name, signatures, resources, properties] = node.fields("an entry")?;
    let is_library = analysis.info.is_library();
    let name = match function.function() {
        Some(_) if is_library => function.function_name("an entry's function")?,
        None if is_library && !is_first => {
            return Err(Error::malformed("an entry has no function"));
        }
        _ => name.text("an entry's name")?,
    };
    let mut entry = Entry::new(name, analysis.info.profile);
    let mut auto_binding_space = None;
    let read = properties.tagged("the properties", |tag, value| match tag {
        EntryTag::AutoBindingSpace => value.numbers("the binding space").map(|[space]| {
            auto_binding_space = Some(space).filter(|&space| space != u32::MAX);
        }),
        _ => set_property(&mut entry, tag, value),
    });
    read.and_then(|()| signature::read_all(&mut entry, signatures))
        .map_err(|error| error.within(format!("entry {name:?}")))?;

    if is_first {
        analysis.info.flags = std::mem::take(&mut entry.flags);
        analysis.info.auto_binding_space = auto_binding_space;
        resources::add(analysis, resources)?;
    }
    if !(is_library && is_first) {
        analysis.info.entries.push(entry);
        analysis.entry_functions.push(function.function());
    }
    Ok(())
}

fn set_property(entry: &mut Entry, tag: EntryTag, value: Operand<'_>) -> Result<()> {
    match tag {
        EntryTag::Flags => {
            entry.flags = ShaderFlags::from_bits_retain(value.wide_number("the flags")?)
        }
        EntryTag::Stage => entry.stage = value.code::<ShaderStage>("the stage")?,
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
        EntryTag::WaveSizeRange => {
            entry.wave_size = WaveSize::from_fields(value.numbers("the wave size")?)
        }
        EntryTag::Geometry => entry.geometry = Some(geometry(value)?),
        EntryTag::Hull => entry.hull = Some(hull(value)?),
        EntryTag::Domain => {
            let [domain, points] = value.fields("the domain shader's state")?;
            let (domain, points) =
                (domain.code("the domain")?, points.number("the control points")?);
            entry.domain = Some(Domain::new(domain, points));
        }
        EntryTag::Mesh => {
            let [threads, vertices, primitives, topology, payload] =
                value.fields("the mesh shader's state")?;
            entry.num_threads = Some(threads.numbers("numthreads")?);
            entry.payload_bytes = payload.number("the payload size")?;
            entry.mesh = Some(Mesh::new(
                topology.code("the output topology")?,
                vertices.number("the maximum vertex count")?,
                primitives.number("the maximum primitive count")?,
            ));
        }
        EntryTag::Amplification => {
            let [threads, payload] = value.fields("the amplification shader's state")?;
            entry.num_threads = Some(threads.numbers("numthreads")?);
            entry.payload_bytes = payload.number("the payload size")?;
        }
        _ => node::set_property(entry, tag, value)?,
    }
    Ok(())
}

fn geometry(state: Operand<'_>) -> Result<Geometry> {
    let [input, vertices, streams, topology, instances] =
        state.fields("the geometry shader's state")?;
    let (streams, topology) =
        (streams.number("the streams")?, topology.code("the output topology")?);
    // DXC keeps a topology for each stream, so neither means anything without the other.
    let emits = streams & 0xF != 0 && topology != Topology::Undefined;
    Ok(Geometry {
        input: input.code("the input primitive")?,
        topology: if emits { topology } else { Topology::Undefined },
        max_vertices: vertices.number("the maximum vertex count")?,
        streams: std::array::from_fn(|stream| emits && streams >> stream & 1 == 1),
        instances: instances.number("the instance count")?,
    })
}

fn hull(state: Operand<'_>) -> Result<Hull> {
    let [function, inputs, outputs, domain, partitioning, output, factor] =
        state.fields("the hull shader's state")?;
    Ok(Hull {
        patch_constant_function: function.function_name("the patch-constant function")?.to_owned(),
        domain: domain.code("the domain")?,
        partitioning: partitioning.code("the partitioning")?,
        output: output.code("the output primitive")?,
        input_control_points: inputs.number("the input control points")?,
        output_control_points: outputs.number("the output control points")?,
        max_tess_factor: factor.float("the maximum tessellation factor")?,
    })
}
