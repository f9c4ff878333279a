//! Every operation of the table, through the builder and before the validators.

use super::{AddressSpace, FunctionBuilder, Linkage, ModuleBuilder, Op, Shader, Type, Value};
use crate::info::ComponentType as C;
use crate::info::ResourceKind::*;
use crate::info::*;
use crate::ir::ops::{Operand, Overloads, Parameter, Slot};

const SCALARS: [(Overloads, Type); 7] = [
    (Overloads::F16, Type::F16),
    (Overloads::F32, Type::F32),
    (Overloads::F64, Type::F64),
    (Overloads::I1, Type::BOOL),
    (Overloads::I16, Type::I16),
    (Overloads::I32, Type::I32),
    (Overloads::I64, Type::I64),
];

/// Whether a shader of model 6.9 can call it with arguments that it makes up. Handles come from
/// the builder's own methods, and the validator refuses what only served to convert DXBC.
fn is_called(op: Op) -> bool {
    let name = format!("{op:?}");
    let is_left_out = ["CreateHandle", "AnnotateHandle", "TempReg", "MinPrec", "CycleCounter"];
    op.definition().model <= ShaderModel::new(6, 9)
        && !is_left_out.iter().any(|prefix| name.starts_with(prefix))
}

/// Each operation with each of its overloads, and a shader that calls it properly.
fn shaders() -> impl Iterator<Item = (String, crate::Result<Shader>)> {
    Op::ALL.iter().copied().filter(|&op| is_called(op)).flat_map(|op| {
        let all =
            op.definition().overloads - Overloads::VECTOR - Overloads::NO_SCALAR - Overloads::I8;
        let overloads = all.iter().chain(all.is_empty().then_some(all));
        overloads.map(move |overload| (format!("{op:?} of {overload}"), shader(op, overload)))
    })
}

fn scalar(overload: Overloads) -> Option<Type> {
    SCALARS.iter().find(|(flag, _)| *flag == overload).map(|&(_, ty)| ty)
}

fn component(overload: Overloads) -> C {
    match overload {
        Overloads::F16 => C::F16,
        Overloads::I16 => C::U16,
        Overloads::I32 | Overloads::I64 => C::U32,
        _ => C::F32,
    }
}

/// An entry whose first element of each signature has the overload's type.
fn entry(op: Op, overload: Overloads) -> Entry {
    use ShaderStage::*;
    let choices = [Pixel, Vertex, Geometry, Hull, Domain, Compute, Mesh, Amplification, AnyHit];
    let mut choices = choices.into_iter().chain([Intersection, RayGeneration, Node]);
    let stage = match op {
        Op::Barrier | Op::BarrierByMemoryType => Compute,
        _ if format!("{op:?}").starts_with("HitObject") => RayGeneration,
        _ => choices.find(|stage| stage.is_in(op.definition().stages)).unwrap(),
    };
    let mut data = SignatureElement::new("DATA", component(overload), 1);
    if op == Op::AttributeAtVertex {
        data.interpolation = Interpolation::Constant;
    }
    let shape = TessellatorDomain::Isoline;
    let factors = SignatureElement::new("SV_TessFactor", C::F32, 1).with_rows(2);
    let patch = |entry: Entry| entry.with_patch_constant(data.clone()).with_patch_constant(factors);
    let piped = |entry: Entry| entry.with_input(data.clone()).with_output(data.clone());
    match stage {
        Pixel => Entry::pixel("main").with_input(data).with_output(SignatureElement::new(
            "SV_Target",
            component(overload),
            1,
        )),
        Geometry => Entry::geometry(
            "main",
            crate::info::Geometry::new(InputPrimitive::Point, Topology::PointList, 1),
        ),
        Hull => {
            let hull = crate::info::Hull::new(
                "factors",
                shape,
                Partitioning::Integer,
                TessellatorOutput::Line,
                1,
            );
            patch(piped(Entry::hull("main", hull)))
        }
        Domain => patch(Entry::domain("main", crate::info::Domain::new(shape, 1))),
        Compute => Entry::compute("main", [1; 3]),
        Mesh => Entry::mesh("main", [1; 3], crate::info::Mesh::new(MeshTopology::Triangle, 3, 1))
            .with_output(data.clone())
            .with_patch_constant(SignatureElement::new("FACE", component(overload), 1))
            .with_payload(4),
        Amplification => Entry::amplification("main", [1; 3]),
        Node => Entry::node("main", [1; 3], node(op)),
        _ => Entry::new("main", stage),
    }
}

