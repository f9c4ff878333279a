// dxc: -T cs_6_2 -E main -HV 2021
// expect: 2 2 2 1 1 1 2 2 2 2 2 2
// Without 16-bit types `half` is a `float`, but overloads tell them apart.
#include "../prelude.hlsli"

enum Mode { Plain };

uint precision(half x) { return 1; }
uint precision(float x) { return 2; }
uint precision(half2 x) { return 1; }
uint precision(float2 x) { return 2; }
uint of_mode(bool x) { return 1; }
uint of_mode(float x) { return 2; }
uint of_count(int2 x) { return 1; }
uint of_count(double x) { return 2; }
uint changed(inout uint2 x) { return 1; }
uint changed(float x) { return 2; }

[numthreads(1, 1, 1)]
void main() {
  half h = word(1);
  int i = word(2);
  uint2 v = word(3);
  put(precision(i));
  put(precision(h * i));
  put(precision(word(0)));
  put(precision(h * 2));
  put(precision(saturate(h)));
  half2 pair = h;
  put(precision(pair * h));
  put(precision(pair.yx));
  put(precision(saturate(pair)));
  put(precision(i > 0 ? pair : -pair));
  put(of_mode(Plain));
  put(of_count(Plain));
  put(changed(v + 1));
}
