//! No way in signs what was not validated, unless it is told to.

use dxpack::ContainerBuilder;

use crate::cli::*;

/// A module that divides by zero, which only a look at its code can tell.
fn invalid_text() -> String {
    let listing = dxpack::disassemble(&golden("cs_empty_max_x")).unwrap();
    listing.replace("  ret void", "  %ratio = sdiv i32 7, 0\n  ret void")
}

fn invalid_container() -> Vec<u8> {
    let text = invalid_text();
    ContainerBuilder::from_bitcode(text.as_bytes()).unwrap().skip_validation().finish().unwrap()
}

const RULE: &str = "Instr.NoIDivByZero";

#[test]
fn the_library_validates_by_default() {
    assert_refused(dxpack::build(invalid_text().as_bytes()), RULE);
    let container = unsigned(&invalid_container());
    assert_refused(parse(&container).signed(DigestKind::Retail), RULE);
    assert_refused(parse(&container).edit().digest(DigestKind::Bypass).finish(), RULE);

    let (info, code) =
        (dxpack::analyze(&golden("cs_blur")).unwrap(), bitcode(&golden("cs_empty_max_x")));
    assert_refused(ContainerBuilder::new(&info, &code).finish(), "does not match the bitcode");
}

#[test]
fn a_command_that_signs_validates() {
    let folder = Folder::with(&[
        ("bad.dxil", &unsigned(&invalid_container())),
        ("good.dxil", &golden("vs_empty")),
        ("view.dxil", &unsigned(&read("faults/view_id.dxil"))),
        ("layout.ll", &read("faults/datalayout.ll")),
        ("skip.bc", &bitcode(&golden("cs_raw_16bit_denorm.v0_0"))),
        ("features", &[1, 0, 0, 0, 0, 0, 0, 0]),
    ]);
    for (command, cause) in [
        ("sign bad.dxil", RULE),
        ("sign view.dxil", "PSV0 dependencies"),
        ("strip bad.dxil --debug --digest retail", RULE),
        ("strip good.dxil --part PSV0", "the part is missing"),
        ("add good.dxil --part SFI0=features", "does not match the bitcode"),
        ("build layout.ll", "is malformed"),
        ("build skip.bc --digest retail", "validator version 0.0"),
    ] {
        folder.says(&format!("{command} -o out.dxil"), 1, cause);
        assert!(!folder.path("out.dxil").exists(), "{command}");
        let forced = folder.output(&format!("{command} --no-validate -o -"));
        assert_eq!(parse(&forced).digest_kind(), Some(DigestKind::Retail), "{command}");
    }
    folder.says("sign bad.dxil --validate", 1, RULE);
}

#[test]
fn damaged_code_is_not_signed_again() {
    let rotted = read("faults/rotted.dxil");
    let folder = Folder::with(&[("a.dxil", &rotted), ("a.bc", &bitcode(&rotted))]);
    folder.says("sign a.dxil", 1, "the code is damaged");
    folder.says("build a.bc --base a.dxil -o a.dxil", 1, "the code is damaged");
    assert!(folder.read("a.dxil") == rotted);
}

#[test]
fn json_is_validated_only_once_it_is_edited() {
    let (good, bad) = (golden("cs_blur"), invalid_container());
    let json = |bytes| parse(bytes).to_json().unwrap();
    let contradicting = json(&good).replace("\"entry_name\": \"", "\"entry_name\": \"x");
    let folder =
        Folder::with(&[("bad", json(&bad).as_bytes()), ("edited", contradicting.as_bytes())]);
    assert!(folder.output("assemble bad -o -") == bad);
    folder.says("assemble edited -o out", 1, "entry_name: does not match the bitcode");
    folder.output("assemble edited --no-validate -o out");
}
