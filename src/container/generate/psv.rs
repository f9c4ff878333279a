//! PSV0 from a module's description.

use std::borrow::Cow;

use super::signature::register_type;
use crate::container::parts::{
    BindingFlags, BindingType, Psv, PsvBinding, PsvElement, PsvStage, RecordSize,
};
use crate::info::{
    Behavior, Entry, Resource, ResourceClass, ResourceFlags, ResourceKind, SemanticKind,
    ShaderFlags, ShaderStage, SignatureKind, StageMask, ValidatorVersion, register_count,
};
use crate::support::wire::narrow;
use crate::{Code, ModuleInfo, Result};

pub(super) fn psv(info: &ModuleInfo) -> Result<Psv<'_>> {
    let validator = info.validator();
    let resources =
        ResourceClass::PART_ORDER.into_iter().flat_map(|class| info.resources_of(class));
    let mut psv = Psv {
        record_size: record_size(validator).bytes(),
        max_wave_size: u32::MAX,
        bindings: Vec::with_capacity(info.resources.len()),
        ..Psv::default()
    };
    psv.bindings.extend(resources.map(|(_, resource)| binding(resource, validator)));
    if validator.has(Behavior::PsvSignatures) {
        psv.stage = Some(Code::narrowed(info.profile)?);
        psv.uses_view_id = info.flags.contains(ShaderFlags::VIEW_ID);
    }
    let Some(entry) = info.entry() else { return Ok(psv) };

    psv.properties = properties(info, entry)?;
    if let Some(size) = entry.wave_size {
        (psv.min_wave_size, psv.max_wave_size) = (size.min, size.max);
    }
    if validator.has(Behavior::PsvSignatures) {
        psv.inputs = elements(entry, SignatureKind::Input, validator)?;
        psv.outputs = elements(entry, SignatureKind::Output, validator)?;
        psv.patch_constants = elements(entry, SignatureKind::PatchConstant, validator)?;
        psv.input_registers = registers(entry, SignatureKind::Input, 0)?;
        for (stream, count) in (0..).zip(&mut psv.output_registers) {
            *count = registers(entry, SignatureKind::Output, stream)?;
        }
        psv.dependencies = entry.dependencies.as_ref().map(Cow::Borrowed).unwrap_or_default();
    }
    if validator.has(Behavior::PsvThreads) {
        psv.num_threads = entry.num_threads.unwrap_or_default();
    }
    if validator.has(Behavior::PsvEntryName) {
        psv.entry_name = entry.name.as_str().into();
    }
    if validator.has(Behavior::PsvGroupShared) && entry.stage.is_in(StageMask::GROUPED) {
        psv.group_shared_bytes = info.group_shared_bytes;
    }
    Ok(psv)
}

fn record_size(validator: ValidatorVersion) -> RecordSize {
    let newest_first = [
        (Behavior::PsvGroupShared, RecordSize::GroupShared),
        (Behavior::PsvEntryName, RecordSize::EntryName),
        (Behavior::PsvThreads, RecordSize::Threads),
        (Behavior::PsvSignatures, RecordSize::Signatures),
    ];
    newest_first.into_iter().find(|row| validator.has(row.0)).map_or(RecordSize::Base, |row| row.1)
}

fn registers(entry: &Entry, kind: SignatureKind, stream: u32) -> Result<u8> {
    narrow(register_count(entry.signature(kind), stream), "the number of registers")
}

