//! Descriptions written from a shader's source, held to DXC's bytes for that shader.

use dxpack::info::ComponentType::{Bool, F16, F32, I16, I32, U16, U32};
use dxpack::info::*;
use dxpack::{Container, ContainerBuilder, DigestKind, PartName};

use crate::build::golden::Golden;

/// Checks the description against the shader `name` at every validator version that it has.
#[track_caller]
pub fn assert_describes(name: &str, info: ModuleInfo) {
    for golden in Golden::starting_with(&format!("{name}.")) {
        let info = info.clone().with_validator(golden.validator());
        golden.assert_built_by(ContainerBuilder::new(&info, &golden.bitcode));
    }
}

fn shader(minor: u32, entry: Entry) -> ModuleInfo {
    ModuleInfo::new(ShaderModel::new(6, minor), entry)
}

fn element(semantic: &str, component_type: ComponentType, columns: u32) -> SignatureElement {
    SignatureElement::new(semantic, component_type, columns)
}

/// From pairs of an input scalar and an output scalar that depends on it.
fn table(pairs: &[(usize, u32)]) -> DependencyTable {
    let mut table = DependencyTable::default();
    table.inputs.resize(128, ScalarSet::default());
    for &(input, output) in pairs {
        table.inputs[input] = ScalarSet::from_bits(table.inputs[input].bits() | 1 << output);
    }
    table
}

fn dependencies(outputs: &[(usize, u32)], patch_constants: &[(usize, u32)]) -> Dependencies {
    let mut dependencies = Dependencies::default();
    dependencies.streams.push(table(outputs));
    dependencies.patch_constants = table(patch_constants);
    dependencies
}

#[test]
fn a_description_gives_its_parts_without_code() {
    let shader = crate::common::golden("hs_isoline");
    let parts = dxpack::analyze(&shader).unwrap().parts().unwrap();
    assert_eq!(parts.len(), 5);
    for (name, bytes) in parts {
        assert_eq!(crate::common::parse(&shader).part(name), Some(&*bytes), "{name}");
    }
}

#[test]
fn compute() {
    let planes = Resource::uav(ResourceKind::Texture2D).at(Binding::array(0, 4, 9));
    for golden in Golden::starting_with("cs_uav_array_of_nine.") {
        let mut info = shader(0, Entry::compute("nine", [8, 8, 1]))
            .with_validator(golden.validator())
            .with_resource(planes.clone())
            .with_flags(ShaderFlags::TYPED_UAV_LOAD_FORMATS);
        info.flags.set(ShaderFlags::UAVS_64, golden.validator() >= ValidatorVersion::new(1, 6));
        golden.assert_built_by(ContainerBuilder::new(&info, &golden.bitcode));
    }
}

#[test]
fn amplification() {
    let entry = Entry::amplification("main", [1, 1, 1]).with_payload(4);
    assert_describes("as_small_payload", shader(5, entry));
}

#[test]
fn vertex() {
    let fields =
        [("F", F16, 3), ("I", I16, 2), ("U", U16, 1), ("B", Bool, 2), ("H", F32, 1), ("S", I32, 1)];
    let mut entry = Entry::vertex("narrow");
    entry.inputs = fields.map(|(name, ty, columns)| element(name, ty, columns)).into();
    entry.outputs = entry.inputs.clone();
    let copied =
        [(0, 0), (1, 1), (2, 2), (4, 4), (5, 5), (8, 6), (12, 8), (13, 9), (16, 3), (20, 7)];
    let computed = [(8, 4), (8, 5), (0, 12), (1, 13), (2, 14), (16, 15)];
    let entry = entry
        .with_output(element("SV_Position", F32, 4))
        .with_dependencies(dependencies(&[&copied[..], &computed].concat(), &[]));
    assert_describes(
        "vs_min_precision_bool",
        shader(0, entry).with_flags(ShaderFlags::LOW_PRECISION),
    );
}

#[test]
fn pixel() {
    let centroid = Interpolation::NoPerspectiveCentroid;
    let entry = Entry::pixel("push_back")
        .with_input(element("SV_Position", F32, 4).with_interpolation(centroid))
        .with_input(element("ID", U32, 1))
        .with_output(element("SV_StencilRef", U32, 1))
        .with_output(element("SV_DepthGreaterEqual", F32, 1))
        .with_output(element("SV_Coverage", U32, 1))
        .with_output(element("SV_Target", F32, 4))
        .with_dependencies(dependencies(&[(0, 0), (1, 1), (2, 2), (3, 3)], &[]));
    assert_describes("ps_depth_ge_stencil", shader(0, entry).with_flags(ShaderFlags::STENCIL_REF));
}

