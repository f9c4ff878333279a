//! The words that the front end knows, as symbols that exist before any source is read.

use crate::support::symbol::Symbol;

macro_rules! words {
    ($($name:ident = $text:literal,)*) => {
        pub(super) const PREDEFINED: &[&str] = &[$($text),*];

        #[allow(non_camel_case_types, clippy::upper_case_acronyms, reason = "they name constants")]
        enum Position { $($name),* }

        $(
            #[allow(dead_code, reason = "some words are only reserved")]
            pub(super) const $name: Symbol = Symbol::from_index(Position::$name as u32);
        )*
    };
}

words! {
    // C++'s keywords that HLSL reserves and gives no meaning.
    ASM = "asm", CATCH = "catch", CHAR = "char", CONST_CAST = "const_cast", DELETE = "delete",
    DYNAMIC_CAST = "dynamic_cast", EXPLICIT = "explicit", FRIEND = "friend", GOTO = "goto",
    LONG = "long", MUTABLE = "mutable", NEW = "new", PRIVATE = "private", PROTECTED = "protected",
    PUBLIC = "public", REINTERPRET_CAST = "reinterpret_cast", SHORT = "short", SIGNED = "signed",
    STATIC_CAST = "static_cast", THROW = "throw", TRY = "try", TYPEID = "typeid", UNION = "union",
    VIRTUAL = "virtual",
    // Keywords.
    AUTO = "auto", BREAK = "break", CASE = "case", CBUFFER = "cbuffer", CENTROID = "centroid",
    CLASS = "class", COLUMN_MAJOR = "column_major", CONST = "const", CONTINUE = "continue",
    DECLTYPE = "__decltype", DEFAULT = "default", DISCARD = "discard", DO = "do", ELSE = "else",
    ENUM = "enum", EXPORT = "export", EXTERN = "extern", FALSE = "false", FOR = "for",
    GROUPSHARED = "groupshared", IF = "if", IN = "in", INLINE = "inline", INOUT = "inout",
    INTERFACE = "interface", LINE = "line", LINEADJ = "lineadj", LINEAR = "linear",
    NAMESPACE = "namespace", NOINTERPOLATION = "nointerpolation", NOPERSPECTIVE = "noperspective",
    OPERATOR = "operator", OUT = "out", PACKOFFSET = "packoffset", POINT = "point",
    REGISTER = "register", RETURN = "return", ROW_MAJOR = "row_major",
    SAMPLER_STATE = "sampler_state", SHARED = "shared", SIZEOF = "sizeof", SNORM = "snorm",
    STATIC = "static", STATIC_ASSERT = "_Static_assert", STRUCT = "struct", SWITCH = "switch",
    TBUFFER = "tbuffer", TECHNIQUE = "technique", TECHNIQUE_CAPITAL = "Technique",
    TECHNIQUE_10 = "technique10", TECHNIQUE_11 = "technique11", TEMPLATE = "template",
    THIS = "this", TRIANGLE = "triangle", TRIANGLEADJ = "triangleadj", TRUE = "true",
    TYPEDEF = "typedef", TYPENAME = "typename", UNIFORM = "uniform", UNORM = "unorm",
    UNSIGNED = "unsigned", USING = "using", VOLATILE = "volatile", WHILE = "while",
    // Modifiers that can be names too.
    CENTER = "center", GLOBALLYCOHERENT = "globallycoherent", INDICES = "indices",
    PAYLOAD = "payload", PRECISE = "precise", PRIMITIVES = "primitives",
    REORDERCOHERENT = "reordercoherent", SAMPLE = "sample", VERTICES = "vertices",
    // Names that have a meaning somewhere.
    DX = "dx", EMPTY = "", HIT_OBJECT = "HitObject", INT = "int", IS_SAME = "__is_same",
    LENGTH = "Length", MATRIX = "matrix", MIPS = "mips", READ = "read",
    RESOURCE_HEAP = "ResourceDescriptorHeap", SAMPLER_HEAP = "SamplerDescriptorHeap",
    STRING = "string", VECTOR = "vector", VOID = "void", WRITE = "write",
    CALL_OPERATOR = "operator()", INDEX_OPERATOR = "operator[]",
}

pub(super) fn is_reserved(word: Symbol) -> bool {
    word <= VIRTUAL
}

pub(super) fn is_keyword(word: Symbol) -> bool {
    word <= WHILE
}
