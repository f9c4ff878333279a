//! The passes: code that was valid still reads after them, and keeps LLVM's rules.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(optimized) = dxpack::optimize(bytes, None) {
        // Optimising runs LLVM's verifier first.
        dxpack::optimize(&optimized, None).unwrap();
    }
});
