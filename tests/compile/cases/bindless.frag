// listing: i1 true)  ; CreateHandle
// listing: @dx.op.textureLoad
#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(set = 1, binding = 0) uniform sampler2D maps[];
layout(binding = 0, input_attachment_index = 0) uniform subpassInput under;
layout(location = 0) flat in int material;
layout(location = 0) out vec4 target;
void main() { target = texture(maps[nonuniformEXT(material)], gl_FragCoord.xy) + subpassLoad(under); }
