; The nodes of work graphs.
; test: validate

target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%dx.types.NodeHandle = type { i8* }
%dx.types.NodeRecordHandle = type { i8* }

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!0 = !{i32 1, i32 8}
!1 = !{i32 1, i32 9}
!2 = !{!"lib", i32 6, i32 8}
!dx.entryPoints = !{!3, !4}
!3 = !{null, !"", null, null, null}

; --- a thread node has no group
define void @main() {
  call i32 @dx.op.threadId.i32(i32 93, i32 0) ; error: Instr.SVConflictingLaunchMode
  call i32 @dx.op.flattenedThreadIdInGroup.i32(i32 96) ; error: Instr.SVConflictingLaunchMode
  ret void
}
declare i32 @dx.op.threadId.i32(i32, i32)
declare i32 @dx.op.flattenedThreadIdInGroup.i32(i32)
!4 = !{void ()* @main, !"main", null, null, !{i32 8, i32 15, i32 13, i32 3, i32 15, !{!"main", i32 0}, i32 16, i32 -1, i32 4, !{i32 1, i32 1, i32 1}}}

; --- an input for another launch type
define void @main() { ; error: Decl.NodeLaunchInputType
  ret void
}
!4 = !{void ()* @main, !"main", null, null, !{i32 8, i32 15, i32 13, i32 3, i32 15, !{!"main", i32 0}, i32 16, i32 -1, i32 20, !{!{i32 1, i32 97, i32 2, !{i32 0, i32 4, i32 2, i32 4}}}, i32 4, !{i32 1, i32 1, i32 1}}}

; --- two inputs
define void @main() { ; error: Decl.MultipleNodeInputs
  ret void
}
!4 = !{void ()* @main, !"main", null, null, !{i32 8, i32 15, i32 13, i32 3, i32 15, !{!"main", i32 0}, i32 16, i32 -1, i32 20, !{!{i32 1, i32 33, i32 2, !{i32 0, i32 4, i32 2, i32 4}}, !{i32 1, i32 33, i32 2, !{i32 0, i32 4, i32 2, i32 4}}}, i32 4, !{i32 1, i32 1, i32 1}}}

; --- a compute shader with a launch type
define void @main() { ; error: Meta.ComputeWithNode
  ret void
}
!4 = !{void ()* @main, !"main", null, null, !{i32 8, i32 5, i32 13, i32 1, i32 15, !{!"main", i32 0}, i32 16, i32 -1, i32 18, !{i32 1, i32 1, i32 1}, i32 4, !{i32 1, i32 1, i32 1}}}

; --- a completed record
define void @main() {
  %output = call %dx.types.NodeHandle @dx.op.createNodeOutputHandle(i32 247, i32 0)
  %record = call %dx.types.NodeRecordHandle @dx.op.allocateNodeOutputRecords(i32 238, %dx.types.NodeHandle %output, i32 1, i1 true)
  br i1 true, label %early, label %late
early:
  call void @dx.op.outputComplete(i32 241, %dx.types.NodeRecordHandle %record)
  call void @dx.op.outputComplete(i32 241, %dx.types.NodeRecordHandle %record) ; error: Instr.NodeRecordHandleUseAfterComplete
  ret void
late:
  call void @dx.op.outputComplete(i32 241, %dx.types.NodeRecordHandle %record)
  br label %after
after:
  call void @dx.op.barrierByNodeRecordHandle(i32 246, %dx.types.NodeRecordHandle %record, i32 0) ; error: Instr.NodeRecordHandleUseAfterComplete
  ret void
unreached:
  %other = call %dx.types.NodeRecordHandle @dx.op.allocateNodeOutputRecords(i32 238, %dx.types.NodeHandle %output, i32 1, i1 true)
  call void @dx.op.barrierByNodeRecordHandle(i32 246, %dx.types.NodeRecordHandle %other, i32 0) ; error: Instr.NodeRecordHandleUseAfterComplete
  call void @dx.op.outputComplete(i32 241, %dx.types.NodeRecordHandle %other)
  ret void
}
declare %dx.types.NodeHandle @dx.op.createNodeOutputHandle(i32, i32)
declare %dx.types.NodeRecordHandle @dx.op.allocateNodeOutputRecords(i32, %dx.types.NodeHandle, i32, i1)
declare void @dx.op.outputComplete(i32, %dx.types.NodeRecordHandle)
declare void @dx.op.barrierByNodeRecordHandle(i32, %dx.types.NodeRecordHandle, i32)
!4 = !{void ()* @main, !"main", null, null, !{i32 8, i32 15, i32 13, i32 1, i32 15, !{!"main", i32 0}, i32 16, i32 -1, i32 18, !{i32 1, i32 1, i32 1}, i32 21, !{!{i32 1, i32 6, i32 2, !{i32 0, i32 4, i32 2, i32 4}, i32 3, i32 1, i32 0, !{!"next", i32 0}}}, i32 4, !{i32 1, i32 1, i32 1}}}
