//! How time and memory grow with the size of a library, and with that of one shader.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use dxpack::builder::{Linkage, ModuleBuilder, Op, Type};
use dxpack::info::{Binding, Entry, Resource, ResourceKind, ShaderModel};
use dxpack::{Container, ModuleInfo};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// Every tenth function is an entry. Each calls the two helpers before it, so that all share one
/// chain of calls, with far too many paths to walk.
fn library(functions: u32) -> dxpack::Result<Vec<u8>> {
    let entries = (0..functions).filter(|nth| nth % 10 == 9);
    let entries = entries.map(|nth| Entry::compute(format!("f{nth}"), [64, 1, 1]));
    let info = entries.fold(ModuleInfo::library(ShaderModel::new(6, 8)), ModuleInfo::with_entry);
    let mut module = ModuleBuilder::new(info);
    let buffer =
        |n| Resource::uav(ResourceKind::RawBuffer).named(format!("b{n}")).at(Binding::single(0, n));
    let buffers: Vec<_> = (0..functions / 10).map(|n| module.resource(buffer(n))).collect();
    let mut helpers = Vec::new();
    for (nth, &buffer) in (0..functions).zip(buffers.iter().cycle()) {
        let name = format!("f{nth}");
        let helper =
            (nth % 10 != 9).then(|| module.declare(&name, Linkage::Export, Type::VOID, &[]));
        let mut f = match helper {
            Some(helper) => module.define(helper),
            None => module.define_entry(&name),
        };
        for &callee in helpers.iter().rev().take(2) {
            f.call(callee, ());
        }
        let buffer = f.handle(buffer);
        let loaded = f.load_raw(buffer, Type::F32, nth * 4, 1)[0];
        let root = f.op(Op::Sqrt, [loaded]);
        f.store_raw(buffer, 0, [root]);
        f.ret(());
        f.finish()?;
        helpers.extend(helper);
    }
    Ok(module.finish()?.bitcode().to_vec())
}

/// One function that loads, computes and stores so many times.
fn shader(steps: u32) -> dxpack::Result<Vec<u8>> {
    let info = ModuleInfo::new(ShaderModel::new(6, 8), Entry::compute("main", [64, 1, 1]));
    let mut module = ModuleBuilder::new(info);
    let buffer = module.resource(Resource::uav(ResourceKind::RawBuffer).at(Binding::single(0, 0)));
    let mut f = module.define_entry("main");
    let buffer = f.handle(buffer);
    for step in 0..steps {
        let loaded = f.load_raw(buffer, Type::F32, step * 4, 1)[0];
        let root = f.op(Op::Sqrt, [loaded]);
        f.store_raw(buffer, step * 4, [root]);
    }
    f.ret(());
    f.finish()?;
    Ok(module.finish()?.bitcode().to_vec())
}

fn measure<T>(criterion: &mut Criterion, name: &str, input_size: usize, work: impl Fn() -> T) {
    HEAP.reset_peak_usage();
    let before = HEAP.current_usage();
    black_box(work());
    let peak = HEAP.peak_usage() - before;
    println!("{name}: {input_size} bytes of input, {peak} bytes of heap");
    criterion.bench_function(name, |bencher| bencher.iter(&work));
}

fn libraries(criterion: &mut Criterion) {
    for functions in [100, 1000, 10_000] {
        let bitcode = library(functions).unwrap();
        let name = format!("library/{functions}");
        measure(criterion, &name, bitcode.len(), || pack(&bitcode));
    }
}

/// A shader as large as the corpus's largest, and one ten times that.
fn shaders(criterion: &mut Criterion) {
    for steps in [10_000, 100_000] {
        let bitcode = shader(steps).unwrap();
        let container = pack(&bitcode);
        let to_json = || Container::parse(&container).unwrap().to_json().unwrap();
        let json = to_json();
        let name = |what| format!("{what}/{steps}");
        measure(criterion, &name("build"), bitcode.len(), || pack(&bitcode));
        measure(criterion, &name("lower"), bitcode.len(), || {
            dxpack::lower(&bitcode, None).unwrap()
        });
        measure(criterion, &name("verify"), container.len(), || dxpack::verify(&container));
        measure(criterion, &name("to_json"), container.len(), to_json);
        measure(criterion, &name("assemble"), json.len(), || dxpack::assemble(&json).unwrap());
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20);
    targets = libraries, shaders
}
criterion_main!(benches);

/// Validation has a benchmark of its own.
fn pack(bitcode: &[u8]) -> Vec<u8> {
    dxpack::ContainerBuilder::from_bitcode(bitcode).unwrap().skip_validation().finish().unwrap()
}
