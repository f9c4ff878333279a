; Blocks, phis and dominance.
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

; --- values that dominate their uses
define void @main() {
entry:
  br i1 true, label %side, label %join
side:
  %inner = add i32 1, 2
  br label %join
join:
  phi i32 [ %inner, %side ], [ 0, %entry ]
  ret void
unreached:
  %own = add i32 %own, %inner
  ret void
}

; --- a use before its definition
define void @main() {
  add i32 %later, 1 ; error: Bitcode.Valid
  %later = add i32 1, 2
  ret void
}

; --- a use of itself
define void @main() {
  %own = add i32 %own, 1 ; error: Bitcode.Valid
  ret void
}

; --- a definition on one path
define void @main() {
entry:
  br i1 true, label %side, label %join
side:
  %inner = add i32 1, 2
  br label %join
join:
  add i32 %inner, 1 ; error: Bitcode.Valid
  ret void
}

; --- a phi's value from the wrong path
define void @main() {
entry:
  br i1 true, label %side, label %join
side:
  %inner = add i32 1, 2
  br label %join
join:
  phi i32 [ 0, %side ], [ %inner, %entry ] ; error: Bitcode.Valid
  ret void
}

; --- a phi with an entry missing
define void @main() {
entry:
  br i1 true, label %side, label %join
side:
  %inner = add i32 1, 2
  br label %join
join:
  phi i32 [ 0, %side ] ; error: Bitcode.Valid
  ret void
}

; --- a phi with a block that is no predecessor
define void @main() {
entry:
  br i1 true, label %side, label %join
side:
  %inner = add i32 1, 2
  br label %join
join:
  phi i32 [ 0, %side ], [ 0, %join ] ; error: Bitcode.Valid
  ret void
}

; --- a phi after another instruction
define void @main() {
entry:
  br i1 true, label %side, label %join
side:
  %inner = add i32 1, 2
  br label %join
join:
  add i32 1, 2
  phi i32 [ 0, %side ], [ 0, %entry ] ; error: Bitcode.Valid
  ret void
}

; --- two values for parallel edges
define void @main() {
entry:
  br i1 true, label %join, label %join
join:
  phi i32 [ 0, %entry ], [ 0, %entry ]
  phi i32 [ 0, %entry ], [ 1, %entry ] ; error: Bitcode.Valid
  ret void
}

; --- a branch to the entry block
define void @main() {
entry: ; error: Bitcode.Valid
  br i1 true, label %entry, label %done
done:
  ret void
}
