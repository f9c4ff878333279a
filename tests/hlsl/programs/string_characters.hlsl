// dxc: -T cs_6_0 -E main -HV 2021
// expect: 1 0 1 1
// A string is an array of characters to a subscript and to a template. A character is a `uint`.
ByteAddressBuffer input : register(t0);
RWByteAddressBuffer output : register(u0);

namespace text {
template <typename T, int N> int length_of(in const T characters[N]) { return N - 1; }
template <typename T> int is_a(in const T character) { if (character == 'a') return 1; return 0; }
}

// DXC takes this only where no entry reaches it.
int three() { return text::length_of("aba"); }

[numthreads(1, 1, 1)]
void main() {
  for (int i = 0; i < 3; i++) output.Store(4 * i, text::is_a("aba"[i + input.Load(0)]));
  output.Store(12, uint('a' - 'b' > 0));
}
