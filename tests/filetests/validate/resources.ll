; Declared resources.
; test: validate
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"
%Texture = type { <4 x float> }
%Wide = type { <4 x double> }
define void @main() {
  ret void
}
!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.entryPoints = !{!3}

; --- valid, two textures
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, !{!{!10, !11}, null, null, null}, !{i32 4, !{i32 1, i32 1, i32 1}}}
!10 = !{i32 0, %Texture* undef, !"", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}
!11 = !{i32 1, %Texture* undef, !"", i32 0, i32 1, i32 1, i32 2, i32 0, !{i32 0, i32 9}}

; --- Meta.DenseResIDs
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, !{!{!10}, null, null, null}, !{i32 4, !{i32 1, i32 1, i32 1}}}
!10 = !{i32 1, %Texture* undef, !"", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}} ; error: Meta.DenseResIDs

; --- Sm.ResourceRangeOverlap
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, !{!{!10, !11}, null, null, null}, !{i32 4, !{i32 1, i32 1, i32 1}}}
!10 = !{i32 0, [0 x %Texture]* undef, !"", i32 0, i32 2, i32 -1, i32 2, i32 0, !{i32 0, i32 9}}
!11 = !{i32 1, %Texture* undef, !"", i32 0, i32 90, i32 1, i32 2, i32 0, !{i32 0, i32 9}} ; error: Sm.ResourceRangeOverlap

; --- Sm.InvalidResourceKind
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, !{!{!10}, null, null, null}, !{i32 4, !{i32 1, i32 1, i32 1}}}
!10 = !{i32 0, %Texture* undef, !"", i32 0, i32 0, i32 1, i32 19, i32 0, !{i32 0, i32 9}} ; error: Sm.InvalidResourceKind

; --- Sm.InvalidResourceCompType
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, !{!{!10}, null, null, null}, !{i32 4, !{i32 1, i32 1, i32 1}}}
!10 = !{i32 0, %Texture* undef, !"", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 1}} ; error: Sm.InvalidResourceCompType

; --- Sm.InvalidResourceCompType, packed bytes
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, !{!{!10}, null, null, null}, !{i32 4, !{i32 1, i32 1, i32 1}}}
!10 = !{i32 0, %Texture* undef, !"", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 17}} ; error: Sm.InvalidResourceCompType

; --- Sm.SampleCountOnlyOn2DMS
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, !{!{!10}, null, null, null}, !{i32 4, !{i32 1, i32 1, i32 1}}}
!10 = !{i32 0, %Texture* undef, !"", i32 0, i32 0, i32 1, i32 2, i32 4, !{i32 0, i32 9}} ; error: Sm.SampleCountOnlyOn2DMS

; --- Meta.TextureType
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, !{!{!10}, null, null, null}, !{i32 4, !{i32 1, i32 1, i32 1}}}
!10 = !{i32 0, %Wide* undef, !"", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 10}} ; error: Meta.TextureType

; --- Meta.StructBufAlignment
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, !{!{!10}, null, null, null}, !{i32 0, i64 16, i32 4, !{i32 1, i32 1, i32 1}}}
!10 = !{i32 0, %Texture* undef, !"", i32 0, i32 0, i32 1, i32 12, i32 0, !{i32 1, i32 6}} ; error: Meta.StructBufAlignment

; --- Meta.StructBufAlignmentOutOfBound
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, !{!{!10}, null, null, null}, !{i32 0, i64 16, i32 4, !{i32 1, i32 1, i32 1}}}
!10 = !{i32 0, %Texture* undef, !"", i32 0, i32 0, i32 1, i32 12, i32 0, !{i32 1, i32 2052}} ; error: Meta.StructBufAlignmentOutOfBound

; --- Sm.ROVOnlyInPS
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, !{null, !{!10}, null, null}, !{i32 4, !{i32 1, i32 1, i32 1}}}
!10 = !{i32 0, %Texture* undef, !"", i32 0, i32 0, i32 1, i32 2, i1 false, i1 false, i1 true, !{i32 0, i32 9}} ; error: Sm.ROVOnlyInPS

; --- Sm.InvalidTextureKindOnUAV
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, !{null, !{!10}, null, null}, !{i32 4, !{i32 1, i32 1, i32 1}}}
!10 = !{i32 0, %Texture* undef, !"", i32 0, i32 0, i32 1, i32 5, i1 false, i1 false, i1 false, !{i32 0, i32 9}} ; error: Sm.InvalidTextureKindOnUAV

; --- Sm.CounterOnlyOnStructBuf
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, !{null, !{!10}, null, null}, !{i32 4, !{i32 1, i32 1, i32 1}}}
!10 = !{i32 0, %Texture* undef, !"", i32 0, i32 0, i32 1, i32 2, i1 false, i1 true, i1 false, !{i32 0, i32 9}} ; error: Sm.CounterOnlyOnStructBuf

; --- Meta.CoherenceNotOnAppendConsume
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, !{null, !{!10}, null, null}, !{i32 0, i64 16, i32 4, !{i32 1, i32 1, i32 1}}}
!10 = !{i32 0, %Texture* undef, !"", i32 0, i32 0, i32 1, i32 12, i1 true, i1 true, i1 false, !{i32 1, i32 16}} ; error: Meta.CoherenceNotOnAppendConsume

; --- Sm.InvalidSamplerFeedbackType
!0 = !{i32 1, i32 5}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 5}
!3 = !{void ()* @main, !"main", null, !{null, !{!10}, null, null}, !{i32 4, !{i32 1, i32 1, i32 1}}}
!10 = !{i32 0, %Texture* undef, !"", i32 0, i32 0, i32 1, i32 17, i1 false, i1 false, i1 false, !{i32 2, i32 2}} ; error: Sm.InvalidSamplerFeedbackType

; --- Instr.ReorderCoherentRequiresSM69
!0 = !{i32 1, i32 8}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 8}
!3 = !{void ()* @main, !"main", null, !{null, !{!10}, null, null}, !{i32 4, !{i32 1, i32 1, i32 1}}}
!10 = !{i32 0, %Texture* undef, !"", i32 0, i32 0, i32 1, i32 2, i1 false, i1 false, i1 false, !{i32 0, i32 9, i32 4, i1 true}} ; error: Instr.ReorderCoherentRequiresSM69

; --- Meta.ValidSamplerMode
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, !{null, null, null, !{!10}}, !{i32 4, !{i32 1, i32 1, i32 1}}}
!10 = !{i32 0, %Texture* undef, !"", i32 0, i32 0, i32 1, i32 3, null} ; error: Meta.ValidSamplerMode
