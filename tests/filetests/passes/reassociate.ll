; test: pass dce reassociate cse dce
declare void @real(float)
; --- constants are joined, even through a product
; check: define
; next: call void @real(float %x)
define void @main(float %x) {
  %half = fmul fast float %x, 5.000000e-01
  %unit = fadd fast float %half, 5.000000e-01
  %twice = fmul fast float %unit, 2.000000e+00
  %r = fadd fast float %twice, -1.000000e+00
  call void @real(float %r)
  ret void
}
; --- a common factor is taken out
; check: fsub fast float %a, %b
; next: fmul fast float %..., %w
; next: call
define void @main(float %a, float %b, float %w) {
  %first = fmul fast float %a, %w
  %second = fmul fast float %w, %b
  %r = fsub fast float %first, %second
  call void @real(float %r)
  ret void
}
; --- products share the factors that they have in common
; check: fmul fast float %a, %b
; next: fmul fast float %..., %x
; next: call
; next: fmul fast float %..., %y
; next: call
define void @main(float %x, float %y, float %a, float %b) {
  %xa = fmul fast float %x, %a
  %xab = fmul fast float %xa, %b
  call void @real(float %xab)
  %ya = fmul fast float %y, %a
  %yab = fmul fast float %ya, %b
  call void @real(float %yab)
  ret void
}
; --- precise code stays, and so does a constant that would overflow
; check: %sum = fadd float
; next: %back = fsub float
; check: %large = fmul fast half
; next: %larger = fmul fast half
define half @main(float %x, float %y, half %h) {
  %sum = fadd float %x, %y
  %back = fsub float %sum, %y
  call void @real(float %back)
  %large = fmul fast half %h, 0xH6400
  %larger = fmul fast half %large, 0xH6400
  ret half %larger
}
; --- bits that move by the same distance are one field
; check: define
; next: shl i32 %x, 4
; next: and i32 %..., 896
; next: or i32 %..., %rest
; next: ret
define i32 @main(i32 %x, i32 %rest) {
  %down = ashr i32 %x, 3
  %bit = and i32 %down, 1
  %up = shl i32 %bit, 7
  %some = or i32 %up, %rest
  %pair = and i32 %x, 48
  %next = shl i32 %pair, 4
  %all = or i32 %some, %next
  ret i32 %all
}
; --- copies of the sign are no field of the word
; check: %down = ashr i32 %x, 30
; next: and i32 %down, 4
define i32 @main(i32 %x) {
  %down = ashr i32 %x, 30
  %copy = and i32 %down, 4
  %bit = and i32 %down, 1
  %both = or i32 %copy, %bit
  ret i32 %both
}
