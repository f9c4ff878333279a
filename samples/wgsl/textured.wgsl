// A vertex shader that transforms a mesh, and a fragment shader that samples its texture.
//
//   dxpack compile samples/wgsl/textured.wgsl --out-dir shaders

@group(0) @binding(0) var<uniform> transform: mat4x4f;   // b0
@group(0) @binding(1) var image: texture_2d<f32>;        // t1
@group(0) @binding(2) var image_sampler: sampler;        // s2

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@location(0) position: vec3f, @location(1) uv: vec2f) -> Varyings {
    return Varyings(transform * vec4(position, 1.0), uv);
}

@fragment
fn fragment(@location(0) uv: vec2f) -> @location(0) vec4f {
    return textureSample(image, image_sampler, uv);
}
