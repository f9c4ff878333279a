// dxc: -T cs_6_0 -E main
// expect: 2143289344 2143289344 2143289344 4290772992 4290772992
// On every host, an operator's constant NaN is the positive quiet one, and an intrinsic's the negative.
#include "../prelude.hlsli"

[numthreads(1, 1, 1)]
void main() {
  put(asuint(0.0f / 0.0f));
  put(asuint(1.#INF - 1.#INF));
  static const float product = 1.#INF * 0.0;
  put(asuint(product));
  put(asuint(sqrt(-1.0f)));
  put(asuint(log(-1.0f)));
}
