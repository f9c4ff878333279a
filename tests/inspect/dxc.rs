//! Agreement with Microsoft's validator.

use std::process::Command;

use dxpack::parts::DebugName;
use dxpack::{PartName as Name, verify};

use crate::*;

/// Whether `dxv` accepts a container. It does not look at the digest.
pub fn is_valid(bytes: &[u8]) -> bool {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    Command::new("dxv").arg(file.path()).output().expect("dxv").status.success()
}

#[test]
#[ignore = "needs dxv"]
fn stripped_and_extended_files_are_valid() {
    let debug_name = DebugName::new("shader.pdb").to_bytes().unwrap();
    let optional = [Name::DEBUG, Name::REFLECTION, &[Name::RTS0, Name::PRIV]].concat();
    for (name, bytes) in goldens().into_iter().filter(|it| it.0.contains("debug")) {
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
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in"), SOURCE).unwrap();
    let stages = [("vs_6_0", "vertex"), ("ps_6_0", "keeps"), ("ps_6_0", "drops")];
    let [vertex, keeps, drops] = stages.map(|(profile, entry)| {
        let arguments = ["in", "-T", profile, "-E", entry, "-Fo", entry];
        assert!(
            Command::new("dxc").current_dir(&folder).args(arguments).status().unwrap().success()
        );
        fs::read(folder.path().join(entry)).unwrap()
    });
    assert_eq!(dxpack::verify_pipeline(&[parse(&vertex), parse(&keeps)]).to_string(), "ok");
    let report = dxpack::verify_pipeline(&[parse(&vertex), parse(&drops)]);
    assert_says(report, "TEXCOORD0 from register 1, but the vertex shader writes it to register 2");
}
