//! `build`, `analyze` and `lower`.

use crate::cli::*;

#[test]
fn bitcode_becomes_dxcs_file_wherever_it_goes() {
    let expected = golden("hs_isoline");
    let folder = Folder::with(&[("in.bc", &bitcode(&expected))]);
    assert_eq!(folder.output("build in.bc -o out"), b"");
    assert_eq!(folder.output("build in.bc"), b"");
    assert!(folder.read("out") == expected && folder.read("in.dxil") == expected);
    assert!(folder.output("build in.bc -o -") == expected);
    assert!(folder.pipe("build -", &bitcode(&expected)).get_output().stdout == expected);
    assert!(folder.output("build in.bc --digest NONE -o -") == unsigned(&expected));
}

#[test]
fn bad_input_is_named_and_leaves_no_output() {
    let container = golden("vs_empty");
    for (input, cause) in [
        (&b""[..], "an empty file"),
        (b"float4 main() : SV_Target { return 0; }", "HLSL source"),
        (b"\x03\x02\x23\x07", "SPIR-V"),
        (&read("frontend/compute.llvm22.bc"), "a recent LLVM"),
        (&container, "already a shader container"),
    ] {
        let folder = Folder::with(&[("in", input), ("old", &container)]);
        folder.write("module", folder.output("analyze --json old"));
        for options in ["-o new", "-o old", "--module module -o new"] {
            folder.says(&format!("build in {options}"), 1, cause);
        }
        assert_eq!(folder.list(""), ["in", "module", "old"]);
        assert!(folder.read("old") == container);
    }
    let folder = Folder::with(&[
        ("cut", &bitcode(&container)[..500]),
        ("old", &read("frontend/bad_validator_too_old.bc")),
    ]);
    folder.says("build cut -o out", 1, "error: cut: ");
    folder.says("build old -o out", 1, "needs validator");
    assert_eq!(folder.list(""), ["cut", "old"]);
}

#[test]
fn a_description_stands_in_for_the_analysis() {
    let expected = golden("cs_uav_array_of_nine");
    let folder = Folder::with(&[("in.bc", &bitcode(&expected))]);
    let module = String::from_utf8(folder.output("analyze --json in.bc")).unwrap();
    folder.write("same.json", &module);
    folder.write("renamed.json", module.replace("\"nine\"", "\"ten\""));
    folder.write("wrong.json", module.replace("\"Texture2D\"", "\"Texture4D\""));

    assert!(folder.output("build in.bc --module same.json -o -") == expected);
    folder.says("build in.bc --module renamed.json", 1, "entry_name: does not match the bitcode");
    let renamed = folder.output("build in.bc --module renamed.json --no-validate -o -");
    assert_eq!(parse(&renamed).psv().unwrap().unwrap().entry_name, "ten");
    folder.says("build in.bc --module wrong.json", 1, "wrong.json: module.resources[0].kind: ");
    folder.says("build in.bc in.bc --module same.json", 2, "give one input");
}

#[test]
fn a_base_is_carried_over_and_what_is_dropped_is_named() {
    let base = golden("cs_rootsig_embedded_debug");
    let other = bitcode(&golden("cs_empty_max_x"));
    let folder = Folder::with(&[("base", &base), ("same", &bitcode(&base)), ("other", &other)]);
    assert!(folder.output("build same --base base -o -") == base);
    folder.run("build other --base base -o base").success().stderr_eq(
        "warning: other: dropped ILDB [..]\nwarning: other: dropped ILDN [..]\n\
         warning: other: dropped HASH [..]\n",
    );
    assert_eq!(parse(&folder.read("base")).part(PartName::RTS0), parse(&base).part(PartName::RTS0));
    folder.says(
        "build same --base other",
        1,
        "other: this is LLVM bitcode, not a shader container",
    );
}

#[test]
fn a_root_signature_is_embedded_if_it_fits() {
    let expected = golden("vs_rootsig_embedded");
    let text = parse(&expected).root_signature().unwrap().unwrap().to_string();
    let files = [("in", &bitcode(&expected)[..]), ("fits", text.as_bytes()), ("short", b"CBV(b2)")];
    let folder = Folder::with(&files);
    assert!(folder.output("build in --root-signature fits -o -") == expected);
    folder.says("build in --root-signature short", 1, "is not covered by the root signature");
}

#[test]
fn an_unvalidated_module_is_unsigned_with_a_warning() {
    let expected = read("dxc/cs_raw_16bit_denorm.v0_0.dxil");
    let folder = Folder::with(&[("in.bc", &bitcode(&expected))]);
    folder.says("build in.bc", 0, "warning: in.bc: the result is unsigned");
    assert!(folder.read("in.dxil") == expected);
}

#[test]
fn analyze_starts_with_llvms_text() {
    let folder = Folder::with(&[("in", &read("frontend/compute.bc")), ("text", b"hello")]);
    assert!(folder.output("analyze in").starts_with(&read("frontend/compute.analysis.txt")));
    folder.says("analyze text", 1, "a text file");
}

#[test]
fn lower_gives_dxil_for_the_chosen_validator() {
    let (good, bad) = (read("frontend/compute.bc"), read("frontend/bad_two_entries.bc"));
    let folder = Folder::with(&[("good", &good), ("bad", &bad)]);
    let info = dxpack::analyze(&folder.output("lower good --validator-version 1.9 -o -")).unwrap();
    assert_eq!(info.validator().to_string(), "1.9");
    folder.says("lower bad -o out", 1, "needs one entry");
    folder.says("lower good --validator-version new -o out", 2, "major.minor");
    assert_eq!(folder.list(""), ["bad", "good"]);
}
