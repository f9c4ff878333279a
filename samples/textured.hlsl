// The shaders that textured.rs builds: one transforms a mesh, and one samples its texture.

cbuffer Camera : register(b0)
{
    row_major float4x4 projection;
};
Texture2D image : register(t0);
SamplerState filtering : register(s0);

struct Interpolants
{
    float4 position : SV_Position;
    float2 uv : TEXCOORD;
};

Interpolants transform(float3 position : POSITION, float2 uv : TEXCOORD)
{
    Interpolants output;
    output.position = mul(projection, float4(position, 1));
    output.uv = uv;
    return output;
}

float4 shade(Interpolants input) : SV_Target
{
    return image.Sample(filtering, input.uv);
}
