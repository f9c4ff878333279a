//! A shader of every stage.

use dxpack::ModuleInfo;
use dxpack::builder::high::{
    Body, CommittedStatus, Intrinsic, Ray, RayFlags, RayQueryFlags, RecordScope, ShaderIndices,
};
use dxpack::builder::{Atomic, Barrier, Compare, Handle, ModuleBuilder, Op, Shader};
use dxpack::info::ScalarType::{F32, U32};
use dxpack::info::*;

use super::{both, keep, shader};
use crate::builder::{Built, built, compute, model};

pub fn all() -> Vec<Built> {
    let mut all = Vec::new();
    for minor in [5, 6, 9] {
        let info = |entry| ModuleInfo::new(model(minor), entry);
        all.extend(both("vertex", &info(viewed()), write_viewed));
        all.extend(both("pixel", &info(pixel()), write_pixel));
        all.extend(both("geometry", &info(geometry()), write_geometry));
        all.extend(both(
            "domain",
            &info(with_factors(Entry::domain("main", Domain::new(TessellatorDomain::Triangle, 3)))),
            write_domain,
        ));
        all.extend(both(
            "amplification",
            &info(Entry::amplification("main", [4, 1, 1])),
            write_amplification,
        ));
        all.extend(both("mesh", &info(mesh()), write_mesh));
        all.extend(both("ray query", &compute(minor), |f| write_query(f, minor)));
        for optimize in [false, true] {
            all.extend([
                built("high hull", hull(minor, optimize)),
                built("high rays", rays(minor, optimize)),
            ]);
        }
    }
    all.extend(
        [(8, false), (8, true), (9, true)]
            .map(|(minor, optimize)| built("high nodes", nodes(minor, optimize))),
    );
    all
}

fn floats(semantic: &str, columns: u32) -> SignatureElement {
    SignatureElement::new(semantic, ComponentType::F32, columns)
}

/// Nine outputs are too many for four views if all depend on the view.
fn viewed() -> Entry {
    let entry = Entry::vertex("main").with_output(floats("SV_Position", 4));
    (0..8).fold(entry, |entry, index| entry.with_output(floats(&format!("T{index}"), 4)))
}

fn write_viewed(f: &Body) {
    f.set_output("SV_Position", f.vector((f.convert(f.input("SV_ViewID"), F32), 1, 1, 1)));
    (0..8).for_each(|index| f.set_output(&format!("t{index}"), 1));
}

fn pixel() -> Entry {
    Entry::pixel("main")
        .with_input(floats("ROWS", 2).with_rows(3))
        .with_input(floats("FLAT", 1).with_interpolation(Interpolation::Constant))
        .with_input(SignatureElement::new("SV_IsFrontFace", ComponentType::Bool, 1))
        .with_input(SignatureElement::new("SV_SampleIndex", ComponentType::U32, 1))
        .with_output(floats("SV_Target", 2))
        .with_output(floats("SV_Depth", 1))
}

fn write_pixel(f: &Body) {
    f.begin_if(f.not(f.input("SV_IsFrontFace")));
    f.discard();
    f.end_if();
    let sample = f.input("SV_SampleIndex");
    let nearby = [
        f.input_at_centroid("ROWS1"),
        f.input_at_sample("ROWS2", sample),
        f.input_at_offset("ROWS2", f.vector((1, -1))),
    ];
    f.set_output(
        "SV_Target",
        f.add(f.index(f.input("ROWS"), sample), f.intrinsic(Intrinsic::Lerp, nearby)),
    );
    f.set_output("SV_Depth", f.input_at("FLAT", 2));
}

fn geometry() -> Entry {
    Entry::geometry("main", Geometry::new(InputPrimitive::Triangle, Topology::TriangleStrip, 3))
        .with_input(floats("SV_Position", 4))
        .with_output(floats("SV_Position", 4))
        .with_output(SignatureElement::new("SV_PrimitiveID", ComponentType::U32, 1))
}

fn write_geometry(f: &Body) {
    for vertex in 0..3 {
        f.set_output("SV_Position", f.input_at("SV_Position", vertex));
        f.set_output(
            "SV_PrimitiveID",
            f.add(f.input("SV_PrimitiveID"), f.input("SV_GSInstanceID")),
        );
        f.emit_vertex(0);
    }
    f.restart_strip(0);
}

fn with_factors(entry: Entry) -> Entry {
    entry
        .with_input(floats("SV_Position", 4))
        .with_output(floats("SV_Position", 4))
        .with_patch_constant(floats("SV_TessFactor", 1).with_rows(3))
        .with_patch_constant(floats("SV_InsideTessFactor", 1))
}

