//! A shader of each stage that has a profile of its own.

use dxpack::ModuleInfo;
use dxpack::builder::{
    AddressSpace, Cast, FunctionBuilder, ModuleBuilder, Op, Shader, Type, Value,
};
use dxpack::info::ComponentType::{Bool, F32, U32};
use dxpack::info::{
    ComponentMask, Domain, Entry, Geometry, Hull, InputPrimitive, Mesh, MeshTopology, Partitioning,
    SignatureElement, TessellatorDomain, TessellatorOutput, Topology, ValidatorVersion,
};

use crate::builder::{Built, built, model, shader};

pub fn all() -> Vec<Built> {
    let mut all = Vec::new();
    for minor in [0, 1, 5, 6, 9] {
        all.extend([
            built("vertex stage", vertex(minor)),
            built("pixel stage", pixel(minor)),
            built("geometry", geometry(minor)),
            built("hull", hull(minor)),
            built("domain", domain(minor)),
        ]);
        if minor >= 5 {
            all.extend([built("mesh", mesh(minor)), built("amplification", amplification(minor))]);
        }
    }
    all
}

/// For the oldest validator that has the shader model.
fn info(minor: u32, entry: Entry) -> ModuleInfo {
    ModuleInfo::new(model(minor), entry).with_validator(ValidatorVersion::new(1, minor))
}

fn position() -> SignatureElement {
    SignatureElement::new("SV_Position", F32, 4)
}

fn with_factors(entry: Entry) -> Entry {
    entry
        .with_input(position())
        .with_output(position())
        .with_patch_constant(SignatureElement::new("SV_TessFactor", F32, 1).with_rows(3))
        .with_patch_constant(SignatureElement::new("SV_InsideTessFactor", F32, 1))
}

fn copy_position(f: &mut FunctionBuilder, vertex: Value) {
    for column in 0..4 {
        let component = f.op(Op::LoadInput, (0, 0, column, vertex));
        f.store_output(0, 0, column, component);
    }
}

fn vertex(minor: u32) -> dxpack::Result<Shader> {
    let entry = Entry::vertex("main")
        .with_input(SignatureElement::new("WEIGHTS", F32, 4).with_rows(3))
        .with_input(SignatureElement::new("SV_VertexID", U32, 1))
        .with_input(SignatureElement::new("UNUSED", F32, 2))
        .with_output(position())
        .with_output(SignatureElement::new("SV_ClipDistance", F32, 1));
    shader(info(minor, entry), |f| {
        let row = if minor == 0 { f.load_input(1, 0, 0) } else { f.op(Op::ViewID, ()) };
        let (picked, fixed) = (f.load_input(0, row, 1), f.load_input(0, 2, 3));
        (0..4).for_each(|column| f.store_output(0, 0, column, picked));
        f.store_output(1, 0, 0, fixed);
    })
}

fn pixel(minor: u32) -> dxpack::Result<Shader> {
    let entry = Entry::pixel("main")
        .with_input(position())
        .with_input(SignatureElement::new("SV_IsFrontFace", Bool, 1))
        .with_output(SignatureElement::new("SV_Target1", F32, 1))
        .with_output(SignatureElement::new("SV_Depth", F32, 1));
    shader(info(minor, entry), |f| {
        let (depth, is_front) = (f.load_input(0, 0, 2), f.load_input(1, 0, 0));
        let shade = f.cast(Cast::Unsigned, is_front, Type::F32);
        f.store_output(0, 0, 0, shade);
        f.store_output(1, 0, 0, depth);
    })
}

fn geometry(minor: u32) -> dxpack::Result<Shader> {
    let mut geometry = Geometry::new(InputPrimitive::Triangle, Topology::PointList, 6);
    geometry.streams[1] = true;
    let entry = Entry::geometry("main", geometry)
        .with_input(position())
        .with_output(position())
        .with_output(SignatureElement::new("CORNER", U32, 1).with_stream(1));
    shader(info(minor, entry), |f| {
        for corner in 0..3 {
            copy_position(f, corner.into());
            f.op(Op::EmitStream, [0]);
            f.store_output(1, 0, 0, corner);
            f.op(Op::EmitStream, [1]);
        }
    })
}

