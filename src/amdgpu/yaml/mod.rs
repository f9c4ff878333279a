//! The YAML that stands for MsgPack metadata in assembly, typed and laid out in LLVM's way.

mod comments;
mod read;
mod scalar;
mod write;

pub(super) use read::Block;
pub(super) use scalar::{unsigned, untagged};
pub(super) use write::{Radix, write};
