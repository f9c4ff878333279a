//! The rules that a root signature must keep on its own.

use dxpack::root_signature::*;

use crate::root_signature::{assert_all_refused, assert_refused, compiled};

#[test]
fn registers_may_not_overlap_for_one_stage() {
    assert_all_refused(&[
        (
            "CBV(b0), RootConstants(b0, num32BitConstants=1)",
            "root parameter 1: b0 in space 0 overlaps root parameter 0",
        ),
        (
            "DescriptorTable(SRV(t4), SRV(t0, numDescriptors=5))",
            "range 1 of root parameter 0: t0 to t4 in space 0 overlaps range 0",
        ),
        (
            "DescriptorTable(Sampler(s1, numDescriptors=unbounded)), StaticSampler(s4294967295)",
            "which binds s1 and up in space 0",
        ),
        ("UAV(u0, visibility=SHADER_VISIBILITY_PIXEL), UAV(u0)", "overlaps"),
        ("UAV(u0), UAV(u0, visibility=SHADER_VISIBILITY_PIXEL)", "overlaps"),
    ]);
    let apart = compiled(
        "SRV(t0), UAV(u0), SRV(t0, space=1), DescriptorTable(SRV(t1, numDescriptors=4)), SRV(t5),
         CBV(b0, visibility=SHADER_VISIBILITY_PIXEL), CBV(b0, visibility=SHADER_VISIBILITY_VERTEX)",
    );
    assert_eq!(apart.check(), Ok(()));
}

#[test]
fn tables_and_flags_are_checked() {
    assert_all_refused(&[
        ("DescriptorTable(SRV(t0), Sampler(s0))", "cannot mix samplers"),
        ("DescriptorTable(Sampler(s0), CBV(b0))", "cannot mix samplers"),
        ("DescriptorTable(SRV(t0, numDescriptors=unbounded), UAV(u0))", "after an unbounded one"),
        (
            "DescriptorTable(SRV(t0, numDescriptors=2, offset=4294967294), UAV(u0))",
            "fills the table",
        ),
        ("DescriptorTable(SRV(t0, numDescriptors=3, offset=4294967294))", "overflow the table"),
        ("DescriptorTable(SRV(t4294967295, numDescriptors=2))", "overflow the register numbers"),
        ("DescriptorTable(SRV(t0, numDescriptors=0))", "numDescriptors is 0"),
        ("DescriptorTable(Sampler(s0, flags=DATA_VOLATILE))", "samplers have no data"),
        ("DescriptorTable(SRV(t0, flags=DATA_VOLATILE | DATA_STATIC))", "exclude each other"),
        (
            "DescriptorTable(SRV(t0, flags=DESCRIPTORS_VOLATILE | DATA_STATIC))",
            "exclude each other",
        ),
        ("CBV(b0, flags=DATA_VOLATILE | DATA_STATIC)", "exclude each other"),
        ("CBV(b0, space=4294967280)", "reserved for the system"),
    ]);
}

#[test]
fn sampler_values_are_checked() {
    assert_all_refused(&[
        ("StaticSampler(s0, mipLODBias=16)", "from -16 to 15.99"),
        ("StaticSampler(s0, mipLODBias=-16.01)", "mipLODBias is -16.01"),
        ("StaticSampler(s0, maxAnisotropy=17)", "from 0 to 16"),
        (
            "StaticSampler(s0, filter=FILTER_COMPARISON_ANISOTROPIC, comparisonFunc=COMPARISON_NONE)",
            "the filter compares",
        ),
    ]);
}

#[test]
fn values_that_text_cannot_spell_are_checked_too() {
    let flagged = RootSignature::default().with_flags(RootFlags::from_bits_retain(0x1000));
    assert_refused(flagged.to_container(), "root flags: unknown flag bits 0x1000");

    let sampler = StaticSampler::new(0).with_lod_range(f32::NAN, 0.0);
    assert_refused(RootSignature::default().with_static_sampler(sampler).check(), "minLOD is NaN");
}

#[test]
fn past_64_dwords_is_a_warning_unless_the_signature_is_local() {
    let signature = |constants: u32, flags: &str| {
        compiled(&format!(
            "RootFlags({flags}), RootConstants(b0, num32BitConstants={constants}),
             UAV(u0), DescriptorTable(SRV(t0), SRV(t1)), StaticSampler(s0)"
        ))
    };
    assert_eq!(signature(61, "0").size_in_dwords(), 64);
    assert_eq!(signature(61, "0").warnings(), []);
    assert!(signature(62, "0").warnings()[0].message().contains("take 65 DWORDs"));
    assert_eq!(signature(62, "LOCAL_ROOT_SIGNATURE").warnings(), []);
}
