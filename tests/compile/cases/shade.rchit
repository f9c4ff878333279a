// listing: @dx.op.instanceID.i32
// listing: @dx.op.geometryIndex.i32
#version 460
#extension GL_EXT_ray_tracing : require
struct Payload { vec3 color; uint depth; bool is_lit; };
layout(location = 1) rayPayloadInEXT Payload payload;
hitAttributeEXT vec2 weights;
void main() {
    vec3 hit = gl_WorldRayOriginEXT + gl_WorldRayDirectionEXT * gl_HitTEXT;
    payload.color = gl_WorldToObjectEXT * vec4(hit, 1) + gl_ObjectToWorld3x4EXT[1].xzw * weights.y;
    payload.depth += gl_InstanceCustomIndexEXT + 3 * gl_InstanceID + 5 * gl_PrimitiveID + 7 * gl_GeometryIndexEXT;
    payload.is_lit = gl_HitKindEXT == gl_HitKindFrontFacingTriangleEXT;
}
