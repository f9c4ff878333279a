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
; --- what is computed from a choice of constants is another choice
; check: define
; next: call void @bit(i1 %c)
; next: select i1 %c, float 3.000000e+00, float 0.000000e+00
; next: call void @real
define void @main(i1 %c) {
  %one = zext i1 %c to i32
  %mask = sub i32 0, %one
  %minus = sitofp i32 %mask to float
  %set = fcmp une float %minus, 0.0
  call void @bit(i1 %set)
  %other = select i1 %c, float 4.0, float 0.0
  %sum = fadd float %minus, %other
  call void @real(float %sum)
  ret void
}
; --- choices stay apart if their conditions differ, or other lanes count
; check: add i32 %first, %second
; check: @dx.op.waveReadLaneFirst.i32(i32 118, i32 %first)
declare i32 @dx.op.waveReadLaneFirst.i32(i32, i32)
define void @main(i1 %c, i1 %d) {
  %first = select i1 %c, i32 2, i32 3
  %second = select i1 %d, i32 5, i32 7
  %sum = add i32 %first, %second
  call void @int(i32 %sum)
  %lane = call i32 @dx.op.waveReadLaneFirst.i32(i32 118, i32 %first)
  call void @int(i32 %lane)
  ret void
}
; --- nested choices join their conditions
; check: and i1 %c, %d
; next: select i1 %..., i32 5, i32 7
; check: or i1 %c, %d
; next: select i1 %..., i32 5, i32 7
; check: select i1 %c, i32 %x, i32 7
define void @main(i1 %c, i1 %d, i32 %x) {
  %inner = select i1 %d, i32 5, i32 7
  %both = select i1 %c, i32 %inner, i32 7
  call void @int(i32 %both)
  %either = select i1 %c, i32 5, i32 %inner
  call void @int(i32 %either)
  %decided = select i1 %c, i32 5, i32 7
  %again = select i1 %c, i32 %x, i32 %decided
  call void @int(i32 %again)
  ret void
}
; --- `fast` constants join, reciprocals cancel, and a constant is compared on the right
; check: fmul fast float %x, 6.000000e+00
; check: @real(float %x)
; check: fcmp ugt float %x, 1.000000e+00
; check: fmul float %thrice, 2.000000e+00
define void @main(float %x) {
  %thrice = fmul fast float %x, 3.0
  %sum = fadd fast float %thrice, %thrice
  call void @real(float %sum)
  %inverse = fdiv fast float 1.0, %x
  %back = fdiv fast float 1.0, %inverse
  call void @real(float %back)
  %less = fcmp ult float 1.0, %x
  call void @bit(i1 %less)
  %exact = fmul float %thrice, 2.0
  call void @real(float %exact)
  ret void
}
; --- a vector that is put together again is itself, but only in its own order
; check: @pair(<2 x float> %v)
; check: @pair(<2 x float> %yx)
declare void @pair(<2 x float>)
define void @main(<2 x float> %v) {
  %x = extractelement <2 x float> %v, i32 0
  %y = extractelement <2 x float> %v, i32 1
  %x_ = insertelement <2 x float> undef, float %x, i32 0
  %xy = insertelement <2 x float> %x_, float %y, i32 1
  call void @pair(<2 x float> %xy)
  %y_ = insertelement <2 x float> undef, float %y, i32 0
  %yx = insertelement <2 x float> %y_, float %x, i32 1
  call void @pair(<2 x float> %yx)
  ret void
}
; --- a mask passes over the part of an `or` that lies outside it
; check: and i32 %high, 61440
; check: and i32 %word, 496
define void @main(i32 %x, i32 %y) {
  %high = shl i32 %x, 8
  %low = and i32 %y, 255
  %word = or i32 %low, %high
  %field = and i32 %word, 61440
  call void @int(i32 %field)
  %across = and i32 %word, 496
  call void @int(i32 %across)
  ret void
}
; --- a width that is only passed through goes
; check: %short = trunc i32 %x to i16
; next: %word = sext i16 %y to i32
; next: %positive = uitofp i32 %x to float
; next: %signed = sitofp i16 %y to float
; next: @int(
define i16 @main(i32 %x, i16 %y) {
  %zeros = zext i32 %x to i64
  %signs = sext i16 %y to i64
  %short = trunc i64 %zeros to i16
  %word = trunc i64 %signs to i32
  %positive = sitofp i64 %zeros to float
  %signed = sitofp i64 %signs to float
  call void @int(i32 %word)
  call void @real(float %positive)
  call void @real(float %signed)
  ret i16 %short
}
; --- a sign that is extended and then read as unsigned keeps its width
; check: uitofp i64 %signs to float
define float @main(i32 %x) {
  %signs = sext i32 %x to i64
  %large = uitofp i64 %signs to float
  ret float %large
}
; --- a value against itself, where only `fast` rules out NaN
; check: @bit(i1 false)
; next: @bit(i1 true)
; next: fcmp une float
; check: @real(float 1.000000e+00)
; next: fdiv float
define void @main(float %x) {
  %a = fcmp fast une float %x, %x
  call void @bit(i1 %a)
  %b = fcmp fast oge float %x, %x
  call void @bit(i1 %b)
  %c = fcmp une float %x, %x
  call void @bit(i1 %c)
  %d = fdiv fast float %x, %x
  call void @real(float %d)
  %e = fdiv float %x, %x
  call void @real(float %e)
  ret void
}
; --- quotients and masks that one operand decides
; check: @int(i32 1)
; next: @int(i32 0)
; check: @int(i32 %x)
; check: @int(i32 -1)
define void @main(i32 %x, i32 %y) {
  %a = sdiv i32 %x, %x
  call void @int(i32 %a)
  %b = urem i32 0, %x
  call void @int(i32 %b)
  %either = or i32 %y, %x
  %c = and i32 %either, %x
  call void @int(i32 %c)
  %not = xor i32 %x, -1
  %d = or i32 %x, %not
  call void @int(i32 %d)
  ret void
}
; --- a vector has an identity of scalars if each component has it
; check: @pair(<2 x float> zeroinitializer)
; next: fmul fast <2 x float> %v, <float 0.000000e+00, float 1.000000e+00>
; check: @pair(<2 x float> %v)
; next: fmul <2 x float> %v, zeroinitializer
; check: @pair(<2 x float> %w)
declare void @pair(<2 x float>)
define void @main(<2 x float> %v, <2 x float> %w) {
  %zero = fmul fast <2 x float> %v, zeroinitializer
  call void @pair(<2 x float> %zero)
  %mixed = fmul fast <2 x float> %v, <float 0.0, float 1.0>
  call void @pair(<2 x float> %mixed)
  %same = fmul fast <2 x float> <float 1.0, float 1.0>, %v
  call void @pair(<2 x float> %same)
  %precise = fmul <2 x float> %v, zeroinitializer
  call void @pair(<2 x float> %precise)
  %difference = fsub fast <2 x float> %w, %v
  %blend = fadd fast <2 x float> %v, %difference
  call void @pair(<2 x float> %blend)
  ret void
}
; --- dividing by a power of two that varies takes a shift, unless the divisor may have become 0
; check: lshr i32 %x, %level
; check: add i32 %size, -1
; next: and i32 %x, %
; check: udiv i32 %x, %double
define void @main(i32 %x, i32 %level) {
  %size = shl i32 1, %level
  %quotient = udiv i32 %x, %size
  call void @int(i32 %quotient)
  %remainder = urem i32 %x, %size
  call void @int(i32 %remainder)
  %double = shl i32 2, %level
  %other = udiv i32 %x, %double
  call void @int(i32 %other)
  ret void
}
