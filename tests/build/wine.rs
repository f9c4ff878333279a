//! Microsoft's validator as the judge of bitcode that dxpack wrote.

use crate::build::golden::Golden;
use crate::build::{embedded, front_end};
use crate::common::{assert_says, parse, read};
use crate::judge::{assert_valid, can_judge, dxc_outputs};

#[test]
#[ignore = "needs dxv-wine"]
fn lowered_front_end_modules_are_valid() {
    let built = |name: &str| (name.into(), dxpack::build(&front_end::file(name, "bc")).unwrap());
    assert_valid(&["compute", "compute_validator_1_6", "library", "pixel"].map(built));
}

#[test]
#[ignore = "needs dxv-wine"]
fn dxil_with_its_metadata_written_anew_is_valid() {
    let mut goldens = Golden::starting_with("");
    goldens.retain(|golden| golden.name.contains(".v1_9") && can_judge(&golden.bytes));
    assert!(goldens.len() > 40, "{}", goldens.len());
    let rebuilt = |golden: Golden| {
        (golden.name, dxpack::build(&dxpack::lower(&golden.bitcode, None).unwrap()).unwrap())
    };
    assert_valid(&Vec::from_iter(goldens.into_iter().map(rebuilt)));
}

#[test]
#[ignore = "needs dxv-wine"]
fn bitcode_that_gave_up_its_root_signature_or_subobjects_is_valid() {
    assert_valid(
        &["root_signature", "subobjects"].map(|name| (name.into(), embedded::built(name))),
    );
}

#[test]
#[ignore = "needs dxv-wine and dxc-wine"]
fn code_without_its_debug_information_is_valid_and_dxc_reads_the_pdb() {
    let built = dxpack::build(&read("faults/with_debug_info.bc")).unwrap();
    let pdb = parse(&built).to_pdb().unwrap().unwrap();
    assert_valid(&[("built".into(), built)]);
    let listing = dxc_outputs(&[("-dumpbin", pdb)]).remove(0).unwrap();
    assert_says(String::from_utf8_lossy(&listing), "!DILocation(line: ");
}
