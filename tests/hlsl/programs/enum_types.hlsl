// dxc: -T cs_6_2 -E main -HV 2021
// expect: 1 1 1 1 1 1073741824 1 8 2 1 0 1 1 1 1
// A plain enum is unsigned unless an enumerator is negative, and as wide as its enumerators need.
// Beside a literal or a bool it is an int.
#include "../prelude.hlsli"

enum Mode { Off, On };
enum Step { Back = -1, Forth = 1 };
enum Flags { Low = 1, High = 0x80000000, Half = High >> 1, Wrapped = 1u - 2 };
enum Wide { Far = 0x200000000 };
enum Stated : uint { Two = 2 };
struct Packed { Mode mode : 1; Step step : 2; };

[numthreads(1, 1, 1)]
void main() {
  Packed packed = (Packed)0;
  packed.mode = (Mode)word(1);
  packed.step = Back;
  put(packed.mode == On);
  put(packed.step == Back);
  Flags flags = (Flags)(word(1) << 31);
  put(flags > Low);
  put((float)flags > 0);
  put((int64_t)Wrapped > 0);
  put(Half);
  put(flags / High);
  put(sizeof(Wide));
  put((uint)((uint64_t)Far >> 32));
  Stated two = (Stated)word(2);
  put(two - 3 < 0);
  put(flags > 0);
  put((word(0) ? two : -1) < 0);
  put(min(two, -3) < 0);
  put(packed.mode - 2 < 0);
  put(-1 << packed.mode < 0);
}
