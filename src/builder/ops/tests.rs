//! The table against the declarations that DXC writes, and before Microsoft's validator.

use std::collections::HashSet;
use std::path::Path;

use super::{Op, Slot, needs};
use crate::builder::{AddressSpace, FunctionBuilder, Linkage, ModuleBuilder, Shader, Type, Value};
use crate::info::ComponentType as C;
use crate::info::ResourceKind::*;
use crate::info::*;
use crate::ir::{self, Attribute, FunctionId, Module};
use crate::{Container, ModuleInfo};

/// Each operation with each of its overloads, and a shader that calls it properly.
fn shaders() -> impl Iterator<Item = (String, Shader)> {
    Op::ALL.iter().flat_map(|&op| {
        let overloads = match op.declaration().overloads {
            [] => &[Slot::Void],
            overloads => overloads,
        };
        overloads.iter().map(move |&overload| {
            let name = format!("{op:?} of {overload:?}");
            let shader = shader(op, overload).unwrap_or_else(|error| panic!("{name}: {error}"));
            (name, shader)
        })
    })
}

fn component(overload: Slot) -> C {
    match overload {
        Slot::F16 => C::F16,
        Slot::I16 => C::U16,
        Slot::I32 | Slot::I64 => C::U32,
        _ => C::F32,
    }
}

