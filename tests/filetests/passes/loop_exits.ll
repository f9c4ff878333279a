; test: pass loop-exits
declare i1 @ask()
declare i32 @get()
declare i1 @dx.op.waveIsFirstLane(i32)
; --- a jump out of two loops sets a flag, and its value passes through a phi
; check: inner:
; not: label %found
; check: found:
; next: ret i32
; check: phi i1 [ true, ...], [ false, ...]
; check: br i1 %..., label %..., label %...
; check: br i1 %..., label %none
; check: br label %found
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
; --- a wave operation after a loop with a `return` runs after a selector, and the `return`'s code before it
; check: early:
; next: call i32 @get()
; not: label %end
; check: after:
; check: br i1 %..., label %after
define void @main() {
entry:
  br label %header
header:
  %done = call i1 @ask()
  br i1 %done, label %after, label %body
body:
  %hit = call i1 @ask()
  br i1 %hit, label %early, label %latch
latch:
  %step = call i32 @get()
  br label %header
early:
  %last = call i32 @get()
  br label %end
after:
  %rest = call i1 @dx.op.waveIsFirstLane(i32 110)
  br label %end
end:
  ret void
}
; --- a loop with a `break` needs no selector, but a block of its own if a branch around it ends there too
; not: phi i1
; check: end:
; next: phi i32 [ 0, %entry ], [ %..., %... ]
; check: phi i32 [ 1, %header ], [ %last, %early ]
; next: br label %end
define i32 @main() {
entry:
  %skips = call i1 @ask()
  br i1 %skips, label %end, label %header
header:
  %done = call i1 @ask()
  br i1 %done, label %end, label %body
body:
  %hit = call i1 @ask()
  br i1 %hit, label %early, label %latch
latch:
  %step = call i32 @get()
  br label %header
early:
  %last = call i32 @get()
  br label %end
end:
  %result = phi i32 [ 0, %entry ], [ 1, %header ], [ %last, %early ]
  ret i32 %result
}
; --- a loop around another leaves at its end if its exit is within a branch
; check: leaving:
; not: label %end
; check: end:
; check: br i1 %..., label %end
define void @main() {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %again = call i1 @ask()
  br i1 %again, label %inner, label %choice
choice:
  %may = call i1 @ask()
  br i1 %may, label %leaving, label %latch
leaving:
  %does = call i1 @ask()
  br i1 %does, label %end, label %latch
latch:
  br label %outer
end:
  ret void
}
