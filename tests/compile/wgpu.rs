//! Shaders that are bound as wgpu binds them. The expected registers follow
//! `create_pipeline_layout` in the Direct3D 12 back end of wgpu-hal 31.0.1.

use dxpack::compile::{Options, Source, compile};
use dxpack::info::ShaderStage;

use crate::common::assert_says;
use crate::compile::interface::bindings;

const WGSL: &str = "
    @group(0) @binding(1) var<uniform> moving: u32;
    @group(0) @binding(2) var<uniform> fixed: u32;
    @group(0) @binding(5) var nearest: sampler;
    @group(1) @binding(0) var picture: texture_2d<f32>;
    @group(1) @binding(1) var<storage> src: array<u32>;
    @group(1) @binding(2) var<storage, read_write> dst: array<u32>;
    @group(1) @binding(3) var stored: texture_storage_2d<rgba32float, read>;
    @compute @workgroup_size(1) fn main(@builtin(num_workgroups) groups: vec3u) {
        dst[0] = moving + 10 * fixed + 100 * groups.y;
        dst[1] = src[1];
        dst[2] = u32(textureSampleLevel(picture, nearest, vec2(0.5), 0).x + textureLoad(stored, vec2(0)).y);
    }";

const GLSL: &str = "#version 460
    layout(binding = 1) uniform Moving { uint moving; };
    layout(binding = 2) uniform Fixed { uint still; };
    layout(binding = 5) uniform sampler nearest;
    layout(set = 1, binding = 0) uniform texture2D picture;
    layout(set = 1, binding = 1) readonly buffer Source { uint src[]; };
    layout(set = 1, binding = 2) buffer Results { uint dst[]; };
    layout(set = 1, binding = 3, rgba32f) uniform readonly image2D stored;
    void main() {
        dst[0] = moving + 10 * still + 100 * gl_NumWorkGroups.y;
        dst[1] = src[1];
        dst[2] = uint(textureLod(sampler2D(picture, nearest), vec2(0.5), 0).x + imageLoad(stored, ivec2(0)).y);
    }";

/// The shaders use neither the array of textures nor the first sampler.
const LAYOUT: &str = "0:0=texture[3], 0:1=dynamic-uniform, 0:2=uniform, 0:4=sampler, 0:5=sampler
    1:0=texture, 1:1=dynamic-read-only-storage, 1:2=dynamic-storage, 1:3=storage-texture";

fn both(layout: &str) -> [dxpack::Result<Vec<u8>>; 2] {
    let options = Options::new().with_wgpu_layout(&layout.parse().unwrap());
    [Source::Wgsl(WGSL), Source::Glsl(GLSL, ShaderStage::Compute)].map(|it| compile(it, &options))
}

#[test]
fn registers_run_through_the_whole_layout() {
    let views = ["s0..s2047/0", "t3/0", "t4/0", "t5/0", "u0/0", "u1/0"];
    let cases = [
        (LAYOUT.to_owned(), ["b0/0", "b1/0", "b2/0", "b3/0"]),
        (format!("immediates, {LAYOUT}"), ["b1/1", "b2/1", "b3/1", "b4/1"]),
    ];
    for (layout, buffers) in cases {
        for container in both(&layout) {
            assert_eq!(bindings(&container.unwrap()), [&buffers[..], &views].concat());
        }
    }
}

#[test]
fn an_external_texture_takes_three_views_and_a_buffer() {
    let text = "var<immediate> at: vec2u;
        @group(0) @binding(1) var video: texture_external;
        @group(0) @binding(2) var depth: texture_depth_2d;
        @group(0) @binding(3) var less: sampler_comparison;
        @fragment fn main() -> @location(0) vec4f {
            return textureLoad(video, at) * textureSampleCompare(depth, less, vec2(0.5), 0.5);
        }";
    let layout = "immediates 0:0=uniform 0:1=external-texture 0:2=texture 0:3=sampler";
    let options = Options::new().with_wgpu_layout(&layout.parse().unwrap());
    assert_eq!(
        bindings(&compile(Source::Wgsl(text), &options).unwrap()),
        ["b0/0", "b2/1", "s2048..s4095/0", "t0/0", "t1/0", "t2/0", "t3/0", "t4/0"]
    );
}

#[test]
fn a_layout_that_does_not_fit_is_refused() {
    let cases = [
        ("0:2=uniform,", "", "no group 0, binding 2"),
        ("2=dynamic-storage", "2=read-only-storage", "needs `storage`"),
        ("1:0=texture", "1:0=uniform", "needs `texture`"),
    ];
    for (old, new, piece) in cases {
        both(&LAYOUT.replace(old, new))
            .into_iter()
            .for_each(|it| assert_says(it.unwrap_err(), piece));
    }
    for (text, piece) in [("0:0=textur", "no entry"), ("0:0=texture 0:0=sampler", "twice")] {
        assert_says(text.parse::<dxpack::compile::WgpuLayout>().unwrap_err(), piece);
    }
}

mod judges {
    use crate::judge::{self, Run};

    #[test]
    #[ignore = "needs the judges"]
    fn offsets_counts_and_the_sampler_heap_reach_the_code() {
        let run = Run::new().words("b0", &[2, 0, 0, 0]).words("b1", &[1, 0, 0, 0]);
        let run = run.words("b2", &[8, 4, 0, 0]).words("b3", &[7, 3, 9, 0]);
        let run = run.words("t3", &[0, 6]).sampler("s0.6").texture("t4", 1, &[[20.0; 4]]);
        let run = run.words("t5", &[10, 11, 12, 13]).words("u0", &[0; 4]);
        let run = run.texture("u1", 1, &[[5.0; 4]]);
        for container in super::both(super::LAYOUT).map(Result::unwrap) {
            assert_eq!(run.dispatch(&container, [1, 1, 1]).unwrap().words("u0"), [0, 321, 13, 25]);
            judge::assert_valid(&[("wgpu".into(), container)]);
        }
    }
}
