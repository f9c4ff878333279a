//! Microsoft's validator as the judge of bitcode that dxpack wrote.

use std::fs;
use std::process::Command;

use crate::front_end;
use crate::golden::Golden;

#[track_caller]
fn assert_valid(name: &str, container: &[u8]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, container).unwrap();
    let output = Command::new("dxv").arg(file.path()).output().unwrap();
    assert!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stdout));
}

#[test]
#[ignore = "needs DXC's dxv"]
fn lowered_front_end_modules_are_valid() {
    for name in ["compute", "compute_validator_1_6", "library", "pixel"] {
        assert_valid(name, &dxpack::build(&front_end::file(name, "bc")).unwrap());
    }
}

#[test]
#[ignore = "needs DXC's dxv"]
fn dxil_with_its_metadata_written_anew_is_valid() {
    for golden in Golden::starting_with("").iter().filter(|it| it.name.contains(".v1_9")) {
        let lowered = dxpack::lower(&golden.bitcode, None).unwrap();
        assert_valid(&golden.name, &dxpack::build(&lowered).unwrap());
    }
}
