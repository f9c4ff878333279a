; Operations on signatures.
; test: validate

target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!1 = !{i32 1, i32 9}

; --- elements, rows and columns
define void @main() {
  call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 1, i32 undef)
  call float @dx.op.loadInput.f32(i32 4, i32 1, i32 0, i8 0, i32 undef) ; error: Instr.OpConstRange
  call float @dx.op.loadInput.f32(i32 4, i32 0, i32 1, i8 0, i32 undef) ; error: Instr.OperandRange
  call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 3, i32 undef) ; error: Instr.OperandRange
  call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 undef, i32 undef) ; error: Instr.OpConst
  call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 0) ; error: Sm.Operand
  ret void
}
declare float @dx.op.loadInput.f32(i32, i32, i32, i8, i32)
!0 = !{i32 1, i32 0}
!2 = !{!"vs", i32 6, i32 0}
!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", !{!{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 0, i32 1, i8 2, i32 0, i8 0, null}}, null, null}, null, null}

; --- a position without w
define void @main() { ; error: Sm.UndefinedOutput Sm.CompletePosition
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float 1.0)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 1, float 1.0)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 2, float 1.0)
  ret void
}
declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float)
!0 = !{i32 1, i32 0}
!2 = !{!"vs", i32 6, i32 0}
!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", !{null, !{!{i32 0, !"SV_Position", i8 9, i8 3, !{i32 0}, i8 4, i32 1, i8 4, i32 0, i8 0, null}, !{i32 1, !"UNWRITTEN", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 4, i32 1, i8 0, null}}, null}, null, null}

; --- outside of the entry
define internal void @helper() {
  call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 undef) ; error: Instr.SignatureOperationNotInEntry
  ret void
}
define void @main() {
  call void @helper()
  ret void
}
declare float @dx.op.loadInput.f32(i32, i32, i32, i8, i32)
!0 = !{i32 1, i32 0}
!2 = !{!"vs", i32 6, i32 0}
!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", !{!{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 0, i32 1, i8 4, i32 0, i8 0, null}}, null, null}, null, null}

; --- pixel inputs
define void @main() {
  call float @dx.op.evalCentroid.f32(i32 89, i32 0, i32 0, i8 0) ; error: Instr.CannotPullPosition
  call float @dx.op.evalCentroid.f32(i32 89, i32 1, i32 0, i8 0) ; error: Instr.EvalInterpolationMode
  call float @dx.op.attributeAtVertex.f32(i32 137, i32 1, i32 0, i8 0, i8 0)
  call float @dx.op.attributeAtVertex.f32(i32 137, i32 0, i32 0, i8 0, i8 0) ; error: Instr.AttributeAtVertexNoInterpolation
  call i32 @dx.op.coverage.i32(i32 91)
  call i32 @dx.op.innerCoverage.i32(i32 92) ; error: Sm.PSCoverageAndInnerCoverage
  ret void
}
declare float @dx.op.evalCentroid.f32(i32, i32, i32, i8)
declare float @dx.op.attributeAtVertex.f32(i32, i32, i32, i8, i8)
declare i32 @dx.op.coverage.i32(i32)
declare i32 @dx.op.innerCoverage.i32(i32)
!0 = !{i32 1, i32 1}
!2 = !{!"ps", i32 6, i32 1}
!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", !{!{!{i32 0, !"SV_Position", i8 9, i8 3, !{i32 0}, i8 4, i32 1, i8 4, i32 0, i8 0, null}, !{i32 1, !"FLAT", i8 9, i8 0, !{i32 0}, i8 1, i32 1, i8 4, i32 1, i8 0, null}}, null, null}, null, !{i32 0, i64 4195328}}

; --- vertices and streams
define void @main() {
  call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 2)
  call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 3) ; error: Instr.OperandRange
  call void @dx.op.emitStream(i32 97, i8 0)
  call void @dx.op.emitStream(i32 97, i8 1) ; error: Instr.OperandRange
  ret void
}
declare float @dx.op.loadInput.f32(i32, i32, i32, i8, i32)
declare void @dx.op.emitStream(i32, i8)
!0 = !{i32 1, i32 0}
!2 = !{!"gs", i32 6, i32 0}
!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", !{!{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 4, i32 0, i8 0, null}}, null, null}, null, !{i32 1, !{i32 3, i32 1, i32 1, i32 1, i32 1}}}

; --- the two functions of a hull shader
define void @patch() {
  call float @dx.op.loadOutputControlPoint.f32(i32 103, i32 0, i32 0, i8 0, i32 0)
  call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.0)
  call i32 @dx.op.outputControlPointID.i32(i32 107) ; error: Sm.OpcodeInInvalidFunction
  ret void
}
define void @main() {
  call float @dx.op.loadOutputControlPoint.f32(i32 103, i32 0, i32 0, i8 0, i32 0) ; error: Sm.OpcodeInInvalidFunction
  call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.0) ; error: Sm.OpcodeInInvalidFunction
  ret void
}
declare float @dx.op.loadOutputControlPoint.f32(i32, i32, i32, i8, i32)
declare void @dx.op.storePatchConstant.f32(i32, i32, i32, i8, float)
declare i32 @dx.op.outputControlPointID.i32(i32)
!0 = !{i32 1, i32 0}
!2 = !{!"hs", i32 6, i32 0}
!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", !{null, !{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 4, i32 0, i8 0, null}}, !{!{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1}, i8 0, i32 2, i8 1, i32 0, i8 3, null}}}, null, !{i32 3, !{void ()* @patch, i32 1, i32 1, i32 1, i32 1, i32 1, float 64.0}}}

; --- DXC takes a library's exported patch-constant function for an entry
define void @patch() {
  call float @dx.op.loadOutputControlPoint.f32(i32 103, i32 0, i32 0, i8 0, i32 0) ; error: Sm.OpcodeInInvalidFunction
  call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.0)
  ret void
}
define void @main() {
  ret void
}
declare float @dx.op.loadOutputControlPoint.f32(i32, i32, i32, i8, i32)
declare void @dx.op.storePatchConstant.f32(i32, i32, i32, i8, float)
!0 = !{i32 1, i32 3}
!2 = !{!"lib", i32 6, i32 3}
!dx.entryPoints = !{!3, !4}
!3 = !{null, !"", null, null, null}
!4 = !{void ()* @main, !"main", !{null, !{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 4, i32 0, i8 0, null}}, !{!{i32 0, !"SV_TessFactor", i8 9, i8 25, !{i32 0, i32 1}, i8 0, i32 2, i8 1, i32 0, i8 3, null}}}, null, !{i32 8, i32 3, i32 3, !{void ()* @patch, i32 1, i32 1, i32 1, i32 1, i32 1, float 64.0}}}

; --- a quad has two coordinates
define void @main() {
  call float @dx.op.domainLocation.f32(i32 105, i8 1)
  call float @dx.op.domainLocation.f32(i32 105, i8 2) ; error: Sm.DomainLocationIdxOOB
  ret void
}
declare float @dx.op.domainLocation.f32(i32, i8)
!0 = !{i32 1, i32 0}
!2 = !{!"ds", i32 6, i32 0}
!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", null, null, !{i32 2, !{i32 3, i32 4}}}
