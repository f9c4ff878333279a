//! The HLSL language. Each file's first lines give DXC's flags and what must come of it, and
//! `wine` holds DXC itself to the same.

mod layouts;
mod limits;
mod orders;
mod permutations;
pub mod random;
mod recent;
mod repeats;
mod warnings;
mod wine;

use std::fs;
use std::path::{Path, PathBuf};

use dxpack::compile::FileSystem;
use dxpack::dxc::{Arguments, Outputs};

use crate::common::assert_says;
use crate::passes::machine;

/// Both compilers are given one text, with no folder to include from.
pub fn read_with_prelude(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap();
    text.replace("#include \"../prelude.hlsli\"", include_str!("prelude.hlsli"))
}

struct Sample {
    name: String,
    text: String,
}

impl Sample {
    fn folder(name: &str) -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/hlsl").join(name)
    }

    fn read(path: &Path) -> Self {
        Self { name: path.display().to_string(), text: read_with_prelude(path) }
    }

    fn all(folder: &str) -> Vec<Self> {
        let entries = fs::read_dir(Self::folder(folder)).unwrap();
        let samples = Vec::from_iter(entries.map(|entry| Self::read(&entry.unwrap().path())));
        assert!(!samples.is_empty());
        samples
    }

    /// What follows `// key: `.
    fn heading(&self, key: &str) -> &str {
        self.text.lines().find_map(|line| line.strip_prefix(&format!("// {key}: "))).unwrap()
    }

    /// Runs it with the words 0, 1, 2 and so on as its input.
    #[track_caller]
    fn assert_computes(&self, container: &[u8]) {
        let expected = self.heading("expect").split(' ').map(|word| word.parse::<u32>().unwrap());
        let (expected, input) = (Vec::from_iter(expected), Vec::from_iter(0..256));
        let listing = dxpack::disassemble(container).unwrap();
        assert_eq!(machine::run(&listing, 1, &input, expected.len()), expected, "{}", self.name);
    }
}

fn dxc(flags: &str, source: &str) -> Outputs {
    let words = flags.split(' ').chain(["shader.hlsl"]);
    Arguments::parse(words).unwrap().run(source.as_bytes(), &FileSystem)
}

fn listing(flags: &str, source: &str) -> String {
    dxpack::disassemble(&dxc(flags, source).into_object().unwrap()).unwrap()
}

#[test]
fn programs_compute_their_words() {
    for sample in Sample::all("programs") {
        for level in ["-O3", "-Od"] {
            let outputs = dxc(&format!("{} {level}", sample.heading("dxc")), &sample.text);
            sample.assert_computes(&outputs.into_object().unwrap());
        }
    }
}

#[test]
fn an_array_without_an_initializer_reads_as_zeros() {
    let sample = Sample::read(&Sample::folder("programs").join("unset_arrays.hlsl"));
    for level in ["-O3", "-Od"] {
        let outputs = dxc(&format!("{} -DUNSET {level}", sample.heading("dxc")), &sample.text);
        sample.assert_computes(&outputs.into_object().unwrap());
    }
}

#[test]
fn a_constant_index_before_a_member_is_out_of_bounds_only_in_live_code() {
    let source = "struct Light { float4 color; }; Light lights[2]; float2x4 rows;
        float4 unused() { return lights[3].color; }
        float4 sum(int count) {
            if (count > 2) return lights[2].color;
            if (count < 2) return rows[2].xxyy;
            return lights[1].color;
        }
        float4 main() : SV_Target { return sum(COUNT); }";
    for level in ["-O3", "-Od"] {
        let messages =
            |count| dxc(&format!("-T ps_6_0 {level} -DCOUNT={count}"), source).messages();
        assert_eq!(messages(2), "");
        assert_says(
            messages(3),
            "shader.hlsl:4:42: error: index 2 is out of the bounds of 'Light[2]'",
        );
        assert_says(
            messages(1),
            "shader.hlsl:5:40: error: index 2 is out of the bounds of 'float2x4'",
        );
    }
}

