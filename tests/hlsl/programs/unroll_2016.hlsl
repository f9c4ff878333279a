// dxc: -T cs_6_0 -HV 2016
// expect: 30 6
// As FXC does, HLSL 2016 keeps a loop that it cannot unroll.
#include "../prelude.hlsli"

[numthreads(1, 1, 1)]
void main() {
  uint sum = 0;
  [unroll] for (uint i = 0; i < word(5); i++) {
    [unroll] for (uint j = 0; j < 3; j++) sum += i * j;
  }
  put(sum);
  sum = 0;
  [unroll] for (uint k = 0; k < 4; k++) sum += word(k);
  put(sum);
}
