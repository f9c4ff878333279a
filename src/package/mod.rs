//! Puts a description and its bitcode together as a signed container.
//!
//! `code` analyses the input, and splits off what belongs in other parts, such as debug
//! information. `base` picks what an earlier container passes on. `builder` has the derived parts
//! generated, and packs them with the rest in DXC's order. `edit` changes a finished container.
//! Both validate what they sign.

mod base;
mod builder;
mod code;
mod edit;
mod link;
mod lower;

pub use builder::ContainerBuilder;
pub use edit::Editor;
pub use link::Linker;

pub(crate) use code::as_bitcode;
pub(crate) use lower::{Choices, lower, lower_with, optimize};
