; Hull and domain shaders.
; test: validate
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"
!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.entryPoints = !{!3}

; --- valid, triangles
define void @main() {
  ret void
}
define void @patch() {
  call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.0)
  call void @dx.op.storePatchConstant.f32(i32 106, i32 1, i32 0, i8 0, float 1.0)
  ret void
}
declare void @dx.op.storePatchConstant.f32(i32, i32, i32, i8, float) nounwind
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"hs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{null, null, !{!10, !11}}, null, !{i32 3, !{void ()* @patch, i32 3, i32 3, i32 2, i32 1, i32 3, float 64.0}}}
!10 = !{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1, i32 2}, i8 0, i32 3, i8 1, i32 0, i8 3, null}
!11 = !{i32 1, !"SV_InsideTessFactor", i8 9, i8 26, !{i32 0}, i8 0, i32 1, i8 1, i32 3, i8 0, null}

; --- Sm.HSInputControlPointCountRange
define void @main() {
  ret void
}
define void @patch() {
  call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.0)
  call void @dx.op.storePatchConstant.f32(i32 106, i32 1, i32 0, i8 0, float 1.0)
  ret void
}
declare void @dx.op.storePatchConstant.f32(i32, i32, i32, i8, float) nounwind
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"hs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{null, null, !{!10, !11}}, null, !{i32 3, !{void ()* @patch, i32 33, i32 3, i32 2, i32 1, i32 3, float 64.0}}} ; error: Sm.HSInputControlPointCountRange
!10 = !{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1, i32 2}, i8 0, i32 3, i8 1, i32 0, i8 3, null}
!11 = !{i32 1, !"SV_InsideTessFactor", i8 9, i8 26, !{i32 0}, i8 0, i32 1, i8 1, i32 3, i8 0, null}

; --- Sm.OutputControlPointCountRange
define void @main() {
  ret void
}
define void @patch() {
  call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.0)
  call void @dx.op.storePatchConstant.f32(i32 106, i32 1, i32 0, i8 0, float 1.0)
  ret void
}
declare void @dx.op.storePatchConstant.f32(i32, i32, i32, i8, float) nounwind
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"hs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{null, null, !{!10, !11}}, null, !{i32 3, !{void ()* @patch, i32 3, i32 0, i32 2, i32 1, i32 3, float 64.0}}} ; error: Sm.OutputControlPointCountRange
!10 = !{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1, i32 2}, i8 0, i32 3, i8 1, i32 0, i8 3, null}
!11 = !{i32 1, !"SV_InsideTessFactor", i8 9, i8 26, !{i32 0}, i8 0, i32 1, i8 1, i32 3, i8 0, null}

; --- Sm.ZeroHSInputControlPointWithInput
define void @main() {
  ret void
}
define void @patch() {
  call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.0)
  call void @dx.op.storePatchConstant.f32(i32 106, i32 1, i32 0, i8 0, float 1.0)
  ret void
}
declare void @dx.op.storePatchConstant.f32(i32, i32, i32, i8, float) nounwind
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"hs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{!{!10}, null, !{!11, !12}}, null, !{i32 3, !{void ()* @patch, i32 0, i32 3, i32 2, i32 1, i32 3, float 64.0}}} ; error: Sm.ZeroHSInputControlPointWithInput
!10 = !{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 1, i32 0, i8 0, null}
!11 = !{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1, i32 2}, i8 0, i32 3, i8 1, i32 0, i8 3, null}
!12 = !{i32 1, !"SV_InsideTessFactor", i8 9, i8 26, !{i32 0}, i8 0, i32 1, i8 1, i32 3, i8 0, null}

; --- Sm.ValidDomain
define void @main() {
  ret void
}
define void @patch() {
  call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.0)
  call void @dx.op.storePatchConstant.f32(i32 106, i32 1, i32 0, i8 0, float 1.0)
  ret void
}
declare void @dx.op.storePatchConstant.f32(i32, i32, i32, i8, float) nounwind
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"hs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{null, null, !{!10, !11}}, null, !{i32 3, !{void ()* @patch, i32 3, i32 3, i32 0, i32 1, i32 3, float 64.0}}} ; error: Sm.ValidDomain
!10 = !{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1, i32 2}, i8 0, i32 3, i8 1, i32 0, i8 3, null}
!11 = !{i32 1, !"SV_InsideTessFactor", i8 9, i8 26, !{i32 0}, i8 0, i32 1, i8 1, i32 3, i8 0, null}

