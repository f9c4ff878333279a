//! WGSL, through naga.
//!
//! `parse` has naga parse and validate the input, within `nesting`'s guard, and `alignment`
//! corrects its layouts. `standalone` or
//! `naga_31` describes the `target`: where resources are bound, and which checks to add. For one
//! entry, `summary` finds the shader model and the inlined size, `signature` lists the inputs and
//! outputs, and `translate` writes the code. `shader` runs those steps.

mod alignment;
#[cfg(feature = "naga-31")]
pub mod naga_31;
mod nesting;
mod parse;
mod program;
mod scan;
mod shader;
mod signature;
mod standalone;
mod summary;
mod target;
mod translate;
mod types;

pub(super) use program::Program;

use crate::Span;

/// Where naga's span is in a source map whose first file is the source.
fn locate(span: naga::Span) -> Span {
    const FIRST_FILE: Span = Span { start: 1, end: u32::MAX };
    span.to_range().map_or(Span::NONE, |bytes| FIRST_FILE.slice(bytes))
}
