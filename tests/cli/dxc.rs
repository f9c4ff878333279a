//! `dxc`: its outputs, messages and exit status.

use crate::cli::*;

const SOURCE: &str = r#"#include "my inc/look.hlsli"
#define RS "CBV(b0)"
[RootSignature(RS)] float4 main() : SV_Target { return color * SCALE; }
"#;

fn project() -> Folder {
    Folder::with(&[
        ("a.hlsl", SOURCE.as_bytes()),
        ("my inc/look.hlsli", b"cbuffer Look : register(b0) { float4 color; };\n#ifndef SCALE\n#define SCALE 2\n#endif"),
    ])
}

fn names(bytes: &[u8]) -> String {
    Vec::from_iter(parse(bytes).parts().iter().map(|part| part.name().to_string())).join(" ")
}

#[test]
fn every_output_holds_the_same_shader() {
    let folder = project();
    let outputs = "-Fo a.dxil -Fh a.h -Vn tint -Fc a.ll -Fre a.ref -Frs a.rs -Fsh a.hash -Fe a.log";
    // The second run replaces what the first wrote.
    for _ in 0..2 {
        assert_eq!(folder.output(&format!("dxc a.hlsl -T ps_6_0 {outputs}")), b"");
    }
    let shader = folder.read("a.dxil");
    assert_eq!(dxpack::verify(&shader).to_string(), "ok (retail digest)");
    assert_eq!(names(&shader), "SFI0 ISG1 OSG1 PSV0 RTS0 STAT HASH DXIL");
    assert!(*dxpack::unwrap_container(&folder.read("a.h")).unwrap() == shader);
    assert_says(
        String::from_utf8_lossy(&folder.read("a.h")),
        "const unsigned char tint[] = {\r\n  0x44, 0x58,",
    );
    assert_eq!(folder.read("a.ll"), folder.output("dxc a.hlsl /Tps_6_0"));
    assert_eq!(folder.read("a.ll"), folder.output("dxc -dumpbin a.dxil"));
    assert_eq!(dxpack::reflect(&folder.read("a.ref")), dxpack::reflect(&shader));
    assert_eq!(folder.read("a.hash"), parse(&shader).part(PartName::HASH).unwrap());
    assert_eq!(folder.read("a.rs"), folder.output("dxc a.hlsl -T rootsig_1_1 -E RS -Fo -"));
    assert_eq!(folder.read("a.log"), b"");
}

#[test]
fn parts_are_stripped_and_added() {
    let folder = project();
    folder.output(
        "dxc a.hlsl -T ps_6_0 -Qstrip_reflect -Qstrip_rootsignature -Frs rs -Fre ref -Fo bare",
    );
    assert_eq!(names(&folder.read("bare")), "SFI0 ISG1 OSG1 PSV0 HASH DXIL");
    assert!(dxpack::reflect(&folder.read("ref")).unwrap().shaders[0].buffer("Look").is_some());
    folder.output("dxc -dumpbin bare -setrootsignature rs -setprivate ref -Fo whole");
    assert_eq!(names(&folder.read("whole")), "SFI0 ISG1 OSG1 PSV0 RTS0 HASH DXIL PRIV");
    assert_eq!(folder.output("dxc -dumpbin whole -extractrootsignature -Fo -"), folder.read("rs"));
    assert_eq!(folder.output("dxc -dumpbin whole -getprivate -"), folder.read("ref"));

    folder.output("dxc -dumpbin bare -verifyrootsignature rs");
    folder.output("dxc a.hlsl -T rootsig_1_1 -E OTHER -DOTHER=\"CBV(b1)\" -Fo other");
    for flag in ["-verifyrootsignature", "-setrootsignature"] {
        folder.says(&format!("dxc -dumpbin bare {flag} other -Fo out"), 1, "not covered");
    }
    folder.says("dxc a.hlsl -T ps_6_0 -DOTHER=\"CBV(b1)\" -rootsig-define OTHER", 1, "not covered");
    folder.says("dxc -dumpbin bare -Frs out", 1, "no root signature");
    folder.output("dxc a.hlsl -T rootsig_1_1 -E RS -Fo again -Fre none -Fsh neither");
    assert_eq!(folder.read("again"), folder.read("rs"));
    let unchecked = folder.output("dxc a.hlsl -T ps_6_0 -Vd -Fo -");
    assert_eq!(parse(&unchecked).digest_kind(), Some(DigestKind::None));
}

