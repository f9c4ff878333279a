// dxc: -T cs_6_2 -E main -HV 2021
// expect: 3 1 2 5 1 4 6
// A method sees the members after it, and a member hides a type or a template of its name.
#include "../prelude.hlsli"

typedef uint size;
template <typename T> T count(T x) { return x; }
struct Late {
  uint less_one() { return (size) - 1; }
  bool is_few() { return count < 3; }
  uint two() { return number<2>(); }
  static uint sum(uint first, uint second = FOUR) { return first + second; }
  template <int N> uint number() { return N; }
  static const uint FOUR = 4;
  using Word = uint;
  uint size;
  uint count;
};
namespace limits { static uint count = 2; }
struct Tree { uint height; static const Tree TALL; };
static const Tree Tree::TALL = { 6 };
[numthreads(1, 1, 1)]
void main() {
  Late late = { word(4), word(2) };
  put(late.less_one()); put(late.is_few()); put(late.two()); put(Late::sum(1));
  __decltype(late)::Word four = late.size;
  put(limits::count < 3); put(four); put(Tree::TALL.height);
}
