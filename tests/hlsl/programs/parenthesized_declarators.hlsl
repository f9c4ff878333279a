// dxc: -T cs_6_2 -E main -HV 2021
// expect: 3 1 2 1 11 7 4 5
// A declared name may be in parentheses, which keeps a macro of that name from expanding.
#include "../prelude.hlsli"

#define twice(x) 1
uint (twice)(uint (x)) { return x + x; }
struct Box { uint (side); };
// These calls read like declarations, since the names are types too.
namespace other { struct put {}; }
struct Emit {};
struct Writer { void Emit(uint x) { put(x); } void run(uint x); };
void Writer::run(uint x) { Emit(x); }
[numthreads(1, 1, 1)]
void main() {
  uint (outer) = word(1);
  { uint (outer); outer = word(3); put(outer); }
  put(outer);
  put((twice)(outer)); put(twice(outer));
  uint ((pair))[2] = { 5, word(6) }, (sum) = pair[0] + pair[1]; put(sum);
  Box (box) = { word(7) }; put(box.side);
  Writer writer; writer.run(word(4));
  uint five = word(5); put(five);
}
