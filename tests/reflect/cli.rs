//! `dxpack reflect`.

use snapbox::cmd::{Command, OutputAssert, cargo_bin};

use crate::reflect::*;

fn run(arguments: &str) -> OutputAssert {
    let command = Command::new(cargo_bin!("dxpack")).current_dir(sample_path(""));
    command.arg("reflect").args(arguments.split(' ')).assert()
}

fn output(arguments: &str) -> String {
    String::from_utf8(run(arguments).success().stderr_eq("").get_output().stdout.clone()).unwrap()
}

#[test]
fn tables_json_and_rust() {
    let tables = output("ps_material.dxil");
    assert_says(&tables, "cbuffer Frame, 352 bytes");
    assert!(
        tables.lines().any(|row| row.split_whitespace().eq(["112", "12", "no", "float3", "eye"]))
    );

    let json: serde_json::Value = serde_json::from_str(&output("--json lib_tracing.refl")).unwrap();
    let vertex = &json["reflection"]["shaders"][0]["buffers"][1]["variables"][0]["type"];
    assert!(vertex["members"][1]["name"] == "uv" && vertex["members"][1]["offset"] == 12);

    assert_says(output("--rust ps_material.dxil"), "offset_of!(Frame, lights) == 128");
}

#[test]
fn errors_have_their_exit_status() {
    let says = |outcome: OutputAssert, piece| {
        assert_says(String::from_utf8_lossy(&outcome.get_output().stderr), piece);
    };
    says(run("--rust ps_material.stripped.dxil").code(1), "its layout was stripped");
    says(run("ps_material.hlsl").code(1), "HLSL source");
    says(run("--rust --json ps_material.dxil").code(2), "cannot be used with");
}

#[test]
fn a_pdb_is_reflected() {
    let [from_pdb, from_shader] =
        ["tint.pdb", "tint.dxil"].map(|name| output(&format!("--rust ../../data/faults/{name}")));
    assert_eq!(from_pdb, from_shader);
}
