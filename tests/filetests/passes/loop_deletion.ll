; test: pass dce loop-deletion simplify-cfg
@flag = addrspace(3) global i32 undef
; --- a loop whose results are unused goes
; not: phi
; check: ret i32 7
define i32 @main(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %head, label %exit
exit:
  ret i32 7
}
; --- one with a result stays
; check: phi
define i32 @main(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %next = add i32 %i, 3
  %more = icmp ult i32 %next, %n
  br i1 %more, label %head, label %exit
exit:
  ret i32 %i
}
; --- and so does one that waits for another thread
; check: load
define void @main() {
entry:
  br label %head
head:
  %seen = load i32, i32 addrspace(3)* @flag
  %more = icmp eq i32 %seen, 0
  br i1 %more, label %head, label %exit
exit:
  ret void
}
