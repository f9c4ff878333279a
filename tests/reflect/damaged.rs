//! Damaged and hostile input gets an error that says where, and never a panic.

use dxpack::ir::Module;
use dxpack::{ErrorKind, PartName};

use crate::reflect::*;

fn show_all(file: &[u8]) -> bool {
    let Ok(reflection) = dxpack::reflect(file) else { return false };
    let _ = (reflection.to_string(), reflection.to_json(), reflection.to_rust());
    true
}

fn patched(mut part: Vec<u8>, at: usize, word: u32) -> Vec<u8> {
    part[at..at + 4].copy_from_slice(&word.to_le_bytes());
    part
}

/// A module with one constant buffer, whose variable is a `%struct.S0`. `fields` returns those of
/// each struct by its number.
fn module_with(structs: usize, fields: impl Fn(usize) -> Vec<String>) -> Vec<u8> {
    let mut text = String::from("target triple = \"dxil-ms-dx\"\n%cb = type { %struct.S0 }\n");
    let mut pairs = String::from("%cb undef, !{i32 4, !0}");
    for nth in 0..structs {
        text += &format!("%struct.S{nth} = type {{ {} }}\n", fields(nth).join(", "));
        pairs += &format!(", %struct.S{nth} undef, !{{i32 4{}}}", ", !0".repeat(fields(nth).len()));
    }
    text += &format!(
        "declare void @main()
        !dx.version = !{{!1}}
        !dx.valver = !{{!1}}
        !dx.shaderModel = !{{!2}}
        !dx.typeAnnotations = !{{!3}}
        !dx.entryPoints = !{{!4}}
        !0 = !{{i32 6, !\"inner\", i32 3, i32 0, i32 7, i32 9}}
        !1 = !{{i32 1, i32 6}}
        !2 = !{{!\"ps\", i32 6, i32 6}}
        !3 = !{{i32 0, {pairs}}}
        !4 = !{{void ()* @main, !\"main\", null, !{{null, null, !{{!5}}, null}}, null}}
        !5 = !{{i32 0, %cb* undef, !\"cb\", i32 0, i32 0, i32 1, i32 4, null}}"
    );
    Module::from_text(&text).unwrap().to_bitcode().unwrap()
}

#[test]
fn a_struct_that_holds_itself_is_named() {
    let recursive = module_with(2, |nth| vec![format!("[2 x %struct.S{}]", 1 - nth)]);
    let error = dxpack::reflect(&recursive).unwrap_err();
    assert_says(&error, "CBV \"cb\" at b0, space 0: variable \"inner\"");
    assert_says(&error, "or within itself");

    let rdef = patched(fxc::rdef(), fxc::MEMBER_TYPE, fxc::STRUCT_TYPE);
    let error = dxpack::reflect(&fxc::container(Some(&rdef))).unwrap_err();
    assert_says(&error, "RDEF: buffer 0: variable 1: member \"color\"");
    assert_says(&error, "or within itself");
}

#[test]
fn a_type_that_doubles_at_each_level_stops_at_a_limit() {
    let doubling = |levels| {
        let inner =
            move |nth| if nth < levels { format!("%struct.S{}", nth + 1) } else { "float".into() };
        dxpack::reflect(&module_with(levels + 1, |nth| vec![inner(nth); 2]))
    };
    assert_eq!(doubling(7).unwrap().shaders[0].buffers[0].variables[0].ty.columns, 256);
    assert_eq!(doubling(50).unwrap_err().kind(), ErrorKind::LimitExceeded);
}

#[test]
fn a_damaged_part_is_named() {
    let container = sample("lib_tracing.dxil");
    for name in [PartName::STAT, PartName::RDAT] {
        let part = parse(&container).part(name).unwrap();
        let cut = with_part(&container, name, &part[..part.len() / 2]);
        assert_refused(dxpack::reflect(&cut), &format!("{name}: "));
    }
    let other = golden("lib_resource_flags");
    let mixed = with_part(&container, PartName::RDAT, parse(&other).part(PartName::RDAT).unwrap());
    assert_refused(dxpack::reflect(&mixed), "come from different libraries");

    let endless = patched(fxc::rdef(), fxc::BUFFER_COUNT, u32::MAX);
    assert_refused(dxpack::reflect(&fxc::container(Some(&endless))), "RDEF: buffer 1: ");
    assert_refused(dxpack::reflect(&sample("ps_material.refl")[..100]), "runs past the end");
    assert_refused(dxpack::reflect(&sample("ps_material.hlsl")), "this is HLSL source");
}

#[test]
fn no_changed_byte_makes_a_panic() {
    let files = [fxc::container(Some(&fxc::rdef())), sample("lib_tracing.refl")];
    for (file, step) in files.into_iter().zip([1, 13]) {
        let mut accepted = 0;
        for at in (0..file.len()).step_by(step) {
            for flip in [0x01, 0xFF] {
                let mut changed = file.clone();
                changed[at] ^= flip;
                accepted += usize::from(show_all(&changed));
            }
        }
        assert!(accepted > 50, "too few changes reach the printers");
    }
}
