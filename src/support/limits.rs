//! Every cap on input. `docs/limits.md` lists them for users.

use crate::{Error, ErrorKind, Result};

/// A cap on one quantity, checked as the quantity is read.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limit {
    what: &'static str,
    pub(crate) max: usize,
}

impl Limit {
    pub(crate) const fn new(what: &'static str, max: usize) -> Self {
        Self { what, max }
    }

    /// Returns the count as a `usize` if it is within the cap.
    #[inline]
    pub(crate) fn check(self, count: impl TryInto<usize>) -> Result<usize> {
        match count.try_into() {
            Ok(count) if count <= self.max => Ok(count),
            _ => Err(self.exceeded()),
        }
    }

    #[cold]
    fn exceeded(self) -> Error {
        exceeded(format!("more than {} {}", self.max, self.what))
    }
}

#[cold]
fn exceeded(message: String) -> Error {
    Error::new(ErrorKind::LimitExceeded, message)
        .with_help("real shaders stay far below this limit, so the input is probably damaged")
}

const MIB: usize = 1 << 20;

/// The size of the largest input of any kind that dxpack takes.
pub const MAX_INPUT_BYTES: usize = 128 * MIB;

/// The size of the largest text that dxpack takes: JSON, assembly or HLSL.
pub const MAX_TEXT_BYTES: usize = 64 * MIB;

pub(crate) const CONTAINER_BYTES: Limit = Limit::new("bytes in a container", MAX_INPUT_BYTES);
pub(crate) const TEXT_BYTES: Limit = Limit::new("bytes of text", MAX_TEXT_BYTES);
pub(crate) const SOURCE_OFFSETS: Limit =
    Limit::new("bytes of source, counting each include and macro call", 1 << 31);
pub(crate) const PARTS: Limit = Limit::new("parts in a container", 1024);
pub(crate) const NESTING: Limit = Limit::new("levels of nesting", 64);
pub(crate) const JSON_BYTES: Limit = Limit::new("bytes of JSON", MAX_TEXT_BYTES);
pub(crate) const JSON_OBJECTS: Limit = Limit::new("objects in JSON", 1 << 18);
pub(crate) const JSON_VALUES: Limit = Limit::new("values in JSON", 1 << 21);

// Descriptions. Past these nothing is refused: a part is shown as bytes, or output is cut short.
pub(crate) const DESCRIBED_PART_BYTES: usize = 2 * MIB;
pub(crate) const FIELD_TEXT_BYTES: usize = 8 * MIB;
pub(crate) const DIFFERENCES: usize = 1000;
pub(crate) const FAULTS: usize = 200;
pub(crate) const MESSAGE_CHARACTERS: usize = 4096;
/// How much of a source line is quoted before, within and after the span of a diagnostic.
pub(crate) const QUOTED_CHARACTERS: usize = 200;
/// How many includes, and how many macros, a diagnostic names.
pub(crate) const TRAIL_STEPS: usize = 12;

// Bitcode.
pub(crate) const RECORD_OPERANDS: Limit = Limit::new("operands in a bitcode record", 1 << 22);
pub(crate) const ABBREVIATIONS: Limit = Limit::new("bitcode abbreviations in force", 256);
pub(crate) const ABBREVIATION_FIELDS: Limit = Limit::new("fields in a bitcode abbreviation", 256);
pub(crate) const BITCODE_BYTES: Limit = Limit::new("bytes of bitcode", MAX_INPUT_BYTES);
pub(crate) const MODULE_MEMORY: Limit =
    Limit::new("bytes of memory for a decoded module", 224 << 20);
pub(crate) const TYPES: Limit = Limit::new("types in a module", 1 << 18);
pub(crate) const TYPE_NESTING: Limit = Limit::new("levels of types within types", 256);
pub(crate) const TYPE_MEMBERS: Limit =
    Limit::new("fields and parameters in a module's types", 1 << 22);
pub(crate) const ATTRIBUTES: Limit = Limit::new("attributes on a function or parameter", 256);
pub(crate) const ATTRIBUTE_GROUPS: Limit = Limit::new("attribute groups in a module", 1 << 16);
pub(crate) const WRITTEN_NODES: Limit =
    Limit::new("constants or metadata nodes in a module that is written", 1 << 21);
