; test: pass optimize
%dx.types.Handle = type { i8* }
%struct.RWByteAddressBuffer = type { i32 }
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare i32 @dx.op.threadId.i32(i32, i32)
declare void @dx.op.barrier(i32, i32)
declare void @dx.op.bufferStore.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i8)
define internal void @write(%dx.types.Handle %to) {
  call void @dx.op.bufferStore.i32(i32 69, %dx.types.Handle %to, i32 0, i32 undef, i32 1, i32 undef, i32 undef, i32 undef, i8 1)
  ret void
}
!dx.version = !{!0}
!dx.valver = !{!0}
!dx.shaderModel = !{!1}
!dx.resources = !{!2}
!dx.entryPoints = !{!6}
!0 = !{i32 1, i32 0}
!1 = !{!"cs", i32 6, i32 0}
!2 = !{null, !3, null, null}
!3 = !{!4, !5}
!4 = !{i32 0, %struct.RWByteAddressBuffer* undef, !"single", i32 0, i32 0, i32 1, i32 11, i1 false, i1 false, i1 false, null}
!5 = !{i32 1, [4 x %struct.RWByteAddressBuffer]* undef, !"array", i32 0, i32 1, i32 4, i32 11, i1 false, i1 false, i1 false, null}
!6 = !{void ()* @main, !"main", null, !2, !7}
!7 = !{i32 4, !8}
!8 = !{i32 1, i32 1, i32 1}
; --- a variable's handles become a choice of index; the unused resource goes, and range 1 becomes 0
; not: alloca
; check: phi i32
; next: @dx.op.createHandle(i32 57, i8 1, i32 0, i32 %..., i1 true)
; next: @dx.op.bufferStore
; not: @write
define void @main() {
entry:
  %variable = alloca %dx.types.Handle
  %one = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 1, i32 1, i1 false)
  store %dx.types.Handle %one, %dx.types.Handle* %variable
  %id = call i32 @dx.op.threadId.i32(i32 93, i32 0)
  %c = icmp eq i32 %id, 0
  br i1 %c, label %then, label %end
then:
  %two = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 1, i32 2, i1 false)
  store %dx.types.Handle %two, %dx.types.Handle* %variable
  call void @dx.op.barrier(i32 80, i32 2)
  br label %end
end:
  %h = load %dx.types.Handle, %dx.types.Handle* %variable
  call void @write(%dx.types.Handle %h)
  ret void
}
; --- two resources cannot be chosen between
; check: error: function "main": block %entry: `call void @dx.op.bufferStore...`: the code chooses between different resources
define void @main() {
entry:
  %one = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
  %two = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 1, i32 1, i1 false)
  %id = call i32 @dx.op.threadId.i32(i32 93, i32 0)
  %c = icmp eq i32 %id, 0
  %h = select i1 %c, %dx.types.Handle %one, %dx.types.Handle %two
  call void @write(%dx.types.Handle %h)
  ret void
}
; --- nor can handles be indexed in memory
; check: error: function "main": block %entry: `%h = load ...`: a handle is kept in memory
define void @main() {
entry:
  %array = alloca [2 x %dx.types.Handle]
  %id = call i32 @dx.op.threadId.i32(i32 93, i32 0)
  %p = getelementptr [2 x %dx.types.Handle], [2 x %dx.types.Handle]* %array, i32 0, i32 %id
  %h = load %dx.types.Handle, %dx.types.Handle* %p
  call void @write(%dx.types.Handle %h)
  ret void
}
; --- a loop whose exit folds away gets another, which the validator needs
; check: @dx.op.barrier
; next: br i1 true
; check: ret void
define void @main() {
entry:
  br label %loop
loop:
  call void @dx.op.barrier(i32 80, i32 2)
  %never = icmp eq i32 0, 1
  br i1 %never, label %end, label %loop
end:
  ret void
}
; --- the size of the group bounds a thread's index
; not: icmp
; check: @dx.op.barrier
; next: ret void
declare i32 @dx.op.flattenedThreadIdInGroup.i32(i32)
define void @main() {
entry:
  %id = call i32 @dx.op.flattenedThreadIdInGroup.i32(i32 96)
  %inside = icmp ult i32 %id, 1
  br i1 %inside, label %then, label %end
then:
  call void @dx.op.barrier(i32 80, i32 2)
  br label %end
end:
  ret void
}
