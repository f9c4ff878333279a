// dxc: -T lib_6_x
#include "tile.hlsli"

// DXC drops the stores to a member that its library never reads.
export int peek(int i) { return tile.m[0][i] + tile.v[i]; }

export void fill(int x) {
    own = 9;
    tile.corners[0] = int2(x + 1, x + 2);
    tile.corners[1] = int2(x + 3, x + 4);
    tile.m = int2x3(1, 2, 3, 4, 5, 6) * x;
    tile.v = max(int3(input.Load2(0), 0), 2);
    grid[1][0] = own;
}
