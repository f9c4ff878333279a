; test: pass switch-exits
declare i32 @get()
; --- a case that returns goes on from the end of the switch
; check: second:
; not: label %end
; check: after:
; check: phi i1
define void @main() {
entry:
  %which = call i32 @get()
  switch i32 %which, label %after [ i32 0, label %first i32 1, label %second ]
first:
  %one = call i32 @get()
  br label %after
second:
  %two = call i32 @get()
  br label %end
after:
  %rest = call i32 @get()
  br label %end
end:
  ret void
}
; --- a switch with one end stays as it is
; not: phi
; check: ret void
define void @main() {
entry:
  %which = call i32 @get()
  switch i32 %which, label %end [ i32 0, label %first ]
first:
  %one = call i32 @get()
  br label %end
end:
  ret void
}
