; test: pass ranges
declare void @int(i32)
declare void @bit(i1)
declare i32 @dx.op.binary.i32(i32, i32, i32)
; --- a branch decides comparisons and clamps in the blocks that it guards, and in no other
; check: @bit(i1 false)
; next: @int(i32 %x)
; check: @bit(i1 %
define void @main(i32 %x) {
  %small = icmp ult i32 %x, 4
  br i1 %small, label %then, label %end
then:
  %large = icmp ugt i32 %x, 9
  call void @bit(i1 %large)
  %clamped = call i32 @dx.op.binary.i32(i32 40, i32 %x, i32 3)
  call void @int(i32 %clamped)
  br label %end
end:
  %later = icmp ugt i32 %x, 9
  call void @bit(i1 %later)
  ret void
}
; --- a counter stays between its start and its bound, across zero too
; check: @bit(i1 false)
; check: @bit(i1 %
define void @main() {
entry:
  br label %header
header:
  %i = phi i32 [ -3, %entry ], [ %next, %body ]
  %stays = icmp sle i32 %i, 3
  br i1 %stays, label %body, label %end
body:
  %below = icmp slt i32 %i, -3
  call void @bit(i1 %below)
  %last = icmp eq i32 %i, 3
  call void @bit(i1 %last)
  %next = add i32 %i, 1
  br label %header
end:
  ret void
}
; --- a counter that is tested at the bottom
; check: @bit(i1 false)
define void @main() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br label %latch
latch:
  %large = icmp ugt i32 %i, 60
  call void @bit(i1 %large)
  %next = add i32 %i, 1
  %stays = icmp ult i32 %next, 40
  br i1 %stays, label %loop, label %end
end:
  ret void
}
; --- below a bound that is not known, a step of 1 cannot wrap but a step of 2 can
; check: @bit(i1 false)
; check: @bit(i1 %
define void @main(i32 %n) {
entry:
  br label %one
one:
  %i = phi i32 [ 0, %entry ], [ %i.next, %one.body ]
  %i.stays = icmp slt i32 %i, %n
  br i1 %i.stays, label %one.body, label %two
one.body:
  %i.negative = icmp slt i32 %i, 0
  call void @bit(i1 %i.negative)
  %i.next = add i32 %i, 1
  br label %one
two:
  %j = phi i32 [ 0, %one ], [ %j.next, %two.body ]
  %j.stays = icmp slt i32 %j, %n
  br i1 %j.stays, label %two.body, label %end
two.body:
  %j.negative = icmp slt i32 %j, 0
  call void @bit(i1 %j.negative)
  %j.next = add i32 %j, 2
  br label %two
end:
  ret void
}
; --- what a branch says of a value does not hold for the one of the iteration before
; check: @bit(i1 %
define void @main(i32* %in) {
entry:
  br label %header
header:
  %before = phi i32 [ 0, %entry ], [ %now, %latch ]
  %now = load i32, i32* %in
  %small = icmp ult i32 %now, 4
  br i1 %small, label %then, label %latch
then:
  %large = icmp ugt i32 %before, 9
  call void @bit(i1 %large)
  br label %latch
latch:
  br label %header
}
; --- a choice among constants is none of the others, and the case of its last is the default
; check: @bit(i1 false)
; next: switch i32 %mode, label %two [
; next: i32 1, label %one
; next: ]
; not: @int(i32 3)
; not: @int(i32 0)
define void @main(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %mode = phi i32 [ 1, %entry ], [ 2, %then ]
  %is_three = icmp eq i32 %mode, 3
  call void @bit(i1 %is_three)
  switch i32 %mode, label %other [ i32 1, label %one i32 3, label %three i32 2, label %two ]
one:
  call void @int(i32 1)
  ret void
two:
  call void @int(i32 2)
  ret void
three:
  call void @int(i32 3)
  ret void
other:
  call void @int(i32 0)
  ret void
}
; --- a case with a bit that the selector lacks goes, and with it its value of a phi
; check: i32 1, label %one
; next: ]
; check: phi i32 [ 0, %entry ], [ 1, %one ]
define void @main(i32 %x) {
entry:
  %low = and i32 %x, 3
  switch i32 %low, label %end [ i32 1, label %one i32 4, label %end ]
one:
  br label %end
end:
  %result = phi i32 [ 0, %entry ], [ 0, %entry ], [ 1, %one ]
  call void @int(i32 %result)
  ret void
}
