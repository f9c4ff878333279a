; Elements of one signature that do not go together.
; test: validate
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"
!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.entryPoints = !{!3}

; --- Meta.NoSemanticOverlap
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{!{!10, !11}, null, null}, null, null}
!10 = !{i32 0, !"UV", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 1, i32 0, i8 0, null}
!11 = !{i32 1, !"uv", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 1, i32 1, i8 0, null} ; error: Meta.NoSemanticOverlap

; --- Meta.DuplicateSysValue
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{!{!10, !11}, null, null}, null, null}
!10 = !{i32 0, !"SV_Position", i8 9, i8 3, !{i32 0}, i8 2, i32 1, i8 4, i32 0, i8 0, null}
!11 = !{i32 1, !"SV_Position", i8 9, i8 3, !{i32 1}, i8 2, i32 1, i8 4, i32 1, i8 0, null} ; error: Meta.SemanticIndexMax Meta.DuplicateSysValue

; --- Meta.SignatureOverlap
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{!{!10, !11}, null, null}, null, null}
!10 = !{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 2, i32 0, i8 0, null}
!11 = !{i32 1, !"B", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 1, i32 0, i8 1, null} ; error: Meta.SignatureOverlap

; --- Meta.InterpModeInOneRow
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{!{!10, !11}, null, null}, null, null}
!10 = !{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 1, i32 0, i8 0, null}
!11 = !{i32 1, !"B", i8 9, i8 0, !{i32 0}, i8 1, i32 1, i8 1, i32 0, i8 1, null} ; error: Meta.InterpModeInOneRow

; --- Meta.SignatureIndexConflict
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{!{!10, !11}, null, null}, null, null}
!10 = !{i32 0, !"A", i8 9, i8 0, !{i32 0, i32 1}, i8 1, i32 2, i8 1, i32 0, i8 0, null}
!11 = !{i32 1, !"SV_PrimitiveID", i8 5, i8 10, !{i32 0}, i8 1, i32 1, i8 1, i32 1, i8 1, null} ; error: Meta.SignatureIndexConflict

; --- Meta.SignatureIllegalComponentOrder
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{!{!10, !11}, null, null}, null, null}
!10 = !{i32 0, !"SV_PrimitiveID", i8 5, i8 10, !{i32 0}, i8 1, i32 1, i8 1, i32 0, i8 0, null}
!11 = !{i32 1, !"A", i8 9, i8 0, !{i32 0}, i8 1, i32 1, i8 1, i32 0, i8 1, null} ; error: Meta.SignatureIllegalComponentOrder

; --- Meta.SignatureDataWidth
define void @main() {
  ret void
}
!0 = !{i32 1, i32 2}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 2}
!3 = !{void ()* @main, !"main", !{!{!10, !11}, null, null}, null, !{i32 0, i64 8388608}}
!10 = !{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 1, i32 0, i8 0, null}
!11 = !{i32 1, !"B", i8 8, i8 0, !{i32 0}, i8 2, i32 1, i8 1, i32 0, i8 1, null} ; error: Meta.SignatureDataWidth

; --- valid, minimum precision shares a register with 32 bits
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{!{!10, !11}, null, null}, null, null}
!10 = !{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 1, i32 0, i8 0, null}
!11 = !{i32 1, !"B", i8 8, i8 0, !{i32 0}, i8 2, i32 1, i8 1, i32 0, i8 1, null}

; --- Meta.ClipCullMaxRows
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{!{!10}, null, null}, null, null}
!10 = !{i32 0, !"SV_ClipDistance", i8 9, i8 6, !{i32 0, i32 1, i32 2}, i8 2, i32 3, i8 1, i32 0, i8 0, null} ; error: Meta.ClipCullMaxRows

; --- Meta.ClipCullMaxComponents
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{!{!10, !11, !12}, null, null}, null, null}
!10 = !{i32 0, !"SV_ClipDistance", i8 9, i8 6, !{i32 0}, i8 2, i32 1, i8 3, i32 0, i8 0, null}
!11 = !{i32 1, !"SV_ClipDistance", i8 9, i8 6, !{i32 1}, i8 2, i32 1, i8 3, i32 1, i8 0, null}
!12 = !{i32 2, !"SV_ClipDistance", i8 9, i8 6, !{i32 2}, i8 2, i32 1, i8 3, i32 2, i8 0, null} ; error: Meta.ClipCullMaxRows Meta.ClipCullMaxComponents

; --- Meta.BarycentricsTwoPerspectives
define void @main() {
  ret void
}
!0 = !{i32 1, i32 1}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 1}
!3 = !{void ()* @main, !"main", !{!{!10, !11}, null, null}, null, !{i32 0, i64 4194304}}
!10 = !{i32 0, !"SV_Barycentrics", i8 9, i8 28, !{i32 0}, i8 2, i32 1, i8 3, i32 -1, i8 -1, null}
!11 = !{i32 1, !"SV_Barycentrics", i8 9, i8 28, !{i32 1}, i8 3, i32 1, i8 3, i32 -1, i8 -1, null} ; error: Meta.BarycentricsTwoPerspectives

; --- Sm.PSMultipleDepthSemantic
define void @main() {
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float 1.0)
  call void @dx.op.storeOutput.f32(i32 5, i32 1, i32 0, i8 0, float 1.0)
  ret void
}
declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float) nounwind
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{null, !{!10, !11}, null}, null, null}
!10 = !{i32 0, !"SV_Depth", i8 9, i8 17, !{i32 0}, i8 0, i32 1, i8 1, i32 -1, i8 -1, null}
!11 = !{i32 1, !"SV_DepthLessEqual", i8 9, i8 18, !{i32 0}, i8 0, i32 1, i8 1, i32 -1, i8 -1, null} ; error: Sm.PSMultipleDepthSemantic

; --- Sm.PSConsistentInterp
define void @main() {
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float 1.0)
  ret void
}
declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float) nounwind
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{!{!10}, !{!11}, null}, null, null}
!10 = !{i32 0, !"SV_Position", i8 9, i8 3, !{i32 0}, i8 4, i32 1, i8 4, i32 0, i8 0, null} ; error: Sm.PSConsistentInterp
!11 = !{i32 0, !"SV_DepthLessEqual", i8 9, i8 18, !{i32 0}, i8 0, i32 1, i8 1, i32 -1, i8 -1, null}

; --- Sm.ViewIDNeedsSlot
define void @main() {
  %view = call i32 @dx.op.viewID.i32(i32 138)
  ret void
}
declare i32 @dx.op.viewID.i32(i32) nounwind readnone
!0 = !{i32 1, i32 1}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 1}
!3 = !{void ()* @main, !"main", !{!{!10}, null, null}, null, !{i32 0, i64 2097152}} ; error: Sm.ViewIDNeedsSlot
!10 = !{i32 0, !"A", i8 9, i8 0, !{i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15, i32 16, i32 17, i32 18, i32 19, i32 20, i32 21, i32 22, i32 23, i32 24, i32 25, i32 26, i32 27, i32 28, i32 29, i32 30, i32 31}, i8 1, i32 32, i8 1, i32 0, i8 0, null}

; --- Sm.CSNoSignatures
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{!{!10}, null, null}, null, !{i32 4, !{i32 1, i32 1, i32 1}}} ; error: Sm.CSNoSignatures
!10 = !{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 1, i32 0, i8 0, null} ; error: Sm.Semantic
