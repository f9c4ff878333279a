//! Root signatures in the string macros of an HLSL file.

use dxpack::ErrorKind;
use dxpack::root_signature::{RootSignature, Version};

use crate::{assert_refused, compiled};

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
        ("#define S(x) #x\n#define RS S(CBV(b0))", "the macro S takes arguments"),
        ("#ifdef A\n#define RS \"\"\n#endif", "does not define the macro RS"),
        ("#define RS RS", "refers to itself"),
        ("#define RS \"CBV(b0)\n\"", "this string never ends"),
        ("#define RS \"CBV(b0),\tSRV(t0)\"", "a tab"),
        ("#if 1\n#define RS \"\"", "add #endif"),
    ] {
        assert_refused(from_macro(source), cause);
    }
}

#[test]
fn rival_definitions_under_an_undecided_condition_are_refused() {
    for condition in [
        "#if 1 > 2",
        "#ifdef __hlsl_dx_compiler",
        "#include \"options.hlsl\"\n#ifdef A",
        "#if 1 > 2\n#define A\n#endif\n#ifndef A",
    ] {
        let source = format!("{condition}\n#define RS \"\"\n#else\n#define RS \"CBV(b0)\"\n#endif");
        assert_refused(from_macro(&source), "different definitions");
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
