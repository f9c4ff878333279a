//! Reading and writing LLVM bitcode.

#[path = "../common/mod.rs"]
mod common;
mod craft;
mod damaged;
mod disassembly;
mod dxc;
mod encodings;
mod goldens;
mod hostile;
mod llvm;
mod modules;
mod stream;
