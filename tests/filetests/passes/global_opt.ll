; test: pass global-opt sroa constant-fold
; --- a static variable of one entry is promoted, and one that is never written folds
; check: define i32 @main
; next: add i32 %x, 7
; next: ret i32
@counts = internal global [2 x i32] [i32 5, i32 6]
@step = internal global i32 1
define i32 @main(i32 %x) {
  store i32 %x, i32* getelementptr inbounds ([2 x i32], [2 x i32]* @counts, i32 0, i32 0)
  %a = load i32, i32* getelementptr inbounds ([2 x i32], [2 x i32]* @counts, i32 0, i32 0)
  %b = load i32, i32* getelementptr inbounds ([2 x i32], [2 x i32]* @counts, i32 0, i32 1)
  %step = load i32, i32* @step
  %c = add i32 %b, %step
  %r = add i32 %a, %c
  ret i32 %r
}
; --- one that two functions share stays
; check: store i32 1, i32* @shared
; check: load i32, i32* @shared
@shared = internal global i32 0
define void @write() {
  store i32 1, i32* @shared
  ret void
}
define i32 @read() {
  %v = load i32, i32* @shared
  ret i32 %v
}