/// The offsets are DXC's.
#[test]
fn a_structured_buffer_takes_an_elements_bytes_in_a_constant_buffer() {
    let source = "struct Lights { float gain; StructuredBuffer<float3> all; uint count; };
        struct Table { RWStructuredBuffer<float2> rows; };
        cbuffer Scene { Lights lights; Table table; Texture2D sky; float last; };
        float main() : SV_Target { return last; }";
    let container = dxc("-T ps_6_0", source).into_object().unwrap();
    assert_eq!(layouts::layout(&container), [48, 0, 0, 16, 32, 40]);
}

#[test]
fn a_texture_goes_with_the_native_vector_that_ignores_it() {
    for result in
        ["lerp(tint, texel, 0)", "lerp(texel, tint, 1)", "(float4(tint.rgb, texel.a) * tint).rgbr"]
    {
        let source = format!(
            "Texture2D unused;
            float4 main(float4 tint : TINT) : SV_Target {{
                float4 texel = unused[tint.xy];
                return {result};
            }}"
        );
        assert!(!listing("-T ps_6_9", &source).contains("unused"), "{result}");
    }
}

/// An offset that is left to compute would need a feature that few GPUs have.
#[test]
fn native_vectors_of_constants_fold() {
    let source = "Texture2D image, other; SamplerState smooth;
        float4 main(float2 at : AT) : SV_Target {
            vector<uint, 8> counts = 1;
            counts = max(counts * 2, 1) + counts;
            Texture2D chosen = other;
            if (all(counts > 2)) chosen = image;
            float4 sum = 0;
            [unroll] for (int i = 0; i < counts[7]; i++)
                sum += chosen.Sample(smooth, at, select(int2(i, 0) > 1, 7, int2(i, 0) * 2 - 1));
            return sum;
        }";
    for level in ["-O3", "-Od"] {
        let listing = listing(&format!("-T ps_6_9 {level}"), source);
        assert_eq!(listing.matches("= call %dx.types.ResRet.f32 @dx.op.sample").count(), 3);
        for offset in [-1, 1, 7] {
            assert_says(&listing, &format!("float undef, i32 {offset}, i32 -1, i32 undef"));
        }
    }
}

#[test]
fn too_low_a_shader_model_is_one_error_that_names_the_cause() {
    for (source, message) in [
        (
            "float4 main() : SV_Target { Buffer<float4> b = ResourceDescriptorHeap[0]; return b[0]; }",
            "1:48: error: a descriptor heap needs shader model 6.6, not 6.5",
        ),
        (
            "RWTexture2DMS<float> t; float main() : SV_Target { return t.Load(0, 0); }",
            "the feature WRITABLE_MSAA_TEXTURES needs shader model 6.7",
        ),
    ] {
        let outputs = dxc("-T ps_6_5", source);
        assert_says(outputs.messages(), message);
        assert_eq!(outputs.diagnostics.len(), 1);
    }
}

/// DXC's listing has one store too.
#[test]
fn an_array_that_loops_fill_is_not_zeroed_first() {
    let source = "Texture2D<float> image;
        float main(uint2 at : AT) : SV_Target {
            float block[36];
            if (at.x > 9) return 1;
            uint n = 0;
            [loop] for (int y = -3; y < 3; y++)
                [loop] for (int x = -3; x < 3; x++) block[n++] = at.y > x ? image[at + int2(x, y)] : 1;
            return block[at.y];
        }";
    assert_eq!(listing("-T ps_6_0", source).matches("store float").count(), 1);
}

