; Thread groups and wave sizes.
; test: validate
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"
define void @main() {
  ret void
}
!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.entryPoints = !{!3}

; --- valid, the largest group
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !4}
!4 = !{i32 4, !{i32 16, i32 1, i32 64}}

; --- Sm.ThreadGroupChannelRange
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !4} ; error: Sm.ThreadGroupChannelRange
!4 = !{i32 4, !{i32 1, i32 1, i32 65}}

; --- Sm.ThreadGroupChannelRange, no numthreads
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, null} ; error: Sm.ThreadGroupChannelRange

; --- Sm.MaxTheadGroup
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !4} ; error: Sm.MaxTheadGroup
!4 = !{i32 4, !{i32 64, i32 32, i32 1}}

; --- valid, one wave size
!0 = !{i32 1, i32 6}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 6}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 64, i32 1, i32 1}, i32 11, !4}}
!4 = !{i32 32}

; --- valid, a range of one size, whatever it prefers
!0 = !{i32 1, i32 8}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 8}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 64, i32 1, i32 1}, i32 23, !4}}
!4 = !{i32 32, i32 32, i32 5}

; --- Sm.WaveSizeValue
!0 = !{i32 1, i32 6}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 6}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 64, i32 1, i32 1}, i32 11, !4}} ; error: Sm.WaveSizeValue
!4 = !{i32 24}

; --- Sm.WaveSizeAllZeroWhenUndefined
!0 = !{i32 1, i32 8}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 8}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 64, i32 1, i32 1}, i32 23, !4}}
!4 = !{i32 0, i32 32, i32 0} ; error: Sm.WaveSizeAllZeroWhenUndefined

; --- Sm.WaveSizeMaxAndPreferredZeroWhenNoRange
!0 = !{i32 1, i32 8}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 8}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 64, i32 1, i32 1}, i32 23, !4}}
!4 = !{i32 32, i32 0, i32 32} ; error: Sm.WaveSizeMaxAndPreferredZeroWhenNoRange

; --- Sm.WaveSizeMaxGreaterThanMin
!0 = !{i32 1, i32 8}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 8}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 64, i32 1, i32 1}, i32 23, !4}} ; error: Sm.WaveSizeMaxGreaterThanMin
!4 = !{i32 32, i32 16, i32 0}

; --- Sm.WaveSizePreferredInRange
!0 = !{i32 1, i32 8}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 8}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 64, i32 1, i32 1}, i32 23, !4}} ; error: Sm.WaveSizePreferredInRange
!4 = !{i32 16, i32 32, i32 64}

; --- Sm.WaveSizeNeedsSM66or67
!0 = !{i32 1, i32 8}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 8}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 64, i32 1, i32 1}, i32 11, !4}}
!4 = !{i32 32} ; error: Sm.WaveSizeNeedsSM66or67

; --- Sm.WaveSizeRangeNeedsSM68Plus
!0 = !{i32 1, i32 7}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 7}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 64, i32 1, i32 1}, i32 23, !4}}
!4 = !{i32 32, i32 0, i32 0} ; error: Sm.WaveSizeRangeNeedsSM68Plus

; --- Sm.WaveSizeRangeExpectsThreeParams
!0 = !{i32 1, i32 8}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 8}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 64, i32 1, i32 1}, i32 23, !4}}
!4 = !{i32 16, i32 32, i32 0, i32 0} ; error: Sm.WaveSizeRangeExpectsThreeParams

; --- Sm.WaveSizeExpectsOneParam
!0 = !{i32 1, i32 6}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 6}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 64, i32 1, i32 1}, i32 11, !4}}
!4 = !{i32 16, i32 32} ; error: Sm.WaveSizeExpectsOneParam

; --- Sm.WaveSizeNeedsConstantOperands
!0 = !{i32 1, i32 6}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 6}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 64, i32 1, i32 1}, i32 11, !4}}
!4 = !{!"wide"} ; error: Sm.WaveSizeNeedsConstantOperands Meta.WellFormed

; --- Sm.WaveSizeTagDuplicate
!0 = !{i32 1, i32 6}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 6}
!3 = !{void ()* @main, !"main", null, null, !4}
!4 = !{i32 4, !{i32 64, i32 1, i32 1}, i32 11, !{i32 32}, i32 11, !{i32 64}} ; error: Sm.WaveSizeTagDuplicate

; --- Sm.WaveSizeOnComputeOrNode
!0 = !{i32 1, i32 6}
!1 = !{i32 1, i32 9}
!2 = !{!"vs", i32 6, i32 6}
!3 = !{void ()* @main, !"main", null, null, !4} ; error: Sm.WaveSizeOnComputeOrNode
!4 = !{i32 11, !{i32 32}}
