// dxc: -T cs_6_2 -E main -HV 2021
// expect: 1 2 8 33
// A choice between literals has 64 bits until it meets a type. A cast between a scalar and bit-fields moves their whole word.
#include "../prelude.hlsli"

struct Nibbles { uint low : 4; uint high : 4; };
[numthreads(1, 1, 1)]
void main() {
  put((word(1) ? 3 : 5) / 2); put((word(1) ? 1 : 2) * 0.5 * 4);
  Nibbles nibbles = (Nibbles)word(0x83); put(nibbles.high);
  nibbles.low = 1; nibbles.high = 2; put((uint)nibbles);
}
