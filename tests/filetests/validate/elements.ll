; One element of a signature at a time.
; test: validate
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"
!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.entryPoints = !{!3}

; --- valid, data and system values
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{!{!10, !11, !12}, null, null}, null, null}
!10 = !{i32 0, !"SV_Position", i8 9, i8 3, !{i32 0}, i8 4, i32 1, i8 4, i32 0, i8 0, null}
!11 = !{i32 1, !"UV", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 2, i32 1, i8 0, null}
!12 = !{i32 2, !"SV_IsFrontFace", i8 5, i8 13, !{i32 0}, i8 1, i32 1, i8 1, i32 2, i8 0, null}

; --- valid, a system value under any name
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{!{!10}, null, null}, null, null}
!10 = !{i32 0, !"WHERE", i8 9, i8 3, !{i32 0}, i8 4, i32 1, i8 4, i32 0, i8 0, null}

; --- Meta.SemanticLen
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{!{!10}, null, null}, null, null}
!10 = !{i32 0, !"", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 1, i32 0, i8 0, null} ; error: Meta.SemanticLen

; --- Meta.InterpModeValid
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{!{!10}, null, null}, null, null}
!10 = !{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 8, i32 1, i8 1, i32 0, i8 0, null} ; error: Meta.InterpModeValid

; --- Meta.SignatureCompType
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{!{!10}, null, null}, null, null}
!10 = !{i32 0, !"A", i8 0, i8 0, !{i32 0}, i8 2, i32 1, i8 1, i32 0, i8 0, null} ; error: Meta.SignatureCompType

; --- Meta.IntegerInterpMode
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{!{!10}, null, null}, null, null}
!10 = !{i32 0, !"A", i8 5, i8 0, !{i32 0}, i8 2, i32 1, i8 1, i32 0, i8 0, null} ; error: Meta.IntegerInterpMode

; --- Meta.SemanticCompType
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{!{!10}, null, null}, null, null}
!10 = !{i32 0, !"SV_Position", i8 9, i8 3, !{i32 0}, i8 2, i32 1, i8 3, i32 0, i8 0, null} ; error: Meta.SemanticCompType

; --- Sm.Semantic
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{!{!10}, null, null}, null, null}
!10 = !{i32 0, !"SV_VertexID", i8 5, i8 1, !{i32 0}, i8 1, i32 1, i8 1, i32 0, i8 0, null} ; error: Sm.Semantic

; --- Meta.SemaKindValid
define void @main() {
  ret void
}
!0 = !{i32 1, i32 1}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 1}
!3 = !{void ()* @main, !"main", !{!{!10}, null, null}, null, null}
!10 = !{i32 0, !"SV_ViewID", i8 5, i8 27, !{i32 0}, i8 1, i32 1, i8 1, i32 -1, i8 -1, null} ; error: Sm.Semantic Meta.SemaKindValid

; --- Meta.SemanticShouldBeAllocated
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{!{!10}, null, null}, null, null}
!10 = !{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 1, i32 -1, i8 -1, null} ; error: Meta.SemanticShouldBeAllocated

; --- Meta.SemanticShouldNotBeAllocated
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{!{!10}, null, null}, null, null}
!10 = !{i32 0, !"SV_SampleIndex", i8 5, i8 12, !{i32 0}, i8 1, i32 1, i8 1, i32 0, i8 0, null} ; error: Meta.SemanticShouldNotBeAllocated

; --- Meta.SemanticIndexMax
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{!{!10}, null, null}, null, null}
!10 = !{i32 0, !"SV_Position", i8 9, i8 3, !{i32 1}, i8 2, i32 1, i8 4, i32 0, i8 0, null} ; error: Meta.SemanticIndexMax

; --- Meta.SystemValueRows
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{!{!10}, null, null}, null, null}
!10 = !{i32 0, !"SV_Position", i8 9, i8 3, !{i32 0, i32 1}, i8 2, i32 2, i8 4, i32 0, i8 0, null} ; error: Meta.SystemValueRows

; --- Meta.SignatureOutOfRange
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{!{!10}, null, null}, null, null}
!10 = !{i32 0, !"A", i8 9, i8 0, !{i32 0, i32 1}, i8 2, i32 2, i8 1, i32 31, i8 0, null} ; error: Meta.SignatureOutOfRange

; --- Meta.BarycentricsInterpolation
define void @main() {
  ret void
}
!0 = !{i32 1, i32 1}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 1}
!3 = !{void ()* @main, !"main", !{!{!10}, null, null}, null, !{i32 0, i64 4194304}}
!10 = !{i32 0, !"SV_Barycentrics", i8 9, i8 28, !{i32 0}, i8 1, i32 1, i8 3, i32 -1, i8 -1, null} ; error: Meta.BarycentricsInterpolation

; --- Meta.BarycentricsFloat3
define void @main() {
  ret void
}
!0 = !{i32 1, i32 1}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 1}
!3 = !{void ()* @main, !"main", !{!{!10}, null, null}, null, !{i32 0, i64 4194304}}
!10 = !{i32 0, !"SV_Barycentrics", i8 9, i8 28, !{i32 0}, i8 2, i32 1, i8 2, i32 -1, i8 -1, null} ; error: Meta.BarycentricsFloat3

; --- Sm.StreamIndexRange
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{!{!10}, null, null}, null, null}
!10 = !{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 1, i32 0, i8 0, !{i32 0, i32 1}} ; error: Sm.StreamIndexRange

; --- Sm.NoInterpMode
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"vs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{!{!10}, null, null}, null, null}
!10 = !{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 1, i32 0, i8 0, null} ; error: Sm.NoInterpMode

; --- Sm.NoPSOutputIdx
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{null, !{!10}, null}, null, null}
!10 = !{i32 0, !"SV_Target", i8 9, i8 16, !{i32 0, i32 1}, i8 0, i32 2, i8 1, i32 0, i8 0, null} ; error: Sm.NoPSOutputIdx

; --- Sm.PSTargetIndexMatchesRow
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{null, !{!10}, null}, null, null}
!10 = !{i32 0, !"SV_Target", i8 9, i8 16, !{i32 0}, i8 0, i32 1, i8 1, i32 1, i8 0, null} ; error: Sm.PSTargetIndexMatchesRow

; --- Sm.PSTargetCol0
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{null, !{!10}, null}, null, null}
!10 = !{i32 0, !"SV_Target", i8 9, i8 16, !{i32 0}, i8 0, i32 1, i8 1, i32 0, i8 1, null} ; error: Sm.PSTargetCol0

; --- Sm.PSOutputSemantic
define void @main() {
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float 1.0)
  ret void
}
declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float) nounwind
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{null, !{!10}, null}, null, null}
!10 = !{i32 0, !"COLOR", i8 9, i8 0, !{i32 0}, i8 0, i32 1, i8 1, i32 0, i8 0, null} ; error: Sm.Semantic Sm.PSOutputSemantic
