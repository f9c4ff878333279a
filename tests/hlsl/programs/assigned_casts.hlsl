// dxc: -T cs_6_0 -E main -HV 2021
// expect: 7 8 3 4
// A cast that only shortens its operand can be assigned, and leaves the rest as it was.
RWByteAddressBuffer output : register(u0[2 - 1]);
ByteAddressBuffer input : register(t0);
static uint at = 0;
void put(uint v) { output.Store(at, v); at += 4; }
uint word(uint n) { return input.Load(4 * n); }

[numthreads(1, 1, 1)]
void main() {
  uint one = word(1);
  uint list[4] = { one, 2, 3, 4 }, pair[2] = { 7 * one, 8 };
  (uint[2])list = pair;
  put(list[0]); put(list[1]); put(list[2]); put(list[3]);
}
