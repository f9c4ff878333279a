//! Agreement with Microsoft's validator.

use dxpack::parts::DebugName;
use dxpack::{ContainerBuilder, PartName as Name, verify};

use crate::inspect::corpus::wild;
use crate::inspect::*;

fn is_valid(bytes: &[u8]) -> bool {
    tool::dxv(bytes).is_ok()
}

#[test]
#[ignore = "needs dxv"]
fn stripped_and_extended_files_are_valid() {
    let debug_name = DebugName::new("shader.pdb").to_bytes().unwrap();
    let optional = [Name::DEBUG, Name::REFLECTION, &[Name::RTS0, Name::PRIV]].concat();
    for (name, bytes) in goldens().into_iter().filter(|(name, _)| name.contains("debug")) {
        let extended = with_part(&with_part(&bytes, Name::PRIV, b"odd"), Name::ILDN, &debug_name);
        assert!(is_valid(&extended) && is_valid(&without(&extended, &optional)), "{name}");
    }
}

#[test]
#[ignore = "needs dxv"]
fn a_changed_or_missing_part_gets_the_validators_verdict() {
    for shader in ["hs_isoline", "vs_rootsig_embedded", "ms_payload_view_id", "lib_node_thread"] {
        let bytes = golden(shader);
        for it in parse(&bytes).parts() {
            let name = it.name();
            let stripped = without(&bytes, &[name]);
            assert_eq!(verify(&stripped).passed(), is_valid(&stripped), "{shader} without {name}");
            // The validator does not compare the hash, and we do not read the instructions.
            let size = if matches!(name, Name::HASH | Name::DXIL) { 0 } else { it.data().len() };
            for at in (0..size).step_by(3) {
                let changed = flipped(&bytes, name, at);
                assert_eq!(verify(&changed).passed(), is_valid(&changed), "{shader} {name}[{at}]");
            }
        }
    }
}

#[test]
#[ignore = "needs dxc"]
fn a_pixel_shader_that_drops_an_input_no_longer_links() {
    const SOURCE: &str = "
        struct All { float4 at : SV_Position; float3 normal : NORMAL; float2 uv : TEXCOORD; };
        All vertex(All given) { return given; }
        float2 keeps(All given) : SV_Target { return given.uv; }
        float2 drops(float4 at : SV_Position, float2 uv : TEXCOORD) : SV_Target { return uv; }";
    let stages = [("vs_6_0", "vertex"), ("ps_6_0", "keeps"), ("ps_6_0", "drops")];
    let [vertex, keeps, drops] = stages.map(|(profile, entry)| {
        let command = format!("dxc in -T {profile} -E {entry} -Fo out");
        tool::run(&command, &[("in", SOURCE.as_bytes())]).unwrap()
    });
    assert_eq!(dxpack::verify_pipeline(&[parse(&vertex), parse(&keeps)]).to_string(), "ok");
    let report = dxpack::verify_pipeline(&[parse(&vertex), parse(&drops)]);
    assert_says(report, "TEXCOORD0 from register 1, but the vertex shader writes it to register 2");
}

#[test]
#[ignore = "needs ../shared and dxv"]
fn a_shipped_file_that_the_validator_accepts_has_no_fault_before_or_after_stripping() {
    for (name, bytes) in containers_in(wild()) {
        if parse(&bytes).part(Name::DXIL).is_some() && is_valid(&bytes) {
            let stripped = without(&resigned(&bytes), &[Name::STAT, Name::RTS0]);
            assert!(verify(&resigned(&bytes)).passed(), "{name}");
            assert!(verify(&stripped).passed() && is_valid(&stripped), "{name}");
        }
    }
}

#[test]
#[ignore = "needs ../shared and dxv"]
fn a_shipped_record_that_is_too_short_is_found_and_repaired() {
    let bytes = fs::read(wild().join("libsdl-org-SDL__D3D12_PixelShader_Colors.dxbc")).unwrap();
    assert_says(verify(&bytes), "36 bytes, but the bitcode is for validator 1.6");
    let (base, code) = (parse(&bytes), bitcode(&bytes));
    let repaired = ContainerBuilder::from_bitcode(&code).unwrap().base(&base).finish().unwrap();
    assert!(verify(&repaired).passed());
    assert!(!is_valid(&bytes) && is_valid(&repaired));
}
