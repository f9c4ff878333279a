//! What every other folder uses: errors and diagnostics, the source map, symbols, limits,
//! bounds-checked records, JSON and text decoding.

pub(crate) mod arena;
#[macro_use]
pub(crate) mod code;
pub(crate) mod decode;
pub(crate) mod diagnostic;
pub(crate) mod error;
pub(crate) mod file_kind;
#[cfg(any(feature = "amdgpu", feature = "hlsl"))]
pub(crate) mod hex_float;
pub(crate) mod json;
pub(crate) mod limits;
pub(crate) mod remedy;
#[cfg(feature = "hlsl")]
pub(crate) mod shared_arena;
pub(crate) mod source_map;
pub(crate) mod span;
#[macro_use]
pub(crate) mod strings;
pub(crate) mod symbol;
pub(crate) mod terminal;
pub(crate) mod wire;

/// A hash map that is quick on small keys, such as handles.
pub(crate) type FastMap<K, V> = std::collections::HashMap<K, V, foldhash::fast::RandomState>;
pub(crate) type FastSet<K> = std::collections::HashSet<K, foldhash::fast::RandomState>;
