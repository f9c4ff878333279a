// dxc: -T cs_6_2 -E main -HV 2021
// expect: 2 3
// The statement after the labels belongs to the switch.
RWByteAddressBuffer output : register(u0);
ByteAddressBuffer input : register(t0);
static uint at = 0;
void put(uint v) { output.Store(at, v); at += 4; }
uint word(uint n) { return input.Load(4 * n); }

[numthreads(1, 1, 1)]
void main() {
  switch (word(1)) case 0: put(1);
  switch (word(1)) case 0: case 1: put(2);
  put(3);
}
