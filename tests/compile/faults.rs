//! Sources that were once compiled wrongly, or refused wrongly.

use dxpack::compile::{Options, Program, Source, compile};
use dxpack::info::{Binding, SemanticKind, ShaderModel};
use dxpack::{ErrorKind, analyze, disassemble};

use super::wgsl;
use crate::common::assert_says;

const OUT: &str = "@group(0) @binding(0) var<storage, read_write> o: array<u32>;";
const MAIN: &str = "@compute @workgroup_size(1) fn main()";
const INSTANCED: &str = "
    var<immediate> scale: f32;
    @vertex fn main(@builtin(instance_index) i: u32) -> @builtin(position) vec4f {
        return vec4f(f32(i) * scale);
    }";

fn listing(text: &str, options: &Options) -> String {
    disassemble(&compile(Source::Wgsl(text), options).unwrap()).unwrap()
}

fn buffers(text: &str, options: &Options) -> Vec<(Binding, u32)> {
    let shader = analyze(&compile(Source::Wgsl(text), options).unwrap()).unwrap();
    shader.resources.iter().map(|buffer| (buffer.binding, buffer.size_bytes)).collect()
}

#[test]
fn indices_count_from_the_start_of_the_draw() {
    let [push, system] = [0, 1].map(|register| Binding::single(255, register));
    assert_eq!(buffers(INSTANCED, &Options::new()), [(push, 4), (system, 20)]);
    // The first instance is the fifth word, which starts the second row.
    assert_says(listing(INSTANCED, &Options::new()), ", i32 1)  ; CBufferLoadLegacy");
    let latest = Options::new().with_shader_model(ShaderModel::new(6, 8));
    assert_eq!(buffers(INSTANCED, &latest), [(push, 4)]);
    assert_says(listing(INSTANCED, &latest), "startInstanceLocation");
    assert_eq!(buffers(INSTANCED, &Options::new().with_zero_starts()), [(push, 4)]);
}

#[test]
fn the_reserved_buffers_can_be_moved() {
    let [push, system] = [3, 4].map(|register| Binding::single(1, register));
    let options = Options::new().with_push_constants(push).with_system_constants(system);
    assert_eq!(buffers(INSTANCED, &options), [(push, 4), (system, 20)]);
}

#[test]
fn a_byte_offset_does_not_wrap_around() {
    let code = listing(&format!("{OUT} {MAIN} {{ o[o[0]] = 1; }}"), &Options::new());
    assert_says(code, &format!("i32 {})  ; UMin", u32::MAX / 4));
}

#[test]
fn a_generated_value_takes_no_register_of_the_vertex_shader() {
    let register = |location| {
        let text = format!(
            "@fragment fn main(@location({location}) a: vec4f, @builtin(front_facing) f: bool)
             -> @location(0) vec4f {{ return select(a, -a, f); }}"
        );
        let inputs = analyze(&wgsl(&text)).unwrap().entries.remove(0).inputs;
        let facing = inputs.iter().find(|input| input.kind == SemanticKind::IsFrontFace);
        facing.unwrap().location.unwrap().register
    };
    assert_eq!([0, 30].map(register), [31, 30]);
}

#[test]
fn too_much_workgroup_memory_is_blamed_on_its_variable() {
    let text = format!(
        "{OUT}\nvar<workgroup> a: array<u32, 2000000>;\n{MAIN} {{ a[o[0]] = 1; o[1] = a[o[2]]; }}"
    );
    let error = compile(Source::Wgsl(&text), &Options::new()).unwrap_err();
    assert_eq!(error.span().map(|span| span.line), Some(2));
    assert!(!error.to_string().contains(".rs"), "{error}");
}

#[test]
fn a_struct_is_as_aligned_as_its_members_say() {
    let text = format!(
        "const ROW = 16; struct Inner {{ @align(ROW) x: u32 }}
         struct Outer {{ @size(20) a: u32, inner: array<Inner, 2>, last: u32 }}
         @group(0) @binding(0) var<storage, read_write> s: array<Outer>;
         {MAIN} {{ s[1].inner[1].x = 7; s[0].last = 8; }}"
    );
    let code = listing(&text, &Options::new());
    // `inner` is at 32, `last` at 64, and the struct has 80 bytes.
    assert_says(&code, "i32 128, i32 undef, i32 7");
    assert_says(&code, "i32 64, i32 undef, i32 8");
}

#[test]
fn an_index_from_a_function_that_branches_is_non_uniform() {
    let text = "enable wgpu_binding_array;
        @group(0) @binding(0) var layers: binding_array<texture_2d<f32>, 4>;
        fn layer_at(height: f32) -> u32 { if height > 0.5 { return 1u; } return 0u; }
        @fragment fn main(@location(0) height: f32) -> @location(0) vec4f {
            return textureLoad(layers[layer_at(height)], vec2i(0), 0);
        }";
    assert_says(listing(text, &Options::new()), "i1 true)  ; CreateHandle");
}

#[test]
fn unusual_declarations_compile() {
    let elses = (1..700).map(|at| format!("else if o[0] == {at} {{ o[1] = {at}; }}"));
    let sources = [
        format!(
            "{OUT} var<workgroup> dx: u32; {MAIN} {{ dx = o[1]; workgroupBarrier(); o[0] = dx; }}"
        ),
        format!(
            "enable f16; {OUT} struct S {{ a: u32, h: f16 }} {MAIN} {{ var s: S; s.a = o[1]; o[0] = s.a; }}"
        ),
        format!(
            "{OUT} @group(0) @binding(1) var<storage> a: array<vec3u, 100000>; {MAIN} {{ o[0] = a[o[1]].x; }}"
        ),
        format!("{OUT} {MAIN} {{ if o[0] == 0 {{}} {} }}", String::from_iter(elses)),
    ];
    sources.iter().for_each(|text| assert!(dxpack::verify(&wgsl(text)).passed()));
}

#[test]
fn what_would_exhaust_naga_is_refused() {
    let chain = |link: &dyn Fn(u32) -> String, links| String::from_iter((0..links).map(link));
    let doubling = chain(&|at| format!("const c{} = array(c{at}, c{at});", at + 1), 24);
    let sources = [
        chain(&|at| format!("fn f{at}() {{ f{}(); }}", at + 1), 5000),
        chain(&|at| format!("alias A{at} = A{};", at + 1), 5000),
        format!("const c0 = 1; {doubling}"),
        format!("{MAIN} {{ const c0 = 1; {doubling} }}"),
        format!("{MAIN} {{ // \u{2028} let a = 1{}; }}", " + 1".repeat(5000)),
        "@fragment fn main(@location(4294967295) x: f32) {}".into(),
    ];
    for text in sources {
        let error = Program::parse(Source::Wgsl(&text)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::LimitExceeded, "{error}");
    }
}