pub(crate) const METADATA_NAMES: Limit = Limit::new("names or kinds of metadata", 1 << 12);

// Root signatures.
pub(crate) const ROOT_ENTRIES: Limit =
    Limit::new("parameters, ranges and samplers in a root signature", 1 << 16);
pub(crate) const ROOT_SOURCE_BYTES: Limit = Limit::new("bytes of root-signature source", 16 * MIB);

// Parts.
pub(crate) const SIGNATURE_ROWS: Limit = Limit::new("rows in a signature", 1024);
pub(crate) const NAME_TABLE_BYTES: Limit =
    Limit::new("bytes of semantic names or indices", MIB / 4);
pub(crate) const PART_RECORDS: Limit = Limit::new("records in a table of PSV0 or RDAT", 1 << 18);
pub(crate) const RDAT_TABLES: Limit = Limit::new("tables in RDAT", 256);

// Analysis.
pub(crate) const ENTRIES: Limit = Limit::new("entries in a module", 1 << 17);
pub(crate) const GROUP_SHARED_VARIABLES: Limit =
    Limit::new("group-shared variables in use in a library", 1 << 14);

// Passes.
pub(crate) const INLINED_INSTRUCTIONS: Limit = Limit::new("instructions from inlining", 1 << 20);
pub(crate) const LINKED_SCALARS: Limit =
    Limit::new("members in a value that the linker takes apart", 1 << 16);
pub(crate) const UNROLLED_INSTRUCTIONS: Limit = Limit::new("instructions from unrolling", 1 << 20);
/// Of a loop that may end in any iteration. DXC gives up after as many.
pub(crate) const UNCERTAIN_ITERATIONS: usize = 1024;
pub(crate) const UNROLLING_ROUNDS: Limit = Limit::new("levels of loops to unroll", 256);

/// For a function of this many instructions.
pub(crate) fn phi_operands(instructions: usize) -> Limit {
    let max = instructions.saturating_mul(16).saturating_add(1 << 20);
    Limit::new("phi operands for a function's variables", max)
}

/// Bounds what an input decodes to, since its records can all share one long name or list.
pub(crate) struct Budget(std::cell::Cell<usize>);

impl Budget {
    pub(crate) fn for_input(bytes: usize) -> Self {
        Self(decoded_bytes(bytes).into())
    }

    #[inline]
    pub(crate) fn spend(&self, bytes: usize) -> Result<()> {
        let left = self.0.get().checked_sub(bytes);
        let refusal =
            || exceeded("the input repeats its shared names, lists or nodes too often".into());
        left.map(|left| self.0.set(left)).ok_or_else(refusal)
    }
}

/// How much an input of this size may decode to, counting each use of a shared name or list.
pub(crate) fn decoded_bytes(input_bytes: usize) -> usize {
    input_bytes.saturating_mul(32).saturating_add(4 * MIB).min(MAX_INPUT_BYTES)
}

// AMDGPU notes.
#[cfg(feature = "amdgpu")]
pub(crate) mod amdgpu {
    use super::{Limit, MAX_INPUT_BYTES, MAX_TEXT_BYTES, MIB};

    pub(crate) const ELF_BYTES: Limit = Limit::new("bytes in an ELF file", MAX_INPUT_BYTES);
    pub(crate) const TEXT_BYTES: Limit = Limit::new("bytes of assembly or YAML", MAX_TEXT_BYTES);
    pub(crate) const SECTIONS: Limit = Limit::new("sections or segments in an ELF file", 1 << 18);
    pub(crate) const NOTES: Limit = Limit::new("notes", 1 << 16);
    pub(crate) const NOTE_BYTES: Limit = Limit::new("bytes of notes", 16 * MIB);
    pub(crate) const METADATA_MEMORY: Limit =
        Limit::new("bytes of memory for decoded AMDGPU metadata", 96 * MIB);
    pub(crate) const PAL_WORDS: Limit = Limit::new("numbers of legacy PAL metadata", 1 << 18);
    /// Symbols that an assembly file assigns a value to.
    pub(crate) const SYMBOLS: Limit = Limit::new("assigned symbols in assembly", 1 << 20);
    pub(crate) const MERGED_NOTES: Limit = Limit::new("PAL notes to merge", 64);
    pub(crate) const YAML_KEY_CHARACTERS: usize = 1 << 16;
    /// Past this nothing is refused: further warnings are left out.
    pub(crate) const WARNINGS: usize = 16;
}

