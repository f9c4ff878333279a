//! How the time and memory of the passes grow, on shapes of code that each strain one of them.

use std::fmt::Write;
use std::hint::black_box;
use std::time::{Duration, Instant};

use dxpack::ModuleInfo;
use dxpack::builder::{Compare, ModuleBuilder, Op, Type};
use dxpack::info::{Binding, Entry, Resource, ResourceKind, ShaderModel};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const SIZES: [usize; 2] = [1000, 10_000];
const RUNS: usize = 5;

/// What every shape has: `%id` differs by thread, and what `@keep` is given stays live.
const PRELUDE: &str = r#"
target triple = "dxil-pc-shadermodel6.0-compute"
@kept = addrspace(3) global i32 undef
declare i32 @dx.op.threadId.i32(i32, i32)
attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="64,1,1" }
define internal void @keep(i32 %value) {
  %old = atomicrmw add i32 addrspace(3)* @kept, i32 %value seq_cst
  ret void
}
define void @main() #0 {
  %id = call i32 @dx.op.threadId.i32(i32 93, i32 0)
"#;

/// `step` once for each number below `size`, with `N` for the number and `M` for the next.
fn repeated(numbers: impl Iterator<Item = usize>, step: &str) -> String {
    numbers.fold(String::new(), |mut text, number| {
        let step = step.replace('N', &number.to_string()).replace('M', &(number + 1).to_string());
        writeln!(text, "{step}").unwrap();
        text
    })
}

/// Inlining and merging blocks.
fn chain_of_calls(size: usize) -> String {
    let step = "define internal void @fN(i32 %x) { call void @keep(i32 %x)
        %y = mul i32 %x, %x  call void @fM(i32 %y) ret void }";
    let functions = repeated(0..size, step);
    format!(
        "call void @f0(i32 %id) ret void }} {functions} define internal void @f{size}(i32) {{ ret void }}"
    )
}

/// Splitting and promotion, with a counter for each level.
fn nested_loops(size: usize) -> String {
    let enter =
        "%sN = alloca {i32, i32}  %iN = getelementptr {i32, i32}, {i32, i32}* %sN, i32 0, i32 1
        store i32 0, i32* %iN  br label %headN  headN:";
    let leave = "%vN = load i32, i32* %iN  %nN = add i32 %vN, 1  store i32 %nN, i32* %iN
        %cN = icmp ult i32 %nN, %id  br i1 %cN, label %headN, label %exitN  exitN:";
    let (enter, leave) = (repeated(0..size, enter), repeated((0..size).rev(), leave));
    format!("{enter} call void @keep(i32 %id) {leave} ret void }}")
}

/// Folding, where each branch decides the next.
fn constant_branches(size: usize) -> String {
    let step = "%cN = icmp ult i32 %vN, 1000000  br i1 %cN, label %thenN, label %elseN
        thenN: %aN = add i32 %vN, 3  br label %joinN
        elseN: call void @keep(i32 %vN)  br label %joinN
        joinN: %vM = phi i32 [%aN, %thenN], [%id, %elseN]";
    format!(
        "%v0 = add i32 0, 1 {} call void @keep(i32 %v{size}) ret void }}",
        repeated(0..size, step)
    )
}

/// Algebra, common subexpressions, store forwarding and dead code.
fn straight_line(size: usize) -> String {
    let step = "%aN = add i32 %vN, 1  %bN = add i32 1, %vN  %deadN = mul i32 %aN, %id
        store i32 %bN, i32* %p  %lN = load i32, i32* %p  %vM = mul i32 %aN, %lN";
    let start = "%array = alloca [8 x i32]  %v0 = and i32 %id, 7
        %p = getelementptr [8 x i32], [8 x i32]* %array, i32 0, i32 %v0";
    format!("{start} {} call void @keep(i32 %v{size}) ret void }}", repeated(0..size, step))
}

/// Simplifying the control flow.
fn nested_branches(size: usize) -> String {
    let enter = "%cN = icmp ugt i32 %id, N  br i1 %cN, label %thenN, label %elseN
        elseN: br label %joinN  thenN:";
    let leave = "br label %joinM  joinM: %vM = phi i32 [%vINNER, %joinINNER], [M, %elseM]";
    let leave: String = (0..size - 1)
        .rev()
        .map(|level| repeated(level..=level, &leave.replace("INNER", &(level + 2).to_string())))
        .collect();
    let enter = repeated(1..=size - 1, enter);
    format!(
        "{enter} br label %join{size}  join{size}: %v{size} = add i32 %id, 1 {leave} call void @keep(i32 %v1) ret void }}"
    )
}

/// Loops in a row through the builder, each with a variable that is unset on one path.
fn loops_in_a_row(size: usize, optimize: bool) -> dxpack::Result<usize> {
    let info = ModuleInfo::new(ShaderModel::new(6, 0), Entry::compute("main", [64, 1, 1]));
    let mut module = ModuleBuilder::new(info);
    module.set_optimize(optimize);
    let buffer = module.resource(Resource::uav(ResourceKind::RawBuffer).at(Binding::single(0, 0)));
    let mut f = module.define_entry("main");
    let buffer = f.handle(buffer);
    let id = f.op(Op::ThreadId, [0]);
    for _ in 0..size {
        let counter = f.variable(Type::I32);
        let (header, body, exit) = (f.block("header"), f.block("body"), f.block("exit"));
        f.jump(header);
        f.switch_to(header);
        let count = f.get(counter);
        let goes_on = f.compare(Compare::ULt, count, id);
        f.branch(goes_on, body, exit);
        f.switch_to(body);
        f.store_raw(buffer, 0, [count]);
        let next = f.add(count, 1);
        f.set(counter, next);
        f.jump(header);
        f.switch_to(exit);
    }
    f.ret(());
    f.finish()?;
    Ok(module.finish()?.bitcode().len())
}

fn report<T>(name: &str, size: usize, work: impl Fn() -> T) {
    let (mut fastest, before) = (Duration::MAX, HEAP.current_usage());
    HEAP.reset_peak_usage();
    for _ in 0..RUNS {
        let start = Instant::now();
        black_box(work());
        fastest = fastest.min(start.elapsed());
    }
    let mebibytes = (HEAP.peak_usage() - before) as f64 / f64::from(1 << 20);
    println!("{name:28} {size:6} {fastest:10.1?} {mebibytes:7.1} MiB");
}

fn main() {
    let shapes = [
        ("a chain of calls", chain_of_calls as fn(usize) -> String),
        ("nested loops", nested_loops),
        ("constant branches", constant_branches),
        ("straight-line code", straight_line),
        ("nested branches", nested_branches),
    ];
    for (name, shape) in shapes {
        for size in SIZES {
            let module = dxpack::ir::Module::from_text(&(PRELUDE.to_owned() + &shape(size)));
            let bitcode = module.unwrap().to_bitcode().unwrap();
            report(name, size, || dxpack::optimize(&bitcode, None).unwrap());
        }
    }
    for (name, optimize) in [("loops in a row", false), ("loops in a row, optimised", true)] {
        for size in SIZES {
            report(name, size, || loops_in_a_row(size, optimize).unwrap());
        }
    }
}
