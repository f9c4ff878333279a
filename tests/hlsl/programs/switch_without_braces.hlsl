// dxc: -T cs_6_2 -E main -HV 2021
// expect: 2 3
// The statement after the labels belongs to the switch.
#include "../prelude.hlsli"

[numthreads(1, 1, 1)]
void main() {
  switch (word(1)) case 0: put(1);
  switch (word(1)) case 0: case 1: put(2);
  put(3);
}