#[test]
fn one_run_reports_each_error_on_its_line() {
    for sample in Sample::all("errors") {
        let outputs = dxc(sample.heading("dxc"), &sample.text);
        let errors = outputs.diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
        let mut found =
            Vec::from_iter(errors.map(|it| (outputs.sources.resolve(it.span).unwrap().line, it)));
        found.sort_by_key(|(line, _)| *line);
        let comments = sample
            .text
            .lines()
            .zip(1..)
            .filter_map(|(text, line)| Some((line, text.split_once("// error: ")?.1)));
        let (lines, comments): (Vec<u32>, Vec<_>) = comments.unzip();
        assert_eq!(
            Vec::from_iter(found.iter().map(|(line, _)| *line)),
            lines,
            "{}",
            outputs.messages()
        );
        for ((_, diagnostic), comment) in found.into_iter().zip(comments) {
            let (message, help) = comment.split_once(" help: ").unwrap_or((comment, ""));
            assert_says(&diagnostic.message, message);
            assert_says(&diagnostic.help, help);
        }
    }
}

#[test]
fn a_pragma_silences_a_warning_until_it_is_popped() {
    let source = "#pragma dxc diagnostic push
        #pragma dxc diagnostic ignored \"-Wconversion\"
        float quiet(float2 v) { return v; }
        #pragma dxc diagnostic pop
        float main(float2 v : V) : SV_Target { return v; }";
    let outputs = dxc("-T ps_6_0", source);
    let lines = outputs.diagnostics.iter().map(|it| outputs.sources.resolve(it.span).unwrap().line);
    assert_eq!(Vec::from_iter(lines), [5]);
}

#[test]
fn every_thread_makes_the_same_bytes() {
    let compile = || {
        let samples = Sample::all("programs").into_iter();
        Vec::from_iter(samples.map(|it| dxc(it.heading("dxc"), &it.text).into_object().unwrap()))
    };
    let [first, second] = [(); 2].map(|()| std::thread::spawn(compile));
    assert!(first.join().unwrap() == second.join().unwrap());
}

/// DXC's listing has no `alloca` either.
#[test]
fn vertices_that_a_geometry_shader_changes_take_no_memory() {
    let source = "struct Vertex { float4 position : SV_Position; float4 more[8] : MORE; };
        [maxvertexcount(1)]
        void main(triangle Vertex corners[3], inout PointStream<Vertex> points) {
            corners[1].position += corners[2].position;
            points.Append(corners[1]);
        }";
    assert!(!listing("-T gs_6_0", source).contains("alloca"));
}

/// DXC's listing has no `alloca` either.
#[test]
fn an_array_that_is_cast_from_a_constant_buffer_takes_no_memory() {
    let source = "cbuffer Bones { float4 packed[768]; };
        static const float4 bones[256][3] = packed;
        static const float weights[3072] = (float[3072])packed;
        float4 main(uint i : I) : SV_Target { return bones[i][1] * weights[i]; }";
    let listing = listing("-T ps_6_0", source);
    assert!(!listing.contains("alloca"));
    assert_eq!(listing.matches("call %dx.types.CBufRet").count(), 2);
}

/// DXC's listing has no `alloca` either.
#[test]
fn a_copy_of_a_buffer_that_a_loop_reads_takes_no_memory() {
    let source = "struct Lights { float4x4 shadows[32]; uint count; };
        ConstantBuffer<Lights> lights;
        struct Scene { Lights lights; };
        float4 shade(Scene scene, uint i, float4 p) { return mul(scene.lights.shadows[i], p); }
        float4 main(float4 p : P) : SV_Target {
            Scene scene;
            scene.lights = lights;
            for (uint i = 0; i < scene.lights.count; i++) {
                Scene copy = scene;
                p += shade(copy, i, p);
            }
            return p;
        }";
    assert!(!listing("-T ps_6_0", source).contains("alloca"));
}

/// The loop carries the counter and the sum alone, as in DXC's listing.
#[test]
fn what_is_declared_in_a_loop_is_not_carried_around_it() {
    let source = "struct Hit { float distance; float weights[8]; };
        Buffer<float> data; RWBuffer<float> results; uint count;
        bool trace(uint i, out Hit hit) {
            if (data[i] < 0) return false;
            hit.distance = data[i + 1];
            [unroll] for (uint k = 0; k < 8; k++) hit.weights[k] = data[i + k];
            return true;
        }
        [numthreads(1, 1, 1)] void main() {
            float sum = 0;
            for (uint i = 0; i < count; i++) {
                Hit hit;
                if (trace(i, hit)) sum += hit.distance * hit.weights[2] * hit.weights[7];
            }
            results[0] = sum;
        }";
    let listing = listing("-T cs_6_6", source);
    let from_entry =
        listing.lines().filter(|line| line.contains("= phi") && line.contains(", %0 ]"));
    assert_eq!(from_entry.count(), 2);
}

