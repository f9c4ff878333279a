// The inputs and outputs of vertex and fragment shaders.
enable dual_source_blending, primitive_index, wgpu_per_vertex;

struct Varyings {
    @location(3) @interpolate(linear, centroid) shade: f32,
    @builtin(position) @invariant position: vec4f,
    @location(0) color: vec3f,
    @location(1) @interpolate(flat) material: vec2u,
    @location(7) @interpolate(perspective, sample) at: vec2f,
}
struct Immediates { scale: f32, turn: mat2x2f, shift: vec3f, index: u32 }
var<immediate> immediates: Immediates;

@vertex
fn vertex(@location(2) color: vec3f, @builtin(instance_index) instance: u32, @location(0) place: vec4i,
          @builtin(vertex_index) index: u32) -> Varyings {
    let turned = immediates.turn * vec2f(place.xy) * immediates.scale + immediates.turn[immediates.index];
    return Varyings(1.0, vec4(turned, immediates.shift.yz), color, vec2(instance, index), turned);
}

@vertex
fn multiview(@builtin(view_index) view: u32, @location(0) place: vec4f) -> @builtin(position) vec4f {
    return place + f32(view);
}

struct Targets {
    @location(2) id: vec2u,
    @builtin(frag_depth) depth: f32,
    @location(0) color: vec4f,
    @builtin(sample_mask) mask: u32,
}

@fragment
fn whole(in: Varyings, @builtin(front_facing) is_front: bool, @builtin(sample_index) sample: u32,
         @builtin(sample_mask) mask: u32, @builtin(primitive_index) primitive: u32) -> Targets {
    if !is_front { discard; }
    return Targets(in.material + primitive, in.position.w, vec4(in.color, in.shade + in.at.y), mask & (1u << sample));
}

struct Blended { @location(0) @blend_src(0) color: vec4f, @location(0) @blend_src(1) weight: vec4f }

@fragment
fn dual_source(@location(7) @interpolate(perspective, sample) at: vec2f) -> Blended {
    return Blended(at.xyxy, at.yyxx);
}

@fragment @early_depth_test(force)
fn early() -> @location(0) f32 { return 1.0; }

@fragment @early_depth_test(greater_equal)
fn conservative(@builtin(position) position: vec4f) -> @builtin(frag_depth) f32 { return position.z + 0.1; }

@fragment @early_depth_test(unchanged)
fn unchanged(@builtin(position) position: vec4f) -> @builtin(frag_depth) f32 { return position.z; }

@fragment
fn barycentric(@builtin(barycentric) weights: vec3f, @location(0) @interpolate(per_vertex) corners: array<vec3f, 3>) -> @location(0) vec4f {
    return vec4(corners[0] * weights.x + corners[1] * weights.y + corners[2] * weights.z, 1);
}

@fragment
fn nothing() {}
