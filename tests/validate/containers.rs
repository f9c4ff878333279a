//! Containers that are damaged, or come from other producers.

use dxpack::validate::Rule;
use dxpack::{Fault, verify};

use crate::common::*;

#[track_caller]
fn only_warning(bytes: &[u8]) -> Fault {
    let report = verify(bytes);
    assert!(report.passed() && report.warnings.len() == 1, "{report}");
    report.warnings[0].clone()
}

#[test]
fn other_producers_and_previews_pass_with_a_warning() {
    assert_says(only_warning(include_bytes!("data/mesa_flat_ps.dxil")), "dxil_version");
    assert_says(only_warning(include_bytes!("data/short_size.dxil")), "but the bitcode ends at");
    let preview = verify(include_bytes!("data/bypass610.dxil"));
    assert!(preview.passed(), "{preview}");
    assert_says(&preview, "it is a bypass one, but the shader model is not released yet");
    assert_says(&preview, "6.10 is a preview");
}

#[test]
fn damaged_code_must_come_from_its_source() {
    let report = verify(&read("faults/rotted.dxil"));
    assert_says(&report, "the code is damaged");
    for fault in &report.faults {
        assert_eq!(fault.remedy, None);
        assert_says(&fault.help, "from its source");
    }
}

#[test]
fn a_body_that_cannot_be_read_is_a_fault() {
    let bitcode = read("faults/zeroed_body.bc");
    assert_eq!(verify(&dxpack::build(&bitcode).unwrap()).faults[0].rule, Some(Rule::BitcodeValid));
    assert_eq!(dxpack::validate(&bitcode).unwrap().faults[0].rule, Rule::BitcodeValid);
}
