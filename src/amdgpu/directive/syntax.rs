//! The directives' names, and the choices in reading and printing them.

use crate::amdgpu::Dialect;

pub(super) const CODE_OBJECT_VERSION: &str = ".hsa_code_object_version";
pub(super) const ISA_VERSION: &str = ".hsa_code_object_isa";
pub(super) const ISA_NAME: &str = ".amd_amdgpu_isa";
pub(super) const PAL_LIST: &str = ".amd_amdgpu_pal_metadata";
/// Opens a block, or with operands is the list of 2017.
pub(super) const PAL: &str = ".amdgpu_pal_metadata";
pub(super) const HSA: &str = ".amdgpu_metadata";
pub(super) const HSA_YAML: &str = ".amd_amdgpu_hsa_metadata";
/// What `HSA_YAML` was called in 2017.
pub(super) const HSA_YAML_2017: &str = ".amdgpu_code_object_metadata";
pub(super) const CODE_OBJECT_YAML: &str = ".hsa_code_object_metadata";
pub(super) const RUNTIME_YAML: &str = ".amdgpu_runtime_metadata";

/// The types of `AMD` note in which AMD's runtime looks for the YAML of 2016.
pub(super) const YAML_2016_TYPES: [u32; 2] = [7, 8];

// These write no note. They fill in the ELF header.
pub(super) const TARGET: &str = ".amdgcn_target";
pub(super) const HEADER_VERSION: &str = ".amdhsa_code_object_version";

/// The directive that closes a block.
pub(super) fn end_of(directive: &str) -> String {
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
    /// The default is 8, as in LLVM of that time. A block can name another, such as the older 7,
    /// after its opening directive.
    pub yaml_2016_type: u32,
}

impl Syntax {
    /// The defaults for a dialect.
    pub fn new(dialect: Dialect) -> Self {
        Self { dialect, yaml_2016_type: 8 }
    }
}

impl Default for Syntax {
    fn default() -> Self {
        Self::new(Dialect::default())
    }
}
