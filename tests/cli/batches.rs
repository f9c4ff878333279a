//! `build`, `verify`, `sign` and `strip` over many files.

use crate::cli::*;

const SHADERS: [(&str, &str); 3] =
    [("a", "vs_empty"), ("deep/b", "ps_empty"), ("deep/er/c", "hs_isoline")];

/// The folder `in`, with a file made from each shader, and one of another kind.
fn tree(extension: &str, make: fn(&[u8]) -> Vec<u8>) -> Folder {
    let folder = Folder::with(&[("in/notes.txt", b"notes")]);
    for (path, shader) in SHADERS {
        folder.write(&format!("in/{path}.{extension}"), make(&golden(shader)));
    }
    folder
}

#[track_caller]
fn assert_goldens_in(folder: &Folder, root: &str) {
    for (path, shader) in SHADERS {
        assert!(folder.read(&format!("{root}/{path}.dxil")) == golden(shader), "{path}");
    }
}

#[test]
fn each_command_keeps_the_tree_and_ends_with_a_count() {
    let private: fn(&[u8]) -> Vec<u8> = |bytes| with_part(bytes, PartName::PRIV, b"mine");
    for (command, verb, folder) in [
        ("build", "built", tree("bc", bitcode)),
        ("sign", "signed", tree("dxil", unsigned)),
        ("strip --private", "stripped", tree("dxil", private)),
    ] {
        let count = format!("3 {verb}, 0 failed, 1 other file skipped\n");
        folder.run(&format!("{command} in --out-dir out")).success().stderr_eq(&count);
        assert_goldens_in(&folder, "out");
        folder.run("verify out").success().stderr_eq("3 passed, 0 failed\n");
        folder.run(&format!("{command} in")).success().stderr_eq(&count);
        assert_goldens_in(&folder, "in");
    }
}

#[test]
fn a_bad_file_stops_no_other() {
    let folder = tree("bc", bitcode);
    folder.write("in/deep/a.bc", "");
    folder.run("build absent in --out-dir out").code(1).stderr_eq(
        "error: absent: cannot read[..]\nerror: in/deep/a.bc: this is an empty file[..]\n...\n\
         3 built, 2 failed, 1 other file skipped\n",
    );
    assert_goldens_in(&folder, "out");
    assert_eq!(folder.list("out/deep"), ["b.dxil", "er"]);

    folder.write("out/0.cso", "DXBC");
    for (command, count) in
        [("verify", "3 passed"), ("sign", "3 signed"), ("strip --debug", "3 stripped")]
    {
        folder.says(&format!("{command} out"), 1, &format!("{count}, 1 failed\n"));
    }
}

#[test]
fn a_shader_is_found_by_its_contents_and_earlier_output_is_left_alone() {
    let folder = Folder::with(&[("shader.bin", &unsigned(&golden("vs_empty"))), ("none/x", b"")]);
    for _ in 0..2 {
        folder.says("sign . --out-dir out", 0, "1 signed, 0 failed");
    }
    assert_eq!(folder.list("out"), ["shader.bin"]);
    folder.says("verify none", 1, "none: found no shader containers");
}

#[test]
fn clashes_are_refused_before_any_work() {
    let code = bitcode(&golden("vs_empty"));
    let names = ["x/0.bc", "x/a.bc", "y/a.bc", "z/a.bc", "z/a.bin", "raw.dxil"];
    let folder = Folder::with(&names.map(|name| (name, &code[..])));
    for (arguments, cause) in [
        ("x y --out-dir out", "and so would"),
        ("x z", "and so would"),
        ("x ./y/../x/a.bc", "and so would"),
        ("raw.dxil", "would be replaced by its own output"),
        ("x -o out", "-o names one file"),
        ("x - --out-dir out", "standard input has no name"),
        ("- -", "only once"),
        ("x --jobs 0", "--jobs"),
    ] {
        folder.says(&format!("build {arguments}"), 2, cause);
        assert_eq!((folder.list("").len(), folder.list("x").len()), (4, 2));
    }
}

#[test]
fn output_does_not_depend_on_the_number_of_jobs() {
    let (folder, code) = (Folder::with(&[]), bitcode(&golden("vs_empty")));
    for nth in 0..60 {
        folder.write(&format!("in/{nth}.bc"), if nth % 3 == 0 { &code[..nth] } else { &code });
    }
    let [one, many] = [1, 8].map(|jobs| {
        let commands = ["build in --out-dir out", "verify out in/0.bc"];
        let outputs = commands
            .map(|command| folder.command(&format!("{command} -j {jobs}")).output().unwrap());
        let files: Vec<_> =
            folder.list("out").iter().map(|name| folder.read(&format!("out/{name}"))).collect();
        fs::remove_dir_all(folder.path("out")).unwrap();
        (outputs, files)
    });
    assert!(one == many && one.1.len() == 40);
}

/// A limit on the size of files cuts a write short, as a full disk does.
#[cfg(unix)]
#[test]
fn a_write_that_fails_halfway_leaves_the_original_and_no_partial_file() {
    let original = unsigned(&golden("vs_large_50k"));
    let folder = Folder::with(&[("in/a.dxil", &original)]);
    for options in ["", "--out-dir out"] {
        let script = format!("trap '' XFSZ; ulimit -f 8; exec \"$0\" sign in {options}");
        let command = Command::new("sh").current_dir(folder.path("")).args(["-c", &script]);
        let outcome = command.arg(cargo_bin!("dxpack")).assert().code(1);
        outcome.stderr_eq("error: [..]a.dxil: cannot write: [..]\n0 signed, 1 failed\n");
    }
    assert!(folder.read("in/a.dxil") == original);
    assert_eq!((folder.list("in").len(), folder.list("out").len()), (1, 0));
}

/// Sends a signal to a run that ignores SIGHUP, as under `nohup`. Gives how many files it signed.
#[cfg(unix)]
fn signed_despite(signal: &str) -> usize {
    let (folder, new) = (Folder::with(&[]), golden("vs_empty"));
    let names: Vec<_> = (1000..1300).map(|nth| format!("{nth}.dxil")).collect();
    names.iter().for_each(|name| folder.write(name, unsigned(&new)));

    let mut shell = std::process::Command::new("sh");
    shell.current_dir(folder.path("")).args(["-c", "trap '' HUP; exec \"$0\" sign . 2>/dev/null"]);
    let mut child = shell.arg(cargo_bin!("dxpack")).spawn().unwrap();
    let mut is_running = true;
    while is_running && folder.read(&names[0]) != new {
        is_running = child.try_wait().unwrap().is_none();
    }
    if is_running {
        let kill = format!("kill -{signal} {}", child.id());
        Command::new("sh").args(["-c", &kill]).assert().success();
    }
    child.wait().unwrap();
    assert_eq!(folder.list(""), names);
    assert!(names.iter().all(|name| unsigned(&folder.read(name)) == unsigned(&new)));
    names.iter().filter(|name| folder.read(name) == new).count()
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_leaves_each_file_old_or_new() {
    assert!(signed_despite("TERM") > 0);
}

#[cfg(unix)]
#[test]
fn a_signal_that_the_caller_ignores_stops_nothing() {
    assert_eq!(signed_despite("HUP"), 300);
}