; --- Meta.TessellatorPartition
define void @main() {
  ret void
}
define void @patch() {
  call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.0)
  call void @dx.op.storePatchConstant.f32(i32 106, i32 1, i32 0, i8 0, float 1.0)
  ret void
}
declare void @dx.op.storePatchConstant.f32(i32, i32, i32, i8, float) nounwind
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"hs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{null, null, !{!10, !11}}, null, !{i32 3, !{void ()* @patch, i32 3, i32 3, i32 2, i32 0, i32 3, float 64.0}}} ; error: Meta.TessellatorPartition
!10 = !{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1, i32 2}, i8 0, i32 3, i8 1, i32 0, i8 3, null}
!11 = !{i32 1, !"SV_InsideTessFactor", i8 9, i8 26, !{i32 0}, i8 0, i32 1, i8 1, i32 3, i8 0, null}

; --- Meta.TessellatorOutputPrimitive
define void @main() {
  ret void
}
define void @patch() {
  call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.0)
  call void @dx.op.storePatchConstant.f32(i32 106, i32 1, i32 0, i8 0, float 1.0)
  ret void
}
declare void @dx.op.storePatchConstant.f32(i32, i32, i32, i8, float) nounwind
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"hs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{null, null, !{!10, !11}}, null, !{i32 3, !{void ()* @patch, i32 3, i32 3, i32 2, i32 1, i32 0, float 64.0}}} ; error: Meta.TessellatorOutputPrimitive
!10 = !{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1, i32 2}, i8 0, i32 3, i8 1, i32 0, i8 3, null}
!11 = !{i32 1, !"SV_InsideTessFactor", i8 9, i8 26, !{i32 0}, i8 0, i32 1, i8 1, i32 3, i8 0, null}

; --- Meta.MaxTessFactor
define void @main() {
  ret void
}
define void @patch() {
  call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.0)
  call void @dx.op.storePatchConstant.f32(i32 106, i32 1, i32 0, i8 0, float 1.0)
  ret void
}
declare void @dx.op.storePatchConstant.f32(i32, i32, i32, i8, float) nounwind
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"hs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{null, null, !{!10, !11}}, null, !{i32 3, !{void ()* @patch, i32 3, i32 3, i32 2, i32 1, i32 3, float 65.0}}} ; error: Meta.MaxTessFactor
!10 = !{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1, i32 2}, i8 0, i32 3, i8 1, i32 0, i8 3, null}
!11 = !{i32 1, !"SV_InsideTessFactor", i8 9, i8 26, !{i32 0}, i8 0, i32 1, i8 1, i32 3, i8 0, null}

; --- Sm.IsoLineOutputPrimitiveMismatch
define void @main() {
  ret void
}
define void @patch() {
  call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.0)
  ret void
}
declare void @dx.op.storePatchConstant.f32(i32, i32, i32, i8, float) nounwind
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"hs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{null, null, !{!10}}, null, !{i32 3, !{void ()* @patch, i32 3, i32 3, i32 1, i32 1, i32 3, float 64.0}}} ; error: Sm.IsoLineOutputPrimitiveMismatch
!10 = !{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1}, i8 0, i32 2, i8 1, i32 0, i8 3, null}

; --- Sm.TriOutputPrimitiveMismatch
define void @main() {
  ret void
}
define void @patch() {
  call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.0)
  call void @dx.op.storePatchConstant.f32(i32 106, i32 1, i32 0, i8 0, float 1.0)
  ret void
}
declare void @dx.op.storePatchConstant.f32(i32, i32, i32, i8, float) nounwind
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"hs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{null, null, !{!10, !11}}, null, !{i32 3, !{void ()* @patch, i32 3, i32 3, i32 2, i32 1, i32 2, float 64.0}}} ; error: Sm.TriOutputPrimitiveMismatch
!10 = !{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1, i32 2}, i8 0, i32 3, i8 1, i32 0, i8 3, null}
!11 = !{i32 1, !"SV_InsideTessFactor", i8 9, i8 26, !{i32 0}, i8 0, i32 1, i8 1, i32 3, i8 0, null}

; --- Sm.TessFactorForDomain
define void @main() {
  ret void
}
define void @patch() {
  call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.0)
  ret void
}
declare void @dx.op.storePatchConstant.f32(i32, i32, i32, i8, float) nounwind
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"hs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{null, null, !{!10}}, null, !{i32 3, !{void ()* @patch, i32 3, i32 3, i32 2, i32 1, i32 3, float 64.0}}} ; error: Sm.TessFactorForDomain
!10 = !{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1, i32 2}, i8 0, i32 3, i8 1, i32 0, i8 3, null}

