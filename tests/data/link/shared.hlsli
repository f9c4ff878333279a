ByteAddressBuffer input : register(t0);

struct Parts {
    int3 v;
    int2x2 m;
    int a[2];
};

int3 turn(int3 v, inout Parts parts, out int2 chosen, bool2 choice);
int2x3 flip(int3x2 m, inout int2x2 n, int4 rows[2], int row);
