; Pointers and atomics.
; test: validate

target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!1 = !{i32 1, i32 9}
!dx.entryPoints = !{!3}

; --- constant indices
%Pair = type { [2 x i32], [2 x i32] }
define void @main() {
  %array = alloca [4 x i32]
  %pair = alloca %Pair
  getelementptr [4 x i32], [4 x i32]* %array, i32 0, i32 3
  getelementptr [4 x i32], [4 x i32]* %array, i32 0, i32 4 ; error: Instr.InBoundsAccess
  getelementptr [4 x i32], [4 x i32]* %array, i32 1, i32 0 ; error: Instr.InBoundsAccess
  getelementptr [4 x i32], [4 x i32]* %array, i32 0, i32 -1
  getelementptr [4 x i32], [4 x i32]* %array, i32 0, i32 -2 ; error: Instr.InBoundsAccess
  getelementptr %Pair, %Pair* %pair, i32 0, i32 0, i32 3
  getelementptr %Pair, %Pair* %pair, i32 0, i32 1, i32 2 ; error: Instr.InBoundsAccess
  ret void
}
!0 = !{i32 1, i32 0}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- group-shared pointers
@shared = addrspace(3) global [4 x i32] undef
define void @main() {
  %thread = call i32 @dx.op.threadId.i32(i32 93, i32 0)
  %element = getelementptr [4 x i32], [4 x i32] addrspace(3)* @shared, i32 0, i32 %thread
  bitcast i32 addrspace(3)* %element to float addrspace(3)*
  select i1 true, i32 addrspace(3)* %element, i32 addrspace(3)* %element ; error: Instr.FailToResloveTGSMPointer
  ret void
}
declare i32 @dx.op.threadId.i32(i32, i32)
!0 = !{i32 1, i32 0}
!2 = !{!"cs", i32 6, i32 0}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- atomics
@fixed = addrspace(3) constant i32 0
@real = addrspace(3) constant float 0.0
@list = addrspace(3) constant [1 x i32] zeroinitializer
@wide = addrspace(3) global i64 undef
; error: Sm.IncompatibleOperation Sm.IncompatibleShaderModel
define void @main() {
  %cell = alloca i32
  atomicrmw add i32* %cell, i32 1 seq_cst ; error: Instr.AtomicOpNonGroupsharedOrRecord
  atomicrmw add i32 addrspace(3)* @fixed, i32 1 seq_cst ; error: Instr.AtomicConst
  atomicrmw add i32 addrspace(3)* bitcast (float addrspace(3)* @real to i32 addrspace(3)*), i32 1 seq_cst
  atomicrmw add i32 addrspace(3)* bitcast ([1 x i32] addrspace(3)* @list to i32 addrspace(3)*), i32 1 seq_cst ; error: Instr.AtomicConst
  atomicrmw add i64 addrspace(3)* @wide, i64 1 seq_cst ; error: Sm.OpcodeInInvalidFunction
  ret void
}
!0 = !{i32 1, i32 5}
!2 = !{!"cs", i32 6, i32 5}
!3 = !{void ()* @main, !"main", null, null, !{i32 0, i64 269484032, i32 4, !{i32 1, i32 1, i32 1}}}
