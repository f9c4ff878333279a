//! The numbers of bitcode's blocks and records, for the reader and the writer alike.

/// Declares a module of constants.
macro_rules! codes {
    ($($module:ident { $($name:ident = $code:literal,)+ })+) => {$(
        pub(super) mod $module {
            $(pub(in crate::ir) const $name: u64 = $code;)+
        }
    )+};
}

codes! {
    block {
        MODULE = 8,
        ATTRIBUTE_LISTS = 9,
        ATTRIBUTE_GROUPS = 10,
        CONSTANTS = 11,
        FUNCTION = 12,
        IDENTIFICATION = 13,
        SYMBOL_TABLE = 14,
        METADATA = 15,
        ATTACHMENTS = 16,
        TYPES = 17,
        STRING_TABLE = 23,
    }
    module {
        VERSION = 1,
        TRIPLE = 2,
        DATA_LAYOUT = 3,
        ASSEMBLY = 4,
        SECTION_NAME = 5,
        GLOBAL = 7,
        FUNCTION = 8,
        OLD_ALIAS = 9,
        COMDAT = 12,
        ALIAS = 14,
        INDIRECT_FUNCTION = 15,
    }
    attribute {
        LIST = 2,
        GROUP = 3,
        // The slot of the function itself.
        FUNCTION_SLOT = 0xFFFF_FFFF,
        // The forms that an attribute in a group takes.
        FLAG = 0,
        NUMBER = 1,
        KEY = 3,
        KEY_AND_VALUE = 4,
    }
    types {
        COUNT = 1,
        VOID = 2,
        FLOAT = 3,
        DOUBLE = 4,
        LABEL = 5,
        OPAQUE = 6,
        INTEGER = 7,
        POINTER = 8,
        HALF = 10,
        ARRAY = 11,
        VECTOR = 12,
        METADATA = 16,
        LITERAL_STRUCT = 18,
        STRUCT_NAME = 19,
        NAMED_STRUCT = 20,
        FUNCTION = 21,
    }
    constant {
        SET_TYPE = 1,
        NULL = 2,
        UNDEF = 3,
        INTEGER = 4,
        WIDE_INTEGER = 5,
        FLOAT = 6,
        AGGREGATE = 7,
        STRING = 8,
        C_STRING = 9,
        BINARY = 10,
        CAST = 11,
        GEP = 12,
        SELECT = 13,
        EXTRACT_ELEMENT = 14,
        INSERT_ELEMENT = 15,
        SHUFFLE = 16,
        COMPARE = 17,
        RESIZING_SHUFFLE = 19,
        IN_BOUNDS_GEP = 20,
        DATA = 22,
    }
    metadata {
        STRING = 1,
        VALUE = 2,
        TUPLE = 3,
        NAME = 4,
        DISTINCT_TUPLE = 5,
        KIND = 6,
        LOCATION = 7,
        NAMED_NODES = 10,
        ATTACHMENT = 11,
        STRINGS = 35,
        GLOBAL_ATTACHMENT = 36,
        INDEX_OFFSET = 38,
        INDEX = 39,
    }
    symbol {
        VALUE = 1,
        BLOCK = 2,
    }
    function {
        BLOCK_COUNT = 1,
        BINARY = 2,
        CAST = 3,
        EXTRACT_ELEMENT = 6,
        INSERT_ELEMENT = 7,
        SHUFFLE = 8,
        OLD_COMPARE = 9,
        RETURN = 10,
        BRANCH = 11,
        SWITCH = 12,
        UNREACHABLE = 15,
        PHI = 16,
        ALLOCA = 19,
        LOAD = 20,
        EXTRACT_VALUE = 26,
        INSERT_VALUE = 27,
        COMPARE = 28,
        SELECT = 29,
        SAME_LOCATION = 33,
        CALL = 34,
        LOCATION = 35,
        FENCE = 36,
        OLD_COMPARE_EXCHANGE = 37,
        ATOMIC_RMW = 38,
        ATOMIC_LOAD = 41,
        GEP = 43,
        STORE = 44,
        ATOMIC_STORE = 45,
        COMPARE_EXCHANGE = 46,
    }
    // Bits which say that a record names the type pointed to, not the pointer.
    explicit_type {
        GLOBAL = 0x2,
        ALLOCA = 0x40,
        CALL = 0x8000,
    }
}

/// Where the record of a debug-information node refers to other nodes.
#[derive(Clone, Copy)]
pub(super) struct DebugShape {
    references: &'static [usize],
    /// Every field from here on is a reference too.
    references_from: usize,
}

impl DebugShape {
    /// A location's scope cannot be null, so it alone is not stored plus one.
    pub(super) const LOCATION_SCOPE: usize = 3;

    pub(super) fn of(code: u64) -> Option<Self> {
        let at = |references| Self { references, references_from: usize::MAX };
        let from = |references_from| Self { references: &[], references_from };
        Some(match code {
            metadata::LOCATION => at(&[3, 4]),
            12 => from(3),                                  // GenericDINode
            13 | 29 => at(&[]),                             // DISubrange, DIExpression
            14 | 15 | 19 => at(&[2]), // DIEnumerator, DIBasicType, DISubroutineType
            16 | 22 | 23 | 25 => at(&[1, 2]), // DIFile, DILexicalBlock(File), DITemplateType
            17 => at(&[2, 3, 5, 6, 11]), // DIDerivedType
            18 => at(&[2, 3, 5, 6, 11, 13, 14, 15]), // DICompositeType
            20 => at(&[2, 3, 5, 7, 9, 10, 11, 12, 13]), // DICompileUnit
            21 => at(&[1, 2, 3, 4, 6, 10, 15, 16, 17, 18]), // DISubprogram
            24 => at(&[1, 2, 3]),     // DINamespace
            26 => at(&[2, 3, 4]),     // DITemplateValueParameter
            27 => at(&[1, 2, 3, 4, 6, 9, 10]), // DIGlobalVariable
            28 => at(&[2, 3, 4, 6]),  // DILocalVariable
            30 => at(&[1, 2, 4, 5, 7]), // DIObjCProperty
            31 => at(&[2, 3, 5]),     // DIImportedEntity
            32 => from(1),            // DIModule
            _ => return None,
        })
    }

    pub(super) fn is_reference(self, field: usize) -> bool {
        field >= self.references_from || self.references.contains(&field)
    }
}
