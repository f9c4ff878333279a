//! Libraries: functions that call each other, ray shaders and nodes.

use dxpack::ModuleInfo;
use dxpack::builder::{AddressSpace, Linkage, ModuleBuilder, Op, Shader, Type, Value};
use dxpack::info::{
    Binding, Entry, Features, Node, NodeId, NodeIo, NodeIoFlags, NodeLaunch, Resource,
    ResourceKind, ShaderStage, ValidatorVersion,
};

use crate::builder::{Built, built, model};

pub fn all() -> Vec<Built> {
    let mut all = vec![built("nodes", nodes())];
    for minor in [3, 4, 5, 6, 8, 9] {
        all.extend([built("calls", calls(minor)), built("rays", rays(minor))]);
    }
    all
}

/// `main` calls `outer`, which calls `inner` and the import `scale`.
pub fn calls(minor: u32) -> dxpack::Result<Shader> {
    let info = ModuleInfo::library(model(minor)).with_entry(Entry::compute("main", [1, 1, 1]));
    let mut module = ModuleBuilder::new(info.with_validator(ValidatorVersion::new(1, minor)));
    module.resource(Resource::srv(ResourceKind::Texture2D).named("unused"));
    let output = module.resource(Resource::uav(ResourceKind::RawBuffer).named("output"));
    let [outer, inner, scale, _] = [
        ("outer", Linkage::Export),
        ("inner", Linkage::Local),
        ("scale", Linkage::Import),
        ("never_called", Linkage::Import),
    ]
    .map(|(name, linkage)| module.declare(name, linkage, Type::F32, &[Type::F32]));

    let mut f = module.define_entry("main");
    let (result, output) = (f.call(outer, [2.0]), f.handle(output));
    f.store_raw(output, 0, [result]);
    f.ret(());
    f.finish()?;

    let mut f = module.define(outer);
    let x = f.parameter(0);
    let x = f.call(inner, [x]);
    let x = f.call(scale, [x]);
    f.ret([x]);
    f.finish()?;

    let mut f = module.define(inner);
    let x = f.parameter(0);
    let x = f.op(Op::WaveReadLaneFirst, [x]);
    f.ret([x]);
    f.finish()?;
    module.finish()
}

/// Defines what [`calls`] imports.
pub fn scale(minor: u32) -> dxpack::Result<Shader> {
    let mut module = ModuleBuilder::new(ModuleInfo::library(model(minor)));
    let factor = module.resource(Resource::constant_buffer(4).named("factor"));
    let scale = module.declare("scale", Linkage::Export, Type::F32, &[Type::F32]);
    let mut f = module.define(scale);
    let (x, factor) = (f.parameter(0), f.handle(factor));
    let factor = f.load_constants(factor, Type::F32, 0)[0];
    let x = f.mul(x, factor);
    f.ret([x]);
    f.finish()?;
    module.finish()
}

fn rays(minor: u32) -> dxpack::Result<Shader> {
    use ShaderStage::*;
    let stages = [RayGeneration, Intersection, AnyHit, ClosestHit, Miss, Callable];
    let mut info = ModuleInfo::library(model(minor));
    info.entries = stages.map(|stage| Entry::new(stage.to_string(), stage)).into();
    let mut module = ModuleBuilder::new(info);
    let scene = module
        .resource(Resource::srv(ResourceKind::AccelerationStructure).at(Binding::single(1, 0)));
    let color = module.vector_type(Type::F32, 4);
    let payload = module.struct_type("Payload", &[color]);
    let attributes = module.struct_type("Attributes", &[Type::F32; 2]);
    let pointers = [payload, attributes].map(|ty| module.pointer_type(ty, AddressSpace::Private));

    for (stage, count) in stages.into_iter().zip([0, 0, 2, 2, 1, 1]) {
        let function =
            module.declare(&stage.to_string(), Linkage::Export, Type::VOID, &pointers[..count]);
        let mut f = module.define(function);
        match stage {
            RayGeneration => {
                let (scene, payload) = (f.handle(scene), f.alloca(payload));
                let ray = (scene, 0, 255, 0, 1, 0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1e6, payload);
                f.op(Op::TraceRay, ray);
                f.op(Op::CallShader, (0, payload));
            }
            Intersection => {
                let attributes = f.alloca(attributes);
                f.op(Op::ReportHit, (1.0, 0, attributes));
            }
            AnyHit => {
                f.op(Op::IgnoreHit, ());
                f.unreachable();
            }
            _ => {
                let payload = f.parameter(0);
                let (field, red) =
                    (f.element_pointer(payload, [0]), f.insert(Value::zero(color), 0, 1.0));
                f.store(field, red);
            }
        }
        if !f.is_terminated() {
            f.ret(());
        }
        f.finish()?;
    }
    module.finish()
}

