#version 460
#extension GL_EXT_ray_tracing : require
struct Payload { vec3 color; uint depth; bool is_lit; };
layout(location = 1) rayPayloadInEXT Payload payload;
void main() { payload.color = gl_WorldRayDirectionEXT * gl_RayTmaxEXT; }
