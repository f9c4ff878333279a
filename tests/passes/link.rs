//! Libraries link whichever compiler made each. Those in `data/link` are DXC 1.9's, with the flags
//! on their sources' first lines. The expected words follow from the sources by HLSL's rules.

use dxpack::Linker;
use dxpack::dxc::Arguments;
use dxpack::info::ShaderModel;
use dxpack::root_signature::FileSystem;

use crate::common::{assert_refused, assert_says, data, parse, read};

const INPUT: [u32; 5] = [5, 1, 2, 3, 4];

fn compiled(flags: &str, source: &str) -> Vec<u8> {
    let path = data("link/source.hlsl");
    let arguments = Arguments::parse(flags.split(' ').chain([path.to_str().unwrap()])).unwrap();
    arguments.run(source.as_bytes(), &FileSystem).into_object().unwrap()
}

fn source(name: &str) -> String {
    std::fs::read_to_string(data(&format!("link/{name}.hlsl"))).unwrap()
}

fn by_dxc(name: &str) -> Vec<u8> {
    read(&format!("link/{name}.dxil"))
}

/// DXC's library, and ours with either kind of handle.
fn versions_of(name: &str) -> [Vec<u8>; 3] {
    [by_dxc(name), compiled("-T lib_6_3", &source(name)), compiled("-T lib_6_6", &source(name))]
}

/// Shaders of `main` for an old and a new model, and by way of a library.
fn linked_every_way(linker: &Linker<'_>) -> [Vec<u8>; 3] {
    let with_model = |minor| linker.clone().shader_model(ShaderModel::new(6, minor));
    let library = with_model(6).exports("main").finish().unwrap();
    assert!(dxpack::verify(&library).passed());
    let linkers = [with_model(0), with_model(6), Linker::new().library("linked", &library)];
    linkers.map(|linker| linker.entry("main").finish().unwrap())
}

/// Each shader, with the words that it must leave.
fn shaders() -> Vec<(Vec<u8>, [u32; 7])> {
    let pairs = [
        ("entry", "functions", [26, 20, 2, 11, 10, 6, 3]),
        ("tile_entry", "tile_functions", [1, 8, 7, 10, 2, 9, 1]),
    ];
    let mut shaders = Vec::new();
    for (entry, functions, words) in pairs {
        let entries = versions_of(entry);
        for functions in versions_of(functions) {
            for entry in &entries {
                let linker = Linker::new().library("functions", &functions).library("entry", entry);
                shaders.extend(linked_every_way(&linker).map(|shader| (shader, words)));
            }
        }
    }
    let passing = linked_every_way(&Linker::new().library("passing", &by_dxc("passing")));
    shaders.extend(passing.map(|shader| (shader, [8, 3, 10, 2, 4, 6, 8])));
    shaders
}

#[test]
fn a_linked_shader_computes_what_its_sources_say() {
    for (shader, words) in shaders() {
        assert!(dxpack::verify(&shader).passed());
        let listing = dxpack::disassemble(&shader).unwrap();
        // The machine's buffers hold only words. `wine` runs these too.
        if !listing.contains("rawBufferLoad.i64") {
            assert_eq!(super::machine::run(&listing, 1, &INPUT, words.len()), words, "{listing}");
        }
    }
}

/// Each function's name and resources, and each buffer's layout.
fn interface(library: &[u8]) -> Vec<String> {
    let reflection = dxpack::reflect::Reflection::of(&parse(library)).unwrap();
    let mut lines = Vec::from_iter(reflection.shaders.iter().map(|shader| {
        let resources = Vec::from_iter(shader.resources.iter().map(|it| &it.name));
        format!("{} {resources:?}", shader.name)
    }));
    lines.extend(reflection.buffers().map(|buffer| format!("{:?}", buffer.data_type().unwrap())));
    lines.sort();
    lines
}

