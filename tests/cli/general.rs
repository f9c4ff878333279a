//! What every subcommand has in common.

use std::process::Stdio;

use dxpack::parts::DebugName;

use crate::cli::*;

const READERS: [&str; 11] = [
    "build FILE -o out",
    "analyze FILE",
    "lower FILE -o out",
    "verify FILE",
    "dump FILE",
    "assemble FILE -o out",
    "diff FILE FILE",
    "sign FILE",
    "strip FILE --debug",
    "extract FILE --bitcode -o out",
    "add FILE --debug-name name",
];

#[test]
fn bad_input_exits_with_1_and_wrong_usage_with_2() {
    let folder = Folder::with(&[("junk", b"\x01\x02\x03")]);
    for command in READERS {
        folder.says(&command.replace("FILE", "absent"), 1, "error: absent: cannot read");
        folder.run(&command.replace("FILE", "junk")).code(1);
        folder.says(&command.replace("FILE", ""), 2, "Usage: dxpack");
        folder.run(&command.replace("FILE", "--help")).success();
    }
    folder.says("", 2, "Usage: dxpack");
    assert_eq!((folder.list(""), folder.read("junk")), (vec!["junk".into()], vec![1, 2, 3]));
}

#[test]
fn completions_are_printed_for_a_known_shell() {
    let folder = Folder::with(&[]);
    assert!(String::from_utf8(folder.output("completions bash")).unwrap().contains("--pipeline"));
    folder.says("completions cmd", 2, "possible values");
}

#[cfg(unix)]
#[test]
fn control_characters_are_escaped() {
    const NAME: &str = "a\x1B[2J\u{9B}\u{202E}";
    let plain = golden("vs_rootsig_embedded");
    let (mut psv, mut inputs) =
        (parse(&plain).psv().unwrap().unwrap(), parse(&plain).input_signature().unwrap().unwrap());
    (psv.entry_name, inputs.rows[0].semantic) = (NAME.into(), NAME.into());
    let editor = parse(&plain)
        .edit()
        .skip_validation()
        .with_part(PartName::PSV0, psv.to_bytes().unwrap())
        .with_part(PartName::ISG1, inputs.to_bytes(PartName::ISG1).unwrap())
        .with_part(PartName::ILDN, DebugName::new(NAME).to_bytes().unwrap())
        .with_part(PartName::new(*b"\x1B[2J"), &[][..]);
    let folder = Folder::with(&[(NAME, &editor.finish().unwrap()), ("plain", &plain)]);
    for command in [
        "dump FILE",
        "dump FILE --json",
        "verify FILE",
        "verify FILE --json",
        "diff plain FILE",
        "extract FILE --part RDAT -o out",
        "sign FILE FILE",
    ] {
        let output = folder.command(&command.replace("FILE", NAME)).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(text.contains("1b") && !text.contains(['\x1B', '\u{9B}', '\u{202E}']), "{text:?}");
    }
}

#[test]
fn a_closed_pipe_is_quiet() {
    let bytes = golden("vs_empty");
    let folder =
        Folder::with(&[("a.dxil", &bytes), ("b.dxil", &bytes), ("c.bc", &bitcode(&bytes))]);
    for command in [
        "dump a.dxil",
        "verify .",
        "verify . --json",
        "build c.bc -o -",
        "sign a.dxil -o -",
        "strip a.dxil --debug -o -",
        "completions zsh",
    ] {
        let writer = std::io::pipe().unwrap().1;
        let output = folder.command(command).stdout(Stdio::from(writer)).output().unwrap();
        OutputAssert::new(output).success().stderr_eq("");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn output_to_a_full_disk_is_one_error() {
    let folder = Folder::with(&[("a.dxil", &golden("vs_empty")), ("b.dxil", &golden("ps_empty"))]);
    for command in ["dump a.dxil", "verify .", "sign a.dxil -o -"] {
        let full = fs::File::options().write(true).open("/dev/full").unwrap();
        let output = folder.command(command).stdout(full).output().unwrap();
        OutputAssert::new(output).code(1).stderr_eq("error: <stdout>: cannot write: [..]\n");
    }
}

#[test]
fn text_is_measured_before_it_is_decoded() {
    let folder = Folder::with(&[("in", b"")]);
    let file = fs::File::options().write(true).open(folder.path("in")).unwrap();
    file.set_len(dxpack::MAX_TEXT_BYTES as u64 + 1).unwrap();
    folder.says("assemble in -o out", 1, "bytes of text");
    folder.says("root-signature compile in -o out", 1, "bytes of text");
}

#[test]
fn an_error_quotes_its_line_unless_that_is_huge() {
    let (tall, wide) = ("\r\n".repeat(999) + "CBV(t0)\r\n", " ".repeat(100_000) + "CBV(t0)");
    let folder = Folder::with(&[("tall", tall.as_bytes()), ("wide", wide.as_bytes())]);
    folder.says("root-signature compile tall -o out", 1, "1000 | CBV(t0)\n     |     ^^");
    folder.says("root-signature compile wide -o out", 1, "(at line 1, column 100005)");
}
