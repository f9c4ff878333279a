//! An output costs nothing that the user did not ask to replace.

use crate::cli::*;

#[test]
fn a_source_is_not_replaced_by_another_kind_of_file() {
    let (shader, signature) = (golden("vs_rootsig_embedded"), golden("vs_empty"));
    let json = parse(&shader).to_json().unwrap();
    let files: &[(&str, &[u8])] = &[
        ("a.txt", b"CBV(b0)"),
        ("a.json", json.as_bytes()),
        ("a.dxil", &shader),
        ("a.bc", &bitcode(&signature)),
        ("a.h", &read("faults/tint.h")),
        ("a.pdb", &read("faults/tint.pdb")),
    ];
    let folder = Folder::with(files);
    folder.output("root-signature compile a.txt -o rs.dxil");
    for command in [
        "root-signature compile a.txt -o a.txt",
        "root-signature compile a.txt -o ./a.txt",
        "root-signature compile a.dxil -o a.dxil",
        "assemble a.json -o a.json",
        "build a.bc -o a.bc",
        "build a.bc -o ./a.bc",
        "build a.bc --root-signature a.txt -o a.txt",
        "build a.bc --root-signature rs.dxil -o rs.dxil",
        "add a.dxil --private a.txt -o a.txt",
        "extract a.dxil --bitcode -o a.dxil",
        "extract a.dxil --root-signature -o a.dxil",
        "extract a.h --container -o a.h",
        "sign a.h",
        "strip a.pdb --debug",
        "add a.h --debug-name x",
    ] {
        folder.says(command, 2, "would be replaced by another kind of file");
    }
    files.iter().for_each(|(name, bytes)| assert!(folder.read(name) == *bytes, "{name}"));

    // A new version of the same thing may take its place.
    folder.output("lower a.bc -o a.bc");
    folder.output("sign a.dxil --digest debug -o ./a.dxil");
    folder.output("root-signature compile rs.dxil --version 1.0 -o rs.dxil");
}

#[test]
fn another_kind_of_file_is_replaced_only_by_force() {
    let shader = golden("vs_empty");
    let listing = dxpack::disassemble(&shader).unwrap();
    let files: &[(&str, &[u8])] = &[
        ("a.wgsl", b"@compute @workgroup_size(1) fn main() {}"),
        ("a.hlsl", b"float4 main() : SV_Target { return 0; }"),
        ("a.ll", listing.as_bytes()),
        ("a.bc", &bitcode(&shader)),
        ("a.pdb", &read("faults/tint.pdb")),
        ("a.txt", b"CBV(b0)"),
        ("a.png", b"\x89PNG\0\x02"),
    ];
    let folder = Folder::with(files);
    folder.write("b.ll", &listing);
    folder.write("b.dxil", &shader);
    for (name, bytes) in files {
        folder.says(&format!("build b.ll -o {name}"), 1, &format!("error: {name}: it holds "));
        folder.pipe(&format!("build - -o {name}"), listing.as_bytes()).code(1);
        assert!(folder.read(name) == *bytes, "{name}");
    }
    folder.says("disassemble b.dxil -o a.hlsl", 1, "a shader's source");
    folder.says("disassemble a.bc -o b.dxil", 1, "a shader container");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("a.txt", folder.path("link.dxil")).unwrap();
        folder.says("build b.ll -o link.dxil", 1, "link.dxil: it holds text");
    }
    folder.output("build b.ll -o a.wgsl --force");
    assert!(folder.read("a.wgsl").starts_with(b"DXBC"));

    // An earlier output of the same kind is replaced without a word, even a damaged one.
    folder.write("cut.dxil", b"\0\x02\x03");
    folder.output("build b.ll -o cut.dxil");
    folder.output("sign b.dxil --digest debug -o cut.dxil");
    folder.output("disassemble a.bc -o a.ll");
}

