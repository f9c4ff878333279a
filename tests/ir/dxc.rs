//! DXC's own LLVM 3.7 as the reader and writer to agree with.

use crate::common::{read, tool::filter};
use crate::ir::disassembly::assert_same_disassembly;
use crate::ir::modules;

#[test]
#[ignore = "needs DXC's llvm-dis"]
fn the_disassembly_is_unchanged() {
    for (name, bitcode) in modules::all() {
        assert_same_disassembly("llvm-dis -o out", &name, &bitcode);
    }
}

#[test]
#[ignore = "needs DXC's llvm-as and llvm-dis"]
fn what_shaders_rarely_use_is_kept_too() {
    let source = read("ir/rare.ll");
    assert_same_disassembly("llvm-dis -o out", "rare.ll", &filter("llvm-as -o out", &[&source]));
}
