; The matrices of the preview of shader model 6.10, which DXC 1.9 refuses as a whole.
; test: validate

target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!0 = !{i32 1, i32 10}
!1 = !{i32 1, i32 10}
!2 = !{!"cs", i32 6, i32 10}
!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}
!dx.targetTypes = !{!30, !31, !32, !33, !34}
!30 = !{%dx.types.LinAlgMatrixC9M4N4U0S1 undef, i32 9, i32 4, i32 4, i32 0, i32 1}
!31 = !{%dx.types.LinAlgMatrixC9M4N2U0S1 undef, i32 9, i32 4, i32 2, i32 0, i32 1}
!32 = !{%dx.types.LinAlgMatrixC1M4N4U0S1 undef, i32 1, i32 4, i32 4, i32 0, i32 1}
!33 = !{%dx.types.LinAlgMatrixC9M4N4U0S0 undef, i32 9, i32 4, i32 4, i32 0, i32 0}
!34 = !{%dx.types.LinAlgMatrixC9M8N4U0S2 undef, i32 9, i32 8, i32 4, i32 0, i32 2}

; --- shapes, components and scopes
%dx.types.LinAlgMatrixC9M4N4U0S1 = type { i8* }
%dx.types.LinAlgMatrixC9M4N2U0S1 = type { i8* }
%dx.types.LinAlgMatrixC1M4N4U0S1 = type { i8* }
%dx.types.LinAlgMatrixC9M4N4U0S0 = type { i8* }
%dx.types.LinAlgMatrixC9M8N4U0S2 = type { i8* }
define void @main() {
  %source = call %dx.types.LinAlgMatrixC9M4N4U0S1 @dx.op.linAlgFillMatrix.mC9M4N4U0S1.f32(i32 -2147483636, float 0.0)
  call %dx.types.LinAlgMatrixC9M4N2U0S1 @dx.op.linAlgFillMatrix.mC9M4N2U0S1.f32(i32 -2147483636, float 0.0) ; error: Instr.LinAlgIllegalKDim
  call %dx.types.LinAlgMatrixC1M4N4U0S1 @dx.op.linAlgFillMatrix.mC1M4N4U0S1.f32(i32 -2147483636, float 0.0) ; error: Instr.LinAlgIllegalComponentType
  call %dx.types.LinAlgMatrixC9M4N4U0S0 @dx.op.linAlgCopyConvertMatrix.mC9M4N4U0S0.mC9M4N4U0S1(i32 -2147483635, %dx.types.LinAlgMatrixC9M4N4U0S1 %source, i1 false) ; error: Instr.LinAlgMatrixScopeNotAllowed Instr.LinAlgMatrixScopeMismatch
  call %dx.types.LinAlgMatrixC9M8N4U0S2 @dx.op.linAlgCopyConvertMatrix.mC9M8N4U0S2.mC9M4N4U0S1(i32 -2147483635, %dx.types.LinAlgMatrixC9M4N4U0S1 %source, i1 false) ; error: Instr.LinAlgMatrixScopeMismatch Instr.LinAlgMatrixDimMismatch
  ret void
}
declare %dx.types.LinAlgMatrixC9M4N4U0S1 @dx.op.linAlgFillMatrix.mC9M4N4U0S1.f32(i32, float)
declare %dx.types.LinAlgMatrixC9M4N2U0S1 @dx.op.linAlgFillMatrix.mC9M4N2U0S1.f32(i32, float)
declare %dx.types.LinAlgMatrixC1M4N4U0S1 @dx.op.linAlgFillMatrix.mC1M4N4U0S1.f32(i32, float)
declare %dx.types.LinAlgMatrixC9M4N4U0S0 @dx.op.linAlgCopyConvertMatrix.mC9M4N4U0S0.mC9M4N4U0S1(i32, %dx.types.LinAlgMatrixC9M4N4U0S1, i1)
declare %dx.types.LinAlgMatrixC9M8N4U0S2 @dx.op.linAlgCopyConvertMatrix.mC9M8N4U0S2.mC9M4N4U0S1(i32, %dx.types.LinAlgMatrixC9M4N4U0S1, i1)
