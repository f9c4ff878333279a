// How the programs read their input and write their results.
RWByteAddressBuffer output : register(u0);
ByteAddressBuffer input : register(t0);
static uint at = 0;
void put(uint v) { output.Store(at, v); at += 4; }
uint word(uint n) { return input.Load(4 * n); }
