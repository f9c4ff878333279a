; test: pass simplify-cfg
declare void @effect()
declare float @dx.op.unary.f32(i32, float)
!0 = distinct !{!0, !"dx.controlflow.hints", i32 1}
; --- a short arm becomes a select
; check: entry:
; next: %a = add i32 %x, 1
; next: %0 = select i1 %c, i32 %a, i32 %x
; next: ret i32 %0
define i32 @main(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %join
then:
  %a = add i32 %x, 1
  br label %join
join:
  %r = phi i32 [ %a, %then ], [ %x, %entry ]
  ret i32 %r
}
; --- a derivative stays in its branch, and so does code under [branch]
; not: select
; check: slope:
; next: @dx.op.unary.f32(i32 83
; not: select
; check: hinted:
; not: select
define float @main(i1 %c, float %x) {
entry:
  br i1 %c, label %slope, label %middle
slope:
  %d = call float @dx.op.unary.f32(i32 83, float %x)
  br label %middle
middle:
  %m = phi float [ %d, %slope ], [ %x, %entry ]
  br i1 %c, label %hinted, label %end, !dx.controlflow.hints !0
hinted:
  %h = fadd float %m, 1.0
  br label %end
end:
  %r = phi float [ %h, %hinted ], [ %m, %middle ]
  ret float %r
}
; --- an empty arm goes, even under [branch], if the phis get the same values without it
; check: outer:
; next: call void @effect()
; next: br label %end
; check: end:
; next: %r = phi i32 ...[ 1, %outer ]
define i32 @main(i1 %c, i1 %d) {
entry:
  br i1 %c, label %outer, label %end
outer:
  call void @effect()
  br i1 %d, label %empty, label %end, !dx.controlflow.hints !0
empty:
  br label %end
end:
  %r = phi i32 [ 1, %empty ], [ 1, %outer ], [ 3, %entry ]
  ret i32 %r
}
; --- it stays if it brings another value
; check: empty:
; check: %r = phi i32 ...[ 2, %empty ]
define i32 @main(i1 %c) {
entry:
  br i1 %c, label %empty, label %end, !dx.controlflow.hints !0
empty:
  br label %end
end:
  %r = phi i32 [ 2, %empty ], [ 1, %entry ]
  ret i32 %r
}
; --- the join of an inner branch hands its values to the outer one
; not: inner:
; check: end:
; next: %r = phi i32 ...[ 1, %one ]
define i32 @main(i1 %c, i1 %d) {
entry:
  br i1 %c, label %outer, label %end
outer:
  br i1 %d, label %one, label %inner
one:
  call void @effect()
  br label %inner
inner:
  %i = phi i32 [ 1, %one ], [ 2, %outer ]
  br label %end
end:
  %r = phi i32 [ %i, %inner ], [ 3, %entry ]
  ret i32 %r
}
; --- a loop keeps its one latch, where lanes that continue meet the others
; check: latch:
; next: br label %header
define void @main(i1 %c, i1 %d) {
entry:
  br label %header
header:
  br i1 %c, label %body, label %end
body:
  br i1 %d, label %latch, label %rest
rest:
  call void @effect()
  br label %latch
latch:
  br label %header
end:
  ret void
}
