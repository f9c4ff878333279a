//! `dxpack root-signature`.

use std::fs;

use snapbox::cmd::{Command, OutputAssert, cargo_bin};

use crate::root_signature::{data, golden, rts0};

/// Runs in a folder whose file `in` holds `input`. Also gives the file `out`, if it is made.
fn run(arguments: &str, input: impl AsRef<[u8]>) -> (OutputAssert, Option<Vec<u8>>) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in"), input).unwrap();
    let command = Command::new(cargo_bin!("dxpack")).current_dir(&folder).arg("root-signature");
    let outcome = command.args(arguments.split(' ')).assert();
    (outcome, fs::read(folder.path().join("out")).ok())
}

fn file(name: &str) -> Vec<u8> {
    fs::read(data(name)).unwrap()
}

#[test]
fn a_file_gives_dxcs_bytes_however_it_is_saved() {
    let source = String::from_utf8(file("rootsig_tables.hlsl")).unwrap();
    let source = format!("/* naïve\n#define RS \"\" */\n{source}// the end").replace('\n', "\r\n");
    let marked = format!("\u{FEFF}{source}");
    let little: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<_> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for saved in [source.as_bytes(), marked.as_bytes(), &little, &big] {
        let (outcome, out) = run("compile in --define RS -o out", saved);
        outcome.success().stderr_eq("");
        assert_eq!(out, Some(file("rootsig_tables.dxil")));
    }
}

#[test]
fn decompiled_text_compiles_to_the_same_container() {
    let container = file("rootsig_root_descriptors_1_0.dxil");
    for option in ["", " --define NAME"] {
        let printed = run(&format!("decompile in{option}"), &container).0.success();
        let printed = printed.stderr_eq("note: compile this text with --version 1.0\n");
        let text = &printed.get_output().stdout;
        let out = run(&format!("compile in --version 1.0 -o out{option}"), text).1;
        assert_eq!(out.as_ref(), Some(&container));
    }
}

#[test]
fn a_container_is_converted_to_another_version() {
    let out = run("compile in --version 1.0 -o out", file("two_samplers_1_2.dxil")).1;
    assert_eq!(rts0(&out.unwrap()), golden("two_samplers_1_0"));
}

#[test]
fn an_error_quotes_the_users_line_and_writes_nothing() {
    let source = "// lit\n#define RS \"CBV(b0), \" \\\n  \"SRV(u0)\"\n";
    let (outcome, out) = run("compile in --define RS -o out", source);
    outcome.code(1).stderr_eq(
        "error: expected [..] SRV register, found `u0`\n --> in:3:8\n...\n3 |   \"SRV(u0)\"\n...\n",
    );
    assert_eq!(out, None);
}

#[test]
fn a_signature_past_the_budget_is_written_with_a_warning() {
    let (outcome, out) = run("compile in -o out", "RootConstants(b0, num32BitConstants=65)");
    outcome.success().stderr_eq("warning: in: the root parameters take 65 DWORDs[..]\n");
    assert!(out.is_some());
}

#[test]
fn a_wrong_kind_of_input_is_named() {
    let shader = file("../dxc/vs_empty.v1_9.dxil");
    let bitcode = file("../frontend/compute.bc");
    for (arguments, input, status, cause) in [
        ("decompile in", &shader[..], 1, "has no root signature"),
        ("decompile in", b"CBV(b0)", 1, "this is a text file"),
        ("compile in -o out", &bitcode, 1, "this is LLVM bitcode"),
        ("compile in -o out", b"#define RS \"\"", 1, "with --define"),
        ("compile in --define RS -o out", &shader, 2, "no macro to name"),
        ("compile in --version 2 -o out", b"", 2, "one of 1.0, 1.1, 1.2"),
    ] {
        run(arguments, input).0.code(status).stderr_eq(format!("...\n[..]{cause}[..]\n...\n"));
    }
}
