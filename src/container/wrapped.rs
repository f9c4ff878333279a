//! Takes a container out of the other files that compilers store one in.

use std::borrow::Cow;

use super::{c_header, pdb};
use crate::Result;
use crate::support::file_kind::FileKind;

/// Gives the container in a PDB of DXC's, or in a C header such as `dxc -Fh` writes. Any other
/// input comes back as it is, so this can go before whatever reads a shader.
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
        _ => Ok(Cow::Borrowed(input)),
    }
}
