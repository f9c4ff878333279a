//! Packs DXIL into signed Direct3D 12 shader containers.

#![warn(clippy::unwrap_used, clippy::expect_used, clippy::panic)]
#![cfg_attr(test, allow(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

#[macro_use]
mod code;
mod error;
mod file_kind;
mod limits;
mod wire;

#[cfg(feature = "amdgpu")]
pub mod amdgpu;
mod bitstream;
mod container;

pub mod ir;
pub mod root_signature;

pub use code::Code;
pub use container::{Container, DigestKind, Part, PartName};
pub use error::{Error, ErrorKind, Result, TextSpan};
pub use limits::MAX_INPUT_BYTES;
