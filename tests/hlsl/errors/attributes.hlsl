// dxc: -T lib_6_8
[shader("compute")]
[numthreads(8, 1.5, 1)] // error: needs a constant that fits in a uint
void fraction() {}
