//! `verify`.

use serde_json::{Value, json};

use crate::cli::*;

fn folder() -> Folder {
    let good = golden("vs_clip_cull");
    Folder::with(&[
        ("good", &good),
        ("zero", &unsigned(&good)),
        ("stale", &with_part(&good, PartName::SFI0, &1u64.to_le_bytes())),
        ("fits", &golden("ps_empty")),
        ("shifted", &golden("ps_system_values")),
    ])
}

#[test]
fn a_file_gets_a_verdict_with_each_fault_and_its_fix() {
    let folder = folder();
    assert_eq!(folder.output("verify good"), b"good: ok (retail digest)\n");
    assert_eq!(folder.output("verify --quiet good"), b"");
    folder.run("verify zero").code(1).stderr_eq("").stdout_eq(
        "zero: 1 fault
  error: digest: the container is unsigned, so Direct3D refuses it
    help: [..]: `dxpack sign FILE`
",
    );
    folder.run("verify stale").code(1).stdout_eq(
        "stale: 1 fault
  error: SFI0 features: does not match the bitcode: expected \"\", found DOUBLES[..]
    help: regenerate the parts[..]: `dxpack extract FILE --bitcode -o shader.bc`, then [..]
",
    );
}

#[test]
fn json_has_every_file_and_nothing_else() {
    let outcome = folder().run("verify --json good stale absent --pipeline").code(1);
    let document: Value = serde_json::from_slice(&outcome.get_output().stdout).unwrap();
    assert_eq!(document["format_version"], 1);
    let [files, pipeline] = ["files", "pipeline"].map(|key| &document["verification"][key]);
    let good = json!({
        "file": "good", "passed": true, "digest": "retail", "checked_against_bitcode": true,
        "faults": [], "warnings": [],
    });
    assert_eq!(files[0], good);
    let fault = ["kind", "part", "field", "found"].map(|key| &files[1]["faults"][0][key]);
    assert_eq!(fault, ["mismatch", "SFI0", "features", "DOUBLES"]);
    assert!(files[2]["passed"] == false && files[2]["unreadable"].is_string());
    assert_eq!(pipeline["faults"][0]["kind"], "linkage");

    let quiet: Value = serde_json::from_slice(&folder().output("verify --json -q good")).unwrap();
    assert_eq!(quiet["verification"], json!({ "files": [] }));
}

#[test]
fn a_pipeline_fails_for_its_links_or_for_a_stage() {
    let folder = folder();
    assert!(folder.output("verify --pipeline fits good").ends_with(b"\npipeline: ok\n"));
    folder.run("verify --pipeline zero fits").code(1).stdout_eq("zero: 1 fault\n...\n");
    folder.run("verify --pipeline -q good shifted").code(1).stdout_eq(
        "pipeline: 4 faults\n[..]reads SV_Position0 from register 0, but [..] to register 1\n...\n",
    );
    folder.says(&format!("verify --pipeline {}", "good ".repeat(9)), 2, "9 files cannot be one");
}
