; Geometry and mesh shaders.
; test: validate
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"
!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.entryPoints = !{!3}

; --- valid, triangles to a strip
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"gs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 1, !{i32 3, i32 3, i32 1, i32 5, i32 1}}}

; --- Sm.GSOutputVertexCountRange
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"gs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 1, !{i32 3, i32 1025, i32 1, i32 5, i32 1}}} ; error: Sm.GSOutputVertexCountRange

; --- Sm.GSInstanceCountRange
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"gs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 1, !{i32 3, i32 3, i32 1, i32 5, i32 33}}} ; error: Sm.GSInstanceCountRange

; --- Sm.GSValidInputPrimitive
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"gs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 1, !{i32 4, i32 3, i32 1, i32 5, i32 1}}} ; error: Sm.GSValidInputPrimitive

; --- Sm.GSValidOutputPrimitiveTopology
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"gs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 1, !{i32 3, i32 3, i32 1, i32 4, i32 1}}} ; error: Sm.GSValidOutputPrimitiveTopology

; --- Sm.GSTotalOutputVertexDataRange
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"gs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{null, !{!10}, null}, null, !{i32 1, !{i32 3, i32 257, i32 1, i32 5, i32 1}}} ; error: Sm.GSTotalOutputVertexDataRange
!10 = !{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 4, i32 0, i8 0, null}

; --- Sm.MultiStreamMustBePoint
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"gs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", !{null, !{!10}, null}, null, !{i32 1, !{i32 3, i32 3, i32 3, i32 5, i32 1}}}
!10 = !{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 1, i32 0, i8 0, !{i32 0, i32 1}} ; error: Sm.MultiStreamMustBePoint

; --- valid, the largest mesh
define void @main() {
  ret void
}
!0 = !{i32 1, i32 5}
!1 = !{i32 1, i32 9}
!2 = !{!"ms", i32 6, i32 5}
!3 = !{void ()* @main, !"main", !{null, !{!10}, null}, null, !{i32 9, !{!{i32 1, i32 1, i32 1}, i32 256, i32 256, i32 2, i32 0}}}
!10 = !{i32 0, !"A", i8 9, i8 0, !{i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7}, i8 2, i32 8, i8 4, i32 0, i8 0, null}

; --- Sm.MeshShaderMaxVertexCount
define void @main() {
  ret void
}
!0 = !{i32 1, i32 5}
!1 = !{i32 1, i32 9}
!2 = !{!"ms", i32 6, i32 5}
!3 = !{void ()* @main, !"main", null, null, !{i32 9, !{!{i32 1, i32 1, i32 1}, i32 257, i32 1, i32 2, i32 0}}} ; error: Sm.MeshShaderMaxVertexCount

; --- Sm.MeshShaderMaxPrimitiveCount
define void @main() {
  ret void
}
!0 = !{i32 1, i32 5}
!1 = !{i32 1, i32 9}
!2 = !{!"ms", i32 6, i32 5}
!3 = !{void ()* @main, !"main", null, null, !{i32 9, !{!{i32 1, i32 1, i32 1}, i32 3, i32 257, i32 2, i32 0}}} ; error: Sm.MeshShaderMaxPrimitiveCount

; --- Sm.ConstantInterpMode
define void @main() {
  ret void
}
!0 = !{i32 1, i32 5}
!1 = !{i32 1, i32 9}
!2 = !{!"ms", i32 6, i32 5}
!3 = !{void ()* @main, !"main", !{null, null, !{!10}}, null, !{i32 9, !{!{i32 1, i32 1, i32 1}, i32 3, i32 1, i32 2, i32 0}}}
!10 = !{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 1, i32 0, i8 0, null} ; error: Sm.ConstantInterpMode

; --- Sm.MeshVSigRowCount
define void @main() {
  ret void
}
!0 = !{i32 1, i32 5}
!1 = !{i32 1, i32 9}
!2 = !{!"ms", i32 6, i32 5}
!3 = !{void ()* @main, !"main", !{null, !{!10}, null}, null, !{i32 9, !{!{i32 1, i32 1, i32 1}, i32 3, i32 1, i32 2, i32 0}}} ; error: Sm.MeshVSigRowCount Sm.MeshTotalSigRowCount
!10 = !{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 1, i32 32, i8 0, null} ; error: Meta.SignatureOutOfRange

; --- Sm.MeshPSigRowCount
define void @main() {
  ret void
}
!0 = !{i32 1, i32 5}
!1 = !{i32 1, i32 9}
!2 = !{!"ms", i32 6, i32 5}
!3 = !{void ()* @main, !"main", !{null, null, !{!10}}, null, !{i32 9, !{!{i32 1, i32 1, i32 1}, i32 3, i32 1, i32 2, i32 0}}} ; error: Sm.MeshPSigRowCount Sm.MeshTotalSigRowCount
!10 = !{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 1, i32 1, i8 1, i32 32, i8 0, null} ; error: Meta.SignatureOutOfRange

; --- Sm.MeshTotalSigRowCount
define void @main() {
  ret void
}
!0 = !{i32 1, i32 5}
!1 = !{i32 1, i32 9}
!2 = !{!"ms", i32 6, i32 5}
!3 = !{void ()* @main, !"main", !{null, !{!10}, !{!11}}, null, !{i32 9, !{!{i32 1, i32 1, i32 1}, i32 3, i32 1, i32 2, i32 0}}} ; error: Sm.MeshTotalSigRowCount
!10 = !{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 1, i32 16, i8 0, null}
!11 = !{i32 0, !"B", i8 9, i8 0, !{i32 0}, i8 1, i32 1, i8 1, i32 16, i8 0, null}

; --- Sm.MeshShaderOutputSize
define void @main() {
  ret void
}
!0 = !{i32 1, i32 5}
!1 = !{i32 1, i32 9}
!2 = !{!"ms", i32 6, i32 5}
!3 = !{void ()* @main, !"main", !{null, !{!10}, null}, null, !{i32 9, !{!{i32 1, i32 1, i32 1}, i32 225, i32 1, i32 2, i32 0}}} ; error: Sm.MeshShaderOutputSize
!10 = !{i32 0, !"A", i8 9, i8 0, !{i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8}, i8 2, i32 9, i8 4, i32 0, i8 0, null}

; --- Sm.MeshShaderInOutSize
define void @main() {
  ret void
}
!0 = !{i32 1, i32 5}
!1 = !{i32 1, i32 9}
!2 = !{!"ms", i32 6, i32 5}
!3 = !{void ()* @main, !"main", !{null, !{!10}, null}, null, !{i32 9, !{!{i32 1, i32 1, i32 1}, i32 256, i32 1, i32 2, i32 16000}}} ; error: Sm.MeshShaderInOutSize
!10 = !{i32 0, !"A", i8 9, i8 0, !{i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7}, i8 2, i32 8, i8 4, i32 0, i8 0, null}
