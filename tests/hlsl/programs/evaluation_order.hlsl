// dxc: -T cs_6_2 -E main -HV 2021
// expect: 9 1 1 2 3 2 3021 11 12 3 1
// Which of two side effects comes first depends on the types.
#include "../prelude.hlsli"

struct Pair { uint first, second; };
shared static uint count;
static uint words[3];

uint next() { return count++; }
uint draw(inout uint seed) { return seed++; }
Pair pair(uint x) { return (Pair)x; }

uint with_pairs(uint a, Pair b, uint c, Pair d) { return 1000 * a + 100 * b.first + 10 * c + d.first; }
void with_output(out uint a, uint b) { a = 10 + b; }
uint with_seed(uint a, inout uint seed) { return 10 * a + draw(seed); }

[numthreads(1, 1, 1)]
void main() {
  uint2 vectors[2] = (uint2[2])9;
  uint2x2 matrices[2] = (uint2x2[2])9;
  Pair pairs[2] = (Pair[2])9;
  count = 0; vectors[next()] = next();
  count = 0; matrices[next()] = next();
  count = 0; pairs[next()] = pair(next());
  put(vectors[0].x); put(matrices[0]._11); put(pairs[0].first);
  count = 0; matrices[next()] += next();
  put(matrices[0]._11);

  const uint grid[2][2] = { 1, 2, 3, 4 };
  const uint2 rows[2] = { 1, 2, 3, 4 };
  count = 0; put(grid[next()][next()]);
  count = 0; put(rows[next()][next()]);

  count = 0; put(with_pairs(next(), pair(next()), next(), pair(next())));
  count = 0; with_output(words[next()], next());
  put(words[0]);

  uint seed = word(1);
  put(with_seed(draw(seed), seed));
  put(seed);

  count = 0;
  for (uint i = 0; i < 2; i++) { static uint unused = next(); }
  put(count);
}