fn hull(minor: u32, optimize: bool) -> dxpack::Result<Shader> {
    let hull = Hull::new(
        "factors",
        TessellatorDomain::Triangle,
        Partitioning::Integer,
        TessellatorOutput::TriangleClockwise,
        3,
    );
    let mut module =
        ModuleBuilder::new(ModuleInfo::new(model(minor), with_factors(Entry::hull("main", hull))));
    module.set_optimize(optimize);
    let f = Body::entry(&mut module, "main");
    f.set_output("SV_Position", f.input_at("SV_Position", f.input("SV_OutputControlPointID")));
    f.finish()?;
    let f = Body::entry(&mut module, "factors");
    f.set_patch_constant("SV_TessFactor", f.swizzle(f.output_at("SV_Position", 1), "xyz"));
    f.set_patch_constant("SV_InsideTessFactor", 4);
    f.finish()?;
    module.finish()
}

fn write_domain(f: &Body) {
    let corners = [0, 1, 2].map(|point| f.input_at("SV_Position", point));
    let corners = f.construct(DataType::matrix(F32, 3, 4, MatrixOrder::RowMajor), corners);
    let position = f.intrinsic(Intrinsic::Mul, (f.input("SV_DomainLocation"), corners));
    f.set_output("SV_Position", f.mul(position, f.patch_constant("SV_TessFactor2")));
}

fn payload() -> DataType {
    let offsets = DataType::array(DataType::Vector(F32, 4), 4).unwrap();
    DataType::structure("Payload", [("count", U32.into()), ("offsets", offsets)]).unwrap()
}

fn write_amplification(f: &Body) {
    let payload = f.group_shared_payload("payload", payload());
    f.store(f.element(f.field(payload, "offsets"), f.input("SV_GroupIndex")), 0.5);
    f.atomic(Atomic::Add, f.field(payload, "count"), 1);
    f.barrier(Barrier::SYNC_GROUP | Barrier::GROUP_SHARED);
    f.dispatch_mesh(f.vector((f.field(payload, "count"), 1, 1)), payload);
}

fn mesh() -> Entry {
    Entry::mesh("main", [3, 1, 1], Mesh::new(MeshTopology::Triangle, 3, 1))
        .with_output(floats("SV_Position", 4))
        .with_patch_constant(SignatureElement::new("SV_CullPrimitive", ComponentType::Bool, 1))
}

fn write_mesh(f: &Body) {
    let (payload, thread) = (f.mesh_payload(payload()), f.input("SV_GroupIndex"));
    f.set_mesh_output_counts(3, 1);
    f.set_vertex_output("SV_Position", thread, f.element(f.field(payload, "offsets"), thread));
    f.set_primitive_output(
        "SV_CullPrimitive",
        0,
        f.compare(Compare::Eq, f.field(payload, "count"), 0),
    );
    f.set_indices(0, f.vector((0, 1, 2)));
}

fn scene(f: &Body) -> Handle {
    f.bind(Resource::srv(ResourceKind::AccelerationStructure).named("scene"))
}

fn ray(f: &Body) -> Ray {
    Ray::new(0.0, 0.0, f.vector((0.0, 0.0, 1.0)), 100.0)
}

fn write_query(f: &Body, minor: u32) {
    let micromaps =
        if minor >= 9 { RayQueryFlags::ALLOW_OPACITY_MICROMAPS } else { RayQueryFlags::empty() };
    let query = f.ray_query_with(RayFlags::SKIP_PROCEDURAL_PRIMITIVES, micromaps);
    f.trace_inline(query, scene(f), RayFlags::empty(), 0xFF, ray(f));
    f.begin_loop();
    f.break_if(f.not(f.proceed(query)));
    f.op(Op::RayQuery_CommitNonOpaqueTriangleHit, [query]);
    f.end_loop();
    f.begin_if(f.compare(
        Compare::Eq,
        f.op(Op::RayQuery_CommittedStatus, [query]),
        CommittedStatus::Triangle,
    ));
    for op in [
        Op::RayQuery_CommittedRayT,
        Op::RayQuery_CommittedTriangleBarycentrics,
        Op::RayQuery_CommittedObjectToWorld3x4,
    ] {
        keep(f, f.op(op, [query]));
    }
    f.end_if();
}

