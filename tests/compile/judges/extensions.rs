//! What goes beyond WebGPU's core: ray queries, mesh shaders, arrays of resources, sampler heaps,
//! external textures, and numbers of 16 and 64 bits. Each result follows from the source.

use dxpack::compile::naga_31::{Compiler, naga};
use dxpack::compile::{Options, Source, compile};
use naga::back::hlsl;

use crate::compile::peer::{self, Parsed};
use crate::compile::wgsl;
use crate::judge::Run;

#[track_caller]
fn assert_close(found: &[f32], expected: &[f32]) {
    let is_close = |(found, expected): (&f32, &f32)| (found - expected).abs() < 1e-4;
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(is_close),
        "{found:?}\n{expected:?}"
    );
}

#[test]
#[ignore = "needs the judges"]
fn ray_queries_find_triangles_and_boxes() {
    let container = wgsl(
        "enable wgpu_ray_query;
        @group(0) @binding(0) var scene: acceleration_structure;
        @group(0) @binding(1) var<storage> rays: array<vec4f>;
        @group(0) @binding(2) var<storage, read_write> hits: array<array<f32, 12>>;
        @compute @workgroup_size(1) fn main(@builtin(workgroup_id) id: vec3u) {
            let ray = rays[id.x];
            var query: ray_query;
            rayQueryInitialize(&query, scene, RayDesc(0, 0xFF, ray.w, 50.0, ray.xyz, vec3(0, 0, 1)));
            while rayQueryProceed(&query) {
                let candidate = rayQueryGetCandidateIntersection(&query);
                if candidate.kind == RAY_QUERY_INTERSECTION_AABB {
                    rayQueryGenerateIntersection(&query, 2.5);
                } else if candidate.barycentrics.x < 0.5 || candidate.primitive_index == 1 {
                    rayQueryConfirmIntersection(&query);
                }
            }
            let hit = rayQueryGetCommittedIntersection(&query);
            hits[id.x] = array(f32(hit.kind), hit.t, f32(hit.instance_custom_data),
                f32(hit.instance_index), f32(hit.sbt_record_offset), f32(hit.primitive_index),
                hit.barycentrics.x, hit.barycentrics.y, f32(hit.front_face),
                hit.object_to_world[3].x, hit.object_to_world[3].z, hit.world_to_object[3].z);
        }",
    );
    // The far triangle is wound the other way.
    let corners =
        [[0., 0., 1.], [4., 0., 1.], [0., 4., 1.], [0., 0., 5.], [0., 4., 5.], [4., 0., 5.]];
    // An origin and the least distance, and then what is hit.
    let cases = [
        ([1., 2., 0., 0.], [1., 3., 70., 0., 5., 0., 0.25, 0.5, 0., 0., 2., -2.]),
        // The near triangle is passed over, or is too near.
        ([3., 0.5, 0., 0.], [1., 7., 70., 0., 5., 1., 0.125, 0.75, 1., 0., 2., -2.]),
        ([1., 2., 0., 4.], [1., 7., 70., 0., 5., 1., 0.5, 0.25, 1., 0., 2., -2.]),
        ([10.5, 0.5, 0., 0.], [2., 2.5, 71., 1., 6., 0., 0., 0., 0., 10., 2., -2.]),
        ([6., 6., 0., 0.], [0.; 12]),
        // These rays are not valid.
        ([1., 2., 0., -1.], [0.; 12]),
        ([f32::NAN, 2., 0., 0.], [0.; 12]),
    ];
    let run =
        Run::new().scene("t0", &corners).floats("t1", cases.map(|(ray, _)| ray).as_flattened());
    let written = run.floats("u2", &[9.0; 7 * 12]).dispatch(&container, [7, 1, 1]).unwrap();
    assert_close(&written.floats("u2"), cases.map(|(_, hit)| hit).as_flattened());
}

