//! Seeded random root signatures.

use dxpack::Code;
use dxpack::info::ResourceClass;
use dxpack::root_signature::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

/// Any variant of an enum that files store as a number.
macro_rules! variant {
    ($type:ty) => {
        select((0..0x200).filter_map(|code| Code::<$type>::new(code).known()).collect::<Vec<_>>())
    };
}

/// Mostly small, so that registers meet; sometimes at the top of the range.
fn number() -> impl Strategy<Value = u32> {
    prop_oneof![12 => 0..6_u32, 2 => any::<u32>(), 1 => u32::MAX - 20..=u32::MAX]
}

fn float() -> impl Strategy<Value = f32> {
    use proptest::num::f32::*;
    prop_oneof![POSITIVE | NEGATIVE | NORMAL | SUBNORMAL | ZERO, select(&[f32::MAX, f32::MIN][..])]
}

/// Often no flag, and seldom many, since most combinations are invalid.
fn flag_bits(known: u32, used: bool) -> impl Strategy<Value = u32> {
    any::<[u32; 3]>().prop_map(move |[a, b, c]| if used { a & b & c & known } else { 0 })
}

fn range(version: Version, class: ResourceClass) -> impl Strategy<Value = DescriptorRange> {
    let count = prop_oneof![8 => 1..4_u32, 1 => number(), 1 => Just(DescriptorRange::UNBOUNDED)];
    let offset = prop_oneof![number(), Just(DescriptorRange::APPEND)];
    let flags = flag_bits(RangeFlags::all().bits(), version > Version::V1_0);
    (number(), number(), count, offset, flags).prop_map(move |(first, space, count, at, flags)| {
        let range = DescriptorRange::new(class, first).in_space(space).with_count(count);
        range.at_offset(at).with_flags(RangeFlags::from_bits_retain(flags))
    })
}

fn parameter(version: Version) -> impl Strategy<Value = RootParameter> {
    let ranges =
        vec(variant!(ResourceClass).prop_flat_map(move |class| range(version, class)), 1..3);
    let flags = flag_bits(DescriptorFlags::all().bits(), version > Version::V1_0);
    let fields = (0..6, number(), number(), number(), flags, variant!(Visibility), ranges);
    fields.prop_map(|(kind, register, space, count, flags, stages, ranges)| {
        let view = RootDescriptor::new(register).in_space(space).visible_to(stages);
        let view = view.with_flags(DescriptorFlags::from_bits_retain(flags));
        match kind {
            0 => RootConstants::new(register, count).in_space(space).visible_to(stages).into(),
            1 => RootParameter::Cbv(view),
            2 => RootParameter::Srv(view),
            3 => RootParameter::Uav(view),
            _ => DescriptorTable::new(ranges).visible_to(stages).into(),
        }
    })
}

prop_compose! {
    fn sampler(version: Version)(
        (register, space, visibility) in (number(), number(), variant!(Visibility)),
        (filter, test, color) in (variant!(Filter), variant!(ComparisonFunc), variant!(BorderColor)),
        address in proptest::array::uniform3(variant!(AddressMode)),
        (bias, anisotropy, min_lod, max_lod) in (-16.5_f32..16.5, 0..18_u32, float(), float()),
        flags in flag_bits(SamplerFlags::all().bits(), version == Version::V1_2),
    ) -> StaticSampler {
        let mut sampler = StaticSampler::new(register)
            .in_space(space)
            .visible_to(visibility)
            .with_filter(filter)
            .with_comparison_func(test)
            .with_border_color(color)
            .with_mip_lod_bias(bias)
            .with_max_anisotropy(anisotropy)
            .with_lod_range(min_lod, max_lod)
            .with_flags(SamplerFlags::from_bits_retain(flags));
        [sampler.address_u, sampler.address_v, sampler.address_w] = address;
        if sampler.flags.contains(SamplerFlags::NON_NORMALIZED_COORDINATES) && anisotropy > 1 {
            // Few random samplers meet this flag's rules.
            sampler = sampler.with_filter(Filter::MinMagMipPoint).with_address_mode(AddressMode::Clamp).with_lod_range(0.0, 0.0);
        }
        sampler
    }
}

/// A signature that its version can store. It may be invalid.
pub fn signature(versions: &'static [Version]) -> impl Strategy<Value = RootSignature> {
    select(versions).prop_flat_map(|version| {
        let flags = flag_bits(RootFlags::all().bits(), true);
        let fields = (flags, vec(parameter(version), 0..4), vec(sampler(version), 0..3));
        fields.prop_map(move |(flags, parameters, samplers)| {
            let mut signature =
                RootSignature::new(version).with_flags(RootFlags::from_bits_retain(flags));
            (signature.parameters, signature.static_samplers) = (parameters, samplers);
            signature
        })
    })
}
