//! Reading and writing LLVM bitcode.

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
