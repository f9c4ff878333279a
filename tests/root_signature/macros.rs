//! Root signatures in the string macros of an HLSL file.

use dxpack::ErrorKind;
use dxpack::root_signature::{RootSignature, Version};

use crate::root_signature::{assert_refused, compiled};

fn from_macro(source: &str) -> dxpack::Result<RootSignature> {
    RootSignature::from_hlsl(source, "RS", Version::V1_1)
}

/// DXC compiles each of these to `CBV(b0), SRV(t1)`.
pub const SAME_SIGNATURE: &[&str] = &[
    "#define RS \"CBV(b0), \" \\\r\n  \"SRV(t1)\"\r\n",
    "\u{FEFF}#define RS \"CBV(b0), \" \\  \n \"SRV(t1)\"",
    "/* #define RS \"\"\n*/ # define RS /* a\nb */ \"CBV(b0),\" \"SRV(t1)\" // \"UAV(u0)\"",
    "#define RS \"CBV(b0), SRV(t1)\"\n// #define RS \"\" \\\n#define RS \"\"\n#define RS2 \"\"",
    "#define RS VIEWS \"SRV(t\" SLOT \")\"\n#define VIEWS \"CBV(b0),\"\n#define SLOT 1",
    "#define RS CBV(b0), SRV(t1)",
    "#define RS \"\"\n#undef RS\n#define RS \"CBV(b0), SRV(t1)\"",
    "#ifndef GUARD\n#define GUARD\n#define RS \"CBV(b0), SRV(t1)\"\n#endif",
    "#if 0\n#define RS \"\"\n#elif 1\n#define RS \"CBV(b0), SRV(t1)\"\n#else\n#define RS \"\"\n#endif",
    "static const int quote = '\"'; string s = \"/*\";\n#define RS \"CBV(b0), SRV(t1)\"",
    "#ifdef __XBOX\n#define RS \"\"\n#else\n#define RS \"CBV(b0), SRV(t1)\"\n#endif",
    "#define ON 1\n#define RS \"\"\n#if !ON\n#elif defined(ON)\n#define RS \"CBV(b0), SRV(t1)\"\n#endif",
    "#define N 1\n#ifndef N\n#if 1\n#define N 2\n#endif\n#endif\n#define RS \"CBV(b0), SRV(t\" N \")\"",
    "#define S(x) #x\n#define RS S(CBV(b0)) \",\" S(  SRV( t1 )  )",
    "#define CAT(a, b) a##b\n#define RS CBV(CAT(b, 0)), CAT(, SRV)(CAT(t1, ))CAT(,)",
    "#define S(...) #__VA_ARGS__\n#define X(...) S(__VA_ARGS__)\n#define N t1\n#define RS X(CBV(b0), SRV(N))",
    "#define LIST(first, ...) first , ## __VA_ARGS__\n#define RS LIST(LIST(CBV(b0)), SRV(t1))",
    "#define ALL(items...) items\n#define RS ALL(CBV(b0), SRV(t1))",
    "#define CBV(r) CBV(b##r)\n#define SRV SRV\n#define RS CBV(0), SRV(t1)",
    "#define ID(x) x\n#define CALL ID\n#define RS CALL(CALL(CBV))(b0), ID(ID(SRV))(t1)",
    "#define N 5\n#define t1N t1\n#define CAT(a, b) a##b\n#define RS CBV(b0), SRV(CAT(t1, N))",
    "#define NONE()\n#define EMPTY\n#define RS NONE() \"CBV(b\" EMPTY 0 \"), SRV(t\" NONE( ) \"1)\"",
    "#define RS \"CBV(b\" __COUNTER__ \"), SRV(t\" __COUNTER__ \")\"",
    "#define NEXT __COUNTER__\nint a = NEXT;\n#define RS \"CBV(b0), SRV(t\" NEXT \")\"",
    "#define LEAD(a, b) a b\n#define ID(x) x\n#define RS CBV(b0), SRV(ID(t)LEAD(, 1))",
    "#define LIST(first, ...) first , ## __VA_ARGS__\n#define RS LIST(CBV(b0),) SRV(t1)",
    "#line 1\n#define RS \"CBV(b0), SRV(t\" __LINE__ \")\"",
    "#if 0\nit's /* no comment\n#bogus\n#if 1 +\n#endif\n#endif\n#\n#pragma anything\n#define RS \"CBV(b0), SRV(t1)\"",
    "#if __HLSL_VERSION >= 2018\n#define RS \"\"\n#if 1\n#define RS \"CBV(b0), SRV(t1)\"\n#endif\n#endif",
];

