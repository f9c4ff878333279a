//! Microsoft's validator as the judge of bitcode that dxpack wrote.

use crate::build::golden::Golden;
use crate::build::{embedded, front_end};
use crate::common::tool::{dxv, filter_to_text};
use crate::common::{assert_says, parse, read};

#[test]
#[ignore = "needs DXC's dxv"]
fn lowered_front_end_modules_are_valid() {
    for name in ["compute", "compute_validator_1_6", "library", "pixel"] {
        assert_eq!(dxv(&dxpack::build(&front_end::file(name, "bc")).unwrap()), Ok(()), "{name}");
    }
}

#[test]
#[ignore = "needs DXC's dxv"]
fn dxil_with_its_metadata_written_anew_is_valid() {
    for golden in Golden::starting_with("").iter().filter(|golden| golden.name.contains(".v1_9")) {
        let lowered = dxpack::lower(&golden.bitcode, None).unwrap();
        assert_eq!(dxv(&dxpack::build(&lowered).unwrap()), Ok(()), "{}", golden.name);
    }
}

#[test]
#[ignore = "needs DXC's dxv"]
fn bitcode_that_gave_up_its_root_signature_or_subobjects_is_valid() {
    for name in ["root_signature", "subobjects"] {
        assert_eq!(dxv(&embedded::built(name)), Ok(()), "{name}");
    }
}

#[test]
#[ignore = "needs DXC's dxv and dxc"]
fn code_without_its_debug_information_is_valid_and_dxc_reads_the_pdb() {
    let built = dxpack::build(&read("faults/with_debug_info.bc")).unwrap();
    assert_eq!(dxv(&built), Ok(()));
    let pdb = parse(&built).to_pdb().unwrap().unwrap();
    assert_says(filter_to_text("dxc -dumpbin", &pdb), "!DILocation(line: ");
}
