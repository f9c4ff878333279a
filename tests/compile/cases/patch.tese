// listing: @dx.op.domainLocation
#version 450
layout(triangles, fractional_odd_spacing, cw) in;
layout(location = 0) in vec3 passed[];
layout(location = 1) patch in float bulge;
void main() {
    gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
    gl_Position.xyz += passed[1] * bulge;
}
