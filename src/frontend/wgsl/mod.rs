//! WGSL, through naga.
//!
//! `parse` has naga parse and validate the input, within `nesting`'s guard. `standalone` or
//! `naga_31` describes the `target`: where resources are bound, and which checks to add. For one
//! entry, `survey` finds the shader model and the inlined size, `signature` lists the inputs and
//! outputs, and `translate` writes the code. `shader` runs those steps.

mod failure;
#[cfg(feature = "naga-31")]
pub mod naga_31;
mod nesting;
mod parse;
mod program;
mod shader;
mod signature;
mod standalone;
mod survey;
mod target;
mod translate;
mod types;

pub(super) use program::Program;
