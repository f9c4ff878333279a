; What a module says of itself.
; test: validate
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
define void @main() {
  ret void
}
!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}

; --- valid, a compute shader
target triple = "dxil-ms-dx"
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- valid, an old validator version is accepted
target triple = "dxil-ms-dx"
!0 = !{i32 1, i32 6}
!1 = !{i32 1, i32 1}
!2 = !{!"cs", i32 6, i32 6}
!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- Meta.Target
; error: Meta.Target
target triple = "dxil-pc-shadermodel6.0-compute"
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- Meta.Known
target triple = "dxil-ms-dx"
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}
!notes = !{!4}
!4 = !{!"mine"} ; error: Meta.Known

; --- Meta.VersionSupported
target triple = "dxil-ms-dx"
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 11} ; error: Meta.VersionSupported
!2 = !{!"cs", i32 6, i32 0}
!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- Sm.DxilVersion
target triple = "dxil-ms-dx"
!0 = !{i32 1, i32 2} ; error: Sm.DxilVersion
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- Sm.Name
target triple = "dxil-ms-dx"
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"lib", i32 6, i32 0} ; error: Sm.Name
!dx.entryPoints = !{!3}
!3 = !{null, !"", null, null, null}

; --- Meta.WellFormed, an unknown property
target triple = "dxil-ms-dx"
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", null, null, !4}
!4 = !{i32 4, !{i32 1, i32 1, i32 1}, i32 99, i32 0} ; error: Meta.WellFormed

; --- Meta.WellFormed, too few numbers
target triple = "dxil-ms-dx"
!0 = !{i32 1, i32 0}
!1 = !{i32 1} ; error: Meta.WellFormed
!2 = !{!"cs", i32 6, i32 0}
!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- Meta.WellFormed, a second entry
target triple = "dxil-ms-dx"
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!dx.entryPoints = !{!3, !3}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}} ; error: Meta.WellFormed

; --- Meta.WellFormed, an empty list of annotations
target triple = "dxil-ms-dx"
!0 = !{i32 1, i32 2}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 2}
!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}
!dx.typeAnnotations = !{!4}
!4 = !{i32 0} ; error: Meta.WellFormed

; --- Meta.NoEntryPropsForEntry
target triple = "dxil-ms-dx"
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"vs", i32 6, i32 0}
!dx.entryPoints = !{!3}
!3 = !{null, !"main", null, null, null} ; error: Meta.NoEntryPropsForEntry
