//! Validation of any form of a shader: a container, bitcode or text.

use crate::validate::{self, Validation};
use crate::{Container, Error, FileKind, Result};

/// Judges a container, bitcode or `.ll` text as Microsoft's validator does.
///
/// Like that validator it ignores a container's digest, which [`verify`](crate::verify) checks too.
///
/// # Errors
///
/// If the input is another kind of file, or is past a limit. An invalid shader is no error.
pub fn validate(input: &[u8]) -> Result<Validation> {
    if FileKind::of(input) != FileKind::Container {
        return validate::bitcode(input);
    }
    let program = Container::parse(input)?.program()?;
    let program = program.ok_or_else(|| Error::wrong_format("the container has no DXIL part"))?;
    validate::bitcode(&program.bitcode)
}
