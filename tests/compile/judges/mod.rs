//! Compiled shaders pass Microsoft's Windows validator, and run on a software Vulkan driver.

mod convergence;
mod extensions;
mod rounding;

use dxpack::compile::naga_31::{Compiler, naga};
use dxpack::compile::{Options, Source, compile};
use dxpack::info::ShaderModel;
use naga::back::hlsl;

use crate::compile::peer::{self, Parsed};
use crate::compile::{File, all_entries, shader, wgsl};
use crate::judge::{self, Run};

const BUFFERS: &str = "
    @group(0) @binding(0) var<storage, read> src: array<u32>;
    @group(0) @binding(1) var<storage, read_write> dst: array<u32>;";

/// What two groups leave in `u1`, with `input.bin` in `t0` and `b2`.
pub fn computed(container: &[u8]) -> Result<Vec<u32>, String> {
    let input = File::read("tests/compile/results/input.bin").bytes;
    let run = Run::new().buffer("t0", &input).buffer("b2", &input).words("u1", &[0; 1024]);
    Ok(run.dispatch(container, [2, 1, 1])?.words("u1"))
}

fn texels() -> Vec<[f32; 4]> {
    (0..16_u8).map(|at| [f32::from(at), f32::from(at * at % 7), 0.5, 1.0]).collect()
}

/// The channels of an 8 by 8 target after a square is drawn over it, with `texels` in `t1`.
pub fn drawn(vertex: &[u8], pixel: &[u8]) -> Vec<f32> {
    let corners = [(0., 0.), (1., 0.), (0., 1.), (0., 1.), (1., 0.), (1., 1.)];
    let square = corners.map(|(u, v)| [u - 0.5, 0.5 - v, 0.25, u, v]);
    let doubling = [[2., 0., 0., 0.], [0., 2., 0., 0.], [0., 0., 2., 0.], [0., 0., 0., 1.]];
    let run = Run::new().floats("b0", doubling.as_flattened()).texture("t1", 4, &texels());
    let run = run.sampler("s2").texture("o0", 8, &[[0.0; 4]; 64]);
    run.draw(vertex, pixel, &square).unwrap().floats("o0")
}

#[test]
#[ignore = "needs the judges"]
fn the_validator_accepts_every_feature() {
    let mut all = all_entries(&Options::new());
    all.extend(all_entries(&Options::new().with_shader_model(ShaderModel::new(6, 8))));
    judge::assert_valid(&all);
}

#[test]
#[ignore = "needs the judges"]
fn compute_shaders_give_what_wgpu_gives() {
    for file in File::all_in("tests/compile/results") {
        let wanted = File::read(file.path.with_extension("out")).bytes;
        let wanted = wanted.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
        let at = |minor| Options::new().with_shader_model(ShaderModel::new(6, minor));
        let parsed = Parsed::of(file.source()).unwrap();
        let (bounded, pipeline) =
            (hlsl::Options { force_loop_bounding: true, ..peer::options(4) }, <_>::default());
        let containers = [
            compile(file.source(), &at(0)),
            compile(file.source(), &at(6)),
            Compiler::new(&bounded, &pipeline).compile(&parsed.module, &parsed.info),
        ];
        for (way, container) in containers.into_iter().enumerate() {
            let got = computed(&container.unwrap()).unwrap();
            for (at, (&got, wanted)) in got.iter().zip(wanted.clone()).enumerate() {
                let [ours, theirs] = [got, wanted].map(f32::from_bits);
                let is_close = (ours - theirs).abs() <= 1e-3 * theirs.abs().max(1.0);
                let agrees = got == wanted || file.name().starts_with("float_") && is_close;
                assert!(agrees, "{}, way {way}: word {at} is {got}, not {wanted}", file.name());
            }
        }
    }
}

