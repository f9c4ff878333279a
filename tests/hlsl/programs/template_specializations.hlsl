// dxc: -T cs_6_2 -E main -HV 2021
// expect: 1 2 3 0 1 0 1 0 1 0 4 5 2
// The most specialized pattern wins, and `const` and default arguments tell patterns apart.
#include "../prelude.hlsli"

template <typename T> struct Box { T held; };
template <typename T> struct Rank { static const uint value = 0; };
template <typename T> struct Rank<Box<T> > { static const uint value = 1; };
template <typename T> struct Rank<Box<Box<T> > > { static const uint value = 2; };
template <typename T, int N> struct Rank<Box<vector<T, N> > > { static const uint value = 3; };

template <typename T> struct IsConst { static const uint value = 0; };
template <typename T> struct IsConst<const T> { static const uint value = 1; };
template <typename T> struct IsVolatile { static const uint value = 0; };
template <typename T> struct IsVolatile<volatile T> { static const uint value = 1; };

template <typename T, typename U = int> struct Pair { static const uint value = 0; };
template <> struct Pair<float> { static const uint value = 1; };

template <typename T> using Four = vector<T, 4>;
template <typename T> T last(Four<T> v) { return v.w; }
template <template <typename> class Holder, typename T> T open(Holder<T> h) { return h.held; }

template <typename T> uint both(T, T) { return 1; }
uint both(float, float) { return 2; }
[numthreads(1, 1, 1)]
void main() {
  put(Rank<Box<int> >::value); put(Rank<Box<Box<int> > >::value); put(Rank<Box<int3> >::value);
  const uint fixed = word(4);
  put(IsConst<int>::value); put(IsConst<const int>::value); put(IsVolatile<const int>::value);
  put(IsConst<__decltype(fixed)>::value); put(IsConst<__decltype(fixed + 1)>::value);
  put(Pair<float>::value); put(Pair<float, uint>::value);
  put(last(uint4(1, 2, 3, fixed)));
  Box<uint> box = { word(5) }; put(open(box));
  put(both(word(1), 1));
}
