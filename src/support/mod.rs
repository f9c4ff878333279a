//! What every other folder uses: errors, limits, bounds-checked records, JSON and text decoding.

#[macro_use]
pub(crate) mod code;
pub(crate) mod decode;
pub(crate) mod error;
pub(crate) mod file_kind;
pub(crate) mod json;
pub(crate) mod limits;
pub(crate) mod remedy;
pub(crate) mod terminal;
pub(crate) mod wire;
