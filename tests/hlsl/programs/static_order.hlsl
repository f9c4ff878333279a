// dxc: -T cs_6_0
// expect: 36 5 2
// Statics that start as constants are set before any other's initializer runs.
#include "../prelude.hlsli"

uint early();
static uint first = early();
static uint constant = 3;
static uint2 pair = uint2(1, 3) * 2;
static uint written;

uint count() {
  static uint calls = 0;
  return ++calls;
}

uint early() {
  written = word(5);
  count();
  return 10 * constant + pair.y;
}

[numthreads(1, 1, 1)]
void main() {
  put(first);
  put(written);
  put(count());
}
