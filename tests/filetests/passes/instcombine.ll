; test: pass instcombine dce
declare void @int(i32)
declare void @real(float)
declare void @bit(i1)
declare i32 @dx.op.binary.i32(i32, i32, i32)
; --- constants join
; check: mul i32 %x, 12
; next: add i32 ..., 12
; next: ret i32
define i32 @main(i32 %x) {
  %a = mul i32 3, %x
  %b = add i32 %a, 1
  %c = mul i32 %b, 4
  %d = sub i32 %c, -8
  ret i32 %d
}
; --- a clamp and a mask that cannot matter go, and one that can stays
; check: urem i32 %x, 5
; next: @int(i32 %r)
; next: @int(i32 %r)
; next: @dx.op.binary.i32(i32 40, i32 %r, i32 3)
define void @main(i32 %x) {
  %r = urem i32 %x, 5
  %a = call i32 @dx.op.binary.i32(i32 40, i32 %r, i32 4)
  call void @int(i32 %a)
  %b = and i32 %r, 31
  call void @int(i32 %b)
  %c = call i32 @dx.op.binary.i32(i32 40, i32 %r, i32 3)
  call void @int(i32 %c)
  ret void
}
; --- identities on floats need `fast`
; check: @real(float %x)
; next: fmul float %x, 0.000000e+00
; check: fadd float %x, 0.000000e+00
; check: fsub float %x, %x
define void @main(float %x) {
  %a = fmul fast float %x, 1.0
  call void @real(float %a)
  %b = fmul float %x, 0.0
  call void @real(float %b)
  %c = fadd float %x, 0.0
  call void @real(float %c)
  %d = fsub float %x, %x
  call void @real(float %d)
  ret void
}
; --- the opposite of an ordered comparison holds for NaN
; check: fcmp uge float %x, %y
; next: @bit
; next: fcmp oeq float %x, %x
define void @main(float %x, float %y) {
  %less = fcmp olt float %x, %y
  %a = xor i1 %less, true
  call void @bit(i1 %a)
  %b = fcmp oeq float %x, %x
  call void @bit(i1 %b)
  ret void
}
; --- a boolean that was kept as an integer comes back
; check: define i1 @main
; next: ret i1 %c
define i1 @main(i1 %c) {
  %wide = select i1 %c, i32 1, i32 0
  %back = icmp ne i32 %wide, 0
  ret i1 %back
}
; --- two comparisons of one value join, with the sign in mind
; check: @bit(i1 false)
; next: @bit(i1 %small)
; next: @bit(i1 true)
; next: and i1 %negative, %large
define void @main(i32 %x) {
  %small = icmp ult i32 %x, 3
  %negative = icmp slt i32 %x, 3
  %large = icmp uge i32 %x, 3
  %other = icmp ne i32 %x, 7
  %a = and i1 %small, %large
  call void @bit(i1 %a)
  %b = and i1 %small, %other
  call void @bit(i1 %b)
  %c = or i1 %negative, %large
  call void @bit(i1 %c)
  %d = and i1 %negative, %large
  call void @bit(i1 %d)
  ret void
}
; --- floats need no doubles to be added or compared, unless a constant does
; check: fadd fast float %x, %y
; check: fcmp fast olt float %x, 5.000000e-01
; check: fmul fast double
define void @main(float %x, float %y) {
  %a = fpext float %x to double
  %b = fpext float %y to double
  %sum = fadd fast double %a, %b
  %narrow = fptrunc double %sum to float
  call void @real(float %narrow)
  %less = fcmp fast olt double %a, 5.000000e-01
  call void @bit(i1 %less)
  %product = fmul fast double %a, 1.000000e-01
  %tenth = fptrunc double %product to float
  call void @real(float %tenth)
  ret void
}
; --- what is widened only to be narrowed again
; check: fptosi float %y to i32
; check: mul i32 %x, 3
; not: i64
define void @main(i32 %x, float %y) {
  %double = fpext float %y to double
  %whole = fptosi double %double to i32
  call void @int(i32 %whole)
  %wide = zext i32 %x to i64
  %product = mul i64 %wide, 4294967299
  %low = trunc i64 %product to i32
  call void @int(i32 %low)
  ret void
}
; --- the constant bits of a word whose others vary
; check: @int(i32 5)
; next: @int(i32 1342177280)
; next: @bit(i1 true)
; next: and i32 %word, 31
; check: @int(i32 -1)
; next: @int(i32 %y)
define void @main(i32 %x, i32 %y) {
  %high = shl i32 %x, 4
  %word = add i32 %high, 5
  %field = and i32 %word, 15
  call void @int(i32 %field)
  %raised = shl i32 %word, 28
  call void @int(i32 %raised)
  %any = icmp ne i32 %word, 0
  call void @bit(i1 %any)
  %wider = and i32 %word, 31
  call void @int(i32 %wider)
  %negative = or i32 %x, -1073741824
  %top = ashr i32 %negative, 30
  call void @int(i32 %top)
  %mixed = xor i32 %x, %y
  %back = xor i32 %x, %mixed
  call void @int(i32 %back)
  ret void
}
