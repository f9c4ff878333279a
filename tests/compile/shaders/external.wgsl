// A video frame of up to three planes.
@group(0) @binding(0) var video: texture_external;
@group(0) @binding(1) var smooth_sampler: sampler;

fn corner(frame: texture_external) -> vec4f {
    return textureLoad(frame, textureDimensions(frame) - 1);
}

@fragment
fn main(@location(0) at: vec2f) -> @location(0) vec4f {
    return textureSampleBaseClampToEdge(video, smooth_sampler, at) + corner(video);
}
