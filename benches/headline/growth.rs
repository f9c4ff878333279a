//! Sources of one size and of ten times that, each with much of one thing.

use std::io;
use std::path::Path;

use dxpack::compile::{Options, Program, Source};
use dxpack::dxc::Arguments;

use crate::{fastest, runs};

const SMALL: usize = 500;

/// Its name, and what stands before `main` and within it for each item. `@` is the item's number.
struct Shape(&'static str, &'static str, &'static str);

const HLSL: [Shape; 8] = [
    Shape("statements", "", "uint v@ = x * x + data[@]; x ^= v@;"),
    Shape("branches", "", "if (x > @) { data[x] = @; x += data[@]; }"),
    Shape("functions", "uint f@(uint x) { return x * x + @; }", "x = f@(x);"),
    Shape(
        "entries",
        "[shader(\"compute\")] [numthreads(1, 1, 1)] void e@() { data[data[@]] = 1; }",
        "",
    ),
    Shape("resources", "Buffer<uint> b@; cbuffer c@ { uint k@; };", "x += b@[x] + k@;"),
    Shape("includes", "#include \"@\"", "x = f@(x);"),
    Shape("templates", "", "x = squared<@>(x);"),
    Shape("unrolled loops", "", "[unroll] for (uint i = 0; i < 4; i++) x = x * x + data[i];"),
];

const WGSL: [Shape; 4] = [
    Shape("statements", "", "let v@ = x * x + data[@]; x ^= v@;"),
    Shape("functions", "fn f_@(x: u32) -> u32 { return x * x + @; }", "x = f_@(x);"),
    Shape("entries", "%compute %workgroup_size(1) fn e@() { data[data[@]] = 1; }", ""),
    Shape("resources", "%group(1) %binding(@) var<storage> b@: array<u32>;", "x += b@[x];"),
];

pub fn report() {
    HLSL.iter().for_each(|shape| compare("HLSL", shape.0, |count| hlsl(shape, count)));
    compare("HLSL", "iterations", |count| {
        time_hlsl(
            "cs_6_6",
            "",
            &format!("[unroll] for (uint i = 0; i < {count}; i++) x = x * x + data[i];"),
        )
    });
    WGSL.iter().for_each(|shape| compare("WGSL", shape.0, |count| wgsl(shape, count)));
}

fn compare(language: &str, name: &str, time: impl Fn(usize) -> f64) {
    let [small, large] = [SMALL, 10 * SMALL].map(time);
    println!("  {language} {name:16}{small:7.1} ms,{large:7.1} ms: {:4.1} times", large / small);
}

fn repeated(item: &str, count: usize) -> String {
    (0..count).map(|number| item.replace('@', &number.to_string()) + "\n").collect()
}

fn hlsl(&Shape(_, before, within): &Shape, count: usize) -> f64 {
    let target = if within.is_empty() { "lib_6_6" } else { "cs_6_6" };
    time_hlsl(target, &repeated(before, count), &repeated(within, count))
}

fn time_hlsl(target: &str, before: &str, within: &str) -> f64 {
    let source = format!(
        "RWStructuredBuffer<uint> data;
        template<uint N> uint squared(uint x) {{ return x * x + N; }}\n{before}
        [shader(\"compute\")] [numthreads(1, 1, 1)]
        void main() {{ uint x = data[0]; {within} data[0] = x; }}"
    );
    let header = |path: &Path| -> io::Result<_> {
        Ok(format!("uint f{0}(uint x) {{ return x * x + {0}; }}", path.display()).into_bytes())
    };
    let arguments = Arguments::parse(["growth.hlsl", "-T", target]).unwrap();
    fastest(runs(), || arguments.run(source.as_bytes(), &header).into_object().unwrap())
}

/// In its shapes `%` stands for WGSL's own `@`.
fn wgsl(&Shape(_, before, within): &Shape, count: usize) -> f64 {
    let (before, within) = (repeated(before, count).replace('%', "@"), repeated(within, count));
    let source = format!(
        "@group(0) @binding(0) var<storage, read_write> data: array<u32>; {before}
        @compute @workgroup_size(1) fn main() {{ var x = data[0]; {within} data[0] = x; }}"
    );
    fastest(runs(), || {
        let program = Program::parse(Source::Wgsl(&source)).unwrap();
        for entry in program.entries() {
            program.compile(&Options::new().with_entry(entry)).unwrap();
        }
    })
}
