; The size and the annotated layout of constant buffers.
; test: validate
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"
%Scene = type { <3 x float>, [2 x float] }
define void @main() {
  ret void
}
!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.entryPoints = !{!3}

; --- valid, a vector and an array
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, !{null, null, !{!10}, null}, !{i32 4, !{i32 1, i32 1, i32 1}}}
!10 = !{i32 0, %Scene* undef, !"", i32 0, i32 0, i32 1, i32 36, null}
!dx.typeAnnotations = !{!20}
!20 = !{i32 0, %Scene undef, !21}
!21 = !{i32 36, !{i32 6, !"tint", i32 3, i32 0, i32 7, i32 9}, !{i32 6, !"weights", i32 3, i32 16, i32 7, i32 9}}

; --- Sm.CBufferOffsetOverlap
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, !{null, null, !{!10}, null}, !{i32 4, !{i32 1, i32 1, i32 1}}}
!10 = !{i32 0, %Scene* undef, !"", i32 0, i32 0, i32 1, i32 36, null} ; error: Sm.CBufferOffsetOverlap
!dx.typeAnnotations = !{!20}
!20 = !{i32 0, %Scene undef, !21}
!21 = !{i32 36, !{i32 6, !"tint", i32 3, i32 20, i32 7, i32 9}, !{i32 6, !"weights", i32 3, i32 16, i32 7, i32 9}}

; --- Sm.CBufferElementOverflow
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, !{null, null, !{!10}, null}, !{i32 4, !{i32 1, i32 1, i32 1}}}
!10 = !{i32 0, %Scene* undef, !"", i32 0, i32 0, i32 1, i32 32, null} ; error: Sm.CBufferElementOverflow
!dx.typeAnnotations = !{!20}
!20 = !{i32 0, %Scene undef, !21}
!21 = !{i32 32, !{i32 6, !"tint", i32 3, i32 0, i32 7, i32 9}, !{i32 6, !"weights", i32 3, i32 16, i32 7, i32 9}}

; --- Sm.CBufferArrayOffsetAlignment
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, !{null, null, !{!10}, null}, !{i32 4, !{i32 1, i32 1, i32 1}}}
!10 = !{i32 0, %Scene* undef, !"", i32 0, i32 0, i32 1, i32 36, null} ; error: Sm.CBufferArrayOffsetAlignment
!dx.typeAnnotations = !{!20}
!20 = !{i32 0, %Scene undef, !21}
!21 = !{i32 36, !{i32 6, !"tint", i32 3, i32 0, i32 7, i32 9}, !{i32 6, !"weights", i32 3, i32 12, i32 7, i32 9}}

; --- Sm.CBufferSize
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, !{null, null, !{!10}, null}, !{i32 4, !{i32 1, i32 1, i32 1}}}
!10 = !{i32 0, %Scene* undef, !"", i32 0, i32 0, i32 1, i32 65552, null} ; error: Sm.CBufferSize

; --- Sm.CBufferTemplateTypeMustBeStruct
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, !{null, null, !{!10}, null}, !{i32 4, !{i32 1, i32 1, i32 1}}}
!10 = !{i32 0, float* undef, !"", i32 0, i32 0, i32 1, i32 4, null} ; error: Sm.CBufferTemplateTypeMustBeStruct
