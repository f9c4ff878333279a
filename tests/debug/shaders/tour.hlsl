// dxc: -T cs_6_0
#include "light.hlsli"
cbuffer Frame { float4 tint; };
Texture2D<float4> mask;
RWStructuredBuffer<float> output;
static int calls = 3;
groupshared float partial[4];
enum Mode { Flat, Smooth = -2 };

template <typename T> T twice(T x) { return x + x; }

float shade(float x, inout float2 sum, Texture2D<float4> map) {
  float doubled = twice(x);
  sum += doubled;
  calls++;
  return doubled + map.Load(0).x;
}

[numthreads(4, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  Light lights[3];
  lights[id.x].direction = tint.xyz;
  lights[id.y].steps[id.z] = twice(id.x);
  float2 sum = id.xy;
  Mode mode = id.z > 1 ? Flat : Smooth;
  for (uint i = 0; i < id.y; i++) {
    float shaded = shade(i, sum, mask);
    if (shaded > SCALE) {
      min16float small = (min16float)shaded;
      sum.y -= small;
    }
  }
  partial[id.x] = sum.x * sum.y;
  Light chosen = lights[id.z];
  output[id.x] = chosen.strength() + partial[id.y] + calls + (int)mode;
}
