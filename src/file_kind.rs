//! Tells what a file is, so that a wrong input gets a message that says what to do with it.

use crate::Error;

/// What a file is, as far as its first bytes tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FileKind {
    /// No bytes at all.
    Empty,
    /// LLVM bitcode, of any version.
    Bitcode,
    /// A shader container.
    Container,
    /// A SPIR-V module.
    SpirV,
    /// An ELF file.
    Elf,
    /// A program database, in which DXC stores a container with debug information.
    Pdb,
    /// LLVM IR as text.
    TextualIr,
    /// JSON.
    Json,
    /// HLSL source.
    Hlsl,
    /// Any other text.
    Text,
    /// Any other bytes.
    Unknown,
}

impl FileKind {
    /// Looks at the magic number, or at the words in the first 64 KiB of a text.
    pub fn of(bytes: &[u8]) -> Self {
        match bytes {
            [] => Self::Empty,
            [b'B', b'C', 0xC0, 0xDE, ..] | [0xDE, 0xC0, 0x17, 0x0B, ..] => Self::Bitcode,
            [b'D', b'X', b'B', b'C', ..] => Self::Container,
            [0x03, 0x02, 0x23, 0x07, ..] | [0x07, 0x23, 0x02, 0x03, ..] => Self::SpirV,
            [0x7F, b'E', b'L', b'F', ..] => Self::Elf,
            _ if bytes.starts_with(b"Microsoft C/C++ MSF") => Self::Pdb,
            _ => Self::of_text(bytes),
        }
    }

    /// Looks only at ASCII, so that any encoding of a source file is named alike.
    fn of_text(bytes: &[u8]) -> Self {
        let ascii = bytes.iter().take(1 << 16).filter(|byte| (1..0x80).contains(*byte));
        let text: String = ascii.map(|&byte| char::from(byte)).collect();
        let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
        if text.is_empty() || text.chars().any(|c| c.is_control() && !c.is_whitespace()) {
            Self::Unknown
        } else if has(&["target triple", "target datalayout", "\ndefine ", "; ModuleID", "!dx."]) {
            Self::TextualIr
        } else if text.trim_start().starts_with('{') {
            Self::Json
        } else if has(&["SV_", "numthreads", "float", "cbuffer", "register(", "void ", "#include"])
        {
            Self::Hlsl
        } else {
            Self::Text
        }
    }

    /// The error for giving this kind of file where `wanted` is needed.
    pub(crate) fn instead_of(self, wanted: &str) -> Error {
        let (found, help) = match self {
            Self::Empty => ("an empty file", "check the step that wrote it"),
            Self::Bitcode => ("LLVM bitcode", "`dxpack build` turns it into a container"),
            Self::Container => (
                "already a shader container",
                "`dxpack extract --bitcode` takes its bitcode out, and `dxpack sign` signs it as it is",
            ),
            Self::SpirV => ("SPIR-V", "compile the shader to DXIL instead (with DXC, drop -spirv)"),
            Self::Elf => {
                ("an ELF file", "`dxpack amdgpu dump` reads the notes of an AMDGPU object")
            }
            Self::Pdb => ("a PDB file", "give the shader that it belongs to"),
            Self::TextualIr => (
                "textual LLVM IR",
                "assemble it to LLVM 3.7 bitcode first, for example with DXC's `dxa`",
            ),
            Self::Json => ("JSON", "`dxpack assemble` turns a JSON description into a container"),
            Self::Hlsl => {
                ("HLSL source", "dxpack does not compile HLSL: compile it with DXC first")
            }
            Self::Text => ("a text file", "give the compiled shader, not its source or a listing"),
            Self::Unknown => (
                "a file of an unknown kind",
                "bitcode starts with the bytes 42 43 C0 DE and a container with \"DXBC\"",
            ),
        };
        Error::wrong_format(format!("this is {found}, not {wanted}")).with_help(help)
    }
}
