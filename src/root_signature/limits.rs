//! Caps on root signatures and their text.

use crate::limits::Limit;

pub(super) const ENTRIES: Limit =
    Limit::new("parameters, ranges and samplers in a root signature", 1 << 16);
pub(super) const SOURCE_BYTES: Limit = Limit::new("bytes of root-signature source", 16 << 20);
pub(super) const DEFINITIONS: Limit = Limit::new("macro definitions in a file", 1 << 18);
pub(super) const EXPANSION_BYTES: Limit = Limit::new("bytes of macros to expand", 1 << 20);
