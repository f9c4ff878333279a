//! Root signatures that are generated from shaders.

use std::fs;

use dxpack::info::*;
use dxpack::root_signature::{RootSignature, Version};
use proptest::prelude::*;
use proptest::sample::select;

use crate::common;
use crate::root_signature::{assert_refused, compiled, seeded};

fn shader(stage: ShaderStage, resources: impl IntoIterator<Item = Resource>) -> ModuleInfo {
    let empty = ModuleInfo::new(ShaderModel::new(6, 6), Entry::new("main", stage));
    resources.into_iter().fold(empty, ModuleInfo::with_resource)
}

fn texture(binding: Binding) -> Resource {
    Resource::srv(ResourceKind::Texture2D).at(binding)
}

fn constants(register: u32, bytes: u32) -> Resource {
    Resource::constant_buffer(bytes).at(Binding::single(0, register))
}

#[test]
fn each_register_gets_the_narrowest_visibility() {
    let mut vertex = shader(ShaderStage::Vertex, [constants(0, 64), constants(1, 16)]);
    vertex.entries[0].inputs.push(SignatureElement::new("POSITION", ComponentType::F32, 3));
    let pixel = shader(
        ShaderStage::Pixel,
        [
            constants(0, 64),
            constants(1, 32),
            texture(Binding::single(0, 0)),
            texture(Binding::array(0, 1, 2)),
            texture(Binding::unbounded(1, 0)),
            Resource::sampler(SamplerKind::Default),
        ],
    );
    let expected = compiled(
        "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT | DENY_HULL_SHADER_ROOT_ACCESS
            | DENY_DOMAIN_SHADER_ROOT_ACCESS | DENY_GEOMETRY_SHADER_ROOT_ACCESS),
        CBV(b0),
        CBV(b1, visibility=SHADER_VISIBILITY_VERTEX),
        CBV(b1, visibility=SHADER_VISIBILITY_PIXEL),
        DescriptorTable(SRV(t0, numDescriptors=3), visibility=SHADER_VISIBILITY_PIXEL),
        DescriptorTable(Sampler(s0), visibility=SHADER_VISIBILITY_PIXEL),
        DescriptorTable(SRV(t0, space=1, numDescriptors=unbounded, flags=DESCRIPTORS_VOLATILE),
            visibility=SHADER_VISIBILITY_PIXEL)",
    );
    assert_eq!(RootSignature::for_shaders([&pixel, &vertex]), Ok(expected));
}

#[test]
fn a_stage_that_only_indexes_a_heap_is_not_denied() {
    let pixel = shader(ShaderStage::Pixel, []).with_flags(ShaderFlags::SAMPLER_HEAP_INDEXING);
    let signature = RootSignature::for_shaders([&shader(ShaderStage::Mesh, []), &pixel]).unwrap();
    let flags = signature.to_string();
    assert!(flags.contains("SAMPLER_HEAP_DIRECTLY_INDEXED") && flags.contains("DENY_MESH"));
    assert!(!flags.contains("DENY_PIXEL") && !flags.contains("CBV_SRV_UAV"), "{flags}");
    assert!(signature.warnings_against(&pixel).is_empty());
    common::assert_says(
        &compiled("").warnings_against(&pixel)[0],
        "lacks the flag SAMPLER_HEAP_DIRECTLY_INDEXED",
    );
}

#[test]
fn many_bindings_stay_within_the_budget() {
    let buffers = |count| (0..count).map(|register| constants(register, 16));
    let arrays = |count| (0..count).map(|space| texture(Binding::unbounded(space, 0)));
    for (buffer_count, array_count, dwords) in
        [(32, 0, 64), (33, 0, 63), (40, 63, 64), (40, 100, 63)]
    {
        let shader = shader(ShaderStage::Compute, buffers(buffer_count).chain(arrays(array_count)));
        let signature = RootSignature::for_shaders([&shader]).unwrap();
        assert_eq!(signature.check_against(&shader), Ok(()));
        assert_eq!(signature.size_in_dwords(), dwords);
    }
}

#[test]
fn a_library_leaves_out_what_its_local_root_signatures_bind() {
    let library = ModuleInfo::library(ShaderModel::new(6, 3))
        .with_resource(constants(0, 16))
        .with_resource(constants(1, 16))
        .with_subobject(Subobject::local_root_signature("hit", &compiled("CBV(b1)")).unwrap());
    assert_eq!(RootSignature::for_shaders([&library]), Ok(compiled("CBV(b0)")));
    let unbound = library.with_resource(constants(u32::MAX, 16).named("loose"));
    assert_refused(RootSignature::for_shaders([&unbound]), "\"loose\" has no register");
}

fn random_shader() -> impl Strategy<Value = ModuleInfo> {
    use ShaderStage::*;
    let kind = select(vec![
        Resource::constant_buffer(16),
        Resource::constant_buffer(32),
        Resource::srv(ResourceKind::Texture2D),
        Resource::uav(ResourceKind::RawBuffer),
        Resource::sampler(SamplerKind::Default),
    ]);
    let binding = (0..12_u32, 0..8_u32, select(&[1, 1, 1, 1, 3, u32::MAX][..]));
    let resource = (kind, binding).prop_map(|(kind, (space, register, count))| {
        kind.at(Binding::array(space, register, count))
    });
    let stage = select(&[Vertex, Hull, Domain, Geometry, Pixel, Mesh, Compute][..]);
    (stage, prop::collection::vec(resource, 0..150))
        .prop_map(|(stage, resources)| shader(stage, resources))
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn every_shader_is_covered(shaders in prop::collection::vec(random_shader(), 1..6)) {
        let signature = RootSignature::for_shaders(&shaders)?;
        prop_assert_eq!(signature.warnings(), []);
        prop_assert_eq!(&compiled(&signature.to_text()?), &signature);
        for shader in &shaders {
            signature.to_version(Version::V1_0)?.check_against(shader)?;
        }
    }
}

mod judges {
    use dxpack::PartName;

    use super::*;

    #[test]
    #[ignore = "needs tests/judges"]
    fn the_validator_accepts_each_shader_with_its_own_and_with_one_for_all() {
        let paths = fs::read_dir(common::data("dxc")).unwrap().map(|entry| entry.unwrap().path());
        let shaders: Vec<_> = (paths.filter(|path| path.to_string_lossy().ends_with(".v1_9.dxil")))
            .map(|path| (path.display().to_string(), fs::read(path).unwrap()))
            .map(|(name, container)| (name, dxpack::analyze(&container).unwrap(), container))
            .filter(|(_, info, _)| !info.is_library())
            .collect();
        assert!(shaders.len() > 10);
        let for_all = RootSignature::for_shaders(shaders.iter().map(|(_, info, _)| info)).unwrap();
        let mut containers = Vec::new();
        for (name, info, container) in &shaders {
            for signature in [&RootSignature::for_shaders([info]).unwrap(), &for_all] {
                let part = signature.to_bytes().unwrap();
                containers
                    .push((name.clone(), common::with_part(container, PartName::RTS0, &part)));
            }
        }
        crate::judge::assert_valid(&containers);
    }
}
