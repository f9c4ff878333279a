//! Round trips, and damaged input.

use dxpack::root_signature::{RootSignature, StaticSampler, Version};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::root_signature::generate::signature;
use crate::root_signature::seeded;

const VERSIONS: &[Version] = &[Version::V1_0, Version::V1_1, Version::V1_2];

fn valid() -> impl Strategy<Value = RootSignature> {
    signature(VERSIONS).prop_filter("invalid", |signature| signature.check().is_ok())
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn bytes_round_trip(signature in signature(VERSIONS)) {
        prop_assert_eq!(RootSignature::parse(&signature.to_bytes()?)?, signature);
    }

    #[test]
    fn text_and_macros_round_trip(signature in valid()) {
        let (bytes, version) = (signature.to_bytes()?, signature.version);
        let from_text = RootSignature::from_text(&signature.to_text()?, version)?;
        prop_assert_eq!(&from_text.to_bytes()?, &bytes);
        let from_macro = RootSignature::from_hlsl(&signature.to_hlsl("RS")?, "RS", version)?;
        prop_assert_eq!(from_macro.to_bytes()?, bytes);
    }

    #[test]
    fn json_keeps_every_bit(signature in signature(VERSIONS), bits: u32) {
        let infinite_or_nan = f32::from_bits(bits | f32::INFINITY.to_bits());
        let sampler = StaticSampler::new(0).with_lod_range(f32::from_bits(bits), infinite_or_nan);
        let signature = signature.with_static_sampler(sampler);
        let read: RootSignature = serde_json::from_str(&serde_json::to_string(&signature)?)?;
        prop_assert_eq!(read.to_bytes()?, signature.to_bytes()?);
    }

    #[test]
    fn a_later_version_is_valid_and_converts_back(signature in valid()) {
        let latest = signature.to_version(Version::V1_2)?;
        latest.check()?;
        prop_assert_eq!(latest.to_version(signature.version)?, signature);
    }

    #[test]
    fn damaged_bytes_are_refused_or_read_as_something_writable(
        signature in signature(VERSIONS), at: Index, byte: u8,
    ) {
        let mut bytes = signature.to_bytes()?;
        *at.get_mut(&mut bytes) = byte;
        if let Ok(read) = RootSignature::parse(&bytes) {
            let written = read.to_bytes()?;
            prop_assert_eq!(&RootSignature::parse(&written)?.to_bytes()?, &written);
            if let Ok(text) = read.to_text() {
                prop_assert_eq!(RootSignature::from_text(&text, read.version)?.to_bytes()?, written);
            }
        }
    }

    #[test]
    fn damaged_text_is_compiled_or_refused_with_a_place(
        signature in valid(),
        at: Index,
        noise in select(&["é", "\\", "\"", "\n", "/*", "//", "(", ",", "-", "\u{FEFF}", "9"][..]),
    ) {
        const START: usize = "#define RS ".len();
        let mut source = signature.to_hlsl("RS")?;
        source.insert_str(START + at.index(source.len() - START), noise);
        match RootSignature::from_hlsl(&source, "RS", signature.version) {
            Ok(compiled) => compiled.check()?,
            Err(error) => prop_assert!(source.get(error.span().unwrap().bytes.clone()).is_some()),
        }
    }
}
