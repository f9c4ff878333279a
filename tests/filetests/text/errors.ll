; test: parse-error
; ---
float4 main() : SV_Target ; error: expected a statement such as `define`
; ---
define void @f() { ; error: expected a `}` to close this `{`
  ret void
; ---
@a = global i32 0 0 ; error: expected a statement
; ---
@a = global i32
; error: expected a value of type `i32`, but the text ends
; ---
!0 = !{!"open}
; error: this string has no closing quote
; ---
define void @f() {
  %a = add i32 1 2 ; error: expected `,`, found `2`
}
; ---
define void @f() {
  %a = plus i32 1, 2 ; error: expected an instruction, found `plus`
}
; ---
define void @f() {
  %a = add i32 1, 2
} ; error: every block ends with `ret`
; ---
define void @f() {
  %a = add float 1.0, 2.0 ; error: expected an integer type, found `float`
}
; ---
define i32 @f(float %x) {
  ret i32 %x ; error: `%x` has type `float`, but `i32` is expected
}
; ---
define i32 @f() {
  %a = add i32 %b, 1 ; error: `%b` has type `i64`, but `i32` is expected
  %b = add i64 1, 1
  ret i32 %a
}
; ---
define i32 @f() {
  ret i32 %missing ; error: the value `%missing` is not defined
}
; ---
define void @f() {
  br label %3 ; error: write a label such as `12:`
  ret void
}
; ---
define void @f(i32 %a) {
  br label %a ; error: `%a` is a value, but a block is expected
}
; ---
define void @f(i32 %a) {
  %a = add i32 1, 2 ; error: `%a` is defined twice
}
; ---
define void @f() {
  %a = call void @f() ; error: gives no value to name
}
; ---
define void @f() {
  call void @g() ; error: the symbol `@g` is not defined
}
; ---
define void @f(i32) {
  call void @f() ; error: `@f` takes 1 arguments, but is given 0
}
; ---
define void @f(i32) {
  call void @f(i8 1) ; error: `i8 1` has type `i8`, but `i32` is expected
}
; ---
define void @f() {
  %a = call i32 @f() ; error: the call says `i32`, but `@f` is `void ()`
}
; ---
define void @f(i32* %p) {
  %a = load float, i32* %p ; error: expected a pointer to `float`, found `i32*`
}
; ---
define void @f({ i32 } %s) {
  %a = extractvalue { i32 } %s, 1 ; error: selects no member of `{ i32 }`
}
; ---
@a = global i8 256 ; error: 256 does not fit in `i8`
; ---
@a = global half 70000.0 ; error: does not fit in `half`
; ---
@a = global float 0x3FB999999999999A ; error: is not exactly a `float`
; ---
@a = global [2 x i32] [i32 1] ; error: expected 2 members for `[2 x i32]`, found 1
; ---
@a = global i32 0, align 3 ; error: expected a power of two
; ---
@a = external global %T ; error: the type `%T` is not defined
; ---
!a = !{!0} ; error: the node `!0` is not defined
; ---
!0 = !DIFile(name: "a") ; error: a field of `!DIFile` (filename, directory)
; ---
!0 = !DIFile(filename: "a") ; error: needs the field `directory`
; ---
@a = alias i32* @a ; error: DXIL does not use `alias`
; --- The cause is told, though something else fails first.
attributes #0 = { nocallback memory(none) }
declare void @f(ptr) ; error: `ptr` is the syntax of today's LLVM
