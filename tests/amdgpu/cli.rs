//! `dxpack amdgpu`.

use std::path::Path;

use dxpack::amdgpu::{Note, Notes};
use serde_json::json;
use snapbox::cmd::{Command, OutputAssert, cargo_bin};

use crate::amdgpu::*;

/// Runs in the data folder. `OUT` stands for `out`.
fn amdgpu(arguments: &str, out: &Path, input: impl AsRef<[u8]>) -> OutputAssert {
    let words = arguments.split(' ').map(|word| if word == "OUT" { out } else { Path::new(word) });
    let command = Command::new(cargo_bin!("dxpack")).current_dir(data("")).arg("amdgpu");
    command.args(words).stdin(input.as_ref()).assert()
}

fn piped(arguments: &str, input: impl AsRef<[u8]>) -> Vec<u8> {
    amdgpu(arguments, Path::new("-"), input).success().stderr_eq("").get_output().stdout.clone()
}

#[test]
fn dump_and_assemble_work_through_pipes() {
    let object = bytes("hsa_v4_kernel.o");
    let text = piped("dump -", &object);
    let section = piped("assemble - --raw -o -", &text);
    assert_eq!(section, note_bytes(&object));
    assert_eq!(piped("dump --raw -", section), text);
    let utf16 = format!("\u{FEFF}{}", String::from_utf8(text).unwrap());
    let again =
        piped("assemble - -o -", Vec::from_iter(utf16.encode_utf16().flat_map(u16::to_le_bytes)));
    assert_eq!(Notes::from_elf(&again).unwrap(), golden("hsa_v4_kernel"));
}

#[test]
fn json_has_each_kind_of_note() {
    let parsed = |name| {
        serde_json::from_slice::<serde_json::Value>(&piped("dump --json -", bytes(name))).unwrap()
    };
    let note = |number, kind| json!({"owner": "AMD", "type": number, "kind": kind});
    let mut notes = [
        (1, "code_object_version"),
        (3, "isa_version"),
        (10, "hsa_yaml"),
        (11, "isa_name"),
        (200, "unknown"),
    ]
    .map(|(number, kind)| note(number, kind));
    notes[0]["version"] = json!([2, 1]);
    notes[1]["version"] = json!([8, 0, 3]);
    (notes[1]["vendor"], notes[1]["architecture"]) = (json!("AMD"), json!("AMDGPU"));
    notes[2]["text"] = json!("---\nVersion: [ 1, 0 ]\n...\n");
    notes[3]["text"] = json!("amdgcn-amd-amdhsa--gfx803");
    notes[4]["payload"] = json!("010203");
    let body =
        json!({"target": "amdgcn-amd-amdhsa--gfx803", "code_object_version": 4, "notes": notes});
    assert_eq!(parsed("asm_raw_notes.o"), json!({"format_version": 1, "amdgpu": body}));

    let first = |name| parsed(name)["amdgpu"]["notes"][0].take();
    assert_eq!(first("asm_pal_legacy.o")["pairs"][1], json!([0x2C0A, 0x141]));
    assert_eq!(
        first("asm_pal_registers.o")["metadata"]["amdpal.pipelines"][0][".registers"]["48879"],
        300
    );
    assert_eq!(first("hsa_linked.so")["kind"], "hsa_metadata");
}

#[test]
fn the_target_is_asked_for_when_the_text_names_none() {
    let out = tempfile::NamedTempFile::new().unwrap();
    let warning = "warning: asm_pal_legacy.s: the text names no processor[..]--target\n";
    amdgpu("assemble asm_pal_legacy.s -o OUT", out.path(), "").success().stderr_eq(warning);
    let object = piped("assemble asm_pal_legacy.s --target gfx900 -o -", "");
    assert_eq!(target_fields(&object), target_fields(&bytes("asm_pal_legacy.o")));
}

#[test]
fn into_edits_in_place_and_a_failure_leaves_the_object_alone() {
    let folder = tempfile::tempdir().unwrap();
    let object = folder.path().join("shader.o");
    fs::write(&object, bytes("asm_pal_legacy.o")).unwrap();
    let merge = |text: &str| amdgpu("assemble - --into OUT --merge", &object, text);
    merge(&pal_block("a: 1")).code(1).stderr_eq("error: [..]cannot be merged[..]\n...");
    merge("\n.amd_amdgpu_pal_metadata 1")
        .code(1)
        .stderr_eq("error: an odd[..]\n --> <stdin>:2:26\n...");
    assert_eq!(fs::read(&object).unwrap(), bytes("asm_pal_legacy.o"));
    merge(".amd_amdgpu_pal_metadata 0x2c0a,2").success();
    let text =
        String::from_utf8(piped("dump --dialect 2017 -", fs::read(&object).unwrap())).unwrap();
    assert!(text.contains("\t.amdgpu_pal_metadata 0x7,0xffffffff,0x2c0a,0x143,"), "{text}");
}

#[test]
fn bad_input_exits_with_1_and_wrong_usage_with_2() {
    let run = |arguments| amdgpu(arguments, Path::new("-"), "");
    run("assemble hsa_linked.s --into hsa_linked.so -o -")
        .code(1)
        .stderr_eq("error: hsa_linked.so: this object is linked[..]\n  help: [..]\n");
    run("dump hsa_linked.s").code(1);
    run("assemble hsa_linked.o -o -").code(1);
    for usage in
        ["assemble -", "assemble - -o - --merge", "assemble - --into -", "dump - --dialect 1"]
    {
        run(usage).code(2);
    }
    let damaged = Notes::new([Note::new("AMDGPU", 32, [0x81])]).to_elf().unwrap();
    amdgpu("dump -", Path::new("-"), damaged)
        .code(1)
        .stdout_eq("\t; Spelled out as data: [..]\n...");
}