/// The text of a module.
pub(crate) mod text {
    use super::{Limit, MAX_TEXT_BYTES};

    /// The size of a `.ll` file.
    pub(crate) const SOURCE_BYTES: Limit = Limit::new("bytes of LLVM assembly", MAX_TEXT_BYTES);
    /// The size of a listing. Shared constants and long names can make it far larger than its bitcode.
    pub(crate) const LISTING_BYTES: Limit = Limit::new("bytes in a listing", 128 << 20);
    /// How deep types, constants and unnumbered metadata nodes may lie within each other, in text.
    pub(crate) const NESTING: Limit =
        Limit::new("levels of nested types, constants or metadata", 256);
    /// The definitions and declarations in a `.ll` file, numbered metadata nodes included.
    pub(crate) const STATEMENTS: Limit = Limit::new("definitions in LLVM assembly", 1 << 20);
    /// One instruction or node that a message quotes is cut to about this many bytes.
    pub(crate) const EXCERPT_BYTES: usize = 1000;
    /// The comment on a variable names its function only if that is within this many scopes.
    pub(crate) const SCOPES_SEARCHED: usize = 64;
}

/// The C preprocessor.
pub(crate) mod preprocessor {
    use super::Limit;

    /// Files open at once, as in DXC. An include cycle ends here.
    pub(crate) const INCLUDE_DEPTH: Limit = Limit::new("levels of includes", 200);
    /// Paths that are tried for all includes together.
    pub(crate) const INCLUDE_LOOKUPS: Limit = Limit::new("paths to try for includes", 1 << 16);
    /// The length of the name in one `#include`.
    pub(crate) const INCLUDE_NAME_BYTES: Limit =
        Limit::new("bytes in the name of an include", 4096);
    /// The distinct files together.
    pub(crate) const SOURCE_BYTES: Limit = Limit::new("bytes of source", super::MAX_TEXT_BYTES);
    /// The files, counting one each time that it is read.
    pub(crate) const READ_BYTES: Limit =
        Limit::new("bytes of source, counting each time that a file is included", 1 << 27);
    /// What the parser gets.
    pub(crate) const OUTPUT_TOKENS: Limit = Limit::new("tokens of preprocessed source", 1 << 23);
    /// Tokens that are read from directives or made by expanding macros.
    pub(crate) const TOKENS: Limit =
        Limit::new("tokens of directives and macro expansions", 1 << 22);
    /// The text of the tokens that macros make.
    pub(crate) const TOKEN_BYTES: Limit = Limit::new("bytes of macro expansions", 1 << 26);
    /// Macro calls within arguments, and parentheses or operators within an `#if`.
    pub(crate) const NESTING: Limit =
        Limit::new("levels of nesting in a macro call or an #if", 128);
    /// The parameters of one macro.
    pub(crate) const PARAMETERS: Limit = Limit::new("parameters of a macro", 256);
}

/// Reflection, read and written.
pub(crate) mod reflection {
    use super::Limit;

    /// Structs within structs, and the dimensions of one array.
    pub(crate) const TYPE_DEPTH: Limit = Limit::new("levels of types within a buffer's type", 64);
    /// A library's JSON repeats a buffer for each function that uses it.
    pub(crate) const JSON_BYTES: Limit =
        Limit::new("bytes of buffers in the JSON of a reflection", 256 << 20);
    /// An array whose stride HLSL cannot say has one for each element.
    pub(crate) const FIELDS: Limit =
        Limit::new("fields in the reflection that is written", 1 << 17);
}

/// Debug information.
pub(crate) mod debug {
    use super::{Limit, MAX_TEXT_BYTES};

