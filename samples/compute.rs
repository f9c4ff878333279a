//! `compute.hlsl` with the builder: `cargo run --example compute -- sum.dxil [6.6]`

use dxpack::builder::{Barrier, Compare, ModuleBuilder, high::Body};
use dxpack::info::{Binding, DataType, Entry, ModuleInfo, Resource, ResourceKind};
use dxpack::info::{ScalarType::F32, ShaderModel};

/// Gives the signed container.
pub fn sum(model: ShaderModel) -> dxpack::Result<Vec<u8>> {
    let mut module = ModuleBuilder::new(ModuleInfo::new(model, Entry::compute("sum", [64, 1, 1])));
    let f = Body::entry(&mut module, "sum");
    let numbers = f.buffer(f.bind(Resource::srv(ResourceKind::StructuredBuffer).with_type(F32)));
    let sums = f.bind(Resource::uav(ResourceKind::RawBuffer).at(Binding::single(0, 1)));
    let partial = f.group_shared("partial", DataType::array(F32, 64)?);
    let [thread, group] = ["SV_DispatchThreadID", "SV_GroupID"].map(|id| f.index(f.input(id), 0));
    let lane = f.input("SV_GroupIndex");

    let (mine, stride) = (f.element(partial, lane), f.variable_with(32u32));
    f.store(mine, f.element(numbers, thread));
    f.begin_loop();
    f.barrier(Barrier::SYNC_GROUP | Barrier::GROUP_SHARED);
    f.begin_if(f.compare(Compare::Lt, lane, stride));
    f.store(mine, f.add(mine, f.element(partial, f.add(lane, stride))));
    f.end_if();
    f.store(stride, f.div(stride, 2));
    f.break_if(f.compare(Compare::Eq, stride, 0));
    f.end_loop();
    f.begin_if(f.compare(Compare::Eq, lane, 0));
    f.store(f.buffer_at(sums, F32, f.mul(group, 4)), mine);
    f.end_if();
    f.finish()?;
    module.finish()?.container().finish()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let path = arguments.next().ok_or("usage: compute OUT.dxil [SHADER_MODEL]")?;
    let model = arguments.next().as_deref().unwrap_or("6.0").parse()?;
    Ok(std::fs::write(path, sum(model)?)?)
}
