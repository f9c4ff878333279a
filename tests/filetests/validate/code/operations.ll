; Opcodes, their functions, and the stages that have them.
; test: validate

target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!1 = !{i32 1, i32 9}
!dx.entryPoints = !{!3}

; --- opcodes
define void @main() {
  %thread = call i32 @dx.op.threadId.i32(i32 93, i32 0)
  call float @dx.op.unary.f32(i32 %thread, float 1.0) ; error: Instr.OpConst
  call float @dx.op.unary.f32(i32 5000, float 1.0) ; error: Instr.IllegalDXILOpCode
  call float @dx.op.unary.f32(i32 13, float 1.0)
  ret void
}
declare i32 @dx.op.threadId.i32(i32, i32)
declare float @dx.op.unary.f32(i32, float)
!0 = !{i32 1, i32 0}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- a reserved opcode
define void @main() {
  call void @dx.op.barrier(i32 226, i32 9) ; error: Instr.IllegalDXILOpFunction
  ret void
}
declare void @dx.op.barrier(i32, i32)
!0 = !{i32 1, i32 0}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- an experimental opcode
; error: Sm.IncompatibleOperation Sm.IncompatibleShaderModel
define void @main() {
  call void @dx.op.nop(i32 -2147483648) ; error: Instr.ExpDXILOpCodeRequiresExpSM
  ret void
}
declare void @dx.op.nop(i32)
!0 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 9}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- another operation's function
define void @main() {
  call float @dx.op.binary.f32(i32 35, float 1.0, float 2.0)
  call float @dx.op.unary.f32(i32 35, float 1.0) ; error: Instr.IllegalDXILOpFunction Instr.CallOload
  call float @dx.op.unary.f32(i32 13, float 1.0)
  ret void
}
declare float @dx.op.binary.f32(i32, float, float)
declare float @dx.op.unary.f32(i32, float)
!0 = !{i32 1, i32 0}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- a sine of an integer
define void @main() {
  call i32 @dx.op.unary.i32(i32 13, i32 1) ; error: Instr.Oload
  ret void
}
declare i32 @dx.op.unary.i32(i32, i32)
!0 = !{i32 1, i32 0}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- stages and shader models
; error: Sm.IncompatibleOperation Sm.IncompatibleStage Sm.IncompatibleShaderModel
define void @main() {
  call void @dx.op.discard(i32 82, i1 true) ; error: Sm.Opcode
  call i32 @dx.op.dot4AddPacked.i32(i32 163, i32 0, i32 0, i32 0) ; error: Sm.Opcode
  call i1 @dx.op.isSpecialFloat.f16(i32 8, half 0xH0000) ; error: Sm.IsSpecialFloat
  ret void
}
declare void @dx.op.discard(i32, i1)
declare i32 @dx.op.dot4AddPacked.i32(i32, i32, i32, i32)
declare i1 @dx.op.isSpecialFloat.f16(i32, half)
!0 = !{i32 1, i32 0}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 0, i64 32, i32 4, !{i32 1, i32 1, i32 1}}}

; --- derivatives in compute shaders
; error: Sm.IncompatibleOperation Sm.IncompatibleDerivInComputeShaderModel Sm.IncompatibleShaderModel
define void @main() {
  call float @dx.op.unary.f32(i32 83, float 1.0) ; error: Sm.OpcodeInInvalidFunction
  ret void
}
declare float @dx.op.unary.f32(i32, float)
!0 = !{i32 1, i32 5}
!2 = !{!"cs", i32 6, i32 5}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 4, i32 1, i32 1}}}

; --- infinities
define void @main() {
  call float @dx.op.unary.f32(i32 15, float 0x7FF0000000000000) ; error: Instr.NoIndefiniteAcos
  call float @dx.op.unary.f32(i32 16, float 0x7FF0000000000000) ; error: Instr.NoIndefiniteAsin
  call float @dx.op.unary.f32(i32 23, float 0x7FF0000000000000) ; error: Instr.NoIndefiniteLog
  call float @dx.op.unary.f32(i32 85, float 0x7FF0000000000000) ; error: Instr.NoIndefiniteDsxy
  call float @dx.op.unary.f32(i32 13, float 0x7FF0000000000000)
  ret void
}
declare float @dx.op.unary.f32(i32, float)
!0 = !{i32 1, i32 0}
!2 = !{!"ps", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, null}
