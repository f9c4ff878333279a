; LLVM's own instructions.
; test: validate

target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%dx.types.Dimensions = type { i32, i32, i32, i32 }

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!1 = !{i32 1, i32 9}
!dx.entryPoints = !{!3}

; --- those that DXIL lacks
define void @main() {
  %cell = alloca i32
  fence seq_cst ; error: Instr.Allowed
  ptrtoint i32* %cell to i32 ; error: Instr.Allowed
  insertvalue [1 x i32] zeroinitializer, i32 1, 0 ; error: Instr.Allowed
  extractelement <2 x i32> zeroinitializer, i32 0 ; error: Instr.Allowed
  unreachable ; error: Instr.Allowed
}
!0 = !{i32 1, i32 0}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- vectors from shader model 6.9
define void @main() {
  %thread = call i32 @dx.op.threadId.i32(i32 93, i32 0)
  %vector = insertelement <2 x i32> undef, i32 %thread, i32 0
  shufflevector <2 x i32> %vector, <2 x i32> undef, <2 x i32> zeroinitializer
  alloca <2 x i32>
  alloca <1 x i32> ; error: Types.NoVector
  ret void
}
declare i32 @dx.op.threadId.i32(i32, i32)
!0 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 9}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- operands
define void @main() {
  %thread = call i32 @dx.op.threadId.i32(i32 93, i32 0)
  %cell = alloca i32
  store i32 undef, i32* %cell
  add i32 %thread, undef ; error: Instr.NoReadingUninitialized
  srem i32 %thread, 0
  sdiv i32 %thread, 0 ; error: Instr.NoIDivByZero
  udiv i32 %thread, 0 ; error: Instr.NoUDivByZero
  extractvalue [1 x i32] zeroinitializer, 0 ; error: Instr.ExtractValue
  ret void
}
declare i32 @dx.op.threadId.i32(i32, i32)
!0 = !{i32 1, i32 0}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- types
%Grid = type { [2 x [2 x i32]] }
%Link = type { i32* }
%dx.mine = type { i32 }
define void @main() {
  %thread = call i32 @dx.op.threadId.i32(i32 93, i32 0)
  trunc i32 %thread to i8 ; error: Types.I8
  trunc i32 %thread to i24 ; error: Types.IntWidth
  alloca [2 x [2 x i32]] ; error: Types.NoMultiDim
  alloca %Grid
  alloca i32** ; error: Types.NoPtrToPtr
  alloca %Link ; error: Types.NoPtrToPtr
  alloca <2 x float> ; error: Types.NoVector
  alloca void ()* ; error: Types.Defined
  alloca %dx.mine ; error: Decl.DxilNsReserved
  alloca %dx.types.Dimensions ; error: Instr.DxilStructUser Decl.DxilNsReserved
  ret void
}
declare i32 @dx.op.threadId.i32(i32, i32)
!0 = !{i32 1, i32 0}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- casts
%Box = type { i32 }
define void @main() {
  %cell = alloca i32
  bitcast i32* %cell to float*
  bitcast i32* %cell to [2 x i32]* ; error: Instr.PtrBitCast
  bitcast i32* %cell to %Box* ; error: Instr.StructBitCast
  bitcast i16 1 to half ; error: Instr.MinPrecisonBitCast
  addrspacecast i32* %cell to i32 addrspace(4)*
  addrspacecast i32* %cell to i32 addrspace(1)* ; error: Instr.NoGenericPtrAddrSpaceCast
  ret void
}
!0 = !{i32 1, i32 0}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 0, i64 32, i32 4, !{i32 1, i32 1, i32 1}}}

; --- lifetimes
define void @main() {
  %cell = alloca i32
  %marked = bitcast i32* %cell to i8*
  call void @llvm.lifetime.start(i64 4, i8* %marked)
  %compared = bitcast i32* %cell to i8* ; error: Types.I8
  icmp eq i8* %compared, null
  ret void
}
declare void @llvm.lifetime.start(i64, i8*)
!0 = !{i32 1, i32 6}
!2 = !{!"cs", i32 6, i32 6}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}
