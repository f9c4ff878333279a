//! A vertex shader that transforms a mesh, and a pixel shader that samples its texture.
//!
//! `cargo run --example textured -- vertex.dxil pixel.dxil [6.6]`

use dxpack::ModuleInfo;
use dxpack::builder::{ModuleBuilder, Op, Type};
use dxpack::info::ComponentType::F32;
use dxpack::info::{Entry, Resource, ResourceKind, SamplerKind, ShaderModel, SignatureElement};

// Code names an element by its place in its signature.
const POSITION: u32 = 0;
const UV: u32 = 1;
const COLOR: u32 = 0;

/// Both stages list the same elements, so packing gives them the same registers.
fn interpolants() -> Vec<SignatureElement> {
    vec![SignatureElement::new("SV_Position", F32, 4), SignatureElement::new("TEXCOORD", F32, 2)]
}

/// Multiplies the position by a row-major matrix at `b0`, and passes the coordinates on.
pub fn vertex(model: ShaderModel) -> dxpack::Result<Vec<u8>> {
    let mut entry = Entry::vertex("transform")
        .with_input(SignatureElement::new("POSITION", F32, 3))
        .with_input(SignatureElement::new("TEXCOORD", F32, 2));
    entry.outputs = interpolants();
    let mut module = ModuleBuilder::new(ModuleInfo::new(model, entry));
    let matrix = module.resource(Resource::constant_buffer(64));

    let mut f = module.define_entry("transform");
    let matrix = f.handle(matrix);
    let [x, y, z] = [0, 1, 2].map(|column| f.load_input(POSITION, 0, column));
    for row in 0..4 {
        let m = f.load_constants(matrix, Type::F32, row);
        let projected = f.op(Op::Dot4, (m[0], m[1], m[2], m[3], x, y, z, 1.0));
        f.store_output(POSITION, 0, row, projected);
    }
    for column in 0..2 {
        let coordinate = f.load_input(UV, 0, column);
        f.store_output(UV, 0, column, coordinate);
    }
    f.ret(());
    f.finish()?;
    module.finish()?.container().finish()
}

/// Samples the texture at `t0` with the sampler at `s0`.
pub fn pixel(model: ShaderModel) -> dxpack::Result<Vec<u8>> {
    let mut entry = Entry::pixel("shade").with_output(SignatureElement::new("SV_Target", F32, 4));
    entry.inputs = interpolants();
    let mut module = ModuleBuilder::new(ModuleInfo::new(model, entry));
    let texture = module.resource(Resource::srv(ResourceKind::Texture2D));
    let sampler = module.resource(Resource::sampler(SamplerKind::Default));

    let mut f = module.define_entry("shade");
    let (texture, sampler) = (f.handle(texture), f.handle(sampler));
    let uv = [0, 1].map(|column| f.load_input(UV, 0, column));
    for (column, channel) in (0..).zip(f.sample(texture, sampler, uv)) {
        f.store_output(COLOR, 0, column, channel);
    }
    f.ret(());
    f.finish()?;
    module.finish()?.container().finish()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let paths = arguments.next().zip(arguments.next());
    let paths = paths.ok_or("usage: textured VERTEX.dxil PIXEL.dxil [SHADER_MODEL]")?;
    let model = arguments.next().as_deref().unwrap_or("6.0").parse()?;
    std::fs::write(paths.0, vertex(model)?)?;
    Ok(std::fs::write(paths.1, pixel(model)?)?)
}