#[test]
fn a_macro_is_read_as_the_preprocessor_does() {
    for source in SAME_SIGNATURE {
        assert_eq!(from_macro(source), Ok(compiled("CBV(b0), SRV(t1)")), "{source}");
    }
}

/// DXC refuses these, though its preprocessor joins their lines.
#[test]
fn a_line_may_be_continued_anywhere() {
    for source in ["#define RS \"CBV(\\\nb0)\"", "#define RS \"CBV(\" \\\n\"b0)\""] {
        assert_eq!(from_macro(source), Ok(compiled("CBV(b0)")), "{source}");
    }
}

#[test]
fn what_cannot_be_expanded_is_named() {
    for (source, cause) in [
        ("#define ROOT \"CBV(b0)\"", "its string macros include ROOT"),
        ("#include \"common.hlsl\"\n#define RS COMMON \"CBV(b0)\"", "COMMON is not a macro"),
        ("#define S(x) #x\n#define RS S", "the macro S takes arguments"),
        ("#define RS(x) #x", "the macro RS takes arguments"),
        ("#define S(x) #x\n#define RS S(a, b)", "has 1 parameters, and is given 2"),
        ("#define S(x) #x\n#define RS S(a", "expected `)` to end the arguments"),
        ("#define S(x) #y", "expected a parameter after `#`"),
        ("#define S(x, x) x", "two parameters are named x"),
        ("#define S(x) x ##", "cannot start or end"),
        ("#define RS \"CBV(\" ## \"b0)\"", "is not one token"),
        ("#define RS \"CBV(b0),\" MORE", "if MORE is meant as a macro"),
        ("#define RS \"CBV(b\u{FFFD})\"", "not valid UTF-8"),
        ("#define RS __DATE__", "from run to run"),
        ("#error no target is set", "#error no target is set"),
        ("#defin RS \"\"", "found `defin`"),
        ("#if 1\n#else\n#elif 1\n#endif", "follows an #else"),
        ("#endif", "has no #if"),
        ("#if 1 / 0\n#endif", "divides by zero"),
        ("#if 1 +\n#endif", "expected a value after `+`"),
        ("#if 1.5\n#endif", "an integer"),
        ("#if F(1)\n#endif", "F is not a macro with parameters"),
        ("/* open", "never ends"),
        ("#ifdef A\n#define RS \"\"\n#endif", "does not define the macro RS"),
        ("#define RS RS", "refers to itself"),
        ("#define RS \"CBV(b0)\n\"", "this string never ends"),
        ("#define RS \"CBV(b0),\tSRV(t0)\"", "a tab"),
        ("#if 1\n#define RS \"\"", "add #endif"),
    ] {
        assert_refused(from_macro(source), cause);
    }
}

