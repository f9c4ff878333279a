// Right: a globallycoherent UAV (or a refusal).
// listing: globallycoherent
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) coherent buffer B { int o[]; };
void main() {
  while (o[0] == 0) {}
  o[1] = o[2];
}
