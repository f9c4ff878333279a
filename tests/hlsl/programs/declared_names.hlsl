// dxc: -T cs_6_2 -E main -HV 2021
// expect: 4 7 8 9 2 1 5
// A call looks in its arguments' namespaces, and members may be defined outside or have no name.
#include "../prelude.hlsli"

namespace shapes { struct Square { uint side; }; uint area(Square s) { return s.side * s.side; } }
struct Counter { static const uint first = 3; static uint calls; uint next(); };
uint Counter::calls = 4;
uint Counter::next() { return first + calls++; }
struct Outer { struct { uint inner; }; uint other; };
enum class Side { Left, Right = Left + 2 };
enum Flags { Low = 1, High = Low << 2 };
[numthreads(1, 1, 1)]
void main() {
  shapes::Square square = { word(2) }; put(area(square));
  Counter counter; put(counter.next()); put(counter.next());
  Outer outer; outer.inner = word(9); put(outer.inner);
  Side side = (Side)word(2); put((uint)side); put(side == Side::Right);
  put(Low | High);
}
