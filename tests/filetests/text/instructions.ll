; test: print
; Every instruction, spelled as DXC prints it.

%pair = type { i32, [2 x float] }

@shared = addrspace(3) global [4 x i32] undef, align 4

define float @arithmetic(i32 %a, float %x, <4 x float> %v) {
  %1 = add nuw nsw i32 %a, -1
  %2 = sdiv exact i32 %1, 2
  %3 = xor i32 %2, %a
  %4 = fmul fast float %x, 5.000000e-01
  %5 = frem nnan arcp float %4, %x
  %6 = icmp ult i32 %3, 7
  %7 = fcmp fast oeq float %5, 0.000000e+00
  %8 = select i1 %6, i1 %7, i1 false
  %9 = uitofp i1 %8 to float
  %10 = insertelement <4 x float> %v, float %9, i32 1
  %11 = shufflevector <4 x float> %10, <4 x float> undef, <2 x i32> <i32 1, i32 undef>
  %12 = extractelement <2 x float> %11, i64 0
  %13 = insertvalue %pair undef, float %12, 1, 0
  %14 = extractvalue %pair %13, 1, 0
  ret float %14
}

define void @memory(i32 %count) {
entry:
  %one = alloca %pair, align 8
  %many = alloca i32, i32 %count
  %field = getelementptr inbounds %pair, %pair* %one, i32 0, i32 1, i32 %count
  store volatile float 1.000000e+00, float* %field, align 4
  %0 = load atomic i32, i32* %many singlethread acquire, align 4
  %1 = atomicrmw umax i32 addrspace(3)* getelementptr inbounds ([4 x i32], [4 x i32] addrspace(3)* @shared, i32 0, i32 1), i32 %0 seq_cst
  %2 = cmpxchg weak volatile i32* %many, i32 %0, i32 %1 acq_rel monotonic
  fence release
  ret void
}

define internal fastcc i32 @flow(i32, void ()* nocapture %callee) #0 {
  switch i32 %0, label %2 [
    i32 1, label %"a b"
    i32 -2, label %2
  ]

; <label>:2
  %3 = phi i32 [ 0, %1 ], [ 0, %1 ], [ %4, %2 ]
  %4 = tail call fastcc i32 @flow(i32 signext %3, void ()* null) #1
  call void %callee(), !dx.precise !0
  call void (i32, ...) @variadic(i32 1, double 2.000000e+00)
  br i1 undef, label %2, label %"a b"

"a b":
  unreachable
}

declare void @variadic(i32, ...)

attributes #0 = { noinline nounwind "key" "name"="value" }
attributes #1 = { nounwind readonly }

!0 = !{i32 1}