#[test]
fn debug_information_goes_where_the_flags_say() {
    let folder = project();
    let compiled = |flags| folder.output(&format!("dxc a.hlsl -T ps_6_0 -Zi {flags} -Fo -"));
    let has_debug_module = |flags| parse(&compiled(flags)).part(PartName::ILDB).is_some();
    assert!(has_debug_module("") && has_debug_module("-Qembed_debug -Fd a.pdb"));
    assert!(!has_debug_module("-Qstrip_debug") && !has_debug_module("-Fd a.pdb"));
    assert_eq!(parse(&compiled("-Fd a.pdb")).pdb_name().unwrap(), "a.pdb");
    assert_says(
        String::from_utf8_lossy(&folder.output("dxc -dumpbin a.pdb")),
        "!DILocation(line: 3,",
    );
    folder.output("extract a.pdb --sources src");
    assert_eq!(folder.read("src/my inc/look.hlsli"), folder.read("my inc/look.hlsli"));

    // Only with -Zss does a comment change the PDB's name.
    let pdb_names =
        || ["-Fd pdbs/", "-Fd pdbs/ -Zss"].map(|flags| parse(&compiled(flags)).pdb_name().unwrap());
    let before = pdb_names();
    folder.write("a.hlsl", format!("{SOURCE}// a comment"));
    let after = pdb_names();
    assert!(before[0] == after[0] && before[1] != after[1]);
    assert_eq!(folder.list("pdbs").len(), 3);
    assert!(dxpack::verify(&compiled("-Zss")).warnings.is_empty());
}

#[test]
fn messages_start_with_their_place() {
    let folder = project();
    folder.write("b.hlsl", "float2 main(float4 v : V) : SV_Target {\n    return v;\n}");
    folder.says("dxc b.hlsl -T ps_6_0 -Fo b.dxil", 0, "b.hlsl:2:12: warning: ");
    folder.output("dxc b.hlsl -T ps_6_0 -Fo b.dxil -Wno-conversion");
    folder.output("dxc b.hlsl -T ps_6_0 -Fo b.dxil -no-warnings");
    folder.says("dxc b.hlsl -T ps_6_0 -Fo c.dxil -WX", 1, "b.hlsl:2:12: error: ");
    folder.run("dxc a.hlsl -T ps_6_0 -DSCALE=nothing -Fo c.dxil -Fe log").code(1).stderr_eq("");
    assert!(folder.read("log").starts_with(b"a.hlsl:3:64: error: "));
    assert!(!folder.path("c.dxil").exists());

    folder.says("dxc a.hlsl -T ps_6_0 -spirv", 2, "-spirv is not supported");
    folder.says("dxc a.hlsl -T ps_6_0 -Fo x -Fc x", 2, "written twice");
    folder.says("dxc a.hlsl -T ps_6_0 -Fo c.dxil -Fh b.hlsl", 1, "a shader's source");
    folder.says("dxc a.hlsl -T ps_6_0 -Fh c.h -Vn a[1];int", 1, "cannot name an array");
    folder.says("dxc a.hlsl -T ps_5_0 -Fo d.dxil", 0, "promoted to 6.0");
    assert!(!folder.path("c.dxil").exists());
}

#[test]
fn preprocessed_text_is_replaced_by_the_next_build() {
    let folder =
        Folder::with(&[("a.hlsl", b"// A licence.\n\nfloat4 main() : SV_Target { return TINT; }")]);
    for tint in [1, 2] {
        folder.output(&format!("dxc a.hlsl -DTINT={tint} -P -Fi b.hlsl"));
    }
    let text = "#line 1 \"a.hlsl\"\n\n\nfloat4 main() : SV_Target { return 2; }\n";
    assert_eq!(String::from_utf8_lossy(&folder.read("b.hlsl")), text);
}

#[test]
fn preprocessed_text_compiles_to_the_same_shader() {
    let folder = project();
    for flags in ["-P", "-P -Fi b.hlsl", "-P b.hlsl"] {
        folder.output(&format!("dxc a.hlsl -DSCALE=3 {flags}"));
    }
    assert_eq!(folder.read("a.i"), folder.read("b.hlsl"));
    let compiled = |flags| folder.output(&format!("dxc {flags} -T ps_6_0 -Fo -"));
    assert!(
        compiled("b.hlsl") == compiled("a.hlsl -D SCALE=3")
            && compiled("b.hlsl") != compiled("a.hlsl")
    );
}

#[test]
fn a_depfile_is_written_with_the_shader() {
    let folder = project();
    let rule = "a.dxil: \\\n a.hlsl \\\n my\\ inc/look.hlsli\n";
    assert_eq!(folder.output("dxc a.hlsl -T ps_6_0 -M -Fo a.dxil"), rule.as_bytes());
    assert!(!folder.path("a.dxil").exists());
    folder.output("dxc a.hlsl -T ps_6_0 -MD -Fo a.dxil");
    assert!(folder.path("a.dxil").exists() && folder.read("a.d") == rule.as_bytes());
}

