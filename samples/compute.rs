//! A compute shader with buffers, a loop and group-shared memory: each group sums 64 floats.
//!
//! `cargo run --example compute -- sum.dxil [6.6]`

use dxpack::ModuleInfo;
use dxpack::builder::{Barrier, Binary, Compare, ModuleBuilder, Op, Type};
use dxpack::info::{Binding, Entry, Resource, ResourceKind, ShaderModel};

const THREADS: u32 = 64;

/// Gives the signed container.
pub fn sum(model: ShaderModel) -> dxpack::Result<Vec<u8>> {
    let entry = Entry::compute("sum", [THREADS, 1, 1]);
    let mut module = ModuleBuilder::new(ModuleInfo::new(model, entry));
    let numbers = module.resource(Resource::srv(ResourceKind::StructuredBuffer).with_stride(4));
    let sums = module.resource(Resource::uav(ResourceKind::RawBuffer).at(Binding::single(0, 1)));
    let floats = module.array_type(Type::F32, THREADS);
    let partial = module.group_shared("partial", floats);

    let mut f = module.define_entry("sum");
    let [fold, add, next, done, write, end] =
        ["fold", "add", "next", "done", "write", "end"].map(|name| f.block(name));

    // partial[lane] = numbers[thread]
    let (numbers, sums) = (f.handle(numbers), f.handle(sums));
    let thread = f.op(Op::ThreadId, [0]);
    let lane = f.op(Op::FlattenedThreadIdInGroup, ());
    let number = f.load_structured(numbers, Type::F32, thread, 0, 1)[0];
    let mine = f.element_pointer(partial, [lane]);
    f.store(mine, number);
    let stride = f.variable(Type::I32);
    f.set(stride, THREADS / 2);
    f.jump(fold);

    // do { barrier; if (lane < stride) partial[lane] += partial[lane + stride] } while (stride /= 2)
    f.switch_to(fold);
    f.barrier(Barrier::SYNC_GROUP | Barrier::GROUP_SHARED);
    let distance = f.get(stride);
    let is_active = f.compare(Compare::ULt, lane, distance);
    f.branch(is_active, add, next);

    f.switch_to(add);
    let other = f.add(lane, distance);
    let other = f.element_pointer(partial, [other]);
    let (left, right) = (f.load(mine), f.load(other));
    let total = f.add(left, right);
    f.store(mine, total);
    f.jump(next);

    f.switch_to(next);
    let half = f.binary(Binary::UShr, distance, 1);
    f.set(stride, half);
    let goes_on = f.compare(Compare::Ne, half, 0);
    f.branch(goes_on, fold, done);

    // if (lane == 0) sums[group] = partial[0]
    f.switch_to(done);
    let is_first = f.compare(Compare::Eq, lane, 0);
    f.branch(is_first, write, end);

    f.switch_to(write);
    let group = f.op(Op::GroupId, [0]);
    let offset = f.mul(group, 4);
    let total = f.load(mine);
    f.store_raw(sums, offset, [total]);
    f.jump(end);

    f.switch_to(end);
    f.ret(());
    f.finish()?;
    module.finish()?.container().finish()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let path = arguments.next().ok_or("usage: compute OUT.dxil [SHADER_MODEL]")?;
    let model = arguments.next().as_deref().unwrap_or("6.0").parse()?;
    Ok(std::fs::write(path, sum(model)?)?)
}
