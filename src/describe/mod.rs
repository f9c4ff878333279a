//! A container as text: tables for people, lossless JSON, and the differences between two.

mod compare;
mod contents;
mod diff;
mod json;
mod library;
mod plain;

pub use compare::Difference;
pub use diff::diff;
pub use json::assemble;

pub(crate) use compare::{compare_fields, compare_parts};
pub(crate) use contents::Contents;