#[test]
fn a_library_has_dxcs_names_and_reflection() {
    let (ours, theirs) = (compiled("-T lib_6_6", &source("names")), by_dxc("names"));
    assert_eq!(interface(&ours), interface(&theirs));
    let linked = Linker::new().library("names", &theirs).finish().unwrap();
    assert_eq!(interface(&linked), interface(&theirs));
}

const SHAPE: &str =
    "struct Shape { uint side; uint area(); uint operator+(uint more); static uint sides(); };
    template <uint N> uint pick();";

#[test]
fn methods_and_specializations_link_by_dxcs_names() {
    let definitions = "uint Shape::area() { return side * side; }
        uint Shape::operator+(uint more) { return side + more; }
        uint Shape::sides() { return 4; }
        template <> uint pick<1>() { return 10; }
        template <> uint pick<2>() { return 20; }";
    let entry = "RWByteAddressBuffer output : register(u0);
        [shader(\"compute\")] [numthreads(1, 1, 1)] void main() {
            Shape shape = { 3 };
            output.Store4(0, uint4(shape.area(), shape + 2, Shape::sides(), pick<2>() - pick<1>()));
        }";
    let [definitions, entry] = [definitions, entry].map(|source| {
        compiled("-T lib_6_6 -default-linkage external", &format!("{SHAPE} {source}"))
    });
    let listing = dxpack::disassemble(&definitions).unwrap();
    for name in
        ["?area@Shape@@QAAIXZ", "??HShape@@QAAII@Z", "?sides@Shape@@SAIXZ", "??$pick@$01@@YAIXZ"]
    {
        assert_says(&listing, name);
    }
    let linker = Linker::new().library("definitions", &definitions).library("entry", &entry);
    let listing = dxpack::disassemble(&linker.entry("main").finish().unwrap()).unwrap();
    assert_eq!(super::machine::run(&listing, 1, &INPUT, 4), [9, 5, 4, 10]);
}

/// The words are those of DXC's library.
#[test]
fn a_library_calls_its_own_function_with_an_intrinsics_name_and_types() {
    let source = "RWByteAddressBuffer output : register(u0);
        ByteAddressBuffer input : register(t0);
        uint countbits(uint x) { return 100; }
        static uint firstbitlow(uint x) { return 200; }
        [shader(\"compute\")] [numthreads(1, 1, 1)] void main() {
            uint five = input.Load(0);
            output.Store3(0, uint3(countbits(five), countbits(five.xx).y, firstbitlow(five)));
        }";
    let library = compiled("-T lib_6_6", source);
    let shader = Linker::new().library("library", &library).entry("main").finish().unwrap();
    let listing = dxpack::disassemble(&shader).unwrap();
    assert_eq!(super::machine::run(&listing, 1, &INPUT, 3), [100, 2, 0]);
}

#[test]
fn exports_are_chosen_and_renamed() {
    let library = by_dxc("names");
    let linker = Linker::new().library("names", &library);
    let names = |linker: Linker<'_>| {
        let linked = linker.finish().unwrap();
        assert!(dxpack::verify(&linked).passed());
        let shaders = dxpack::reflect::Reflection::of(&parse(&linked)).unwrap().shaders;
        let mut names = Vec::from_iter(shaders.into_iter().map(|shader| shader.name));
        names.sort();
        names
    };
    let miss = |name| format!("\x01?{name}@@YAXUPayload@@@Z");
    let renamed = linker.clone().exports("day,night=sky").exports("plain=flat");
    assert_eq!(names(renamed), [miss("day"), miss("night"), "plain".into()]);
    assert_eq!(names(linker.clone().export_only_shaders(true)), [miss("sky"), "flat".into()]);
    assert_refused(linker.clone().exports("absent").finish(), "no function \"absent\"");
    assert_refused(linker.entry("sky").finish(), "only a library can hold");
}

#[test]
fn an_error_names_the_libraries() {
    let (entry, functions) = (by_dxc("entry"), by_dxc("functions"));
    let linker = Linker::new().library("a.dxil", &entry).entry("main");
    assert_refused(linker.clone().finish(), "a.dxil calls \"turn\", which no library defines");

    let linker = linker.library("b.dxil", &functions);
    let twice = linker.clone().library("c.dxil", &functions).finish();
    assert_refused(twice, "\"turn\" is defined in both b.dxil and c.dxil");
    assert_refused(linker.entry("absent").finish(), "no entry \"absent\" in a.dxil, b.dxil");
}

#[test]
fn declarations_that_disagree_are_refused() {
    let cases = [
        ("Buffer<uint> x;", "Buffer<float> x;", "x[0]", "\"x\" has one type"),
        (
            "Buffer<uint> x : register(t0);",
            "Buffer<uint> x : register(t1);",
            "x[0]",
            "one register",
        ),
        ("float x, y;", "float y, x;", "x", "\"$Globals\" has one layout"),
        ("groupshared int x[2];", "groupshared int x[3];", "x[0]", "\"x\" has one type"),
    ];
    for (first, second, value, cause) in cases {
        let [a, b] = [("f", first), ("g", second)].map(|(name, declaration)| {
            compiled(
                "-T lib_6_3",
                &format!("{declaration} export float {name}() {{ return {value}; }}"),
            )
        });
        let linked = Linker::new().library("a", &a).library("b", &b).finish();
        assert_refused(linked, &format!("{cause} in "));
    }
}

mod wine {
    use crate::judge::{self, Run};

    #[test]
    #[ignore = "needs dxv-wine"]
    fn linked_libraries_are_valid() {
        let (entry, functions) = (super::by_dxc("tile_entry"), super::by_dxc("tile_functions"));
        let linker =
            dxpack::Linker::new().library("functions", &functions).library("entry", &entry);
        // This validator predates a change to RDAT, which it compares once the code has passed.
        let verdict = judge::verdicts(&[&linker.finish().unwrap()]).remove(0);
        assert!(verdict.as_ref().err().is_none_or(|why| why.contains("(RDAT)")), "{verdict:?}");
    }

    #[test]
    #[ignore = "needs dxv-wine and dxrun"]
    fn linked_shaders_are_valid_and_run() {
        let shaders = super::shaders();
        let named =
            shaders.iter().zip(0..).map(|((shader, _), at)| (format!("{at}"), shader.clone()));
        judge::assert_valid(&Vec::from_iter(named));
        for (shader, words) in shaders {
            let run = Run::new().words("t0", &super::INPUT).words("u0", &[0; 7]);
            assert_eq!(run.dispatch(&shader, [1, 1, 1]).unwrap().words("u0"), words);
        }
    }
}

#[test]
fn an_offline_library_inlines_the_helpers_that_take_resources() {
    let source = "RWByteAddressBuffer output : register(u0);
        ByteAddressBuffer input : register(t0);
        uint first(ByteAddressBuffer buffer) { return buffer.Load(0); }
        RWByteAddressBuffer target() { return output; }
        struct Cursor { uint at; uint read(ByteAddressBuffer buffer); };
        uint Cursor::read(ByteAddressBuffer buffer) { return buffer.Load(at); }
        [shader(\"compute\")] [numthreads(1, 1, 1)] void main() {
            Cursor cursor = { 8 };
            target().Store2(0, uint2(first(input), cursor.read(input)));
        }";
    let library = compiled("-T lib_6_x", source);
    let linker = Linker::new().library("library", &library).shader_model(ShaderModel::new(6, 6));
    let listing = dxpack::disassemble(&linker.entry("main").finish().unwrap()).unwrap();
    assert_eq!(super::machine::run(&listing, 1, &INPUT, 2), [5, 2]);
}

/// The name is DXC's.
#[test]
fn a_promoted_type_is_mangled_as_it_is_written() {
    let source = "export float f(min16float a, min16int2 b) { return a + b.x; }";
    let listing = dxpack::disassemble(&compiled("-T lib_6_6 -enable-16bit-types", source)).unwrap();
    assert_says(&listing, "?f@@YAM$min16f@V?$vector@$min16i@$01@@@Z");
}
