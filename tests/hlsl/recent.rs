//! What DXC 1.9.2607 added. The Windows build is older, so the words follow from its release notes.

use super::{Sample, dxc};
use crate::common::assert_says;

#[track_caller]
fn assert_puts(globals: &str, body: &str, words: &str) {
    let prelude = include_str!("prelude.hlsli");
    let text = format!(
        "// expect: {words}\n{prelude}{globals}\n[numthreads(1, 1, 1)] void main() {{ {body} }}"
    );
    let container = dxc("-T cs_6_2 -HV 202x -enable-16bit-types", &text).into_object().unwrap();
    Sample { name: body.into(), text }.assert_computes(&container);
}

#[test]
fn a_suffix_can_state_a_floats_width() {
    let body =
        "put(sizeof(1.0f16)); put(sizeof(1.F32)); put(sizeof(1e1f64)); put(2.5e1f32); put(0x1f32);";
    assert_puts("", body, "2 4 8 25 7986");
    let messages = |literal| dxc("-T lib_6_3", &format!("static float x = {literal};")).messages();
    assert_says(messages("1.0f16"), "needs -enable-16bit-types");
    assert_says(messages("1.0f23"), "is not a number");
}

#[test]
fn the_headers_of_templates_are_built_in() {
    let globals = "#include <type_traits>\n#include <vector_utils>\n#include <enable_if>";
    let body = "uint4 v = input.Load4(4);
        put(hlsl::slice<1, 2>(v).y); put(hlsl::slice<2>(v).x);
        put(hlsl::is_signed<half>::value); put(hlsl::is_signed<uint16_t>::value);
        put(hlsl::is_arithmetic<double>::value); put(hlsl::is_arithmetic<bool>::value);
        put((hlsl::enable_if<true, uint>::type)7.5);";
    assert_puts(globals, body, "3 1 1 0 1 0 7");
    let too_long = "#include <vector_utils>\nstatic float2 x = hlsl::slice<3, 2>(1.0f.xxxx);";
    assert_says(dxc("-T lib_6_3", too_long).messages(), "no function matches");
}

#[test]
fn a_groupshared_parameter_makes_an_overload_of_its_own() {
    let globals =
        "uint pick(groupshared uint x) { return 1; } uint pick(inout uint x) { return 2; }";
    assert_puts(globals, "uint local = 0; put(pick(local));", "2");
}
