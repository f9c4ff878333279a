//! What every other folder uses: errors and diagnostics, the source map, symbols, limits,
//! bounds-checked records, JSON and text decoding.

#[macro_use]
pub(crate) mod code;
pub(crate) mod decode;
pub(crate) mod diagnostic;
pub(crate) mod error;
pub(crate) mod file_kind;
pub(crate) mod json;
pub(crate) mod limits;
pub(crate) mod remedy;
pub(crate) mod source_map;
pub(crate) mod span;
pub(crate) mod symbol;
pub(crate) mod terminal;
pub(crate) mod wire;
