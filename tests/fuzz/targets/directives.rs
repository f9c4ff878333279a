//! AMDGPU assembly: whatever is assembled prints as directives that give the same notes.
#![no_main]

use dxpack::amdgpu::{Notes, Syntax};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let assembled = |text: &str| Notes::from_directives(text, Syntax::default());
    let Ok(notes) = assembled(&String::from_utf8_lossy(bytes)) else { return };
    _ = notes.to_elf();
    if let Ok(text) = notes.to_directives(Syntax::default()) {
        assert!(assembled(&text).unwrap().to_section() == notes.to_section());
    }
});
