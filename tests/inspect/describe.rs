//! The tables of `dump`, and `diff`.

use dxpack::{Editor, PartName as Name};

use crate::inspect::*;

fn differences(left: &[u8], right: &[u8]) -> Vec<String> {
    dxpack::diff(&parse(left), &parse(right)).iter().map(ToString::to_string).collect()
}

#[test]
fn tables_show_what_each_kind_of_shader_has() {
    for (shader, line) in [
        ("cs_doubles_basic", "Features: DOUBLES"),
        ("cs_rootsig_embedded_debug", "u0..       0      UavTyped"),
        ("hs_isoline", "SV_TessFactor  1      1         w     f32   LineDetailTessFactor"),
        ("ms_payload_view_id", "Primitive outputs"),
        ("lib_subobjects", "fuzzy  Procedural  on_hit       on_any   on_box"),
        ("lib_node_coalescing", "Node batch (Coalescing launch)"),
    ] {
        assert_says(parse(&golden(shader)), line);
    }
    assert_says(parse(&with_part(&golden("vs_empty"), Name::PSV0, b"")), "Damaged part PSV0");
}

#[test]
fn a_shader_model_5_signature_is_shown_and_kept() {
    let signature = [&words(&[1, 8, 32, 2, 0, 3, 1, 0x0303])[..], b"UV\0\xAB"].concat();
    let editor = Editor::new().with_part(Name::ISGN, signature);
    let bytes = editor.with_part(Name::SHEX, words(&[0x50, 2])).finish().unwrap();
    assert_says(parse(&bytes), "Shader: pixel, shader model 5.0");
    assert_says(parse(&bytes), "UV        2      1         xy    f32");
    assert_eq!(with_field(&bytes, "ISGN", "/rows/0/semantic", "UV"), bytes);
}

#[test]
fn a_difference_is_one_field() {
    let bytes = golden("vs_rootsig_embedded");
    let add_view_id =
        |container: &mut Value| fields(container, "PSV0")["uses_view_id"] = true.into();
    assert_eq!(differences(&bytes, &bytes), [""; 0]);
    for (other, expected) in [
        (with_field(&bytes, "PSV0", "/bindings/1/space", 4), "PSV0 bindings[1].space: 3 -> 4"),
        (reassembled(&bytes, add_view_id).unwrap(), "PSV0 uses_view_id: false -> true"),
        (without(&bytes, &[Name::HASH]), "HASH: 20 bytes -> (none)"),
        (
            parse(&bytes).signed_without_validation(DigestKind::Bypass),
            "container digest: retail -> bypass",
        ),
    ] {
        assert_eq!(differences(&bytes, &other), [expected]);
    }
}
