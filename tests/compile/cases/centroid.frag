// The input is interpolated at the centroid.
// listing: centroid
#version 450
layout(location = 0) centroid in vec4 tint;
layout(location = 0) out vec4 colour;
void main() { colour = tint; }