/// DXC's listing has both derivatives too.
#[test]
fn the_derivative_of_a_choice_of_constants_is_not_zero() {
    let source =
        "float main(float x : X) : SV_Target { return ddx(x > 0 ? 2.0f : 1.0f) + ddy(x < 3); }";
    assert_eq!(listing("-T ps_6_0", source).matches("call float @dx.op.unary").count(), 2);
}

/// Each target is an element of its own, as in DXC's listing.
#[test]
fn an_index_at_run_time_can_pick_any_target() {
    let source = "void main(uint i : I, out float targets[3] : SV_Target) { targets[i] = 1; }";
    let listing = listing("-T ps_6_0", source);
    for element in 0..3 {
        assert_says(&listing, &format!("storeOutput.f32(i32 5, i32 {element}, i32 0"));
    }
}

#[test]
fn only_constant_buffers_are_unbounded_where_unused_registers_are_reserved() {
    let flags = "-T ps_6_0 -flegacy-resource-reservation";
    let source = "struct Tint { float value; }; ConstantBuffer<Tint> tints[];
        float main(uint i : I) : SV_Target { return tints[i].value; }";
    dxc(flags, source).into_object().unwrap();
    assert_says(dxc(flags, &format!("Texture2D maps[]; {source}")).messages(), "unbounded");
}

/// DXC gives its host's NaN here, so no sample can state this.
#[test]
fn a_folded_vector_gives_the_positive_quiet_nan_on_every_host() {
    let source = "uint2 main() : SV_Target { return asuint(sqrt(float2(-1, -2))); }";
    let quiet_nan = format!("i32 {})", 0x7FC0_0000);
    assert_eq!(listing("-T ps_6_0", source).matches(&quiet_nan).count(), 2);
}

/// DXC gives the same warning.
#[test]
fn a_root_signature_in_another_letter_case_is_ignored() {
    let source =
        "float tint; [rootsignature(\"CBV(b0)\")] float main() : SV_Target { return tint; }";
    let outputs = dxc("-T ps_6_0", source);
    assert_says(outputs.messages(), "unknown attribute 'rootsignature'");
    assert!(outputs.succeeded() && outputs.root_signature.is_none());
}

#[test]
fn a_root_signature_that_is_stripped_need_not_cover_the_shader() {
    let source = r#"#define OTHER "SRV(t0)"
        float tint; [RootSignature(OTHER)] float main() : SV_Target { return tint; }"#;
    let alone = dxc("-T rootsig_1_1 -E OTHER", source).into_object().unwrap();
    for flags in ["-T ps_6_0", "-T ps_6_0 -rootsig-define OTHER"] {
        assert_says(dxc(flags, source).messages(), "is not covered");
        let stripped = dxc(&format!("{flags} -Qstrip_rootsignature"), source);
        assert_eq!(stripped.root_signature.as_ref(), Some(&alone));
        let container = stripped.into_object().unwrap();
        assert!(dxpack::Container::parse(&container).unwrap().root_signature().unwrap().is_none());
    }
}

