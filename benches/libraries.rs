//! How time and memory grow with the number of functions in a library.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use dxpack::ModuleInfo;
use dxpack::builder::{Linkage, ModuleBuilder, Op, Type};
use dxpack::info::{Binding, Entry, Resource, ResourceKind, ShaderModel};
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

fn libraries(criterion: &mut Criterion) {
    for functions in [100, 1000, 10_000] {
        let bitcode = library(functions).unwrap();
        let build = || dxpack::build(black_box(&bitcode)).unwrap();

        HEAP.reset_peak_usage();
        let before = HEAP.current_usage();
        build();
        let peak = HEAP.peak_usage() - before;
        println!("library/{functions}: {} bytes of bitcode, {peak} bytes of heap", bitcode.len());

        criterion.bench_function(&format!("library/{functions}"), |bencher| bencher.iter(build));
    }
}

criterion_group!(benches, libraries);
criterion_main!(benches);
