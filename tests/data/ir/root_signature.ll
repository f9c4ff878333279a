; A compute shader that still holds its root signature, UAV(u0).
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

define void @main() {
  ret void
}

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.entryPoints = !{!3}
!dx.rootSignature = !{!6}

!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 8}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !4}
!4 = !{i32 4, !5}
!5 = !{i32 8, i32 1, i32 1}
!6 = !{[48 x i8] c"\02\00\00\00\01\00\00\00\18\00\00\00\00\00\00\00\30\00\00\00\00\00\00\00\04\00\00\00\00\00\00\00\24\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00"}
