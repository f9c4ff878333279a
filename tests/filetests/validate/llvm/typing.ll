; The types of operands and results.
; test: validate

target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!1 = !{i32 1, i32 9}
!dx.entryPoints = !{!3}

; --- a truncation that widens
define void @main() {
  trunc i1 true to i32 ; error: Bitcode.Valid
  ret void
}
!0 = !{i32 1, i32 0}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- a bitcast to another width
define void @main() {
  bitcast i32 1 to <2 x float> ; error: Bitcode.Valid
  ret void
}
!0 = !{i32 1, i32 0}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- a conversion of an integer as a float
define void @main() {
  fptosi i32 1 to i32 ; error: Bitcode.Valid
  ret void
}
!0 = !{i32 1, i32 0}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- a select on an integer
define void @main() {
  select i32 1, i32 2, i32 3 ; error: Bitcode.Valid
  ret void
}
!0 = !{i32 1, i32 0}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- a store of another type
define void @main() {
  %cell = alloca i32
  store float 1.0, i32* %cell ; error: Bitcode.Valid
  ret void
}
!0 = !{i32 1, i32 0}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- a return of a value from a void function
define void @main() {
  ret i32 0 ; error: Bitcode.Valid
}
!0 = !{i32 1, i32 0}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- a case twice
define void @main() {
  switch i32 0, label %done [ i32 1, label %done  i32 1, label %done ] ; error: Bitcode.Valid
done:
  ret void
}
!0 = !{i32 1, i32 0}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- a variable of a type without a size
%Unknown = type opaque
define void @main() {
  alloca %Unknown ; error: Bitcode.Valid
  ret void
}
!0 = !{i32 1, i32 0}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- an atomic load that releases
@shared = addrspace(3) global i32 undef
define void @main() {
  load atomic i32, i32 addrspace(3)* @shared release, align 4 ; error: Bitcode.Valid
  ret void
}
!0 = !{i32 1, i32 0}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- an unordered atomic update
@shared = addrspace(3) global i32 undef
define void @main() {
  atomicrmw add i32 addrspace(3)* @shared, i32 1 unordered ; error: Bitcode.Valid
  ret void
}
!0 = !{i32 1, i32 0}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- an exchange that is stronger on failure
@shared = addrspace(3) global i32 undef
define void @main() {
  cmpxchg i32 addrspace(3)* @shared, i32 0, i32 1 monotonic seq_cst ; error: Bitcode.Valid
  ret void
}
!0 = !{i32 1, i32 0}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- a mask that selects past both vectors
define void @main() {
  shufflevector <2 x i32> zeroinitializer, <2 x i32> undef, <2 x i32> <i32 0, i32 4> ; error: Bitcode.Valid
  ret void
}
!0 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 9}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- a lifetime of a varying size
define void @main(i64 %size) {
  %cell = alloca i32
  %bytes = bitcast i32* %cell to i8*
  call void @llvm.lifetime.start(i64 %size, i8* %bytes) ; error: Bitcode.Valid
  ret void
}
declare void @llvm.lifetime.start(i64, i8*)
!0 = !{i32 1, i32 6}
!2 = !{!"lib", i32 6, i32 6}
!3 = !{null, !"", null, null, null}
