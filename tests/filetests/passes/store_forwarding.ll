; test: pass store-forwarding
@shared = addrspace(3) global i32 undef
declare void @dx.op.barrier(i32, i32)
declare void @int(i32) nounwind
; --- a store at an index that is not known hides the others
; check: store i32 2, i32* %first
; next: store i32 3, i32* %second
; next: store i32 2, i32* %any
; next: %again = load
define i32 @main(i32 %i) {
  %array = alloca [4 x i32]
  %first = getelementptr [4 x i32], [4 x i32]* %array, i32 0, i32 0
  %second = getelementptr [4 x i32], [4 x i32]* %array, i32 0, i32 1
  %any = getelementptr [4 x i32], [4 x i32]* %array, i32 0, i32 %i
  store i32 1, i32* %first
  store i32 2, i32* %first
  store i32 3, i32* %second
  %known = load i32, i32* %first
  store i32 %known, i32* %any
  %again = load i32, i32* %second
  ret i32 %again
}
; --- other threads write at a barrier
; check: store i32 1
; next: @dx.op.barrier
; next: %v = load
define i32 @main() {
  store i32 1, i32 addrspace(3)* @shared
  call void @dx.op.barrier(i32 80, i32 9)
  %v = load i32, i32 addrspace(3)* @shared
  ret i32 %v
}
; --- a loop may have written before its header runs again
; check: loop:
; next: %v = load
define void @main(i1 %c) {
entry:
  store i32 1, i32 addrspace(3)* @shared
  br label %loop
loop:
  %v = load i32, i32 addrspace(3)* @shared
  %n = add i32 %v, 1
  store i32 %n, i32 addrspace(3)* @shared
  br i1 %c, label %loop, label %end
end:
  ret void
}
; --- what a parameter points to is known until anything is stored
; check: store i32 1, i32* %p
; next: store i32 1, i32* %q
; next: %again = load i32, i32* %p
; next: add i32 %again, %again
define i32 @main(i32* %p, i32* %q) {
  store i32 1, i32* %p
  %known = load i32, i32* %p
  store i32 %known, i32* %q
  %again = load i32, i32* %p
  %same = load i32, i32* %p
  %sum = add i32 %again, %same
  ret i32 %sum
}
; --- a parameter may point to a global, which other threads write at a barrier
; check: %first = load
; check: %second = load
; check: %third = load
define void @main(i32 addrspace(3)* %p) {
  %first = load i32, i32 addrspace(3)* %p
  store i32 1, i32 addrspace(3)* @shared
  %second = load i32, i32 addrspace(3)* %p
  call void @dx.op.barrier(i32 80, i32 9)
  %third = load i32, i32 addrspace(3)* %p
  ret void
}
