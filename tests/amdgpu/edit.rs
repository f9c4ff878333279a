//! Adding notes to existing objects.

use dxpack::amdgpu::{Content, Dialect, Note, Notes, PalUpdate};

use crate::amdgpu::*;

const MERGE: PalUpdate = PalUpdate::Merge(Dialect::Today);

fn edited(name: &str, text: &str, pal: PalUpdate) -> dxpack::Result<Notes> {
    Notes::from_elf(&assemble(text)?.add_to_elf(&bytes(&format!("{name}.o")), pal)?)
}

#[test]
fn an_edit_changes_nothing_but_the_notes() {
    const CODE_SYMBOLS_AND_RELOCATIONS: [usize; 3] = [1, 2, 4];
    let extra = Notes::new([Note::new("Vendor", 5, *b"odd")]);
    for name in cases(".o") {
        let old = bytes(&format!("{name}.o"));
        let new = extra.add_to_elf(&old, PalUpdate::Replace).unwrap();
        assert_eq!(note_bytes(&new), [note_bytes(&old), extra.to_section().unwrap()].concat());
        for section_type in CODE_SYMBOLS_AND_RELOCATIONS {
            assert_eq!(sections(&new, section_type), sections(&old, section_type), "{name}");
        }
        assert_eq!(target_fields(&new), target_fields(&old));
        assert_eq!(extra.add_to_elf(&new, PalUpdate::Replace).unwrap(), new, "{name}");
    }
}

#[test]
fn a_note_takes_the_place_of_its_kind() {
    let mut expected = golden("asm_raw_notes");
    expected.notes[0] = Content::CodeObjectVersion([3, 4]).encode().unwrap();
    assert_eq!(edited("asm_raw_notes", ".hsa_code_object_version 3,4", MERGE).unwrap(), expected);

    let other_format = edited("pal_v2_merge", ".amd_amdgpu_pal_metadata 1,2", PalUpdate::Replace);
    assert_eq!(contents(&other_format.unwrap())[1..], [Content::PalLegacy(vec![1, 2])]);
    let beside_hsa = edited("hsa_linked", &pal_block("a: 1"), PalUpdate::Replace).unwrap();
    assert_eq!((beside_hsa.notes.len(), beside_hsa.hsa_kernels().unwrap().len()), (2, 1));
}

#[test]
fn an_object_without_a_note_section_gets_one() {
    let mut bare = bytes("hsa_linked.o");
    let header = section_headers(&bare, SHT_NOTE)[0];
    bare[header..header + 8].copy_from_slice(&[0, 0, 0, 0, 1, 0, 0, 0]);
    let object = golden("hsa_linked").add_to_elf(&bare, PalUpdate::Replace).unwrap();
    assert_eq!(Notes::from_elf(&object).unwrap(), golden("hsa_linked"));
    assert_eq!(number(&object, 0x3C, 2), number(&bare, 0x3C, 2) + 1);
}

#[test]
fn legacy_pairs_merge_by_their_dialect() {
    let text = ".amd_amdgpu_pal_metadata 0x2c0a,0x80000000, 0x10000021,4, 0x10000026,0x42";
    let merged = dump(&edited("pal_legacy_ps", text, MERGE).unwrap());
    assert!(merged.contains(" 0x2c0a,0x802f00c6,") && merged.contains(",0x10000026,0x5b,"));

    let old = holding(Content::PalLegacy(vec![0x1000_0021, 3])).to_elf().unwrap();
    for (dialect, count) in [(Dialect::Today, "0x7"), (Dialect::Y2017, "0x4")] {
        let new = assemble(text).unwrap().add_to_elf(&old, PalUpdate::Merge(dialect)).unwrap();
        assert!(dump(&Notes::from_elf(&new).unwrap()).contains(&format!(",0x10000021,{count},")));
    }
}

#[test]
fn msgpack_merges_field_by_field() {
    let listed = |name: &str, changes: &[(&str, &str)]| {
        let old = dump(&golden(name));
        changes.iter().fold(old, |text, (old, new)| text.replacen(old, new, 1))
    };
    let block = pal_block(
        "amdpal.pipelines: [{.registers: {0x1234: 2}, .hardware_stages: {.ps: {.vgpr_count: 2}}}]\n\
         vendor.tag: new",
    );
    let changes = [("0x5\n", "0x7\n"), ("0x15\n", "0x2\n"), ("!str '007'", "new")];
    assert_eq!(
        dump(&edited("pal_v2_merge", &block, MERGE).unwrap()),
        listed("pal_v2_merge", &changes)
    );
    let pairs = edited("pal_v2_merge", ".amd_amdgpu_pal_metadata 0x1234,2", MERGE).unwrap();
    assert_eq!(dump(&pairs), listed("pal_v2_merge", &changes[..1]));

    let smaller = pal_block("amdpal.pipelines: [{.hardware_stages: {.cs: {.lds_size: 16}}}]");
    assert_eq!(edited("pal_v3_compute", &smaller, MERGE).unwrap(), golden("pal_v3_compute"));
}

#[test]
fn what_cannot_be_edited_is_refused() {
    let linked = golden("hsa_linked").add_to_elf(&bytes("hsa_linked.so"), PalUpdate::Replace);
    assert_refused(linked, "this object is linked, not relocatable");
    assert_refused(edited("pal_legacy_ps", &pal_block("a: 1"), MERGE), "into legacy PAL pairs");
    assert_refused(
        edited("pal_v2_merge", ".amd_amdgpu_pal_metadata 0x10000026,1", MERGE),
        "0x10000026",
    );

    let mut relocated = bytes("hsa_v4_kernel.o");
    let (note, relocations) =
        (section_headers(&relocated, SHT_NOTE)[0], section_headers(&relocated, 4)[0]);
    relocated[relocations + 44] = u8::try_from((note - number(&relocated, 0x28, 8)) / 64).unwrap();
    assert_refused(golden("hsa_linked").add_to_elf(&relocated, MERGE), "point into the notes");
}
