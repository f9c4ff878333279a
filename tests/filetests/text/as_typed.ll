; test: print
; --- Any order, and any spacing
define i32 @first(){%v=call %pair @later(i32* @g) %r =
    extractvalue %pair %v,1 ret i32 %r}
@g=global i32 1 declare %pair @later(i32*) %pair=type{i32,i32}
; check: %pair = type { i32, i32 }
; next: @g = global i32 1
; next: define i32 @first() {
; next: %v = call %pair @later(i32* @g)
; next: %r = extractvalue %pair %v, 1
; --- A value may be used above its definition.
define i32 @f() {
  br label %define
use:
  ret i32 %x      ; check: ret i32 %x
define:
  %x = add i32 1, 2
  br label %use
}
; --- A listing with lines removed and added need not be renumbered.
define i32 @f(i32) {
  %7 = add i32 %0, 1    ; check: %2 = add i32 %0, 1
  %100 = add i32 %7, 2  ; next: %3 = add i32 %2, 2
  %8 = add i32 %100, 3  ; next: %4 = add i32 %3, 3
  br label %9           ; next: br label %5
; <label>:9
  br label %20          ; next: br label %6
20:
  ret i32 %8            ; next: ret i32 %4
}
