; Operations on textures.
; test: validate

target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%dx.types.Dimensions = type { i32, i32, i32, i32 }
%dx.types.Handle = type { i8* }
%dx.types.ResRet.f32 = type { float, float, float, float, i32 }

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!0 = !{i32 1, i32 0}
!1 = !{i32 1, i32 9}
!2 = !{!"ps", i32 6, i32 0}
!dx.resources = !{!10}
!10 = !{!11, !12, null, !14}
!11 = !{!20, !21, !22, !23, !24, !25}
!20 = !{i32 0, %Texture* undef, !"", i32 0, i32 0, i32 1, i32 2, i32 0, !{i32 0, i32 9}}
!21 = !{i32 1, %Texture* undef, !"", i32 0, i32 1, i32 1, i32 4, i32 0, !{i32 0, i32 9}}
!22 = !{i32 2, %Texture* undef, !"", i32 0, i32 2, i32 1, i32 5, i32 0, !{i32 0, i32 9}}
!23 = !{i32 3, %Texture* undef, !"", i32 0, i32 3, i32 1, i32 3, i32 0, !{i32 0, i32 9}}
!24 = !{i32 4, %Texture* undef, !"", i32 0, i32 4, i32 1, i32 2, i32 0, !{i32 0, i32 4}}
!25 = !{i32 5, %Texture* undef, !"", i32 0, i32 5, i32 1, i32 10, i32 0, !{i32 0, i32 9}}
!12 = !{!26}
!26 = !{i32 0, %Texture* undef, !"", i32 0, i32 0, i32 1, i32 2, i1 false, i1 false, i1 false, !{i32 0, i32 9}}
!14 = !{!27, !28}
!27 = !{i32 0, %Texture* undef, !"", i32 0, i32 0, i32 1, i32 0, null}
!28 = !{i32 1, %Texture* undef, !"", i32 0, i32 1, i32 1, i32 1, null}
!dx.entryPoints = !{!3}

; --- valid uses
%Texture = type { <4 x float> }
define void @main() {
  %flat = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
  %volume = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 1, i32 1, i1 false)
  %cube = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 2, i32 2, i1 false)
  %multi = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 3, i32 3, i1 false)
  %writable = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
  %sampler = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 0, i32 0, i1 false)
  %comparing = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 1, i32 1, i1 false)
  call %dx.types.ResRet.f32 @dx.op.sample.f32(i32 60, %dx.types.Handle %flat, %dx.types.Handle %sampler, float 0.0, float 0.0, float undef, float undef, i32 7, i32 -8, i32 undef, float undef)
  call %dx.types.ResRet.f32 @dx.op.sampleCmpLevelZero.f32(i32 65, %dx.types.Handle %cube, %dx.types.Handle %comparing, float 0.0, float 0.0, float 0.0, float undef, i32 undef, i32 undef, i32 undef, float 0.5)
  call %dx.types.ResRet.f32 @dx.op.textureGather.f32(i32 73, %dx.types.Handle %flat, %dx.types.Handle %sampler, float 0.0, float 0.0, float undef, float undef, i32 20, i32 20, i32 0)
  call float @dx.op.calculateLOD.f32(i32 81, %dx.types.Handle %volume, %dx.types.Handle %sampler, float 0.0, float 0.0, float 0.0, i1 true)
  call %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32 66, %dx.types.Handle %multi, i32 0, i32 0, i32 0, i32 undef, i32 undef, i32 undef, i32 undef)
  call void @dx.op.textureStore.f32(i32 67, %dx.types.Handle %writable, i32 0, i32 0, i32 undef, float 0.0, float 0.0, float 0.0, float 0.0, i8 15)
  ret void
}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.ResRet.f32 @dx.op.sample.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, float, i32, i32, i32, float)
declare %dx.types.ResRet.f32 @dx.op.sampleCmpLevelZero.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, float, i32, i32, i32, float)
declare %dx.types.ResRet.f32 @dx.op.textureGather.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, float, i32, i32, i32)
declare float @dx.op.calculateLOD.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, i1)
declare %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i32)
declare void @dx.op.textureStore.f32(i32, %dx.types.Handle, i32, i32, i32, float, float, float, float, i8)
!3 = !{void ()* @main, !"main", null, !10, null}