#[test]
fn libraries_are_linked() {
    let caller = "float half_of(float x);
        [shader(\"pixel\")] float tint(float x : X) : SV_Target { return half_of(x); }";
    let callee = "export float half_of(float x) { return x * 0.5; }";
    let folder = Folder::with(&[("a.hlsl", caller.as_bytes()), ("b.hlsl", callee.as_bytes())]);
    folder.output("dxc a.hlsl -T lib_6_3 -Fo a.dxil");
    folder.output("dxc b.hlsl -T lib_6_3 -Fo b.dxil");
    folder.output("dxc -link a.dxil;b.dxil -T ps_6_3 -E tint -Fo tint.dxil -Fc tint.ll -MF tint.d");
    assert!(dxpack::verify(&folder.read("tint.dxil")).passed());
    assert_says(String::from_utf8_lossy(&folder.read("tint.ll")), "5.000000e-01");
    assert_eq!(folder.read("tint.d"), b"tint.dxil: \\\n a.dxil \\\n b.dxil\n");
    folder.says("dxc -link a.dxil -T ps_6_3 -E tint", 1, "half_of");
    folder.says("dxc -link a.dxil;c.dxil -T lib_6_3", 1, "c.dxil: cannot read");

    folder.output("link a.dxil b.dxil --entry tint -o same.dxil");
    assert_eq!(folder.read("same.dxil"), folder.read("tint.dxil"));
    folder.output("link a.dxil b.dxil --exports shade=tint -o both.dxil");
    folder.output("dxc -link a.dxil;b.dxil -T lib_6_3 -exports shade=tint -Fo again.dxil");
    assert_eq!(folder.read("again.dxil"), folder.read("both.dxil"));
    folder.output("link both.dxil --entry shade -o shade.dxil");
    folder.says("link both.dxil --entry tint -o none.dxil", 1, "no entry");
}

#[cfg(unix)]
#[test]
fn a_program_named_dxc_takes_a_response_file() {
    let folder = project();
    std::os::unix::fs::symlink(cargo_bin!("dxpack"), folder.path("dxc")).unwrap();
    let utf16 = "\u{FEFF}-T ps_6_0\r\n-Fo \"my shader\"".encode_utf16().flat_map(u16::to_le_bytes);
    folder.write("flags.rsp", Vec::from_iter(utf16));
    let command = Command::new(folder.path("dxc")).current_dir(&folder.0).arg("@flags.rsp");
    command.arg(folder.path("a.hlsl")).assert().success();
    assert!(folder.read("my shader") == folder.output("dxc a.hlsl -T ps_6_0 -Fo -"));
}

mod build_tools {
    use super::*;

    /// Runs a build three times: afresh, with no change, and with a changed include.
    fn follows_includes(folder: &Folder, build: &[&str], output: &str) {
        let modified = || {
            Command::new(build[0]).args(&build[1..]).current_dir(&folder.0).assert().success();
            fs::metadata(folder.path(output)).unwrap().modified().unwrap()
        };
        let (first, shader) = (modified(), folder.read(output));
        assert_eq!(modified(), first);
        folder.write("my inc/look.hlsli", "#define color 1\n#define SCALE 3");
        assert!(modified() > first && folder.read(output) != shader);
    }

    #[test]
    #[ignore = "needs Ninja"]
    fn ninja_follows_includes() {
        for command in
            ["dxc $in -T ps_6_0 -Fo $out -MF depfile", "compile $in -o $out --depfile depfile"]
        {
            let (folder, dxpack) = (project(), cargo_bin!("dxpack").display());
            let rule = format!(
                "rule shader\n  command = '{dxpack}' {command}\n  depfile = depfile\n  deps = gcc"
            );
            folder.write("build.ninja", rule + "\nbuild my$ shader.dxil: shader a.hlsl\n");
            follows_includes(&folder, &["ninja"], "my shader.dxil");
        }
    }

    #[test]
    #[ignore = "needs CMake, Make and Ninja"]
    fn cmake_follows_includes() {
        let dxpack = cargo_bin!("dxpack").display();
        let lists = format!(
            r#"cmake_minimum_required(VERSION 3.20)
            project(shaders NONE)
            set(out "${{CMAKE_BINARY_DIR}}/a.dxil")
            add_custom_command(OUTPUT "${{out}}" DEPFILE "${{out}}.d" VERBATIM
                COMMAND "{dxpack}" dxc "${{CMAKE_SOURCE_DIR}}/a.hlsl" -T ps_6_0 -Fo "${{out}}" -MF "${{out}}.d")
            add_custom_target(shaders ALL DEPENDS "${{out}}")"#
        );
        for generator in ["Ninja", "Unix Makefiles"] {
            let folder = project();
            folder.write("CMakeLists.txt", &lists);
            let configure = Command::new("cmake").args(["-G", generator, "-B", "my build"]);
            configure.current_dir(&folder.0).assert().success();
            follows_includes(&folder, &["cmake", "--build", "my build"], "my build/a.dxil");
        }
    }
}
