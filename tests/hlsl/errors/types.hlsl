// dxc: -T cs_6_6
struct Pair { float a, b; };
struct Other { float a, b; };
struct Endless { Endless inner; }; // error: incomplete type
Buffer<Pair> pairs; // error: must be a scalar or a vector
row_major float4 notMatrix; // error: only a matrix
struct Vertex { float4 : COLOR; }; // error: needs a name
struct Flags { static uint all : 3; }; // error: only a field can be a bit-field
Texture2D<float> image;
#pragma pack_matrix(ROW_MAJOR) // error: takes 'row_major' or
float uniformScale;
[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  Pair pair = { 0 }; // error: takes 2 values, and this has 1
  Other other = pair; // error: cannot convert 'Pair' to 'Other' help: cast it with (Other)
  float4 wide = id; // error: cannot convert 'uint3' to 'float4'
  float3 picked = id > 0 ? 1.0 : 2.0; // error: must be a scalar help: use select(
  bool3 both = id && id; // error: must be scalars help: use and(
  if (id) {} // error: must be a scalar help: any() or all()
  float list[id.x]; // error: must be a constant integer
  float shifted = 1.5f << 1; // error: takes only integers
  uniformScale = 2; // error: is a uniform help: 'static'
  id.xx = 1; // error: repeats a component
  float three[3]; three[3] = 0; // error: out of the bounds
  float2x3 rows = 0; rows[2] = 0; // error: index 2 is out of the bounds of 'float2x3'
  three[id.xy] = 0; // error: must be like a 'uint', and this is 'uint2'
  three[0] = image[id.x]; // error: must be like a 'uint2', and this is 'uint'
  three[1] = image.mips[id.xy][id.xy]; // error: must be like a 'uint'
  switch (id.xy) { default: break; } // error: must be a scalar
  SamplerState wrong = ResourceDescriptorHeap[0]; // error: to 'SamplerState' help: from SamplerDescriptorHeap
}
