//! `textured.hlsl` with the builder: `cargo run --example textured -- vs.dxil ps.dxil [6.6]`

use dxpack::builder::ModuleBuilder;
use dxpack::builder::high::{Body, Intrinsic, Lookup};
use dxpack::info::{ComponentType::F32, DataType, Entry, MatrixOrder, ModuleInfo, Resource};
use dxpack::info::{ResourceKind, SamplerKind, ScalarType, ShaderModel, SignatureElement};

fn floats(elements: &[(&str, u32)]) -> Vec<SignatureElement> {
    elements.iter().map(|&(semantic, count)| SignatureElement::new(semantic, F32, count)).collect()
}

/// Both stages list the same elements, so packing gives them the same registers.
const INTERPOLANTS: &[(&str, u32)] = &[("SV_Position", 4), ("TEXCOORD", 2)];

/// Multiplies the position by a row-major matrix at `b0`, and passes the coordinates on.
pub fn vertex(model: ShaderModel) -> dxpack::Result<Vec<u8>> {
    let mut entry = Entry::vertex("transform");
    entry.inputs = floats(&[("POSITION", 3), ("TEXCOORD", 2)]);
    entry.outputs = floats(INTERPOLANTS);
    let mut module = ModuleBuilder::new(ModuleInfo::new(model, entry));
    let f = Body::entry(&mut module, "transform");
    let matrix = DataType::matrix(ScalarType::F32, 4, 4, MatrixOrder::RowMajor);
    let camera = DataType::structure("Camera", [("projection", matrix)])?;
    let camera = f.buffer(f.bind(Resource::constant_buffer_of(&camera)?.named("Camera")));
    let factors = (f.field(camera, "projection"), f.vector((f.input("POSITION"), 1.0)));
    f.set_output("SV_Position", f.intrinsic(Intrinsic::Mul, factors));
    f.set_output("TEXCOORD", f.input("TEXCOORD"));
    f.finish()?;
    module.finish()?.container().finish()
}

/// Samples the texture at `t0` with the sampler at `s0`.
pub fn pixel(model: ShaderModel) -> dxpack::Result<Vec<u8>> {
    let mut entry = Entry::pixel("shade");
    (entry.inputs, entry.outputs) = (floats(INTERPOLANTS), floats(&[("SV_Target", 4)]));
    let mut module = ModuleBuilder::new(ModuleInfo::new(model, entry));
    let f = Body::entry(&mut module, "shade");
    let image = f.bind(Resource::srv(ResourceKind::Texture2D));
    let filtering = f.bind(Resource::sampler(SamplerKind::Default));
    f.set_output("SV_Target", f.sample(image, filtering, f.input("TEXCOORD"), Lookup::new()));
    f.finish()?;
    module.finish()?.container().finish()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let paths = arguments.next().zip(arguments.next());
    let (vs, ps) = paths.ok_or("usage: textured VERTEX.dxil PIXEL.dxil [SHADER_MODEL]")?;
    let model = arguments.next().as_deref().unwrap_or("6.0").parse()?;
    std::fs::write(vs, vertex(model)?)?;
    Ok(std::fs::write(ps, pixel(model)?)?)
}
