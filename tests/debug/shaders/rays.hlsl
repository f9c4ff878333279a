// dxc: -T lib_6_3
RaytracingAccelerationStructure scene;
RWTexture2D<float4> image;
struct Payload { float4 color; uint depth; };
static float exposure = 2;

export float4 expose(float4 color, inout uint count) {
  float4 exposed = color * exposure;
  exposure *= 0.5;
  count++;
  return exposed;
}

[shader("raygeneration")]
void generate() {
  uint2 pixel = DispatchRaysIndex().xy;
  RayDesc ray = { float3(pixel, 0), 0, float3(0, 0, 1), 100 };
  Payload payload = { 0, 0, 0, 0, pixel.x };
  TraceRay(scene, 0, 255, 0, 1, 0, ray, payload);
  image[pixel] = payload.color;
}

[shader("closesthit")]
void hit(inout Payload payload, BuiltInTriangleIntersectionAttributes attributes) {
  float third = 1 - attributes.barycentrics.x - attributes.barycentrics.y;
  payload.color = third;
}
