//! The root-signature language: spellings, errors and where they are reported.

use dxpack::root_signature::*;

use crate::root_signature::{assert_all_refused, assert_refused, compiled};

#[test]
fn keywords_take_any_letter_case_and_registers_do_not() {
    assert_eq!(
        compiled("descriptortable(srv(t0, NUMDESCRIPTORS=Unbounded, Flags=data_volatile))"),
        compiled("DescriptorTable(SRV(t0, numDescriptors=unbounded, flags=DATA_VOLATILE))"),
    );
    assert_all_refused(&[("CBV(B0)", "with a lower-case letter")]);
}

#[test]
fn dxcs_leniencies_are_kept() {
    for text in ["CBV(b1),", "CBV(b01, flags=+0, space=00)", "CBV(b1_anything)", " CBV ( b1 ) "] {
        assert_eq!(compiled(text), compiled("CBV(b1)"), "{text}");
    }
}

#[test]
fn bare_text_may_have_comments_line_ends_and_a_byte_order_mark() {
    let text = "\u{FEFF}// per draw\r\nCBV(b0),\t/* shared */\r\nSRV(t0) // last\r\n";
    assert_eq!(compiled(text), compiled("CBV(b0), SRV(t0)"));
}

#[test]
fn errors_are_named() {
    assert_all_refused(&[
        ("CBV(b0) SRV(t0)", "expected `,`, found `SRV`"),
        ("CBV(b0),, SRV(t0)", "expected a root-signature element, found `,`"),
        ("CBV(b0,)", "expected an argument of CBV, found `)`"),
        ("CBV(b0", "found the end of the text"),
        ("CBV(t0)", "expected a CBV register, found `t0`"),
        ("CBV(b4294967296)", "write b0 to b4294967295"),
        ("CBV(b0, b1)", "the register is given twice"),
        ("CBV(space=1)", "CBV has no register"),
        ("CBV(b0, space=1, space=1)", "space is given twice"),
        ("CBV(b0, space=0x10)", "found `0x10`"),
        ("CBV(b0, space=-0)", "expected a whole number"),
        ("CBV(b0, numDescriptors=1)", "expected an argument of CBV"),
        ("CBV(b0, flags=2)", "write 0 alone"),
        ("CBV(b0, flags=0 | DATA_STATIC)", "found `|`"),
        ("CBV(b0, flags=DESCRIPTORS_VOLATILE)", "expected a flag"),
        ("RootConstants(b0)", "add num32BitConstants=N"),
        ("RootFlags(0), RootFlags(0)", "RootFlags is given twice"),
        ("Sampler(s0)", "expected a root-signature element"),
        ("DescriptorTable()", "expected a descriptor range"),
        ("DescriptorTable(SRV(t0, visibility=SHADER_VISIBILITY_ALL))", "an argument of SRV"),
        ("StaticSampler(s0, filter=ANISOTROPIC)", "write FILTER_ followed by"),
        ("StaticSampler(s0, flags=0)", "version 1.1 cannot express flags on StaticSampler"),
        ("CBV(b0) /* open", "this comment never ends"),
        ("#define RS \"CBV(b0)\"", "--define"),
    ]);
    let old = RootSignature::from_text("CBV(b0, flags=0)", Version::V1_0);
    assert_refused(old, "version 1.0 cannot express flags on CBV");
}

#[test]
fn floats_that_dxc_refuses_are_refused() {
    for float in [
        "inf",
        "nan",
        ".",
        "1e",
        "1.5.2",
        "0x1p3",
        "4294967296",
        "-2147483649",
        "3.4028235e38",
        "1e-400",
    ] {
        assert_all_refused(&[(&format!("StaticSampler(s0, maxLOD={float})"), "fits a float")]);
    }
}

#[test]
fn an_error_points_at_its_line_and_column() {
    for (text, line, column, piece) in [
        ("CBV(b0),\r\n/* é */ SRV(t0, spcae=1)", 2, 17, "spcae"),
        ("CBV(b0),\n  DescriptorTable(SRV(t0),\n    CBV(b0))", 3, 5, "CBV(b0)"),
    ] {
        let error = RootSignature::from_text(text, Version::V1_1).unwrap_err();
        let span = error.span().unwrap();
        assert_eq!((span.line, span.column, &text[span.bytes.clone()]), (line, column, piece));
    }
}

#[test]
fn printed_text_leaves_defaults_out() {
    let text = "RootFlags(ALLOW_STREAM_OUTPUT),
RootConstants(b0, num32BitConstants=2),
DescriptorTable(
    SRV(t0, numDescriptors=unbounded, space=1),
    UAV(u0, offset=0, flags=DATA_VOLATILE),
    visibility=SHADER_VISIBILITY_PIXEL),
StaticSampler(s0),
StaticSampler(s1, mipLODBias=-0.0, minLOD=3.402823466e38, maxLOD=0.1)";
    assert_eq!(compiled(text).to_text().unwrap(), text);
}

#[test]
fn a_value_with_no_spelling_is_not_printed_as_another() {
    let sampler = StaticSampler::new(0).with_lod_range(0.0, f32::INFINITY);
    let signature = RootSignature::default().with_static_sampler(sampler);
    assert_refused(signature.to_text(), "cannot spell maxLOD=inf");
}
