// dxc -T ps_6_6 -HV 2021
struct Flags { uint low : 3; uint high : 20; int rest : 12; };
struct Nothing {};
struct scene { double wide; float narrow; };
class Surface { float3 normal; Texture2D detail; float gloss; };
template <typename T> struct Pair { T first; T second; };

cbuffer Corners {
    Flags flags;
    Nothing nothing;
    scene packed;
    float after;
    float weights[3];
    float2 type;
    row_major double3x3 turn;
    float1x3 row;
    float3x1 column;
    Pair<uint2> pairs[2];
    uint fooBar, foo_bar;
};
Surface surface;
StructuredBuffer<scene> scenes[2][2];
StructuredBuffer<float3x2> matrices;
Texture2DMS<float4, 4> samples;

float4 main(float4 position : SV_Position, uint index : SV_SampleIndex) : SV_Target {
    float sum = flags.high + packed.narrow + weights[index] + pairs[1].second.y + surface.gloss;
    sum += scenes[1][0][index].narrow + matrices[index]._21;
    return sum * samples.Load(int2(position.xy), index) + surface.detail.Load(0);
}
