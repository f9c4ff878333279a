//! Building with an earlier container as the base.

use dxpack::{ContainerBuilder, PartName as Name, verify};

use crate::inspect::*;

fn rebuilt(bitcode: &[u8], base: &[u8]) -> dxpack::Result<(Vec<u8>, Vec<Name>)> {
    let base = parse(base);
    let builder = ContainerBuilder::from_bitcode(bitcode)?.base(&base);
    Ok((builder.finish()?, builder.dropped_parts()?))
}

#[test]
fn the_same_bitcode_repairs_a_damaged_file() {
    for (name, bytes) in goldens() {
        let damaged = without(&flipped(&bytes, Name::SFI0, 0), &[Name::PSV0]);
        assert!(rebuilt(&bitcode(&bytes), &damaged) == Ok((bytes, vec![])), "{name}");
    }
}

#[test]
fn other_bitcode_drops_debug_parts_and_keeps_the_rest() {
    let base = with_part(&golden("cs_rootsig_embedded_debug"), Name::PRIV, b"mine");
    let base = with_part(&base, Name::STAT, b"reflection!!");
    let (bytes, dropped) = rebuilt(&bitcode(&golden("cs_empty_max_x")), &base).unwrap();
    assert_eq!(dropped, [Name::ILDB, Name::STAT, Name::ILDN, Name::HASH]);
    assert_eq!(names(&bytes), "SFI0 ISG1 OSG1 PSV0 RTS0 HASH DXIL PRIV");
    assert_eq!(part(&bytes, Name::RTS0), part(&base, Name::RTS0));
    assert_eq!(part(&bytes, Name::HASH), part(&golden("cs_empty_max_x"), Name::HASH));
    assert!(verify(&bytes).passed());
}

#[test]
fn a_library_keeps_its_subobjects_and_compiler_version() {
    let base = golden("lib_subobjects");
    let (bytes, dropped) = rebuilt(&bitcode(&golden("lib_empty")), &base).unwrap();
    let subobjects = |bytes| parse(bytes).runtime_data().unwrap().unwrap().subobjects;
    assert_eq!((subobjects(&bytes), dropped), (subobjects(&base), vec![]));
    assert_eq!(part(&bytes, Name::VERS), part(&base, Name::VERS));

    let dropped = rebuilt(&bitcode(&golden("vs_empty")), &base).unwrap().1;
    assert_eq!(dropped, [Name::VERS, Name::RDAT]);
}

#[test]
fn a_carried_root_signature_must_fit_the_new_shader() {
    let refused = rebuilt(&bitcode(&golden("cs_all_uav_kinds")), &golden("vs_rootsig_embedded"));
    assert_says(refused.unwrap_err(), "the base's root signature");
}

#[test]
fn repeated_and_misplaced_parts_are_put_right() {
    let bytes = with_part(&golden("cs_rootsig_embedded_debug"), Name::PRIV, b"mine");
    let base = reassembled(&bytes, |container| {
        let parts = container["parts"].as_array_mut().unwrap();
        parts.extend(parts.clone());
    });
    assert!(rebuilt(&bitcode(&bytes), &base.unwrap()).unwrap().0 == bytes);
}
