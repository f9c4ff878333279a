// dxc: -T lib_6_x
ByteAddressBuffer input : register(t0);
RWByteAddressBuffer output : register(u0);

[noinline]
void copy(ByteAddressBuffer from, RWByteAddressBuffer to) {
    to.Store<uint64_t>(0, from.Load<uint64_t>(0) + 0x200000003ull);
    to.Store<vector<uint, 5> >(8, from.Load<vector<uint, 5> >(0) * 2);
}

[shader("compute")]
[numthreads(1, 1, 1)]
void main() { copy(input, output); }
