// Fragment shaders that each read another part of what one vertex shader writes.
@group(0) @binding(0) var<uniform> transform: mat4x4f;
@group(0) @binding(1) var image: texture_2d<f32>;
@group(0) @binding(2) var image_sampler: sampler;

struct Varyings {
    @location(5) @interpolate(linear) screen: vec2f,
    @location(0) uv: vec2f,
    @builtin(position) position: vec4f,
    @location(2) @interpolate(flat) index: u32,
}

@vertex
fn vertex(@location(0) place: vec3f, @location(1) uv: vec2f, @builtin(vertex_index) index: u32) -> Varyings {
    return Varyings(uv, uv, transform * vec4(place, 1) * (1 + uv.x), index);
}

@fragment
fn interpolated(in: Varyings) -> @location(0) vec4f {
    return vec4(in.uv.x, in.screen.x, in.position.w, in.position.y + f32(in.index));
}

@fragment
fn derivatives(@location(5) @interpolate(linear) screen: vec2f, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    return vec4(dpdx(screen.x * screen.y), dpdyFine(screen.y * screen.y), fwidth(screen.x), f32(is_front));
}

@fragment
fn discarding(@builtin(position) position: vec4f) -> @location(0) vec4f {
    if u32(position.x + position.y) % 3 == 0 { discard; }
    return textureLoad(image, vec2u(position.xy) % textureDimensions(image), 0);
}

@fragment
fn sampling(@location(0) uv: vec2f) -> @location(0) vec4f {
    let gathered = textureGather(1, image, image_sampler, uv);
    let shifted = textureSampleLevel(image, image_sampler, uv, 0, vec2(1, -1));
    return gathered + 2 * shifted + 4 * textureSampleBaseClampToEdge(image, image_sampler, uv * 3 - 1);
}