fn hull(minor: u32) -> dxpack::Result<Shader> {
    let (shape, winding) = (TessellatorDomain::Triangle, TessellatorOutput::TriangleClockwise);
    let hull = Hull::new("factors", shape, Partitioning::Integer, winding, 3);
    shader(info(minor, with_factors(Entry::hull("main", hull))), |f| {
        let point = f.op(Op::OutputControlPointID, ());
        copy_position(f, point);

        let mut f = f.module().define_entry("factors");
        for edge in 0..3 {
            let factor = f.op(Op::LoadOutputControlPoint, (0, 0, 3, edge));
            f.op(Op::StorePatchConstant, (0, edge, 0, factor));
        }
        f.op(Op::StorePatchConstant, (1, 0, 0, 4.0));
        f.ret(());
        f.finish().unwrap();
    })
}

fn domain(minor: u32) -> dxpack::Result<Shader> {
    let entry = with_factors(Entry::domain("main", Domain::new(TessellatorDomain::Triangle, 3)));
    shader(info(minor, entry), |f| {
        copy_position(f, 1.into());
        let (inside, u) = (f.op(Op::LoadPatchConstant, (1, 0, 0)), f.op(Op::DomainLocation, [0]));
        let w = f.mul(inside, u);
        f.store_output(0, 0, 3, w);
    })
}

fn payload(module: &mut ModuleBuilder) -> Type {
    module.struct_type("Payload", &[Type::I32, Type::F32])
}

fn mesh(minor: u32) -> dxpack::Result<Shader> {
    let entry = Entry::mesh("main", [3, 1, 1], Mesh::new(MeshTopology::Triangle, 3, 1))
        .with_output(position())
        .with_patch_constant(SignatureElement::new("SV_PrimitiveID", U32, 1))
        .with_patch_constant(SignatureElement::new("SV_CullPrimitive", Bool, 1))
        .with_payload(8);
    shader(info(minor, entry), |f| {
        f.op(Op::SetMeshOutputCounts, (3, 1));
        let payload = payload(f.module());
        let pointer = f.module().pointer_type(payload, AddressSpace::Private);
        let payload = f.op_as(Op::GetMeshPayload, pointer, ());
        let scale = f.element_pointer(payload, [1]);
        let (scale, vertex) = (f.load(scale), f.op(Op::FlattenedThreadIdInGroup, ()));
        for column in 0..4 {
            f.op(Op::StoreVertexOutput, (0, 0, column, scale, vertex));
        }
        f.op(Op::StorePrimitiveOutput, (0, 0, 0, 7, 0));
        f.op(Op::StorePrimitiveOutput, (1, 0, 0, 0, 0));
        f.op(Op::EmitIndices, (0, 0, 1, 2));
    })
}

fn amplification(minor: u32) -> dxpack::Result<Shader> {
    shader(info(minor, Entry::amplification("main", [1, 1, 1])), |f| {
        let payload = payload(f.module());
        let payload = f.alloca(payload);
        let scale = f.element_pointer(payload, [1]);
        f.store(scale, 0.5);
        f.op(Op::DispatchMesh, (4, 1, 1, payload));
    })
}

#[test]
fn masks_follow_the_code() {
    let shader = vertex(6).unwrap();
    let inputs = &shader.info().entries[0].inputs;
    let masks: Vec<_> =
        inputs.iter().map(|input| (input.usage, input.dynamically_indexed)).collect();
    let (none, y) = (ComponentMask::empty(), ComponentMask::Y);
    assert_eq!(masks, [(y | ComponentMask::W, y), (none, none), (none, none)]);
}

#[test]
fn a_patch_constant_function_counts_towards_the_masks() {
    let shader = hull(6).unwrap();
    let factors = &shader.info().entries[0].patch_constants;
    assert_eq!([factors[0].usage, factors[1].usage], [ComponentMask::X; 2]);
}

#[test]
fn given_dependencies_are_kept() {
    let entry = Entry::vertex("main").with_input(position()).with_output(position());
    let entry = entry.with_dependencies(Default::default());
    let shader = shader(info(6, entry), |f| copy_position(f, Value::UNDEFINED)).unwrap();
    assert_eq!(shader.info().entries[0].dependencies, Some(Default::default()));
}

#[test]
fn the_size_of_a_dispatched_payload_follows_the_code() {
    assert_eq!(amplification(5).unwrap().info().entries[0].payload_bytes, 8);
}
