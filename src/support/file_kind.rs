//! Identifies a file, so that a wrong input gets a message that says what to do with it.

use crate::{Error, Remedy};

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
    /// A C header that holds a container as an array.
    CHeader,
    /// LLVM IR as text.
    TextualIr,
    /// JSON.
    Json,
    /// HLSL source.
    Hlsl,
    /// WGSL or GLSL source.
    WgslOrGlsl,
    /// Text that was captured from a terminal with its colour codes.
    ColouredText,
    /// Any other text.
    Text,
    /// Any other bytes.
    Unknown,
}

impl FileKind {
    /// Looks at the magic number, or at the words in the first 64 KiB of a text.
    pub fn of(bytes: &[u8]) -> Self {
        match Self::by_magic(bytes) {
            Some(kind) => kind,
            None if bytes.is_empty() => Self::Empty,
            // What compilers write tells its kind at once, which spares each build the search.
            None if bytes.starts_with(b";") || bytes.starts_with(b"target ") => Self::TextualIr,
            None if bytes.starts_with(b"#if 0\r\n;") => Self::CHeader,
            None => Self::of_text(bytes),
        }
    }

    /// The kind of a binary file, at no cost for a text.
    pub(crate) fn by_magic(bytes: &[u8]) -> Option<Self> {
        Some(match bytes {
            [b'B', b'C', 0xC0, 0xDE, ..] | [0xDE, 0xC0, 0x17, 0x0B, ..] => Self::Bitcode,
            [b'D', b'X', b'B', b'C', ..] => Self::Container,
            [0x03, 0x02, 0x23, 0x07, ..] | [0x07, 0x23, 0x02, 0x03, ..] => Self::SpirV,
            [0x7F, b'E', b'L', b'F', ..] => Self::Elf,
            _ if bytes.starts_with(b"Microsoft C/C++ MSF") => Self::Pdb,
            _ => return None,
        })
    }

    /// Looks only at ASCII, so that any encoding of a source file is named alike.
    fn of_text(bytes: &[u8]) -> Self {
        let ascii = bytes.iter().take(1 << 16).filter(|byte| (1..0x80).contains(*byte));
        let text: String = ascii.map(|&byte| char::from(byte)).collect();
        let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
        let starts_a_line = |words: &[&str]| {
            let mut lines = text.split(['\n', '\r']).map(str::trim_start);
            lines.any(|line| words.iter().any(|word| line.starts_with(word)))
        };
        let is_binary = |character: char| {
            character.is_control() && !character.is_whitespace() && character != MANGLED_NAME_MARK
        };
        if text.contains("\x1B[") && !text.replace('\x1B', "").contains(is_binary) {
            Self::ColouredText
        } else if text.trim_matches([MANGLED_NAME_MARK, DOS_END_OF_FILE]).is_empty()
            || text.trim_end_matches(DOS_END_OF_FILE).contains(is_binary)
        {
            Self::Unknown
        } else if is_c_header(&text) {
            Self::CHeader
        } else if text.trim_start().starts_with(';') || starts_a_line(LLVM_LINE_STARTS) {
            Self::TextualIr
        } else if text.trim_start().starts_with('{') {
            Self::Json
        } else if has(&["@compute", "@vertex", "@fragment", "@group(", "#version "]) {
            Self::WgslOrGlsl
        } else if has(&["SV_", "numthreads", "float", "cbuffer", "register(", "void ", "#include"])
        {
            Self::Hlsl
        } else {
            Self::Text
        }
    }

    /// The error for giving this kind of file where `wanted` is needed.
    pub(crate) fn instead_of(self, wanted: &str) -> Error {
        use Remedy::{Assemble, Build, Compile, ExtractBitcode, ExtractContainer, ReadNotes};
        let (found, help, remedy) = match self {
            Self::Empty => ("an empty file", "check the step that wrote it", None),
            Self::Bitcode => ("LLVM bitcode", "build a container from it", Some(Build)),
            Self::Container => {
                ("already a shader container", "extract its bitcode", Some(ExtractBitcode))
            }
            Self::SpirV => ("SPIR-V", "compile it to DXIL", Some(Compile)),
            Self::Elf => ("an ELF file", "read its notes if it is for AMDGPU", Some(ReadNotes)),
            Self::Pdb => ("a PDB file", "extract the container in it", Some(ExtractContainer)),
            Self::CHeader => ("a C header", "extract the container in it", Some(ExtractContainer)),
            Self::TextualIr => ("textual LLVM IR", "build a container from it", Some(Build)),
            Self::Json => ("JSON", "assemble the container that it describes", Some(Assemble)),
            Self::Hlsl => ("HLSL source", "compile it to DXIL", Some(Compile)),
            Self::WgslOrGlsl => ("WGSL or GLSL source", "compile it to DXIL", Some(Compile)),
            Self::ColouredText => {
                ("text with a terminal's colour codes", "save it again without colours", None)
            }
            Self::Text => ("a text file", "give the compiled shader, not its source", None),
            Self::Unknown => (
                "a file of an unknown kind",
                "bitcode starts with the bytes 42 43 C0 DE and a container with \"DXBC\"",
                None,
            ),
        };
        let error = Error::wrong_format(format!("this is {found}, not {wanted}")).with_help(help);
        remedy.into_iter().fold(error, Error::with_remedy)
    }
}

/// LLVM starts a mangled name with this, and DXC's listings copy it into their comments.
const MANGLED_NAME_MARK: char = '\x01';
const DOS_END_OF_FILE: char = '\x1A';

/// What lines of LLVM IR start with, and those of no shading language.
const LLVM_LINE_STARTS: &[&str] =
    &["target triple", "target datalayout", "define ", "declare ", "!dx.", "; ModuleID"];

/// Whether a text has a compiler's listing under `#if 0`, or an array that starts with `DXBC`.
/// A long listing puts the array itself out of sight.
fn is_c_header(text: &str) -> bool {
    let packed: String = text.split_whitespace().collect();
    let packed = packed.to_ascii_lowercase();
    ["#if0;", "#if0////generatedby", "{0x44,0x58,0x42,0x43,", "{68,88,66,67,"]
        .iter()
        .any(|sign| packed.contains(sign))
}
