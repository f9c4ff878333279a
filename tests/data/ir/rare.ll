; The types, constants, instructions and attributes of LLVM 3.7 that the shaders in tests/data lack.
target triple = "dxil-ms-dx"

%list = type { %list*, i32 }
%hidden = type opaque
%0 = type <{ i8, i64 }>

$group = comdat any

@text = private unnamed_addr constant [4 x i8] c"abc\00", section "words", align 1
@halves = internal constant [2 x half] [half 0xH3C00, half 0xHC000]
@flags = global <2 x i1> <i1 true, i1 false>
@wide = weak_odr hidden global i128 -18446744073709551617, comdat($group)
@lowest = thread_local global i64 -9223372036854775808
@minus_zero = global double -0.0
@ring = global %list { %list* @ring, i32 1 }
@packed = global %0 zeroinitializer
@outside = external dllimport addrspace(3) externally_initialized global %hidden
@cell = global i32 0
@field = global i32* getelementptr inbounds (%list, %list* @ring, i32 0, i32 1)
@sum = global i32 add nsw (i32 ptrtoint (i32* @cell to i32), i32 4)
@choice = global i32 select (i1 icmp ult (i32 ptrtoint (i32* @cell to i32), i32 9), i32 1, i32 2)
@lane = global i32 extractelement (<2 x i32> <i32 1, i32 2>, i32 ptrtoint (i32* @cell to i32))
@lanes = global <2 x i32> insertelement (<2 x i32> <i32 1, i32 2>, i32 3, i32 ptrtoint (i32* @cell to i32))
@swapped = global <2 x i32> shufflevector (<2 x i32> bitcast (i64 ptrtoint (i32* @cell to i64) to <2 x i32>), <2 x i32> undef, <2 x i32> <i32 1, i32 0>)

declare zeroext i8 @variadic(i32* nocapture dereferenceable(4), ...) #0
declare fastcc void @fast()

define i32 @"odd name"(i32* noalias align 8 %pointer, <4 x float> %vector, i32) #1 !note !0 {
entry:
  %slot = alloca [4 x i32], i32 %0, align 16
  br label %defines

uses:
  %early = udiv exact i32 %late, %late
  %early.cast = sitofp i32 %late to float
  %early.choice = select i1 %test, i32 %late, i32 %early
  store atomic volatile i32 %late, i32* %pointer singlethread release, align 4
  call fastcc void @fast()
  %byte = tail call zeroext i8 (i32*, ...) @variadic(i32* %pointer, i32 %late) #0
  switch i32 %late, label %never [ i32 -1, label %defines i32 7, label %end ]

defines:
  %turn = phi i32 [ 0, %entry ], [ %early.choice, %uses ]
  %late = load atomic i32, i32* %pointer acquire, align 4, !note !1
  %pair = cmpxchg weak volatile i32* %pointer, i32 %late, i32 %turn acq_rel monotonic
  %changed = insertvalue { i32, i1 } %pair, i32 3, 0
  %test = extractvalue { i32, i1 } %changed, 1
  %old = atomicrmw umin i32* %pointer, i32 1 seq_cst
  fence singlethread acquire
  %element = extractelement <4 x float> %vector, i64 1
  %inserted = insertelement <4 x float> %vector, float %element, i32 %old
  %narrow = shufflevector <4 x float> %vector, <4 x float> %inserted, <2 x i32> <i32 0, i32 undef>
  %less = fcmp nnan olt <2 x float> %narrow, zeroinitializer
  %least = select <2 x i1> %less, <2 x float> %narrow, <2 x float> <float 1.0, float 2.0>
  br label %uses

never:
  unreachable

end:
  ret i32 %late
}

attributes #0 = { nounwind "bare" }
attributes #1 = { noinline alignstack=8 "key"="value" }

!empty = !{}
!nodes = !{!0, !1}

!0 = distinct !{!0, null, !"", !"\00\FF"}
!1 = !{!2, %list* @ring}
!2 = !{!1}
