//! Files as compilers, editors and disks leave them.

use crate::cli::*;

fn faults(names: &[&str]) -> Folder {
    let folder = Folder::with(&[]);
    names.iter().for_each(|name| folder.write(name, read(&format!("faults/{name}"))));
    folder
}

#[test]
fn line_ends_after_bitcode_are_not_signed_and_other_bytes_are_named() {
    let folder = faults(&["trailing_newline.bc"]);
    let file = folder.read("trailing_newline.bc");
    let clean = &file[..file.len() - 1];
    let built = folder.output("build trailing_newline.bc -o -");
    assert_eq!(bitcode(&built), clean);
    for stray in [&b"\r\n"[..], b"\r\n\r\n", b"\0"] {
        folder.write("in.bc", [clean, stray].concat());
        assert_eq!(folder.output("build in.bc -o -"), built);
    }
    folder.write("in.bc", [clean, clean].concat());
    folder.says("build in.bc", 1, "stray bytes follow the module, starting with 4243c0de");
}

#[test]
fn signing_damaged_code_on_request_gets_a_warning() {
    let folder = faults(&["rotted.dxil"]);
    folder.says("sign rotted.dxil --no-validate -o signed.dxil", 0, "the code may be damaged");
    folder.output("extract rotted.dxil --bitcode -o a.bc");
    folder.says("build a.bc --base rotted.dxil --no-validate", 0, "the code may be damaged");
}

#[test]
fn a_c_header_reads_as_its_container() {
    let folder = faults(&["tint.dxil", "tint.h"]);
    let (container, header) = (folder.read("tint.dxil"), folder.read("tint.h"));
    let header = String::from_utf8(header).unwrap().replace('\n', "\r\n");
    let utf16 = "\u{FEFF}".encode_utf16().chain(header.encode_utf16());
    folder.write("utf16.h", Vec::from_iter(utf16.flat_map(u16::to_le_bytes)));
    let decimal = format!("{container:?}").replace('[', "{\n").replace(']', "\n}");
    folder.write("fxc.h", format!("const BYTE g_main[] =\n{decimal};\n"));

    for name in ["tint.h", "utf16.h", "fxc.h"] {
        assert_eq!(folder.output(&format!("extract {name} --container -o -")), container);
    }
    for command in [
        "dump FILE",
        "dump FILE --json",
        "analyze FILE",
        "diff tint.dxil FILE",
        "sign FILE -o -",
        "strip FILE --reflection -o -",
        "add FILE --debug-name x -o -",
        "extract FILE --bitcode -o -",
    ] {
        let output = |name| folder.output(&command.replace("FILE", name));
        assert_eq!(output("tint.h"), output("tint.dxil"), "{command}");
    }
    folder.output("sign tint.h --out-dir out");
    assert_eq!(folder.read("out/tint.dxil"), container);
    assert_eq!(folder.output("verify tint.h"), b"tint.h: ok (retail digest)\n");
}

#[test]
fn a_damaged_c_header_is_refused_at_its_line() {
    let header = String::from_utf8(read("faults/tint.h")).unwrap();
    for (text, cause) in [
        (header.replace("0x11, 0xf5", "0x11, 0x1f5"), "155 |"),
        (header.replace("};", ""), "no closing brace"),
        (header.repeat(2), "more than one shader"),
        (header[..2000].into(), "has no array"),
    ] {
        Folder::with(&[("a.h", text.as_bytes())]).says("dump a.h", 1, cause);
    }
}

#[test]
fn only_the_hardware_s_own_primitives_have_an_id_unasked() {
    let folder = faults(&["p_vs.dxil", "p_gs.dxil", "p_ms.dxil", "p_ps_primid.dxil"]);
    folder.run("verify --pipeline p_vs.dxil p_ps_primid.dxil").success();
    for stages in ["p_vs.dxil p_gs.dxil", "p_ms.dxil"] {
        let outcome = folder.run(&format!("verify --pipeline {stages} p_ps_primid.dxil")).code(1);
        assert_says(String::from_utf8_lossy(&outcome.get_output().stdout), "reads SV_PrimitiveID");
    }
}

#[test]
fn a_pipeline_with_an_unreadable_stage_is_not_called_ok() {
    let folder = faults(&["p_vs.dxil"]);
    folder.write("cut.dxil", &read("faults/p_ps_primid.dxil")[..200]);
    for stage in ["cut.dxil", "absent.dxil"] {
        let command = format!("verify --pipeline p_vs.dxil {stage}");
        folder.run(&command).code(1).stdout_eq("...\npipeline: not checked, because [..]\n");
        let outcome = folder.run(&(command + " --json")).code(1);
        let json: serde_json::Value = serde_json::from_slice(&outcome.get_output().stdout).unwrap();
        assert_eq!(json["verification"]["pipeline"]["passed"], false);
    }
}

#[test]
fn a_byte_of_a_windows_code_page_is_an_error_at_its_place() {
    let folder = faults(&["ansi.json"]);
    folder.write("a.bc", bitcode(&golden("vs_empty")));
    for command in ["assemble ansi.json -o out", "build a.bc --module ansi.json"] {
        folder.says(command, 1, "not valid UTF-8");
        folder.says(command, 1, "--> ansi.json:");
    }
}

#[test]
fn the_wrong_kind_of_file_gets_the_command_for_it() {
    let folder = Folder::with(&[("a.bc", &bitcode(&golden("vs_empty")))]);
    folder.says("dump a.bc", 1, "help: build a container from it: `dxpack build FILE`");
}

#[test]
fn an_unreadable_body_is_signed_only_on_request() {
    let folder = faults(&["zeroed_body.bc"]);
    folder.says("build zeroed_body.bc", 1, "Bitcode.Valid");
    folder.run("verify zeroed_body.bc").code(1).stdout_eq("...\n[..]Bitcode.Valid[..]\n...");
    assert_eq!(folder.list(""), ["zeroed_body.bc"]);
    folder.output("build zeroed_body.bc --no-validate");
    folder.says("sign zeroed_body.dxil", 1, "Bitcode.Valid");
    folder.output("sign zeroed_body.dxil --no-validate");
    folder.write("rs.dxil", read("root_signature/rootsig_tables.dxil"));
    folder.output("sign rs.dxil");
}
