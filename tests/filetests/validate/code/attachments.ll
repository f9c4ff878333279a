; Metadata on instructions.
; test: validate

target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!dx.entryPoints = !{!3}

; --- kinds
define void @main() {
  %cell = alloca [2 x i32]
  add i32 1, 2, !mine !30 ; error: Meta.Used
  getelementptr [2 x i32], [2 x i32]* %cell, i32 0, i32 0, !dx.nonuniform !30 ; error: Meta.Used
  ret void
}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}
!30 = !{i32 1}

; --- precise
define void @main() {
  fadd float 1.0, 2.0, !dx.precise !30
  fadd half 0xH0000, 0xH0000, !dx.precise !30 ; error: Instr.MinPrecisionNotPrecise
  fadd float 1.0, 2.0, !dx.precise !31 ; error: Meta.ValueRange
  ret void
}
!3 = !{void ()* @main, !"main", null, null, !{i32 0, i64 32, i32 4, !{i32 1, i32 1, i32 1}}}
!30 = !{i32 1}
!31 = !{i32 2}

; --- hints
define void @main() {
  add i32 1, 2, !dx.controlflow.hints !30 ; error: Meta.ControlFlowHintNotOnControlFlow
  br label %both, !dx.controlflow.hints !30
both:
  br label %forced, !dx.controlflow.hints !31 ; error: Meta.BranchFlatten
forced:
  br label %unknown, !dx.controlflow.hints !32 ; error: Meta.ForceCaseOnSwitch
unknown:
  br label %done, !dx.controlflow.hints !33 ; error: Meta.InvalidControlFlowHint
done:
  ret void
}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}
!30 = distinct !{!30, !"dx.controlflow.hints", i32 1}
!31 = distinct !{!31, !"dx.controlflow.hints", i32 1, i32 2}
!32 = distinct !{!32, !"dx.controlflow.hints", i32 5}
!33 = distinct !{!33, !"dx.controlflow.hints", i32 3}

; --- loops and aliasing
define void @main() {
  %cell = alloca i32
  load i32, i32* %cell, !tbaa !{!32, !32, i64 0}
  load i32, i32* %cell, !tbaa !{!32, !32, i64 4} ; error: Meta.WellFormed
  br label %next, !llvm.loop !30
next:
  br label %done, !llvm.loop !31 ; error: Meta.WellFormed
done:
  ret void
}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}
!30 = distinct !{!30, !{!"llvm.loop.unroll.count", i32 2}}
!31 = distinct !{!31, !{!"llvm.loop.vectorize.enable", i1 true}}
!32 = !{!"int", !{!"root"}, i64 0}
