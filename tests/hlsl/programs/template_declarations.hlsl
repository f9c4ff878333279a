// dxc: -T cs_6_2 -E main -HV 2021
// expect: 2 3 2 1 2 2 8
// A definition belongs to the declaration with its signature, and what is deduced is not converted.
#include "../prelude.hlsli"

template <typename T> uint length_of(vector<T, 2> v);
template <typename T> uint length_of(vector<T, 3> v);
void put_lengths(uint n) { put(length_of(n.xx)); put(length_of(n.xxx)); }
template <typename U> uint length_of(vector<U, 3>) { return 3; }
template <typename U> uint length_of(vector<U, 2>) { return 2; }

template <typename T> struct Box { uint kind(); };
template <> uint Box<float>::kind() { return 2; }
template <typename T> uint Box<T>::kind() { return 1; }

template <typename From, typename To> To make(From) { return 1; }
template <> uint make(float) { return 2; }

template <int N> uint floats(vector<float, N>) { return 1; }
uint floats(uint4) { return 2; }

struct Outer { struct Inner; static const uint EIGHT = 8; };
struct Outer::Inner { uint get() { return EIGHT; } };
[numthreads(1, 1, 1)]
void main() {
  put_lengths(word(0));
  Box<float> special; Box<uint> general; put(special.kind()); put(general.kind());
  put(make<float, uint>(1.0f));
  put(floats(int4(word(0).xxxx)));
  Outer::Inner inner; put(inner.get());
}
