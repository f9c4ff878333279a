//! Round trips of random notes, and damage to real ones.

use dxpack::amdgpu::{Dialect, Notes, PalUpdate, Syntax};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::amdgpu::generate::{hsa_note, notes, pal_note, text as tricky_text};
use crate::amdgpu::*;

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_notes_survive_a_section_and_directives(notes in notes()) {
        let notes = Notes::new(notes);
        prop_assert_eq!(&Notes::from_section(&notes.to_section()?)?, &notes);
        for syntax in [Dialect::Today, Dialect::Y2017].map(Syntax::new) {
            let text = notes.to_directives(syntax)?;
            prop_assert_eq!(&Notes::from_directives(&text, syntax)?.notes, &notes.notes, "{}", text);
        }
        serde_json::from_str::<serde_json::Value>(&notes.to_json()?)?;
    }

    #[test]
    fn any_value_survives_as_yaml(hsa in hsa_note(), pal in pal_note()) {
        let notes = Notes::new([hsa, pal]);
        let text = dump(&notes);
        prop_assert!(!text.contains("\t; "), "{}", text);
        prop_assert_eq!(assemble(&text)?, notes);
    }

    #[test]
    fn a_damaged_object_is_refused_or_read(
        name in select(&["hsa_linked.o", "hsa_linked.so", "asm_raw_notes.o", "pal_v2_merge.o"][..]),
        damage in prop::collection::vec((any::<Index>(), select(&[0, 1, 7, 0xDD, 0xFF][..])), 1..6),
    ) {
        let mut object = bytes(name);
        for (place, byte) in damage {
            *place.get_mut(&mut object) = byte;
        }
        if let Ok(notes) = Notes::from_elf(&object) {
            prop_assert_eq!(assemble(&dump(&notes))?.notes.len(), notes.notes.len());
        }
        let new = golden("pal_v2_default");
        if let Ok(edited) = new.add_to_elf(&object, PalUpdate::Merge(Dialect::Today)) {
            prop_assert!(Notes::from_elf(&edited)?.notes.contains(&new.notes[0]));
        }
    }

    #[test]
    fn damaged_text_is_refused_with_a_place_or_read(
        name in select(&["asm_hsa_metadata.s", "asm_hsa_v2.s", "asm_pal_registers.s"][..]),
        place: Index,
        damage in tricky_text(),
    ) {
        let mut text = text(name);
        text.insert_str(place.index(text.len()), &damage);
        prop_assert!(assemble(&text).err().is_none_or(|error| error.span().is_some()));
    }
}
