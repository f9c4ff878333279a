; test: pass dce
declare float @dx.op.unary.f32(i32, float)
declare i32 @dx.op.waveReadLaneFirst.i32(i32, i32)
declare void @dx.op.barrier(i32, i32)
; --- a cycle of phis and an array that nothing reads go; barriers and wave operations stay
; check: entry:
; next: br label %loop
; next: loop:
; next: @dx.op.barrier
; next: @dx.op.waveReadLaneFirst
; next: br i1 %c
define void @main(i1 %c, float %x) {
entry:
  %unread = alloca [4 x float]
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %sine = call float @dx.op.unary.f32(i32 13, float %x)
  %p = getelementptr [4 x float], [4 x float]* %unread, i32 0, i32 %i
  store float %sine, float* %p
  call void @dx.op.barrier(i32 80, i32 9)
  %first = call i32 @dx.op.waveReadLaneFirst.i32(i32 118, i32 1)
  br i1 %c, label %loop, label %end
end:
  ret void
}
