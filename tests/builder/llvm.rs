//! LLVM 22 reads the builder's bitcode, and runs it.

use std::fmt::Write;

use crate::builder::{bitcode, everything, flow};
use crate::common::tool::filter_to_text as filter;

/// It runs the verifier too. Today's LLVM refuses DXIL's data layout.
const DISASSEMBLE: &str = "opt-22 -S -data-layout=e -mtriple=x86_64";

#[test]
#[ignore = "needs llvm-bcanalyzer-22 and opt-22"]
fn every_shader_is_read_and_passes_the_verifier() {
    for (name, container) in everything() {
        let dump = filter("llvm-bcanalyzer-22 -dump", &bitcode(container));
        assert!(dump.contains("Stream type: LLVM IR") && dump.contains("<INST_RET"), "{name}");
        assert!(filter(DISASSEMBLE, &bitcode(container)).contains("!dx.entryPoints"), "{name}");
    }
}

#[test]
#[ignore = "needs opt-22 and lli-22"]
fn generated_programs_compute_what_their_source_says() {
    let programs = flow::programs();
    let mut text = filter(DISASSEMBLE, flow::compile(&programs).unwrap().bitcode());
    let mut expected = String::new();
    text += "@line = constant [4 x i8] c\"%u\\0A\\00\"\ndeclare i32 @printf(ptr, ...)\n";
    text += "define i32 @main() {\n";
    for (number, program) in programs.iter().enumerate() {
        for input in 0..8 {
            let result = format!("%r{number}_{input}");
            writeln!(text, "{result} = call i32 @p{number}(i32 {input})").unwrap();
            writeln!(text, "call i32 (ptr, ...) @printf(ptr @line, i32 {result})").unwrap();
            writeln!(expected, "{}", flow::evaluate(program, input)).unwrap();
        }
    }
    text += "ret i32 0\n}";
    assert_eq!(filter("lli-22 -force-interpreter -jit-kind=mcjit", text.as_bytes()), expected);
}
