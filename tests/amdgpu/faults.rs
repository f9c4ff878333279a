//! Ordinary files from compilers and drivers. They are in `tests/data/amdgpu/faults`.

use dxpack::amdgpu::pal::{Builder, ProgramInfo, Stage};
use dxpack::amdgpu::{Content, Dialect, Map, Note, Notes, Syntax};

use crate::amdgpu::{assemble, assert_refused, bytes, cases, contents, dump, note_bytes, text};
use crate::common::{assert_says, tool};

const PAIRS: [u32; 4] = [0x2c0a, 0x42, 0xa1b3, 2];

fn fault(name: &str) -> dxpack::Result<Notes> {
    assemble(&text(&format!("faults/{name}")))
}

fn from_module(module: &[u8]) -> dxpack::Result<Notes> {
    Notes::from_module(module, Dialect::Today)
}

fn warnings(notes: &Notes) -> Vec<String> {
    notes.warnings().iter().map(|warning| warning.message().to_owned()).collect()
}

#[test]
fn a_modules_pairs_are_read_from_text_and_bitcode() {
    for module in ["faults/pal_module.ll", "faults/pal_module.bc"].map(bytes) {
        assert!(Notes::is_module(&module));
        let printed = dump(&from_module(&module).unwrap());
        assert_eq!(printed, "\t.amd_amdgpu_pal_metadata 0x2c0a,0x42,0xa1b3,0x2\n");

        let build = |set: &dyn Fn(&mut Builder) -> dxpack::Result<()>| {
            let mut builder = Builder::new("gfx900", Dialect::Today).unwrap();
            set(&mut builder).unwrap();
            builder.add_entry(Stage::Ps, "main", &ProgramInfo::new(4, 4)).unwrap();
            assert_refused(set(&mut builder), "already been read");
            builder.finish().unwrap()
        };
        let from_pairs =
            build(&|builder| builder.set_front_end_pairs([(0x2c0a, 0x42), (0xa1b3, 2)]));
        assert_eq!(build(&|builder| builder.set_front_end_module(&module)), from_pairs);
    }
}

#[test]
fn a_modules_msgpack_wins_and_what_is_passed_over_is_named() {
    let pairs = "; !amdgpu.pal.metadata = !{!9}\n!amdgpu.pal.metadata = !{!10, !1}
        !10 = distinct !{i32 1, ; key\n i8 -1, !{i32 2}, i32 3, i64 4294967300, i32 u0x10}\n";
    let notes = from_module(pairs.as_bytes()).unwrap();
    assert_eq!(contents(&notes), [Content::PalLegacy(vec![1, 255, 4, 16])]);
    assert_says(&warnings(&notes)[0], "operand 2 of amdgpu.pal.metadata");

    let both =
        format!("{pairs}!amdgpu.pal.metadata.msgpack = !{{!1}}\n!1 = !{{!\"\\81\\A2;\\\\\\07\"}}");
    let notes = from_module(both.as_bytes()).unwrap();
    assert_eq!(contents(&notes), [Content::MsgPack(Map::new().with(";\\", 7))]);
    assert_says(&warnings(&notes)[0], "wins over it");

    assert_refused(from_module(b"!amdgpu.pal.metadata = !{!0}"), "!0 is not defined");
    assert_refused(from_module(b"!amdgpu.pal.metadata = !{!0}\n!0 = !{i32 1"), "has no `}`");
}

const SYMBOLS: &str = ".set X, 5\nY = X * 2\n.if Y == 9\nZ = 1\n.elseif X > 1\nZ = 2\n.elseif 1\nZ = 3\n.else\nZ = 4\n.endif\n";

/// The values are those of `llvm-mc`.
const EXPRESSIONS: [(&str, u32); 16] = [
    ("1 + 2 | 4", 7),
    ("1 + 1 << 2", 5),
    ("3 & 5 ^ 1", 0),
    ("1 << 1 * 3", 6),
    ("1 + 1 == 2", u32::MAX),
    ("1 || 0 && 0", 1),
    ("6 ! 1", 0xFFFF_FFFE),
    ("1 + ~0 + !0", 1),
    ("0 + (0 - 8 >> 60)", 0),
    ("0 + (-8 >> 60)", 15),
    ("0 + -7 / 2", 0xFFFF_FFFD),
    ("0xffffffffffffffff < 1", u32::MAX),
    ("';' + 1", 60),
    ("max(1, Y, 2) + or(1, 2) + alignto(5, 4)", 21),
    ("X + Y", 15),
    ("Z", 2),
];

#[test]
fn constant_expressions_have_llvms_values() {
    assert_eq!(contents(&fault("pal_expression.s").unwrap()), [Content::PalLegacy(PAIRS.into())]);
    for (expression, value) in EXPRESSIONS {
        let notes =
            assemble(&format!("{SYMBOLS}.amd_amdgpu_pal_metadata 1, {expression}")).unwrap();
        assert_eq!(contents(&notes), [Content::PalLegacy(vec![1, value])], "{expression}");
    }
    for (source, cause) in [
        (".amd_amdgpu_pal_metadata 1, 1 / 0", "divides by zero"),
        (".amd_amdgpu_pal_metadata 1, (2", "expected `)`"),
        (".amd_amdgpu_pal_metadata 1, later\nlater = 1", "`later` has no constant value"),
        (".macro bump\nN = N + 1\n.endm\nN = 1\nbump\n.amd_amdgpu_pal_metadata 1, N", "`N` has no"),
        (&format!(".amd_amdgpu_pal_metadata 1, {}", "(".repeat(9999)), "levels of nesting"),
    ] {
        assert_refused(assemble(source), cause);
    }
}

