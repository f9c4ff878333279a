; Global variables and functions.
; test: validate

target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!1 = !{i32 1, i32 9}

; --- variables
@unused = internal global i32 0 ; error: Decl.UsedInternal
@outside = external global i32 ; error: Decl.NotUsedExternal
@ignored = external global i32
define void @main() {
  load i32, i32* @outside
  ret void
}
!0 = !{i32 1, i32 0}
!2 = !{!"cs", i32 6, i32 0}
!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- external functions
declare void @elsewhere() ; error: Decl.DxilFnExtern
declare void @dx.op.barrier(i32, i32) ; error: Decl.UsedExternalFunction
define void @main() {
  call void @elsewhere()
  ret void
}
!0 = !{i32 1, i32 0}
!2 = !{!"cs", i32 6, i32 0}
!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- a function's address
declare void @imported() ; error: Decl.FnIsCalled
define void @main() {
  call void @imported()
  icmp eq void ()* @imported, null
  ret void
}
!0 = !{i32 1, i32 3}
!2 = !{!"lib", i32 6, i32 3}
!dx.entryPoints = !{!3}
!3 = !{null, !"", null, null, null}

; --- parameters
%Data = type { i32 }
%struct.RWByteAddressBuffer = type { i32 }
%Holder = type { [2 x %struct.RWByteAddressBuffer] }
define void @takes_struct(%Data* %data) { ; error: Decl.FnFlattenParam
  ret void
}
define %Holder* @gives_resource() { ; error: Decl.ResourceInFnSig
  ret %Holder* null
}
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!2 = !{!"cs", i32 6, i32 0}
!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- attributes
define void @known() "fp32-denorm-mode"="ftz" {
  ret void
}
define void @unknown() "colour"="red" { ; error: Decl.FnAttribute
  ret void
}
define void @main() {
  ret void
}
!0 = !{i32 1, i32 0}
!2 = !{!"cs", i32 6, i32 0}
!dx.entryPoints = !{!3}
!3 = !{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- an entry with a parameter and a result
define i32 @main(i32) { ; error: Flow.FunctionCall Decl.ShaderReturnVoid
  ret i32 0
}
!0 = !{i32 1, i32 0}
!2 = !{!"cs", i32 6, i32 0}
!dx.entryPoints = !{!3}
!3 = !{i32 (i32)* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}

; --- a hit shader of scalars
%Data = type { i32 }
define void @main(i32*, i32*) { ; error: Decl.PayloadStruct Decl.AttrStruct
  ret void
}
!0 = !{i32 1, i32 3}
!2 = !{!"lib", i32 6, i32 3}
!dx.entryPoints = !{!3, !4}
!3 = !{null, !"", null, null, null}
!4 = !{void (i32*, i32*)* @main, !"main", null, null, !{i32 8, i32 10, i32 6, i32 4, i32 7, i32 4}}

; --- a callable shader of a scalar
%Data = type { i32 }
define void @main(i32*) { ; error: Decl.ParamStruct
  ret void
}
!0 = !{i32 1, i32 3}
!2 = !{!"lib", i32 6, i32 3}
!dx.entryPoints = !{!3, !4}
!3 = !{null, !"", null, null, null}
!4 = !{void (i32*)* @main, !"main", null, null, !{i32 8, i32 12, i32 6, i32 4}}

; --- a miss shader with attributes
%Data = type { i32 }
define void @main(%Data*, %Data*) { ; error: Decl.ExtraArgs
  ret void
}
!0 = !{i32 1, i32 3}
!2 = !{!"lib", i32 6, i32 3}
!dx.entryPoints = !{!3, !4}
!3 = !{null, !"", null, null, null}
!4 = !{void (%Data*, %Data*)* @main, !"main", null, null, !{i32 8, i32 11, i32 6, i32 4}}

; --- a hit shader without attributes
%Data = type { i32 }
define void @main(%Data*) { ; error: Decl.ShaderMissingArg
  ret void
}
!0 = !{i32 1, i32 3}
!2 = !{!"lib", i32 6, i32 3}
!dx.entryPoints = !{!3, !4}
!3 = !{null, !"", null, null, null}
!4 = !{void (%Data*)* @main, !"main", null, null, !{i32 8, i32 9, i32 6, i32 4, i32 7, i32 4}}
