// dxc: -T cs_6_0
// expect: 2 3 2 2 2 5 5 5 5
// A count ends the loop. Some arguments are no count, and the loop then runs to its end.
#include "../prelude.hlsli"

#define PUT_ITERATIONS(attributes) { \
    uint sum = 0; \
    attributes for (uint i = 0; i < 5; i++) sum += word(1); \
    put(sum); \
  }

enum Count { TWO = 2 };
static const uint three = 3;
static const float fraction = 2;

template <uint N> void byTemplate() PUT_ITERATIONS([unroll(N)])
void byParameter(uint count) PUT_ITERATIONS([unroll(count)])

[numthreads(1, 1, 1)]
void main() {
  PUT_ITERATIONS([unroll(2)] [unroll(3)])
  PUT_ITERATIONS([unroll(three)])
  uint steps = 2;
  PUT_ITERATIONS([unroll(steps)])
  steps = 4;
  PUT_ITERATIONS([unroll(steps)])
  PUT_ITERATIONS([unroll((TWO))])
  PUT_ITERATIONS([unroll(TWO)])
  PUT_ITERATIONS([unroll(fraction)])
  byTemplate<2>();
  byParameter(2);
}
