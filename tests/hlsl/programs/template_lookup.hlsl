// dxc: -T cs_6_2 -E main -HV 2021
// expect: 1 1 1 2 1 21 7 3
// A template binds its names where it is written, but for what depends on its arguments.
#include "../prelude.hlsli"

static uint value = 1;
struct Type { static const uint value = 1; };
uint function(uint) { return 1; }
namespace inner {
template <typename T> uint variable_of(T) { return value; }
template <typename T> uint type_of(T) { return Type::value; }
template <typename T> uint function_of(T t) { return function(t); }
static uint value = 2;
struct Type { static const uint value = 2; };
uint function(uint) { return 2; }
}

uint late(uint2) { return 1; }
template <typename T> uint dependent(T t) { return late(t); }
template <typename T> uint independent(T) { uint3 v = 0; return late(v); }
uint late(uint3) { return 2; }

uint method() { return 2; }
static uint field = 7;
template <typename T> struct Base { T field; uint method() { return 1; } };
template <typename T> struct Derived : Base<T> {
  uint methods() { return 10 * method() + this.method(); }
  uint get() { return field; }
};

template <typename T> T unchecked() { return T::absent; }
template <typename T> uint given(T t = T::absent) { return t; }
[numthreads(1, 1, 1)]
void main() {
  uint n = word(3);
  put(inner::variable_of(n)); put(inner::type_of(n)); put(inner::function_of(n));
  put(dependent(n.xxx)); put(independent(n));
  Derived<uint> derived = { n }; put(derived.methods()); put(derived.get());
  __decltype(unchecked<uint>()) copy = given(n); put(copy);
}
