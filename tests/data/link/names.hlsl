// dxc: -T lib_6_6
enum Kind { Rough, Smooth };
struct Payload { float4 color; };
template <typename T> struct Slot { uint index; };
struct Material { Kind kind; Slot<StructuredBuffer<float4x4> > bones; };

StructuredBuffer<Material> materials : register(t0);
cbuffer Constants : register(b0) { float first; }
cbuffer Constants : register(b1) { float second; }

float4 elsewhere(inout float3 v, const int list[2], out bool hit);

namespace light {
export float2x2 shade(float2x2 m, min16float x, uint64_t y) { return m * x * float(y); }
}

[shader("miss")]
void sky(inout Payload payload) {
    int list[2] = {materials[0].kind, materials[0].bones.index};
    bool hit;
    payload.color = elsewhere(payload.color.xyz, list, hit) * first + second;
}

[shader("pixel")]
float4 flat() : SV_Target { return first; }
