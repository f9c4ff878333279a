//! RDAT from a library's description.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use crate::container::parts::{
    FunctionDetails, FunctionFlags, IoAttribute, NodeAttribute, RdatElement, RdatFunction,
    RdatNode, RdatNodeIo, RdatResource, RdatStage, RuntimeData,
};
use crate::info::{
    Behavior, Entry, Features, LibraryFunction, Node, NodeId, NodeIo, NodeIoFlags, Resource,
    ResourceClass, ResourceFlags, ShaderStage, SignatureKind, StageMask, Subobject, Topology,
    ValidatorVersion, stages, unmangled,
};
use crate::support::wire::narrow;
use crate::{Code, ModuleInfo, Result};

pub(super) fn runtime_data(info: &ModuleInfo) -> Result<RuntimeData> {
    generate(info, has_stage_tables(info))
}

/// Whether a part is what DXC wrote before 1.9.2607. It had the stage tables for released shader
/// models too, and did not mark sampler feedback.
pub(crate) fn is_older_rdat(info: &ModuleInfo, part: &[u8]) -> bool {
    let matches = |data: &RuntimeData| data.to_bytes().is_ok_and(|bytes| bytes == part);
    [true, false].into_iter().flat_map(|stage_tables| generate(info, stage_tables)).any(
        |mut data| {
            matches(&data) || {
                for function in &mut data.functions {
                    function.features -= Features::SAMPLER_FEEDBACK;
                }
                matches(&data)
            }
        },
    )
}

fn generate(info: &ModuleInfo, stage_tables: bool) -> Result<RuntimeData> {
    let mut data = RuntimeData::default();
    let mut resource_rows = vec![0; info.resources.len()];
    for class in ResourceClass::PART_ORDER {
        for (id, (index, it)) in (0..).zip(info.resources_of(class)) {
            resource_rows[index] = narrow(data.resources.len(), "the number of resources")?;
            data.resources.push(resource(it, id));
        }
    }

    // An import that nothing calls is left out.
    let called: HashSet<_> = info.functions.iter().flat_map(|function| &function.imports).collect();
    let mut import_rows = Vec::with_capacity(info.imports.len());
    for (index, name) in info.imports.iter().enumerate() {
        import_rows.push(narrow(data.imports.len(), "the number of imports")?);
        data.imports.extend(called.contains(&index).then(|| name.clone()));
    }

    let mut for_subobjects = Features::empty();
    if info.validator().spreads_subobject_tier()
        && info.subobjects.iter().any(Subobject::needs_tier_1_1)
    {
        for_subobjects = Features::RAYTRACING_TIER_1_1;
    }
    let entries: HashMap<_, _> = info.entries.iter().map(|entry| (&entry.name, entry)).collect();
    let listed: HashSet<_> = info.functions.iter().map(|function| &function.name).collect();
    let unlisted = info.entries.iter().filter(|entry| !listed.contains(&entry.name));
    let unlisted = unlisted.map(|entry| Cow::Owned(LibraryFunction::for_entry(entry)));
    for function in info.functions.iter().map(Cow::Borrowed).chain(unlisted) {
        let entry = entries.get(&function.name).copied();
        let ray_entry = entry.filter(|entry| entry.stage.is_in(StageMask::RAY));
        let has_details = info.validator().has(Behavior::Nodes);
        data.functions.push(RdatFunction {
            name: function.name.clone(),
            unmangled_name: unmangled(&function.name).to_owned(),
            stage: entry.map_or(ShaderStage::Library, |entry| entry.stage).into(),
            resources: sorted_rows(&function.resources, &resource_rows),
            imports: sorted_rows(&function.imports, &import_rows),
            payload_bytes: ray_entry.map_or(0, |entry| entry.payload_bytes),
            attribute_bytes: ray_entry.map_or(0, |entry| entry.attribute_bytes),
            features: function.features | for_subobjects,
            stages: function.stages,
            min_shader_model: function.min_shader_model,
            details: has_details.then(|| details(&function, entry, stage_tables)).transpose()?,
        });
    }

    data.subobjects.clone_from(&info.subobjects);
    Ok(data)
}

