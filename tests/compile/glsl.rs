//! GLSL's errors and limits, and damaged SPIR-V.

use dxpack::compile::{Options, Program, Source, compile};
use dxpack::info::ShaderStage;
use dxpack::{ErrorKind, analyze};

use crate::common::assert_says;
use crate::compile::File;

fn compute(globals: &str, body: &str) -> dxpack::Result<Vec<u8>> {
    let text = format!(
        "#version 460\nlayout(binding = 0) buffer B {{ int o[]; }}; {globals}\nvoid main() {{\n{body}\n}}"
    );
    compile(Source::Glsl(&text, ShaderStage::Compute), &Options::new())
}

#[test]
fn what_glsl_forbids_is_refused_at_its_line() {
    let cases = [
        ("o[0] = 1.5;", "expected 'int', found 'float'"),
        ("if (o[0]) return;", "expected 'bool'"),
        ("vec3 v = vec2(1);", "found 'vec2'"),
        ("vec2 v; v.xx = v;", "cannot be assigned"),
        ("const int c = 1; c++;", "cannot be assigned"),
        ("int a[2]; a[2] = 0;", "out of bounds"),
        ("mat2x3 m; m = m * m;", "does not take"),
        ("switch (o[0]) { case 1: case 1: break; }", "already has this label"),
        ("continue;", "in no loop"),
        ("discard;", "only a fragment shader"),
        ("o[0] = gl_VertexIndex;", "has no 'gl_VertexIndex'"),
    ];
    for (body, piece) in cases {
        let error = compute("", body).unwrap_err();
        assert_eq!(error.span().map(|span| span.line), Some(4), "{error}");
        assert_says(error, piece);
    }
    assert_says(compute("int f() { return f(); }", "f();").unwrap_err(), "calls itself");
}

/// glslang defines the same.
#[test]
fn the_stage_and_the_profile_have_macros() {
    let checked = "\n#if !GL_COMPUTE_SHADER || GL_VERTEX_SHADER || !GL_core_profile || GL_ES\n#error\n#endif\n";
    compute(checked, "int a[gl_MaxComputeWorkGroupSize.z == 64 ? 1 : -1];").unwrap();
}

#[test]
fn a_block_with_align_states_its_packing() {
    let block = |packing| {
        format!("layout(binding = 1{packing}) buffer A {{ int a; layout(align = 16) int b; }};")
    };
    assert_says(compute(&block(""), "").unwrap_err(), "must state its packing");
    compute(&block(", std430"), "").unwrap();
}

#[test]
fn two_outputs_share_a_location_only_in_different_components() {
    let with_scalar_at = |place: &str| {
        let text = format!(
            "#version 460\nlayout(location = 0) out mat2 m; layout({place}) out float f;
            void main() {{ m = mat2(1); f = 2; gl_Position = vec4(0); }}"
        );
        compile(Source::Glsl(&text, ShaderStage::Vertex), &Options::new())
    };
    assert_says(with_scalar_at("location = 1").unwrap_err(), "another output has location 1");
    with_scalar_at("location = 1, component = 2").unwrap();
}

#[test]
fn what_direct3d_lacks_is_named() {
    let cases = [
        ("layout(buffer_reference) buffer P { int x; };", "", "buffer device address"),
        ("", "uint8_t small;", "8 bits"),
        ("", "debugPrintfEXT(\"hello\");", "debugPrintf"),
        ("\n#extension GL_KHR_cooperative_matrix : require", "coopmat m;", "cooperative_matrix"),
    ];
    for (globals, body, feature) in cases {
        let error = compute(globals, body).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported, "{error}");
        assert_says(error, feature);
    }
}

#[test]
fn chains_compile_and_deep_nesting_is_refused() {
    let links = |link: &dyn Fn(usize) -> String, count| String::from_iter((0..count).map(link));
    let elses = links(&|at| format!("if (o[0] == {at}) o[1] = {at}; else "), 700);
    compute("", &format!("{elses} o[2] = o[1]{};", " + o[1]".repeat(3000))).unwrap();
    let calls = links(&|at| format!("int f{}(int x) {{ return f{at}(x); }}", at + 1), 5000);
    let deep = [
        (String::new(), format!("{};", "if (o[0] > 0) ".repeat(5000))),
        (String::new(), format!("o[0] = {}1;", "- ".repeat(5000))),
        (String::new(), format!("vec2 v; v.x = v{}.x;", ".xy".repeat(5000))),
        (String::new(), format!("o[0] = o[1]{};", " / o[1]".repeat(5000))),
        (format!("int f0(int x) {{ return x; }} {calls}"), "o[0] = f5000(1);".into()),
    ];
    for (globals, body) in deep {
        assert_eq!(compute(&globals, &body).unwrap_err().kind(), ErrorKind::LimitExceeded);
    }
}

#[test]
fn a_folded_function_gives_the_positive_quiet_nan_on_every_host() {
    let quiet_nan = format!("i32 {},", 0x7FC0_0000);
    for call in ["sqrt(-1.0)", "log(-1.0)", "mod(1.0, 0.0)"] {
        let container = compute("", &format!("o[0] = floatBitsToInt({call});")).unwrap();
        assert!(dxpack::disassemble(&container).unwrap().contains(&quiet_nan), "{call}");
    }
}

#[test]
fn the_version_sets_its_macros() {
    let text = "/*\n#version 450\n*/ // and\n#version 310 es// too
        #if __VERSION__ == 310 && GL_ES && VULKAN == 100 && GL_EXT_mesh_shader
        void main() {}
        #endif";
    let program = Program::parse(Source::Glsl(text, ShaderStage::Compute)).unwrap();
    assert_eq!(program.entries().len(), 1);
}

#[test]
fn one_program_is_read_again_under_other_constants() {
    let text = "#version 460\nlayout(local_size_x_id = 3, local_size_y = ROWS) in; void main() {}";
    let options = Options::new().with_macro("ROWS", "2");
    let program = Program::parse_with(Source::Glsl(text, ShaderStage::Compute), &options).unwrap();
    let threads =
        |options| analyze(&program.compile(&options).unwrap()).unwrap().entries[0].num_threads;
    assert_eq!(threads(Options::new()), Some([1, 2, 1]));
    assert_eq!(threads(Options::new().with_constant("3", 16.0)), Some([16, 2, 1]));
}

#[test]
fn spirv_with_a_wrong_word_is_refused_or_valid() {
    for name in ["trace.rgen.spv", "patch.tesc.spv", "row_major_3x4.comp.spv"] {
        let bytes = File::read(format!("tests/compile/cases/{name}")).bytes;
        for at in (0..bytes.len()).step_by(20) {
            let mut damaged = bytes.clone();
            damaged[at] = damaged[at].wrapping_add(1);
            if let Ok(container) = compile(Source::SpirV(&damaged), &Options::new()) {
                assert!(dxpack::verify(&container).passed(), "{name} at {at}");
            }
        }
    }
}

#[test]
fn an_incoming_payload_is_copied_for_a_new_ray() {
    let text = "#version 460\n#extension GL_EXT_ray_tracing : require
        layout(binding = 0) uniform accelerationStructureEXT scene;
        layout(location = 0) rayPayloadInEXT float weight;
        void main() { traceRayEXT(scene, 0, 255, 0, 1, 0, vec3(0), 0, vec3(1), 9, 0); }";
    let container = compile(Source::Glsl(text, ShaderStage::Miss), &Options::new()).unwrap();
    let listing = dxpack::disassemble(&container).unwrap();
    assert_says(&listing, "alloca");
    assert_eq!(listing.matches("store float").count(), 2, "{listing}");
}
