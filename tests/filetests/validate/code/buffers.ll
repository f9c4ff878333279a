; Operations on buffers, and the making of their handles.
; test: validate

target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%dx.types.CBufRet.f32 = type { float, float, float, float }
%dx.types.Handle = type { i8* }
%dx.types.ResRet.f32 = type { float, float, float, float, i32 }
%dx.types.ResRet.f64 = type { double, double, double, double, i32 }
%dx.types.ResRet.i32 = type { i32, i32, i32, i32, i32 }

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!0 = !{i32 1, i32 2}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 2}
!dx.resources = !{!10}
!10 = !{!11, !12, !13, null}
!11 = !{!20}
!20 = !{i32 0, %Texture* undef, !"", i32 0, i32 0, i32 1, i32 12, i32 0, !{i32 1, i32 16}}
!12 = !{!21, !22, !23}
!21 = !{i32 0, %Texture* undef, !"", i32 0, i32 0, i32 1, i32 11, i1 false, i1 false, i1 false, null}
!22 = !{i32 1, %Texture* undef, !"", i32 0, i32 1, i32 1, i32 12, i1 false, i1 true, i1 false, !{i32 1, i32 16}}
!23 = !{i32 2, %Texture* undef, !"", i32 0, i32 2, i32 1, i32 10, i1 false, i1 false, i1 false, !{i32 0, i32 9}}
!13 = !{!24}
!24 = !{i32 0, %Texture* undef, !"", i32 0, i32 0, i32 1, i32 32, null}
!dx.entryPoints = !{!3}

; --- addresses
%Texture = type { <4 x float> }
define void @main() {
  %structured = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
  %raw = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
  %typed = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 2, i32 2, i1 false)
  %constants = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 2, i32 0, i32 0, i1 false)
  %thread = call i32 @dx.op.threadId.i32(i32 93, i32 0)
  call %dx.types.ResRet.f32 @dx.op.bufferLoad.f32(i32 68, %dx.types.Handle %raw, i32 0, i32 undef)
  call %dx.types.ResRet.f32 @dx.op.bufferLoad.f32(i32 68, %dx.types.Handle %raw, i32 0, i32 0) ; error: Instr.CoordinateCountForRawTypedBuf
  call %dx.types.ResRet.f32 @dx.op.bufferLoad.f32(i32 68, %dx.types.Handle %structured, i32 0, i32 undef) ; error: Instr.CoordinateCountForStructBuf
  call %dx.types.ResRet.f32 @dx.op.bufferLoad.f32(i32 68, %dx.types.Handle %constants, i32 0, i32 undef) ; error: Instr.ResourceClassForLoad Instr.ResourceKindForBufferLoadStore
  call %dx.types.ResRet.f32 @dx.op.rawBufferLoad.f32(i32 139, %dx.types.Handle %typed, i32 0, i32 undef, i8 1, i32 4) ; error: Instr.ResourceKindForBufferLoadStore
  call %dx.types.ResRet.f32 @dx.op.rawBufferLoad.f32(i32 139, %dx.types.Handle %raw, i32 0, i32 undef, i8 1, i32 %thread) ; error: Instr.ConstAlignForRawBuf
  call %dx.types.ResRet.f64 @dx.op.rawBufferLoad.f64(i32 139, %dx.types.Handle %raw, i32 0, i32 undef, i8 1, i32 8) ; error: Sm.64bitRawBufferLoadStore
  ret void
}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare i32 @dx.op.threadId.i32(i32, i32)
declare %dx.types.ResRet.f32 @dx.op.bufferLoad.f32(i32, %dx.types.Handle, i32, i32)
declare %dx.types.ResRet.f32 @dx.op.rawBufferLoad.f32(i32, %dx.types.Handle, i32, i32, i8, i32)
declare %dx.types.ResRet.f64 @dx.op.rawBufferLoad.f64(i32, %dx.types.Handle, i32, i32, i8, i32)
!3 = !{void ()* @main, !"main", null, !10, !{i32 0, i64 16, i32 4, !{i32 1, i32 1, i32 1}}}

; --- masks
%Texture = type { <4 x float> }
define void @main() {
  %raw = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
  call void @dx.op.bufferStore.f32(i32 69, %dx.types.Handle %raw, i32 0, i32 undef, float 0.0, float 0.0, float undef, float undef, i8 3)
  call void @dx.op.bufferStore.f32(i32 69, %dx.types.Handle %raw, i32 0, i32 undef, float 0.0, float undef, float 0.0, float undef, i8 5) ; error: Instr.WriteMaskGapForUAV
  call void @dx.op.bufferStore.f32(i32 69, %dx.types.Handle %raw, i32 0, i32 undef, float 0.0, float undef, float undef, float undef, i8 3) ; error: Instr.UndefinedValueForUAVStore
  call void @dx.op.bufferStore.f32(i32 69, %dx.types.Handle %raw, i32 0, i32 undef, float 0.0, float 0.0, float undef, float undef, i8 1) ; error: Instr.WriteMaskMatchValueForUAVStore
  call void @dx.op.bufferStore.f32(i32 69, %dx.types.Handle %raw, i32 0, i32 undef, float 0.0, float undef, float undef, float undef, i8 undef) ; error: Instr.OpConst
  ret void
}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare void @dx.op.bufferStore.f32(i32, %dx.types.Handle, i32, i32, float, float, float, float, i8)
!3 = !{void ()* @main, !"main", null, !10, !{i32 0, i64 16, i32 4, !{i32 1, i32 1, i32 1}}}

