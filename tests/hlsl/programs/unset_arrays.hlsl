// dxc: -T cs_6_2 -E main -HV 2021
// expect: 0 9 0 0 7 0 5 5 0 0 1 0 3 0 0 6 0 4 0 2 0 8 0 0 3
// With UNSET, no array has an initializer, and dxpack must compute the same words.
#include "../prelude.hlsli"
#ifdef UNSET
#define ZEROS(type)
#else
#define ZEROS(type) = (type)0
#endif

struct Path { uint length; uint2 points[3]; };

Path start(uint at) {
  Path path ZEROS(Path);
  path.points[at] = 4;
  return path;
}

[numthreads(1, 1, 1)]
void main() {
  uint few[4] ZEROS(uint[4]), many[100] ZEROS(uint[100]);
  few[word(1)] = 9;
  many[word(50)] = 7;
  put(few[word(0)]); put(few[word(1)]); put(many[word(0)]); put(many[word(99)]); put(many[word(50)]);

  // These hold only constants, but are no tables.
  uint same[3] ZEROS(uint[3]), later[2] ZEROS(uint[2]);
  same[0] = same[1] = 5;
  put(same[word(2)]); put(same[word(1)]); put(same[word(0)]);
  if (word(0)) later[0] = 8;
  put(later[word(0)]); put(later[word(1)]);
  later[1] = 1;
  put(later[word(1)]);

  // The loops leave out the last element, and stop early.
  uint most[20] ZEROS(uint[20]), stopped[20] ZEROS(uint[20]);
  [loop] for (uint i = 0; i < 19; i++) most[i] = i;
  put(most[word(19)]); put(most[word(3)]);
  [loop] for (uint j = 0; j < 20; j++) { stopped[j] = j; if (j == word(6)) break; }
  put(stopped[word(7)]); put(stopped[word(19)]); put(stopped[word(6)]);

  put(start(word(1)).points[word(2)].x); put(start(word(1)).points[word(1)].y);

  // Nothing is left from the iteration before.
  [loop] for (uint k = 0; k < word(2); k++) {
    uint again[40] ZEROS(uint[40]);
    again[k] = 2 + 6 * k;
    put(again[word(1 - k)]); put(again[word(k)]);
  }
  [unroll] for (uint n = 0; n < 3; n++) {
    uint each[2] ZEROS(uint[2]);
    if (n != 1) each[word(n / 2)] = 3;
    put(each[word(n % 2 == 0)]);
  }
}
