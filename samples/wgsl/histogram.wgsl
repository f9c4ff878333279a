// Counts the brightness of an image's pixels in 256 bins.
//
//   dxpack compile samples/wgsl/histogram.wgsl -o histogram.dxil

@group(0) @binding(0) var image: texture_2d<f32>;                                // t0
@group(0) @binding(1) var<storage, read_write> bins: array<atomic<u32>, 256>;   // u1

override exposure = 1.0;

// Each group counts in its own memory, which starts as zeros, and adds to `bins` once.
var<workgroup> counts: array<atomic<u32>, 256>;

fn brightness(color: vec3f) -> f32 {
    return saturate(dot(color, vec3(0.2126, 0.7152, 0.0722)) * exposure);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    if all(id.xy < textureDimensions(image)) {
        let color = textureLoad(image, id.xy, 0).rgb;
        atomicAdd(&counts[u32(brightness(color) * 255.0 + 0.5)], 1u);
    }
    workgroupBarrier();
    atomicAdd(&bins[thread], atomicLoad(&counts[thread]));
}