fn properties(info: &ModuleInfo, entry: &Entry) -> Result<PsvStage> {
    let writes_position = entry.writes_position();
    let patch_constant_registers = registers(entry, SignatureKind::PatchConstant, 0)?;
    Ok(match entry {
        Entry { stage: ShaderStage::Vertex, .. } => PsvStage::Vertex { writes_position },
        Entry { stage: ShaderStage::Pixel, .. } => PsvStage::Pixel {
            writes_depth: entry.writes_depth(),
            runs_per_sample: entry.runs_per_sample(),
        },
        Entry { stage: ShaderStage::Amplification, .. } => {
            PsvStage::Amplification { payload_bytes: entry.payload_bytes }
        }
        Entry { hull: Some(hull), .. } => PsvStage::Hull {
            input_control_points: hull.input_control_points,
            output_control_points: hull.output_control_points,
            domain: hull.domain.into(),
            output: hull.output.into(),
            patch_constant_registers,
        },
        Entry { domain: Some(domain), .. } => PsvStage::Domain {
            input_control_points: domain.input_control_points,
            writes_position,
            domain: domain.domain.into(),
            patch_constant_registers,
        },
        Entry { geometry: Some(geometry), .. } => PsvStage::Geometry {
            input: geometry.input.into(),
            topology: geometry.topology.into(),
            // The runtime expects stream 0 even of a shader that emits nothing.
            stream_mask: geometry.stream_mask().max(1),
            writes_position,
            max_vertices: narrow(geometry.max_vertices, "the maximum vertex count")?,
        },
        Entry { mesh: Some(mesh), .. } => PsvStage::Mesh {
            group_shared_bytes: info.group_shared_bytes,
            view_id_group_shared_bytes: 0,
            payload_bytes: entry.payload_bytes,
            max_vertices: narrow(mesh.max_vertices, "the maximum vertex count")?,
            max_primitives: narrow(mesh.max_primitives, "the maximum primitive count")?,
            primitive_registers: patch_constant_registers,
            topology: Code::narrowed(mesh.topology)?,
        },
        _ => PsvStage::None,
    })
}

fn binding(resource: &Resource, validator: ValidatorVersion) -> PsvBinding {
    let is_uav = resource.class == ResourceClass::Uav;
    let binding_type = match (resource.kind, is_uav) {
        (ResourceKind::Sampler, _) => BindingType::Sampler,
        (ResourceKind::ConstantBuffer, _) => BindingType::ConstantBuffer,
        (ResourceKind::StructuredBuffer, true)
            if resource.flags.contains(ResourceFlags::COUNTER) =>
        {
            BindingType::UavStructuredWithCounter
        }
        (ResourceKind::StructuredBuffer, true) => BindingType::UavStructured,
        (ResourceKind::StructuredBuffer, false) => BindingType::SrvStructured,
        (ResourceKind::RawBuffer, true) => BindingType::UavRaw,
        (ResourceKind::RawBuffer | ResourceKind::AccelerationStructure, _) => BindingType::SrvRaw,
        (_, true) => BindingType::UavTyped,
        (_, false) => BindingType::SrvTyped,
    };
    let is_wide = validator.has(Behavior::PsvThreads);
    let has_atomics = is_wide && is_uav && resource.flags.contains(ResourceFlags::ATOMIC64);
    PsvBinding {
        binding_type: binding_type.into(),
        space: resource.binding.space,
        first_register: resource.binding.register,
        last_register: resource.binding.last(),
        kind: is_wide.then_some(resource.kind.into()),
        flags: if has_atomics { BindingFlags::ATOMIC64 } else { BindingFlags::empty() },
        tail: Vec::new(),
    }
}

fn elements(
    entry: &Entry,
    signature: SignatureKind,
    validator: ValidatorVersion,
) -> Result<Vec<PsvElement<'_>>> {
    let mut elements = Vec::with_capacity(entry.signature(signature).len());
    for element in entry.signature(signature) {
        let kind = entry.point(signature).effective(element.kind);
        elements.push(PsvElement {
            semantic: if kind == SemanticKind::Arbitrary { &element.semantic } else { "" }.into(),
            indices: element.indices.as_slice().into(),
            kind: Code::narrowed(kind)?,
            component_type: Code::narrowed(register_type(element.component_type, validator))?,
            columns: narrow(element.columns, "the column count")?,
            location: element.location,
            interpolation: Code::narrowed(element.interpolation)?,
            stream: narrow(element.stream, "the stream")?,
            dynamically_indexed: element.dynamically_indexed,
            reserved: 0,
            tail: Vec::new(),
        });
    }
    Ok(elements)
}
