//! GLSL. The first byte picks the stage. Each container that is made passes `verify`.
#![no_main]

use dxpack::compile::{Options, Program, Source};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    use dxpack::info::ShaderStage::*;
    let stages = [
        Compute,
        Vertex,
        Pixel,
        Hull,
        Domain,
        Geometry,
        Amplification,
        Mesh,
        RayGeneration,
        ClosestHit,
    ];
    let Some((&choice, text)) = bytes.split_first() else { return };
    let text = String::from_utf8_lossy(text);
    let source = Source::Glsl(&text, stages[usize::from(choice) % stages.len()]);
    let Ok(program) = Program::parse(source) else { return };
    for entry in program.entries() {
        if let Ok(container) = program.compile(&Options::new().with_entry(entry)) {
            assert!(dxpack::verify(&container).passed());
        }
    }
});
