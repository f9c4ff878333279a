//! One program in each language that `compile` takes, line for line. `sum.spv` is what
//! `glslang -V -g` makes of `sum.comp`.

use std::fs;

use dxpack::compile::{Options, Source, compile};
use dxpack::info::ShaderStage;

use super::listing::{Listing, line_of};
use super::{code, names, path, source};
use crate::common::{assert_says, parse};

/// For each language: the name of the source, and its container without and with debug information.
pub fn containers() -> Vec<(&'static str, [Vec<u8>; 2])> {
    let (wgsl, glsl) = (source("sum.wgsl"), source("sum.comp"));
    let spirv = fs::read(path("sum.spv")).unwrap();
    let sources = [
        ("sum.wgsl", Source::Wgsl(&wgsl)),
        ("sum.comp", Source::Glsl(&glsl, ShaderStage::Compute)),
        ("sum.comp", Source::SpirV(&spirv)),
    ];
    Vec::from_iter(sources.map(|(name, source)| {
        let plain = Options::new().with_path(name);
        (name, [plain.clone(), plain.with_debug_info()].map(|it| compile(source, &it).unwrap()))
    }))
}

#[test]
fn each_language_has_its_source_lines_calls_and_variables() {
    let variables = "main.id main.sum main.i main.weight main.global.calls \
        weigh.x weigh.sum weigh.doubled";
    for (name, [plain, debugged]) in containers() {
        assert!(code(&plain) == code(&debugged), "{name}");
        let files = parse(&debugged).sources().unwrap();
        assert_eq!((files.len(), files[0].name.as_str()), (1, name));
        assert_eq!(String::from_utf8_lossy(&files[0].contents), source(name));

        let listing = Listing::of(&debugged);
        assert_eq!(listing.variables(), names(variables), "{name}");
        assert!(listing.lines().is_superset(&[6, 7, 8, 15, 17, 19, 20].into()), "{name}");
        assert_says(listing.text(), "distinct !DILocation(line: 16,");
        // What line 19 stores is `sum.x`.
        let is_store = |text: &str| text.starts_with("  store ") && line_of(text) == Some(19);
        let (store, state) = listing.states("main").into_iter().find(|it| is_store(it.0)).unwrap();
        let shown =
            Vec::from_iter(state[&("sum".into(), 0)].iter().map(|it| format!("  store {it},")));
        assert!(matches!(&shown[..], [only] if store.starts_with(only)), "{name}: {shown:?}");
    }
}

#[test]
fn hlsl_records_the_flags_that_its_options_stand_for() {
    let options = Options::new().with_path(path("tour.hlsl")).with_macro("SCALE", "5");
    let container = compile(Source::Hlsl(&source("tour.hlsl")), &options.with_debug_info());
    let listing = Listing::of(&container.unwrap());
    assert_says(listing.text(), r#"!"-Zi", !"-Qembed_debug", !"-D", !"SCALE=5", !"-HV", !"2021"}"#);
    assert!(listing.variables().is_superset(&names("main.sum shade.doubled")));
}
