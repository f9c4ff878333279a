//! Comparisons with the objects and the assembly that LLVM wrote.

use dxpack::amdgpu::{Content, Map, Notes};

use crate::amdgpu::*;

/// LLVM's text for these does not give its object's bytes: it gains `.registers`, or loses a type.
fn text_differs(name: &str) -> bool {
    name.starts_with("pal_v3") || name == "pal_v2_ambiguous_key"
}

#[test]
fn every_note_is_written_back_as_it_was_read() {
    assert_eq!(cases(".o").len(), 30);
    for name in cases(".o") {
        let object = bytes(&format!("{name}.o"));
        let mut notes = golden(&name);
        for note in &mut notes.notes {
            if let Some(content) = note.decode().unwrap() {
                *note = content.encode().unwrap();
            }
        }
        assert_eq!(notes.to_section().unwrap(), note_bytes(&object), "{name}");
        assert_eq!(note_bytes(&notes.to_elf().unwrap()), note_bytes(&object), "{name}");
    }
}

#[test]
fn a_dump_assembles_to_the_same_notes_and_header() {
    for name in cases(".o") {
        let (object, text) = (bytes(&format!("{name}.o")), dump(&golden(&name)));
        let again = assemble(&text).unwrap().to_elf().unwrap();
        assert_eq!(target_fields(&again), target_fields(&object), "{name}");
        let is_marked = text.contains("; Assembling adds the empty .registers");
        assert_eq!(is_marked, name.starts_with("pal_v3"), "{name}");
        assert_eq!(note_bytes(&again) != note_bytes(&object), is_marked, "{name}");
    }
}

#[test]
fn assembly_gives_the_notes_that_llvm_gives() {
    // LLVM 14 prints the YAML of v2 again, where dxpack copies it.
    let is_comparable = |name: &String| !text_differs(name) && !name.contains("hsa_v2");
    for ending in [".s", ".out.s"] {
        for name in cases(ending).into_iter().filter(is_comparable) {
            let notes = assemble(&text(&format!("{name}{ending}"))).unwrap();
            if name == "asm_raw_notes" {
                assert_eq!(notes.warnings()[0].span().unwrap().line, 13);
            } else {
                assert_eq!(notes.notes, golden(&name).notes, "{name}{ending}");
            }
        }
    }
}

#[test]
fn blocks_are_printed_as_llvm_prints_them() {
    let block = |text: &str| Some(text[text.find("\n---\n")?..text.find("\n...\n")?].to_owned());
    // LLVM 14 takes `n` for a boolean, and tags it.
    for name in cases(".out.s").into_iter().filter(|name| name != "pal_v2_ambiguous_key") {
        let theirs = text(&format!("{name}.out.s")).replace("!str n\n", "n\n");
        assert_eq!(block(&dump(&golden(&name))), block(&theirs), "{name}");
    }
}

#[test]
fn registers_have_the_names_that_llvm_prints() {
    let registers: Map = (0..0x1_0000_u32).map(|register| (register, 0)).collect();
    let root = Map::new().with("amdpal.pipelines", [Map::new().with(".registers", registers)]);
    let printed = dump(&holding(Content::MsgPack(root)));
    let named = printed.lines().filter_map(|line| line.split('\'').nth(1));
    let mut ours: Vec<_> = named.map(|key| key.replace(" (", "\t").replace(')', "")).collect();
    let table = text("register_names.tsv");
    let mut theirs: Vec<_> = table.lines().skip(1).collect();
    ours.sort();
    theirs.sort();
    assert_eq!(ours, theirs);
}

#[test]
fn the_note_section_is_allocated_only_for_hsa() {
    for name in ["hsa_v4_kernel", "pal_v2_merge"] {
        let flags_and_alignment = |object: &[u8]| {
            let header = section_headers(object, SHT_NOTE)[0];
            (number(object, header + 8, 8), number(object, header + 48, 8))
        };
        let theirs = flags_and_alignment(&bytes(&format!("{name}.o")));
        assert_eq!(flags_and_alignment(&golden(name).to_elf().unwrap()), theirs);
    }
}

#[test]
fn a_linked_object_is_read_with_or_without_section_headers() {
    let mut linked = bytes("hsa_linked.so");
    assert_eq!(Notes::from_elf(&linked).unwrap(), golden("hsa_linked"));
    linked[0x28..0x30].fill(0);
    linked[0x3C..0x40].fill(0);
    assert_eq!(Notes::from_elf(&linked).unwrap(), golden("hsa_linked"));
}
