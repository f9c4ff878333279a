//! `.ll` text wherever bitcode is taken, and code in `diff`.

use dxpack::ir::Module;

use crate::cli::*;

fn text_of(name: &str) -> String {
    Module::parse(&bitcode(&golden(name))).unwrap().to_text().unwrap()
}

#[test]
fn text_gives_what_its_bitcode_gives() {
    let (text, code) = (read("frontend/compute.ll"), read("frontend/compute.bc"));
    let text = String::from_utf8(text).unwrap();
    let windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    let utf16 = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
    let commented = [b"; caf\xE9 \x01?main@@YAXXZ\n", text.as_bytes()].concat();
    let folder = Folder::with(&[("a.bc", &code)]);
    let built = folder.output("build a.bc -o -");
    for file in [text.as_bytes(), windows.as_bytes(), &utf16, &commented] {
        folder.write("b.ll", file);
        assert_eq!(folder.output("analyze b.ll"), folder.output("analyze a.bc"));
        assert_eq!(folder.output("lower b.ll -o -"), bitcode(&built));
        assert_eq!(folder.output("build b.ll -o -"), built);
    }
}

#[test]
fn a_description_goes_with_text_too() {
    let folder = Folder::with(&[("a.ll", text_of("ps_empty").as_bytes())]);
    folder.write("a.json", folder.output("analyze a.ll --json"));
    assert_eq!(folder.output("build a.ll --module a.json -o -"), folder.output("build a.ll -o -"));
}

#[test]
fn a_batch_takes_text_unless_its_bitcode_is_beside_it() {
    let (text, shader) = (text_of("ps_empty"), golden("vs_empty"));
    let files = [("a.LL", text.as_bytes()), ("b.ll", text.as_bytes()), ("b.bc", &bitcode(&shader))];
    let folder = Folder::with(&files);
    folder.says("build .", 0, "b.ll: skipped for the .bc file beside it");
    assert_eq!(parse(&folder.read("a.dxil")).stage(), Some(dxpack::info::ShaderStage::Pixel));
    assert_eq!(folder.read("b.dxil"), shader);
}

#[test]
fn a_error_in_text_is_shown_at_its_line() {
    let text = text_of("ps_empty").replace("ret void", "rte void");
    let folder = Folder::with(&[("a.ll", text.as_bytes())]);
    for command in ["build a.ll", "analyze a.ll", "lower a.ll -o out", "verify a.ll"] {
        folder.says(command, 1, "rte void\n  |   ^^^");
    }
}

#[test]
fn a_fault_in_text_has_its_rule_and_its_line() {
    let text = text_of("ps_empty");
    let line = text.lines().count() + 1;
    let invalid = format!("{text}!99 = !{{}}\n!stray = !{{!99}}\n");
    let folder = Folder::with(&[("good.ll", text.as_bytes()), ("bad.ll", invalid.as_bytes())]);
    assert_eq!(folder.output("verify good.ll"), b"good.ll: ok\n");
    folder.says("build bad.ll", 1, "Meta.Known");
    folder.says("build bad.ll", 1, &format!("at line {line}"));
    let outcome = folder.run("verify bad.ll --json").code(1);
    let json: serde_json::Value = serde_json::from_slice(&outcome.get_output().stdout).unwrap();
    let fault = &json["verification"]["files"][0]["faults"][0];
    assert_eq!((&fault["rule"], &fault["line"]), (&"Meta.Known".into(), &line.into()));
    assert_says(String::from_utf8(folder.output("explain Meta.Known")).unwrap(), "help: ");
}

#[test]
fn diff_shows_the_lines_that_differ_and_not_their_renumbering() {
    let module = |body: &str| {
        let text = format!("define i32 @f(i32) {{\n{body}\n}}");
        Module::from_text(&text).unwrap()
    };
    let old = module("%2 = add i32 %0, 1\n%3 = mul i32 %2, %2\n%4 = sub i32 %3, %2\nret i32 %4");
    let new = module(
        "%2 = xor i32 %0, 9\n%3 = add i32 %0, 1\n%4 = mul i32 %3, %3\n%5 = sub i32 %4, %2\nret i32 %5",
    );
    let lines = Vec::from_iter(old.diff(&new).unwrap().iter().map(ToString::to_string));
    let expected = [
        "code in @f:\n  + %2 = xor i32 %0, 9",
        "code in @f:\n  - %4 = sub i32 %3, %2\n  + %5 = sub i32 %4, %2",
    ];
    assert_eq!(lines, expected);

    let text = text_of("ps_empty");
    let edited = text.replace("  ret void", "  %sum = add i32 1, 2\n  ret void");
    let folder = Folder::with(&[("a.ll", text.as_bytes()), ("b.ll", edited.as_bytes())]);
    folder.says("build . --no-validate", 0, "2 built");
    let expected = "...\nDXIL code in @nothing:\n  + %sum = add i32 1, 2\n";
    folder.run("diff a.dxil b.dxil").code(1).stdout_eq(expected);
}

#[test]
fn editing_as_text_keeps_the_reflection() {
    let shader = fs::read(data("../reflect/data/ps_material.dxil")).unwrap();
    let folder = Folder::with(&[("a.dxil", &shader)]);
    let (before, listing) =
        (dxpack::reflect(&shader).unwrap(), dxpack::disassemble(&shader).unwrap());
    let after = |from: &str, to: &str| {
        assert!(listing.contains(from), "{from}");
        folder.write("a.ll", listing.replace(from, to));
        dxpack::reflect(&folder.output("build a.ll --base a.dxil -o -")).unwrap()
    };

    let mut longer = after("  ret void", "  %extra = fadd float 1.0, 2.0\n  ret void");
    assert_eq!(longer.shaders[0].instructions, before.shaders[0].instructions + 1);
    (longer.shaders[0].instructions, longer.shaders[0].counts) =
        (before.shaders[0].instructions, before.shaders[0].counts.clone());
    assert_eq!(longer, before);

    // What the edit changes shows, under the old names.
    let moved = after("!\"\", i32 0, i32 4, i32 ", "!\"\", i32 9, i32 4, i32 ");
    assert_eq!(moved.shaders[0].resource("shadows").unwrap().space, 9);
    let frame = |reflection: &dxpack::reflect::Reflection| {
        reflection.shaders[0].buffer("Frame").unwrap().data_type().unwrap()
    };
    assert_eq!(frame(&moved), frame(&before));
}
