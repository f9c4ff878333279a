//! What is refused, and how the error names the cause and its place.

use std::fmt::Write;

use dxpack::compile::{Options, Source, compile};
use dxpack::info::ShaderStage;
use dxpack::{Error, ErrorKind};

use crate::common::assert_says;
use crate::compile::{shader, wgsl};

#[track_caller]
fn refusal(source: Source<'_>) -> Error {
    compile(source, &Options::new()).map(drop).unwrap_err()
}

#[test]
fn a_error_in_the_source_has_its_line() {
    let cases = [
        (Source::Wgsl("@compute @workgroup_size(1)\nfn main() {\n let a = b;\n}"), "`b`"),
        (
            Source::Wgsl(
                "@fragment\nfn main() {\n workgroupBarrier(); var a = 1u; a = a + true;\n}",
            ),
            "bool",
        ),
        (
            Source::Glsl(
                "#version 450\nvoid main() {\n gl_Position = missing;\n}",
                ShaderStage::Vertex,
            ),
            "missing",
        ),
    ];
    for (source, piece) in cases {
        let error = refusal(source);
        assert_eq!(error.span().map(|span| span.line), Some(3), "{error}");
        assert_says(error.to_string().to_lowercase(), piece);
    }
}

#[test]
fn what_dxil_lacks_is_named() {
    let cases = [
        (
            "@group(0) @binding(0) var<storage, read_write> sum: atomic<f32>;
             @compute @workgroup_size(1) fn main() { atomicAdd(&sum, 1.0); }",
            "atomic arithmetic on floating-point numbers",
        ),
        (
            "enable draw_index;
             @vertex fn main(@builtin(draw_index) draw: u32) -> @builtin(position) vec4f { return vec4(f32(draw)); }",
            "DrawIndex",
        ),
        ("enable wgpu_ray_tracing_pipeline; @ray_generation fn main() {}", "RayGeneration"),
    ];
    for (text, construct) in cases {
        let error = refusal(Source::Wgsl(text));
        assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
        assert_says(error, construct);
    }
    let points = "#version 450\nvoid main() { if (gl_PointCoord.x > 0.5) discard; }";
    assert_says(refusal(Source::Glsl(points, ShaderStage::Pixel)), "PointCoord");
}

#[test]
fn the_entries_are_listed_when_none_or_a_wrong_one_is_chosen() {
    let file = shader("mesh.wgsl");
    assert_says(refusal(file.source()), "it has \"task\", \"triangle_mesh\"");
    let wrong = compile(file.source(), &Options::new().with_entry("Task")).unwrap_err();
    assert_says(wrong, "no entry point \"Task\"");
    assert_says(refusal(Source::Wgsl("fn helper() {}")), "no entry point");
    assert_says(refusal(Source::Wgsl("")), "is empty");
}

#[test]
fn overlapping_bindings_are_both_named() {
    let error = refusal(Source::Wgsl(
        "enable wgpu_binding_array;
         @group(0) @binding(0) var many: binding_array<texture_2d<f32>, 4>;
         @group(0) @binding(1) var one: texture_2d<f32>;
         @fragment fn main() -> @location(0) vec4f {
             return textureLoad(many[1], vec2(0), 0) + textureLoad(one, vec2(0), 0);
         }",
    ));
    ["\"many\"", "\"one\""].iter().for_each(|name| assert_says(&error, name));
    assert_eq!(error.remedy(), Some(dxpack::Remedy::MoveBinding));
}

#[test]
fn damaged_spirv_is_an_error() {
    let bytes = shader("collatz.spv").bytes;
    assert_eq!(refusal(Source::SpirV(b"OpCapability Shader")).kind(), ErrorKind::WrongFormat);
    for length in (4..bytes.len()).step_by(52) {
        refusal(Source::SpirV(&bytes[..length]));
    }
}

/// `count` functions, each of which calls the one before it `calls` times.
fn call_chain(count: usize, calls: usize) -> String {
    let mut text = "@group(0) @binding(0) var<storage, read_write> out: u32;
                    fn f0(x: u32) -> u32 { return x * x; }"
        .to_owned();
    for index in 1..=count {
        let calls = format!(" ^ f{}(x + 1)", index - 1).repeat(calls);
        let _ = writeln!(text, "fn f{index}(x: u32) -> u32 {{ return x{calls}; }}");
    }
    text + &format!("@compute @workgroup_size(1) fn main() {{ out = f{count}(out); }}")
}

#[test]
fn a_program_that_inlining_would_blow_up_is_refused() {
    let error = refusal(Source::Wgsl(&call_chain(80, 2)));
    assert_eq!(error.kind(), ErrorKind::LimitExceeded);
    assert_says(error, "inlined");
}

#[test]
fn calls_may_nest_deeply() {
    assert!(dxpack::verify(&wgsl(&call_chain(1000, 1))).passed());
}

#[test]
fn long_chains_compile_or_are_refused_and_never_exhaust_the_stack() {
    let program = |body: String| {
        format!(
            "@group(0) @binding(0) var<storage, read_write> out: u32;
             @compute @workgroup_size(1) fn main() {{ let a = out; {body} }}"
        )
    };
    let sum = |terms| program(format!("out = a{};", " + a".repeat(terms)));
    let chain =
        |arms| program(format!("if a == 0 {{}}{}", " else if a == 1 { out = 2; }".repeat(arms)));
    for (compiled, refused) in [(sum(2000), sum(3000)), (chain(600), chain(3000))] {
        wgsl(&compiled);
        assert_eq!(refusal(Source::Wgsl(&refused)).kind(), ErrorKind::LimitExceeded);
    }
    wgsl(&program(
        "/* ((( */ if a > 1 { out = (a + 1) * 2; } // ---\n"
            .repeat(1100)
            .replace("out = (a + 1) * 2;", ""),
    ));
    let brackets = format!(
        "#version 450\nvoid main() {{ int a = {}1{}; }}",
        "(".repeat(5000),
        ")".repeat(5000)
    );
    assert_says(refusal(Source::Glsl(&brackets, ShaderStage::Compute)), "levels of nesting");
}

#[test]
fn a_huge_array_can_be_copied_but_is_no_value() {
    let program = |statement| {
        format!(
            "@group(0) @binding(0) var<storage, read_write> lists: array<array<vec4f, 20000>, 2>;
             @compute @workgroup_size(1) fn main() {{
                 {statement}
             }}"
        )
    };
    assert!(wgsl(&program("lists[0] = lists[1];")).len() < 4000);
    let error =
        refusal(Source::Wgsl(&program("let list = lists[1]; lists[0][0] = list[u32(list[1].x)];")));
    assert_eq!(
        (error.kind(), error.span().map(|span| span.line)),
        (ErrorKind::LimitExceeded, Some(3))
    );
}

#[test]
fn a_loop_with_no_way_out_is_valid_dxil() {
    let container = wgsl(
        "@group(0) @binding(0) var<storage, read_write> count: atomic<u32>;
         @compute @workgroup_size(1) fn main() { while true { atomicAdd(&count, 1u); } }",
    );
    assert!(dxpack::verify(&container).passed());
}
