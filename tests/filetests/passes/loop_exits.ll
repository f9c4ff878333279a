; test: pass loop-exits
declare i1 @ask()
declare i32 @get()
; --- a jump out of two loops sets a flag, and its value passes through a phi
; check: inner:
; not: label %found
; check: found:
; next: ret i32
; check: phi i1 [ true, ...], [ false, ...]
; check: br i1 %..., label %found
define i32 @main() {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %done = call i1 @ask()
  br i1 %done, label %latch, label %body
body:
  %value = call i32 @get()
  %hit = call i1 @ask()
  br i1 %hit, label %found, label %inner
latch:
  %again = call i1 @ask()
  br i1 %again, label %outer, label %none
none:
  ret i32 0
found:
  ret i32 %value
}
