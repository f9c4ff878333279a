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
mod analysis;
mod bitstream;
mod container;
mod describe;
mod generate;
mod lowering;
mod package;
mod verify;

pub mod builder;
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
pub use package::ContainerBuilder;
pub use verify::{Fault, FaultKind, Report, verify, verify_pipeline};

/// DXIL's `dx.*` metadata as a tree or as assembly text, for compilers with their own writer.
pub mod metadata {
    pub use crate::lowering::{Metadata, Node, Symbol};
}

use file_kind::FileKind;

/// Turns LLVM 3.7 bitcode into a signed container: analysed, checked, and the same bytes as DXC's.
///
/// [`ContainerBuilder`] does the same with more choices.
pub fn build(bitcode: &[u8]) -> Result<Vec<u8>> {
    ContainerBuilder::from_bitcode(bitcode)?.finish()
}

/// Describes the shader in a container, or in bitcode of LLVM 3.7 or of today's LLVM.
///
/// A container's root signature and subobjects are part of the description. Nothing is checked
/// beyond what reading takes: see [`ModuleInfo::check`].
pub fn analyze(input: &[u8]) -> Result<ModuleInfo> {
    match FileKind::of(input) {
        FileKind::Container => analysis::analyze_container(&Container::parse(input)?),
        _ => analysis::analyze(input),
    }
}

/// Turns a front end's LLVM 3.7 module into DXIL bitcode: analyses it, writes its `dx.*`
/// metadata, and removes what DXIL forbids. In DXIL it writes that metadata anew.
///
/// `validator` replaces the module's own validator version.
pub fn lower(bitcode: &[u8], validator: Option<info::ValidatorVersion>) -> Result<Vec<u8>> {
    let mut module = ir::Module::parse(bitcode)?;
    lowering::lower(&mut module, bitcode.len(), validator)?;
    module.to_bitcode()
}