; --- samplers and components
%Texture = type { <4 x float> }
define void @main() {
  %flat = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
  %integers = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 4, i32 4, i1 false)
  %sampler = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 0, i32 0, i1 false)
  %comparing = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 1, i32 1, i1 false)
  call %dx.types.ResRet.f32 @dx.op.sample.f32(i32 60, %dx.types.Handle %flat, %dx.types.Handle %comparing, float 0.0, float 0.0, float undef, float undef, i32 undef, i32 undef, i32 undef, float undef) ; error: Instr.SamplerModeForSample
  call %dx.types.ResRet.f32 @dx.op.sampleCmpLevelZero.f32(i32 65, %dx.types.Handle %flat, %dx.types.Handle %sampler, float 0.0, float 0.0, float undef, float undef, i32 undef, i32 undef, i32 undef, float 0.5) ; error: Instr.SamplerModeForSampleC
  call float @dx.op.calculateLOD.f32(i32 81, %dx.types.Handle %flat, %dx.types.Handle %comparing, float 0.0, float 0.0, float undef, i1 true) ; error: Instr.SamplerModeForLOD
  call %dx.types.ResRet.f32 @dx.op.sample.f32(i32 60, %dx.types.Handle %integers, %dx.types.Handle %sampler, float 0.0, float 0.0, float undef, float undef, i32 undef, i32 undef, i32 undef, float undef) ; error: Instr.SampleCompType
  call %dx.types.ResRet.f32 @dx.op.sampleBias.f32(i32 61, %dx.types.Handle %flat, %dx.types.Handle %sampler, float 0.0, float 0.0, float undef, float undef, i32 undef, i32 undef, i32 undef, float 16.0, float undef) ; error: Instr.ImmBiasForSampleB
  ret void
}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.ResRet.f32 @dx.op.sample.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, float, i32, i32, i32, float)
declare %dx.types.ResRet.f32 @dx.op.sampleCmpLevelZero.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, float, i32, i32, i32, float)
declare float @dx.op.calculateLOD.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, i1)
declare %dx.types.ResRet.f32 @dx.op.sampleBias.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, float, i32, i32, i32, float, float)
!3 = !{void ()* @main, !"main", null, !10, null}

; --- kinds of resource
%Texture = type { <4 x float> }
define void @main() {
  %volume = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 1, i32 1, i1 false)
  %cube = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 2, i32 2, i1 false)
  %multi = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 3, i32 3, i1 false)
  %buffer = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 5, i32 5, i1 false)
  %writable = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
  %sampler = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 0, i32 0, i1 false)
  %comparing = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 1, i32 1, i1 false)
  call %dx.types.ResRet.f32 @dx.op.sample.f32(i32 60, %dx.types.Handle %writable, %dx.types.Handle %sampler, float 0.0, float 0.0, float undef, float undef, i32 undef, i32 undef, i32 undef, float undef) ; error: Instr.ResourceClassForSamplerGather
  call %dx.types.ResRet.f32 @dx.op.sample.f32(i32 60, %dx.types.Handle %multi, %dx.types.Handle %sampler, float 0.0, float 0.0, float undef, float undef, i32 undef, i32 undef, i32 undef, float undef) ; error: Instr.ResourceKindForSample
  call %dx.types.ResRet.f32 @dx.op.sampleCmpLevelZero.f32(i32 65, %dx.types.Handle %volume, %dx.types.Handle %comparing, float 0.0, float 0.0, float 0.0, float undef, i32 undef, i32 undef, i32 undef, float 0.5) ; error: Instr.ResourceKindForSampleC
  call %dx.types.ResRet.f32 @dx.op.textureGather.f32(i32 73, %dx.types.Handle %volume, %dx.types.Handle %sampler, float 0.0, float 0.0, float 0.0, float undef, i32 undef, i32 undef, i32 0) ; error: Instr.ResourceKindForGather
  call float @dx.op.calculateLOD.f32(i32 81, %dx.types.Handle %multi, %dx.types.Handle %sampler, float 0.0, float 0.0, float undef, i1 true) ; error: Instr.ResourceKindForCalcLOD
  call %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32 66, %dx.types.Handle %cube, i32 0, i32 0, i32 0, i32 undef, i32 undef, i32 undef, i32 undef) ; error: Instr.ResourceKindForTextureLoad
  call void @dx.op.textureStore.f32(i32 67, %dx.types.Handle %buffer, i32 0, i32 0, i32 undef, float 0.0, float 0.0, float 0.0, float 0.0, i8 15) ; error: Instr.ResourceKindForTextureStore Instr.ResourceClassForUAVStore
  ret void
}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.ResRet.f32 @dx.op.sample.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, float, i32, i32, i32, float)
declare %dx.types.ResRet.f32 @dx.op.sampleCmpLevelZero.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, float, i32, i32, i32, float)
declare %dx.types.ResRet.f32 @dx.op.textureGather.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, float, i32, i32, i32)
declare float @dx.op.calculateLOD.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, i1)
declare %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i32)
declare void @dx.op.textureStore.f32(i32, %dx.types.Handle, i32, i32, i32, float, float, float, float, i8)
!3 = !{void ()* @main, !"main", null, !10, null}

