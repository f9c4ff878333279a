// dxc: -T cs_6_0
void pick(int x) {}
void pick(uint x) {}
void fill(out float x) { x = 1; }
float sometimes(bool early) { if (early) return 1; } // error: without a result
void gap(int first = 1, int second) {} // error: needs a default argument
void again(int x = 1);
void again(int x = 2) {} // error: given twice
template <typename T> T twice(T x) { return x.twice(); } // error: 'float' has no methods
[numthreads(1, 1, 1)]
void main() {
  pick(1); // error: several functions match the call 'pick(literal int)'
  pick(); // error: no function matches the call 'pick()'
  fill(2.0f); // error: cannot be assigned
  twice(2.0f);
  break; // error: within a loop or a switch
}
