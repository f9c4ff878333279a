// dxc: -T cs_6_2 -E main -HV 2021
// expect: 3628800 6 5 1 2 7 2
// Arguments are deduced, specializations are chosen, and a signature that fails is passed over.
#include "../prelude.hlsli"

template <int N> struct Factorial { static const int value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { static const int value = 1; };
template <typename T, int N> T sum(vector<T, N> v) { T r = 0; for (int i = 0; i < N; i++) r += v[i]; return r; }
template <typename T, uint N> uint count(T list[N]) { return N; }
template <bool C, typename T> struct Only {};
template <typename T> struct Only<true, T> { using type = T; };
template <typename T> typename Only<sizeof(T) == 4, uint>::type width(T x) { return 1; }
template <typename T> typename Only<sizeof(T) != 4, uint>::type width(T x) { return 2; }
template <typename T> struct Box { T held; T get(); };
template <typename T> T Box<T>::get() { return held; }
template <typename T> using Pair = vector<T, 2>;
[numthreads(1, 1, 1)]
void main() {
  put(Factorial<10>::value); put(sum(uint3(word(3), 1, 2)));
  float list[5]; put(count(list));
  put(width(word(1))); put(width(uint2(1, 2)));
  Box<uint> box = { word(7) }; put(box.get());
  Pair<uint> pair = word(2); put(pair.y);
}