; --- constant buffers
%Texture = type { <4 x float> }
define void @main() {
  %raw = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
  %constants = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 2, i32 0, i32 0, i1 false)
  call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %constants, i32 1)
  call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %constants, i32 2) ; error: Instr.CBufferOutOfBound
  call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %raw, i32 0) ; error: Instr.CBufferClassForCBufferHandle
  ret void
}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32, %dx.types.Handle, i32)
!3 = !{void ()* @main, !"main", null, !10, !{i32 0, i64 16, i32 4, !{i32 1, i32 1, i32 1}}}

; --- counters
%Texture = type { <4 x float> }
define void @main() {
  %structured = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
  %raw = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
  %counted = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 1, i32 1, i1 false)
  call i32 @dx.op.bufferUpdateCounter(i32 70, %dx.types.Handle %counted, i8 1)
  call i32 @dx.op.bufferUpdateCounter(i32 70, %dx.types.Handle %counted, i8 -1) ; error: Instr.OnlyOneAllocConsume
  call i32 @dx.op.bufferUpdateCounter(i32 70, %dx.types.Handle %structured, i8 1) ; error: Instr.BufferUpdateCounterOnUAV Instr.BufferUpdateCounterOnResHasCounter
  call i32 @dx.op.bufferUpdateCounter(i32 70, %dx.types.Handle %raw, i8 1) ; error: Sm.CounterOnlyOnStructBuf Instr.BufferUpdateCounterOnResHasCounter
  ret void
}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare i32 @dx.op.bufferUpdateCounter(i32, %dx.types.Handle, i8)
!3 = !{void ()* @main, !"main", null, !10, !{i32 0, i64 16, i32 4, !{i32 1, i32 1, i32 1}}}

; --- atomics and status
%Texture = type { <4 x float> }
; error: Sm.IncompatibleOperation Sm.IncompatibleShaderModel
define void @main() {
  %structured = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
  %raw = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
  call i32 @dx.op.atomicBinOp.i32(i32 78, %dx.types.Handle %structured, i32 0, i32 0, i32 0, i32 undef, i32 1) ; error: Instr.AtomicIntrinNonUAV
  call i64 @dx.op.atomicBinOp.i64(i32 78, %dx.types.Handle %raw, i32 0, i32 0, i32 undef, i32 undef, i64 1) ; error: Sm.OpcodeInInvalidFunction
  %loaded = call %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(i32 68, %dx.types.Handle %raw, i32 0, i32 undef)
  %data = extractvalue %dx.types.ResRet.i32 %loaded, 0
  %status = extractvalue %dx.types.ResRet.i32 %loaded, 4
  call i1 @dx.op.checkAccessFullyMapped.i32(i32 71, i32 %status)
  call i1 @dx.op.checkAccessFullyMapped.i32(i32 71, i32 %data) ; error: Instr.CheckAccessFullyMapped
  ret void
}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare i32 @dx.op.atomicBinOp.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32)
declare i64 @dx.op.atomicBinOp.i64(i32, %dx.types.Handle, i32, i32, i32, i32, i64)
declare %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(i32, %dx.types.Handle, i32, i32)
declare i1 @dx.op.checkAccessFullyMapped.i32(i32, i32)
!3 = !{void ()* @main, !"main", null, !10, !{i32 0, i64 4296019984, i32 4, !{i32 1, i32 1, i32 1}}}

; --- a class that does not exist
%Texture = type { <4 x float> }
define void @main() {
  call %dx.types.Handle @dx.op.createHandle(i32 57, i8 4, i32 0, i32 0, i1 false) ; error: Instr.OpConstRange
  ret void
}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
!3 = !{void ()* @main, !"main", null, !10, !{i32 0, i64 16, i32 4, !{i32 1, i32 1, i32 1}}}

; --- handles
%Texture = type { <4 x float> }
define void @main() {
  %raw = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
  %thread = call i32 @dx.op.threadId.i32(i32 93, i32 0)
  call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 1, i1 false) ; error: Instr.OpConstRange
  call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 %thread, i1 false) ; error: Instr.OpConstRange
  %either = select i1 true, %dx.types.Handle %raw, %dx.types.Handle %raw
  call i32 @dx.op.atomicBinOp.i32(i32 78, %dx.types.Handle %either, i32 0, i32 0, i32 undef, i32 undef, i32 1) ; error: Instr.HandleNotFromCreateHandle Instr.AtomicIntrinNonUAV
  ret void
}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare i32 @dx.op.threadId.i32(i32, i32)
declare i32 @dx.op.atomicBinOp.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32)
!3 = !{void ()* @main, !"main", null, !10, !{i32 0, i64 16, i32 4, !{i32 1, i32 1, i32 1}}}
