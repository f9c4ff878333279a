//! `sign`, `strip`, `extract` and `add`.

use crate::cli::*;

fn names(bytes: &[u8]) -> String {
    let names: Vec<_> = parse(bytes).parts().iter().map(|part| part.name().to_string()).collect();
    names.join(" ")
}

#[test]
fn sign_restores_dxcs_file() {
    let expected = golden("ps_empty");
    let folder = Folder::with(&[("in", &unsigned(&expected))]);
    assert_eq!(folder.output("sign in --digest bypass -o -")[4..20], [1; 16]);
    assert!(folder.read("in") == unsigned(&expected));
    assert_eq!(folder.output("sign in"), b"");
    assert!(folder.read("in") == expected);
    folder.says("sign in --digest sha1", 2, "one of retail, debug, bypass, preview, none");
}

#[test]
fn strip_removes_what_is_named() {
    let bytes = with_part(&golden("cs_rootsig_embedded_debug"), PartName::STAT, b"stat");
    let folder = Folder::with(&[("in", &with_part(&bytes, PartName::PRIV, b"mine"))]);
    for (options, rest) in [
        ("--debug", "RTS0 STAT ILDN HASH DXIL PRIV"),
        ("--reflection --private", "RTS0 ILDB ILDN HASH DXIL"),
        ("--root-signature --part ILDN,HASH --part STAT", "ILDB DXIL PRIV"),
    ] {
        let stripped = folder.output(&format!("strip in {options} -o -"));
        assert_eq!(names(&stripped), format!("SFI0 ISG1 OSG1 PSV0 {rest}"));
        assert!(dxpack::verify(&stripped).passed());
    }
    folder.says("strip in --part RDAT", 0, "warning: in: it has no RDAT part");
    folder.says("strip in --part LONGER", 2, "four characters");
    folder.says("strip in", 2, "required");
}

#[test]
fn an_edit_tells_of_a_digest_that_was_not_right() {
    let mut wrong = golden("vs_empty");
    wrong[4] ^= 1;
    let folder = Folder::with(&[("zero", &unsigned(&wrong)), ("wrong", &wrong)]);
    folder.says("strip zero --part HASH", 0, "it is unsigned and stays so");
    for command in ["strip wrong --part HASH", "add wrong --debug-name a.pdb"] {
        folder.says(command, 1, "wrong: its digest is wrong");
        assert!(folder.read("wrong") == wrong);
    }
    folder.output("strip wrong --part HASH --digest retail");
    assert!(folder.output("strip zero --debug --digest retail -o -") == folder.read("wrong"));
}

#[test]
fn extract_gives_a_part_the_bitcode_or_the_root_signature() {
    let bytes = golden("cs_rootsig_embedded_debug");
    let (folder, container) = (Folder::with(&[("in", &bytes)]), parse(&bytes));
    let part = |name| container.part(name).unwrap();
    assert_eq!(folder.output("extract in --part PSV0 -o -"), part(PartName::PSV0));
    assert_eq!(folder.output("extract in --bitcode -o -"), part(PartName::DXIL)[24..]);
    assert_eq!(folder.output("extract in --debug-bitcode -o -"), part(PartName::ILDB)[24..]);
    let alone = folder.output("extract in --root-signature -o -");
    assert_eq!(alone, container.root_signature().unwrap().unwrap().to_container().unwrap());

    folder.says("extract in --part RDAT -o out", 1, "no RDAT part\n  help: its parts are: SFI0 ");
    folder.says("extract in --bitcode --root-signature -o out", 2, "cannot be used with");
    assert_eq!(folder.list(""), ["in"]);
}

#[test]
fn add_stores_and_replaces_parts() {
    let folder = Folder::with(&[("in", &golden("vs_empty")), ("one", b"one"), ("four", b"four")]);
    folder.output("add in --private one --debug-name a.pdb");
    folder.output("add in --part STAT=four --private four");
    let bytes = folder.read("in");
    assert_eq!(names(&bytes), "SFI0 ISG1 OSG1 PSV0 STAT ILDN HASH DXIL PRIV");
    assert_eq!(parse(&bytes).part(PartName::PRIV).unwrap(), b"four");
    assert_eq!(parse(&bytes).debug_name().unwrap().unwrap().name, "a.pdb");
    assert!(dxpack::verify(&bytes).passed());

    folder.says("add in --part MINE=one -o out", 0, "validator refuses a MINE part");
    folder.says("add in --part STAT", 2, "NAME=FILE");
    folder.says("add in --private absent", 1, "absent: cannot read");
    assert!(folder.read("in") == bytes);
}

#[test]
fn add_takes_only_a_root_signature_that_fits() {
    let expected = golden("vs_rootsig_embedded");
    let folder = Folder::with(&[("whole", &expected), ("short", b"CBV(b2)")]);
    folder.output("strip whole --root-signature -o in");
    folder.says("add in --root-signature short", 1, "is not covered by the root signature");
    folder.output("add in --root-signature whole");
    assert!(folder.read("in") == expected);
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_permissions_and_its_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::with(&[("file", &unsigned(&golden("vs_empty")))]);
    fs::set_permissions(folder.path("file"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("file", folder.path("link")).unwrap();
    folder.output("sign link");
    assert!(folder.path("link").is_symlink() && folder.read("file") == golden("vs_empty"));
    assert_eq!(fs::metadata(folder.path("file")).unwrap().permissions().mode() & 0o777, 0o640);
}
