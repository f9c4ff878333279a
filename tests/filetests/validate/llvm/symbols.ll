; Linkage and attributes.
; test: validate

target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!0 = !{i32 1, i32 6}
!1 = !{i32 1, i32 9}
!2 = !{!"lib", i32 6, i32 6}
!dx.entryPoints = !{!3}
!3 = !{null, !"", null, null, null}

; --- a common variable that is not zero
@variable = common global i32 1 ; error: Bitcode.Valid
define void @main() {
  ret void
}

; --- an appending variable that is no array
@variable = appending global i32 1 ; error: Bitcode.Valid
define void @main() {
  ret void
}

; --- an intrinsic with a body
define void @llvm.mine() { ; error: Bitcode.Valid
  ret void
}
define void @main() {
  ret void
}

; --- attributes that exclude each other
define void @function() readnone readonly { ; error: Bitcode.Valid
  ret void
}
define void @main() {
  ret void
}

; --- optnone without noinline
define void @function() optnone { ; error: Bitcode.Valid
  ret void
}
define void @main() {
  ret void
}

; --- a pointer's attribute on an integer
define void @function(i32 noalias) { ; error: Bitcode.Valid
  ret void
}
define void @main() {
  ret void
}

; --- an integer's attribute on a float
define void @function(float zeroext) { ; error: Bitcode.Valid
  ret void
}
define void @main() {
  ret void
}

; --- an intrinsic's attributes are ignored
declare void @llvm.lifetime.end(i64, i8*) readnone readonly
define void @main() {
  ret void
}

; --- sret on the third parameter
define void @function(i32, i32, i32* sret) { ; error: Bitcode.Valid
  ret void
}
define void @main() {
  ret void
}
