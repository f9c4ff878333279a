//! What `verify_pipeline` finds between stages.

use dxpack::info::ComponentType::{F32, U32};
use dxpack::info::{
    ComponentMask, ComponentType, Entry, Geometry, InputPrimitive, Mesh, MeshTopology, ShaderModel,
    SignatureElement, Topology,
};
use dxpack::root_signature::RootSignature;
use dxpack::{ContainerBuilder, ModuleInfo, Report, verify_pipeline};

use crate::inspect::*;

type Row<'a> = (&'a str, ComponentType, u32);

const POSITION: Row = ("SV_Position", F32, 4);
const NORMAL: Row = ("NORMAL", F32, 3);
const UV: Row = ("TEXCOORD1", F32, 2);

fn element((semantic, kind, columns): &Row) -> SignatureElement {
    SignatureElement::new(semantic, *kind, *columns)
}

/// Linkage is read from the parts alone, so any bitcode will do.
fn shader(entry: Entry) -> Vec<u8> {
    let info = ModuleInfo::new(ShaderModel::new(6, 5), entry);
    ContainerBuilder::new(&info, &bitcode(&golden("vs_empty"))).skip_validation().finish().unwrap()
}

fn writing(entry: Entry, rows: &[Row]) -> Entry {
    rows.iter().map(element).fold(entry, Entry::with_output)
}

fn vertex(rows: &[Row]) -> Vec<u8> {
    shader(writing(Entry::vertex("v"), rows))
}

fn pixel(rows: &[Row]) -> Vec<u8> {
    shader(rows.iter().map(element).fold(Entry::pixel("p"), Entry::with_input))
}

fn mesh() -> Entry {
    Entry::mesh("m", [1, 1, 1], Mesh::new(MeshTopology::Triangle, 3, 1))
}

fn check<const N: usize>(files: [&[u8]; N]) -> Report {
    verify_pipeline(&files.map(parse))
}

#[test]
fn stages_that_fit_pass_in_any_order() {
    let first = vertex(&[POSITION, NORMAL, UV]);
    for rows in [
        &[POSITION, NORMAL, UV][..],
        &[POSITION, ("normal", F32, 3)],
        &[POSITION, ("NORMAL", F32, 2)],
        &[POSITION, ("SV_IsFrontFace", U32, 1), ("SV_PrimitiveID", U32, 1)],
    ] {
        assert_eq!(check([&first, &pixel(rows)]).to_string(), "ok");
        assert_eq!(check([&pixel(rows), &first]).to_string(), "ok");
    }
}

#[test]
fn a_dropped_input_names_the_semantic_and_both_registers() {
    let report = check([&vertex(&[POSITION, NORMAL, UV]), &pixel(&[POSITION, UV])]);
    let [fault] = &report.faults[..] else { panic!("{report}") };
    assert_eq!(
        fault.to_string(),
        "ISG1 rows[1].register: the pixel shader reads TEXCOORD1 from register 1, \
         but the vertex shader writes it to register 2"
    );
    assert_eq!((fault.expected.as_deref(), fault.found.as_deref()), (Some("2"), Some("1")));
}

#[test]
fn masks_types_and_semantics_must_fit() {
    for (row, cause) in [
        (
            ("TEXCOORD1", F32, 3),
            "TEXCOORD1 in register 1 with mask xyz, but the vertex shader writes it in register 1 with mask xy",
        ),
        (("TEXCOORD1", U32, 2), "TEXCOORD1 as u32, but the vertex shader writes it as f32"),
        (("TEXCOORD2", F32, 2), "TEXCOORD2, which the vertex shader lacks"),
    ] {
        let report = check([&vertex(&[POSITION, UV]), &pixel(&[POSITION, row])]);
        assert_eq!(report.faults.len(), 1);
        assert_says(report, cause);
    }
}

#[test]
fn a_component_that_is_never_written_is_a_warning() {
    let partial = element(&UV).with_usage(ComponentMask::X);
    let report = check([&shader(Entry::vertex("v").with_output(partial)), &pixel(&[UV])]);
    assert!(report.passed());
    assert_says(report, "reads TEXCOORD1.y, which the vertex shader never writes");
}

#[test]
fn a_mesh_shader_is_linked_by_semantic_alone() {
    let id = ("ID", U32, 1);
    let first = shader(writing(mesh(), &[POSITION, NORMAL, UV]).with_patch_constant(element(&id)));
    assert_eq!(check([&first, &pixel(&[id, UV])]).to_string(), "ok");
    assert_says(check([&first, &pixel(&[("NORMAL", F32, 4)])]), "with mask xyzw");
}

#[test]
fn any_stream_of_a_geometry_shader_may_feed_the_pixel_shader() {
    let mut geometry = Geometry::new(InputPrimitive::Point, Topology::PointList, 1);
    geometry.streams[1] = true;
    let entry = writing(Entry::geometry("g", geometry), &[NORMAL]);
    let middle = shader(entry.with_output(element(&UV).with_stream(1)));
    assert!(check([&vertex(&[]), &middle, &pixel(&[UV])]).passed());
    assert!(!check([&vertex(&[]), &middle, &pixel(&[NORMAL, UV])]).passed());
}

#[test]
fn patches_and_payloads_must_agree() {
    let report = check([&golden("hs_tri_patch_constants"), &golden("ds_quad_arrays")]);
    assert_says(&report, "domain is Quad, but the hull shader's is Triangle");
    assert_says(&report, "control points");
    assert_says(&report, "error: PSG1 rows[");

    let first = shader(Entry::amplification("a", [1, 1, 1]).with_payload(16));
    assert!(check([&first, &shader(mesh().with_payload(16))]).passed());
    assert_says(check([&first, &shader(mesh().with_payload(8))]), "payload size is 8");
}

#[test]
fn stages_that_make_no_pipeline_are_refused() {
    for (first, second, cause) in [
        ("vs_empty", "vs_clip_cull", "error: there is more than one vertex shader"),
        ("hs_isoline", "ps_empty", "error: the hull shader has no domain shader"),
        ("vs_empty", "ds_isoline", "error: the domain shader has no hull shader"),
        ("vs_empty", "cs_empty_max_x", "error: compute and vertex shaders cannot"),
        ("vs_empty", "ms_payload_view_id", "error: vertex and mesh shaders cannot"),
        ("gs_no_outputs", "ps_empty", "warning: nothing feeds the geometry shader"),
    ] {
        assert_says(check([&golden(first), &golden(second)]), cause);
    }
}

#[test]
fn a_root_signature_of_its_own_must_cover_every_stage() {
    let stage = golden("vs_rootsig_embedded");
    let signature = |text: &str| text.parse::<RootSignature>().unwrap().to_container().unwrap();
    assert!(check([&stage, &signature("CBV(b2), SRV(t1, space=3)")]).passed());
    assert_says(check([&stage, &signature("CBV(b2)")]), "error: RTS0: the vertex shader's SRV");
    assert_says(check([&stage, &golden("ps_rootsig_embedded_1_0")]), "different root signatures");
}
