//! Agreement with Microsoft's validator.

use dxpack::parts::DebugName;
use dxpack::{ContainerBuilder, PartName as Name, verify};

use crate::inspect::corpus::wild;
use crate::inspect::*;
use crate::judge;

/// Pairs each named container with the validator's verdict.
fn judged(containers: Vec<(String, Vec<u8>)>) -> impl Iterator<Item = ((String, Vec<u8>), bool)> {
    let verdicts = judge::verdicts(&Vec::from_iter(containers.iter().map(|(_, bytes)| &bytes[..])));
    containers.into_iter().zip(verdicts.into_iter().map(|verdict| verdict.is_ok()))
}

#[test]
#[ignore = "needs dxv-wine"]
fn stripped_and_extended_files_are_valid() {
    let debug_name = DebugName::new("shader.pdb").to_bytes().unwrap();
    let optional = [Name::DEBUG, Name::REFLECTION, &[Name::RTS0, Name::PRIV]].concat();
    let mut edited = Vec::new();
    for (name, bytes) in goldens() {
        if name.contains("debug") && judge::can_judge(&bytes) {
            let extended =
                with_part(&with_part(&bytes, Name::PRIV, b"odd"), Name::ILDN, &debug_name);
            edited.extend([(name.clone(), without(&extended, &optional)), (name, extended)]);
        }
    }
    assert!(!edited.is_empty());
    judge::assert_valid(&edited);
}

#[test]
#[ignore = "needs dxv-wine"]
fn a_changed_or_missing_part_gets_the_validators_verdict() {
    let mut edited = Vec::new();
    for shader in ["hs_isoline", "vs_rootsig_embedded", "ms_payload_view_id", "lib_node_thread"] {
        let bytes = golden(shader);
        for it in parse(&bytes).parts() {
            let name = it.name();
            edited.push((format!("{shader} without {name}"), without(&bytes, &[name])));
            // The validator does not compare the hash, and we do not read the instructions.
            let size = if matches!(name, Name::HASH | Name::DXIL) { 0 } else { it.data().len() };
            let changed = |at| (format!("{shader} {name}[{at}]"), flipped(&bytes, name, at));
            edited.extend((0..size).step_by(3).map(changed));
        }
    }
    let differing =
        judged(edited).filter(|((_, bytes), is_valid)| verify(bytes).passed() != *is_valid);
    assert_eq!(Vec::from_iter(differing.map(|((name, _), is_valid)| (name, is_valid))), []);
}

#[test]
#[ignore = "needs dxc-wine"]
fn a_pixel_shader_that_drops_an_input_no_longer_links() {
    const SOURCE: &str = "
        struct All { float4 at : SV_Position; float3 normal : NORMAL; float2 uv : TEXCOORD; };
        All vertex(All given) { return given; }
        float2 keeps(All given) : SV_Target { return given.uv; }
        float2 drops(float4 at : SV_Position, float2 uv : TEXCOORD) : SV_Target { return uv; }";
    let stages = [("vs_6_0", "vertex"), ("ps_6_0", "keeps"), ("ps_6_0", "drops")];
    let jobs = stages.map(|(profile, entry)| (format!("-T {profile} -E {entry}"), SOURCE));
    let compiled = Vec::from_iter(judge::dxc_outputs(&jobs).into_iter().map(Result::unwrap));
    let [vertex, keeps, drops] = compiled.try_into().unwrap();
    assert_eq!(dxpack::verify_pipeline(&[parse(&vertex), parse(&keeps)]).to_string(), "ok");
    let report = dxpack::verify_pipeline(&[parse(&vertex), parse(&drops)]);
    assert_says(report, "TEXCOORD0 from register 1, but the vertex shader writes it to register 2");
}

#[test]
#[ignore = "needs ../shared and dxv-wine"]
fn a_shipped_file_that_the_validator_accepts_has_no_fault_before_or_after_stripping() {
    let mut shipped = containers_in(wild());
    shipped.retain(|(_, bytes)| parse(bytes).part(Name::DXIL).is_some());
    let mut all_stripped = Vec::new();
    for ((name, bytes), _) in judged(shipped).filter(|(_, is_valid)| *is_valid) {
        let stripped = without(&resigned(&bytes), &[Name::STAT, Name::RTS0]);
        assert!(verify(&resigned(&bytes)).passed() && verify(&stripped).passed(), "{name}");
        all_stripped.push((name, stripped));
    }
    assert!(all_stripped.len() > 100, "{}", all_stripped.len());
    judge::assert_valid(&all_stripped);
}

#[test]
#[ignore = "needs ../shared and dxv-wine"]
fn a_shipped_record_that_is_too_short_is_found_and_repaired() {
    let bytes = fs::read(wild().join("libsdl-org-SDL__D3D12_PixelShader_Colors.dxbc")).unwrap();
    assert_says(verify(&bytes), "36 bytes, but the bitcode is for validator 1.6");
    let (base, code) = (parse(&bytes), bitcode(&bytes));
    let repaired = ContainerBuilder::from_bitcode(&code).unwrap().base(&base).finish().unwrap();
    assert!(verify(&repaired).passed());
    assert!(matches!(judge::verdicts(&[&bytes, &repaired])[..], [Err(_), Ok(())]));
}
