// dxc: -T cs_6_2 -E main -HV 2021
// expect: 21 33 7 6 50
// Arrays that are indexed at run time, of whose elements only some components are read.
#include "../prelude.hlsli"

[numthreads(1, 1, 1)]
void main() {
  uint4 vectors[4];
  [loop] for (uint i = 0; i < word(4); i++) vectors[i] = 10 * i + uint4(0, 1, 2, 3);
  put(vectors[word(2)].y);
  put(vectors[3].w);

  uint2x2 matrices[2][2] = (uint2x2[2][2])0;
  matrices[word(1)][word(0)] = uint2x2(word(5), word(6), word(7), word(8));
  put(matrices[1][word(0)][1][0]);
  put(matrices[word(1)][0][0][1]);

  // This index wraps to 2.
  uint scalars[4] = {word(3), word(4), 10 * word(5), word(6)};
  put(scalars[(word(1) << 31 | 1) * 2]);
}