    /// The source files that debug information embeds.
    pub(crate) const SOURCE_FILES: Limit = Limit::new("embedded source files", 1 << 16);
    /// Their size in a SRCI part, once it is decompressed.
    pub(crate) const SOURCE_BYTES: Limit = Limit::new("bytes of embedded source", MAX_TEXT_BYTES);
    /// Counted for each scalar, after inlining and unrolling.
    pub(crate) const ASSIGNMENTS: Limit =
        Limit::new("assignments to variables in debug information", 1 << 22);
}

/// Data types, and the values and variables of the builder.
pub(crate) mod data {
    use super::Limit;

    pub(crate) const DEPTH: Limit =
        Limit::new("levels of arrays and structs within a data type", 32);
    pub(crate) const MEMBERS: Limit =
        Limit::new("members in a data type, with those of its members", 1 << 16);
    /// A value is kept as its scalars. Larger data can be in places, and be copied between them.
    pub(crate) const VALUE_SCALARS: Limit = Limit::new("scalars in one value", 1 << 16);
    /// One statement can take as many as a value has scalars, so the source's size is no bound.
    pub(crate) const BUILT_SCALARS: Limit =
        Limit::new("instructions and scalars of values before optimisation", 1 << 23);
    pub(crate) const VARIABLE_SCALARS: Limit = Limit::new("scalars in one variable", 1 << 20);
}

/// HLSL.
#[cfg(feature = "hlsl")]
pub(crate) mod hlsl {
    use super::Limit;

    /// Brackets, blocks, operators and `.` within each other. Chains of binary operators and of
    /// `else if` do not count.
    pub(crate) const NESTING: Limit = Limit::new("levels of nesting", 256);
    /// The same, added up along a chain of calls or of templates. It keeps a build without
    /// optimisation within the 2 MiB stack of a Rust thread.
    pub(crate) const INLINED_NESTING: Limit =
        Limit::new("levels of nesting, with those of callers and templates", 384);
    pub(crate) const INLINED_NODES: Limit =
        Limit::new("expressions in a function with its calls inlined", 1 << 23);
    pub(crate) const TEMPLATE_DEPTH: Limit = Limit::new("levels of templates", 128);
    pub(crate) const INSTANCES: Limit = Limit::new("instances of templates", 1 << 16);
    /// A lookup may search them all.
    pub(crate) const OPENED_NAMESPACES: Limit = Limit::new("namespaces that `using` opens", 256);
    /// Each takes a variable, and an index that is no constant compares with each.
    pub(crate) const LOCAL_OBJECTS: Limit = Limit::new("resources in a local array", 4096);
    /// The errors that the parser and the checker each report. More are only counted.
    pub(crate) const ERRORS: usize = 100;
}

/// WGSL, GLSL and SPIR-V.
#[cfg(feature = "compile")]
pub(crate) mod vulkan {
    use super::Limit;

    pub(crate) const WGSL_NESTING: Limit =
        Limit::new("levels of brackets, operators and `else`", 2048);
    pub(crate) const DECLARATION_CHAIN: Limit =
        Limit::new("declarations in a chain where each names the next", 2048);
    pub(crate) const CONSTANT_PARTS: Limit = Limit::new("numbers in a constant", 1 << 18);
    pub(crate) const OVERLOADS: Limit = Limit::new("overloads of one function", 1024);
    pub(crate) const VARYING_SCALARS: Limit = Limit::new("scalars in an input or an output", 1024);
    pub(crate) const INLINED_SIZE: Limit =
        Limit::new("instructions in an entry once its calls are inlined", 1 << 21);
    pub(crate) const CONSTANT_SCALARS: Limit =
        Limit::new("scalars in a module's constants", 1 << 22);
    pub(crate) const GROUP_DECORATIONS: Limit =
        Limit::new("decorations in a module that has groups of them", 1 << 20);
    /// Past this many lines of files whose text a module lacks, errors have no line.
    pub(crate) const UNQUOTED_LINES: usize = 1 << 20;
    pub(crate) const LOCATION: Limit = Limit::new("as the number of a location", 255);
}
