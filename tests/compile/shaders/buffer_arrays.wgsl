// Arrays of buffers, which naga's HLSL does not have.
enable wgpu_binding_array;
struct List { count: atomic<u32>, items: array<vec3f> }
struct Scale { by: vec3f }
@group(0) @binding(0) var<storage, read_write> lists: binding_array<List, 4>;
@group(1) @binding(0) var<uniform> scales: binding_array<Scale, 2>;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) index: u32) {
    let at = atomicAdd(&lists[index].count, 1u) % arrayLength(&lists[index].items);
    lists[index].items[at] *= scales[index].by;
}
