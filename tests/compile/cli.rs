//! `dxpack compile`.

use std::fs;
use std::path::Path;

use dxpack::PartName;
use snapbox::cmd::{Command, OutputAssert, cargo_bin};
use tempfile::TempDir;

use crate::common::{assert_says, parse};
use crate::compile::{File, shader};

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("in")).unwrap();
    let files = ["lit.vert", "lit.frag", "collatz.spv"].map(shader);
    for file in files.into_iter().chain(File::all_in("samples/wgsl")) {
        fs::write(folder.path().join("in").join(file.name()), file.bytes).unwrap();
    }
    folder
}

fn run(folder: &Path, arguments: &str, input: &[u8]) -> OutputAssert {
    let command = Command::new(cargo_bin!("dxpack")).current_dir(folder).arg("compile");
    command.args(arguments.split(' ')).stdin(input).assert()
}

fn complaint(outcome: &OutputAssert) -> String {
    String::from_utf8_lossy(&outcome.get_output().stderr).into()
}

#[test]
fn a_folder_gives_a_file_for_each_entry() {
    let folder = folder();
    run(folder.path(), "in --out-dir out", b"").success();
    let entries = fs::read_dir(folder.path().join("out")).unwrap();
    let mut names = Vec::from_iter(entries.map(|entry| entry.unwrap().file_name()));
    names.sort();
    let stems =
        ["collatz", "histogram", "lit.frag", "lit.vert", "textured.fragment", "textured.vertex"];
    assert_eq!(names, stems.map(|stem| std::ffi::OsString::from(format!("{stem}.dxil"))));
    let written = fs::read(folder.path().join("out/textured.vertex.dxil")).unwrap();
    assert!(written == File::read("samples/wgsl/textured.wgsl").entry("vertex"));
}

#[test]
fn the_options_reach_the_shader() {
    let folder = folder();
    fs::write(folder.path().join("root.txt"), "DescriptorTable(SRV(t0)), UAV(u5, space = 2)")
        .unwrap();
    let options = "--shader-model 6.6 --bind 0:1=2:5 --root-signature root.txt -o -";
    let compiled = |exposure| {
        let arguments = format!("in/histogram.wgsl --override exposure={exposure} {options}");
        run(folder.path(), &arguments, b"").success().get_output().stdout.clone()
    };
    let container = compiled("2.5");
    assert!(dxpack::verify(&container).passed() && container != compiled("3"));
    assert!(parse(&container).part(PartName::RTS0).is_some());
    assert_eq!(dxpack::analyze(&container).unwrap().shader_model.minor(), 6);
}

#[test]
fn utf_16_on_standard_input_gives_the_same_container() {
    let file = shader("collatz.comp");
    let text = format!("\u{FEFF}{}", str::from_utf8(&file.bytes).unwrap().replace('\n', "\r\n"));
    let utf_16 = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let outcome = run(Path::new("."), "- --language comp -o -", &utf_16).success();
    assert!(outcome.get_output().stdout == file.entry("main"));
}

#[test]
fn errors_have_their_cause_and_their_status() {
    let folder = folder();
    fs::write(folder.path().join("BAD.WGSL"), "fn main() {\n    let a = missing;\n}").unwrap();
    let said = complaint(&run(folder.path(), "BAD.WGSL", b"").code(1));
    ["BAD.WGSL:2:13", "let a = missing;"].iter().for_each(|piece| assert_says(&said, piece));
    assert_says(
        complaint(&run(folder.path(), "in/textured.wgsl -o one.dxil", b"").code(2)),
        "--entry",
    );
    assert_says(complaint(&run(folder.path(), "- -o one.dxil", b"").code(1)), "--language");
    assert_says(complaint(&run(folder.path(), "in --override gain", b"").code(2)), "NAME=VALUE");
}

#[test]
fn a_binding_or_constant_that_no_input_has_is_an_error() {
    let folder = folder();
    for inputs in ["in/histogram.wgsl", "in"] {
        for (option, named) in [("--bind 0:7=3:0", "0:7"), ("--override exposur=1", "exposur")] {
            let outcome = run(folder.path(), &format!("{inputs} --out-dir out {option}"), b"");
            assert_says(complaint(&outcome.code(1)), named);
            assert!(!folder.path().join("out/histogram.dxil").exists());
        }
    }
    let twice = run(folder.path(), "in --out-dir out --bind 0:1=3:0 --bind 0:1=4:0", b"");
    assert_says(complaint(&twice.code(2)), "two places");
    // Only one of the files has this constant.
    run(folder.path(), "in --out-dir out --override exposure=2", b"").success();
}

#[test]
fn a_file_without_an_entry_is_skipped_only_in_a_folder() {
    let folder = folder();
    fs::write(folder.path().join("in/shared.wgsl"), "fn halve(x: f32) -> f32 { return x / 2; }")
        .unwrap();
    assert_says(complaint(&run(folder.path(), "in --out-dir out", b"").success()), "skipped");
    assert_says(complaint(&run(folder.path(), "in/shared.wgsl", b"").code(1)), "no entry point");
}
