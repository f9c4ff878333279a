//! Validation beside the hash floor and DXC's validator, and how its time and memory grow.
//!
//! For the `dxc` rows, `DXPACK_DXCOMPILER` names DXC's library, which runs in this process.

use std::fmt::Write;
use std::fs;
use std::hint::black_box;
use std::path::PathBuf;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use dxpack::Container;
use dxpack::ir::Module;
use hassle_rs::{Dxc, Dxil};
use md5::{Digest, Md5};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

fn beside_dxc(criterion: &mut Criterion) {
    let path = std::env::var_os("DXPACK_DXCOMPILER").map(PathBuf::from);
    let libraries =
        path.map(|path| (Dxc::new(Some(path.clone())).unwrap(), Dxil::new(Some(path)).unwrap()));
    for name in ["median", "large_50k", "large_200k", "large_600k"] {
        let container = fs::read(format!("benches/data/{name}.dxil")).unwrap();
        let bitcode = Container::parse(&container).unwrap().program().unwrap().unwrap().bitcode;
        assert!(dxpack::validate(&container).unwrap().passed());

        let mut group = criterion.benchmark_group(name);
        group.sample_size(20);
        group.bench_function("floor", |bencher| {
            bencher.iter(|| [&bitcode[..], &container].map(|bytes| Md5::digest(black_box(bytes))));
        });
        group.bench_function("read", |bencher| bencher.iter(|| Module::parse(black_box(&bitcode))));
        group.bench_function("verify", |bencher| {
            bencher.iter(|| dxpack::verify(black_box(&container)))
        });
        if let Some((compiler, validator)) = &libraries {
            let (blobs, validator) =
                (compiler.create_library().unwrap(), validator.create_validator().unwrap());
            let validate = || {
                let blob = blobs.create_blob_with_encoding(&container).unwrap();
                assert!(validator.validate(blob.into()).is_ok());
            };
            group.bench_function("dxc", |bencher| bencher.iter(validate));
        }
    }
}

const LIBRARY: &str = r#"
target triple = "dxil-ms-dx"
!dx.version = !{!0}
!dx.valver = !{!1}
!dx.shaderModel = !{!2}
!dx.entryPoints = !{!3}
!0 = !{i32 1, i32 3}
!1 = !{i32 1, i32 9}
!2 = !{!"lib", i32 6, i32 3}
!3 = !{null, !"", null, null, null}
"#;

/// Loops within loops, each with a counter.
fn nested_loops(depth: usize) -> String {
    let mut text = String::from("define void @nest(i32 %limit) {\nhead0:\n br label %head1\n");
    for level in 1..=depth {
        let (outer, inner) = (level - 1, level + 1);
        let next = if level == depth { format!("latch{level}") } else { format!("head{inner}") };
        writeln!(
            text,
            "head{level}:
               %count{level} = phi i32 [ 0, %head{outer} ], [ %next{level}, %latch{level} ]
               br label %{next}
             latch{level}:
               %next{level} = add i32 %count{level}, 1
               %again{level} = icmp ult i32 %next{level}, %limit
               br i1 %again{level}, label %head{level}, label %latch{outer}"
        )
        .unwrap();
    }
    text + "latch0:\n ret void\n}"
}

/// Each function calls the next two, so that there are far too many paths to walk.
fn nested_calls(depth: usize) -> String {
    let function = |level: usize| {
        let callees = (level + 1..depth).take(2);
        let calls: String = callees.map(|callee| format!("call void @f{callee}()\n")).collect();
        format!("define void @f{level}() {{\n{calls}ret void\n}}\n")
    };
    (0..depth).map(function).collect()
}

/// One block of arithmetic.
fn straight_line(length: usize) -> String {
    let step = |step: usize| format!("%v{} = fadd float %v{step}, %v{}\n", step + 1, step / 2);
    let steps: String = (0..length).map(step).collect();
    format!("define float @line(float %v0) {{\n{steps}ret float %v{length}\n}}")
}

/// Writes code of a given size.
type Writer = fn(usize) -> String;

fn growth(criterion: &mut Criterion) {
    let shapes: [(&str, Writer); 3] =
        [("loops", nested_loops), ("calls", nested_calls), ("line", straight_line)];
    for (name, write) in shapes {
        let mut group = criterion.benchmark_group(name);
        group.sample_size(10);
        for size in [1_000, 10_000, 100_000] {
            let bitcode =
                Module::from_text(&(write(size) + LIBRARY)).unwrap().to_bitcode().unwrap();
            let validate = || dxpack::validate(black_box(&bitcode)).unwrap().into_result().unwrap();
            HEAP.reset_peak_usage();
            let before = HEAP.current_usage();
            validate();
            println!("{name}/{size}: {} KiB of heap", (HEAP.peak_usage() - before) >> 10);
            group.throughput(Throughput::Elements(size as u64));
            group.bench_function(size.to_string(), |bencher| bencher.iter(validate));
        }
    }
}

criterion_group!(benches, beside_dxc, growth);
criterion_main!(benches);
