// dxc: -T cs_6_0
// expect: 36 5 2 8 37 4 5 6
// Statics that start as constants are set before any other's initializer runs. A member is set where
// it is defined.
#include "../prelude.hlsli"

struct Members {
  static const uint table[2];
  static uint next;
};

uint early();
static uint first = early();
static uint constant = 3;
static uint2 pair = uint2(1, 3) * 2;
static uint written;
static const uint source[2] = { 7, 8 };
const uint Members::table[2] = source;
uint Members::next = first + 1;

uint count() {
  static uint calls = 0;
  return ++calls;
}

uint fromLocal() {
  const uint2 start = uint2(3, 4);
  static uint2 next = start;
  return next.y++;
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
  put(Members::table[word(1)]);
  put(Members::next);
  put(fromLocal());
  put(fromLocal());
  const uint2 row = uint2(5, 6);
  static const uint2 rows[2] = { 1, 2, row };
  put(rows[word(1)].y);
}
