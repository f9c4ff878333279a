//! What the passes make of a source's hints, marks and locations.

use dxpack::builder::high::{Body, BranchHint, Expr, Intrinsic, Lookup, LoopHint};
use dxpack::builder::{Compare, ModuleBuilder, Shader};
use dxpack::debug::DebugInfo;
use dxpack::info::ScalarType::{F32, I32, U32};
use dxpack::info::{Binding, DataType, Entry, Resource, ResourceKind, SamplerKind, ShaderModel};
use dxpack::ir::Module;
use dxpack::{Container, ErrorKind, ModuleInfo, PartName, SourceMap, Span};

use crate::common::assert_says;

fn module() -> ModuleBuilder {
    ModuleBuilder::new(ModuleInfo::new(ShaderModel::new(6, 0), Entry::compute("main", [1, 1, 1])))
}

fn finish(mut module: ModuleBuilder, write: impl FnOnce(&Body)) -> dxpack::Result<Shader> {
    let f = Body::entry(&mut module, "main");
    write(&f);
    f.finish()?;
    module.finish()
}

fn text(bitcode: &[u8]) -> String {
    Module::parse(bitcode).unwrap().to_text().unwrap()
}

fn listing(optimize: bool, write: impl FnOnce(&Body)) -> String {
    let mut module = module();
    module.set_optimize(optimize);
    text(finish(module, write).unwrap().bitcode())
}

/// The input's first word, and a function that stores a value in the output's.
fn buffers<'a>(f: &'a Body) -> (Expr, impl Fn(Expr) + 'a) {
    let [input, output] =
        [Resource::srv, Resource::uav].map(|view| f.bind(view(ResourceKind::RawBuffer)));
    let store = move |value| f.store(f.buffer_at(output, f.type_of(value), 0), value);
    (f.load(f.buffer_at(input, U32, 0)), store)
}

/// `for (uint i = 0; i < count; i++) body(i)`
fn repeat(f: &Body, hint: LoopHint, count: impl Into<Expr>, body: impl FnOnce(Expr)) {
    let counter = f.variable_with(0u32);
    f.begin_loop_with(hint);
    f.break_if(f.compare(Compare::Ge, counter, count));
    body(f.load(counter));
    f.begin_continuing();
    f.store(counter, f.add(counter, 1));
    f.end_loop();
}

#[test]
fn a_count_ends_the_loop_as_in_dxc() {
    for optimize in [false, true] {
        let code = listing(optimize, |f| {
            let ((count, store), sum) = (buffers(f), f.variable_with(0u32));
            repeat(f, LoopHint::Unroll(Some(3)), count, |i| f.store(sum, f.add(sum, f.add(i, 10))));
            store(f.load(sum));
        });
        for (count, sum) in [(0, 0), (2, 21), (3, 33), (9, 33)] {
            assert_eq!(super::machine::run(&code, 1, &[count], 1), [sum], "{code}");
        }
    }
}

#[test]
fn the_condition_is_still_evaluated_after_the_last_iteration() {
    // `[unroll(2)] while (i++ < 2) {}` leaves 3.
    let code = listing(false, |f| {
        let ((_, store), i) = (buffers(f), f.variable_with(0u32));
        f.begin_loop_with(LoopHint::Unroll(Some(2)));
        let before = f.load(i);
        f.store(i, f.add(before, 1));
        f.break_if(f.compare(Compare::Ge, before, 2));
        f.end_loop();
        store(f.load(i));
    });
    assert_eq!(super::machine::run(&code, 1, &[0], 1), [3]);
}

#[test]
fn an_inner_bound_may_depend_on_the_outer_counter() {
    let code = listing(false, |f| {
        let ((_, store), sum) = (buffers(f), f.variable_with(0u32));
        repeat(f, LoopHint::Unroll(None), 200, |i| {
            repeat(
                f,
                LoopHint::Unroll(None),
                f.intrinsic(Intrinsic::Min, [i, 3u32.into()]),
                |_| f.store(sum, f.add(sum, 1)),
            );
        });
        store(f.load(sum));
    });
    assert!(!code.contains("br ") && code.contains("i32 594,"), "{code}");
}

#[test]
fn a_bound_may_be_a_constant_distance_from_the_start() {
    let code = listing(false, |f| {
        let ((start, store), sum) = (buffers(f), f.variable_with(0));
        let start = f.convert(start, I32);
        let i = f.variable_with(f.sub(start, 1));
        f.begin_loop_with(LoopHint::Unroll(None));
        f.break_if(f.compare(Compare::Gt, i, f.add(start, 1)));
        f.store(sum, f.add(sum, i));
        f.store(i, f.add(i, 1));
        f.end_loop();
        store(f.load(sum));
    });
    assert_eq!(super::machine::run(&code, 1, &[10], 1), [30], "{code}");
}

#[test]
fn an_unknown_bound_is_an_error_at_the_loop() {
    let mut sources = SourceMap::new();
    let file = sources.add_file("a.hlsl", "call();\n[unroll] for").unwrap();
    let (call, at_loop) = (file.slice(0..4), file.slice(17..20));
    let error = finish(module(), |f| {
        let (count, store) = buffers(f);
        f.set_location(call);
        f.begin_inline(None);
        f.set_location(at_loop);
        repeat(f, LoopHint::Unroll(None), count, store);
        f.end_inline();
    });
    let error = error.unwrap_err().with_sources(sources);
    assert_says(&error, "a.hlsl:2:10: error: could not unroll the loop");
    assert_says(&error, "a.hlsl:1:1: note: called from here");
}

