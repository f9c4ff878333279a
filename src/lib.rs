//! Compiles, validates, inspects and signs Direct3D 12 shaders, with containers that are
//! byte-identical to DXC's.
//!
//! ```
//! # let bitcode = include_bytes!("../samples/blur.bc").to_vec();
//! let bytes = dxpack::build(&bitcode)?;
//!
//! let container = dxpack::Container::parse(&bytes)?;
//! assert_eq!(container.psv()?.and_then(|psv| psv.num_threads()), Some([64, 1, 1]));
//! assert!(dxpack::verify(&bytes).passed());
//! # Ok::<(), dxpack::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Compile HLSL, GLSL, SPIR-V or WGSL | `compile`, or `dxc` for DXC's flags, with the default features `hlsl` and `compile` |
//! | Pack bitcode or `.ll` text | [`build`], or [`ContainerBuilder`] for more choices |
//! | Link libraries | [`Linker`] |
//! | Validate code | [`validate()`] |
//! | Print or parse code | [`disassemble`], and [`ir::Module`] |
//! | Get names and buffer layouts | [`reflect()`] |
//! | Describe a shader | [`analyze`], or make a [`ModuleInfo`] from the types in [`info`] |
//! | Write a shader with no LLVM | [`builder`] |
//! | Give your own module its `dx.*` metadata | [`lower`] or [`optimize`], or [`ModuleInfo::to_metadata`] |
//! | Read a container | [`Container`], whose methods decode its [`parts`] |
//! | Take one out of a PDB or a C header | [`unwrap_container`] |
//! | Save its debug information, or get its sources | [`debug`] |
//! | Find its faults | [`verify`], [`verify_pipeline`], [`diff`] |
//! | Change it | [`Container::edit`], or [`Container::to_json`] and [`assemble`] |
//! | Compile or check a root signature | [`root_signature`] |
//! | Write or read AMDGPU notes | `amdgpu`, with the default feature of that name |
//!
//! No input makes a function panic. An [`Error`] says what is wrong, where, and how to fix it.
//!
//! The default feature `cli` is only for the `dxpack` program, so a library can depend on this
//! crate with `default-features = false`.

// Constants are folded with `libm`, so that the bytes are the same on every machine.
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]
#![warn(clippy::unwrap_used, clippy::expect_used, clippy::panic)]
#![cfg_attr(test, allow(clippy::unwrap_used, clippy::expect_used, clippy::panic))]
#![cfg_attr(
    not(feature = "hlsl"),
    allow(dead_code, unused_imports, reason = "parts of the lower rows serve only the front ends")
)]

#[macro_use]
mod support;

#[cfg(feature = "amdgpu")]
pub mod amdgpu;
pub mod builder;
mod container;
mod dxil;
#[cfg(test)]
mod filetests;
#[cfg(feature = "hlsl")]
#[doc(hidden)]
pub mod frontend;
pub mod info;
mod inspect;
pub mod ir;
mod package;
mod passes;
mod preprocess;
pub mod validate;

pub use container::{Container, DigestKind, Part, PartName, unwrap_container};
pub use container::{parts, root_signature};
pub use dxil::reflect::reflect;
pub use dxil::{debug, metadata, reflect};
#[cfg(feature = "hlsl")]
#[doc(inline)]
pub use frontend as compile;
#[cfg(feature = "hlsl")]
#[doc(inline)]
pub use frontend::dxc;
pub use info::ModuleInfo;
pub use inspect::describe::{Difference, assemble, assemble_without_validation, diff};
pub use inspect::listing::disassemble;
pub use inspect::verify::{Report, validate, verify, verify_pipeline};
pub use package::Linker;
pub use package::{ContainerBuilder, Editor};
pub use support::code::Code;
pub use support::decode::{TextSyntax, decode_text};
pub use support::diagnostic::{Diagnostic, Fix, Label, Severity};
pub use support::error::{Error, ErrorKind, Result, TextSpan};
#[doc(hidden)]
pub use support::file_kind::FileKind;
pub use support::limits::{MAX_INPUT_BYTES, MAX_TEXT_BYTES};
pub use support::remedy::Remedy;
pub use support::source_map::{SourceMap, SourcePosition};
pub use support::span::Span;
pub use validate::{Fault, FaultKind};

use dxil::analysis;
use support::error::Placed;
use support::symbol::{Interner, Symbol};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/compiler-guide.md")]
#[doc = include_str!("../docs/reflection.md")]
#[doc = include_str!("../docs/root-signatures.md")]
#[doc = include_str!("../docs/validation.md")]
struct Manual;

/// Validates LLVM 3.7 bitcode, or `.ll` text, and packs it into a signed container with the same
/// bytes as DXC's.
///
/// [`ContainerBuilder`] has more choices, and can [skip](ContainerBuilder::skip_validation) the
/// validation.
pub fn build(bitcode: &[u8]) -> Result<Vec<u8>> {
    ContainerBuilder::from_valid(bitcode)
        .map_or_else(|| ContainerBuilder::from_bitcode(bitcode), Ok)?
        .finish()
}

/// Describes the shader in a container, in `.ll` text, or in bitcode of LLVM 3.7 or today's LLVM.
///
/// A container's root signature and subobjects, and the names in its reflection, are part of the
/// description. Nothing is checked beyond what reading takes: see [`ModuleInfo::check`].
pub fn analyze(input: &[u8]) -> Result<ModuleInfo> {
    let input = unwrap_container(input)?;
    match FileKind::of(&input) {
        FileKind::Container => {
            let container = Container::parse(&input)?;
            let mut info = analysis::analyze_container(&container)?;
            reflect::restore_names(&container, &mut info);
            Ok(info)
        }
        _ => analysis::analyze(&package::as_bitcode(&input)?),
    }
}

/// Turns a front end's LLVM 3.7 module into DXIL bitcode: analyses it, writes its `dx.*`
/// metadata, and removes what DXIL forbids. In DXIL it writes that metadata again.
///
/// `validator` replaces the module's own validator version.
pub fn lower(bitcode: &[u8], validator: Option<info::ValidatorVersion>) -> Result<Vec<u8>> {
    let bitcode = package::as_bitcode(bitcode)?;
    let mut module = ir::Module::parse(&bitcode)?;
    package::lower(&mut module, bitcode.len(), validator)?;
    module.to_bitcode()
}

/// [`lower`], after optimising the code: calls are inlined, variables promoted, constants folded,
/// and dead code and unused resources removed.
pub fn optimize(bitcode: &[u8], validator: Option<info::ValidatorVersion>) -> Result<Vec<u8>> {
    let bitcode = package::as_bitcode(bitcode)?;
    let mut module = ir::Module::parse(&bitcode)?;
    validate::require_well_formed(&module)?;
    package::optimize(&mut module, bitcode.len(), validator)?;
    module.to_bitcode()
}