; --- Sm.TessFactorSizeMatchDomain
define void @main() {
  ret void
}
define void @patch() {
  call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.0)
  call void @dx.op.storePatchConstant.f32(i32 106, i32 1, i32 0, i8 0, float 1.0)
  ret void
}
declare void @dx.op.storePatchConstant.f32(i32, i32, i32, i8, float) nounwind
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"hs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{null, null, !{!10, !11}}, null, !{i32 3, !{void ()* @patch, i32 3, i32 3, i32 2, i32 1, i32 3, float 64.0}}}
!10 = !{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1, i32 2, i32 3}, i8 0, i32 4, i8 1, i32 0, i8 3, null} ; error: Sm.TessFactorSizeMatchDomain
!11 = !{i32 1, !"SV_InsideTessFactor", i8 9, i8 26, !{i32 0}, i8 0, i32 1, i8 1, i32 4, i8 0, null}

; --- Sm.InsideTessFactorSizeMatchDomain
define void @main() {
  ret void
}
define void @patch() {
  call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.0)
  call void @dx.op.storePatchConstant.f32(i32 106, i32 1, i32 0, i8 0, float 1.0)
  ret void
}
declare void @dx.op.storePatchConstant.f32(i32, i32, i32, i8, float) nounwind
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"hs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{null, null, !{!10, !11}}, null, !{i32 3, !{void ()* @patch, i32 3, i32 3, i32 2, i32 1, i32 3, float 64.0}}}
!10 = !{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1, i32 2}, i8 0, i32 3, i8 1, i32 0, i8 3, null}
!11 = !{i32 1, !"SV_InsideTessFactor", i8 9, i8 26, !{i32 0, i32 1}, i8 0, i32 2, i8 1, i32 3, i8 3, null} ; error: Sm.InsideTessFactorSizeMatchDomain

; --- Sm.HullPassThruControlPointCountMatch
declare void @main() ; error: Decl.DxilFnExtern
define void @patch() {
  call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.0)
  call void @dx.op.storePatchConstant.f32(i32 106, i32 1, i32 0, i8 0, float 1.0)
  ret void
}
declare void @dx.op.storePatchConstant.f32(i32, i32, i32, i8, float) nounwind
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"hs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{null, null, !{!10, !11}}, null, !{i32 3, !{void ()* @patch, i32 3, i32 4, i32 2, i32 1, i32 3, float 64.0}}} ; error: Sm.HullPassThruControlPointCountMatch
!10 = !{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1, i32 2}, i8 0, i32 3, i8 1, i32 0, i8 3, null}
!11 = !{i32 1, !"SV_InsideTessFactor", i8 9, i8 26, !{i32 0}, i8 0, i32 1, i8 1, i32 3, i8 0, null}

; --- Sm.OutputControlPointsTotalScalars
declare void @main() ; error: Decl.DxilFnExtern
define void @patch() {
  call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.0)
  call void @dx.op.storePatchConstant.f32(i32 106, i32 1, i32 0, i8 0, float 1.0)
  ret void
}
declare void @dx.op.storePatchConstant.f32(i32, i32, i32, i8, float) nounwind
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"hs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{null, !{!10}, !{!11, !12}}, null, !{i32 3, !{void ()* @patch, i32 32, i32 32, i32 2, i32 1, i32 3, float 64.0}}} ; error: Sm.OutputControlPointsTotalScalars
!10 = !{i32 0, !"A", i8 9, i8 0, !{i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15, i32 16, i32 17, i32 18, i32 19, i32 20, i32 21, i32 22, i32 23, i32 24, i32 25, i32 26, i32 27, i32 28, i32 29, i32 30, i32 31}, i8 2, i32 32, i8 4, i32 0, i8 0, null}
!11 = !{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1, i32 2}, i8 0, i32 3, i8 1, i32 0, i8 3, null}
!12 = !{i32 1, !"SV_InsideTessFactor", i8 9, i8 26, !{i32 0}, i8 0, i32 1, i8 1, i32 3, i8 0, null}

; --- Sm.DSInputControlPointCountRange
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"ds", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 2, !{i32 2, i32 33}}} ; error: Sm.DSInputControlPointCountRange

; --- Meta.EntryFunction
declare void @main() ; error: Decl.DxilFnExtern
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"vs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, null} ; error: Meta.EntryFunction
