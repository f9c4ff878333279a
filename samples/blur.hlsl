// dxc: -T cs_6_6 -E blur
// One pass of a Gaussian blur along the rows of an image. blur.bc is its bitcode.
cbuffer Settings : register(b0) { uint2 size; float strength; };
Texture2D<float4> source : register(t0);
RWTexture2D<float4> target : register(u0);

static const int RADIUS = 2;
static const int THREADS = 64;
static const float WEIGHTS[RADIUS + 1] = { 0.375, 0.25, 0.0625 };
groupshared float4 row[THREADS + 2 * RADIUS];

[numthreads(THREADS, 1, 1)]
void blur(uint2 pixel : SV_DispatchThreadID, uint thread : SV_GroupIndex) {
  for (uint slot = thread; slot < THREADS + 2 * RADIUS; slot += THREADS) {
    int x = int(pixel.x - thread + slot) - RADIUS;
    row[slot] = source[uint2(clamp(x, 0, int(size.x) - 1), pixel.y)];
  }
  GroupMemoryBarrierWithGroupSync();

  float4 sum = 0;
  for (int offset = -RADIUS; offset <= RADIUS; offset++) {
    sum += WEIGHTS[abs(offset)] * row[thread + RADIUS + offset];
  }
  if (all(pixel < size)) {
    target[pixel] = lerp(row[thread + RADIUS], sum, strength);
  }
}
