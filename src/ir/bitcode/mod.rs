//! LLVM bitcode: `stream` is the bit-level container, which `read` and `write` map to a module.

pub(crate) mod read;
pub(crate) mod stream;
pub(crate) mod write;
