//! DXC accepts and refuses the same text, and writes the same bytes.

use std::fs;
use std::process::Command;

use dxpack::info::*;
use dxpack::root_signature::{RootSignature, Version};
use proptest::prelude::*;
use proptest::sample::select;

use crate::root_signature::generate::signature;
use crate::root_signature::includes::SEARCHES;
use crate::root_signature::macros::{SAME_SIGNATURE, TRUE_CONDITIONS, under_condition};
use crate::root_signature::{compiled, seeded};

/// The container that DXC makes, if it accepts the source.
fn dxc(source: &str, profile: &str, entry: &str) -> Option<Vec<u8>> {
    let command = format!("dxc -T {profile} -E {entry} in -Fo out");
    crate::root_signature::tool::run(&command, &[("in", source.as_bytes())]).ok()
}

#[track_caller]
fn assert_same_as_dxc(source: &str, version: Version) {
    let ours = RootSignature::from_hlsl(source, "RS", version).and_then(|ours| ours.to_container());
    let profile = format!("rootsig_{version}").replace('.', "_");
    assert_eq!(ours.ok(), dxc(source, &profile, "RS"), "{source}");
}

/// A resource with its HLSL type, the letter of its register, and a way to read it.
fn declared_resource() -> impl Strategy<Value = (Resource, &'static str, char, &'static str)> {
    let (srv, uav) = (Resource::srv, Resource::uav);
    let counted = uav(ResourceKind::StructuredBuffer).with_flags(ResourceFlags::COUNTER);
    select(vec![
        (srv(ResourceKind::Texture2D), "Texture2D<float>", 't', ".Load(0)"),
        (srv(ResourceKind::TypedBuffer), "Buffer<float>", 't', "[0]"),
        (srv(ResourceKind::RawBuffer), "ByteAddressBuffer", 't', ".Load(0)"),
        (srv(ResourceKind::StructuredBuffer), "StructuredBuffer<float>", 't', "[0]"),
        (uav(ResourceKind::TypedBuffer), "RWBuffer<float>", 'u', "[0]"),
        (uav(ResourceKind::RawBuffer), "RWByteAddressBuffer", 'u', ".Load(0)"),
        (uav(ResourceKind::StructuredBuffer), "RWStructuredBuffer<float>", 'u', "[0]"),
        (counted, "RWStructuredBuffer<float>", 'u', ".IncrementCounter()"),
        (Resource::constant_buffer(4), "ConstantBuffer<Data>", 'b', ".value"),
    ])
}

#[test]
#[ignore = "needs dxc"]
fn macros_expand_as_in_dxc() {
    for source in SAME_SIGNATURE {
        assert_same_as_dxc(source, Version::V1_1);
    }
    for condition in TRUE_CONDITIONS {
        assert_same_as_dxc(&under_condition(condition), Version::V1_1);
    }
}

#[test]
#[ignore = "needs dxc"]
fn includes_are_found_as_in_dxc() {
    for files in SEARCHES {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in *files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let options = "-T rootsig_1_1 -E RS -I inc -I more -Fo out".split(' ');
        Command::new("dxc").current_dir(&folder).arg(files[0].0).args(options).status().unwrap();
        let theirs = fs::read(folder.path().join("out")).ok();
        assert_eq!(theirs, compiled("CBV(b1)").to_container().ok(), "{files:?}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    #[ignore = "needs dxc"]
    fn signatures_compile_as_in_dxc(signature in signature(&[Version::V1_0, Version::V1_1])) {
        let text = signature.to_string().replace('\n', " ");
        assert_same_as_dxc(&format!("#define RS \"{text}\""), signature.version);
    }

    #[test]
    #[ignore = "needs dxc"]
    fn bindings_are_covered_as_in_dxc(
        (resource, hlsl_type, letter, read) in declared_resource(),
        (count, brackets, index) in
            select(&[(1, "", ""), (1, "", ""), (2, "[2]", "[1]"), (u32::MAX, "[]", "[1]")][..]),
        (stage, profile, semantic) in select(&[
            (ShaderStage::Vertex, "vs_6_0", "OUT"),
            (ShaderStage::Pixel, "ps_6_0", "SV_Target"),
        ][..]),
        parameter in select(&[
            "CLASS(@1, VISIBILITY)",
            "CLASS(@1, space=1, VISIBILITY)",
            "DescriptorTable(CLASS(@1), CLASS(@2), VISIBILITY)",
            "DescriptorTable(CLASS(@0, numDescriptors=3), VISIBILITY)",
            "DescriptorTable(CLASS(@1, numDescriptors=unbounded), VISIBILITY)",
            "DescriptorTable(CLASS(@2, numDescriptors=unbounded), VISIBILITY)",
        ][..]),
        visibility in select(&["ALL", "ALL", "VERTEX", "PIXEL"][..]),
        flags in select(&["0", "0", "DENY_PIXEL_SHADER_ROOT_ACCESS"][..]),
    ) {
        let text = format!("RootFlags({flags}), {parameter}")
            .replace("CLASS", &resource.class.to_string())
            .replace('@', &letter.to_string())
            .replace("VISIBILITY", &format!("visibility=SHADER_VISIBILITY_{visibility}"));
        let source = format!(
            "struct Data {{ float value; }}; {hlsl_type} it{brackets} : register({letter}1);
             [RootSignature(\"{text}\")] float main() : {semantic} {{ return it{index}{read}; }}"
        );
        let shader = ModuleInfo::new(ShaderModel::new(6, 0), Entry::new("main", stage))
            .with_resource(resource.at(Binding::array(0, 1, count)));
        let ours = compiled(&text).check_against(&shader);
        prop_assert_eq!(ours.is_ok(), dxc(&source, profile, "main").is_some(), "{}", source);
    }
}
