//! DXC accepts and refuses the same text, and writes the same bytes.

use std::fs;
use std::process::Command;

use dxpack::info::*;
use dxpack::root_signature::{RootSignature, Version};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::judge::dxc_outputs;
use crate::root_signature::generate::signature;
use crate::root_signature::includes::SEARCHES;
use crate::root_signature::macros::{SAME_SIGNATURE, TRUE_CONDITIONS, under_condition};
use crate::root_signature::{compiled, seeded};

#[track_caller]
fn assert_same_as_dxc(sources: &[(String, Version)]) {
    let flags = |version| format!("-T rootsig_{version} -E RS").replace('.', "_");
    let jobs = Vec::from_iter(sources.iter().map(|(source, version)| (flags(version), source)));
    for ((source, version), theirs) in sources.iter().zip(dxc_outputs(&jobs)) {
        let ours =
            RootSignature::from_hlsl(source, "RS", *version).and_then(|it| it.to_container());
        assert_eq!(ours.ok(), theirs.ok(), "{source}");
    }
}

/// DXC starts slowly, so the cases are drawn first, and then compiled together.
fn draw<T>(strategy: impl Strategy<Value = T>) -> Vec<T> {
    let mut runner = TestRunner::new(seeded(1));
    (0..300).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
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
#[ignore = "needs dxc-wine"]
fn macros_expand_as_in_dxc() {
    let sources = SAME_SIGNATURE.iter().map(ToString::to_string);
    let sources = sources.chain(TRUE_CONDITIONS.iter().map(|condition| under_condition(condition)));
    assert_same_as_dxc(&Vec::from_iter(sources.map(|source| (source, Version::V1_1))));
}

#[test]
#[ignore = "needs dxc-wine"]
fn includes_are_found_as_in_dxc() {
    // The Windows build is older than DXC's built-in headers.
    for files in SEARCHES.iter().filter(|files| !files[0].1.contains("<type_traits>")) {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in *files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let options = "-T rootsig_1_1 -E RS -I inc -I more -Fo out".split(' ');
        Command::new("dxc-wine")
            .current_dir(&folder)
            .arg(files[0].0)
            .args(options)
            .output()
            .unwrap();
        let theirs = fs::read(folder.path().join("out")).ok();
        assert_eq!(theirs, compiled("CBV(b1)").to_container().ok(), "{files:?}");
    }
}

#[test]
#[ignore = "needs dxc-wine"]
fn signatures_compile_as_in_dxc() {
    let source = |signature: RootSignature| {
        (format!("#define RS \"{}\"", signature.to_string().replace('\n', " ")), signature.version)
    };
    let mut sources = draw(signature(&[Version::V1_0, Version::V1_1]).prop_map(source));
    // The Windows build is older than this word.
    sources.retain(|(source, _)| !source.contains("COMPARISON_NONE"));
    assert!(sources.len() > 200);
    assert_same_as_dxc(&sources);
}

#[test]
#[ignore = "needs dxc-wine"]
fn bindings_are_covered_as_in_dxc() {
    let arrays =
        select(&[(1, "", ""), (1, "", ""), (2, "[2]", "[1]"), (u32::MAX, "[]", "[1]")][..]);
    let stages = select(
        &[(ShaderStage::Vertex, "vs_6_0", "OUT"), (ShaderStage::Pixel, "ps_6_0", "SV_Target")][..],
    );
    let parameters = select(
        &[
            "CLASS(@1, VISIBILITY)",
            "CLASS(@1, space=1, VISIBILITY)",
            "DescriptorTable(CLASS(@1), CLASS(@2), VISIBILITY)",
            "DescriptorTable(CLASS(@0, numDescriptors=3), VISIBILITY)",
            "DescriptorTable(CLASS(@1, numDescriptors=unbounded), VISIBILITY)",
            "DescriptorTable(CLASS(@2, numDescriptors=unbounded), VISIBILITY)",
        ][..],
    );
    let visibilities = select(&["ALL", "ALL", "VERTEX", "PIXEL"][..]);
    let flags = select(&["0", "0", "DENY_PIXEL_SHADER_ROOT_ACCESS"][..]);
    let (mut jobs, mut verdicts) = (Vec::new(), Vec::new());
    for case in draw((declared_resource(), arrays, stages, parameters, visibilities, flags)) {
        let ((resource, hlsl_type, letter, read), array, stage, parameter, visibility, flags) =
            case;
        let ((count, brackets, index), (stage, profile, semantic)) = (array, stage);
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
        verdicts.push(compiled(&text).check_against(&shader).is_ok());
        jobs.push((format!("-T {profile}"), source));
    }
    assert!(verdicts.contains(&true) && verdicts.contains(&false));
    for (((_, source), theirs), ours) in jobs.iter().zip(dxc_outputs(&jobs)).zip(verdicts) {
        assert_eq!(ours, theirs.is_ok(), "{source}");
    }
}
