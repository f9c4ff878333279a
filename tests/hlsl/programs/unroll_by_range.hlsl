// dxc: -T cs_6_2 -E main -HV 2021
// expect: 6 6 4950
// A loop is unrolled if the range of its bound is known, though the bound itself is not.
RWByteAddressBuffer output : register(u0);
ByteAddressBuffer input : register(t0);
uint word(uint n) { return input.Load(4 * n); }

[numthreads(1, 1, 1)]
void main(uint thread : SV_GroupIndex) {
  uint3 sums = 0;
  [unroll] for (uint i = 0; i < (word(1) > 1 ? 2 : 4); i++) sums.x += i;
  uint first = thread * 4;
  [unroll] for (uint j = first; j < first + 4; j++) sums.y += j;
  uint count = word(100) & 127;
  [unroll] for (uint k = 0; k < count; k++) sums.z += k;
  output.Store3(0, sums);
}
