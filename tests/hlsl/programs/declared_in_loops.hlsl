// dxc: -T cs_6_2 -E main -HV 2021
// expect: 5 7 20 6 8 30 7 9 10
// Arrays that are declared within a loop: one is split, one stays in memory, and one is a table.
#include "../prelude.hlsli"

struct Hit { uint distance; uint2 corners[2]; };

[numthreads(1, 1, 1)]
void main() {
  [loop] for (uint i = 0; i < word(3); i++) {
    Hit hit;
    [unroll] for (uint k = 0; k < 2; k++) hit.corners[k] = word(4) + i + k;
    put(hit.corners[1].y);

    uint4 indexed[3];
    indexed[i] = word(7) + i;
    put(indexed[word(i)].z);

    uint table[3];
    table[0] = 10; table[1] = 20; table[2] = 30;
    put(table[(i + word(1)) % 3]);
  }
}
