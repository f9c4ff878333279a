// dxc: -T cs_6_2 -E main -HV 2021
// expect: 1 2 3 4 5 6 7 8 9
// Unused functions are dropped, but not what they were the first to use, nor what is called from afar.
#include "../prelude.hlsli"

uint for_operator() { return word(1); }
uint for_static() { return word(2); }
uint for_default() { return word(3); }
uint declared_first();
template <typename T> uint found_late(T x) { return by_argument(x); }
template <uint N> struct Pair { static const uint first = N, second = N + 1; };
template <uint N> uint plus(uint x = N) { return x + N; }

struct Number {
  uint operator+(uint more) { return for_operator() + more; }
  uint method() { return other_method(); }
  uint other_method() { return word(9); }
  uint unused_method() { return other_method() * word(1); }
};
static uint initialized = for_static();
uint defaulted(uint x = for_default()) { return x; }
uint by_argument(Number) { return word(5); }

uint unused_with_locals() {
  static uint calls = word(7);
  const uint2 pair = uint2(20, 30);
  return calls++ + pair.y + defaulted();
}
uint unused_with_instances() { return plus<3>() + Pair<7>::second + unused_with_locals(); }

[numthreads(1, 1, 1)]
void main() {
  Number number;
  put(number + 0); put(initialized); put(defaulted()); put(declared_first()); put(found_late(number));
  put(plus<3>()); put(Pair<7>::first); put(Pair<7>::second); put(number.method());
}

uint declared_first() { return word(4); }
