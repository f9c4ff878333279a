//! Compiles WGSL, GLSL and SPIR-V to signed DXIL, with no HLSL and no DXC.
//!
//! ```
//! use dxpack::compile::{Options, Source, compile};
//!
//! let wgsl = "
//!     @group(0) @binding(0) var<storage, read_write> numbers: array<f32>;
//!     @compute @workgroup_size(64)
//!     fn double(@builtin(global_invocation_id) id: vec3u) { numbers[id.x] *= 2.0; }";
//! let container = compile(Source::Wgsl(wgsl), &Options::new())?;
//! assert!(dxpack::verify(&container).passed());
//! # Ok::<(), dxpack::Error>(())
//! ```
//!
//! `docs/compile.md` gives the mapping to Direct3D 12.
//!
//! Inside, each language has a folder and a Cargo feature of its own. `program` hands a
//! [`Source`] to one of them, and each writes its code through
//! [`builder::high`](crate::builder::high).

mod depfile;
#[cfg(feature = "hlsl")]
#[doc(hidden)]
pub mod dxc;
#[cfg(feature = "hlsl")]
mod hlsl;
mod options;
mod program;
mod source;
#[cfg(feature = "compile")]
mod vulkan;
#[cfg(feature = "compile")]
mod wgsl;

pub use depfile::depfile;
pub use options::Options;
pub use program::Program;
pub use source::Source;
#[cfg(feature = "naga-31")]
pub use wgsl::naga_31;

/// Compiles one entry to an optimised, validated and signed container, with reflection.
///
/// To compile several entries of one source, parse it once with [`Program::parse`].
///
/// # Errors
///
/// If the source is invalid, with the place as the error's [`span`](crate::Error::span), or uses
/// something that Direct3D 12 or the chosen shader model lacks.
pub fn compile(source: Source<'_>, options: &Options) -> crate::Result<Vec<u8>> {
    Program::parse_with(source, options)?.compile(options)
}
