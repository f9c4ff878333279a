//! What an editor uses: messages as JSON, and a check that makes no code.

use serde_json::{Value, json};

use crate::cli::*;

fn messages(folder: &Folder, arguments: &str, status: i32) -> Vec<Value> {
    let outcome = folder.run(&format!("{arguments} --message-format json")).code(status);
    let lines = String::from_utf8_lossy(&outcome.get_output().stderr);
    lines.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
}

fn span(file: &str, line: u32, [column, end_column]: [u32; 2]) -> Value {
    json!({ "file": file, "line": line, "column": column, "end_line": line, "end_column": end_column })
}

#[test]
fn each_diagnostic_has_its_spans_and_fixes() {
    let folder = Folder::with(&[
        ("a.hlsl", b"#include \"b.hlsli\""),
        ("c.hlsl", b"\nfloat main() : SV_Target { return sqrt(1) }"),
        ("b.hlsli", "float lit2(float color) { /* \u{e9} */ return colour; }".as_bytes()),
    ]);
    for command in ["compile", "dxc -T ps_6_0"] {
        let first = |file| messages(&folder, &format!("{command} {file}"), 1).remove(0);
        let (name, semicolon) = (first("a.hlsl"), first("c.hlsl"));
        let place = span("b.hlsli", 1, [42, 48]);
        assert_eq!((&name["severity"], &name["span"]), (&json!("error"), &place));
        assert_eq!(name["included_from"][0]["file"], "a.hlsl");
        assert_eq!(name["fixes"], json!([{ "span": place, "replacement": "color" }]));
        let insertion = json!([{ "span": span("c.hlsl", 2, [42, 42]), "replacement": ";" }]);
        assert_eq!(semicolon["fixes"], insertion);
    }
}

#[test]
fn no_fix_replaces_the_call_of_a_macro() {
    let source = b"#define GET colour\nfloat main(float color : C) : SV_Target { return GET; }";
    let found = messages(&Folder::with(&[("a.hlsl", source)]), "dxc a.hlsl -T ps_6_0", 1);
    assert_eq!(found[0]["labels"][0]["span"], span("a.hlsl", 1, [13, 19]));
    assert_eq!(found[0]["fixes"], json!([]));
}

#[test]
fn every_line_of_a_batch_is_json() {
    let folder = Folder::with(&[
        ("warns.hlsl", b"float2 main(float4 v : V) : SV_Target { return v; }"),
        ("shaders.toml", b"[[shader]]\nsource = 1"),
    ]);
    let found = messages(&folder, "compile warns.hlsl missing.hlsl", 1);
    let severities = Vec::from_iter(found.iter().map(|it| &it["severity"]));
    assert_eq!(severities, ["warning", "error", "status"]);
    assert_eq!(found[0]["code"], "conversion");
    assert_eq!(found[1]["span"], json!({ "file": "missing.hlsl" }));
    assert_eq!(messages(&folder, "cook", 1)[0]["span"], span("shaders.toml", 2, [10, 11]));
}

#[test]
fn a_check_writes_nothing_and_needs_no_entry() {
    let folder = Folder::with(&[("a.hlsl", b"float twice(float x) { return 2 * x; }")]);
    for command in ["dxc a.hlsl -T ps_6_0 -Fo a.dxil -MD --check", "compile a.hlsl --check"] {
        assert_eq!(folder.output(command), b"");
        assert_eq!(folder.list(""), ["a.hlsl"]);
        let input = "- --language hlsl";
        let from_pipe =
            command.replace("a.hlsl", if command.starts_with("dxc") { "-" } else { input });
        let outcome = folder.pipe(&from_pipe, b"float f() { return missing; }").code(1);
        assert_says(String::from_utf8_lossy(&outcome.get_output().stderr), "'missing'");
    }
}

#[test]
fn unused_resources_can_keep_their_registers_and_their_reflection() {
    let source = b"Buffer<float> first, second;\nfloat main() : SV_Target { return USED[0]; }";
    let folder = Folder::with(&[("a.hlsl", source)]);
    for command in [
        "dxc a.hlsl -T ps_6_0 -Fo - -fhlsl-unused-resource-bindings=keep-all",
        "compile a.hlsl -o - --keep-unused-resources",
    ] {
        for used in ["first", "second"] {
            let shader = folder.output(&format!("{command} -D USED={used}"));
            let reflection = dxpack::reflect(&shader).unwrap();
            let resources = reflection.shaders[0].resources.iter();
            let registers = Vec::from_iter(resources.map(|it| (it.name.as_str(), it.register)));
            assert_eq!(registers, [("first", 0), ("second", 1)]);
        }
    }
}
