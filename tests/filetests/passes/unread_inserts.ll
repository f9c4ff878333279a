; test: pass unread-inserts
declare void @int(i32)
; --- a component that only arithmetic passes on is zero, and one that is read stays
; check: insertelement <2 x i32> undef, i32 %x, i32 0
; next: insertelement <2 x i32> %x_, i32 0, i32 1
define void @main(i32 %x, i32 %y, <2 x i32> %v) {
  %x_ = insertelement <2 x i32> undef, i32 %x, i32 0
  %xy = insertelement <2 x i32> %x_, i32 %y, i32 1
  %product = mul <2 x i32> %xy, %v
  %first = extractelement <2 x i32> %product, i32 0
  call void @int(i32 %first)
  ret void
}
; --- a divisor, an index that varies and a cast that regroups the bits need every component
; not: undef, i32 0,
define void @main(i32 %x, i32 %at, <2 x i32> %v) {
  %a = insertelement <2 x i32> undef, i32 %x, i32 1
  %quotient = udiv <2 x i32> %v, %a
  %first = extractelement <2 x i32> %quotient, i32 0
  call void @int(i32 %first)
  %b = insertelement <2 x i32> undef, i32 %x, i32 1
  %any = extractelement <2 x i32> %b, i32 %at
  call void @int(i32 %any)
  %c = insertelement <2 x i32> undef, i32 %x, i32 1
  %halves = bitcast <2 x i32> %c to <4 x i16>
  %third = extractelement <4 x i16> %halves, i32 2
  %wide = zext i16 %third to i32
  call void @int(i32 %wide)
  ret void
}
