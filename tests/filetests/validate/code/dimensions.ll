; DXC knows its own structs by name, so one can have more fields than it should.
; test: validate

target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%dx.types.Handle = type { i8* }

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 0}
!dx.resources = !{!10}
!10 = !{!11, null, null, null}
!11 = !{!20}
!20 = !{i32 0, %Texture* undef, !"", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}
!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", null, !10, null}

; --- a sixth field
%Texture = type { <4 x float> }
%dx.types.Dimensions = type { i32, i32, i32, i32, i32, i32 }
define void @main() {
  %flat = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
  %size = call %dx.types.Dimensions @dx.op.getDimensions(i32 72, %dx.types.Handle %flat, i32 0)
  extractvalue %dx.types.Dimensions %size, 5 ; error: Instr.DxilStructUserOutOfBound
  ret void
}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.Dimensions @dx.op.getDimensions(i32, %dx.types.Handle, i32)
