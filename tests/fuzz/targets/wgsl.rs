//! WGSL. Each container that is made passes `verify`.
#![no_main]

use dxpack::compile::{Options, Program, Source};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let source = Source::Wgsl(&text);
    let Ok(program) = Program::parse(source) else { return };
    for entry in program.entries() {
        if let Ok(container) = program.compile(&Options::new().with_entry(entry)) {
            assert!(dxpack::verify(&container).passed());
        }
    }
});
