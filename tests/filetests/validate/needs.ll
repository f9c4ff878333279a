; What the code needs, against what the module and its entries provide.
; test: validate
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"
!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}

; --- Meta.FlagsUsage, a flag too many
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"vs", i32 6, i32 0}
!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", null, null, !{i32 0, i64 4}} ; error: Meta.FlagsUsage

; --- Meta.FlagsUsage, a flag too few
define void @main() {
  %sum = fadd double 1.0, 2.0
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"vs", i32 6, i32 0}
!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", null, null, null} ; error: Meta.FlagsUsage

; --- valid, derivatives in quads
define void @main() {
  %slope = call float @dx.op.unary.f32(i32 83, float 1.0)
  ret void
}
declare float @dx.op.unary.f32(i32, float) nounwind readnone
!0 = !{i32 1, i32 6}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 6}
!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 2, i32 2, i32 1}}}

; --- Sm.IncompatibleStage
define void @main() { ; error: Sm.IncompatibleOperation
  %slope = call float @dx.op.unary.f32(i32 83, float 1.0) ; error: Sm.Opcode Sm.IncompatibleStage
  ret void
}
declare float @dx.op.unary.f32(i32, float) nounwind readnone
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"vs", i32 6, i32 0}
!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", null, null, null}

; --- Sm.IncompatibleCallInEntry
define void @main() { ; error: Sm.IncompatibleCallInEntry
  call void @helper()
  ret void
}
define void @helper() {
  %slope = call float @dx.op.unary.f32(i32 83, float 1.0) ; error: Sm.IncompatibleStage
  ret void
}
declare float @dx.op.unary.f32(i32, float) nounwind readnone
!0 = !{i32 1, i32 3}
!1 = !{i32 1, i32 9}
!2 = !{!"lib", i32 6, i32 3}
!dx.entryPoints = !{!3, !4}
!3 = !{null, !"", null, null, null}
!4 = !{void ()* @main, !"main", null, null, !{i32 8, i32 1}}

; --- Sm.IncompatibleShaderModel
define void @main() { ; error: Sm.IncompatibleShaderModel Sm.IncompatibleOperation
  ret void
}
!0 = !{i32 1, i32 2}
!1 = !{i32 1, i32 9}
!2 = !{!"lib", i32 6, i32 2}
!dx.entryPoints = !{!3, !4}
!3 = !{null, !"", null, null, null}
!4 = !{void ()* @main, !"main", null, null, !{i32 8, i32 7}}

; --- Sm.IncompatibleThreadGroupDim
define void @main() { ; error: Sm.IncompatibleOperation
  %slope = call float @dx.op.unary.f32(i32 83, float 1.0) ; error: Sm.IncompatibleThreadGroupDim
  ret void
}
declare float @dx.op.unary.f32(i32, float) nounwind readnone
!0 = !{i32 1, i32 6}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 6}
!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 2, i32 3, i32 1}}}

; --- Sm.IncompatibleDerivInComputeShaderModel
define void @main() { ; error: Sm.IncompatibleShaderModel Sm.IncompatibleOperation
  %slope = call float @dx.op.unary.f32(i32 83, float 1.0) ; error: Sm.OpcodeInInvalidFunction Sm.IncompatibleDerivInComputeShaderModel
  ret void
}
declare float @dx.op.unary.f32(i32, float) nounwind readnone
!0 = !{i32 1, i32 5}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 5}
!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 4, i32 1, i32 1}}}

; --- Sm.IncompatibleDerivLaunch
define void @main() { ; error: Sm.IncompatibleOperation
  %slope = call float @dx.op.unary.f32(i32 83, float 1.0) ; error: Sm.IncompatibleDerivLaunch Sm.IncompatibleThreadGroupDim
  ret void
}
declare float @dx.op.unary.f32(i32, float) nounwind readnone
!0 = !{i32 1, i32 8}
!1 = !{i32 1, i32 9}
!2 = !{!"lib", i32 6, i32 8}
!dx.entryPoints = !{!3, !4}
!3 = !{null, !"", null, null, null}
!4 = !{void ()* @main, !"main", null, null, !{i32 8, i32 15, i32 13, i32 3, i32 15, !{!"main", i32 0}, i32 16, i32 -1, i32 4, !{i32 1, i32 1, i32 1}}}

