; test: pass sroa
declare void @take(i32*)
; --- a loop's counter becomes a phi, and an unset variable is zero
; not: alloca
; check: phi i32 [ 0, %entry ], [ %next, %loop ]
; not: load
; check: ret i32 %next
define i32 @main(i32 %n) {
entry:
  %i = alloca i32
  br label %loop
loop:
  %v = load i32, i32* %i
  %next = add i32 %v, 1
  store i32 %next, i32* %i
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  %r = load i32, i32* %i
  ret i32 %r
}
; --- a variable that is set before each use needs no phi
; not: phi
; check: ret void
define void @main(i1 %c, i32* %out) {
entry:
  %t = alloca i32
  br label %loop
loop:
  store i32 7, i32* %t
  %v = load i32, i32* %t
  store i32 %v, i32* %out
  br i1 %c, label %loop, label %end
end:
  ret void
}
; --- a struct is split, and its array stays because it is indexed at run time
; check: alloca [4 x float]
; not: alloca
; check: getelementptr [4 x float], [4 x float]* ..., i32 0, i32 %i
; next: load float
; next: fadd float %x,
%pair = type { float, [4 x float] }
define float @main(float %x, i32 %i) {
  %s = alloca %pair
  %first = getelementptr %pair, %pair* %s, i32 0, i32 0
  store float %x, float* %first
  %element = getelementptr %pair, %pair* %s, i32 0, i32 1, i32 %i
  %e = load float, float* %element
  %f = load float, float* %first
  %r = fadd float %f, %e
  ret float %r
}
; --- whole loads and stores are split too
; not: alloca
; check: add i32 %x, 6
define i32 @main(i32 %x) {
  %a = alloca [2 x i32]
  store [2 x i32] [i32 5, i32 6], [2 x i32]* %a
  %p = getelementptr [2 x i32], [2 x i32]* %a, i32 0, i32 0
  store i32 %x, i32* %p
  %whole = load [2 x i32], [2 x i32]* %a
  %first = extractvalue [2 x i32] %whole, 0
  %second = extractvalue [2 x i32] %whole, 1
  %r = add i32 %first, %second
  ret i32 %r
}
; --- a variable whose address escapes stays
; check: alloca i32
; check: load i32
define i32 @main() {
  %v = alloca i32
  call void @take(i32* %v)
  %r = load i32, i32* %v
  ret i32 %r
}
; --- an array that is reset starts as zeros
; not: alloca
; check: ret i32 0
define i32 @main(i32 %x) {
  %array = alloca [2 x i32]
  %second = getelementptr [2 x i32], [2 x i32]* %array, i32 0, i32 1
  store i32 %x, i32* %second
  store [2 x i32] undef, [2 x i32]* %array
  %r = load i32, i32* %second
  ret i32 %r
}
