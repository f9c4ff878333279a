// dxc: -T lib_6_3
#include "tile.hlsli"

RWByteAddressBuffer output : register(u0);

int count() {
    int calls = output.Load(0) + 1;
    output.Store(0, calls);
    return calls;
}

static int calls = count();

export int calls_so_far() { return calls; }

[shader("compute")]
[numthreads(1, 1, 1)]
void main() {
    int x = input.Load(0), one = input.Load(4);
    own = calls;
    fill(x);
    output.Store(4, tile.corners[one].x);
    output.Store(8, tile.corners[0].y);
    output.Store(12, tile.m[0][1]);
    output.Store(16, tile.v.y);
    output.Store(20, grid[one][0]);
    output.Store(24, own);
}