/// An entry whose first element of each signature has the overload's type.
fn entry(op: Op, overload: Slot) -> Entry {
    use ShaderStage::*;
    let choices = [Pixel, Vertex, Geometry, Hull, Domain, Compute, Mesh, Amplification, AnyHit];
    let mut choices = choices.into_iter().chain([Intersection, RayGeneration, Node]);
    let stage = match op {
        Op::Barrier | Op::BarrierByMemoryType => Compute,
        _ => choices.find(|stage| stage.is_in(needs(op.declaration().opcode).1)).unwrap(),
    };
    let mut data = SignatureElement::new("DATA", component(overload), 1);
    if op == Op::AttributeAtVertex {
        data.interpolation = Interpolation::Constant;
    }
    let shape = TessellatorDomain::Isoline;
    let factors = SignatureElement::new("SV_TessFactor", C::F32, 1).with_rows(2);
    let patch = |it: Entry| it.with_patch_constant(data.clone()).with_patch_constant(factors);
    let piped = |it: Entry| it.with_input(data.clone()).with_output(data.clone());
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

fn shader(op: Op, overload: Slot) -> crate::Result<Shader> {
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
    let ty = overload.scalar().unwrap_or(pointer);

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

fn call(f: &mut FunctionBuilder<'_>, op: Op, overload: Slot, ty: Type, record: Type) -> Value {
    let mut arguments = Vec::new();
    for &(name, slot, count) in op.declaration().parameters {
        let value = match (name, slot) {
            (_, Slot::Handle) => {
                let space = arguments.len().try_into().unwrap();
                let resource =
                    f.module().resource(resource(op, name, overload).at(Binding::single(space, 0)));
                f.handle(resource).into()
            }
            (_, Slot::T) if overload == Slot::StructPointer => f.alloca(record),
            (_, Slot::T) => Value::zero(ty),
            (_, Slot::NodeInfo | Slot::NodeRecordInfo) => {
                let ty = f.module.slot_type(slot, None).map(|it| f.module.public_type(it)).unwrap();
                f.module().aggregate(ty, [if slot == Slot::NodeInfo { 0x12 } else { 0x65 }, 4])
            }
            ("records", _) if op == Op::OutputComplete => {
                call(f, Op::AllocateNodeOutputRecords, Slot::Void, Type::VOID, record)
            }
            ("records", _) => f.op(Op::CreateNodeInputRecordHandle, [0]),
            (_, Slot::NodeHandle) => f.op(Op::CreateNodeOutputHandle, [0]),
            ("query", _) => f.op(Op::AllocateRayQuery, [0]),
            ("status", _) => {
                let loaded = call(f, Op::BufferLoad, Slot::F32, Type::F32, record);
                f.extract(loaded, 4)
            }
            ("offset", _) if matches!(op, Op::BufferLoad | Op::BufferStore) => Value::UNDEFINED,
            ("vertex", _) if op == Op::LoadInput => Value::UNDEFINED,
            ("mask", Slot::ConstI8) => 15.into(),
            ("alignment" | "semantics", _) => 4.into(),
            ("mode", Slot::ConstI32) => 9.into(),
            ("step" | "memory", _) => 1.into(),
            _ => Value::zero(slot.scalar().unwrap()),
        };
        // Every texture here has two dimensions.
        let used =
            if matches!(name, "coordinates" | "offsets" | "ddx" | "ddy") { 2 } else { count };
        arguments.extend((0..count).map(|at| if at < used { value } else { Value::UNDEFINED }));
    }
    let result = if ty == Type::VOID { f.op(op, arguments) } else { f.op_as(op, ty, arguments) };
    if op == Op::GetDimensions { f.extract(result, 0) } else { result }
}

fn resource(op: Op, parameter: &str, overload: Slot) -> Resource {
    let name = format!("{op:?}");
    let texel = if overload == Slot::I64 { C::U64 } else { component(overload) };
    let view = if name.contains("Store") { Resource::uav } else { Resource::srv };
    match (op, parameter) {
        (_, "sampler") if name.contains("Cmp") => Resource::sampler(SamplerKind::Comparison),
        (_, "sampler") => Resource::sampler(SamplerKind::Default),
        (_, "scene") => Resource::srv(AccelerationStructure),
        (_, "feedback") => Resource::uav(FeedbackTexture2D),
        (_, "view") => Resource::uav(Texture2D).with_element(texel, 1),
        (Op::CBufferLoadLegacy, _) => Resource::constant_buffer(16),
        (Op::BufferUpdateCounter, _) => {
            Resource::uav(StructuredBuffer).with_flags(ResourceFlags::COUNTER)
        }
        (Op::RawBufferLoad | Op::RawBufferStore, _) => view(StructuredBuffer).with_stride(32),
        (Op::TextureStoreSample | Op::Texture2DMSGetSamplePosition, _) => {
            view(Texture2DMS).with_element(texel, 4)
        }
        (_, "buffer") => view(TypedBuffer).with_element(texel, 4),
        _ => view(Texture2D).with_element(texel, if overload == Slot::I64 { 1 } else { 4 }),
    }
}

/// Each operation that a module calls, with its function's name, type and attributes as text.
fn declarations(module: &Module) -> Vec<((ir::DxOp, String), String)> {
    fn spell(module: &Module, ty: ir::TypeId) -> String {
        let list =
            |types: &[ir::TypeId]| types.iter().map(|&it| spell(module, it)).collect::<Vec<_>>();
        match module[ty] {
            ir::Type::Function { result, parameters, .. } => {
                format!("{} {:?}", spell(module, result), list(&module[parameters]))
            }
            ir::Type::Struct { name: Some(name), fields, .. } => {
                format!("{} {:?}", module.text(name), list(&module[fields]))
            }
            ir::Type::Pointer { .. } => "pointer".into(),
            other => format!("{other:?}"),
        }
    }
    let describe = |callee: FunctionId| {
        let flags =
            module.function_attributes(callee).iter().filter(|it| matches!(it, Attribute::Flag(_)));
        let mut flags: Vec<_> = flags.map(|it| format!("{it:?}")).collect();
        flags.sort();
        format!("{} {flags:?}", spell(module, module[callee].ty))
    };
    let calls = module.functions.ids().flat_map(|id| module.body(id));
    let calls: HashSet<_> =
        calls.filter_map(|it| Some((module.dx_op_call(it)?.0, module.call(it)?.0))).collect();
    let name = |callee| String::from_utf8_lossy(module.function_name(callee)).into_owned();
    calls.into_iter().map(|(op, callee)| ((op, name(callee)), describe(callee))).collect()
}

/// Gives how many of the table's operations DXC's containers had.
fn compare_with_dxc(directory: impl AsRef<Path>) -> usize {
    let ours =
        shaders().flat_map(|(_, shader)| declarations(&Module::parse(shader.bitcode()).unwrap()));
    let (ours, mut compared) = (ours.collect::<std::collections::HashMap<_, _>>(), HashSet::new());
    for entry in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(directory)).unwrap() {
        let bytes = std::fs::read(entry.unwrap().path()).unwrap();
        let Ok(Some(program)) = Container::parse(&bytes).and_then(|it| it.program()) else {
            continue;
        };
        let Ok(module) = Module::parse(&program.bitcode) else { continue };
        // A row of 16-bit values is shorter at minimum precision.
        let is_comparable =
            |name: &str| !name.contains("cbufferLoadLegacy") || !name.ends_with("16");
        for (key, theirs) in declarations(&module) {
            if let Some(ours) = ours.get(&key).filter(|_| is_comparable(&key.1)) {
                assert_eq!(*ours, theirs, "{key:?}");
                compared.insert(key.0);
            }
        }
    }
    compared.len()
}

#[test]
fn the_declarations_are_those_of_dxc() {
    assert!(compare_with_dxc("tests/data/dxc") > 60);
}

mod corpus {
    #[test]
    #[ignore = "needs ../shared, or another directory of containers in DXPACK_CONTAINERS"]
    fn the_declarations_are_those_of_dxc() {
        let directory = std::env::var_os("DXPACK_CONTAINERS");
        let compared = super::compare_with_dxc(directory.unwrap_or("../shared/corpus/dxc".into()));
        println!("{compared} operations");
        assert!(compared > 0);
    }
}

mod dxc {
    #[test]
    #[ignore = "needs dxv"]
    fn the_validator_accepts_every_operation_and_overload() {
        let (file, mut refusals) = (tempfile::NamedTempFile::new().unwrap(), String::new());
        for (name, shader) in super::shaders() {
            std::fs::write(&file, shader.container().finish().unwrap()).unwrap();
            let output = std::process::Command::new("dxv").arg(file.path()).output().unwrap();
            if !output.status.success() {
                let printed = [output.stdout, output.stderr].concat();
                refusals += &format!("{name}: {}\n", String::from_utf8_lossy(&printed));
            }
        }
        println!("{} operations, {} overloads", super::Op::ALL.len(), super::shaders().count());
        assert!(refusals.is_empty(), "{refusals}");
    }
}
