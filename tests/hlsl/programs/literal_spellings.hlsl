// dxc: -T cs_6_2 -E main -HV 2021
// expect: 864026624 1077936128 1065353215 1065353217 1065353217 4294967295 27
// Floats in hexadecimal, floats that are rounded only once, and signed characters.
#include "../prelude.hlsli"

#pragma region The author's literals
[numthreads(1, 1, 1)]
void main() {
  put(asuint(0x1p-24f)); put(asuint(0X1.8P+1)); put(asuint(0x.ffffffp0f));
  put(asuint(0x1.0000010000000000000000001p0f)); put(asuint(1.00000005960464477539062500000001f));
  put('\377'); put('\e');
}
#pragma endregion
