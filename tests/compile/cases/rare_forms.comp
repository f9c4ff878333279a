// words: 3 12 1
#version 460
layout(binding = 1) buffer Results { uint dst[]; };
void add(uint value) { dst[1] += value; }
void main() {
    while (bool goes_on = dst[0] < 3u) { dst[0] += uint(goes_on); dst[0] == 2u ? add(10u) : add(1u); }
    dst[2] = uint(anyInvocation(dst[0] == 3u));
}
