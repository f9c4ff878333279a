// dxc: -T cs_6_0 -E main -HV 2021
// expect: 7 8 3 4 10 20 3 30 40 6 7 5 6 9
// A cast that only shortens its operand can be assigned, and leaves the rest as it was.
RWByteAddressBuffer output : register(u0[1 - 1]);
ByteAddressBuffer input : register(t0);
static uint at = 0;
void put(uint v) { output.Store(at, v); at += 4; }
uint word(uint n) { return input.Load(4 * n); }

struct Two { uint a, b; };
struct Three { uint a, b, c; };
[numthreads(1, 1, 1)]
void main() {
  uint one = word(1);
  uint list[4] = { one, 2, 3, 4 }, pair[2] = { 7 * one, 8 };
  (uint[2])list = pair;
  put(list[0]); put(list[1]); put(list[2]); put(list[3]);
  uint3x3 m = uint3x3(1, 2, 3, 4, 5, 6, 7, 8, 9) * one;
  (uint2x2)m = uint2x2(10, 20, 30, 40);
  put(m._11); put(m._12); put(m._13); put(m._21); put(m._22); put(m._23); put(m._31);
  Three three = { one, one, 9 };
  Two two = { 5, 6 * one };
  (Two)three = two;
  put(three.a); put(three.b); put(three.c);
}