fn sorted_rows(indices: &[usize], rows: &[u32]) -> Vec<u32> {
    let mut sorted: Vec<u32> =
        indices.iter().filter_map(|&index| rows.get(index).copied()).collect();
    sorted.sort_unstable();
    sorted.dedup();
    sorted
}

fn resource(resource: &Resource, id: u32) -> RdatResource {
    let is_uav = resource.class == ResourceClass::Uav;
    RdatResource {
        name: resource.name.clone(),
        class: resource.class.into(),
        kind: resource.kind.into(),
        id,
        space: resource.binding.space,
        first_register: resource.binding.register,
        last_register: resource.binding.last(),
        flags: if is_uav { resource.flags } else { ResourceFlags::empty() },
    }
}

fn has_stage_tables(info: &ModuleInfo) -> bool {
    let validator = info.validator();
    validator == ValidatorVersion::UNVALIDATED
        || (validator.has(Behavior::RdatStageTables) && info.shader_model.is_preview())
}

fn details(
    function: &LibraryFunction,
    entry: Option<&Entry>,
    stage_tables: bool,
) -> Result<FunctionDetails> {
    let mut details = FunctionDetails::default();
    let Some(entry) = entry else { return Ok(details) };
    if let Some(size) = entry.wave_size {
        details.min_wave_size = narrow(size.min, "the wave size")?;
        details.max_wave_size = narrow(size.max, "the wave size")?;
    }
    let flags = &mut details.flags;
    if let Some(properties) = &entry.node {
        flags.set(FunctionFlags::PROGRAM_ENTRY, properties.is_program_entry);
        details.node = Some(node(properties, entry, function));
    } else if stage_tables {
        let is_pixel = entry.stage == ShaderStage::Pixel;
        let feeds_rasterizer = entry.stage.is_in(stages![VERTEX DOMAIN GEOMETRY MESH]);
        flags.set(FunctionFlags::USES_VIEW_ID, function.features.contains(Features::VIEW_ID));
        flags.set(FunctionFlags::WRITES_POSITION, feeds_rasterizer && entry.writes_position());
        flags.set(FunctionFlags::WRITES_DEPTH, is_pixel && entry.writes_depth());
        flags.set(FunctionFlags::RUNS_PER_SAMPLE, is_pixel && entry.runs_per_sample());
        let has_record = RdatStage::exists_for(entry.stage);
        details.stage = has_record.then(|| stage(entry, function)).transpose()?;
    }
    Ok(details)
}

fn node(node: &Node, entry: &Entry, function: &LibraryFunction) -> RdatNode {
    let depth = node.max_recursion_depth;
    let attributes = [
        node.id.clone().map(NodeAttribute::Id),
        entry.num_threads.map(|threads| NodeAttribute::NumThreads(threads.into())),
        node.local_root_arguments_index.map(NodeAttribute::LocalRootArgumentsIndex),
        node.shares_input_of.clone().map(NodeAttribute::SharesInputOf),
        node.dispatch_grid.map(|grid| NodeAttribute::DispatchGrid(grid.into())),
        (depth != 0).then_some(NodeAttribute::MaxRecursionDepth(depth)),
        node.max_dispatch_grid.map(|grid| NodeAttribute::MaxDispatchGrid(grid.into())),
    ];
    RdatNode {
        launch: node.launch.into(),
        group_shared_bytes: function.group_shared_bytes,
        attributes: attributes.into_iter().flatten().collect(),
        inputs: node.inputs.iter().map(node_io).collect(),
        outputs: node.outputs.iter().map(node_io).collect(),
    }
}

