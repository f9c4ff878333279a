// dxc: -T cs_6_0
struct Light { float3 position float range; }; // error: expected ';', found 'float'
float long; // error: 'long' is a reserved keyword
Texture2D image : register(slot); // error: expected a register
[numthreads(1, 1, 1)]
void main() {
  float a = (1 + ; // error: expected an expression
  float b = 1.0q; // error: not a number
  float c = *a; // error: no pointers
}
