//! The names of the DWARF standard's constants, and of LLVM's flags on debug information.

use super::keywords::Keywords;

/// One family of constants.
pub(super) struct DwarfNames {
    pub(super) prefix: &'static str,
    pub(super) names: Keywords<u64>,
}

impl DwarfNames {
    pub(super) fn value(&self, word: &str) -> Option<u64> {
        self.names.value(word.strip_prefix(self.prefix)?)
    }
}

pub(super) const TAG_BASE_TYPE: u64 = 0x24;
pub(super) const TAG_TEMPLATE_VALUE_PARAMETER: u64 = 0x30;
pub(super) const TAG_AUTO_VARIABLE: u64 = 0x100;

pub(super) const OP_DEREF: u64 = 0x06;
pub(super) const OP_PLUS: u64 = 0x22;
pub(super) const OP_BIT_PIECE: u64 = 0x9D;

/// Those that LLVM 3.7 allows in an expression.
pub(super) const OPERATIONS: DwarfNames = DwarfNames {
    prefix: "DW_OP_",
    names: Keywords(&[(OP_DEREF, "deref"), (OP_PLUS, "plus"), (OP_BIT_PIECE, "bit_piece")]),
};

/// The two lowest bits are one field, so `Public` must be tried before its halves.
#[rustfmt::skip]
pub(super) const FLAGS: DwarfNames = DwarfNames { prefix: "DIFlag", names: Keywords(&[
    (3, "Public"), (1, "Private"), (2, "Protected"), (1 << 2, "FwdDecl"), (1 << 3, "AppleBlock"),
    (1 << 4, "BlockByrefStruct"), (1 << 5, "Virtual"), (1 << 6, "Artificial"), (1 << 7, "Explicit"),
    (1 << 8, "Prototyped"), (1 << 9, "ObjcClassComplete"), (1 << 10, "ObjectPointer"),
    (1 << 11, "Vector"), (1 << 12, "StaticMember"), (1 << 13, "LValueReference"),
    (1 << 14, "RValueReference"),
]) };

#[rustfmt::skip]
pub(super) const TAGS: DwarfNames = DwarfNames { prefix: "DW_TAG_", names: Keywords(&[
    (0x01, "array_type"), (0x02, "class_type"), (0x03, "entry_point"), (0x04, "enumeration_type"),
    (0x05, "formal_parameter"), (0x08, "imported_declaration"), (0x0A, "label"),
    (0x0B, "lexical_block"), (0x0D, "member"), (0x0F, "pointer_type"), (0x10, "reference_type"),
    (0x11, "compile_unit"), (0x12, "string_type"), (0x13, "structure_type"),
    (0x15, "subroutine_type"), (0x16, "typedef"), (0x17, "union_type"),
    (0x18, "unspecified_parameters"), (0x19, "variant"), (0x1A, "common_block"),
    (0x1B, "common_inclusion"), (0x1C, "inheritance"), (0x1D, "inlined_subroutine"),
    (0x1E, "module"), (0x1F, "ptr_to_member_type"), (0x20, "set_type"), (0x21, "subrange_type"),
    (0x22, "with_stmt"), (0x23, "access_declaration"), (0x24, "base_type"), (0x25, "catch_block"),
    (0x26, "const_type"), (0x27, "constant"), (0x28, "enumerator"), (0x29, "file_type"),
    (0x2A, "friend"), (0x2B, "namelist"), (0x2C, "namelist_item"), (0x2D, "packed_type"),
    (0x2E, "subprogram"), (0x2F, "template_type_parameter"), (0x30, "template_value_parameter"),
    (0x31, "thrown_type"), (0x32, "try_block"), (0x33, "variant_part"), (0x34, "variable"),
    (0x35, "volatile_type"), (0x36, "dwarf_procedure"), (0x37, "restrict_type"),
    (0x38, "interface_type"), (0x39, "namespace"), (0x3A, "imported_module"),
    (0x3B, "unspecified_type"), (0x3C, "partial_unit"), (0x3D, "imported_unit"),
    (0x3F, "condition"), (0x40, "shared_type"), (0x41, "type_unit"),
    (0x42, "rvalue_reference_type"), (0x43, "template_alias"), (0x100, "auto_variable"),
    (0x101, "arg_variable"), (0x44, "coarray_type"), (0x45, "generic_subrange"),
    (0x46, "dynamic_type"), (0x4081, "MIPS_loop"), (0x4101, "format_label"),
    (0x4102, "function_template"), (0x4103, "class_template"),
    (0x4106, "GNU_template_template_param"), (0x4107, "GNU_template_parameter_pack"),
    (0x4108, "GNU_formal_parameter_pack"), (0x4200, "APPLE_property"),
]) };

#[rustfmt::skip]
pub(super) const LANGUAGES: DwarfNames = DwarfNames { prefix: "DW_LANG_", names: Keywords(&[
    (0x01, "C89"), (0x02, "C"), (0x03, "Ada83"), (0x04, "C_plus_plus"), (0x05, "Cobol74"),
    (0x06, "Cobol85"), (0x07, "Fortran77"), (0x08, "Fortran90"), (0x09, "Pascal83"),
    (0x0A, "Modula2"), (0x0B, "Java"), (0x0C, "C99"), (0x0D, "Ada95"), (0x0E, "Fortran95"),
    (0x0F, "PLI"), (0x10, "ObjC"), (0x11, "ObjC_plus_plus"), (0x12, "UPC"), (0x13, "D"),
    (0x14, "Python"), (0x15, "OpenCL"), (0x16, "Go"), (0x17, "Modula3"), (0x18, "Haskell"),
    (0x19, "C_plus_plus_03"), (0x1A, "C_plus_plus_11"), (0x1B, "OCaml"), (0x1C, "Rust"),
    (0x1D, "C11"), (0x1E, "Swift"), (0x1F, "Julia"), (0x20, "Dylan"), (0x21, "C_plus_plus_14"),
    (0x22, "Fortran03"), (0x23, "Fortran08"), (0x8001, "Mips_Assembler"),
]) };

#[rustfmt::skip]
pub(super) const ENCODINGS: DwarfNames = DwarfNames { prefix: "DW_ATE_", names: Keywords(&[
    (0x01, "address"), (0x02, "boolean"), (0x03, "complex_float"), (0x04, "float"),
    (0x05, "signed"), (0x06, "signed_char"), (0x07, "unsigned"), (0x08, "unsigned_char"),
    (0x09, "imaginary_float"), (0x0A, "packed_decimal"), (0x0B, "numeric_string"), (0x0C, "edited"),
    (0x0D, "signed_fixed"), (0x0E, "unsigned_fixed"), (0x0F, "decimal_float"), (0x10, "UTF"),
]) };

#[rustfmt::skip]
pub(super) const VIRTUALITIES: DwarfNames = DwarfNames { prefix: "DW_VIRTUALITY_", names: Keywords(&[
    (0x00, "none"), (0x01, "virtual"), (0x02, "pure_virtual"),
]) };
