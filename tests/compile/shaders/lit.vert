#version 450
// A block with no instance name, push constants, `inout`, and a matrix inverse.
layout(location = 0) in vec3 place;
layout(location = 1) in vec2 at;
layout(location = 0) out vec2 out_at;
layout(location = 2) out vec3 out_normal;
layout(set = 0, binding = 0) uniform Camera { mat4 projection; mat4 model; };
layout(push_constant) uniform Draw { float lift; } draw;

void raise(inout vec3 point) { point.y += draw.lift; }

void main() {
    vec3 point = place;
    raise(point);
    out_at = at;
    out_normal = transpose(inverse(mat3(model))) * outerProduct(at, point)[1].xyx;
    gl_Position = projection * model * vec4(point, float(gl_InstanceIndex + 1));
}
