//! Caps on the text of a module.

use crate::MAX_TEXT_BYTES;
use crate::limits::Limit;

/// The size of a `.ll` file.
pub(super) const SOURCE_BYTES: Limit = Limit::new("bytes of LLVM assembly", MAX_TEXT_BYTES);
/// The size of a listing. Shared constants and long names can make it far larger than its bitcode.
pub(super) const LISTING_BYTES: Limit = Limit::new("bytes in a listing", 128 << 20);
/// How deep types, constants and unnumbered metadata nodes may lie within each other, in text.
pub(super) const NESTING: Limit = Limit::new("levels of nested types, constants or metadata", 256);
/// The definitions and declarations in a `.ll` file, numbered metadata nodes included.
pub(super) const STATEMENTS: Limit = Limit::new("definitions in LLVM assembly", 1 << 20);
/// One instruction or node that a message quotes is cut to about this many bytes.
pub(super) const EXCERPT_BYTES: usize = 1000;
/// The comment on a variable names its function only if that is within this many scopes.
pub(super) const SCOPES_SEARCHED: usize = 64;
