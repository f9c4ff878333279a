// dxc: -T cs_6_2 -E main -HV 2021
// expect: 2 5 2 1 1 3 4
// `using namespace` adds names to the namespace around both, and arguments add their own.
#include "../prelude.hlsli"

namespace opened { static uint value = 1; uint pick(uint) { return 1; } }
namespace outer {
static uint value = 2;
namespace inner { using namespace opened; uint get() { return value; } }
}
uint pick(float) { return 2; }

uint of_vector(uint4) { return 1; }
namespace hiding {
uint of_vector(uint2) { return 2; }
uint call() { return of_vector(word(0).xxxx); }
}

namespace home {
struct Base { uint unused; };
uint of_base(Base) { return 3; }
}
struct Derived : home::Base {};
template <typename T> struct Box { T held; };
namespace home { uint of_box(Box<Base>) { return 4; } }
[numthreads(1, 1, 1)]
void main() {
  put(outer::inner::get());
  uint value = word(5);
  { using namespace opened; put(value); put(pick((float)value)); put(pick(value)); }
  put(hiding::call());
  put(of_base((Derived)0)); put(of_box((Box<home::Base>)0));
}
