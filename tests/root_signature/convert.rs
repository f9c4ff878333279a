//! Conversion between versions.

use dxpack::root_signature::{RootSignature, Version};

use crate::root_signature::goldens::two_samplers_1_2;
use crate::root_signature::{assert_refused, compiled, golden};

#[test]
fn two_samplers_go_from_1_2_to_llvms_1_0() {
    let converted = two_samplers_1_2().to_version(Version::V1_0).unwrap();
    assert_eq!(converted.to_bytes().unwrap(), golden("two_samplers_1_0"));
}

#[test]
fn going_up_from_1_0_writes_the_volatile_flags_out() {
    let text = "CBV(b0), DescriptorTable(SRV(t0)), DescriptorTable(Sampler(s0))";
    let old = RootSignature::from_text(text, Version::V1_0).unwrap();
    let new = compiled(
        "CBV(b0, flags=DATA_VOLATILE),
         DescriptorTable(SRV(t0, flags=DESCRIPTORS_VOLATILE | DATA_VOLATILE)),
         DescriptorTable(Sampler(s0, flags=DESCRIPTORS_VOLATILE))",
    );
    assert_eq!(old.to_version(Version::V1_1).unwrap(), new);
    assert_eq!(new.to_version(Version::V1_0).unwrap(), old);
}

#[test]
fn going_down_names_what_cannot_be_expressed() {
    for (text, version, cause) in [
        (
            "CBV(b0), SRV(t0, flags=DATA_STATIC)",
            Version::V1_0,
            "root parameter 1: version 1.0 cannot express flags=DATA_STATIC",
        ),
        (
            "DescriptorTable(CBV(b0), UAV(u0, flags=DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS))",
            Version::V1_0,
            "range 1 of root parameter 0: version 1.0 cannot express flags=DESCRIPTORS_STATIC_KEEP",
        ),
        (
            "StaticSampler(s0, flags=NON_NORMALIZED_COORDINATES, filter=FILTER_MIN_MAG_MIP_POINT,
             addressU=TEXTURE_ADDRESS_CLAMP, addressV=TEXTURE_ADDRESS_CLAMP, maxLOD=0)",
            Version::V1_1,
            "static sampler 0: version 1.1 cannot express flags=NON_NORMALIZED_COORDINATES",
        ),
        (
            "StaticSampler(s0, flags=UINT_BORDER_COLOR, borderColor=STATIC_BORDER_COLOR_TRANSPARENT_BLACK)",
            Version::V1_1,
            "flags=UINT_BORDER_COLOR",
        ),
        (
            "StaticSampler(s0, filter=FILTER_MIN_MAG_ANISOTROPIC_MIP_POINT)",
            Version::V1_1,
            "cannot express FILTER_MIN_MAG_ANISOTROPIC_MIP_POINT",
        ),
    ] {
        let signature = RootSignature::from_text(text, Version::V1_2).unwrap();
        assert_refused(signature.to_version(version), cause);
    }
}

#[test]
fn flags_without_a_field_are_not_dropped_on_writing() {
    let mut signature = compiled("CBV(b0, flags=DATA_STATIC)");
    signature.version = Version::V1_0;
    assert_refused(signature.to_bytes(), "cannot express flags=DATA_STATIC");
}
