; test: pass loop-constants
declare void @int(i32)
declare i1 @more()
; --- a flag that is set only where it is set already stays clear
; check: @int(i32 0)
define void @main() {
entry:
  br label %header
header:
  %flag = phi i32 [ 0, %entry ], [ %next, %latch ]
  %is_set = icmp ne i32 %flag, 0
  br i1 %is_set, label %then, label %latch
then:
  br label %latch
latch:
  %next = phi i32 [ %flag, %header ], [ 7, %then ]
  %more = call i1 @more()
  br i1 %more, label %header, label %end
end:
  call void @int(i32 %flag)
  ret void
}
; --- a change reaches a variable through another, an iteration later
; check: @int(i32 %second)
; next: @int(i32 0)
define void @main() {
entry:
  br label %loop
loop:
  %first = phi i32 [ 0, %entry ], [ 1, %loop ]
  %second = phi i32 [ 0, %entry ], [ %first, %loop ]
  %zero = phi i32 [ 0, %entry ], [ %product, %loop ]
  %product = mul i32 %zero, %first
  %more = call i1 @more()
  br i1 %more, label %loop, label %end
end:
  call void @int(i32 %second)
  call void @int(i32 %zero)
  ret void
}
; --- a block that only an edge from a later one enters may still run
; check: @int(i32 %count)
define void @main() {
entry:
  br label %header
header:
  %count = phi i32 [ 0, %entry ], [ 1, %one ], [ %count, %other ]
  %is_set = icmp ne i32 %count, 0
  br i1 %is_set, label %one, label %other
one:
  %again = call i1 @more()
  br i1 %again, label %other, label %header
other:
  call void @int(i32 %count)
  %more = call i1 @more()
  br i1 %more, label %one, label %header
}
