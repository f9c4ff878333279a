//! Takes a container out of the other files that compilers store one in.

use std::borrow::Cow;

use super::parts::Program;
use super::{DigestKind, PartName, c_header, pack, pdb};
use crate::Result;
use crate::ir::{Depth, Module};
use crate::support::file_kind::FileKind;

/// Returns the container in a PDB of DXC's, or in a C header such as `dxc -Fh` writes. A bare
/// program part, which DXC's linker writes as its PDB, gets an unsigned container around it. Any
/// other input comes back as it is, so this can go before whatever reads a shader.
///
/// ```
/// use dxpack::{Container, unwrap_container};
///
/// # let bytes = dxpack::root_signature::RootSignature::default().to_container()?;
/// let header = format!("const unsigned char g_main[] = {bytes:?};").replace("= [", "= {");
/// let header = header.replace("];", "};");
/// let container = unwrap_container(header.as_bytes())?;
/// assert!(Container::parse(&container)?.root_signature()?.is_some());
/// # Ok::<(), dxpack::Error>(())
/// ```
pub fn unwrap_container(input: &[u8]) -> Result<Cow<'_, [u8]>> {
    match FileKind::of(input) {
        FileKind::Pdb => pdb::read(input).map(Cow::Owned),
        FileKind::CHeader => c_header::read(input).map(Cow::Owned),
        FileKind::Unknown => match Program::parse(input) {
            Ok(program) => pack(&[(name_of(&program)?, input)], DigestKind::None).map(Cow::Owned),
            Err(_) => Ok(Cow::Borrowed(input)),
        },
        _ => Ok(Cow::Borrowed(input)),
    }
}

/// The three parts that hold a program have one header, so only the module tells them apart.
fn name_of(program: &Program<'_>) -> Result<PartName> {
    let module = Module::read(&program.bitcode, Depth::Outline)?;
    let has_code = module.functions.iter().any(|(_, function)| function.is_definition);
    Ok(match has_code {
        true if module.has_debug_info() => PartName::ILDB,
        true => PartName::DXIL,
        false => PartName::STAT,
    })
}
