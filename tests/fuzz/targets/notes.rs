//! AMDGPU objects and note sections.
#![no_main]

use dxpack::amdgpu::{Notes, PalUpdate, Syntax};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(notes) = Notes::from_elf(bytes).or_else(|_| Notes::from_section(bytes)) else { return };
    _ = notes.to_json();
    _ = notes.hsa_kernels();
    _ = notes.to_directives(Syntax::default());
    if let Ok(section) = notes.to_section() {
        assert!(Notes::from_section(&section).unwrap().to_section().unwrap() == section);
    }
    for update in [PalUpdate::Replace, PalUpdate::Merge(Default::default())] {
        _ = notes.add_to_elf(bytes, update).map(|edited| Notes::from_elf(&edited));
    }
});
