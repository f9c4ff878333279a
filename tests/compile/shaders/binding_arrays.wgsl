// Arrays of resources, with uniform and divergent indices.
enable wgpu_binding_array;
struct Choice { index: u32 }
@group(0) @binding(0) var<uniform> choice: Choice;
@group(1) @binding(0) var images: binding_array<texture_2d<f32>, 5>;
@group(2) @binding(0) var unbounded: binding_array<texture_depth_2d>;
@group(3) @binding(0) var samplers: binding_array<sampler, 3>;
@group(4) @binding(0) var shadows: binding_array<sampler_comparison, 1>;
@group(5) @binding(0) var targets: binding_array<texture_storage_2d<rgba32float, write>, 2>;

@fragment
fn main(@location(0) at: vec2f, @location(1) @interpolate(flat) index: u32) -> @location(0) vec4f {
    var sum = textureSample(images[index], samplers[choice.index], at) + textureSample(images[4], samplers[index], at);
    sum.x += textureSampleCompare(unbounded[index], shadows[index], at, 0.5);
    textureStore(targets[index], textureDimensions(unbounded[7]), sum);
    return sum;
}
