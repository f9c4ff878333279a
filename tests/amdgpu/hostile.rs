//! Small inputs that ask for a lot, and files of the wrong kind.

use dxpack::amdgpu::{Map, Note, Notes, PalUpdate, Value};

use crate::amdgpu::*;

#[test]
fn deep_nesting_is_refused() {
    const CAUSE: &str = "more than 64 levels of nesting";
    assert_refused(Map::from_msgpack(&b"\x81\x00".repeat(1 << 20)), CAUSE);
    assert_refused(Map::from_msgpack(&vec![0x91; 1 << 20]), CAUSE);
    for opener in ["[", "{a: ", "- "] {
        assert_refused(assemble(&pal_block(&format!("a:\n {}", opener.repeat(1 << 16)))), CAUSE);
    }
    assert_refused(assemble(&".if 1\n".repeat(100)), CAUSE);
    let deep = (0..64).fold(Value::Nil, |inner, _| [inner].into());
    assert_refused(Map::new().with(0, deep).to_msgpack(), CAUSE);
}

#[test]
fn the_deepest_metadata_survives_a_dump() {
    let deep = (0..63).fold(Value::Nil, |inner, _| [inner].into());
    let notes = holding(Content::MsgPack(metadata(&golden("asm_pal_padding")).with(0, deep)));
    assert_eq!(assemble(&dump(&notes)).unwrap(), notes);
}

#[test]
fn counts_beyond_the_input_are_refused() {
    for marker in [0xC6, 0xDB, 0xDD, 0xDF] {
        assert_refused(
            Map::from_msgpack(&[0x81, 0, marker, 0xFF, 0xFF, 0xFF, 0xFF]),
            "past the end",
        );
    }
    for header in [[u32::MAX, 0, 1], [0, u32::MAX, 1]] {
        assert_refused(
            Notes::from_section(header.map(u32::to_le_bytes).as_flattened()),
            "past the end",
        );
    }
    let mut object = bytes("hsa_linked.o");
    object[0x3C..0x3E].fill(0xFE);
    assert_refused(Notes::from_elf(&object), "truncated or damaged");
}

#[test]
fn huge_counts_are_refused() {
    let mut wide = b"\x81\x00\xDD\x00\x20\x00\x00".to_vec();
    wide.resize(wide.len() + 0x20_0000, 0);
    assert_refused(Map::from_msgpack(&wide), "bytes of memory");
    assert_refused(Notes::from_section(&vec![0; 12 << 17]), "more than 65536 notes");
    assert_refused(
        Notes::new([Note::new("", 0, vec![0; 17 << 20])]).to_section(),
        "bytes of notes",
    );
    let list = format!(".amd_amdgpu_pal_metadata {}", "0,".repeat(1 << 19));
    assert_refused(assemble(&list), "numbers of legacy PAL metadata");
}

#[test]
fn overlapping_sections_are_not_copied() {
    let mut object = bytes("hsa_v4_kernel.o");
    let size = object.len() as u64;
    for header in section_headers(&object, 1) {
        object[header + 24..header + 40]
            .copy_from_slice([0, size].map(u64::to_le_bytes).as_flattened());
    }
    assert_refused(Notes::default().add_to_elf(&object, PalUpdate::Replace), "overlap");
}

#[test]
fn damaged_payloads_are_named() {
    for (owner, note_type, payload, cause) in [
        ("AMD", 1, &b"1234567"[..], "AMD note 1: the version runs past the end"),
        ("AMD", 1, b"123456789", "too long"),
        ("AMD", 3, b"\x01\0\x01\x00123456789012ab", "must end at its NUL"),
        ("AMD", 11, b"\xFF", "not UTF-8"),
        ("AMD", 12, b"12345", "the last number"),
        ("AMDGPU", 32, b"\x82\x01\x01\xD0\x01\x02", "appears twice"),
        ("AMDGPU", 32, b"\x80\x00", "more data follows"),
        ("AMDGPU", 32, b"\x90", "expected a MsgPack map"),
        ("AMDGPU", 32, b"\x81\x90\x00", "as a key"),
    ] {
        assert_refused(Note::new(owner, note_type, payload).decode(), cause);
    }
}

#[test]
fn other_files_are_named() {
    let mut x86 = bytes("hsa_linked.o");
    x86[18] = 62;
    assert_refused(Notes::from_elf(&x86), "for machine 62");
    assert_refused(Notes::from_elf(&x86[..40]), "truncated");
    assert_refused(Notes::from_elf(b""), "an empty file");
    assert_refused(Notes::from_elf(b"DXBC"), "show what the container holds");
    assert_refused(Notes::from_elf(b"__CLANG_OFFLOAD_BUNDLE__"), "clang-offload-bundler");
    assert_refused(assemble(&String::from_utf8_lossy(&x86)), "a binary file");
}
