//! An entry's properties, in the order that DXC writes them.

use super::{code, nonzero, numbers, tagged, text, tuple};
use crate::ModuleInfo;
use crate::dxil::metadata::{Node, Symbol};
use crate::info::names::{EntryTag, IoTag, RecordTag};
use crate::info::{
    self, Behavior, Entry, Geometry, Hull, NodeId, NodeIo, NodeIoFlags, ShaderFlags, ShaderModel,
    ShaderStage, stages,
};
use crate::support::code::Coded;

type Property = (EntryTag, Option<Node>);

pub(super) fn properties(
    info: &ModuleInfo,
    entry: &Entry,
    flags: ShaderFlags,
    binding_space: Option<u32>,
) -> Node {
    let names_stage = info.is_library() && entry.stage != ShaderStage::Library;
    let mut properties = vec![
        (EntryTag::Flags, (!flags.is_empty()).then_some(Node::I64(flags.bits()))),
        (EntryTag::Stage, names_stage.then(|| code(entry.stage))),
    ];
    let threads = entry.num_threads.map(numbers);
    let wave_size = wave_size(entry, info.shader_model);
    match &entry.node {
        Some(it) => {
            properties.extend([(EntryTag::NodeLaunch, Some(code(it.launch))), wave_size]);
            properties.extend(node(it));
            properties.push((EntryTag::NumThreads, threads));
        }
        None if entry.stage == ShaderStage::Compute => {
            properties.extend([(EntryTag::NumThreads, threads), wave_size]);
        }
        None => properties.extend(of_stage(entry, threads.unwrap_or(Node::Null))),
    }
    let binding_space = binding_space.filter(|_| info.shader_model >= ShaderModel::new(6, 3));
    let has_signature =
        !entry.root_signature.is_empty() && info.validator().has(Behavior::EntryRootSignatures);
    properties.extend([
        (EntryTag::GroupSharedLimit, entry.group_shared_limit.map(Node::I32)),
        (EntryTag::AutoBindingSpace, binding_space.map(|space| numbers([space]))),
        (
            EntryTag::RootSignature,
            has_signature.then(|| tuple([Node::Bytes(entry.root_signature.clone())])),
        ),
    ]);
    tagged(properties)
}

fn wave_size(entry: &Entry, model: ShaderModel) -> Property {
    if model < ShaderModel::new(6, 8) {
        return (EntryTag::WaveSize, entry.wave_size.map(|size| numbers([size.min])));
    }
    let fields = entry.wave_size.map(|size| match size.is_range() {
        true => [size.min, size.max, size.preferred.unwrap_or(0)],
        false => [size.min, 0, 0],
    });
    (EntryTag::WaveSizeRange, fields.map(numbers))
}

fn of_stage(entry: &Entry, threads: Node) -> [Property; 7] {
    let payload = Node::I32(entry.payload_bytes);
    let is = |stages| entry.stage.is_in(stages);
    let mesh = entry.mesh.map(|mesh| {
        let [vertices, primitives] = [mesh.max_vertices, mesh.max_primitives].map(Node::I32);
        tuple([threads.clone(), vertices, primitives, code(mesh.topology), payload.clone()])
    });
    [
        (EntryTag::Geometry, entry.geometry.map(geometry)),
        (
            EntryTag::Domain,
            entry
                .domain
                .map(|domain| numbers([domain.domain.to_code(), domain.input_control_points])),
        ),
        (EntryTag::Hull, entry.hull.as_ref().map(hull)),
        (EntryTag::Mesh, mesh),
        (
            EntryTag::Amplification,
            is(stages![AMPLIFICATION]).then(|| tuple([threads, payload.clone()])),
        ),
        (EntryTag::PayloadBytes, is(stages![ANY_HIT CLOSEST_HIT MISS CALLABLE]).then_some(payload)),
        (
            EntryTag::AttributeBytes,
            is(stages![ANY_HIT CLOSEST_HIT]).then_some(Node::I32(entry.attribute_bytes)),
        ),
    ]
}

fn geometry(it: Geometry) -> Node {
    numbers([
        it.input.to_code(),
        it.max_vertices,
        it.stream_mask(),
        it.topology.to_code(),
        it.instances,
    ])
}

fn hull(hull: &Hull) -> Node {
    tuple([
        Node::Symbol(Symbol::Function(hull.patch_constant_function.clone())),
        Node::I32(hull.input_control_points),
        Node::I32(hull.output_control_points),
        code(hull.domain),
        code(hull.partitioning),
        code(hull.output),
        Node::F32(hull.max_tess_factor),
    ])
}

fn node(node: &info::Node) -> [Property; 9] {
    let records = |all: &[NodeIo]| (!all.is_empty()).then(|| tuple(all.iter().map(node_io)));
    let root_arguments = Node::I32(node.local_root_arguments_index.unwrap_or(u32::MAX));
    [
        (EntryTag::NodeIsProgramEntry, node.is_program_entry.then_some(Node::Bool(true))),
        (EntryTag::NodeId, node.id.as_ref().map(node_id)),
        (EntryTag::NodeLocalRootArguments, Some(root_arguments)),
        (EntryTag::NodeSharesInputOf, node.shares_input_of.as_ref().map(node_id)),
        (EntryTag::NodeDispatchGrid, node.dispatch_grid.map(numbers)),
        (EntryTag::NodeMaxDispatchGrid, node.max_dispatch_grid.map(numbers)),
        (EntryTag::NodeMaxRecursionDepth, nonzero(node.max_recursion_depth)),
        (EntryTag::NodeInputs, records(&node.inputs)),
        (EntryTag::NodeOutputs, records(&node.outputs)),
    ]
}

fn node_id(id: &NodeId) -> Node {
    tuple([text(&id.name), Node::I32(id.index)])
}

fn node_io(io: &NodeIo) -> Node {
    let grid = io
        .dispatch_grid
        .map(|grid| numbers([grid.offset, grid.component_type.to_code(), grid.components]));
    let record = tagged([
        (RecordTag::Size, Some(Node::I32(io.record_bytes))),
        (RecordTag::DispatchGrid, grid),
        (RecordTag::Alignment, nonzero(io.record_alignment)),
    ]);
    let states_count = io.max_records != 0 || io.flags.contains(NodeIoFlags::OUTPUT);
    tagged([
        (IoTag::Flags, Some(Node::I32(io.flags.bits()))),
        (IoTag::Record, (io.record_bytes != 0).then_some(record)),
        (IoTag::MaxRecords, states_count.then_some(Node::I32(io.max_records))),
        (IoTag::ArraySize, nonzero(io.array_size)),
        (IoTag::MaxRecordsSharedWith, io.max_records_shared_with.map(Node::I32)),
        (IoTag::AllowSparseNodes, io.allow_sparse_nodes.then_some(Node::Bool(true))),
        (IoTag::Target, io.target.as_ref().map(node_id)),
    ])
}
