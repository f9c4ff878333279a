//! Reflection that dxpack writes: from a description, and split off annotated bitcode.

use dxpack::info::{
    Binding, DataType, Entry, MatrixOrder, Member, Resource, ResourceKind, ScalarType, ShaderModel,
};
use dxpack::ir::Module;
use dxpack::reflect::Source;
use dxpack::{ContainerBuilder, ModuleInfo, PartName};
use proptest::prelude::*;

use crate::reflect::*;

/// The code does not matter to layouts, so any will do.
pub fn described(info: &ModuleInfo) -> dxpack::Result<Vec<u8>> {
    ContainerBuilder::new(info, &bitcode(&golden("cs_empty_max_x")))
        .skip_validation()
        .reflection()
        .finish()
}

pub fn split(bitcode: &[u8]) -> dxpack::Result<Vec<u8>> {
    ContainerBuilder::from_bitcode(bitcode)?.reflection().finish()
}

fn compute_with(resources: impl IntoIterator<Item = Resource>) -> ModuleInfo {
    let info = ModuleInfo::new(ShaderModel::new(6, 2), Entry::compute("main", [1, 1, 1]));
    resources.into_iter().fold(info, ModuleInfo::with_resource)
}

/// A constant buffer's own struct has no name or size in reflection.
fn members(ty: &DataType) -> &[Member] {
    let DataType::Struct(structure) = ty else { panic!("{ty} is no struct") };
    &structure.members
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn what_is_written_is_read_back(info in layouts::shaders()) {
        let shader = only_shader(&described(&info).unwrap());
        for resource in &info.resources {
            let read = shader.buffer(&resource.name).unwrap().data_type().unwrap();
            let written = resource.data_type.as_ref().unwrap();
            match resource.kind {
                ResourceKind::StructuredBuffer | ResourceKind::RawBuffer => {
                    prop_assert_eq!(&read, written);
                }
                _ => prop_assert_eq!(members(&read), members(written)),
            }
            prop_assert_eq!(shader.resource(&resource.name).unwrap().space, resource.binding.space);
        }
    }
}

/// The description is DXC's own, with the types that its reflection gives.
#[test]
fn a_description_gives_the_reflection_that_dxc_wrote() {
    for name in ["cs_structures.dxil", "ps_material.dxil", "lib_tracing.dxil"] {
        let (container, theirs) = (sample(name), reflected(name));
        let mut info = dxpack::analyze(&container).unwrap();
        for resource in &mut info.resources {
            let mut bound = theirs.shaders.iter().flat_map(|shader| &shader.resources);
            let same = bound.find(|bound| {
                bound.input_type.class() == resource.class
                    && (bound.space, bound.register)
                        == (resource.binding.space, resource.binding.register)
            });
            resource.name = same.unwrap().name.clone();
            let buffer = theirs.buffers().find(|buffer| buffer.name == resource.name);
            resource.data_type = buffer.map(|buffer| buffer.data_type().unwrap());
        }
        let rebuilt =
            ContainerBuilder::new(&info, &bitcode(&container)).skip_validation().finish().unwrap();
        let ours = dxpack::reflect(&rebuilt).unwrap();
        assert_says(&ours.creator, "dxpack");
        for (ours, theirs) in ours.shaders.iter().zip(&theirs.shaders) {
            assert_eq!((&ours.resources, &ours.inputs), (&theirs.resources, &theirs.inputs));
            assert_eq!((ours.instructions, &ours.counts), (theirs.instructions, &theirs.counts));
        }
        let layouts = |all: &Reflection| {
            Vec::from_iter(all.buffers().map(|buffer| match buffer.data_type().unwrap() {
                DataType::Struct(structure) => structure.members.clone(),
                other => vec![Member::new("", other, 0)],
            }))
        };
        assert_eq!(layouts(&ours), layouts(&theirs), "{name}");
    }
}

