//! Every stage and every layout, from bitcode to DXC's bytes.

use dxpack::info::ValidatorVersion;
use dxpack::{Container, ContainerBuilder, DigestKind, ModuleInfo};

use crate::build::golden::Golden;

/// Builds from the bitcode, and from its description as a user would store it.
fn assert_both_routes_agree(prefix: &str) {
    for golden in Golden::starting_with(prefix) {
        golden.assert_built_by(ContainerBuilder::from_bitcode(&golden.bitcode).unwrap());
        let json = dxpack::analyze(&golden.bitcode).unwrap().to_json().unwrap();
        let info = ModuleInfo::from_json(&json).unwrap();
        golden.assert_built_by(ContainerBuilder::new(&info, &golden.bitcode));
    }
}

macro_rules! stages {
    ($($test:ident: $prefix:literal,)+) => {
        $(#[test]
        fn $test() {
            assert_both_routes_agree($prefix);
        })+
    };
}

stages! {
    pixel: "ps_",
    vertex: "vs_",
    geometry: "gs_",
    hull: "hs_",
    domain: "ds_",
    compute: "cs_",
    mesh: "ms_",
    amplification: "as_",
}

#[test]
fn one_call_builds_the_sample() {
    let built = dxpack::build(include_bytes!("../../samples/blur.bc")).unwrap();
    assert!(built == Golden::named("cs_blur").bytes);
}

#[test]
fn the_validator_picks_the_size_of_the_runtime_record() {
    let mut info = dxpack::analyze(&Golden::named("cs_empty_max_x").bitcode).unwrap();
    let mut size_for = |version| {
        info.validator_version = version;
        info.psv().unwrap().record_size
    };
    let sizes = (0..=10).map(|minor| size_for(Some(ValidatorVersion::new(1, minor))));
    assert_eq!(sizes.collect::<Vec<_>>(), [24, 36, 36, 36, 36, 36, 48, 48, 52, 52, 56]);
    assert_eq!(size_for(None), 24);
    assert_eq!(size_for(Some(ValidatorVersion::UNVALIDATED)), 56);
}

#[test]
fn each_kind_of_digest_is_recognised_and_changes_nothing_else() {
    use DigestKind::{Bypass, Debug, None, Preview, Retail};
    let golden = Golden::named("ps_empty");
    for kind in [Retail, Debug, Bypass, Preview, None] {
        let builder = ContainerBuilder::from_bitcode(&golden.bitcode).unwrap();
        let built = builder.digest(kind).finish().unwrap();
        assert_eq!(Container::parse(&built).unwrap().digest_kind(), Some(kind));
        assert_eq!(built[20..], golden.bytes[20..]);
    }
}

#[test]
fn flags_computed_from_the_code_are_those_that_dxc_declared() {
    for golden in Golden::starting_with("") {
        let lowered = dxpack::lower(&golden.bitcode, None).unwrap();
        let [found, wanted] =
            [&lowered, &golden.bitcode].map(|code| dxpack::analyze(code).unwrap());
        assert_eq!(found.flags, wanted.flags, "{}", golden.name);
        assert_eq!(found, wanted, "{}", golden.name);
    }
}