#[test]
fn too_many_iterations_are_refused() {
    let error = finish(module(), |f| repeat(f, LoopHint::Unroll(None), u32::MAX, buffers(f).1));
    assert_eq!(error.unwrap_err().kind(), ErrorKind::LimitExceeded);
}

#[test]
fn a_loop_that_feeds_an_offset_is_unrolled_unless_that_is_forbidden() {
    let write = |hint| {
        move |f: &Body| {
            let (wanted, store) = buffers(f);
            let texture = f.bind(
                Resource::srv(ResourceKind::Texture1D)
                    .at(Binding::single(0, 1))
                    .with_type(DataType::Vector(F32, 4)),
            );
            let sampler = f.bind(Resource::sampler(SamplerKind::Default));
            repeat(f, hint, 3, |i| {
                // What leads to a `break` is outside the loop, and has to be copied too.
                f.begin_if(f.compare(Compare::Eq, i, wanted));
                store(f.sample(
                    texture,
                    sampler,
                    0.5,
                    Lookup::new().level(0.0).offset(f.convert(i, I32)),
                ));
                f.break_();
                f.end_if();
            });
        }
    };
    assert_eq!(
        listing(false, write(LoopHint::None))
            .matches("= call %dx.types.ResRet.f32 @dx.op.sampleLevel")
            .count(),
        3
    );
    assert_says(finish(module(), write(LoopHint::DontUnroll)).unwrap_err(), "Instr.TextureOffset");
}

#[test]
fn hints_reach_the_driver() {
    let code = listing(true, |f| {
        let ((input, store), chosen) = (buffers(f), f.variable_with(1u32));
        f.begin_if_with(f.compare(Compare::Eq, input, 0), BranchHint::Branch);
        f.store(chosen, f.add(input, 5));
        f.end_if();
        repeat(f, LoopHint::DontUnroll, 2, |i| store(f.add(i, chosen)));
    });
    for wanted in [r#"!"dx.controlflow.hints", i32 1}"#, "!llvm.loop", "llvm.loop.unroll.disable"] {
        assert!(code.contains(wanted), "{wanted} is not in {code}");
    }
    assert!(!code.contains("select"), "{code}");
}

#[test]
fn precise_reaches_back_through_memory_and_conditions_only() {
    let code = listing(true, |f| {
        let (index, store) = buffers(f);
        let (x, array) = (f.convert(index, F32), f.variable(DataType::array(F32, 4).unwrap()));
        f.store(f.element(array, index), f.mul(f.intrinsic(Intrinsic::Sqrt, [x]), 0.0));
        f.begin_if(f.compare(Compare::Lt, f.sub(x, 7.0), 3.0));
        f.store(f.element(array, 1), x);
        f.end_if();
        let result = f.load(f.element(array, f.add(index, 1)));
        f.mark_precise(result);
        store(f.add(result, 9.0));
    });
    for wanted in ["fmul float", "fsub float", "fcmp olt", "!dx.precise", "fadd fast float"] {
        assert!(code.contains(wanted), "{wanted} is not in {code}");
    }
}

#[test]
fn a_builder_error_has_the_span_and_no_line_of_rust() {
    let mut sources = SourceMap::new();
    let span = sources.add_file("a.hlsl", "if (1.5)").unwrap();
    let error = finish(module(), |f| {
        f.set_location(span);
        f.begin_if(Expr::float(F32, 1.5));
    });
    let error = error.unwrap_err();
    assert_eq!(error.diagnostic().span, span);
    assert!(!error.to_string().contains(".rs"), "{error}");
}

#[test]
fn debug_information_has_lines_calls_and_sources_and_changes_no_code() {
    let mut sources = SourceMap::new();
    let main = sources.add_file("main.hlsl", "void main() {\n  put();\n}").unwrap();
    let header = sources.add_file("put.h", "void put() {\n    out = in;\n}").unwrap();
    let container = |debug_info: Option<DebugInfo>| {
        let mut module = module();
        module.set_optimize(true);
        debug_info.into_iter().for_each(|debug_info| module.set_debug_info(debug_info));
        let shader = finish(module, |f| {
            f.set_source_name("main", main);
            f.set_location(main.slice(16..19));
            f.begin_inline(None);
            f.set_source_name("put", header);
            f.set_location(header.slice(17..20));
            let (input, store) = buffers(f);
            store(input);
            f.end_inline();
            f.set_location(Span::NONE);
        });
        shader.unwrap().container().finish().unwrap()
    };
    let (plain, debug) = (container(None), container(Some(DebugInfo::new(sources))));
    let [plain, parsed] = [&plain, &debug].map(|bytes| Container::parse(bytes).unwrap());
    assert_eq!(plain.part(PartName::DXIL), parsed.part(PartName::DXIL));
    let names = Vec::from_iter(parsed.sources().unwrap().into_iter().map(|file| file.name));
    assert_eq!(names, ["main.hlsl", "put.h"]);
    let code = dxpack::disassemble(&debug).unwrap();
    for wanted in [
        "; line:2 col:5",
        "distinct !DILocation(line: 2, column: 3,",
        r#"!DISubprogram(name: "put""#,
    ] {
        assert!(code.contains(wanted), "{wanted} is not in {code}");
    }
}
