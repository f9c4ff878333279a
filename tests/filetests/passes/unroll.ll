; test: pass unroll constant-fold simplify-cfg
declare void @take(i32)
declare i1 @ask()
; --- each iteration gets its constants, and the value after the loop is the last
; not: phi
; check: call void @take(i32 0)
; next: call void @take(i32 1)
; next: call void @take(i32 2)
; next: ret i32 3
define i32 @main() {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %done = icmp eq i32 %i, 3
  br i1 %done, label %exit, label %body
body:
  call void @take(i32 %i)
  %next = add i32 %i, 1
  br label %head
exit:
  ret i32 %i
}
; --- a value that leaves by several edges gets a phi
; check: phi i32 [ 10, ...], [ 11, ...], [ 11, ...]
; next: ret i32
define i32 @main() {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %value = add i32 %i, 10
  %stop = call i1 @ask()
  br i1 %stop, label %exit, label %latch
latch:
  call void @take(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 2
  br i1 %more, label %head, label %exit
exit:
  ret i32 %value
}
; --- a bound that is known only at run time leaves the loop as it is
; check: phi i32 [ 0, %entry ], [ %next, %head ]
define void @main(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  call void @take(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %head, label %exit
exit:
  ret void
}
; --- and so do many iterations
; check: phi i32 [ 0, %entry ], [ %next, %head ]
define void @main() {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  call void @take(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 100
  br i1 %more, label %head, label %exit
exit:
  ret void
}
; --- and a request not to unroll
; check: phi i32 [ 0, %entry ], [ %next, %head ]
define void @main() {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  call void @take(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 2
  br i1 %more, label %head, label %exit, !llvm.loop !0
exit:
  ret void
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
