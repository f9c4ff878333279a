//! Reflection of one shader, beside DXC's if `DXPACK_DXCOMPILER` names its library.

use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use criterion::{Criterion, criterion_group, criterion_main};

/// The median shader is stripped. The others have their names and layouts.
const SHADERS: [(&str, &str); 5] = [
    ("median", "benches/data/median.dxil"),
    ("vertex", "tests/reflect/data/vs_skinning.dxil"),
    ("pixel", "tests/reflect/data/ps_material.dxil"),
    ("compute", "tests/reflect/data/cs_structures.dxil"),
    ("library", "tests/reflect/data/lib_tracing.dxil"),
];

/// This crate has no `unsafe`, so a script loads DXC's library and times the calls in its process.
fn time_dxc(root: &Path, library: &str, shader: &Path, calls: u64) -> Duration {
    let mut script = Command::new("python3");
    script.arg(root.join("benches/reflect_dxc.py")).arg(library).arg(shader).arg(calls.to_string());
    let output = script.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Duration::from_nanos(String::from_utf8(output.stdout).unwrap().trim().parse().unwrap())
}

fn reflect(criterion: &mut Criterion) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    for (name, path) in SHADERS {
        let path = root.join(path);
        let container = fs::read(&path).unwrap();
        let mut group = criterion.benchmark_group(format!("reflect/{name}"));
        group.sample_size(20);
        group.bench_function("dxpack", |bencher| {
            bencher.iter(|| dxpack::reflect(black_box(&container)).unwrap());
        });
        if let Ok(library) = env::var("DXPACK_DXCOMPILER") {
            group.bench_function("dxc", |bencher| {
                bencher.iter_custom(|calls| time_dxc(root, &library, &path, calls));
            });
        }
    }
}

criterion_group!(benches, reflect);
criterion_main!(benches);
