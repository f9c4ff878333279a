//! Sharing work between permutations changes no output. The plain run, which the other tests hold
//! to DXC, is the reference.

use std::cell::Cell;
use std::io;
use std::path::Path;

use dxpack::dxc::{Arguments, Permutations};

const HEADER: &str = "#pragma once
    #pragma pack_matrix(row_major)
    #pragma dxc diagnostic ignored \"-Wconversion\"
    #warning from the header
    #define SCALED(x) ((x) * FACTOR)
    #define LATE (MODE + 1)
    cbuffer View { float3x4 view; float4 tint; };
    template<typename T> T twice(T x) { return x + x; }
    struct Light { float3 direction; float lit(float3 n) { return twice(dot(n, direction)); } };
    static float gain = 1; float later(float x = 2);
    namespace noise { static uint seed = __COUNTER__; uint next() { return seed++; } }
    float2 narrow(float4 v) { return v; }
    float fog(float depth) { return SCALED(depth); }";

const ENTRIES: &str = "
    cbuffer Object { float3x4 world; Light light; };
    float later(float x) { return gain *= x; }
    float4 main(float4 p : P) : SV_Target {
        if (MODE == 1) p *= later() + later(p.x);
        float3 n = twice(mul(view, p) + mul(world, p));
        return light.lit(n) * LATE + fog(p.z) + noise::next() + __COUNTER__ + __LINE__;
    }
    float4 other() : SV_Target { return tint; }";

/// Returns how often the header was read for the permutations themselves.
#[track_caller]
fn compare(between: &str, lines: &[&str]) -> usize {
    let reads = Cell::new(0);
    let resolver = |path: &Path| match path.to_str() {
        Some("header.h") => Ok(HEADER.into()).inspect(|_| reads.set(reads.get() + 1)),
        Some("late.h") => Ok(b"#pragma pack_matrix(column_major)\n#warning late".to_vec()),
        _ => Err(io::ErrorKind::NotFound.into()),
    };
    let source = between.replace('@', "\n#include \"header.h\"\n") + ENTRIES;
    let parse =
        |line: &&str| Arguments::parse(format!("a.hlsl -T ps_6_0 {line}").split(' ')).unwrap();
    let commands = Vec::from_iter(lines.iter().map(parse));
    let shared = Permutations::scope(&commands, source.as_bytes(), &resolver, |permutations| {
        reads.set(0);
        Vec::from_iter(commands.iter().map(|command| permutations.run(command, &resolver)))
    });
    let count = reads.get();
    assert_eq!(shared[0].messages().matches("error").count(), 0, "{}", shared[0].messages());
    for ((command, shared), line) in commands.iter().zip(shared).zip(lines) {
        let plain = command.run(source.as_bytes(), &resolver);
        assert_eq!(shared.messages(), plain.messages(), "{line}");
        assert_eq!(shared.dependencies, plain.dependencies, "{line}");
        assert!(shared.object == plain.object, "{line}");
    }
    count
}

const MODES: [&str; 4] = [
    "-DFACTOR=2 -DMODE=0",
    "-DFACTOR=2 -DMODE=1",
    "-DMODE=2 -DFACTOR=2",
    "-DFACTOR=2 -E other -DMODE=1",
];

#[test]
fn headers_before_the_first_varying_macro_are_read_once() {
    for between in [
        "@",
        "@@",
        "@#if MODE == 1\n#include \"late.h\"\n#endif\n",
        "@#undef MODE\n#define MODE 5\n",
        "@#define MODE 1\n",
        "@struct Cut { float a;\n#if MODE\nfloat b;\n#endif\n} cut;",
        "@static float cut = 1 +\n#ifdef MODE\n2\n#endif\n;",
        "@#define JOIN(a, b) a##b\nstatic const int joined = JOIN(MO, DE);",
    ] {
        assert_eq!(compare(between, &MODES), 0, "{between}");
    }
}

#[test]
fn a_macro_that_comes_before_or_within_the_header_takes_effect_there() {
    assert_eq!(compare("#if MODE\n#endif@", &MODES), MODES.len());
    compare("@", &["-DFACTOR=2 -DMODE=0", "-DFACTOR=3 -DMODE=0", "-DFACTOR=4 -DMODE=0"]);
    let renamed = ["", " -Dtint=shade", " -Dfloat=double", " -D__HLSL_VERSION=1"];
    let renamed = renamed.map(|define| format!("{}{define}", MODES[0]));
    compare("@", &renamed.each_ref().map(String::as_str)[..3]);
    compare("@", &renamed.each_ref().map(String::as_str));
}

#[test]
fn many_permutations_are_divided_by_a_macro_that_comes_early() {
    let lines = Vec::from_iter((0..16).map(|at| format!("-DFACTOR={} -DMODE={at}", 2 + at % 2)));
    assert_eq!(
        compare("#if FACTOR\n#endif@", &Vec::from_iter(lines.iter().map(String::as_str))),
        0
    );
}

#[test]
fn errors_and_other_flags_get_a_run_of_their_own() {
    let odd =
        ["-DFACTOR=2 -DMODE=(", "-DFACTOR=2", "-DFACTOR=2 -DMODE=1 -Zi", "-DFACTOR=3 -DMODE=1 -Od"];
    assert_eq!(compare("@", &[MODES, odd].concat()), odd.len());
}

#[test]
fn a_root_signature_macro_may_use_the_macros_that_vary() {
    let source = "@#define ROOT \"CBV(b0), CBV(b1)\" MORE\n";
    let lines =
        ["-DMORE=", "-DMORE=\",SRV(t0)\"", "-DMORE=\",UAV(u0)\"", "-DMORE=\"wrong\"", "-DLESS"]
            .map(|define| format!("{} -rootsig-define ROOT {define}", MODES[1]));
    assert_eq!(compare(source, &lines.each_ref().map(String::as_str)), 2);
}

#[test]
fn permutations_with_equal_tokens_keep_their_own_warnings() {
    let same = "\n#if PLACE == 1\n#warning one\nfloat2 cut(float4 v) { return v; }\n\
        #elif PLACE == 2\n#define CUT(v) float2 cut(float4 v) { return v; }\nCUT(v)\n\
        #else\n  float2 cut(float4 v) { return v; }\n#endif\n";
    let loud = "\n#pragma dxc diagnostic warning \"-Wconversion\"\n";
    let early = "float2 early(float4 v) { return v; }";
    for between in [format!("{early}@{loud}{same}"), format!("{same}@")] {
        for order in [[0, 1, 2, 3], [2, 2, 1, 0]] {
            let lines = order.map(|place| format!("{} -DPLACE={place}", MODES[1]));
            compare(&between, &lines.each_ref().map(String::as_str));
        }
    }
}

#[test]
fn permutations_with_equal_tokens_warn_only_outside_macros() {
    let between = "@#define TEST a == 1\nvoid test(int a) {\n\
        #if PLACE\nTEST;\n#else\na == 1;\n#endif\n}";
    for order in [[0, 1], [1, 0]] {
        let lines = order.map(|place| format!("{} -DPLACE={place}", MODES[1]));
        compare(between, &lines.each_ref().map(String::as_str));
    }
}

#[test]
fn permutations_that_differ_only_in_the_entry_or_a_pragma_stay_apart() {
    let between = "@#if LATE_ORDER\n#pragma pack_matrix(column_major)\n#endif\n";
    let lines = ["", " -DUNUSED", " -E other", " -DLATE_ORDER", " -DLATE_ORDER -DUNUSED"];
    let lines = lines.map(|more| format!("{}{more}", MODES[1]));
    compare(between, &lines.each_ref().map(String::as_str));
}
