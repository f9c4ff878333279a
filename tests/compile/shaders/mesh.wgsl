// A task shader, mesh shaders for triangles and lines, and the fragment shader after them.
enable wgpu_mesh_shader;
struct Payload { tint: vec4f, is_visible: bool, offsets: array<vec2f, 4> }
struct Vertex { @builtin(position) position: vec4f, @location(0) color: vec4f }
struct Triangle {
    @builtin(triangle_indices) indices: vec3u,
    @builtin(cull_primitive) is_culled: bool,
    @per_primitive @location(1) tint: vec4f,
}
struct Line { @builtin(line_indices) indices: vec2u }
struct Triangles {
    @builtin(vertices) vertices: array<Vertex, 12>,
    @builtin(primitives) primitives: array<Triangle, 4>,
    @builtin(vertex_count) vertex_count: u32,
    @builtin(primitive_count) primitive_count: u32,
}
struct Lines {
    @builtin(vertices) vertices: array<Vertex, 2>,
    @builtin(primitives) primitives: array<Line, 1>,
    @builtin(vertex_count) vertex_count: u32,
    @builtin(primitive_count) primitive_count: u32,
}
var<task_payload> payload: Payload;
var<workgroup> triangles: Triangles;
var<workgroup> lines: Lines;

@task @payload(payload) @workgroup_size(4)
fn task(@builtin(local_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u) -> @builtin(mesh_task_size) vec3u {
    let index = id.x;
    payload.offsets[index] = vec2(f32(index));
    if index == 0 {
        payload.tint = vec4(1, 1, 0, 1);
        payload.is_visible = true;
    }
    return group + 1;
}

fn offset(index: u32) -> vec2f { return payload.offsets[index]; }

@mesh(triangles) @payload(payload) @workgroup_size(4)
fn triangle_mesh(@builtin(local_invocation_id) id: vec3u) {
    let index = id.x;
    triangles.vertex_count = 12;
    triangles.primitive_count = 4;
    for (var corner = 0u; corner < 3; corner++) {
        triangles.vertices[index * 3 + corner] = Vertex(vec4(offset(index), f32(corner), 1), vec4(1));
    }
    triangles.primitives[index] = Triangle(index * 3 + vec3(0, 1, 2), !payload.is_visible, payload.tint);
}

@mesh(lines) @workgroup_size(1)
fn line_mesh() {
    lines.vertex_count = 2;
    lines.primitive_count = 1;
    lines.vertices[1].position = vec4(1);
    lines.primitives[0].indices = vec2(0, 1);
}

struct PerPrimitive { @per_primitive @location(1) tint: vec4f }

@fragment
fn fragment(vertex: Vertex, primitive: PerPrimitive) -> @location(0) vec4f { return vertex.color * primitive.tint; }
