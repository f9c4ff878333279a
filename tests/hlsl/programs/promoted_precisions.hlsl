// dxc: -T cs_6_2 -E main -HV 2021 -enable-16bit-types
// expect: 1 1 1 1 2 32 16
// With 16-bit types a minimum precision is one of those, but keeps its name for overloads and templates.
#include "../prelude.hlsli"

uint named(min16uint x) { return 1; }
uint named(uint16_t x) { return 2; }
template <typename T, int N> uint of_vector(vector<T, N> v) { return named(v.x); }
template <typename T> uint of_matrix(matrix<T, 2, 2> m) { return named(m._11); }
[numthreads(1, 1, 1)]
void main() {
  min16uint2 v = (min16uint)word(3);
  put(of_vector(v));
  put(of_matrix((min16uint2x2)v.x));
  put(named(max(v.x, 1)));
  put(named(word(1) ? v.x : v.y));
  put(of_vector((uint16_t2)v));
  // An intrinsic that takes no minimum precision takes it as an int.
  put(countbits((min16int)-(int)word(1)));
  put(countbits((int16_t)-(int)word(1)));
}