/// An expression of `a` and `b`, which are `u32`, or `i` and `j`, which are the same as `i32`.
type Case = (&'static str, fn(u32, u32) -> u32);

fn signed(a: u32, b: u32, operation: fn(i32, i32) -> i32) -> u32 {
    operation(a.cast_signed(), b.cast_signed()).cast_unsigned()
}

fn field_mask(offset: u32, count: u32) -> u32 {
    (offset..(offset + count).min(32)).map(|bit| 1 << bit).sum()
}

#[rustfmt::skip]
#[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "`as` saturates like WGSL")]
const DEFINED_RESULTS: &[Case] = &[
    ("a / b", |a, b| a.checked_div(b).unwrap_or(a)),
    ("a % b", |a, b| a.checked_rem(b).unwrap_or(0)),
    ("u32(i / j)", |a, b| signed(a, b, |i, j| i.checked_div(j).unwrap_or(i))),
    ("u32(i % j)", |a, b| signed(a, b, |i, j| i.checked_rem(j).unwrap_or(0))),
    ("u32(i / -1)", |a, _| a.wrapping_neg()),
    ("u32(abs(i))", |a, _| a.cast_signed().unsigned_abs()),
    ("a << b", |a, b| a.wrapping_shl(b)),
    ("u32(i >> b)", |a, b| a.cast_signed().wrapping_shr(b).cast_unsigned()),
    ("u32(f32(i) * 4.0)", |a, _| ((a.cast_signed() as f32 * 4.0) as u32).min(0xFFFF_FF00)),
    ("u32(i32(f32(i) * 4.0))", |a, _| ((a.cast_signed() as f32 * 4.0) as i32).min(0x7FFF_FF80).cast_unsigned()),
    ("countLeadingZeros(a)", |a, _| a.leading_zeros()),
    ("u32(countLeadingZeros(i))", |a, _| a.leading_zeros()),
    ("countTrailingZeros(a)", |a, _| a.trailing_zeros()),
    ("u32(firstLeadingBit(i))", |a, _| (if a >> 31 == 1 { !a } else { a }).checked_ilog2().unwrap_or(u32::MAX)),
    ("extractBits(a, b % 35u, a % 37u)", |a, b| (a & field_mask(b % 35, a % 37)).wrapping_shr(b % 35)),
    ("insertBits(a, b, a % 37u, b % 35u)", |a, b| a ^ (a ^ b.wrapping_shl(a % 37)) & field_mask(a % 37, b % 35)),
    ("bitcast<u32>(unpack4x8snorm((a << 8u) | 128u).x)", |_, _| (-1.0_f32).to_bits()),
    ("u32(frexp(f32(a % 999u + 1u) * -0.25).exp)", |a, _| (a % 999 + 1).ilog2().wrapping_sub(1)),
    ("bitcast<u32>(frexp(f32(a % 2u) * -7.0 + 1.0).fract)", |a, _| [0.5_f32, -0.75][a as usize % 2].to_bits()),
    ("u32(i64(i) * i64(j) >> 32u)", |a, b| signed(a, b, |i, j| ((i64::from(i) * i64::from(j)) >> 32) as i32)),
    ("u32((u64(a) << 20u) / u64(b))", |a, b| ((u64::from(a) << 20) / u64::from(b).max(1)) as u32),
    ("vec3(a, b, 7u)[i]", |a, b| [a, b, 7][a.min(2) as usize]),
    ("array(4u, 5u, 6u)[b]", |_, b| 4 + b.min(2)),
];

#[test]
#[ignore = "needs the judges"]
fn what_dxil_leaves_open_has_the_result_that_wgsl_defines() {
    let edges = [0, 1, 2, 5, 31, 32, 33, 1000, 0x7FFF_FFFF, 0x8000_0000, u32::MAX - 6, u32::MAX];
    let pairs = Vec::from_iter(edges.iter().flat_map(|&a| edges.map(|b| [a, b])));
    let count = DEFINED_RESULTS.len();
    let stores: String = (DEFINED_RESULTS.iter().enumerate())
        .map(|(at, (expression, _))| format!("dst[id.x * {count}u + {at}u] = {expression};\n"))
        .collect();
    let container = wgsl(&format!(
        "{BUFFERS} @compute @workgroup_size(144) fn main(@builtin(global_invocation_id) id: vec3u) {{
             let a = src[id.x * 2u]; let b = src[id.x * 2u + 1u]; let i = i32(a); let j = i32(b);
             {stores}
         }}"
    ));
    let run = Run::new().words("t0", pairs.as_flattened()).words("u1", &vec![0; 144 * count]);
    let results = run.dispatch(&container, [1, 1, 1]).unwrap().words("u1");
    for (&[a, b], results) in pairs.iter().zip(results.chunks(count)) {
        for ((expression, wanted), &got) in DEFINED_RESULTS.iter().zip(results) {
            assert_eq!(got, wanted(a, b), "{expression} with a = {a}, b = {b}");
        }
    }
}

