// Every kind of texture, and every way to read and write one.
@group(0) @binding(0) var line: texture_1d<f32>;
@group(0) @binding(1) var plain: texture_2d<f32>;
@group(0) @binding(2) var layers: texture_2d_array<f32>;
@group(0) @binding(3) var volume: texture_3d<f32>;
@group(0) @binding(4) var cube: texture_cube<f32>;
@group(0) @binding(5) var cubes: texture_cube_array<f32>;
@group(0) @binding(6) var samples: texture_multisampled_2d<f32>;
@group(0) @binding(7) var counts: texture_2d<u32>;
@group(0) @binding(8) var signed: texture_2d_array<i32>;
@group(1) @binding(0) var depth: texture_depth_2d;
@group(1) @binding(1) var depths: texture_depth_2d_array;
@group(1) @binding(2) var depth_cube: texture_depth_cube;
@group(1) @binding(3) var depth_cubes: texture_depth_cube_array;
@group(1) @binding(4) var depth_samples: texture_depth_multisampled_2d;
@group(1) @binding(5) var smooth_sampler: sampler;
@group(1) @binding(6) var shadow: sampler_comparison;
@group(2) @binding(0) var colors: texture_storage_2d<rgba8unorm, write>;
@group(2) @binding(1) var heights: texture_storage_3d<r32float, read_write>;
@group(2) @binding(2) var normals: texture_storage_2d_array<rgba8snorm, read>;
@group(2) @binding(3) var pairs: texture_storage_1d<rg32sint, write>;
@group(2) @binding(4) var tallies: texture_storage_2d<r32uint, atomic>;
@group(2) @binding(5) var extremes: texture_storage_2d_array<r32sint, atomic>;

fn blurred(image: texture_2d<f32>, with_sampler: sampler, at: vec2f) -> vec4f {
    return textureSample(image, with_sampler, at) + textureSample(image, with_sampler, at, vec2(1, -8));
}

@fragment
fn sampling(@location(0) at: vec3f, @location(1) @interpolate(flat) layer: i32) -> @location(0) vec4f {
    var sum = blurred(plain, smooth_sampler, at.xy) + textureSample(line, smooth_sampler, at.x);
    sum += textureSampleBias(layers, smooth_sampler, at.xy, layer, 0.5, vec2(3, 4));
    sum += textureSampleLevel(volume, smooth_sampler, at, at.z, vec3(1, 2, 3));
    sum += textureSampleGrad(cube, smooth_sampler, at, dpdx(at), dpdyFine(at));
    sum += textureSampleGrad(layers, smooth_sampler, at.xy, 2u, fwidth(at.xy), fwidthFine(at.yz));
    sum += textureSample(cubes, smooth_sampler, at, layer);
    sum += textureSampleBaseClampToEdge(plain, smooth_sampler, at.xy);
    sum.x += textureSample(depth, smooth_sampler, at.xy) + textureSampleLevel(depths, smooth_sampler, at.xy, layer, 1);
    sum.y += textureSampleCompare(depth, shadow, at.xy, at.z, vec2(1)) + textureSampleCompare(depth_cubes, shadow, at, layer, 0.5);
    sum.z += textureSampleCompareLevel(depth_cube, shadow, at, 0.5) + textureSampleCompareLevel(depths, shadow, at.xy, layer, 0.5);
    return sum;
}

@fragment
fn gathering(@location(0) at: vec3f) -> @location(0) vec4f {
    var sum = textureGather(2, plain, smooth_sampler, at.xy, vec2(-1, 1)) + textureGather(1, cubes, smooth_sampler, at, 1);
    sum += vec4f(textureGather(0, counts, smooth_sampler, at.xy)) + vec4f(textureGather(3, signed, smooth_sampler, at.xy, 4));
    sum += textureGather(depth, smooth_sampler, at.xy) + textureGatherCompare(depths, shadow, at.xy, 1, at.z, vec2(2));
    return sum + textureGatherCompare(depth_cube, shadow, at, 0.25);
}

@vertex
fn querying(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    var size = textureDimensions(plain, index) + textureDimensions(layers) + textureDimensions(cube, 1);
    size += textureDimensions(cubes) + textureDimensions(samples) + textureDimensions(volume).yz + textureDimensions(normals);
    let counted = textureNumLayers(layers) + textureNumLayers(cubes) + textureNumLayers(normals) + textureNumLevels(volume)
        + textureNumLevels(depth_cubes) + textureNumSamples(samples) + textureNumSamples(depth_samples) + textureDimensions(line);
    return vec4f(vec4(size, counted, 1));
}

@compute @workgroup_size(8, 8)
fn storing(@builtin(global_invocation_id) id: vec3u) {
    var sum = textureLoad(line, id.x, 0) + textureLoad(layers, id.xy, id.z, 1) + textureLoad(volume, vec3i(id), id.x);
    sum += textureLoad(samples, id.xy, 3) + textureLoad(heights, id) + textureLoad(normals, id.xy, 1);
    sum.x += textureLoad(depth, id.xy, 0) + textureLoad(depth_samples, id.xy, id.z) + f32(textureLoad(counts, id.xy, 0).w);
    textureStore(colors, id.xy, sum);
    textureStore(heights, id, sum);
    textureBarrier();
    textureStore(pairs, id.x, textureLoad(signed, id.xy, 0, 0));
    textureAtomicAdd(tallies, id.xy, 1u);
    textureAtomicMax(tallies, id.xy, id.z);
    textureAtomicMin(extremes, id.xy, 2, -3);
}
