// dxc: -T lib_6_3
#include "shared.hlsli"

RWByteAddressBuffer output;

[shader("compute")]
[numthreads(1, 1, 1)]
void main() {
    int x = input.Load(0);
    Parts parts = (Parts)x;
    int2 chosen;
    int3 turned = turn(int3(1, 2, 3) * x, parts, chosen, bool2(x > 3, x > 7));
    int2x2 n = parts.m;
    int4 rows[2] = {int4(1, 2, 3, 4), int4(0, 1, 2, 3) + x};
    int2x3 flipped = flip(int3x2(1, 2, 3, 4, 5, x + 1), n, rows, input.Load(4));
    output.Store(0, turned.z);
    output.Store(4, parts.v.x);
    output.Store(8, chosen.y);
    output.Store(12, n[0][1]);
    output.Store(16, n[1][1]);
    output.Store(20, flipped[1][2]);
    output.Store(24, flipped[0][1]);
}
