//! Printing and parsing the large shaders, and ten times as much of each.
//!
//! Where `dxc` and `dxa` are on `PATH`, the `program` rows time them beside the `dxpack` program,
//! from file to file. The other rows are in memory.

use std::fs;
use std::hint::black_box;
use std::path::Path;
use std::process::{Command, Stdio};

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use dxpack::ir::Module;

/// The listing with more copies of its entry function.
fn multiplied(listing: &str, times: usize) -> String {
    let start = listing.find("\ndefine void @").unwrap();
    let function = &listing[start..start + listing[start..].find("\n}").unwrap() + 2];
    let copies = (1..times).map(|copy| function.replacen('@', &format!("@copy{copy}."), 1));
    copies.fold(listing.to_owned(), |text, copy| text + &copy)
}

fn succeeds(folder: &Path, program: &str, arguments: &str) -> bool {
    let mut command = Command::new(program);
    command.args(arguments.split(' ')).current_dir(folder).stdout(Stdio::null());
    command.status().is_ok_and(|status| status.success())
}

fn text(criterion: &mut Criterion) {
    for name in ["large_50k", "large_200k", "large_600k"] {
        let container = fs::read(format!("benches/data/{name}.dxil")).unwrap();
        let listing = dxpack::disassemble(&container).unwrap();
        let mut group = criterion.benchmark_group(name);
        group.sample_size(10);
        for times in [1, 10] {
            let text = multiplied(&listing, times);
            let assemble = || Module::from_text(black_box(&text)).unwrap().to_bitcode().unwrap();
            let bitcode = assemble();
            group.throughput(Throughput::Bytes(text.len() as u64));
            group.bench_function(format!("print/x{times}"), |bencher| {
                bencher.iter(|| dxpack::disassemble(black_box(&bitcode)).unwrap());
            });
            group.bench_function(format!("parse/x{times}"), |bencher| bencher.iter(assemble));
        }

        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("in.dxil"), &container).unwrap();
        fs::write(folder.path().join("in.ll"), &listing).unwrap();
        group.throughput(Throughput::Bytes(listing.len() as u64));
        let dxpack = env!("CARGO_BIN_EXE_dxpack");
        // `dxa` does not validate.
        for (row, program, arguments) in [
            ("print/dxpack", dxpack, "disassemble in.dxil"),
            ("print/dxc", "dxc", "-dumpbin in.dxil"),
            ("parse/dxpack", dxpack, "build --no-validate in.ll -o out.dxil"),
            ("parse/dxa", "dxa", "in.ll -o out.dxil"),
        ] {
            let run = || succeeds(folder.path(), program, arguments);
            if run() {
                group.bench_function(format!("program/{row}"), |bencher| bencher.iter(run));
            }
        }
    }
}

criterion_group!(benches, text);
criterion_main!(benches);
