//! Reading directives: every spelling, what is passed over, and where errors point.

use dxpack::amdgpu::{Content, Dialect, Note, Notes, Syntax, Value};

use crate::amdgpu::*;

fn list(words: &[u32]) -> Content {
    Content::PalLegacy(words.into())
}

#[test]
fn old_yaml_goes_into_its_note_unchanged() {
    let yaml = "  {\n\tamd.MDVersion: [ 2, 0 ] ; kept // too\n\n  }\n";
    for (name, note_type, dialect) in [
        ("amd_amdgpu_hsa_metadata", 10, Dialect::Today),
        ("hsa_code_object_metadata", 8, Dialect::Today),
        ("amdgpu_runtime_metadata", 8, Dialect::Y2017),
    ] {
        let text = format!("\t.{name}\n{yaml}\t.end_{name}\n");
        let notes = assemble(&text).unwrap();
        assert_eq!(notes.notes, [Note::new("AMD", note_type, yaml)]);
        assert_eq!(notes.to_directives(Syntax::new(dialect)).unwrap(), text);
    }
    let mut syntax = Syntax::default();
    syntax.yaml_2016_type = 7;
    let text = ".amdgpu_runtime_metadata\na\n.end_amdgpu_runtime_metadata";
    assert_eq!(Notes::from_directives(text, syntax).unwrap().notes, [Note::new("AMD", 7, "a\n")]);
}

#[test]
fn the_v2_directives_give_llvms_notes() {
    assert_eq!(
        assemble(&text("asm_hsa_v2.s")).unwrap().notes[..3],
        golden("asm_hsa_v2").notes[..3]
    );
    let implied = assemble(".amdgcn_target \"amdgcn-amd-amdhsa--gfx803\"\n.hsa_code_object_isa");
    assert_eq!(implied.unwrap().notes[0], golden("hsa_v2_kernel").notes[1]);
}

#[test]
fn a_2017_list_is_written_as_given() {
    let text = ".amdgpu_pal_metadata 9,1, 2,3, 9,4\n.amdgpu_pal_metadata 5,6";
    assert_eq!(contents(&assemble(text).unwrap()), [list(&[9, 1, 2, 3, 9, 4]), list(&[5, 6])]);
    let odd = ".amdgpu_pal_metadata 1,2,3";
    assert_refused(assemble(odd), "line 1, column 26: an odd count");
    let notes = Notes::from_directives(odd, Syntax::new(Dialect::Y2017)).unwrap();
    assert_eq!(contents(&notes), [list(&[1, 2, 3])]);
}

#[test]
fn a_block_replaces_what_came_before_and_a_list_merges_with_it() {
    let block = pal_block("amdpal.pipelines: [{.registers: {1: 4}}]");
    let pairs = ".amd_amdgpu_pal_metadata 1,2,0x10000021,1\n";
    let after = assemble(&format!("{block}{pairs}")).unwrap();
    assert_eq!(contents(&after), [list(&[1, 6, 0x1000_0021, 1])]);
    let before = assemble(&format!("{pairs}{}{block}", pal_block("a: 1")));
    assert_eq!(before.unwrap(), assemble(&block).unwrap());
}

#[test]
fn other_lines_and_comments_are_passed_over() {
    let text = "; .amd_amdgpu_pal_metadata 7,7\n// .amdgpu_metadata\n# \"/* 7\n\
                /* .amd_amdgpu_pal_metadata 7,7\n.amd_amdgpu_pal_metadata 7,7 */\n\
                .ascii \"/* ; \\\" .amdgpu_metadata\"\n v_mov_b32 v0, 'é\n.amdgpu_metadata_x\n\
                here: there: .AMD_AMDGPU_PAL_METADATA 1, /* two */ 2ULL // three\n\
                .if 0\n.amd_amdgpu_pal_metadata 7,7\n.else\n.amd_amdgpu_pal_metadata 3,4\n.endif\n\
                .macro m\ns_nop 0\n.endm\n.end\n.amd_amdgpu_pal_metadata 7,7";
    assert_eq!(contents(&assemble(text).unwrap()), [list(&[1, 2, 3, 4])]);
}

#[test]
fn comments_in_a_block_end_outside_quotes() {
    let yaml =
        "a: b ; c\nd: it's // f\n# it's\ng: 'h; ''i'' // j'\nk: [\"l\\\";\", !str '1;'] ; m\nn:";
    let root = metadata(&assemble(&pal_block(yaml)).unwrap());
    let expected = [
        ("a", Value::from("b")),
        ("d", "it's".into()),
        ("g", "h; 'i' // j".into()),
        ("k", ["l\";", "1;"].into()),
        ("n", Vec::new().into()),
    ];
    for (key, value) in expected {
        assert_eq!(root.get(key), Some(&value));
    }
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    for name in ["asm_hsa_v2.s", "asm_hsa_metadata.s", "asm_pal_scalars.s", "asm_pal_legacy.out.s"]
    {
        let clean = text(name);
        for line_end in ["\r\n", "\r"] {
            let saved = format!("\u{FEFF}{}", clean.trim().replace('\n', line_end));
            assert_eq!(assemble(&saved).unwrap(), assemble(&clean).unwrap(), "{name}");
        }
    }
}

