// dxc: -T lib_6_3
#include "shared.hlsli"

static int base = input.Load(0) * 2;

export int3 turn(int3 v, inout Parts parts, out int2 chosen, bool2 choice) {
    parts.v += v.zyx;
    parts.m[1] = v.xy;
    chosen = select(choice, 1, 2);
    base += 1;
    return v + base;
}

export int2x3 flip(int3x2 m, inout int2x2 n, int4 rows[2], int row) {
    n[0][1] += rows[row].y;
    return transpose(m);
}
