//! Compiles HLSL, WGSL, GLSL and SPIR-V to signed DXIL, with no DXC.
//!
//! ```
//! use dxpack::compile::{Options, Source, compile};
//!
//! let hlsl = "
//!     RWStructuredBuffer<float> numbers : register(u0);
//!     [numthreads(64, 1, 1)]
//!     void scale(uint id : SV_DispatchThreadID) { numbers[id] *= FACTOR; }";
//! let container = compile(Source::Hlsl(hlsl), &Options::new().with_macro("FACTOR", "2"))?;
//! assert!(dxpack::verify(&container).passed());
//! # Ok::<(), dxpack::Error>(())
//! ```
//!
//! `docs/compile.md` gives the mapping to Direct3D 12.
//!
//! Inside, each language has a folder, and `vulkan` holds what all but HLSL share. `program` hands a
//! [`Source`] to one of them, and each writes its code through
//! [`builder::high`](crate::builder::high).

mod cargo;
mod depfile;
#[doc(hidden)]
pub mod dxc;
#[cfg(feature = "compile")]
mod glsl;
mod hlsl;
mod hlsl_program;
mod options;
mod program;
mod source;
#[cfg(feature = "compile")]
mod spirv;
#[cfg(feature = "compile")]
mod vulkan;
#[cfg(feature = "compile")]
mod wgsl;

pub use crate::preprocess::{FileSystem, IncludeResolver};
pub use cargo::for_cargo;
pub use depfile::depfile;
pub use hlsl::HlslVersion;
pub use options::Options;
pub use program::{Checked, Compiled, Program};
pub use source::Source;
#[cfg(feature = "compile")]
pub use vulkan::wgpu::{WgpuBinding, WgpuLayout};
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
