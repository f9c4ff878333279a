// dxc: -T cs_6_0
struct Light { float range; };
Texture2D image;
static float brightness;
static int brightness; // error: redefinition of 'brightness'
Ligth lamp; // error: unknown type name 'Ligth' help: did you mean 'Light'?
void unused() { missing = 1; } // error: undeclared identifier 'missing'
[numthreads(1, 1, 1)]
void main() {
  Light light;
  light.rnage = 1; // error: no member named 'rnage' in 'Light' help: did you mean 'range'?
  float a = saturat(1.0); // error: undeclared identifier help: did you mean 'saturate'?
  float4 b = image.Laod(0); // error: no method named 'Laod' help: did you mean 'Load'?
  float c = b.xyq; // error: not a swizzle of 'float4'
}
