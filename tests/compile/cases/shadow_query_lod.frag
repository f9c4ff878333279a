// Right: both uses share one comparison sampler.
// listing: @dx.op.calculateLOD
// listing: SamplerComparisonState
#version 450
layout(binding = 0) uniform sampler2DShadow shadows;
layout(location = 0) in vec3 at;
layout(location = 0) out vec3 color;
void main() { color = vec3(textureQueryLod(shadows, at.xy), texture(shadows, at)); }
