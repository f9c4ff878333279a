; Handles from shader model 6.6, and in libraries.
; test: validate

target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%dx.types.Handle = type { i8* }
%dx.types.ResBind = type { i32, i32, i32, i8 }
%dx.types.ResRet.f32 = type { float, float, float, float, i32 }
%dx.types.ResourceProperties = type { i32, i32 }

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!1 = !{i32 1, i32 9}
!dx.resources = !{!10}
!dx.entryPoints = !{!3}

; --- bindings and annotations
%Texture = type { <4 x float> }
define void @main() {
  %bound = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 1 }, i32 0, i1 false)
  call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 1 }, i32 1, i1 false) ; error: Instr.OpConstRange
  call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %bound, %dx.types.ResourceProperties zeroinitializer) ; error: Instr.OpConstRange
  %reordered = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %bound, %dx.types.ResourceProperties { i32 69643, i32 0 })
  call %dx.types.ResRet.f32 @dx.op.bufferLoad.f32(i32 68, %dx.types.Handle %reordered, i32 0, i32 undef) ; error: Instr.ReorderCoherentRequiresSM69
  call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false) ; error: Sm.OpcodeInInvalidFunction
  ret void
}
declare %dx.types.Handle @dx.op.createHandleFromBinding(i32, %dx.types.ResBind, i32, i1)
declare %dx.types.Handle @dx.op.annotateHandle(i32, %dx.types.Handle, %dx.types.ResourceProperties)
declare %dx.types.ResRet.f32 @dx.op.bufferLoad.f32(i32, %dx.types.Handle, i32, i32)
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
!0 = !{i32 1, i32 6}
!2 = !{!"cs", i32 6, i32 6}
!10 = !{null, !12, null, null}
!12 = !{!20}
!20 = !{i32 0, %Texture* undef, !"", i32 0, i32 0, i32 1, i32 11, i1 false, i1 false, i1 false, null}
!3 = !{void ()* @main, !"main", null, !10, !{i32 0, i64 16, i32 4, !{i32 1, i32 1, i32 1}}}

; --- a library's resource is no data
%Texture = type { <4 x float> }
@texture = external constant %Texture
@copy = internal global %Texture zeroinitializer
define void @main() {
  %resource = load %Texture, %Texture* @texture
  call %dx.types.Handle @dx.op.createHandleForLib.Texture(i32 160, %Texture %resource)
  store %Texture %resource, %Texture* @copy ; error: Instr.ResourceUser
  ret void
}
declare %dx.types.Handle @dx.op.createHandleForLib.Texture(i32, %Texture)
!0 = !{i32 1, i32 3}
!2 = !{!"lib", i32 6, i32 3}
!10 = !{!11, null, null, null}
!11 = !{!20}
!20 = !{i32 0, %Texture* @texture, !"", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}
!3 = !{null, !"", null, !10, null}

; --- two resources in one variable
%Texture = type { <4 x float> }
@texture = external constant %Texture ; error: Instr.ResourceMapToSingleEntry
define void @main() {
  %resource = load %Texture, %Texture* @texture
  ret void
}
!0 = !{i32 1, i32 3}
!2 = !{!"lib", i32 6, i32 3}
!10 = !{!11, null, null, null}
!11 = !{!20, !21}
!20 = !{i32 0, %Texture* @texture, !"", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}
!21 = !{i32 1, %Texture* @texture, !"", i32 0, i32 1, i32 1, i32 4, i32 0, !{i32 0, i32 9}}
!3 = !{null, !"", null, !10, null}