#[test]
fn old_yaml_blocks_get_their_note_types() {
    let yaml = "{ amd.MDVersion: [ 2, 0 ] }\n";
    assert_eq!(fault("yaml2016.s").unwrap().notes, [Note::new("AMD", 8, yaml)]);
    let older = Notes::new([Note::new("AMD", 7, yaml)]);
    let printed = older.to_directives(Syntax::default()).unwrap();
    assert_says(&printed, &format!("\t.hsa_code_object_metadata 7\n{yaml}"));
    assert_eq!(assemble(&printed).unwrap().notes, older.notes);

    let notes = fault("co2017.s").unwrap();
    assert_eq!(notes.notes[2], Note::new("AMD", 10, "  Version: [ 1, 0 ]\n"));
    assert!(notes.warnings().is_empty());
}

#[test]
fn an_unknown_metadata_directive_gets_one_warning() {
    let notes = assemble(".amdgpu_new_metadata\na: 1\n.end_amdgpu_new_metadata\n.amdgpu_lds x, 4");
    assert_eq!(
        warnings(&notes.unwrap()),
        ["the directive `.amdgpu_new_metadata` is unknown, and writes no note"]
    );
}

#[test]
fn a_padded_isa_note_is_decoded_and_kept() {
    let notes = Notes::from_elf(&bytes("faults/isa30.o")).unwrap();
    let (vendor, architecture) = ("AMD".into(), "AMDGPU".into());
    assert_eq!(
        contents(&notes),
        [Content::IsaVersion { version: [8, 0, 3], vendor, architecture }]
    );
    assert_eq!(notes.notes[0].payload().len(), 30);
    assert_eq!(fault("isa30.s").unwrap().notes, notes.notes);
    assert_eq!(assemble(&dump(&notes)).unwrap().notes, notes.notes);
}

#[test]
fn a_construct_that_never_ends_is_refused_where_it_starts() {
    assert_refused(fault("open_if.s"), "line 2, column 1: this `.if` has no `.endif`");
    assert_refused(
        assemble("\n\n.macro m\n.if 1\n.endif"),
        "line 3, column 1: this `.macro` has no `.endm`",
    );
    assert_refused(assemble(".rept 2"), "has no `.endr`");
    assert_refused(assemble(".endif"), "has no `.if`");
}

#[test]
fn known_pal_keys_with_wrong_types_get_warnings() {
    let notes = fault("pal_wrong_types.s").unwrap();
    let expected = [
        ".graphics_registers.vgt_gs_out_prim_type.outprim_type: expected a string, found the integer 2",
        ".hardware_stages.gs.entry_point: expected a string, found the integer 17",
        ".hardware_stages.gs.scratch_en: expected a number or a boolean, found the string `banana`",
        ".hardware_stages.gs.vgpr_count: expected a number or a boolean, found an array of 2",
    ];
    let paths: Vec<_> =
        warnings(&notes).iter().map(|text| text.replace("amdpal.pipelines[0]", "")).collect();
    assert_eq!(paths, expected);
    assert_eq!(Notes::from_elf(&notes.to_elf().unwrap()).unwrap().warnings(), notes.warnings());
}

#[test]
fn what_llc_writes_gets_no_warning() {
    for name in cases(".ll") {
        assert_eq!(warnings(&crate::amdgpu::golden(&name)), [""; 0], "{name}");
    }
}

#[test]
fn different_printf_lists_get_a_warning() {
    let notes = Notes::from_elf(&bytes("faults/printf_differs.so")).unwrap();
    assert_eq!(
        warnings(&notes),
        ["notes 0 and 1 have different amdhsa.printf lists, which ROCm's loader cannot merge"]
    );
    let same = Notes::new([notes.notes[0].clone(), notes.notes[0].clone()]).to_section().unwrap();
    assert!(Notes::from_section(&same).unwrap().warnings().is_empty());
}

#[cfg(feature = "cli")]
#[test]
fn the_command_line_reads_modules_and_names_lost_characters() {
    let run = |arguments: &str, status| {
        let command = snapbox::cmd::Command::new(snapbox::cmd::cargo_bin!("dxpack"));
        let command = command.current_dir(crate::amdgpu::data("faults")).arg("amdgpu");
        let outcome = command.args(arguments.split(' ')).assert().code(status);
        let output = outcome.get_output();
        String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned()
    };
    assert_says(run("dump pal_module.ll", 0), "0x2c0a,0x42,0xa1b3,0x2");
    assert_says(run("dump pal_module.bc", 0), "0x2c0a,0x42,0xa1b3,0x2");
    assert_says(run("dump printf_differs.so", 0), "warning: printf_differs.so: notes 0 and 1");
    assert_says(run("assemble ansi.s -o -", 1), "ansi.s:1:32");
}

mod llvm {
    use super::*;

    #[test]
    #[ignore = "needs LLVM 22"]
    fn expressions_give_the_note_of_llvm_mc() {
        let lines = (1..).zip(EXPRESSIONS).map(|(key, (expression, _))| {
            format!(".amd_amdgpu_pal_metadata {key}, {expression}\n")
        });
        let source = SYMBOLS.to_owned() + &lines.collect::<String>();
        let command = "llvm-mc-22 -triple=amdgcn-amd-amdpal -mcpu=gfx900 -filetype=obj -o out";
        let object = tool::filter(command, &[source.as_bytes()]);
        assert_eq!(assemble(&source).unwrap().to_section().unwrap(), note_bytes(&object));
    }

    #[test]
    #[ignore = "needs LLVM 22"]
    fn a_module_reads_alike_as_text_and_as_bitcode() {
        for name in cases(".ll") {
            let text = bytes(&format!("{name}.ll"));
            let bitcode = tool::filter("llvm-as-22 -o out", &[&text]);
            assert_eq!(from_module(&bitcode).unwrap(), from_module(&text).unwrap(), "{name}");
        }
    }
}
