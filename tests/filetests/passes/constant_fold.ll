; test: pass constant-fold
declare void @int(i32)
declare void @real(float)
declare void @bit(i1)
declare float @dx.op.unary.f32(i32, float)
declare float @dx.op.binary.f32(i32, float, float)
declare i32 @dx.op.unaryBits.i32(i32, i32)
declare i32 @dx.op.tertiary.i32(i32, i32, i32, i32)
!0 = !{i32 1}
; --- integers wrap, and dividing by zero gives all ones
; check: @int(i32 -2147483648)
; next: @int(i32 -1)
; next: @int(i32 -4)
; next: @int(i32 2)
define void @main() {
  %a = add i32 2147483647, 1
  call void @int(i32 %a)
  %b = udiv i32 5, 0
  call void @int(i32 %b)
  %c = ashr i32 -8, 1
  call void @int(i32 %c)
  %d = shl i32 1, 33
  call void @int(i32 %d)
  ret void
}
; --- NaN is unordered, and min gives its other operand
; check: @bit(i1 false)
; next: @bit(i1 true)
; next: @real(float 2.000000e+00)
; next: @real(float 0.000000e+00)
define void @main() {
  %nan = fdiv float 0.0, 0.0
  %a = fcmp oeq float %nan, %nan
  call void @bit(i1 %a)
  %b = fcmp une float %nan, 1.0
  call void @bit(i1 %b)
  %c = call float @dx.op.binary.f32(i32 36, float %nan, float 2.0)
  call void @real(float %c)
  %d = call float @dx.op.unary.f32(i32 7, float %nan)
  call void @real(float %d)
  ret void
}
; --- operations on bits
; check: @int(i32 27)
; next: @int(i32 -1)
; next: @int(i32 -2)
define void @main() {
  %a = call i32 @dx.op.unaryBits.i32(i32 33, i32 16)
  call void @int(i32 %a)
  %b = call i32 @dx.op.unaryBits.i32(i32 34, i32 -1)
  call void @int(i32 %b)
  %c = call i32 @dx.op.tertiary.i32(i32 51, i32 4, i32 4, i32 224)
  call void @int(i32 %c)
  ret void
}
; --- what depends on the GPU stays: precise roots, subnormal results, conversions out of range
; check: @real(float 3.000000e+00)
; next: call float @dx.op.unary.f32(i32 24, float 2.000000e+00)
; check: fmul float
; check: fptoui float
define void @main() {
  %a = call float @dx.op.unary.f32(i32 24, float 9.0)
  call void @real(float %a)
  %b = call float @dx.op.unary.f32(i32 24, float 2.0), !dx.precise !0
  call void @real(float %b)
  %c = fmul float 0x3810000000000000, 0.5
  call void @real(float %c)
  %d = fptoui float -3.0 to i32
  call void @int(i32 %d)
  ret void
}
; --- a constant table folds, and DXC's marker for a break does not
; check: @int(i32 30)
; next: load i32
@table = internal constant [3 x i32] [i32 10, i32 20, i32 30]
@dx.break.cond = internal constant [1 x i32] zeroinitializer
define void @main() {
  %p = getelementptr [3 x i32], [3 x i32]* @table, i32 0, i32 2
  %a = load i32, i32* %p
  call void @int(i32 %a)
  %b = load i32, i32* getelementptr inbounds ([1 x i32], [1 x i32]* @dx.break.cond, i32 0, i32 0)
  call void @int(i32 %b)
  ret void
}
; --- one walk follows a chain of constant branches
; not: @int(i32 1)
; check: @int(i32 2)
; not: @int(i32 3)
define void @main() {
entry:
  br i1 false, label %one, label %join
one:
  call void @int(i32 1)
  br label %join
join:
  %p = phi i32 [ 1, %one ], [ 2, %entry ]
  switch i32 %p, label %three [ i32 2, label %two ]
two:
  call void @int(i32 2)
  ret void
three:
  call void @int(i32 3)
  ret void
}
; --- an integer of 64 bits is rounded once
; check: ret float 0x43B0000020000000
define float @main() {
  %just_past_a_tie = sitofp i64 1152921573326323713 to float
  ret float %just_past_a_tie
}
; --- the greatest integer of 64 bits converts
; check: ret double 0x43F0000000000000
define double @main() {
  %greatest = uitofp i64 -1 to double
  ret double %greatest
}