/// One node that copies its record to the next.
fn nodes() -> dxpack::Result<Shader> {
    let (input, output) = (NodeIoFlags::INPUT | NodeIoFlags::THREAD, NodeIoFlags::OUTPUT);
    let mut node = Node::new(NodeLaunch::Thread);
    node.inputs.push(NodeIo::new(input, 4, 4));
    node.outputs.push(NodeIo::new(output, 4, 4));
    (node.outputs[0].target, node.outputs[0].max_records) = (Some(NodeId::new("next", 0)), 1);
    let info = ModuleInfo::library(model(8)).with_entry(Entry::node("main", [1, 1, 1], node));
    crate::builder::shader(info, |f| {
        let module = f.module();
        let record = module.struct_type("Record", &[Type::I32]);
        let pointer = module.pointer_type(record, AddressSpace::NodeRecord);
        let written = output | NodeIoFlags::THREAD | NodeIoFlags::READ_WRITE;
        let infos = [("NodeRecordInfo", input), ("NodeInfo", output), ("NodeRecordInfo", written)];
        let [input, output, written] = infos.map(|(name, flags)| {
            let ty = module.struct_type(&format!("dx.types.{name}"), &[Type::I32; 2]);
            module.aggregate(ty, [flags.bits(), 4])
        });
        let from = f.op(Op::CreateNodeInputRecordHandle, [0]);
        let from = f.op(Op::AnnotateNodeRecordHandle, (from, input));
        let next = f.op(Op::CreateNodeOutputHandle, [0]);
        let next = f.op(Op::AnnotateNodeHandle, (next, output));
        let to = f.op(Op::AllocateNodeOutputRecords, (next, 1, true));
        let to = f.op(Op::AnnotateNodeRecordHandle, (to, written));
        let fields = [from, to].map(|records| {
            let record = f.op_as(Op::GetNodeRecordPtr, pointer, (records, 0));
            f.element_pointer(record, [0])
        });
        let number = f.load(fields[0]);
        f.store(fields[1], number);
        f.op(Op::OutputComplete, [to]);
    })
}

#[test]
fn a_library_lists_what_each_function_needs() {
    let shader = calls(8).unwrap();
    let info = shader.info();
    assert_eq!(info.imports, ["scale"]);
    assert_eq!(
        info.resources.iter().map(|resource| &resource.name).collect::<Vec<_>>(),
        ["output"]
    );
    let rows = info
        .functions
        .iter()
        .map(|function| (&*function.name, function.resources.len(), function.imports.len()));
    assert_eq!(rows.collect::<Vec<_>>(), [("main", 1, 0), ("outer", 0, 1), ("inner", 0, 0)]);
    assert!(info.functions.iter().all(|function| function.features == Features::WAVE_OPS));
}

#[test]
fn ray_shaders_get_their_sizes_from_their_parameters() {
    let shader = rays(3).unwrap();
    let sizes =
        shader.info().entries.iter().map(|entry| (entry.payload_bytes, entry.attribute_bytes));
    assert_eq!(sizes.collect::<Vec<_>>(), [(0, 0), (0, 0), (16, 8), (16, 8), (16, 0), (16, 0)]);
}

#[test]
fn functions_that_call_each_other_share_their_needs() {
    let mut module = ModuleBuilder::new(ModuleInfo::library(model(8)));
    // The rules forbid recursion.
    module.set_validate(false);
    let [ping, pong] =
        ["ping", "pong"].map(|name| module.declare(name, Linkage::Export, Type::VOID, &[]));
    let mut f = module.define(ping);
    f.op(Op::WaveGetLaneIndex, ());
    f.call(pong, ());
    f.ret(());
    f.finish().unwrap();
    let mut f = module.define(pong);
    f.call(ping, ());
    f.ret(());
    f.finish().unwrap();

    let info = dxpack::analyze(module.finish().unwrap().bitcode()).unwrap();
    let features = Vec::from_iter(info.functions.iter().map(|function| function.features));
    assert_eq!(features, [Features::WAVE_OPS; 2]);
}