fn node_io(io: &NodeIo) -> RdatNodeIo {
    let most = (io.max_records != 0).then_some(IoAttribute::MaxRecords(io.max_records));
    let mut attributes = Vec::new();
    let is_record = io.flags.intersects(NodeIoFlags::THREAD | NodeIoFlags::GROUP);
    if io.flags.contains(NodeIoFlags::OUTPUT) && !is_record {
        attributes.push(IoAttribute::Target(io.target.clone().unwrap_or(NodeId::new("", 0))));
        attributes.push(IoAttribute::ArraySize(io.array_size));
        attributes
            .extend(most.or(io.max_records_shared_with.map(IoAttribute::MaxRecordsSharedWith)));
        attributes.extend(io.allow_sparse_nodes.then_some(IoAttribute::AllowSparseNodes));
    } else if io.flags.contains(NodeIoFlags::INPUT) {
        attributes.extend(most);
    }
    if io.record_bytes != 0 {
        let alignment = io.record_alignment;
        attributes.push(IoAttribute::RecordBytes(io.record_bytes));
        attributes.extend(io.dispatch_grid.map(IoAttribute::DispatchGrid));
        attributes.extend((alignment != 0).then_some(IoAttribute::RecordAlignment(alignment)));
    }
    RdatNodeIo { flags: io.flags, attributes }
}

fn stage(entry: &Entry, function: &LibraryFunction) -> Result<RdatStage> {
    let mut stage = RdatStage {
        inputs: elements(entry, SignatureKind::Input)?,
        outputs: elements(entry, SignatureKind::Output)?,
        patch_constants: elements(entry, SignatureKind::PatchConstant)?,
        num_threads: entry.num_threads.map(Vec::from).unwrap_or_default(),
        ..RdatStage::default()
    };
    let facts = &mut stage.facts;
    facts.group_shared_bytes = function.group_shared_bytes;
    facts.payload_bytes = entry.payload_bytes;
    if let Some(mesh) = entry.mesh {
        facts.max_vertices = narrow(mesh.max_vertices, "the maximum vertex count")?;
        facts.max_primitives = narrow(mesh.max_primitives, "the maximum primitive count")?;
        facts.mesh_topology = Code::narrowed(mesh.topology)?;
    }
    if let Some(hull) = &entry.hull {
        facts.input_control_points = narrow(hull.input_control_points, "the control points")?;
        facts.output_control_points = narrow(hull.output_control_points, "the control points")?;
        facts.domain = Code::narrowed(hull.domain)?;
        facts.tessellator_output = Code::narrowed(hull.output)?;
    }
    if let Some(domain) = entry.domain {
        facts.input_control_points = narrow(domain.input_control_points, "the control points")?;
        facts.domain = Code::narrowed(domain.domain)?;
    }
    if let Some(geometry) = entry.geometry {
        let topology = if geometry.streams[0] { geometry.topology } else { Topology::Undefined };
        facts.input_primitive = Code::narrowed(geometry.input)?;
        facts.topology = Code::narrowed(topology)?;
        // The field is too narrow for the count, and the validator expects DXC's truncation.
        facts.max_vertices_low_byte = geometry.max_vertices.to_le_bytes()[0];
        facts.stream_mask = entry.outputs.iter().fold(0, |mask, output| mask | 1 << output.stream);
    }
    Ok(stage)
}

fn elements(entry: &Entry, kind: SignatureKind) -> Result<Vec<RdatElement>> {
    let point = entry.point(kind);
    let elements = entry.signature(kind).iter().map(|element| {
        Ok(RdatElement {
            semantic: element.semantic.clone(),
            indices: element.indices.clone(),
            kind: Code::narrowed(point.effective(element.kind))?,
            component_type: Code::narrowed(element.component_type)?,
            interpolation: Code::narrowed(element.interpolation)?,
            columns: narrow(element.columns, "the column count")?,
            location: element.location,
            stream: narrow(element.stream, "the stream")?,
            usage: element.usage,
            dynamically_indexed: element.dynamically_indexed,
        })
    });
    elements.collect()
}
