//! Containers that others ship, from `../shared/corpus/wild`.

use dxpack::{ContainerBuilder, PartName as Name, verify};

use crate::*;

fn wild() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus/wild")
}

#[test]
#[ignore = "needs ../shared"]
fn shipped_files_come_back_from_json() {
    for (name, bytes) in containers_in(wild()) {
        assert!(reassembled(&bytes, |_| {}).unwrap() == bytes, "{name}");
    }
}

#[test]
#[ignore = "needs ../shared and dxv"]
fn a_shipped_file_that_the_validator_accepts_has_no_fault_before_or_after_stripping() {
    for (name, bytes) in containers_in(wild()) {
        if parse(&bytes).part(Name::DXIL).is_some() && dxc::is_valid(&bytes) {
            let stripped = without(&resigned(&bytes), &[Name::STAT, Name::RTS0]);
            assert!(verify(&resigned(&bytes)).passed(), "{name}");
            assert!(verify(&stripped).passed() && dxc::is_valid(&stripped), "{name}");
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
    assert!(!dxc::is_valid(&bytes) && dxc::is_valid(&repaired));
}
