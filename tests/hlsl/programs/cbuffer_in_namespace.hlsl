// dxc: -T cs_6_0 -E main
// expect: 7 7 8
// The variables of a cbuffer are global, though it stands in a namespace.
#include "../prelude.hlsli"

namespace Scene {
cbuffer Frame { static const uint count = 7; };
uint next() { return count + word(1); }
}

[numthreads(1, 1, 1)]
void main() {
  put(count);
  put(::count);
  put(Scene::next());
}
