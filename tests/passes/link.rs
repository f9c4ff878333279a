//! Libraries link whichever compiler made each. Those in `data/link` are DXC 1.9's.

use dxpack::Linker;
use dxpack::dxc::Arguments;
use dxpack::info::ShaderModel;
use dxpack::ir::Module;
use dxpack::root_signature::FileSystem;

use crate::common::{assert_says, bitcode, data};

fn compiled(profile: &str, source: &str) -> Vec<u8> {
    let path = data("link/source.hlsl");
    let arguments = Arguments::parse([path.to_str().unwrap(), "-T", profile]).unwrap();
    arguments.run(source.as_bytes(), &FileSystem).into_object().unwrap()
}

/// DXC's library, and ours with either kind of handle.
fn versions_of(name: &str) -> [Vec<u8>; 3] {
    let source = std::fs::read_to_string(data(&format!("link/{name}.hlsl"))).unwrap();
    let by_dxc = std::fs::read(data(&format!("link/{name}.dxil"))).unwrap();
    [by_dxc, compiled("lib_6_3", &source), compiled("lib_6_6", &source)]
}

/// The words follow from the sources by HLSL's rules.
fn assert_computes(shader: &[u8]) {
    assert!(dxpack::verify(shader).passed());
    let listing = Module::parse(&bitcode(shader)).unwrap().to_text().unwrap();
    assert_eq!(
        super::machine::run(&listing, 1, &[5, 1], 7),
        [26, 20, 2, 11, 10, 6, 3],
        "{listing}"
    );
}

#[test]
fn a_linked_shader_computes_what_its_sources_say() {
    let entries = versions_of("entry");
    for functions in versions_of("functions") {
        for entry in &entries {
            let linker = Linker::new().library("functions", &functions).library("entry", entry);
            for minor in [0, 6] {
                let linker = linker.clone().shader_model(ShaderModel::new(6, minor));
                assert_computes(&linker.entry("main").finish().unwrap());
            }
            let both = linker.finish().unwrap();
            assert!(dxpack::verify(&both).passed());
            assert_computes(&Linker::new().library("both", &both).entry("main").finish().unwrap());
        }
    }
}

#[test]
fn an_error_names_the_libraries() {
    let ([entry, ..], [functions, ..]) = (versions_of("entry"), versions_of("functions"));
    let linker = Linker::new().library("a.dxil", &entry).entry("main");
    assert_says(
        linker.clone().finish().unwrap_err(),
        "a.dxil calls \"turn\", which no library defines",
    );

    let linker = linker.library("b.dxil", &functions);
    let twice = linker.clone().library("c.dxil", &functions).finish();
    assert_says(twice.unwrap_err(), "\"turn\" is defined in both b.dxil and c.dxil");
    assert_says(
        linker.entry("absent").finish().unwrap_err(),
        "no entry \"absent\" in a.dxil, b.dxil",
    );

    let other = compiled("lib_6_3", "Buffer<uint> input; export uint first() { return input[0]; }");
    let clash = Linker::new().library("b.dxil", &functions).library("d.dxil", &other).finish();
    assert_says(
        clash.unwrap_err(),
        "resource \"input\" has one type in b.dxil and another in d.dxil",
    );
}
