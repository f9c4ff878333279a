// dxc: -T cs_6_0 -E main
// expect: 4294967293 4294967295 2147483644 1 2147483644
// Dividing a matrix in place takes the matrix's sign. Any other division is unsigned if one side is.
#include "../prelude.hlsli"

[numthreads(1, 1, 1)]
void main() {
  int minus_seven = -(int)word(7);
  uint two = word(2);
  int2x2 quotient = minus_seven, remainder = minus_seven;
  quotient /= two; put(quotient._12);
  remainder %= (uint2x2)two; put(remainder._21);
  int2 first = minus_seven, second = minus_seven;
  first /= two; put(first.y);
  second %= two; put(second.y);
  put(((int2x2)minus_seven / two)._22);
}
