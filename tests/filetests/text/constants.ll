; test: print
; --- Integers are signed, whatever their width.
@a = global i1 true
@b = global i8 -128
@c = global i64 -9223372036854775808
@d = global i128 -170141183460469231731687303715884105728
@e = global i128 18446744073709551615
@f = global i7 -1
; --- Floats are decimal where seven digits are exact, and else the bits of a double.
@a = global float -0.000000e+00
@b = global float 0x3FB99999A0000000
@c = global double 1.000000e-01
@d = global double 1.000000e+100
@e = global float 0x7FF0000000000000
@f = global float 0xFFF8000000000000
@g = global float 0x36A0000000000000
@h = global half 0xH3C00
@i = global double 0x400921FB54442D18
; --- Aggregates
%packed = type <{ i8, <2 x half> }>
%empty = type {}
%opaque = type opaque
@a = constant [3 x i8] c"a\22\00"
@b = constant [2 x [2 x float]] [[2 x float] [float 1.000000e+00, float undef], [2 x float] zeroinitializer]
@c = constant %packed <{ i8 1, <2 x half> <half 0xH0001, half 0xH0000> }>
@d = constant { %empty, %opaque* } { %empty undef, %opaque* null }
@e = constant <2 x i1> <i1 true, i1 false>
; --- Expressions
@a = global [2 x i32] zeroinitializer
@b = global float* bitcast (i32* getelementptr inbounds ([2 x i32], [2 x i32]* @a, i32 0, i32 1) to float*)
@c = global i32 add nsw (i32 ptrtoint (float** @b to i32), i32 4)
@d = global i32 select (i1 icmp ult (i32 ptrtoint (i32* @c to i32), i32 8), i32 1, i32 2)
@e = global i32 addrspace(3)* addrspacecast (i32* @d to i32 addrspace(3)*)
; --- Other spellings get LLVM's own.
@a = global i8 255                                ; check: i8 -1
@b = global float 0.1                             ; next: float 0x3FB99999A0000000
@c = global half -2                               ; next: half 0xHC000
@d = global double 0x4000000000000000             ; next: double 2.000000e+00
@e = global [2 x i32] [i32 0, i32 0]              ; next: zeroinitializer
@f = global <2 x float> <float undef, float undef> ; next: <2 x float> undef
@g = global [2 x i8] [i8 104, i8 105]             ; next: c"hi"
@h = global i1 1                                  ; next: i1 true
