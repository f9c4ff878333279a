#version 450
// A switch that falls through, and a constant table.
layout(location = 2) in vec3 normal;
layout(location = 0) out vec4 color;
layout(set = 0, binding = 1) uniform texture2D image;
layout(set = 0, binding = 2) uniform sampler smooth_sampler;
const float WEIGHTS[3] = float[](0.25, 0.5, 0.25);

void main() {
    color = texture(sampler2D(image, smooth_sampler), normal.xy);
    switch (int(gl_FragCoord.x)) {
        case 0: color.r = 0.0;
        case -1: color.g = 0.0; break;
        default: color *= WEIGHTS[int(gl_FragCoord.y) % 3];
    }
    if (isnan(color.a) || !gl_FrontFacing) discard;
}
