// dxc: -T cs_6_2 -E main -HV 2021
// expect: 1 0 3 39 8 1
// A bool is one bit of its word, even as the word's first field. An empty field ends the word.
#include "../prelude.hlsli"

struct Flags { bool first : 1; bool second : 1; uint count : 4; uint : 0; bool last : 1; };
[numthreads(1, 1, 1)]
void main() {
  Flags flags = input.Load<Flags>(4 * 13);
  put(flags.first); put(flags.second); put(flags.count);
  flags.second = word(2); flags.count = word(9);
  Flags copy = flags;
  output.Store<Flags>(at, copy); at += 4;
  put(sizeof(Flags));
  copy.last = word(4);
  put(copy.last);
}
