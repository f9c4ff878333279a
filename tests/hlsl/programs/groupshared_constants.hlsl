// dxc: -T cs_6_0
// expect: 3 20 7
// A static group-shared variable that nothing assigns has the value of its initializer.
#include "../prelude.hlsli"

static const uint2 pair = { 10, 20 };
static groupshared const uint three = 3;
static groupshared uint table[2] = { pair };
static groupshared uint assigned = 1;

[numthreads(1, 1, 1)]
void main() {
  put(three);
  put(table[1]);
  assigned = word(7);
  put(assigned);
}