#[test]
fn a_path_that_ends_in_a_slash_names_no_file() {
    let folder = Folder::with(&[("a.dxil", &golden("vs_empty"))]);
    for output in ["dir/", "dir/."] {
        folder.says(&format!("sign a.dxil -o {output}"), 1, "names a directory");
    }
    assert_eq!(folder.list(""), ["a.dxil"]);
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let original = unsigned(&golden("vs_empty"));
    let folder = Folder::with(&[("a.dxil", &original)]);
    let mut permissions = fs::metadata(folder.path("a.dxil")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("a.dxil"), permissions).unwrap();
    folder.says("sign a.dxil", 1, "read-only");
    assert_eq!(folder.read("a.dxil"), original);
    folder.output("sign a.dxil -o b.dxil");
}

#[test]
fn a_usage_error_escapes_the_arguments() {
    let folder = Folder::with(&[]);
    for arguments in ["\x1B[2J", "dump --\x1B]0;x\x07", "sign a --digest \u{9B}\u{202E}"] {
        let outcome = folder.run(arguments).code(2);
        let text = String::from_utf8_lossy(&outcome.get_output().stderr);
        assert!(text.contains("\\u{"), "{text:?}");
        assert!(!text.contains(['\x1B', '\x07', '\u{9B}', '\u{202E}']), "{text:?}");
    }
}

#[cfg(unix)]
mod unix {
    use std::fs::Permissions;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
    use std::os::unix::process::CommandExt;

    use crate::cli::*;

    #[test]
    fn a_dangling_link_leads_to_an_ordinary_new_file() {
        let folder = Folder::with(&[("a.dxil", &golden("vs_empty")), ("sub/other", b"")]);
        symlink("sub/second", folder.path("first")).unwrap();
        symlink("target", folder.path("sub/second")).unwrap();
        folder.output("sign a.dxil -o first");
        assert!(folder.path("first").is_symlink() && folder.path("sub/second").is_symlink());
        assert_eq!(folder.read("sub/target"), golden("vs_empty"));
        let mode = |name| fs::metadata(folder.path(name)).unwrap().mode();
        assert_eq!(mode("sub/target"), mode("sub/other"));
    }

    mod root {
        use super::*;

        #[test]
        #[ignore = "needs the right to change a file's group, and a file system with attributes"]
        fn an_edit_in_place_keeps_the_group_and_extended_attributes() {
            let folder = Folder::with(&[("a.dxil", &unsigned(&golden("vs_empty")))]);
            let path = folder.path("a.dxil");
            chown(&path, None, Some(4)).unwrap();
            xattr::set(&path, "user.origin", b"cooker").unwrap();
            folder.output("sign a.dxil");
            assert_eq!(folder.read("a.dxil"), golden("vs_empty"));
            assert_eq!(fs::metadata(&path).unwrap().gid(), 4);
            assert_eq!(xattr::get(&path, "user.origin").unwrap().unwrap(), b"cooker");
        }
    }

    #[test]
    fn json_lists_a_directory_that_cannot_be_searched() {
        let folder = Folder::with(&[("tree/a.dxil", &golden("vs_empty")), ("tree/shut/b", b"")]);
        let set_mode =
            |name, mode| fs::set_permissions(folder.path(name), Permissions::from_mode(mode));
        let mut command = folder.command("verify tree --json");
        // Permissions do not stop the superuser, so the program then runs as nobody.
        if fs::metadata(folder.path("tree")).unwrap().uid() == 0 {
            // A file that this process wrote could still be open in another test's child.
            let copy = Command::new("cp").arg(command.get_program()).arg(folder.path("dxpack"));
            copy.assert().success();
            set_mode("", 0o755).unwrap();
            command = std::process::Command::new(folder.path("dxpack"));
            command.current_dir(&folder.0).args(["verify", "tree", "--json"]).uid(65534);
        }
        set_mode("tree/shut", 0).unwrap();
        let outcome = Command::from_std(command).assert().code(1);
        set_mode("tree/shut", 0o755).unwrap();
        let json: serde_json::Value = serde_json::from_slice(&outcome.get_output().stdout).unwrap();
        let files = &json["verification"]["files"];
        assert_eq!((&files[0]["passed"], &files[1]["passed"]), (&true.into(), &false.into()));
        assert_says(&files[1]["unreadable"], "cannot search");
    }
}