#[test]
fn errors_point_at_their_line_and_column() {
    for (text, message) in [
        (".amd_amdgpu_pal_metadata 1,2,3", "2, column 30: an odd count of numbers (3)"),
        (".amd_amdgpu_pal_metadata 1,0xg", "2, column 28: expected a number"),
        (".amd_amdgpu_pal_metadata 1,08", "2, column 28: expected a number"),
        (".amd_amdgpu_pal_metadata 1,0x10000000000000000", "2, column 28: expected a number"),
        (
            ".amd_amdgpu_pal_metadata 1,2,",
            "2, column 30: expected a number of at most 64 bits, found the end",
        ),
        (".amd_amdgpu_pal_metadata 1 2", "2, column 28: expected a comma"),
        (".amd_amdgpu_pal_metadata 1,f.num_vgpr", "2, column 28: the symbol `f.num_vgpr`"),
        (".hsa_code_object_version 2,1,0", "2, column 29: expected the end of the line"),
        (".hsa_code_object_isa", "2, column 1: without operands"),
        (".hsa_code_object_isa 8,0,3,\"A\\0\",\"B\"", "2, column 1: an ISA's name holds a NUL"),
        (".amd_amdgpu_isa \"gfx", "2, column 17: expected a string"),
        (
            "  .amdgpu_metadata\na: 1",
            "2, column 3: `.amdgpu_metadata` has no `.end_amdgpu_metadata`",
        ),
        (
            ".amdgpu_runtime_metadata\n.end_hsa_code_object_metadata",
            "2, column 1: `.amdgpu_runtime_metadata` has no",
        ),
        (".end_amdgpu_metadata", "2, column 1: no block is open"),
        (".ifdef x\n.amd_amdgpu_isa \"a\"\n.endif", "3, column 1: dxpack cannot tell"),
        ("nop /* open", "2, column 5: this comment has no `*/`"),
    ] {
        assert_refused(assemble(&format!("nop\n{text}")), &format!("line {message}"));
    }
    for (yaml, message) in [
        ("é: 1\nb: 2\né: 3", "4, column 1: the key `é` appears twice"),
        ("a: &x 1\nb: *x", "3, column 4: metadata cannot use a YAML alias"),
        ("a: !int b", "2, column 9: `b` is not a valid !int"),
        ("a: !!int 1", "2, column 10: unknown tag `!!int`"),
        ("a: b: c", "2, column 5: invalid YAML"),
        ("- 1", "2, column 1: the metadata must be a map"),
        ("a: 1\n---\nb: 2", "4, column 1: a block holds only one"),
        ("a: caf\u{FFFD}", "2, column 7: a character was lost"),
        ("amdpal.pipelines: 3", "2, column 19: amdpal.pipelines: expected an array"),
        (
            "amdpal.pipelines:\n- .registers: {SPI: 1}",
            "3, column 21: amdpal.pipelines[0].registers[`SPI`]",
        ),
    ] {
        assert_refused(assemble(&pal_block(yaml)), &format!("line {message}"));
    }
}

#[test]
fn a_dump_holds_nothing_that_a_terminal_acts_on() {
    let text = "a\u{1B}[2J\u{9B}\u{202E}\n";
    let root = metadata(&golden("asm_pal_padding")).with(text, text);
    let contents =
        [Content::HsaYaml(text.into()), Content::IsaName(text.into()), Content::MsgPack(root)];
    let mut notes = Notes::new(contents.map(|content| content.encode().unwrap()));
    notes.notes.insert(0, Note::new(text, 1, text));
    for printed in [dump(&notes), notes.to_json().unwrap()] {
        assert!(printed.chars().all(|c| matches!(c, ' '..='~' | '\n' | '\t')), "{printed:?}");
    }
    assert_eq!(assemble(&dump(&notes)).unwrap().notes, notes.notes);
}

#[test]
fn a_dump_marks_what_assembles_to_other_bytes() {
    let wide =
        Note::new("AMDGPU", 32, *b"\x81\xB0amdpal.pipelines\x91\x81\xAA.registers\x81\x01\xCC\x02");
    assert!(dump(&Notes::new([wide])).contains("; Assembling gives the same values"));
    let mut notes = golden("pal_v2_merge");
    notes.notes.reverse();
    assert!(dump(&notes).contains("; Assembling puts this note last"));

    let linked = Notes::new([golden("pal_v2_merge").notes, golden("pal_legacy_ps").notes].concat());
    assert!(dump(&linked).contains("\t; .amdgpu_pal_metadata\n"));
    assert_eq!(assemble(&dump(&linked)).unwrap().notes, linked.notes);
}
