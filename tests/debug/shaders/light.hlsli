#ifndef SCALE
#define SCALE 2
#endif
struct Source { float power; };
struct Light : Source {
  float3 direction;
  uint steps[2];
  uint low : 3;
  uint high : 5;
  float strength() {
    return direction.y * steps[1];
  }
};
