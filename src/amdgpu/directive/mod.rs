//! Notes as assembler directives.

mod conditions;
mod data;
mod lex;
mod parse;
mod print;

pub(super) use parse::parse;
pub(super) use print::print;

use super::Dialect;

const CODE_OBJECT_VERSION: &str = ".hsa_code_object_version";
const ISA_VERSION: &str = ".hsa_code_object_isa";
const ISA_NAME: &str = ".amd_amdgpu_isa";
const PAL_LIST: &str = ".amd_amdgpu_pal_metadata";
/// Opens a block, or with operands is the list of 2017.
const PAL: &str = ".amdgpu_pal_metadata";
const HSA: &str = ".amdgpu_metadata";
const HSA_YAML: &str = ".amd_amdgpu_hsa_metadata";
const CODE_OBJECT_YAML: &str = ".hsa_code_object_metadata";
const RUNTIME_YAML: &str = ".amdgpu_runtime_metadata";

// These write no note. They fill in the ELF header.
const TARGET: &str = ".amdgcn_target";
const HEADER_VERSION: &str = ".amdhsa_code_object_version";

/// The directive that closes a block.
fn end_of(directive: &str) -> String {
    directive.replacen('.', ".end_", 1)
}

/// Choices in reading and printing directives. Every spelling is read whatever they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Syntax {
    /// Chooses the names that are printed, and whether a list may have an odd count.
    pub dialect: Dialect,
    /// The type of the `AMD` note that holds the YAML of the 2016 directive pair.
    ///
    /// No document gives it. The default is 7, which AMD's runtime treats as old metadata.
    pub yaml_2016_type: u32,
}

impl Syntax {
    /// The defaults for a dialect.
    pub fn new(dialect: Dialect) -> Self {
        Self { dialect, yaml_2016_type: 7 }
    }
}

impl Default for Syntax {
    fn default() -> Self {
        Self::new(Dialect::default())
    }
}
