// dxc: -T cs_6_0
// expect: 5 6 7
// A resource variable may be unset on a path that constants rule out.
ByteAddressBuffer input : register(t0);
ByteAddressBuffer other : register(t1);
RWByteAddressBuffer output : register(u0);

ByteAddressBuffer pick(uint which) {
  switch (which) {
    case 0: return input;
    default: return other;
  }
}

[numthreads(1, 1, 1)]
void main() {
  output.Store(0, pick(0).Load(20));
  ByteAddressBuffer chosen;
  switch (1) {
    case 0: chosen = other; break;
    case 1: chosen = input; break;
  }
  output.Store(4, chosen.Load(24));
  ByteAddressBuffer guarded;
  if ((input.Load(4) & 1) < 2) guarded = input;
  output.Store(8, guarded.Load(28));
}
