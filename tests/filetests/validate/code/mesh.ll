; The calls of mesh and amplification shaders.
; test: validate

target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!0 = !{i32 1, i32 5}
!1 = !{i32 1, i32 9}
!dx.entryPoints = !{!3}

; --- no counts
define void @main() {
  call void @dx.op.emitIndices(i32 169, i32 0, i32 0, i32 1, i32 2) ; error: Instr.MissingSetMeshOutputCounts
  ret void
}
declare void @dx.op.emitIndices(i32, i32, i32, i32, i32)
!2 = !{!"ms", i32 6, i32 5}
!3 = !{void ()* @main, !"main", null, null, !{i32 9, !{!{i32 1, i32 1, i32 1}, i32 3, i32 1, i32 2, i32 0}}}

; --- counts and payload twice
%Payload = type { [2 x i32] }
define void @main() {
  call void @dx.op.setMeshOutputCounts(i32 168, i32 3, i32 1)
  call void @dx.op.setMeshOutputCounts(i32 168, i32 3, i32 1) ; error: Instr.MultipleSetMeshOutputCounts
  call %Payload* @dx.op.getMeshPayload.Payload(i32 170)
  call %Payload* @dx.op.getMeshPayload.Payload(i32 170) ; error: Instr.MultipleGetMeshPayload
  ret void
}
declare void @dx.op.setMeshOutputCounts(i32, i32, i32)
declare %Payload* @dx.op.getMeshPayload.Payload(i32)
!2 = !{!"ms", i32 6, i32 5}
!3 = !{void ()* @main, !"main", null, null, !{i32 9, !{!{i32 1, i32 1, i32 1}, i32 3, i32 1, i32 2, i32 8}}}

; --- counts on one path
define void @main() {
  br i1 true, label %set, label %done
set:
  call void @dx.op.setMeshOutputCounts(i32 168, i32 3, i32 1)
  br label %done
done:
  call void @dx.op.emitIndices(i32 169, i32 0, i32 0, i32 1, i32 2) ; error: Instr.NonDominatingSetMeshOutputCounts
  ret void
}
declare void @dx.op.setMeshOutputCounts(i32, i32, i32)
declare void @dx.op.emitIndices(i32, i32, i32, i32, i32)
!2 = !{!"ms", i32 6, i32 5}
!3 = !{void ()* @main, !"main", null, null, !{i32 9, !{!{i32 1, i32 1, i32 1}, i32 3, i32 1, i32 2, i32 0}}}

; --- a payload above its declared size
%Payload = type { [2 x i32] }
define void @main() {
  call %Payload* @dx.op.getMeshPayload.Payload(i32 170) ; error: Sm.MeshShaderPayloadSizeDeclared
  ret void
}
declare %Payload* @dx.op.getMeshPayload.Payload(i32)
!2 = !{!"ms", i32 6, i32 5}
!3 = !{void ()* @main, !"main", null, null, !{i32 9, !{!{i32 1, i32 1, i32 1}, i32 3, i32 1, i32 2, i32 4}}}

; --- a declared size above the limit
%Payload = type { [2 x i32] }
define void @main() {
  call %Payload* @dx.op.getMeshPayload.Payload(i32 170) ; error: Sm.MeshShaderPayloadSize
  ret void
}
declare %Payload* @dx.op.getMeshPayload.Payload(i32)
!2 = !{!"ms", i32 6, i32 5}
!3 = !{void ()* @main, !"main", null, null, !{i32 9, !{!{i32 1, i32 1, i32 1}, i32 3, i32 1, i32 2, i32 16388}}}

; --- no dispatch
define void @main() { ; error: Instr.NotOnceDispatchMesh
  ret void
}
!2 = !{!"as", i32 6, i32 5}
!3 = !{void ()* @main, !"main", null, null, !{i32 10, !{!{i32 1, i32 1, i32 1}, i32 8}}}

; --- two dispatches
%Payload = type { [2 x i32] }
define void @main() {
  %payload = alloca %Payload
  call void @dx.op.dispatchMesh.Payload(i32 173, i32 1, i32 1, i32 1, %Payload* %payload)
  call void @dx.op.dispatchMesh.Payload(i32 173, i32 1, i32 1, i32 1, %Payload* %payload) ; error: Instr.NotOnceDispatchMesh
  ret void
}
declare void @dx.op.dispatchMesh.Payload(i32, i32, i32, i32, %Payload*)
!2 = !{!"as", i32 6, i32 5}
!3 = !{void ()* @main, !"main", null, null, !{i32 10, !{!{i32 1, i32 1, i32 1}, i32 8}}}

; --- a dispatch on one path
%Payload = type { [2 x i32] }
define void @main() {
  %payload = alloca %Payload
  br i1 true, label %send, label %done
send:
  call void @dx.op.dispatchMesh.Payload(i32 173, i32 1, i32 1, i32 1, %Payload* %payload) ; error: Instr.NonDominatingDispatchMesh
  br label %done
done:
  ret void
}
declare void @dx.op.dispatchMesh.Payload(i32, i32, i32, i32, %Payload*)
!2 = !{!"as", i32 6, i32 5}
!3 = !{void ()* @main, !"main", null, null, !{i32 10, !{!{i32 1, i32 1, i32 1}, i32 8}}}

; --- a dispatch with no declared payload
%Payload = type { [2 x i32] }
define void @main() {
  %payload = alloca %Payload
  call void @dx.op.dispatchMesh.Payload(i32 173, i32 1, i32 1, i32 1, %Payload* %payload) ; error: Sm.AmplificationShaderPayloadSizeDeclared
  ret void
}
declare void @dx.op.dispatchMesh.Payload(i32, i32, i32, i32, %Payload*)
!2 = !{!"as", i32 6, i32 5}
!3 = !{void ()* @main, !"main", null, null, !{i32 10, !{!{i32 1, i32 1, i32 1}, i32 0}}}

; --- a dispatch with too large a payload
%Payload = type { [4097 x i32] }
define void @main() {
  %payload = alloca %Payload
  call void @dx.op.dispatchMesh.Payload(i32 173, i32 1, i32 1, i32 1, %Payload* %payload) ; error: Sm.AmplificationShaderPayloadSize
  ret void
}
declare void @dx.op.dispatchMesh.Payload(i32, i32, i32, i32, %Payload*)
!2 = !{!"as", i32 6, i32 5}
!3 = !{void ()* @main, !"main", null, null, !{i32 10, !{!{i32 1, i32 1, i32 1}, i32 8}}}