#[test]
#[ignore = "needs the judges"]
fn functions_of_doubles_keep_their_precision() {
    type Function = (&'static str, fn(f64) -> f64);
    let functions: [Function; 9] = [
        ("trunc(x)", f64::trunc),
        ("floor(x)", f64::floor),
        ("ceil(x)", f64::ceil),
        ("round(x)", f64::round_ties_even),
        ("fract(x)", |x| x - x.floor()),
        ("sqrt(abs(x))", |x| x.abs().sqrt()),
        ("ldexp(frexp(x).fract, i32(frexp(x).exp))", |x| x),
        ("ldexp(x, -3)", |x| x / 8.0),
        ("modf(x).whole", f64::trunc),
    ];
    let inputs =
        [0.0, 0.3, -0.5, 2.5, 3.5, -7.75, 1e-300, 1e300, 4503599627370497.0, -123456789012.5_f64];
    for (expression, wanted) in functions {
        let container = wgsl(&format!(
            "enable wgpu_f64;
             @group(0) @binding(0) var<storage, read_write> data: array<f64>;
             @compute @workgroup_size(10) fn main(@builtin(local_invocation_index) at: u32) {{
                 let x = data[at];
                 data[at] = {expression};
             }}"
        ));
        let run = Run::new().buffer("u0", inputs.map(f64::to_le_bytes).as_flattened());
        let written = run.dispatch(&container, [1, 1, 1]).unwrap();
        for (x, &got) in inputs.into_iter().zip(written.bytes("u0").as_chunks().0) {
            let (got, wanted) = (f64::from_le_bytes(got), wanted(x));
            let tolerance = if expression.starts_with("sqrt") { wanted * 1e-15 } else { 0.0 };
            assert!((got - wanted).abs() <= tolerance, "{expression} of {x} is {got}");
        }
    }
}

#[test]
#[ignore = "needs the judges"]
fn no_index_leaves_its_array() {
    let container = wgsl(
        "struct Pair { items: array<u32, 2>, after: u32 }
         struct Out { stored: Pair, local: Pair, grouped: Pair, rest: array<u32> }
         @group(0) @binding(0) var<storage, read> index: i32;
         @group(0) @binding(1) var<storage, read_write> out: Out;
         var<workgroup> grouped: Pair;
         @compute @workgroup_size(1) fn main() {
             var local: Pair;
             out.stored.items[index] = 1;
             local.items[index] = 2;
             grouped.items[index] = 3;
             out.local = local;
             out.grouped = grouped;
             out.rest[index] = 4;
         }",
    );
    for index in [2, 1 << 30, u32::MAX] {
        let run = Run::new().words("t0", &[index]).words("u1", &[0; 10]);
        let out = run.dispatch(&container, [1, 1, 1]).unwrap().words("u1");
        assert_eq!(out[..9], [0, 1, 0, 0, 2, 0, 0, 3, 0], "{index}");
    }
}

#[test]
#[ignore = "needs the judges"]
fn variables_and_workgroup_memory_start_as_zeros() {
    let container = wgsl(&format!(
        "{BUFFERS}
         struct Cell {{ one: u32, many: array<vec2u, 7> }}
         var<workgroup> cells: array<Cell, 5>;
         fn counted(at: u32) -> u32 {{ var counts: array<u32, 90>; counts[at]++; return counts[at]; }}
         @compute @workgroup_size(3) fn main(@builtin(global_invocation_id) id: vec3u) {{
             var sum = 0u;
             for (var i = 0u; i < 35u; i++) {{
                 sum += cells[i / 7u].one + cells[i / 7u].many[i % 7u].y + counted(id.x);
             }}
             workgroupBarrier();
             for (var i = 0u; i < 35u; i++) {{ cells[i / 7u].many[i % 7u] = vec2(9u); cells[i / 7u].one = 9u; }}
             dst[id.x] = sum;
         }}"
    ));
    let written = Run::new().words("u1", &[0; 48]).dispatch(&container, [16, 1, 1]).unwrap();
    assert_eq!(written.words("u1"), [35; 48]);
}

#[test]
#[ignore = "needs the judges"]
fn subgroups_combine_their_lanes() {
    let container = wgsl(&format!(
        "{BUFFERS} @compute @workgroup_size(4) fn main(@builtin(subgroup_invocation_id) lane: u32) {{
             let v = src[lane];
             let all = array(subgroupAdd(v), subgroupExclusiveMul(v), subgroupInclusiveAdd(v),
                 subgroupShuffleXor(v, 1u), subgroupBallot(v > 2u).x, u32(subgroupMax(-i32(v))));
             for (var i = 0u; i < 6u; i++) {{ dst[i * 4u + lane] = all[i]; }}
         }}"
    ));
    let run = Run::new().words("t0", &[2, 3, 5, 7]).words("u1", &[0; 24]);
    let wanted = [[17; 4], [1, 2, 6, 30], [2, 5, 10, 17], [3, 2, 7, 5], [0b1110; 4], [!1; 4]];
    assert_eq!(run.dispatch(&container, [1, 1, 1]).unwrap().words("u1"), wanted.as_flattened());
}