/// DXC drops each of these, so the registers after them and a root signature count on that.
#[test]
fn a_resource_goes_with_the_code_that_cannot_run() {
    for statement in [
        "[loop] for (int i = -3; i <= 3; i++) if (i < -3 || i == 7) USE; else output[i + 3] = 1;",
        "int i = 0; do { if (i > 60) USE; output[i] = 1; } while (++i < 40);",
        "if (x >= 4) return; if (x > 9) USE;",
        "uint mode = 0; if (x) { output[1] = 1; mode = 4; } if (mode & 2) USE;",
        "float sum = 0; for (uint i = 0; i < x; i++) sum += 0 * asfloat(output[i]); if (sum) USE;",
        "bool b = false; for (uint i = 0; i < x; i++) if (output[i]) b = false; if (b) USE;",
        "float value = asfloat(x); if (value != value) USE;",
        "switch (x & 3) { case 1: output[1] = 1; break; case 4: USE; break; }",
        "switch (x ? 1 : 4) { case 1: output[1] = 1; break; case 4: break; default: USE; }",
    ] {
        let source = format!(
            "Buffer<uint> unused; RWBuffer<uint> output; uint x;
            #define USE output[0] = unused[0]
            [numthreads(1, 1, 1)] void main() {{ {statement} output[9] = 2; }}"
        );
        assert!(!listing("-T cs_6_0", &source).contains("unused"), "{statement}");
    }
}

#[test]
fn a_number_differs_from_itself_only_where_that_is_precise() {
    let source = |qualifier| {
        format!("float main(float x : X) : SV_Target {{ {qualifier} bool b = x != x; return b; }}")
    };
    assert!(!listing("-T ps_6_0", &source("")).contains("fcmp"));
    assert_says(listing("-T ps_6_0", &source("precise")), "fcmp une float");
    assert_says(listing("-T ps_6_0 -Gis", &source("")), "fcmp une float");
}

#[test]
fn the_flags_of_a_whole_build_suit_each_of_its_targets() {
    const BUILD: &str = "-rootsig-define SHARED -Qstrip_rootsignature -Qpdb_in_private";
    let source = r#"#define OWN "CBV(b0)"
        float tint;
        [shader("pixel")] [RootSignature(OWN)] float main() : SV_Target { return tint; }"#;
    let with_macro = format!("#define SHARED \"SRV(t0)\"\n{source}");
    for (target, source) in
        [("ps_6_0", source), ("lib_6_3", &with_macro), ("rootsig_1_1 -E OWN", &with_macro)]
    {
        let [plain, built] =
            ["", BUILD].map(|more| dxc(format!("-T {target} {more}").trim(), source));
        assert_eq!(built.root_signature, plain.root_signature, "{target}");
        assert_eq!(built.root_signature.is_none(), target == "lib_6_3");
        assert_eq!(
            built.into_object().unwrap() == plain.into_object().unwrap(),
            target != "ps_6_0"
        );
    }
    assert_says(
        dxc("-T lib_6_3 -rootsig-define OWN", &source.replace("CBV", "CVB")).messages(),
        "CVB",
    );
}

