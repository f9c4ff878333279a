// dxc: -T cs_6_2
// expect: 17 22 99 17 13 23 2 150 7 16 45 13 5 6
// An array that was copied from a buffer is read from that buffer, but only while it is a copy.
ByteAddressBuffer input : register(t0);
RWByteAddressBuffer output : register(u0);
uint word(uint i) { return input.Load(4 * i); }

struct Small { uint first; uint2 pairs[8]; };
struct Large { uint words[100]; };
Small small(uint at) { return input.Load<Small>(4 * at); }

[numthreads(1, 1, 1)]
void main() {
  uint one = word(1), three = word(3);
  Small s = small(10);
  output.Store(0, s.pairs[three].x);
  uint flat[16] = (uint[16])s.pairs;
  output.Store(4, flat[three * 3 + 2]);
  if (one) s.pairs[three].y = 99;
  output.Store2(8, s.pairs[three].yx);
  uint uneven[3] = { flat[0], flat[1], flat[2] };
  output.Store(16, uneven[one + 1]);

  Large large = input.Load<Large>(80);
  output.Store(20, large.words[three]);
  uint sum = 0;
  for (uint i = 0; i < three; i++) {
    sum = large.words[one];
    large.words[one] = i + 1;
  }
  output.Store(24, sum);
  large = input.Load<Large>(400);
  output.Store(28, large.words[50]);
  if (three > 5) large = input.Load<Large>(0);
  else large.words[one] = 7;
  output.Store2(32, uint2(large.words[one], large.words[three] - 87));

  // A copy of a copy is read in a loop, which changes the first only after that.
  Small kept = small(10), changed = small(10);
  sum = 0;
  for (uint j = 0; j < three; j++) {
    sum += kept.pairs[j + one].x;
    Small second = changed;
    output.Store(44 + 4 * j, second.pairs[one].x);
    changed.pairs[one].x = 5 + j;
  }
  output.Store(40, sum);
}
