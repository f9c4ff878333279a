; test: pass cse
%dx.types.Handle = type { i8* }
%dx.types.ResRet.i32 = type { i32, i32, i32, i32, i32 }
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(i32, %dx.types.Handle, i32, i32)
declare float @dx.op.unary.f32(i32, float)
declare i32 @dx.op.waveReadLaneFirst.i32(i32, i32)
declare i32 @dx.op.waveGetLaneCount(i32)
declare void @dx.op.barrier(i32, i32)
!0 = !{i32 1}
; --- a barrier makes a UAV be read again, but not an SRV
; check: %read = call
; next: %written = call
; next: @dx.op.barrier
; next: %after = call
; next: ret void
define void @main() {
  %srv = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
  %uav = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
  %read = call %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(i32 68, %dx.types.Handle %srv, i32 0, i32 undef)
  %written = call %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(i32 68, %dx.types.Handle %uav, i32 0, i32 undef)
  %same = call %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(i32 68, %dx.types.Handle %uav, i32 0, i32 undef)
  call void @dx.op.barrier(i32 80, i32 3)
  %again = call %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(i32 68, %dx.types.Handle %srv, i32 0, i32 undef)
  %after = call %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(i32 68, %dx.types.Handle %uav, i32 0, i32 undef)
  ret void
}
; --- in another block, a sine merges; a derivative, a wave operation and a precise sine do not
; check: then:
; next: %slope2 = call
; next: %first2 = call
; next: %exact = call
define void @main(float %x, i32 %n, i1 %c) {
entry:
  %sine = call float @dx.op.unary.f32(i32 13, float %x)
  %first = call i32 @dx.op.waveReadLaneFirst.i32(i32 118, i32 %n)
  %slope = call float @dx.op.unary.f32(i32 83, float %x)
  br i1 %c, label %then, label %end
then:
  %sine2 = call float @dx.op.unary.f32(i32 13, float %x)
  %slope2 = call float @dx.op.unary.f32(i32 83, float %x)
  %first2 = call i32 @dx.op.waveReadLaneFirst.i32(i32 118, i32 %n)
  %exact = call float @dx.op.unary.f32(i32 13, float %x), !dx.precise !0
  br label %end
end:
  ret void
}
; --- two branches share a handle, but no other value that some path does without
; check: entry:
; next: @dx.op.createHandle
; not: @dx.op.createHandle
; check: %a = add
; not: @dx.op.createHandle
; check: %b = add
define void @main(i32 %n, i1 %c, i1 %d) {
entry:
  br i1 %c, label %then, label %else
then:
  %one = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
  %a = add i32 %n, 1
  ret void
else:
  br i1 %d, label %inner, label %end
end:
  ret void
inner:
  %two = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
  %b = add i32 %n, 1
  ret void
}
; --- a wave has one size in every block
; check: call i32 @dx.op.waveGetLaneCount
; not: call
; check: ret i32 0
define i32 @main(i1 %c) {
  %lanes = call i32 @dx.op.waveGetLaneCount(i32 112)
  br i1 %c, label %then, label %else
then:
  %again = call i32 @dx.op.waveGetLaneCount(i32 112)
  ret i32 %again
else:
  ret i32 0
}
