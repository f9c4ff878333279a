; A UAV that takes 64-bit atomics says so in its metadata, from which PSV0 is made.
; test: validate
target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"
%dx.types.Handle = type { i8* }
%dx.types.ResBind = type { i32, i32, i32, i8 }
%dx.types.ResourceProperties = type { i32, i32 }
%Bytes = type { i32 }
define void @main() {
  %bound = call %dx.types.Handle @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 1 }, i32 0, i1 false)
  %bytes = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %bound, %dx.types.ResourceProperties { i32 4107, i32 0 })
  %old = call i64 @dx.op.atomicBinOp.i64(i32 78, %dx.types.Handle %bytes, i32 0, i32 0, i32 undef, i32 undef, i64 1)
  ret void
}
declare %dx.types.Handle @dx.op.createHandleFromBinding(i32, %dx.types.ResBind, i32, i1) nounwind readnone
declare %dx.types.Handle @dx.op.annotateHandle(i32, %dx.types.Handle, %dx.types.ResourceProperties) nounwind readnone
declare i64 @dx.op.atomicBinOp.i64(i32, %dx.types.Handle, i32, i32, i32, i32, i64) nounwind
!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.entryPoints = !{!3}
!0 = !{i32 1, i32 6}
!1 = !{i32 1, i32 9}
!2 = !{!"cs", i32 6, i32 6}
!3 = !{void ()* @main, !"main", null, !{null, !{!4}, null, null}, !{i32 0, i64 1048592, i32 4, !{i32 1, i32 1, i32 1}}}

; --- valid, with the mark
!4 = !{i32 0, %Bytes* undef, !"", i32 0, i32 0, i32 1, i32 11, i1 false, i1 false, i1 false, !{i32 3, i32 1}}

; --- without it
!4 = !{i32 0, %Bytes* undef, !"", i32 0, i32 0, i32 1, i32 11, i1 false, i1 false, i1 false, null} ; error: Container.ContentMatches
