//! Reading and writing LLVM bitcode.

mod corpus;
mod goldens;