fn node(op: Op) -> Node {
    use NodeIoFlags as F;
    let (mut node, input) = match op {
        Op::GetInputRecordCount => (Node::new(NodeLaunch::Coalescing), F::INPUT | F::GROUP),
        _ => (Node::new(NodeLaunch::Broadcasting), F::INPUT | F::THREAD | F::GROUP),
    };
    node.dispatch_grid = (node.launch == NodeLaunch::Broadcasting).then_some([1; 3]);
    let input = input | F::READ_WRITE | F::TRACK_INPUT_SHARING;
    let target = Some(NodeId::new("next", 0));
    node.inputs.push(NodeIo { max_records: 1, ..NodeIo::new(input, 4, 4) });
    node.outputs.push(NodeIo {
        max_records: 1,
        target,
        array_size: 2,
        ..NodeIo::new(F::OUTPUT | F::ARRAY, 4, 4)
    });
    node
}

fn shader(op: Op, overload: Overloads) -> crate::Result<Shader> {
    let (model, entry) = (ShaderModel::new(6, 9), entry(op, overload));
    let stage = entry.stage;
    let info = match stage.profile_prefix() {
        Some(_) => ModuleInfo::new(model, entry),
        None => ModuleInfo::library(model).with_entry(entry),
    };
    let mut module = ModuleBuilder::new(info.with_flags(ShaderFlags::NATIVE_LOW_PRECISION));
    let record = module.struct_type("Record", &[Type::I32]);
    let space =
        if stage == ShaderStage::Node { AddressSpace::NodeRecord } else { AddressSpace::Private };
    let pointer = module.pointer_type(record, space);
    let parameters = vec![pointer; if stage == ShaderStage::AnyHit { 2 } else { 0 }];
    let is_for_patch = stage == ShaderStage::Hull && op != Op::OutputControlPointID;
    let ty = scalar(overload).unwrap_or(if overload.is_empty() { Type::VOID } else { pointer });

    for name in ["main", "factors"].into_iter().take(if stage == ShaderStage::Hull { 2 } else { 1 })
    {
        let function = module.declare(name, Linkage::Export, Type::VOID, &parameters);
        let mut f = module.define(function);
        if stage == ShaderStage::Mesh && op != Op::SetMeshOutputCounts {
            f.op(Op::SetMeshOutputCounts, (3, 1));
        }
        if (name == "factors") == is_for_patch {
            call(&mut f, op, overload, ty, record);
        }
        match (stage, name) {
            (ShaderStage::Hull, "factors") => {
                f.op(
                    Op::StorePatchConstant,
                    (0, 0, 0, Value::zero(Type::of_component(component(overload)))),
                );
                (0..2).for_each(|row| _ = f.op(Op::StorePatchConstant, (1, row, 0, 1.0)));
            }
            (ShaderStage::Hull | ShaderStage::Pixel, _) => {
                f.store_output(0, 0, 0, Value::zero(Type::of_component(component(overload))));
            }
            _ => {}
        }
        f.ret(());
        f.finish()?;
    }
    module.finish()
}

fn call(
    f: &mut FunctionBuilder<'_>,
    op: Op,
    overload: Overloads,
    mut ty: Type,
    record: Type,
) -> Value {
    let definition = op.definition();
    if definition.overloads.contains(Overloads::NO_SCALAR)
        || definition.class.contains("Vector") && definition.class.starts_with("raw")
    {
        ty = f.module().vector_type(ty, 4);
    }
    let none = Overloads::empty();
    let mut arguments = Vec::new();
    for (name, &Parameter { operand, ty: slot, .. }) in
        definition.parameter_names().zip(definition.parameters)
    {
        let own_type = f.module.slot_type(slot).map_or(ty, |ty| f.module.public_type(ty));
        let is_axis = matches!(
            operand,
            Some(Operand::Coordinate | Operand::Offset | Operand::Ddx | Operand::Ddy)
        );
        let value = match (name, slot) {
            (_, Slot::Handle) => {
                let space = arguments.len().try_into().unwrap();
                let resource =
                    f.module().resource(resource(op, name, overload).at(Binding::single(space, 0)));
                f.handle(resource).into()
            }
            (_, Slot::T) if overload == Overloads::STRUCT_POINTER => f.alloca(record),
            (_, Slot::NodeInfo) => f.module().aggregate(own_type, [0x12, 4]),
            (_, Slot::NodeRecordInfo) => f.module().aggregate(own_type, [0x65, 4]),
            (_, Slot::NodeRecordHandle) if op == Op::OutputComplete => {
                call(f, Op::AllocateNodeOutputRecords, none, Type::VOID, record)
            }
            (_, Slot::NodeRecordHandle) => f.op(Op::CreateNodeInputRecordHandle, [0]),
            (_, Slot::NodeHandle) => f.op(Op::CreateNodeOutputHandle, [0]),
            (_, Slot::HitObject) => f.op(Op::HitObject_MakeNop, ()),
            ("rayQueryHandle", _) => f.op(Op::AllocateRayQuery, [0]),
            ("status", _) => {
                let loaded = call(f, Op::BufferLoad, Overloads::F32, Type::F32, record);
                f.extract(loaded, 4)
            }
            ("wot" | "gsVertexAxis", _) => Value::UNDEFINED,
            ("coord1", _) if op == Op::BufferStore => Value::UNDEFINED,
            // Every texture here has two dimensions.
            _ if is_axis && name.ends_with(['2', '3']) => Value::UNDEFINED,
            ("mask", _) => 15.into(),
            ("alignment" | "SemanticFlags", _) => 4.into(),
            ("barrierMode", _) => 9.into(),
            ("inc" | "MemoryTypeFlags", _) => 1.into(),
            _ => Value::zero(own_type),
        };
        arguments.push(value);
    }
    let result = if ty == Type::VOID { f.op(op, arguments) } else { f.op_as(op, ty, arguments) };
    if op == Op::GetDimensions { f.extract(result, 0) } else { result }
}