#[test]
#[ignore = "needs the judges"]
fn the_host_supplies_dynamic_offsets_immediates_and_workgroup_counts() {
    let text = format!(
        "{BUFFERS}
         struct Inner {{ first: u32, second: u32 }}
         struct Immediates {{ lead: u32, inner: Inner, list: vec4u }}
         var<immediate> immediates: Immediates;
         @compute @workgroup_size(1) fn main(@builtin(num_workgroups) groups: vec3u) {{
             dst[0] = src[1];
             dst[1] = immediates.inner.second + immediates.list[immediates.lead];
             dst[2] = groups.z;
         }}"
    );
    let Parsed { module, info } = Parsed::of(Source::Wgsl(&text)).unwrap();
    let at = |register| hlsl::BindTarget { register, ..<_>::default() };
    let mut options = peer::options(0);
    (options.immediates_target, options.special_constants_binding) = (Some(at(3)), Some(at(4)));
    let offsets = hlsl::OffsetsBindTarget { space: 0, register: 5, size: 2 };
    options.dynamic_storage_buffer_offsets_targets.insert(0, offsets);
    for binding in 0..2 {
        let target =
            hlsl::BindTarget { dynamic_storage_buffer_offsets_index: Some(binding), ..at(binding) };
        options.binding_map.insert(naga::ResourceBinding { group: 0, binding }, target);
    }
    let container = Compiler::new(&options, &<_>::default()).compile(&module, &info).unwrap();
    let run = Run::new().words("t0", &[10, 11, 12, 13]).words("u1", &[0; 4]);
    let run = run.words("b3", &[2, 10, 20, 0, 1, 2, 3, 4]).words("b4", &[7, 8, 9, 0]);
    let written = run.words("b5", &[8, 4, 0, 0]).dispatch(&container, [1, 1, 1]).unwrap();
    assert_eq!(written.words("u1"), [0, 13, 23, 9]);
}

#[test]
#[ignore = "needs the judges"]
fn glsl_and_its_spirv_compute_the_same() {
    for name in ["collatz.comp", "collatz.spv"] {
        let run = Run::new().words("u0", &[1, 2, 3, 27]);
        let written = run.dispatch(&shader(name).entry("main"), [1, 1, 1]).unwrap();
        assert_eq!(written.words("u0"), [0, 1, 7, 111], "{name}");
    }
}

#[test]
#[ignore = "needs the judges"]
fn the_samples_count_and_draw() {
    let image = [[0.0; 4], [1.0; 4], [0.2; 4], [1.0; 4]];
    let run = Run::new().texture("t0", 2, &image).words("u1", &[0; 256]);
    let histogram = File::read("samples/wgsl/histogram.wgsl").entry("main");
    let bins = run.dispatch(&histogram, [1, 1, 1]).unwrap().words("u1");
    let filled = Vec::from_iter(bins.into_iter().enumerate().filter(|&(_, count)| count > 0));
    assert_eq!(filled, [(0, 1), (51, 1), (255, 2)]);

    let textured = File::read("samples/wgsl/textured.wgsl");
    let magnified = (0..64).flat_map(|pixel| texels()[pixel / 16 * 4 + pixel % 8 / 2]);
    assert_eq!(
        drawn(&textured.entry("vertex"), &textured.entry("fragment")),
        Vec::from_iter(magnified)
    );
}

/// What the first four words of `dst` hold after four threads run these statements.
fn first_words(statements: &str) -> Vec<u32> {
    let entry = "@compute @workgroup_size(4) fn main(@builtin(local_invocation_index) lane: u32)";
    let text = format!("{BUFFERS} {entry} {{ {statements} }}");
    computed(&compile(Source::Wgsl(&text), &Options::new()).unwrap()).unwrap()[..4].to_vec()
}

#[test]
#[ignore = "needs the judges"]
fn a_subgroup_operation_stays_in_the_turn_that_leaves_its_loop() {
    for leave in ["break", "return"] {
        let statements = format!(
            "loop {{ if subgroupBroadcastFirst(lane) == lane {{
                dst[lane] = subgroupAdd(1u); {leave}; }} }}"
        );
        assert_eq!(first_words(&statements), [1; 4], "{leave}");
    }
}

#[test]
#[ignore = "needs the judges"]
fn functions_hold_at_the_ends_of_their_range() {
    let words = first_words(
        "let zero = i32(lane / 4u);
        dst[0] = bitcast<u32>(ldexp(0.25, 128 + zero));
        dst[1] = bitcast<u32>(asinh(f32(zero) - 1e4));",
    );
    assert_eq!(f32::from_bits(words[0]), 2f32.powi(126));
    assert!((f32::from_bits(words[1]) - (-1e4f32).asinh()).abs() < 1e-4, "{words:x?}");
}

#[test]
#[ignore = "needs the judges"]
fn a_bias_out_of_range_is_clamped() {
    let text = "@group(0) @binding(0) var image: texture_2d<f32>;
        @group(0) @binding(1) var nearest: sampler;
        @fragment fn main(@location(0) at: vec2f) -> @location(0) vec4f {
            return textureSampleBias(image, nearest, at, 16.0);
        }";
    judge::assert_valid(&[("bias".into(), compile(Source::Wgsl(text), &Options::new()).unwrap())]);
}
