//! One program in each language that `compile` takes, line for line. `sum.spv` is what
//! `glslang -V -g` makes of `sum.comp`, and `sum-without-lines.spv` what `glslang -V` does.

use std::fs;

use dxpack::builder::ModuleBuilder;
use dxpack::builder::high::{Body, Parameter, Subroutine};
use dxpack::compile::{FileSystem, Options, Source, compile};
use dxpack::debug::DebugInfo;
use dxpack::dxc::Arguments;
use dxpack::info::{DataType, Entry, ScalarType, ShaderModel, ShaderStage};
use dxpack::{ModuleInfo, SourceMap, unwrap_container};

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
fn dxcs_flags_make_a_pdb_of_each_language() {
    for name in ["sum.wgsl", "sum.comp", "sum.spv"] {
        for flag in ["-Zi", "-Zs"] {
            let arguments = Arguments::parse(["-T", "cs_6_0", flag, name]).unwrap();
            let pdb = arguments.run(&fs::read(path(name)).unwrap(), &FileSystem).pdb.unwrap();
            let files = parse(&unwrap_container(&pdb.bytes).unwrap()).sources().unwrap();
            assert_eq!(
                files[0].contents,
                source(&name.replace("spv", "comp")).as_bytes(),
                "{name}"
            );
        }
    }
}

#[test]
fn a_subroutine_has_its_own_variables_at_each_call() {
    let mut sources = SourceMap::new();
    let file = sources.add_file("toy", "square(x)\nx * x\nmain()\nsquare(a)\nsquare(b)\n").unwrap();
    let line = |start: usize| file.slice(start..start + 1);
    let entry = Entry::compute("main", [4, 1, 1]);
    let mut module = ModuleBuilder::new(ModuleInfo::new(ShaderModel::new(6, 0), entry));
    module.set_debug_info(DebugInfo::new(sources));
    let uint = DataType::from(ScalarType::U32);
    let square =
        Subroutine::declare(&mut module, "square", &[Parameter::In(uint.clone())], Some(uint));
    let f = Body::subroutine(&mut module, &square);
    f.set_source_name("square", line(0));
    f.name_parameter(0, "x", line(7), f.parameter(0));
    f.set_location(line(10));
    f.ret([f.mul(f.parameter(0), f.parameter(0))]);
    f.finish().unwrap();

    let f = Body::entry(&mut module, "main");
    f.set_source_name("main", line(16));
    let shared = f.group_shared("shared", ScalarType::U32);
    f.set_location(line(23));
    let squared = f.call(&square, [f.load(shared)]);
    f.set_location(line(33));
    f.store(shared, f.call(&square, [squared]));
    f.finish().unwrap();

    let listing = Listing::of(&module.finish().unwrap().container().finish().unwrap());
    let products = listing.states("square").into_iter().filter(|it| it.0.contains(" = mul "));
    let products = Vec::from_iter(products);
    assert_eq!(products.len(), 2);
    for (product, state) in products {
        let x = Vec::from_iter(&state[&("x".into(), 0)]);
        assert!(matches!(x[..], [only] if product.contains(&format!("mul {only},"))), "{x:?}");
    }
    assert_says(listing.text(), "distinct !DILocation(line: 5,");
}

#[test]
fn hlsl_records_the_flags_that_its_options_stand_for() {
    let options = Options::new().with_path(path("tour.hlsl")).with_macro("SCALE", "5");
    let container = compile(Source::Hlsl(&source("tour.hlsl")), &options.with_debug_info());
    let listing = Listing::of(&container.unwrap());
    assert_says(listing.text(), r#"!"-Zi", !"-Qembed_debug", !"-D", !"SCALE=5", !"-HV", !"2021"}"#);
    assert!(listing.variables().is_superset(&names("main.sum shade.doubled")));
}
