//! Packs DXIL into signed Direct3D 12 shader containers.

#![warn(clippy::unwrap_used, clippy::expect_used, clippy::panic)]
#![cfg_attr(test, allow(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

#[macro_use]
mod code;
mod error;
mod file_kind;
mod json;
mod limits;
mod text;
mod wire;

#[cfg(feature = "amdgpu")]
pub mod amdgpu;
mod bitstream;
mod container;
mod describe;
mod generate;

pub mod info;
pub mod ir;
pub mod parts;
pub mod root_signature;

pub use code::Code;
pub use container::{Container, DigestKind, Editor, Part, PartName};
pub use describe::{Difference, assemble, diff};
pub use error::{Error, ErrorKind, Result, TextSpan};
pub use info::ModuleInfo;
pub use limits::MAX_INPUT_BYTES;
