// words: 3 1 131073 4 1
#version 460
#extension GL_AMD_gpu_shader_int16 : require
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_ARB_shader_group_vote : require
#extension GL_EXT_ray_flags_primitive_culling : require
#extension GL_EXT_ray_query : require
layout(primitive_culling);
layout(binding = 0) readonly buffer Counting { uint src[]; };
layout(binding = 1) buffer Results { uint dst[]; };
void main() {
    float lengths[int(mod(7.1, 4.0))];
    dst[0] = lengths.length();
    dst[1] = uint(allInvocationsARB(src[1] == 1u));
    uint64_t packed = packUint4x16(u16vec4(src[1], src[2], src[3], src[4]));
    dst[2] = uint(packed);
    dst[3] = unpackUint4x16(packed).w;
    dst[4] = GL_EXT_shader_integer_mix;
}
