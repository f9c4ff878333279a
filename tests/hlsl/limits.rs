//! Long sources compile, and deep ones are refused. All run on a thread with Rust's default stack.

use super::{dxc, listing};
use crate::common::assert_says;

/// A pixel shader that returns `result`.
fn compile(declarations: &str, result: &str) -> Result<Vec<u8>, String> {
    let source =
        format!("{declarations}\nfloat main(float x : X) : SV_Target {{ return {result}; }}");
    let outputs = dxc("-T ps_6_0", &source);
    outputs.object.clone().ok_or_else(|| outputs.messages())
}

fn repeated(count: usize, item: impl Fn(usize) -> String) -> String {
    (1..=count).map(item).collect()
}

fn nested(open: &str, depth: usize, close: &str) -> String {
    format!("{}x{}", open.repeat(depth), close.repeat(depth))
}

fn call_chain(length: usize) -> String {
    "float f0(float x) { return x; }".to_owned()
        + &repeated(length, |n| format!("float f{n}(float x) {{ return f{}(x) + 1; }}\n", n - 1))
}

#[test]
fn chains_of_operators_and_else_ifs_are_not_nesting() {
    compile("", &("x".to_owned() + &repeated(3000, |n| format!(" + x * {n}")))).unwrap();
    let arms = repeated(700, |n| format!("if (x < {n}) return {n}; else "));
    compile(&format!("float f(float x) {{ {arms} return 0; }}"), "f(x)").unwrap();
}

#[test]
fn namespaces_can_be_opened_often_but_not_without_end() {
    let again = "namespace n {}".to_owned() + &"using namespace n;".repeat(1000);
    compile(&again, "x").unwrap();
    let many = repeated(257, |n| format!("namespace n{n} {{}} using namespace n{n};"));
    assert_says(compile(&many, "x").unwrap_err(), "namespaces that `using` opens");
}

/// Resolving each argument twice would never end.
#[test]
fn members_of_templates_can_be_nested() {
    let ty = "typename Same<".repeat(60) + "float" + &">::type".repeat(60);
    let same = "template <typename T> struct Same { using type = T; };";
    compile(&format!("{same} static {ty} zero;"), "zero").unwrap();
    let value = "Held<".repeat(60) + "1" + &">::value".repeat(60);
    compile("template <int N> struct Held { static const int value = N; };", &value).unwrap();
}

#[test]
fn ordinary_depth_compiles() {
    compile("", &nested("sin(", 100, ")")).unwrap();
    compile(&call_chain(64), "f64(x)").unwrap();
    let sum = "template <int N> struct S { static const int sum = N + S<N - 1>::sum; };
        template <> struct S<0> { static const int sum = 0; };";
    compile(sum, "S<64>::sum").unwrap();
}

#[test]
fn deep_nesting_is_refused() {
    const DEPTH: usize = 10_000;
    let brackets = [
        ("(", ")"),
        ("-", ""),
        ("sin(", ")"),
        ("(float)", ""),
        ("x ? x : ", ""),
        ("x = ", ""),
        ("", ".x"),
        ("x + (", ")"),
    ];
    for (open, close) in brackets {
        let open = format!("{open} ");
        assert_says(compile("", &nested(&open, DEPTH, close)).unwrap_err(), "levels of nesting");
    }
    let declarations = [
        format!("void f(float x) {{ {}; }}", nested("{", DEPTH, ";}")),
        format!("void f(float x) {{ {}; }}", nested("if (x) ", DEPTH, "")),
        nested("namespace n { ", DEPTH, "}"),
        nested("struct { ", DEPTH, "} s;"),
        format!("{} v;", nested("vector<", DEPTH, ", 1>")),
        format!("static float v = {};", nested("{", DEPTH, "}")),
    ];
    for declaration in declarations {
        assert_says(compile(&declaration, "x").unwrap_err(), "levels of nesting");
    }
    assert_says(compile(&call_chain(2000), "f2000(x)").unwrap_err(), "levels of nesting");
    assert_says(
        compile(&format!("static float v{};", "[1]".repeat(DEPTH)), "x").unwrap_err(),
        "levels of arrays",
    );
}

#[test]
fn endless_templates_are_refused() {
    let record = "template <int N> struct S { static const int n = S<N + 1>::n; };";
    assert_says(compile(record, "S<0>::n").unwrap_err(), "levels of");
    let function = "template <int N> float f(float x) { return f<N + 1>(x); }";
    assert_says(compile(function, "f<0>(x)").unwrap_err(), "levels of templates");
    let signature = "template <int N> __decltype(g<N + 1>()) g();";
    compile(signature, "g<0>()").unwrap_err();
}

#[test]
fn calls_that_double_are_refused() {
    let functions = "float f0(float x) { return x; }".to_owned()
        + &repeated(40, |n| format!("float f{n}(float x) {{ return f{0}(f{0}(x)); }}\n", n - 1));
    assert_says(compile(&functions, "f40(x)").unwrap_err(), "with its calls inlined");
}

#[test]
fn many_statements_on_large_values_are_refused() {
    let source = format!(
        "RWByteAddressBuffer o; [numthreads(1, 1, 1)] void main() {{
            vector<float, 1024> v = o.Load<vector<float, 1024> >(0); {} o.Store(0, v); }}",
        format!("v = v{};", " + 1.5".repeat(100)).repeat(500)
    );
    assert_says(dxc("-T cs_6_9", &source).messages(), "scalars of values before optimisation");
}

/// Each gets a selector, whose variables must need no phi where all the returns meet.
#[test]
fn many_switches_that_return_need_few_phis() {
    let step = "switch (x) { case 0: o[1] = x; return; case 1: x += o[2]; break; } x = o[x];\n";
    let source = format!(
        "RWBuffer<uint> o; [numthreads(1, 1, 1)] void main() {{ uint x = o[0]; {} o[0] = x; }}",
        step.repeat(1500)
    );
    assert_eq!(listing("-T cs_6_0", &source).matches("phi i1").count(), 1500);
}
