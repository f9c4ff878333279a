; test: pass indexed-arrays dce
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
; --- of an array of pairs, only the component that is read stays
; check: alloca [2 x float]
; not: alloca
; not: store float %x
; check: store float %y
; not: store float %x
; check: load float
define float @main(i32 %i, i32 %j, float %x, float %y) {
  %array = alloca [4 x float]
  %to = shl i32 %i, 1
  %to.y = or i32 %to, 1
  %first = getelementptr [4 x float], [4 x float]* %array, i32 0, i32 %to
  %second = getelementptr [4 x float], [4 x float]* %array, i32 0, i32 %to.y
  store float %x, float* %first
  store float %y, float* %second
  %from = mul i32 %j, 2
  %from.y = add i32 %from, 1
  %any = getelementptr [4 x float], [4 x float]* %array, i32 0, i32 %from.y
  %r = load float, float* %any
  ret float %r
}
; --- a product with an odd factor can wrap to any element
; check: alloca [6 x float]
; check: store float %x
define float @main(i32 %i, float %x) {
  %array = alloca [6 x float]
  %second = getelementptr [6 x float], [6 x float]* %array, i32 0, i32 1
  store float %x, float* %second
  %from = mul i32 %i, 3
  %any = getelementptr [6 x float], [6 x float]* %array, i32 0, i32 %from
  %r = load float, float* %any
  ret float %r
}
; --- a store to an unknown component keeps the array whole
; check: alloca [4 x float]
; check: store float %x
define float @main(i32 %i, i32 %j, float %x) {
  %array = alloca [4 x float]
  %to = getelementptr [4 x float], [4 x float]* %array, i32 0, i32 %i
  store float %x, float* %to
  %from = shl i32 %j, 1
  %any = getelementptr [4 x float], [4 x float]* %array, i32 0, i32 %from
  %r = load float, float* %any
  ret float %r
}
