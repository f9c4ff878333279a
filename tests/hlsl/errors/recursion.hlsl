// dxc: -T ps_6_0
float odd(float x);
float even(float x) { return odd(x - 1); } // error: 'even' calls itself: even -> odd -> even
float odd(float x) { return even(x - 1); }
float main(float x : X) : SV_Target { return even(x); }
