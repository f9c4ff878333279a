; Loops and calls.
; test: validate

target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!1 = !{i32 1, i32 9}
!dx.entryPoints = !{!3}

; --- a loop without an exit
define void @main() {
  br label %forever
forever: ; error: Flow.DeadLoop
  br label %forever
}
!0 = !{i32 1, i32 0}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- a cycle with two ways in
define void @main() {
  br i1 true, label %left, label %right
left:
  br label %right ; error: Flow.Reducible
right:
  br i1 true, label %left, label %done
done:
  ret void
}
!0 = !{i32 1, i32 0}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- recursion
define internal void @first() {
  call void @second()
  ret void
}
define internal void @second() {
  call void @first() ; error: Flow.NoRecursion
  ret void
}
define void @main() {
  call void @first()
  ret void
}
!0 = !{i32 1, i32 0}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- recursion that no entry reaches
define internal void @unused() {
  call void @unused()
  ret void
}
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- recursion in a library's export
define void @main() {
  call void @main() ; error: Flow.NoRecursion
  ret void
}
!0 = !{i32 1, i32 3}
!2 = !{!"lib", i32 6, i32 3}
!3 = !{null, !"", null, null, null}