fn resource(op: Op, parameter: &str, overload: Overloads) -> Resource {
    let name = format!("{op:?}");
    let texel = if overload == Overloads::I64 { C::U64 } else { component(overload) };
    let view = if name.contains("Store") { Resource::uav } else { Resource::srv };
    match parameter {
        "sampler" if name.contains("Cmp") => Resource::sampler(SamplerKind::Comparison),
        "sampler" => Resource::sampler(SamplerKind::Default),
        "feedbackTex" => Resource::uav(FeedbackTexture2D),
        _ if name.contains("TraceRay") => Resource::srv(AccelerationStructure),
        _ if name.starts_with("Atomic") || name.starts_with("Barrier") => {
            Resource::uav(Texture2D).with_element(texel, 1)
        }
        _ if name.starts_with("CBuffer") => Resource::constant_buffer(16),
        _ if op == Op::BufferUpdateCounter => {
            Resource::uav(StructuredBuffer).with_flags(ResourceFlags::COUNTER)
        }
        _ if name.starts_with("RawBuffer") => view(StructuredBuffer).with_stride(32),
        _ if name.starts_with("Buffer") || op == Op::CheckAccessFullyMapped => {
            view(TypedBuffer).with_element(texel, 4)
        }
        _ if matches!(op, Op::TextureStoreSample | Op::Texture2DMSGetSamplePosition) => {
            view(Texture2DMS).with_element(texel, 4)
        }
        _ => view(Texture2D).with_element(texel, if overload == Overloads::I64 { 1 } else { 4 }),
    }
}

#[test]
fn every_operation_and_overload_makes_a_valid_shader() {
    let refusals =
        shaders().filter_map(|(name, shader)| Some(format!("{name}: {}\n", shader.err()?)));
    let refusals = String::from_iter(refusals);
    assert!(refusals.is_empty(), "{refusals}");
}

/// Operations that differ only in their opcode share a row.
fn reference_table() -> String {
    let mut table =
        String::from("| Operations | Signature | Overloads | Shader model |\n|---|---|---|---|\n");
    let columns = |op: Op| {
        let definition = op.definition();
        format!("`{}` | {} | {}", op.signature(), definition.overloads, definition.model)
    };
    for group in Op::ALL.chunk_by(|&first, &second| columns(first) == columns(second)) {
        let names = Vec::from_iter(group.iter().map(|op| format!("`{op:?}`")));
        table += &format!("| {} | {} |\n", names.join(", "), columns(group[0]));
    }
    table
}

#[test]
fn the_reference_lists_every_operation() {
    let table = reference_table();
    let page = include_str!("../../docs/builder-operations.md").replace('\r', "");
    assert!(page.ends_with(&table), "the page must end with\n{table}");
}

mod dxc {
    #[test]
    #[ignore = "needs dxv"]
    fn the_validator_accepts_every_operation_and_overload() {
        let (file, mut refusals) = (tempfile::NamedTempFile::new().unwrap(), String::new());
        for (name, shader) in super::shaders() {
            let Ok(shader) = shader else { continue };
            std::fs::write(&file, shader.container().finish().unwrap()).unwrap();
            let output = std::process::Command::new("dxv").arg(file.path()).output().unwrap();
            if !output.status.success() {
                let printed = [output.stdout, output.stderr].concat();
                refusals += &format!("{name}: {}\n", String::from_utf8_lossy(&printed));
            }
        }
        let operations = super::Op::ALL.iter().filter(|&&op| super::is_called(op)).count();
        println!("{operations} operations, {} overloads", super::shaders().count());
        assert!(refusals.is_empty(), "{refusals}");
    }
}
