//! The YAML that stands for MsgPack metadata in assembly, typed and laid out in LLVM's way.
//!
//! `comments` blanks what an assembler would drop, `read` builds the tree with `scalar`'s types, and
//! `write` prints it.

mod comments;
mod read;
mod scalar;
mod write;

pub(super) use read::Block;
pub(super) use scalar::{unsigned, untagged};
pub(super) use write::{Radix, write};