; --- coordinates and offsets
%Texture = type { <4 x float> }
define void @main() {
  %flat = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
  %cube = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 2, i32 2, i1 false)
  %sampler = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 0, i32 0, i1 false)
  call %dx.types.ResRet.f32 @dx.op.sample.f32(i32 60, %dx.types.Handle %flat, %dx.types.Handle %sampler, float 0.0, float undef, float undef, float undef, i32 undef, i32 undef, i32 undef, float undef) ; error: Instr.ResourceCoordinateMiss
  call %dx.types.ResRet.f32 @dx.op.sample.f32(i32 60, %dx.types.Handle %flat, %dx.types.Handle %sampler, float 0.0, float 0.0, float 0.0, float undef, i32 undef, i32 undef, i32 undef, float undef) ; error: Instr.ResourceCoordinateTooMany
  call %dx.types.ResRet.f32 @dx.op.sample.f32(i32 60, %dx.types.Handle %flat, %dx.types.Handle %sampler, float 0.0, float 0.0, float undef, float undef, i32 1, i32 undef, i32 undef, float undef) ; error: Instr.ResourceOffsetMiss
  call %dx.types.ResRet.f32 @dx.op.sample.f32(i32 60, %dx.types.Handle %flat, %dx.types.Handle %sampler, float 0.0, float 0.0, float undef, float undef, i32 1, i32 1, i32 1, float undef) ; error: Instr.ResourceOffsetTooMany
  call %dx.types.ResRet.f32 @dx.op.sample.f32(i32 60, %dx.types.Handle %flat, %dx.types.Handle %sampler, float 0.0, float 0.0, float undef, float undef, i32 0, i32 8, i32 undef, float undef) ; error: Instr.TextureOffset
  call %dx.types.ResRet.f32 @dx.op.textureGather.f32(i32 73, %dx.types.Handle %cube, %dx.types.Handle %sampler, float 0.0, float 0.0, float 0.0, float undef, i32 1, i32 undef, i32 0) ; error: Instr.ResourceOffsetTooMany
  ret void
}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.ResRet.f32 @dx.op.sample.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, float, i32, i32, i32, float)
declare %dx.types.ResRet.f32 @dx.op.textureGather.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, float, i32, i32, i32)
!3 = !{void ()* @main, !"main", null, !10, null}

; --- loads and stores
%Texture = type { <4 x float> }
define void @main() {
  %multi = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 3, i32 3, i1 false)
  %writable = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
  call %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32 66, %dx.types.Handle %writable, i32 0, i32 0, i32 0, i32 undef, i32 undef, i32 undef, i32 undef) ; error: Instr.MipOnUAVLoad
  call %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32 66, %dx.types.Handle %writable, i32 undef, i32 0, i32 0, i32 undef, i32 1, i32 1, i32 undef) ; error: Instr.OffsetOnUAVLoad
  call %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32 66, %dx.types.Handle %multi, i32 undef, i32 0, i32 0, i32 undef, i32 undef, i32 undef, i32 undef) ; error: Instr.SampleIndexForLoad2DMS
  call void @dx.op.textureStore.f32(i32 67, %dx.types.Handle %writable, i32 0, i32 0, i32 undef, float 0.0, float 0.0, float 0.0, float undef, i8 7) ; error: Instr.WriteMaskForTypedUAVStore
  ret void
}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i32)
declare void @dx.op.textureStore.f32(i32, %dx.types.Handle, i32, i32, i32, float, float, float, float, i8)
!3 = !{void ()* @main, !"main", null, !10, !{i32 0, i64 8192}}

; --- dimensions
%Texture = type { <4 x float> }
define void @main() {
  %flat = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
  %buffer = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 5, i32 5, i1 false)
  %sampler = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 0, i32 0, i1 false)
  %size = call %dx.types.Dimensions @dx.op.getDimensions(i32 72, %dx.types.Handle %flat, i32 0)
  extractvalue %dx.types.Dimensions %size, 3
  extractvalue %dx.types.Dimensions %size, 2 ; error: Instr.UndefResultForGetDimension
  select i1 true, %dx.types.Dimensions %size, %dx.types.Dimensions %size ; error: Instr.DxilStructUser
  call %dx.types.Dimensions @dx.op.getDimensions(i32 72, %dx.types.Handle %buffer, i32 0) ; error: Instr.MipLevelForGetDimension
  call %dx.types.Dimensions @dx.op.getDimensions(i32 72, %dx.types.Handle %sampler, i32 0) ; error: Instr.ResourceKindForGetDim
  ret void
}
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.Dimensions @dx.op.getDimensions(i32, %dx.types.Handle, i32)
!3 = !{void ()* @main, !"main", null, !10, null}