/// DXC finds each of these true.
pub const TRUE_CONDITIONS: &[&str] = &[
    "1 + 2 * 3 == 7 && (1 + 2) * 3 == 9 && 7 - 2 - 1 == 4",
    "-7 / 2 == -3 && -7 % 2 == -1 && -8 >> 1 == -4",
    "-1 > 0u && -1 < 0 && ~0 == -1 && ~0u == 0xFFFFFFFFFFFFFFFF",
    "1 << 40 > 1 << 31 && 010 == 8 && 0x1F == 31 && 0b101 == 5 && 10UL == 10ll",
    "(6 & 3 | 8 ^ 1) == 11 && 1 < 2 == 1",
    "(0 ? 1 : 2 ? 3 : 4) == 3 && (1 ? -1 : 0u) > 0",
    "(1 || 1 / 0) && !(0 && 1 / 0) && (1 ? 1 : 1 / 0)",
    "true && !false && !UNKNOWN && UNKNOWN == 0",
    "'A' == 65 && '\\n' == 10 && '\\x41' == '\\101'",
    "defined TWO && defined(TWICE) && !defined(UNKNOWN) && TWICE(TWO) == 4",
    "defined(__hlsl_dx_compiler) && __HLSL_VERSION == 2021 && __DXC_VERSION_MINOR >= 9",
    "__SHADER_TARGET_MAJOR == 0 && __SHADER_TARGET_STAGE == 16 && __SHADER_STAGE_MESH == 13",
    "!defined(__cplusplus) && !defined(__spirv__) && !defined(__HLSL_ENABLE_16_BIT)",
    "__LINE__ == 3 && defined(__has_include) && !__has_include(\"missing.h\")",
];

/// Defines `RS` as `CBV(b1)` if the condition holds, and as `CBV(b0)` if not.
pub fn under_condition(condition: &str) -> String {
    format!(
        "#define TWO 2\n#define TWICE(x) ((x) * 2)\n#if {condition}\n\
         #define RS \"CBV(b1)\"\n#else\n#define RS \"CBV(b0)\"\n#endif"
    )
}

#[test]
fn conditions_are_decided_as_in_c() {
    for condition in TRUE_CONDITIONS {
        assert_eq!(from_macro(&under_condition(condition)), Ok(compiled("CBV(b1)")), "{condition}");
        let negated = under_condition(&format!("!({condition})"));
        assert_eq!(from_macro(&negated), Ok(compiled("CBV(b0)")), "{condition}");
    }
}

#[test]
fn without_a_resolver_only_what_may_depend_on_an_include_is_refused() {
    let rivals = "#define RS \"\"\n#else\n#define RS \"CBV(b0)\"\n#endif";
    for condition in ["#ifdef A", "#ifndef A", "#if A > 2", "#if HAS(A)"] {
        let source = format!("#include \"options.hlsl\"\n{condition}\n{rivals}");
        assert_refused(from_macro(&source), "different definitions");
    }
    let guarded = "#include \"a.hlsl\"\n#ifndef GUARD\n#define RS \"CBV(b0)\"\n#endif";
    assert_eq!(from_macro(guarded), Ok(compiled("CBV(b0)")));
}

#[test]
fn deep_nesting_hits_a_limit() {
    let (open, close) = ("F(".repeat(200), ")".repeat(200));
    for source in [
        format!("#define F(x) x\n#define RS {open}{close}"),
        under_condition(&"(".repeat(10_000)),
        under_condition(&"-".repeat(10_000).replace('-', "- ")),
        under_condition(&"0 ? 0 : ".repeat(10_000)),
    ] {
        assert_eq!(from_macro(&source).unwrap_err().kind(), ErrorKind::LimitExceeded);
    }
}

#[test]
fn an_error_points_into_the_macro_that_holds_it() {
    let source = "#define MORE \"UAV(u0), \" \\\r\n  \"SRV(b0)\"\r\n#define RS \"CBV(b0),\" MORE";
    let error = from_macro(source).unwrap_err();
    let span = error.span().unwrap();
    assert_eq!((span.line, span.column, &source[span.bytes.clone()]), (2, 8, "b0"));
}

#[test]
fn macros_that_double_at_each_level_hit_a_limit() {
    let mut source = String::from("#define M0 \" \"\n#define RS M50\n");
    source.extend((0..50).map(|level| format!("#define M{} M{level} M{level}\n", level + 1)));
    assert_eq!(from_macro(&source).unwrap_err().kind(), ErrorKind::LimitExceeded);
}

#[test]
fn only_an_identifier_names_a_printed_macro() {
    assert_refused(compiled("CBV(b0)").to_hlsl("A\n#error"), "cannot name a macro");
}
