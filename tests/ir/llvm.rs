//! LLVM 22 as a second reader, and as the writer of today's bitcode.

use dxpack::ir::Module;

use crate::common::tool::{filter, filter_to_text};
use crate::ir::disassembly::assert_same_disassembly;
use crate::ir::modules;

#[test]
#[ignore = "needs llvm-bcanalyzer-22"]
fn the_analyzer_reads_what_is_written() {
    for (name, bitcode) in modules::all() {
        let [before, after] = [&bitcode, &modules::rewritten(&bitcode)].map(|bitcode| {
            let dump = filter_to_text("llvm-bcanalyzer-22 -dump", bitcode);
            assert!(dump.contains("Stream type: LLVM IR"), "{name}");
            ["<FUNCTION_BLOCK", "<INST_", "<NAMED_NODE"].map(|tag| dump.matches(tag).count())
        });
        assert_eq!(before, after, "{name}");
    }
}

#[test]
#[ignore = "needs opt-22"]
fn the_disassembly_is_unchanged() {
    // Today's LLVM refuses DXIL's data layout.
    let disassembler = "opt-22 -S -disable-verify -data-layout=e -mtriple=x86_64";
    for (name, bitcode) in modules::all() {
        assert_same_disassembly(disassembler, &name, &bitcode);
    }
}

#[test]
#[ignore = "needs llvm-as-22"]
fn what_llvm_3_7_lacks_is_not_taken_for_damage() {
    let source = r#"
        target triple = "arm64-apple-macosx"
        @handle = global target("dx.RawBuffer", <4 x float>, 1, 0) poison
        @splat = global <4 x i32> splat (i32 3), !note !0
        @field = global ptr getelementptr inbounds nuw (i8, ptr @splat, i32 4)
        @other = alias i32, ptr @splat
        define range(i32 0, 4) i32 @f(ptr byval(i32) captures(none) %p) memory(none) "key"="value" {
          ret i32 0
        }
        !named = !{!0}
        !0 = !{!"text", ptr @other, bfloat 1.0, !DIFile(filename: "a", directory: "b")}
    "#;
    let error = Module::parse(&filter("llvm-as-22 -o out", &[source.as_bytes()])).unwrap_err();
    assert!(error.message().contains("recent LLVM"), "{error}");
}
