; test: pass constant-tables dce
; --- constants in a local array become a table
; check: constant [2 x i32] [i32 5, i32 7]
; not: store
; check: getelementptr [2 x i32], [2 x i32]* @table.0, i32 0, i32 %i
define i32 @main(i32 %i) {
  %array = alloca [2 x i32]
  %first = getelementptr [2 x i32], [2 x i32]* %array, i32 0, i32 0
  %second = getelementptr [2 x i32], [2 x i32]* %array, i32 0, i32 1
  %any = getelementptr [2 x i32], [2 x i32]* %array, i32 0, i32 %i
  store i32 5, i32* %first
  store i32 7, i32* %second
  %r = load i32, i32* %any
  ret i32 %r
}
; --- an element that changes keeps it a variable
; not: constant
; check: alloca
define i32 @main(i32 %i) {
  %array = alloca [2 x i32]
  %first = getelementptr [2 x i32], [2 x i32]* %array, i32 0, i32 0
  %any = getelementptr [2 x i32], [2 x i32]* %array, i32 0, i32 %i
  store i32 5, i32* %first
  %r = load i32, i32* %any
  store i32 7, i32* %first
  ret i32 %r
}
