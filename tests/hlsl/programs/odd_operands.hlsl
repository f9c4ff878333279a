// dxc: -T cs_6_0 -E main -HV 2021
// expect: 2 4 12 24 2 1 1 1
#include "../prelude.hlsli"

enum Level { Low, High = 3 };
template <typename T> uint pick(vector<T, 2> v) { return 1; }
uint pick(int1x1 m) { return 2; }
[numthreads(1, 1, 1)]
void main() {
  // Only a lone minimum precision has the size of 16 bits.
  put(sizeof(min16float)); put(sizeof(min16float1)); put(sizeof(min16int3)); put(sizeof(min16float2x3));
  // A vector of literals gives a template no arguments.
  put(pick(1.xx)); put(pick(1u.xx));
  // In an intrinsic, an enum gives way to a number, and makes an int with a bool.
  put(select(word(1) > 0, -(int64_t)word(1), High) < 0);
  put(max(word(0) > 0, High) / 2 * 2 == 2);
}
