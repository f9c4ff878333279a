// Right: valid, though no path reaches the end.
// listing: SV_Depth
#version 450
layout(constant_id = 0) const bool HIDDEN = true;
void main() {
    gl_FragDepth = 0.75;
    if (HIDDEN) discard;
}