; --- Sm.IncompatibleRequiresGroup
define void @main() { ; error: Sm.IncompatibleOperation
  call void @dx.op.barrier(i32 80, i32 9) ; error: Sm.IncompatibleRequiresGroup
  ret void
}
declare void @dx.op.barrier(i32, i32) noduplicate nounwind
!0 = !{i32 1, i32 8}
!1 = !{i32 1, i32 9}
!2 = !{!"lib", i32 6, i32 8}
!dx.entryPoints = !{!3, !4}
!3 = !{null, !"", null, null, null}
!4 = !{void ()* @main, !"main", null, null, !{i32 8, i32 15, i32 13, i32 3, i32 15, !{!"main", i32 0}, i32 16, i32 -1, i32 4, !{i32 1, i32 1, i32 1}}}

; --- valid, all of group-shared memory
@shared = addrspace(3) global [8192 x i32] undef
define void @main() {
  store i32 1, i32 addrspace(3)* getelementptr ([8192 x i32], [8192 x i32] addrspace(3)* @shared, i32 0, i32 0)
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- Sm.MaxTGSMSizeOnEntry
@shared = addrspace(3) global [8193 x i32] undef
define void @main() {
  store i32 1, i32 addrspace(3)* getelementptr ([8193 x i32], [8193 x i32] addrspace(3)* @shared, i32 0, i32 0)
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 0}
!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}} ; error: Sm.MaxTGSMSizeOnEntry

; --- Sm.ExplicitTGSMSizeOnEntry
@shared = addrspace(3) global [64 x i32] undef
define void @main() {
  store i32 1, i32 addrspace(3)* getelementptr ([64 x i32], [64 x i32] addrspace(3)* @shared, i32 0, i32 0)
  ret void
}
!0 = !{i32 1, i32 10}
!1 = !{i32 1, i32 10}
!2 = !{!"cs", i32 6, i32 10}
!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}, i32 24, i32 128}} ; error: Sm.ExplicitTGSMSizeOnEntry

; --- Sm.TGSMUnsupported
@shared = addrspace(3) global [1 x i32] undef
define void @main() { ; error: Sm.IncompatibleRequiresGroup Sm.IncompatibleOperation
  store i32 1, i32 addrspace(3)* getelementptr ([1 x i32], [1 x i32] addrspace(3)* @shared, i32 0, i32 0)
  ret void
}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"vs", i32 6, i32 0}
!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", null, null, null} ; error: Sm.TGSMUnsupported

; --- valid, a payload of three floats
%Payload = type { <3 x float> }
define void @main(%Payload* noalias %payload) {
  ret void
}
!0 = !{i32 1, i32 3}
!1 = !{i32 1, i32 9}
!2 = !{!"lib", i32 6, i32 3}
!dx.entryPoints = !{!3, !4}
!3 = !{null, !"", null, null, null}
!4 = !{void (%Payload*)* @main, !"main", null, null, !{i32 8, i32 11, i32 6, i32 12}}

; --- Sm.RayShaderPayloadSize
%Payload = type { <3 x float> }
define void @main(%Payload* noalias %payload) {
  ret void
}
!0 = !{i32 1, i32 3}
!1 = !{i32 1, i32 9}
!2 = !{!"lib", i32 6, i32 3}
!dx.entryPoints = !{!3, !4}
!3 = !{null, !"", null, null, null}
!4 = !{void (%Payload*)* @main, !"main", null, null, !{i32 8, i32 11, i32 6, i32 8}} ; error: Sm.RayShaderPayloadSize

; --- Sm.RayShaderSignatures
define void @main() {
  ret void
}
!0 = !{i32 1, i32 3}
!1 = !{i32 1, i32 9}
!2 = !{!"lib", i32 6, i32 3}
!dx.entryPoints = !{!3, !4}
!3 = !{null, !"", null, null, null}
!4 = !{void ()* @main, !"main", !{!{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 2, i32 1, i8 1, i32 0, i8 0, null}}, null, null}, null, !{i32 8, i32 7}} ; error: Sm.RayShaderSignatures
