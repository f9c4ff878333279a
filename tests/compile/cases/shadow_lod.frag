// The comparison samples level 2, at shader model 6.7.
// listing: sampleCmpLevel.
#version 450
layout(binding = 0) uniform texture2D t;
layout(binding = 1) uniform samplerShadow s;
layout(location = 0) in vec3 p;
layout(location = 0) out vec4 colour;
void main() { colour = vec4(textureLod(sampler2DShadow(t, s), p, 2.0)); }
