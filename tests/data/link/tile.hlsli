ByteAddressBuffer input : register(t0);

struct Tile {
    int2 corners[2];
    int2x3 m;
    int3 v;
};

groupshared Tile tile;
groupshared int grid[2][2];
static groupshared int own;

void fill(int x);
