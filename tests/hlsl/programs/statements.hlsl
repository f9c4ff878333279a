// dxc: -T cs_6_2 -E main -HV 2021
// expect: 1 3 2 1 12 20 30 3 4 5
// Conditions declare variables, cases fall through, and a static local is initialized once.
#include "../prelude.hlsli"

uint ticket(uint first) { static uint next = first; return next++; }
[numthreads(1, 1, 1)]
void main() {
  if (uint zero = word(0)) put(99); else if (uint one = word(1)) put(one + zero);
  uint left = word(3);
  while (uint now = left--) put(now);
  uint total = 0;
  for (uint i = 0; i < word(6); i++) { if (i == 3) continue; total += i; }
  put(total);
  switch (word(2)) { case 1: put(10); case 2: put(20); default: put(30); break; case 4: put(40); }
  if (word(1)) put(ticket(word(3)));
  put(ticket(7)); put(ticket(9));
}
