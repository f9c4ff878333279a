//! Packs a shader that the caller describes, as a compiler with its own bitcode writer would.
//!
//!     cargo run --example typed -- blur.dxil

use dxpack::info::{Binding, Entry, Resource, ResourceKind, ShaderModel};
use dxpack::root_signature::RootSignature;
use dxpack::{Container, ContainerBuilder, ModuleInfo};

const BITCODE: &[u8] = include_bytes!("blur.bc");

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let output = std::env::args_os().nth(1).ok_or("name the container to write")?;

    // What blur.hlsl declares.
    let info = ModuleInfo::new(ShaderModel::new(6, 6), Entry::compute("blur", [64, 1, 1]))
        .with_resource(Resource::constant_buffer(12).at(Binding::single(0, 0)))
        .with_resource(Resource::srv(ResourceKind::Texture2D).at(Binding::single(0, 0)))
        .with_resource(Resource::uav(ResourceKind::Texture2D).at(Binding::single(0, 0)));
    let signature: RootSignature = "CBV(b0), DescriptorTable(SRV(t0), UAV(u0))".parse()?;
    let container = ContainerBuilder::new(&info, BITCODE).root_signature(&signature).finish()?;

    print!("{}", Container::parse(&container)?);
    Ok(std::fs::write(output, container)?)
}