#[test]
#[ignore = "needs the judges"]
fn task_and_mesh_shaders_draw() {
    // Each of two mesh groups has a triangle over each of its two pixels, in a row of four.
    let text = "enable wgpu_mesh_shader;
        struct Payload { tints: array<f32, 4>, hidden: u32 }
        struct Vertex { @builtin(position) position: vec4f, @location(0) color: vec2f }
        struct Triangle {
            @builtin(triangle_indices) indices: vec3u,
            @builtin(cull_primitive) is_culled: bool,
            @per_primitive @location(1) tint: f32,
        }
        struct Output {
            @builtin(vertices) vertices: array<Vertex, 6>,
            @builtin(primitives) primitives: array<Triangle, 3>,
            @builtin(vertex_count) vertex_count: u32,
            @builtin(primitive_count) primitive_count: u32,
        }
        @group(0) @binding(0) var<uniform> hidden: u32;
        var<task_payload> payload: Payload;
        var<workgroup> output: Output;

        @task @payload(payload) @workgroup_size(4)
        fn task(@builtin(local_invocation_index) at: u32) -> @builtin(mesh_task_size) vec3u {
            payload.tints[at] = f32(10 * at + 10);
            if at == 0 { payload.hidden = hidden; }
            return vec3(2, 1, 1);
        }

        @mesh(output) @payload(payload) @workgroup_size(2)
        fn mesh(@builtin(local_invocation_index) at: u32, @builtin(workgroup_id) group: vec3u) {
            let pixel = group.x * 2 + at;
            let corners = array(vec2(-0.2, -0.5), vec2(0.2, -0.5), vec2(0.0, 0.5));
            for (var corner = 0u; corner < 3; corner++) {
                let place = corners[corner] + vec2(f32(pixel) / 2 - 0.75, 0);
                output.vertices[at * 3 + corner] = Vertex(vec4(place, 0.5, 1), place);
            }
            let indices = at * 3 + vec3(0, 1, 2);
            output.primitives[at] = Triangle(indices, pixel == payload.hidden, payload.tints[pixel]);
            output.vertex_count = 6;
            output.primitive_count = 2;
        }

        struct PerPrimitive { @per_primitive @location(1) tint: f32 }
        @fragment fn fragment(vertex: Vertex, primitive: PerPrimitive) -> @location(0) vec4f {
            return vec4(vertex.color, primitive.tint, 1);
        }";
    let [task, mesh, fragment] = ["task", "mesh", "fragment"]
        .map(|entry| compile(Source::Wgsl(text), &Options::new().with_entry(entry)).unwrap());
    let run = Run::new().words("b0", &[2, 0, 0, 0]).texture("o0", 4, &[[0.0; 4]; 4]);
    let pixels = run.draw_mesh(Some(&task), &mesh, &fragment).unwrap().floats("o0");
    let expected = [[-0.75, 0., 10., 1.], [-0.25, 0., 20., 1.], [0.; 4], [0.75, 0., 40., 1.]];
    assert_close(&pixels, expected.as_flattened());
}

#[test]
#[ignore = "needs the judges"]
fn each_thread_picks_its_own_element_of_a_binding_array() {
    let container = wgsl(
        "enable wgpu_binding_array;
        struct List { count: atomic<u32>, items: array<f32> }
        struct Scale { by: f32 }
        @group(0) @binding(0) var images: binding_array<texture_2d<f32>, 3>;
        @group(0) @binding(4) var<storage, read_write> lists: binding_array<List, 2>;
        @group(0) @binding(8) var<uniform> scales: binding_array<Scale, 2>;
        @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) at: u32) {
            atomicAdd(&lists[at % 2].count, arrayLength(&lists[at % 2].items));
            lists[at % 2].items[at / 2] = textureLoad(images[at], vec2(0), 0).x * scales[at / 2].by;
        }",
    );
    let mut run = Run::new().floats("b8.0", &[1.0; 4]).floats("b8.1", &[10.0; 4]);
    for (register, texel) in [("t0.0", 2.0), ("t0.1", 3.0), ("t0.2", 5.0)] {
        run = run.texture(register, 1, &[[texel; 4]]);
    }
    let run = run.words("u4.0", &[0; 3]).words("u4.1", &[0; 3]);
    let written = run.dispatch(&container, [1, 1, 1]).unwrap();
    let list = |count, items: [f32; 2]| [count, items[0].to_bits(), items[1].to_bits()];
    assert_eq!(written.words("u4.0"), list(4, [2.0, 50.0]));
    // The last thread's index is clamped to the last image.
    assert_eq!(written.words("u4.1"), list(4, [3.0, 50.0]));
}

