//! Between `ir` and `ModuleInfo`: what a module's metadata and code say, and how to write that.

pub(crate) mod analysis;
pub mod debug;
pub mod metadata;
pub mod reflect;
