; test: pass inline simplify-cfg
; --- arguments and results pass through nested calls
; check: define i32 @main
; next: add i32 %x, 1
; next: add i32 ..., 1
; next: ret i32
define i32 @main(i32 %x) {
  %r = call i32 @twice(i32 %x)
  ret i32 %r
}
define internal i32 @twice(i32 %v) {
  %a = call i32 @next(i32 %v)
  %b = call i32 @next(i32 %a)
  ret i32 %b
}
define internal i32 @next(i32 %v) {
  %n = add i32 %v, 1
  ret i32 %n
}
; --- several returns meet in a phi, and a phi after the call follows the split block
; check: define i32 @main
; not: call i32 @pick
; check: call void @effect()
; check: phi i32
; check: mul i32
; check: phi i32 [ 0, %entry ]
define i32 @main(i1 %c, i1 %d) {
entry:
  br i1 %d, label %call, label %end
call:
  %r = call i32 @pick(i1 %c)
  %m = mul i32 %r, 3
  call void @effect()
  br label %end
end:
  %p = phi i32 [ 0, %entry ], [ %m, %call ]
  ret i32 %p
}
define internal i32 @pick(i1 %c) {
  br i1 %c, label %a, label %b
a:
  call void @effect()
  ret i32 1
b:
  ret i32 2
}
declare void @effect()
; --- noinline is kept
; check: call void @kept()
define void @main() {
  call void @kept()
  ret void
}
define internal void @kept() #0 {
  ret void
}
attributes #0 = { noinline }
; --- recursion names the cycle, and not the way to it
; check: error: the code is recursive: "even" calls "odd" calls "even"
define void @main() {
  call void @even()
  ret void
}
define internal void @even() {
  call void @odd()
  ret void
}
define internal void @odd() {
  call void @even()
  ret void
}
