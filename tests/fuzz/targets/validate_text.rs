//! The validator through text, which reaches IR that no bitcode can hold.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    // The comment makes any text count as LLVM IR.
    if let Ok(validation) = dxpack::validate(format!(";\n{text}").as_bytes()) {
        validation.to_string();
    }
});
