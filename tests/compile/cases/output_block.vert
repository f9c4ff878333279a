// Each member of the block is an output.
// listing: float 2.000000e+00)
#version 450
layout(location = 0) out Surface { vec2 uv; vec3 normal; } surface;
void main() { surface.uv = vec2(1); surface.normal = vec3(2); gl_Position = vec4(0, 0, 0, 1); }
