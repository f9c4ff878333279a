; Barriers.
; test: validate

target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!1 = !{i32 1, i32 9}
!dx.entryPoints = !{!3}

; --- classic modes
define void @main() {
  call void @dx.op.barrier(i32 80, i32 9)
  call void @dx.op.barrier(i32 80, i32 6) ; error: Instr.BarrierModeUselessUGroup
  call void @dx.op.barrier(i32 80, i32 1) ; error: Instr.BarrierModeNoMemory
  call void @dx.op.barrier(i32 80, i32 undef) ; error: Instr.OpConst
  ret void
}
declare void @dx.op.barrier(i32, i32)
!0 = !{i32 1, i32 0}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- without a group
; error: Sm.IncompatibleOperation Sm.IncompatibleStage Sm.IncompatibleRequiresGroup
define void @main() {
  call void @dx.op.barrier(i32 80, i32 2)
  call void @dx.op.barrier(i32 80, i32 9) ; error: Instr.BarrierModeForNonCS
  ret void
}
declare void @dx.op.barrier(i32, i32)
!0 = !{i32 1, i32 0}
!2 = !{!"ps", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, null}

; --- flags
; error: Sm.IncompatibleOperation Sm.IncompatibleStage
define void @main() {
  call void @dx.op.barrierByMemoryType(i32 244, i32 15, i32 3)
  call void @dx.op.barrierByMemoryType(i32 244, i32 17, i32 2) ; error: Instr.BarrierFlagInvalid
  call void @dx.op.barrierByMemoryType(i32 244, i32 1, i32 undef) ; error: Instr.BarrierNonConstantFlagArgument
  call void @dx.op.barrierByMemoryType(i32 244, i32 4, i32 2) ; error: Instr.BarrierRequiresNode
  ret void
}
declare void @dx.op.barrierByMemoryType(i32, i32, i32)
!0 = !{i32 1, i32 8}
!2 = !{!"cs", i32 6, i32 8}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}
