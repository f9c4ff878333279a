//! DXC's own LLVM 3.7 as the reader and writer to agree with.

use std::fs;

use crate::corpus;
use crate::tool::{assert_same_disassembly, run};

#[test]
#[ignore = "needs DXC's llvm-dis"]
fn the_disassembly_is_unchanged() {
    for (name, bitcode) in corpus::modules() {
        assert_same_disassembly("llvm-dis", &name, &bitcode);
    }
}

#[test]
#[ignore = "needs DXC's llvm-as and llvm-dis"]
fn what_shaders_rarely_use_is_kept_too() {
    let source = fs::read(corpus::data().join("ir/rare.ll")).unwrap();
    assert_same_disassembly("llvm-dis", "rare.ll", &run("llvm-as", &source));
}