#[test]
#[ignore = "needs the judges"]
fn an_external_texture_is_converted_and_sampled_through_the_sampler_heap() {
    let text = "@group(0) @binding(0) var video: texture_external;
        @group(0) @binding(1) var nearest: sampler;
        @group(0) @binding(2) var<storage, read_write> out: array<vec4f>;
        @compute @workgroup_size(1) fn main() {
            out[0] = textureSampleBaseClampToEdge(video, nearest, vec2(0.1, 0.5));
            out[1] = textureLoad(video, vec2(7, 0));
            out[2] = vec4f(vec2f(textureDimensions(video)), 0, 0);
        }";
    let at = |register| hlsl::BindTarget { register, ..<_>::default() };
    let binding = |binding| naga::ResourceBinding { group: 0, binding };
    let mut options = peer::options(0);
    let planes = hlsl::ExternalTextureBindTarget { planes: [0, 1, 2].map(at), params: at(0) };
    options.external_texture_binding_map.insert(binding(0), planes);
    options.binding_map.extend([(binding(1), at(1)), (binding(2), at(0))]);
    options.sampler_buffer_binding_map.insert(hlsl::SamplerIndexBufferKey { group: 0 }, at(3));
    let Parsed { module, info } = Parsed::of(Source::Wgsl(text)).unwrap();
    let container = Compiler::new(&options, &<_>::default()).compile(&module, &info).unwrap();

    // Matrices are given by columns. The colour is (y, cr, cb + 0.125), is squared, has its blue
    // doubled, and gets its square root again. Both transforms mirror the frame.
    let conversion = [1., 0., 0., 0., 0., 0., 1., 0., 0., 1., 0., 0., 0., 0., 0.125, 0.];
    let gamut = [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 4., 0.];
    let transfer = [1., 0., 2., 1.];
    let transforms = [-1., 0., 0., 1., 1., 0., -1., 0., 0., 1., 1., 0.];
    let floats: &[f32] = &[&conversion[..], &gamut, &transfer, &transfer, &transforms].concat();
    let [left, right] = [[0.25, 0.0, 0.0, 1.0], [0.5, 0.0, 0.0, 1.0]];
    for (planes, expected) in [
        (1, [right, left]),
        (2, [[0.5, 0.75, 1.0, 1.0], [0.25, 0.75, 1.0, 1.0]]),
        (3, [[0.5, 0.625, 1.0, 1.0], [0.25, 0.625, 1.0, 1.0]]),
    ] {
        let words = floats.iter().map(|float| float.to_bits()).chain([0, 0, planes, 0]);
        let run = Run::new().words("b0", &Vec::from_iter(words)).texture("t0", 2, &[left, right]);
        let run = run.texture("t1", 1, &[[0.375, 0.75, 0.0, 0.0]]).texture("t2", 1, &[[0.625; 4]]);
        let run = run.words("t3", &[0, 3]).sampler("s0.3").floats("u0", &[0.0; 12]);
        let out = run.dispatch(&container, [1, 1, 1]).unwrap().floats("u0");
        assert_close(&out, &[expected.as_flattened(), &[2.0, 1.0, 0.0, 0.0]].concat());
    }
}

#[test]
#[ignore = "needs the judges"]
fn numbers_of_16_bits_keep_their_layout_and_their_width() {
    let container = wgsl(
        "enable f16, wgpu_int16;
        struct In { one: f16, three: vec3h, turn: mat3x2h, small: vec2<i16>, count: u16 }
        @group(0) @binding(0) var<uniform> given: In;
        @group(0) @binding(1) var<storage, read_write> copy: In;
        @group(0) @binding(2) var<storage, read_write> out: array<f32, 8>;
        var<workgroup> passed: In;
        @compute @workgroup_size(1) fn main(@builtin(local_invocation_index) zero: u32) {
            passed = given;
            workgroupBarrier();
            copy = passed;
            let turned = given.turn * given.three;
            out = array(f32(turned.x), f32(turned.y), f32(given.turn[zero + 2][1]),
                f32(given.one + 2048h), f32(given.small.x / given.small.y),
                f32(given.small.x >> (zero + 17)), f32(given.count + given.count),
                f32(i16(given.three.z * -20000h)));
        }",
    );
    let [one, two, three, half] = [0x3C00, 0x4000, 0x4200, 0x3800];
    let given: [[u16; 4]; 6] = [
        [one, 0, 0, 0],
        [one, two, three, 0],
        [one, half, two, one],
        [half, three, (-7_i16).cast_unsigned(), 0],
        [40_000, 0, 0, 0],
        [0; 4],
    ];
    let given = Vec::from_iter(given.as_flattened().iter().flat_map(|half| half.to_le_bytes()));
    let run = Run::new().buffer("b0", &given).buffer("u1", &[0; 48]).floats("u2", &[0.0; 8]);
    let written = run.dispatch(&container, [1, 1, 1]).unwrap();
    assert_eq!(written.bytes("u1"), given);
    assert_eq!(written.floats("u2"), [6.5, 11.5, 3.0, 2048.0, -7.0, -4.0, 14464.0, -32768.0]);
}

#[test]
#[ignore = "needs the judges"]
fn atomics_of_64_bits_carry_between_their_words() {
    let container = wgsl(
        "@group(0) @binding(0) var<storage, read_write> out: array<atomic<i64>, 2>;
        var<workgroup> total: atomic<i64>;
        @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) at: u32) {
            atomicAdd(&total, 0x80000001li);
            workgroupBarrier();
            atomicMax(&out[0], atomicLoad(&total) + i64(at));
            atomicMin(&out[1], -i64(at) << 32u);
        }",
    );
    let written = Run::new().words("u0", &[0; 4]).dispatch(&container, [1, 1, 1]).unwrap();
    assert_eq!(written.bytes("u0"), [0x2_0000_0007, -3_i64 << 32].map(i64::to_le_bytes).concat());
}
