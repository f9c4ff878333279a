// dxc: -T ps_6_0
// A line has the warning that its comment names, and no other line has one.
const float scale = 2; // warning: ignored-initializer
groupshared float total = 0; // warning: ignored-initializer
static const float gain = 2;
cbuffer Defaults { float bias = 1; };
enum Side { Left, Right };
struct Key { int value; bool operator<(Key other) { return value < other.value; } };
#define CHECK(test) test == 1
int rounded() { return 2.5; } // warning: literal-conversion
void forgets(out float result) {} // warning: parameter-usage
void sets(out float result) { forgets(result); }
template<class T> T shifted(T a, T b) { return a << b + 1; }

float4 main(float4 color : COLOR, int i : I, int j : J, int4 mask : MASK) : SV_Target {
  if (i = j) color++; // warning: parentheses
  while (j = i) i--; // warning: parentheses
  if ((i = j)) color++;
  color += i & 4 == 0; // warning: parentheses
  color += (i & 4) == 0;
  color += i & (j == 0);
  color += i == 1 & j == 2;
  color += i & (Key)i < (Key)j;
  color += 1u << i - 1; // warning: shift-op-parentheses
  color += i + j >> 1; // warning: shift-op-parentheses
  color += mask << mask + 1;
  color.xy += mask.xy + mask; // warning: conversion
  color.xy += mask.xy << mask;
  min10float low = color.r; // warning: conversion
  color += (min10float)color.g;
  float3 up = (0, 1, 0); // warning: comma-in-init
  int middle = 0.5; // warning: literal-conversion
  i = -1.5f; // warning: literal-conversion
  j = 2.0;
  i == j; // warning: unused-comparison
  normalize(color); // warning: unused-value
  CHECK(i);
  clip(color.a);
  [unroll] if (i) color++; // warning: attribute-statement
  [branch] for (; i < 3; i++) color++; // warning: attribute-statement
  [unrol] for (; j < 3; j++) color++; // warning: unknown-attributes
  switch ((Side)i) { case Left: color++; } // warning: switch
  switch ((Side)i) { case Left: default: color++; }
  switch (Left) { case Left: color++; }
#pragma dxc diagnostic ignored "-Wparentheses"
  color += 1u << i - 1;
  return color;
}