#[test]
fn only_variables_that_the_code_reads_are_used() {
    let container = sample("ps_material.dxil");
    let mut info = dxpack::analyze(&container).unwrap();
    let globals = info.resources.iter_mut().find(|resource| resource.size_bytes == 8).unwrap();
    let words = ["exposure", "frame_index", "spare"].map(|name| (name, ScalarType::F32));
    *globals = globals.clone().named("globals").with_type(DataType::structure("G", words).unwrap());
    let shader = only_shader(
        &ContainerBuilder::new(&info, &bitcode(&container)).skip_validation().finish().unwrap(),
    );
    let used = shader.buffer("globals").unwrap().variables.iter().map(|variable| variable.used);
    assert_eq!(Vec::from_iter(used), [true, true, false]);
}

#[test]
fn a_stride_that_hlsl_lacks_is_spelled_out() {
    let turn = DataType::matrix(ScalarType::F32, 2, 3, MatrixOrder::ColumnMajor);
    let uniform =
        DataType::structure("U", [("turn", turn), ("x", ScalarType::F32.into())]).unwrap();
    let info = compute_with([Resource::constant_buffer(0).with_type(uniform).named("u")]);
    let shader = only_shader(&described(&info).unwrap());
    let columns = &shader.buffer("u").unwrap().variable("turn").unwrap().ty.members;
    assert_eq!(Vec::from_iter(columns.iter().map(|column| column.offset)), [0, 8, 16]);
}

#[test]
fn arrays_of_buffers_and_arrays_without_a_length_are_kept() {
    let light = DataType::structure("Light", [("color", DataType::Vector(ScalarType::F32, 4))]);
    let light = light.unwrap();
    let endless = DataType::array(&light, 0).unwrap();
    let list =
        DataType::structure("List", [("n", ScalarType::U32.into()), ("all", endless)]).unwrap();
    let info = compute_with([
        Resource::constant_buffer(0).with_type(&light).named("each").at(Binding::array(0, 0, 3)),
        Resource::uav(ResourceKind::RawBuffer).with_type(&list).named("list"),
        Resource::srv(ResourceKind::StructuredBuffer).with_stride(24).named("unknown"),
    ]);
    let shader = only_shader(&described(&info).unwrap());
    assert_eq!(shader.buffer("each").unwrap().data_type().unwrap(), light);
    assert_eq!(shader.other_buffers[0].data_type().unwrap(), list);
    assert_eq!(shader.resource("unknown").unwrap().samples, 24);
    let source = dxpack::reflect(&described(&info).unwrap()).unwrap().to_rust().unwrap();
    assert_says(&source, "// `unknown` has no layout.");
    assert_says(&source, "pub all: [Light; 0],");
}

#[test]
fn both_kinds_of_16_bits_are_refused() {
    let mixed = DataType::structure("S", [("a", ScalarType::F16), ("b", ScalarType::MinF16)]);
    let info = compute_with([Resource::constant_buffer_of(&mixed.unwrap()).unwrap()]);
    assert_refused(described(&info), "both 16-bit and minimum-precision");
}

pub fn listing(container: &[u8], part: PartName) -> String {
    let program = dxpack::parts::Program::parse(parse(container).part(part).unwrap()).unwrap();
    Module::parse(&program.bitcode).unwrap().to_text().unwrap()
}

#[test]
fn splitting_gives_both_of_dxcs_modules() {
    let (kept, theirs) =
        (bitcode(&sample("ps_material.kept.dxil")), sample("ps_material.stripped.dxil"));
    let ours = split(&kept).unwrap();
    assert_eq!(listing(&ours, PartName::DXIL), listing(&theirs, PartName::DXIL));
    assert_eq!(only_shader(&ours), only_shader(&sample("ps_material.dxil")));
    // Without the option the bitcode stays as it is.
    assert!(bitcode(&dxpack::build(&kept).unwrap()) == kept);
}

#[test]
fn splitting_an_old_shader_keeps_what_its_code_told() {
    let ours = split(&bitcode(&sample("ps_material.v1_4.dxil"))).unwrap();
    assert_eq!(dxpack::reflect(&ours).unwrap().source, Source::Stat);
    let (ours, theirs) = (only_shader(&ours), only_shader(&sample("ps_material.dxil")));
    assert_eq!((ours.buffers, ours.inputs), (theirs.buffers, theirs.inputs));
}
