// dxc: -T cs_6_2 -E main -HV 202x -enable-16bit-types
// expect: 1 1 0
// A choice between two integers has the type that it has in C.
#include "../prelude.hlsli"

[numthreads(1, 1, 1)]
void main() {
  uint16_t narrow = (uint16_t)word(1);
  int negative = -(int)word(2);
  int64_t wide = negative;
  put((word(0) ? narrow : negative) < 0);
  put((word(0) ? word(1) : wide) < 0);
  put((word(0) ? word(1) : negative) < 0);
}