#[test]
fn a_root_signature_macro_replaces_the_attribute() {
    let source = "#define RIGHT \"CBV(b0)\"
        float tint;
        [RootSignature(\"SRV(t0)\")] float main() : SV_Target { return tint; }";
    assert_says(dxc("-T ps_6_0", source).messages(), "not covered");
    dxc("-T ps_6_0 -rootsig-define RIGHT", source).into_object().unwrap();

    let both_wrong = source.replace("CBV", "CVB").replace("return tint", "return tnit");
    let messages = dxc("-T ps_6_0 -rootsig-define RIGHT", &both_wrong).messages();
    assert_says(&messages, "CVB");
    assert_says(&messages, "tnit");
}

/// Neither changes DXC's output.
#[test]
fn some_flags_change_nothing() {
    let source = "float scale; float main(float x : X) : SV_Target { return x * scale; }";
    for flags in ["-T ps_6_0 -fno-finite-math-only", "-T ps_6_0 -auto-binding-space 4294967295"] {
        assert_eq!(listing(flags, source), listing("-T ps_6_0", source));
    }
}

#[test]
fn a_stray_word_is_only_a_warning() {
    let outputs = dxc("-T ps_6_0 -WX main", "float main() : SV_Target { return 1; }");
    assert_says(outputs.messages(), "main is neither a flag nor the input");
    assert!(outputs.succeeded());
}

/// The offsets are those that DXC gives.
#[test]
fn a_matrix_of_bools_has_rows_of_its_own_unless_there_are_16_bit_types() {
    let source = "cbuffer C { float before; bool2x1 flags; float after; };
        float main() : SV_Target { return after; }";
    for (flags, size) in [("-T ps_6_2", 36), ("-T ps_6_2 -enable-16bit-types", 16)] {
        let listing = listing(flags, source);
        assert_says(&listing, &format!("i32 1, i32 {size}, null}}"));
    }
}

/// The size is the one that DXC gives.
#[test]
fn a_minimum_precision_or_an_enum_in_a_struct_starts_at_a_word() {
    for ty in ["min16float", "E"] {
        let source = format!(
            "enum E : uint16_t {{}}; struct S {{ half first; {ty} second; }}; ConstantBuffer<S> s;
            float main() : SV_Target {{ return s.second; }}"
        );
        assert_says(listing("-T ps_6_2 -enable-16bit-types", &source), "i32 1, i32 6, null}");
    }
}

/// DXC unrolls it too.
#[test]
fn a_count_that_is_divided_among_a_waves_lanes_bounds_a_loop() {
    let source = "float main(float x : X) : SV_Target {
        [unroll] for (uint i = 0; i < 8 / WaveGetLaneCount(); i++) x = sin(x);
        return x;
    }";
    let listing = listing("-T ps_6_0", source);
    assert_eq!(listing.matches("call float @dx.op.unary").count(), 2);
}

/// The flags are those that DXC gives.
#[test]
fn only_a_whole_array_of_node_outputs_is_marked_as_tracked() {
    let source = "struct [NodeTrackRWInputSharing] Record { uint word; };
        [Shader(\"node\")] [NodeLaunch(\"thread\")]
        void main([MaxRecords(1)] [NodeArraySize(2)] NodeOutputArray<Record> outputs) {
            outputs[1].GetThreadNodeOutputRecords(1).OutputComplete();
        }";
    let listing = listing("-T lib_6_8", source);
    assert_says(&listing, "NodeInfo { i32 278, i32 4 }");
    assert_says(&listing, "NodeInfo { i32 22, i32 4 }");
}

/// The registers are those that DXC gives.
fn assert_bound(listing: &str, name: &str, register: &str) {
    let row = listing.lines().find(|line| line.starts_with(&format!("; {name} "))).unwrap();
    assert!(row.split(' ').any(|cell| cell == register), "{row}");
}

#[test]
fn a_binding_table_fills_only_the_registers_that_are_open() {
    let source = "#define TABLE \"Binding, ResourceName, Space; t5, open, 2; t6, stated, 2\"
        Buffer<float> open, absent, stated : register(t3);
        float main() : SV_Target { return open[0] + absent[0] + stated[0]; }";
    let object = dxc("-T ps_6_0 -binding-table-define TABLE", source).into_object().unwrap();
    let listing = dxpack::disassemble(&object).unwrap();
    for (name, register) in [("open", "t5,space2"), ("absent", "t0"), ("stated", "t3")] {
        assert_bound(&listing, name, register);
    }
    let outputs = dxc("-T ps_6_0 -binding-table-define TABLE", &source.replace("Space", "Room"));
    assert_says(outputs.messages(), "the first row must name");
}

/// These are the registers that DXC assigns.
#[test]
fn a_nested_constant_buffer_gets_its_register_before_the_outer_one() {
    let source = "cbuffer Outer { float a; cbuffer Inner { float b; } }
        cbuffer Last { float c; }
        float main() : SV_Target { return a + b + c; }";
    let listing = listing("-T ps_6_0", source);
    for (name, register) in [("Inner", "cb0"), ("Outer", "cb1"), ("Last", "cb2")] {
        assert_bound(&listing, name, register);
    }
}

#[test]
fn a_constant_index_past_a_uniform_vector_is_an_error_only_if_it_is_reached() {
    let source = "float4 tint;
        float pick(uint i) { return i < LIMIT ? tint[i] : 0; }
        float main() : SV_Target { return pick(5); }";
    assert!(dxc("-T ps_6_0 -DLIMIT=4", source).succeeded());
    assert_says(dxc("-T ps_6_0 -DLIMIT=8", source).messages(), "shader.hlsl:2:");
}

#[test]
fn the_register_of_a_local_variable_is_checked_and_ignored() {
    let source = |register| {
        format!(
            "Buffer<float> data;
            float main() : SV_Target {{ Buffer<float> local {register} = data; return local[0]; }}"
        )
    };
    assert_eq!(listing("-T ps_6_0", &source(": register(t3)")), listing("-T ps_6_0", &source("")));
    assert_says(
        dxc("-T ps_6_0", &source(": register(u3)")).messages(),
        "cannot have a 'u' register",
    );
}

#[test]
fn the_resources_of_a_struct_end_at_the_last_register() {
    let source = "struct Set { Buffer<float> all[10]; } set : register(t4294967290);
        float main() : SV_Target { return set.all[7][0]; }";
    assert_says(dxc("-T ps_6_0", source).messages(), "'set.all.5' comes after the last register");
}

#[test]
fn a_static_resource_has_no_register() {
    let source = "static Texture2D image : register(t3);
        float4 main(uint2 at : AT) : SV_Target { return image[at]; }";
    for flags in ["-T ps_6_0", "-T ps_6_6", "-T ps_6_6 -Od"] {
        assert_says(dxc(flags, source).messages(), ": error: the resource variable is never set");
    }
}

#[test]
fn a_library_keeps_a_noinline_function() {
    let source = "[noinline] float twice(float x) { return x + x; }
        export float four(float x) { return twice(twice(x)); }";
    let listing = listing("-T lib_6_3", source);
    assert_says(&listing, "define internal");
    assert_eq!(listing.lines().filter(|it| it.contains("call") && it.contains("twice")).count(), 2);
}

/// DXC crashes or hangs on these, so the words are those of assigning each part.
#[test]
fn an_assigned_cast_sets_the_corner_of_a_matrix_and_the_start_of_a_struct() {
    let text = "// expect: 10 20 3 30 40 6 7 5 6 9
        RWByteAddressBuffer output : register(u0);
        struct Two { uint a, b; };
        struct Three { uint a, b, c; };
        [numthreads(1, 1, 1)] void main() {
            uint3x3 m = { 1, 2, 3, 4, 5, 6, 7, 8, 9 };
            (uint2x2)m = uint2x2(10, 20, 30, 40);
            Three three = { 1, 1, 9 };
            Two two = { 5, 6 };
            (Two)three = two;
            uint words[] = { m[0], m[1], m._31, three };
            for (uint i = 0; i < 10; i++) output.Store(4 * i, words[i]);
        }";
    let sample = Sample { name: "assigned casts".into(), text: text.into() };
    sample.assert_computes(&dxc("-T cs_6_0", text).into_object().unwrap());
}

/// The names are those that DXC gives.
#[test]
fn anonymous_structs_are_numbered_across_all_globals() {
    let source = "cbuffer Unused { struct { float a; } first; };
        float local() { static struct { float b; } kept; return kept.b; }
        static struct { float c; } hidden;
        cbuffer Used { struct { struct { float d; } inner; } outer; struct { float e; } last[2]; };
        float main() : SV_Target { return outer.inner.d + local(); }";
    let reflection = dxpack::reflect(&dxc("-T ps_6_0", source).into_object().unwrap()).unwrap();
    let variables = reflection.shaders[0].buffers[0].variables.iter();
    assert_eq!(Vec::from_iter(variables.map(|it| &*it.ty.type_name)), ["anon.1", "anon.3"]);
}

/// DXC writes it so too.
#[test]
fn a_component_of_a_payload_has_its_address_from_one_instruction() {
    let source = "struct Payload { uint depth; float4 color; };
        [shader(\"miss\")] void miss(inout Payload payload) { payload.color.y = 1; }";
    assert_says(listing("-T lib_6_3", source), "%struct.Payload* %0, i32 0, i32 1, i32 1");
}

/// As with DXC.
#[test]
fn only_od_asks_the_driver_not_to_optimise() {
    let has_flag = |level| {
        let listing = listing(&format!("-T ps_6_0 {level}"), "void main() {}");
        listing.contains("!{i32 0, i64 1}")
    };
    assert_eq!(["-O0", "-Od"].map(has_flag), [false, true]);
}

/// Drivers follow neither through a phi, which the code for a loop's second exit could need.
#[test]
fn a_ray_query_and_a_record_of_a_loop_reach_the_code_before_its_return() {
    let heavy = "[loop] for (uint i = 0; i < x; i++) o[i] = i;";
    let looping = |start: &str, finish: &str| {
        format!(
            "uint x = o[0]; while (o[x]) {{ x = o[x]; {start} if (x & 1) {{ {heavy} {finish} return; }} }} o[1] = x;"
        )
    };
    let body =
        looping("RayQuery<0> q; q.TraceRayInline(scene, 0, 1, (RayDesc)x);", "o[2] = q.Proceed();");
    let source = format!(
        "RWStructuredBuffer<uint> o; RaytracingAccelerationStructure scene;
        [numthreads(1, 1, 1)] void main() {{ {body} }}"
    );
    let text = listing("-T cs_6_5", &source);
    let query =
        text.lines().find_map(|line| line.split_once(" = call i32 @dx.op.allocateRayQuery"));
    assert_says(&text, &format!("Proceed.i1(i32 180, i32 {})", query.unwrap().0.trim()));

    let body = looping(
        "ThreadNodeOutputRecords<R> r = next.GetThreadNodeOutputRecords(1);",
        "r.Get().a = x; r.OutputComplete();",
    );
    let source = format!(
        "RWStructuredBuffer<uint> o; struct R {{ uint a; }};
        [Shader(\"node\")] [NodeLaunch(\"thread\")] void main([MaxRecords(4)] NodeOutput<R> next) {{ {body} }}"
    );
    assert!(!listing("-T lib_6_8", &source).contains("phi %dx"));
}

/// As with DXC.
#[test]
fn a_library_keeps_an_entrys_root_signature_from_shader_model_6_7() {
    let source =
        "[shader(\"compute\")] [numthreads(1, 1, 1)] [RootSignature(\"CBV(b0)\")] void main() {}";
    let is_kept = |target| listing(target, source).contains("x i8] c");
    assert_eq!(["-T lib_6_6", "-T lib_6_7", "-T lib_6_x"].map(is_kept), [false, true, true]);
}

#[test]
fn globals_may_overlap_but_members_of_a_cbuffer_only_from_one_offset() {
    let source = "float4 of_vertices[2] : register(c0); float of_pixels : register(c1);
        float main() : SV_Target { return of_pixels; }";
    let object = dxc("-T ps_6_0", source).into_object().unwrap();
    let reflection = dxpack::reflect(&object).unwrap();
    let variables = &reflection.shaders[0].buffers[0].variables;
    assert_eq!(Vec::from_iter(variables.iter().map(|it| (it.offset, it.size))), [(0, 32), (16, 4)]);

    let source = "cbuffer C { float4 a : packoffset(c0); int b : packoffset(c0.x); }
        float main() : SV_Target { return b; }";
    assert!(dxc("-T ps_6_0", source).succeeded());
    assert_says(dxc("-T ps_6_0", &source.replace("c0.x", "c0.y")).messages(), "overlaps");
}

/// The size is the one that DXC gives.
#[test]
fn group_shared_memory_takes_bytes_in_the_cbuffer_that_declares_it() {
    let source = "cbuffer C { groupshared float4 common; float after; } RWBuffer<float> o;
        [numthreads(1, 1, 1)] void main() { o[0] = common.x + after; }";
    let listing = listing("-T cs_6_0", source);
    assert_says(&listing, "i32 1, i32 20, null}");
    assert_says(&listing, "load float, float addrspace(3)*");
}
