//! Bytes from DXC (`*.hlsl`) and from LLVM's `yaml2obj` (`*.yaml`).

use std::fs;

use dxpack::root_signature::*;
use dxpack::{Container, ErrorKind};

use crate::root_signature::{assert_refused, compiled, files_ending_in, golden};

#[test]
fn macros_compile_to_dxcs_signed_containers() {
    for path in files_ending_in("hlsl") {
        let source = fs::read_to_string(&path).unwrap();
        let version = if source.contains("rootsig_1_0") { Version::V1_0 } else { Version::V1_1 };
        let container = RootSignature::from_hlsl(&source, "RS", version).unwrap().to_container();
        assert_eq!(container.unwrap(), fs::read(path.with_extension("dxil")).unwrap(), "{path:?}");
    }
}

#[test]
fn every_golden_decompiles_to_text_for_the_same_bytes() {
    for path in files_ending_in("dxil") {
        let bytes = crate::root_signature::rts0(&fs::read(&path).unwrap());
        let signature = RootSignature::parse(&bytes).unwrap();
        let again = RootSignature::from_text(&signature.to_text().unwrap(), signature.version);
        assert_eq!(again.unwrap().to_bytes().unwrap(), bytes, "{path:?}");
    }
}

#[test]
fn a_range_keeps_its_flags_apart_from_its_offset() {
    let table = |name, index: usize| match RootSignature::parse(&golden(name)) {
        Ok(RootSignature { parameters, .. }) => match &parameters[0] {
            RootParameter::Table(table) => table.ranges[index],
            other => panic!("{other:?}"),
        },
        Err(error) => panic!("{error}"),
    };
    let flagged = DescriptorRange::cbv(0).with_flags(RangeFlags::DATA_STATIC);
    assert_eq!(table("rootsig_range_flags", 3), flagged);
    assert_eq!(table("rootsig_unbounded_offsets", 2), DescriptorRange::cbv(0).at_offset(100));
}

/// Neighbouring fields all differ, so that any two swapped ones show.
pub fn two_samplers_1_2() -> RootSignature {
    let descriptor = RootDescriptor::new(4).in_space(5).with_flags(DescriptorFlags::DATA_VOLATILE);
    let volatile = RangeFlags::DESCRIPTORS_VOLATILE;
    let bounded = DescriptorRange::srv(7).with_count(6).in_space(8).at_offset(9);
    let unbounded = DescriptorRange::cbv(10).unbounded().in_space(11).at_offset(20);
    let ranges =
        [bounded.with_flags(volatile | RangeFlags::DATA_VOLATILE), unbounded.with_flags(volatile)];
    let mut first = StaticSampler::new(12)
        .in_space(13)
        .with_filter(Filter::ComparisonMinMagMipLinear)
        .with_address_mode(AddressMode::Mirror)
        .with_mip_lod_bias(-1.25)
        .with_max_anisotropy(7)
        .with_comparison_func(ComparisonFunc::Greater)
        .with_border_color(BorderColor::OpaqueBlack)
        .with_lod_range(0.5, 9.75)
        .visible_to(Visibility::Pixel);
    (first.address_v, first.address_w) = (AddressMode::Clamp, AddressMode::Border);
    let mut second = StaticSampler::new(14)
        .in_space(15)
        .with_filter(Filter::MinMagMipPoint)
        .with_mip_lod_bias(3.0)
        .with_max_anisotropy(0)
        .with_comparison_func(ComparisonFunc::Never)
        .with_border_color(BorderColor::OpaqueWhiteUint)
        .with_lod_range(1.5, 2.5)
        .with_flags(SamplerFlags::UINT_BORDER_COLOR)
        .visible_to(Visibility::Mesh);
    (second.address_u, second.address_v) = (AddressMode::Border, AddressMode::MirrorOnce);
    RootSignature::new(Version::V1_2)
        .with_flags(RootFlags::ALLOW_STREAM_OUTPUT)
        .with_parameter(RootConstants::new(1, 3).in_space(2).visible_to(Visibility::Hull))
        .with_parameter(RootParameter::Uav(descriptor.visible_to(Visibility::Domain)))
        .with_parameter(DescriptorTable::new(ranges).visible_to(Visibility::Geometry))
        .with_static_sampler(first)
        .with_static_sampler(second)
}

#[test]
fn version_1_2_is_written_and_read_as_llvm_does() {
    let bytes = golden("two_samplers_1_2");
    assert_eq!(two_samplers_1_2().to_bytes().unwrap(), bytes);
    assert_eq!(RootSignature::parse(&bytes).unwrap(), two_samplers_1_2());

    let unnormalized = RootSignature::parse(&golden("unnormalized_1_2")).unwrap();
    assert_eq!(unnormalized.static_samplers[0].flags, SamplerFlags::NON_NORMALIZED_COORDINATES);
}

#[test]
fn a_shaders_container_gives_its_root_signature() {
    let read = |name| {
        let bytes = fs::read(crate::root_signature::data("../dxc").join(name)).unwrap();
        Container::parse(&bytes).unwrap().root_signature().unwrap()
    };
    let expected = compiled(
        "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT | DENY_PIXEL_SHADER_ROOT_ACCESS),
         RootConstants(num32BitConstants=4, b2), SRV(t1, space=3, visibility=SHADER_VISIBILITY_VERTEX)",
    );
    assert_eq!(read("vs_rootsig_embedded.v1_9.dxil"), Some(expected));
    assert_eq!(read("vs_empty.v1_9.dxil"), None);
}

#[test]
fn a_part_that_is_cut_short_anywhere_is_refused() {
    let bytes = golden("two_samplers_1_2");
    for size in 0..bytes.len() {
        let error = RootSignature::parse(&bytes[..size]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Malformed, "{size}: {error}");
    }
}

#[test]
fn even_an_empty_list_must_lie_inside_the_part() {
    let mut bytes = golden("rootsig_empty");
    bytes[16] += 4;
    assert_refused(RootSignature::parse(&bytes), "an empty list");
}

#[test]
fn an_unknown_number_is_named_with_its_place() {
    for (offset, cause) in [
        (0, "99 is not a known root-signature version"),
        (36, "root parameter 1: 99 is not a known parameter type"),
        (40, "root parameter 1: 99 is not a known shader visibility"),
        (116, "root parameter 2: range 1: 99 is not a known range type"),
        (196, "static sampler 1: 99 is not a known filter"),
    ] {
        let mut bytes = golden("two_samplers_1_2");
        bytes[offset] = 99;
        assert_refused(RootSignature::parse(&bytes), cause);
    }
}

#[test]
fn tables_that_share_their_ranges_cannot_multiply_them_without_bound() {
    const COUNT: u32 = 1000;
    let table = 24 + 12 * COUNT;
    let mut words = vec![1, COUNT, 24, 0, 0, 0];
    words.extend([0, 0, table].repeat(COUNT as usize));
    words.extend([COUNT, table + 8]);
    words.extend([0, 1, 0, 0, 0].repeat(COUNT as usize));
    let bytes: Vec<_> = words.into_iter().flat_map(u32::to_le_bytes).collect();
    assert_eq!(RootSignature::parse(&bytes).unwrap_err().kind(), ErrorKind::LimitExceeded);
}
