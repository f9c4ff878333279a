; test: pass unset-arrays
declare void @take([2 x i32]*)
; --- only what is not stored first is zeroed
; not: undef
; check: i32 0, i32 1
; check: store i32 0
; not: store i32 0
; check: ret i32
define i32 @main(i32 %i) {
  %array = alloca [2 x i32]
  store [2 x i32] undef, [2 x i32]* %array
  %first = getelementptr [2 x i32], [2 x i32]* %array, i32 0, i32 0
  store i32 %i, i32* %first
  %any = getelementptr [2 x i32], [2 x i32]* %array, i32 0, i32 %i
  %r = load i32, i32* %any
  ret i32 %r
}
; --- a long array is zeroed in a loop, and the phi after it follows the split
; check: phi i32
; check: store float 0.0
; check: icmp eq i32
; check: phi float
define float @main(i32 %i, i1 %c) {
entry:
  %array = alloca [64 x float]
  store [64 x float] undef, [64 x float]* %array
  %any = getelementptr [64 x float], [64 x float]* %array, i32 0, i32 %i
  %x = load float, float* %any
  br i1 %c, label %other, label %end
other:
  br label %end
end:
  %r = phi float [ %x, %entry ], [ 1.0, %other ]
  ret float %r
}
; --- a counted loop fills it, whichever way the branch within goes
; not: undef
; not: store i32 0
; check: ret i32
define i32 @main(i32 %i) {
entry:
  %array = alloca [64 x i32]
  store [64 x i32] undef, [64 x i32]* %array
  br label %loop
loop:
  %n = phi i32 [ 0, %entry ], [ %next, %latch ]
  %c = icmp ult i32 %n, %i
  br i1 %c, label %other, label %latch
other:
  br label %latch
latch:
  %x = phi i32 [ 1, %loop ], [ 2, %other ]
  %to = getelementptr [64 x i32], [64 x i32]* %array, i32 0, i32 %n
  store i32 %x, i32* %to
  %next = add i32 %n, 1
  %more = icmp ult i32 %next, 64
  br i1 %more, label %loop, label %end
end:
  %any = getelementptr [64 x i32], [64 x i32]* %array, i32 0, i32 %i
  %r = load i32, i32* %any
  ret i32 %r
}
; --- an array whose address escapes is zeroed
; check: store i32 0
; check: store i32 0
; check: call void @take
define void @main() {
  %array = alloca [2 x i32]
  store [2 x i32] undef, [2 x i32]* %array
  call void @take([2 x i32]* %array)
  ret void
}
