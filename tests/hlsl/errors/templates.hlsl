// dxc: -T cs_6_0 -E main
template <typename T> struct Base { T field; };
template <typename T> struct Derived : Base<T> {
  T get() { return field; } // error: undeclared identifier 'field' help: this.field
};
template <typename T> T early(T t) { return t + late; } // error: undeclared identifier 'late'
static int late = 1;
template <typename T> T larger(T a, T b) { return a > b ? a : b; }
[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) {
  Derived<int> derived = { 1 };
  derived.get();
  early(id);
  larger(id, 1); // error: no function matches
}
