; test: print
; --- Everything that a heading can say
target datalayout = "e-m:e-p:32:32"
target triple = "dxil-ms-dx"
%0 = type { %"a b"* }
%"a b" = type { %0, i32 (i8, ...)* }
$group = comdat any
$own = comdat largest
@0 = private unnamed_addr constant i32 1, section "data", align 16
@"\01?x@@3HA" = external addrspace(2) constant %0
@own = weak_odr hidden thread_local(initialexec) externally_initialized global i32* @0, comdat
@weak = extern_weak dllimport global i8
define linkonce_odr protected cc99 noalias i8* @1(i8* nonnull dereferenceable(4) %p, i8* byval align 8) unnamed_addr #0 section "code" comdat($group) align 4 {
  ret i8* %p
}
attributes #0 = { nounwind readnone alignstack=8 "a"="b" }
; --- Groups are numbered by their first use, merged when equal, and sorted.
declare void @a() #7                  ; check: @a() #0
declare void @b() nounwind readnone   ; next: @b() #0
declare void @c() #3 "z"              ; next: @c() #1
attributes #3 = { noinline }          ; next: attributes #0 = { nounwind readnone }
attributes #7 = { readnone nounwind } ; next: attributes #1 = { noinline "z" }
; --- Structs are listed by their first use, and unused ones are dropped.
%unused = type { i8 }
%inner = type { float }               ; check: %outer = type
%outer = type { %inner }              ; next: %inner = type
@a = external global %outer           ; next: @a
; --- A group that is never defined is empty.
declare void @a() #1 ; check: declare void @a()
; not: attributes