#[test]
fn geometry() {
    let mut geometry = Geometry::new(InputPrimitive::Triangle, Topology::TriangleStrip, 3);
    geometry.instances = 32;
    let mut entry = Entry::geometry("cube_faces", geometry)
        .with_input(element("SV_Position", F32, 4))
        .with_input(element("SV_ClipDistance", F32, 1))
        .with_input(element("SV_CullDistance", F32, 1))
        .with_input(element("SV_InstanceID", U32, 1))
        .with_dependencies(dependencies(
            &[0, 1, 2, 3, 4, 5, 8].map(|scalar: u8| (scalar.into(), scalar.into())),
            &[],
        ));
    let added =
        ["SV_RenderTargetArrayIndex", "SV_ViewportArrayIndex", "SV_PrimitiveID", "SV_IsFrontFace"];
    entry.outputs = entry
        .inputs
        .iter()
        .cloned()
        .chain(added.map(|semantic| element(semantic, U32, 1)))
        .collect();
    assert_describes("gs_triangle_instanced", shader(0, entry));
}

#[test]
fn hull() {
    let (domain, output) = (TessellatorDomain::Isoline, TessellatorOutput::Line);
    let mut hull = Hull::new("strands", domain, Partitioning::Integer, output, 4);
    hull.output_control_points = 2;
    let entry = Entry::hull("hair", hull)
        .with_input(element("POSITION", F32, 3))
        .with_output(element("POSITION", F32, 3))
        .with_patch_constant(element("SV_TessFactor", F32, 1).with_rows(2))
        .with_dependencies(dependencies(
            &[(0, 0), (1, 1), (2, 2)],
            &[(0, 3), (0, 7), (1, 7), (2, 7)],
        ));
    assert_describes("hs_isoline", shader(0, entry));
}

#[test]
fn domain() {
    let entry = Entry::domain("strand", Domain::new(TessellatorDomain::Isoline, 2))
        .with_input(element("POSITION", F32, 3))
        .with_output(element("POINT", F32, 3))
        .with_patch_constant(element("SV_TessFactor", F32, 1).with_rows(2))
        .with_dependencies(dependencies(&[(0, 0), (1, 1), (2, 2)], &[(7, 0), (7, 1), (7, 2)]));
    assert_describes("ds_isoline", shader(0, entry));
}

#[test]
fn mesh() {
    let indexed = |mut element: SignatureElement| {
        element.dynamically_indexed = element.usage;
        element
    };
    let entry = Entry::mesh("sloped", [2, 2, 1], Mesh::new(MeshTopology::Triangle, 4, 2))
        .with_output(element("SV_Position", F32, 4))
        .with_output(indexed(element("SLOPE", F16, 2).with_rows(4)))
        .with_patch_constant(indexed(element("KIND", U16, 1).with_rows(2)));
    let flags = ShaderFlags::LOW_PRECISION
        | ShaderFlags::NATIVE_LOW_PRECISION
        | ShaderFlags::DERIVATIVES_IN_MESH_SHADERS;
    assert_describes("ms_derivatives_half", shader(6, entry).with_flags(flags));
}

#[test]
fn any_bytes_serve_as_bitcode() {
    let info = shader(6, Entry::compute("blur", [8, 4, 1]));
    for bitcode in [&b""[..], b"odd", b"DXBC"] {
        let built = ContainerBuilder::new(&info, bitcode).skip_validation().finish().unwrap();
        let container = Container::parse(&built).unwrap();
        assert_eq!(container.program().unwrap().unwrap().bitcode, bitcode);
        assert_eq!(container.psv().unwrap().unwrap().num_threads(), Some([8, 4, 1]));
    }
}

#[test]
fn an_unreleased_shader_model_gets_the_preview_digest() {
    let built = ContainerBuilder::new(&shader(10, Entry::pixel("main")), &[])
        .skip_validation()
        .finish()
        .unwrap();
    assert_eq!(built[4..20], [2; 16]);
    assert_eq!(Container::parse(&built).unwrap().digest_kind(), Some(DigestKind::Preview));
}

#[test]
fn a_library_has_a_psv0_only_when_asked_and_it_names_no_entry() {
    let info =
        ModuleInfo::library(ShaderModel::new(6, 8)).with_entry(Entry::compute("main", [1; 3]));
    let bytes = info.psv().unwrap().to_bytes().unwrap();
    // The stage is byte 24 of the record, which follows its own size.
    assert_eq!((bytes[0], bytes[4 + 24]), (52, 6));
    assert_eq!(info.psv().unwrap().entry_name, "");
    let built = ContainerBuilder::new(&info, &[]).skip_validation().finish().unwrap();
    assert_eq!(Container::parse(&built).unwrap().part(PartName::PSV0), None);
}