fn rays(minor: u32, optimize: bool) -> dxpack::Result<Shader> {
    use ShaderStage::{AnyHit, Callable, ClosestHit, Intersection, Miss, RayGeneration};
    let stages = [
        ("generate", RayGeneration),
        ("intersect", Intersection),
        ("any", AnyHit),
        ("closest", ClosestHit),
        ("miss", Miss),
        ("callable", Callable),
    ];
    let library = ModuleInfo::library(model(minor));
    let mut module = ModuleBuilder::new(
        stages
            .iter()
            .fold(library, |info, &(name, stage)| info.with_entry(Entry::new(name, stage))),
    );
    module.set_optimize(optimize);
    let color = DataType::structure("Color", [("rgb", DataType::Vector(F32, 3))])?;
    let hit =
        [color.clone(), DataType::structure("Attributes", [("uv", DataType::Vector(F32, 2))])?];

    let f = Body::entry(&mut module, "generate");
    let (payload, shaders) = (f.variable_with(f.zero(&color)), ShaderIndices::new(0, 1, 0));
    f.trace_ray(scene(&f), RayFlags::FORCE_OPAQUE, 0xFF, shaders, ray(&f), payload);
    if minor >= 9 {
        let (object, attributes) = (
            f.trace_hit_object(scene(&f), 0, 0xFF, shaders, ray(&f), payload),
            f.variable(&hit[1]),
        );
        f.op(Op::MaybeReorderThread, (object, 0, 0));
        f.op(Op::HitObject_Invoke, (object, payload));
        f.op(Op::HitObject_Attributes, (object, attributes));
        keep(
            &f,
            f.vector((f.field(attributes, "uv"), f.op(Op::HitObject_WorldRayOrigin, [object]))),
        );
    }
    let image = f.bind(Resource::uav(ResourceKind::Texture2D).named("image"));
    f.store_texel(
        image,
        f.swizzle(f.op(Op::DispatchRaysIndex, ()), "xy"),
        f.vector((f.field(payload, "rgb"), 1)),
    );
    f.finish()?;

    let f = Body::entry(&mut module, "intersect");
    f.op(Op::ReportHit, (f.op(Op::RayTMin, ()), 0, f.zero(&hit[1])));
    f.finish()?;

    let f = Body::ray_entry(&mut module, "any", &hit);
    f.begin_if(f.compare(Compare::Lt, f.index(f.field(f.parameter_place(1), "uv"), 0), 0.5));
    f.op(Op::IgnoreHit, ());
    f.end_if();
    f.finish()?;

    let f = Body::ray_entry(&mut module, "closest", &hit);
    let point = f.vector((f.op(Op::ObjectRayOrigin, ()), 1));
    f.store(
        f.field(f.parameter_place(0), "rgb"),
        f.intrinsic(Intrinsic::Mul, (f.op(Op::ObjectToWorld, ()), point)),
    );
    f.op(Op::CallShader, (0, f.parameter_place(0)));
    f.finish()?;

    for name in ["miss", "callable"] {
        let f = Body::ray_entry(&mut module, name, &hit[..1]);
        f.store(f.field(f.parameter_place(0), "rgb"), 0.25);
        f.finish()?;
    }
    module.finish()
}

fn nodes(minor: u32, optimize: bool) -> dxpack::Result<Shader> {
    use NodeIoFlags as Flags;
    let work = payload();
    let output = |name, flags, bytes| {
        let mut output = NodeIo::new(Flags::OUTPUT | flags, bytes, bytes.min(4));
        (output.target, output.max_records) = (Some(NodeId::new(name, 0)), 4);
        output.array_size = if flags.contains(Flags::ARRAY) { 2 } else { 0 };
        output
    };
    let mut node = Node::new(NodeLaunch::Broadcasting);
    node.dispatch_grid = Some([1; 3]);
    node.inputs.push(NodeIo::new(Flags::INPUT | Flags::THREAD | Flags::GROUP, work.size(), 4));
    node.outputs.push(output("workers", Flags::READ_WRITE | Flags::ARRAY, work.size()));
    node.outputs.push(output("counter", Flags::EMPTY, 0));
    let mut module = ModuleBuilder::new(ModuleInfo::library(model(minor)).with_entry(Entry::node(
        "main",
        [4, 1, 1],
        node,
    )));
    module.set_optimize(optimize);

    let f = Body::entry(&mut module, "main");
    let given = f.record(f.node_input(), 0, &work);
    let records =
        f.allocate_records(f.node_output_at(0, f.field(given, "count")), 1, RecordScope::Thread);
    let record = f.record(records, 0, &work);
    f.store(record, given);
    f.atomic(Atomic::Add, f.field(record, "count"), 1);
    f.output_complete(records);
    let counter = f.node_output(1);
    f.increment_output_count(
        counter,
        f.convert(f.op(Op::NodeOutputIsValid, [counter]), U32),
        RecordScope::Group,
    );
    f.finish()?;
    module.finish()
}

#[test]
fn only_what_is_computed_from_the_view_depends_on_it() {
    let shader = shader(ModuleInfo::new(model(1), viewed()), false, write_viewed).unwrap();
    let dependencies = shader.info().entries[0].dependencies.as_ref().unwrap();
    assert_eq!(dependencies.streams[0].view_id.bits(), 1);
}

#[test]
fn an_amplification_and_a_mesh_shader_agree_on_their_payload() {
    let amplification = shader(
        ModuleInfo::new(model(5), Entry::amplification("main", [4, 1, 1])),
        false,
        write_amplification,
    );
    let mesh = shader(ModuleInfo::new(model(5), mesh()), false, write_mesh);
    assert_eq!(
        [amplification, mesh].map(|shader| shader.unwrap().info().entries[0].payload_bytes),
        [68; 2]
    );
}
