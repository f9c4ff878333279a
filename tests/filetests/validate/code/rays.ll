; Ray queries and hit objects.
; test: validate

target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%dx.types.Handle = type { i8* }
%dx.types.HitObject = type { i8* }
%dx.types.ResourceProperties = type { i32, i32 }

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!0 = !{i32 1, i32 9}
!1 = !{i32 1, i32 9}
!2 = !{!"lib", i32 6, i32 9}
!dx.entryPoints = !{!3}

; --- the flags of queries
define void @main(i32 %flags) {
  call i32 @dx.op.allocateRayQuery(i32 178, i32 %flags) ; error: Decl.AllocateRayQueryFlagsAreConst
  call i32 @dx.op.allocateRayQuery2(i32 258, i32 0, i32 %flags) ; error: Decl.AllocateRayQuery2FlagsAreConst
  call i32 @dx.op.allocateRayQuery2(i32 258, i32 1024, i32 1)
  call i32 @dx.op.allocateRayQuery2(i32 258, i32 1024, i32 0) ; error: Decl.AllowOpacityMicromapsExpectedGivenForceOMM2State
  ret void
}
declare i32 @dx.op.allocateRayQuery(i32, i32)
declare i32 @dx.op.allocateRayQuery2(i32, i32, i32)
!3 = !{null, !"", null, null, !{i32 0, i64 33554432}}

; --- hit objects
define void @main() {
  %hit = call %dx.types.HitObject @dx.op.hitObject_MakeNop(i32 266)
  call i1 @dx.op.hitObject_StateScalar.i1(i32 269, %dx.types.HitObject undef) ; error: Instr.UndefHitObject
  call float @dx.op.hitObject_StateVector.f32(i32 275, %dx.types.HitObject %hit, i32 3) ; error: Instr.OperandRange
  call float @dx.op.hitObject_StateMatrix.f32(i32 279, %dx.types.HitObject %hit, i32 0, i32 undef) ; error: Instr.OpConst
  call i32 @dx.op.hitObject_LoadLocalRootTableConstant(i32 288, %dx.types.HitObject %hit, i32 6) ; error: Instr.ParamMultiple
  call %dx.types.HitObject @dx.op.hitObject_SetShaderTableIndex(i32 287, %dx.types.HitObject %hit, i32 undef) ; error: Instr.NoReadingUninitialized
  call void @dx.op.maybeReorderThread(i32 268, %dx.types.HitObject %hit, i32 undef, i32 0)
  call void @dx.op.maybeReorderThread(i32 268, %dx.types.HitObject %hit, i32 undef, i32 1) ; error: Instr.MayReorderThreadUndefCoherenceHintParam
  ret void
}
declare %dx.types.HitObject @dx.op.hitObject_MakeNop(i32)
declare i1 @dx.op.hitObject_StateScalar.i1(i32, %dx.types.HitObject)
declare float @dx.op.hitObject_StateVector.f32(i32, %dx.types.HitObject, i32)
declare float @dx.op.hitObject_StateMatrix.f32(i32, %dx.types.HitObject, i32, i32)
declare i32 @dx.op.hitObject_LoadLocalRootTableConstant(i32, %dx.types.HitObject, i32)
declare %dx.types.HitObject @dx.op.hitObject_SetShaderTableIndex(i32, %dx.types.HitObject, i32)
declare void @dx.op.maybeReorderThread(i32, %dx.types.HitObject, i32, i32)
!3 = !{null, !"", null, null, null}

; --- a ray through a buffer
%Payload = type { [2 x i32] }
define void @main() {
  %payload = alloca %Payload
  %heap = call %dx.types.Handle @dx.op.createHandleFromHeap(i32 218, i32 0, i1 false, i1 false)
  %buffer = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %heap, %dx.types.ResourceProperties { i32 11, i32 0 })
  call %dx.types.HitObject @dx.op.hitObject_TraceRay.Payload(i32 262, %dx.types.Handle %buffer, i32 0, i32 0, i32 0, i32 0, i32 0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 1.0, float 1.0, %Payload* %payload) ; error: Instr.ResourceKindForTraceRay
  ret void
}
declare %dx.types.Handle @dx.op.createHandleFromHeap(i32, i32, i1, i1)
declare %dx.types.Handle @dx.op.annotateHandle(i32, %dx.types.Handle, %dx.types.ResourceProperties)
declare %dx.types.HitObject @dx.op.hitObject_TraceRay.Payload(i32, %dx.types.Handle, i32, i32, i32, i32, i32, float, float, float, float, float, float, float, float, %Payload*)
!3 = !{null, !"", null, null, !{i32 0, i64 1073741824}}
