//! A container as text: tables for people, lossless JSON, and the differences between two.
//!
//! `contents` decodes any part by its name. `json` writes those fields and assembles them again.
//! `compare` walks the fields of two parts, for `diff` and for `verify`, and leaves bitcode to
//! `code`. `plain` and `library` print the tables, from the pieces in `tables`.

mod code;
mod compare;
mod contents;
mod diff;
mod difference;
mod json;
mod library;
mod plain;
mod tables;

pub use diff::diff;
pub use difference::Difference;
pub use json::{assemble, assemble_without_validation};

pub(crate) use compare::{compare_fields, compare_parts};
pub(crate) use contents::Contents;
