struct Light { float3 direction; uint kind; float2 range[2]; };
cbuffer Scene : register(b1, space2) { row_major float3x4 view; Light lights[2]; bool unused; };
StructuredBuffer<Light> more : register(t3);
Texture2D<float3> maps[4] : register(t4);
SamplerState smooth : register(s0);
RWByteAddressBuffer sums : register(u0);

#if defined(CALLER)
uint kind_of(uint light);
[shader("compute")] [numthreads(4, 1, 1)]
void call(uint id : SV_GroupIndex) { sums.Store(4 * id, kind_of(id)); }
#elif defined(CALLEE)
export uint kind_of(uint light) { return light % 3; }
export float3 direction_of(uint light) { return more[light].direction; }
#else
float3 shade(float4 at : SV_Position, float2 uv : TEXCOORD1, nointerpolation uint id : ID) : SV_Target2 {
    return mul(view, at) * lights[1].direction * more[id].range[1].x * maps[2].Sample(smooth, uv);
}

struct Vertex { float4 at : SV_Position; };
[maxvertexcount(3)]
void spread(point Vertex input[1], inout LineStream<Vertex> lines) { lines.Append(input[0]); }

[RootSignature("UAV(u0)")] [numthreads(8, 4, 2)]
void count(uint id : SV_GroupIndex) { sums.Store(0, WaveActiveSum(id)); }
#endif
