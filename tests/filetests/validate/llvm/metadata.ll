; The metadata that LLVM defines.
; test: validate

target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- a range that wraps
define void @main() {
  %cell = alloca i32
  load i32, i32* %cell, !range !30
  ret void
}
!30 = !{i32 -4, i32 0, i32 2, i32 -8}

; --- intervals that touch
define void @main() {
  %cell = alloca i32
  load i32, i32* %cell, !range !30 ; error: Bitcode.Valid
  ret void
}
!30 = !{i32 0, i32 2, i32 2, i32 4}

; --- a range of another type
define void @main() {
  %cell = alloca i32
  load i32, i32* %cell, !range !30 ; error: Bitcode.Valid
  ret void
}
!30 = !{i64 0, i64 2}

; --- a range on arithmetic
define void @main() {
  add i32 1, 2, !range !30 ; error: Bitcode.Valid
  ret void
}
!30 = !{i32 0, i32 4}

; --- an identification that is no string
define void @main() {
  ret void
}
!llvm.ident = !{!30}
!30 = !{i32 1} ; error: Bitcode.Valid

; --- a module flag twice
define void @main() {
  ret void
}
!llvm.module.flags = !{!30, !31}
!30 = !{i32 1, !"flag", i32 1}
!31 = !{i32 1, !"flag", i32 2} ; error: Bitcode.Valid
