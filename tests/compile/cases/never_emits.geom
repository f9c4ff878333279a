// Right: valid, though the loop never runs.
// listing: SV_Position
#version 450
layout(points) in;
layout(points, max_vertices = 4) out;
layout(constant_id = 0) const int COPIES = 0;
void main() {
    for (int i = 0; i < COPIES; i++) {
        gl_Position = gl_in[0].gl_Position + float(i);
        EmitVertex();
    }
}
