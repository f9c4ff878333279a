//! Reading and writing LLVM bitcode.

mod corpus;
mod craft;
mod damaged;
mod dxc;
mod goldens;
mod hostile;
mod llvm;
mod tool;
