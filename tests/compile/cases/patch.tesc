// listing: @dx.op.storePatchConstant
#version 450
layout(vertices = 3) out;
layout(location = 0) in vec3 normal[];
layout(location = 0) out vec3 passed[];
layout(location = 1) patch out float bulge;
void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    passed[gl_InvocationID] = normal[gl_InvocationID];
    gl_TessLevelOuter[gl_InvocationID] = 2.0 + float(gl_InvocationID);
    barrier();
    if (gl_InvocationID == 0) { gl_TessLevelInner[0] = 4.0; bulge = passed[2].z; }
}
