//! DXC accepts and refuses the same text, and writes the same bytes.

use std::fs;
use std::process::Command;

use dxpack::root_signature::{RootSignature, Version};
use proptest::prelude::*;

use crate::generate::{config, signature};
use crate::macros::SAME_SIGNATURE;

#[track_caller]
fn assert_same_as_dxc(source: &str, version: Version) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.hlsl"), source).unwrap();
    let profile = format!("rootsig_{version}").replace('.', "_");
    let arguments = ["-T", &profile, "-E", "RS", "in.hlsl", "-Fo", "out.dxil"];
    let output = Command::new("dxc").args(arguments).current_dir(&folder).output().expect("dxc");
    let theirs = output.status.success().then(|| fs::read(folder.path().join("out.dxil")).unwrap());
    let ours = RootSignature::from_hlsl(source, "RS", version).and_then(|it| it.to_container());
    assert_eq!(ours.ok(), theirs, "{source}\n{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
#[ignore = "needs dxc"]
fn macros_expand_as_in_dxc() {
    for source in SAME_SIGNATURE {
        assert_same_as_dxc(source, Version::V1_1);
    }
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    #[ignore = "needs dxc"]
    fn signatures_compile_as_in_dxc(signature in signature(&[Version::V1_0, Version::V1_1])) {
        let text = signature.to_string().replace('\n', " ");
        assert_same_as_dxc(&format!("#define RS \"{text}\""), signature.version);
    }
}
