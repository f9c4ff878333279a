//! The higher layer.

mod errors;
pub mod memory;
pub mod parts;
mod random;
mod resources;
mod stages;
mod textures;
mod values;

use dxpack::ModuleInfo;
use dxpack::builder::high::{Body, Expr};
use dxpack::builder::{Handle, ModuleBuilder, Shader};
use dxpack::info::{Binding, Resource, ResourceKind, ScalarType};

use crate::builder::{Built, built};

pub fn all() -> Vec<Built> {
    [memory::all, resources::all, stages::all, textures::all, values::all]
        .iter()
        .flat_map(|group| group())
        .collect()
}

/// A module whose only function is `main`.
pub fn shader(
    info: ModuleInfo,
    optimize: bool,
    write: impl FnOnce(&Body),
) -> dxpack::Result<Shader> {
    let mut module = ModuleBuilder::new(info);
    module.set_optimize(optimize);
    let f = Body::entry(&mut module, "main");
    write(&f);
    f.finish()?;
    module.finish()
}

fn listing(shader: dxpack::Result<Shader>) -> String {
    dxpack::ir::Module::parse(shader.unwrap().bitcode()).unwrap().to_text().unwrap()
}

/// The shader as it was written, and optimised.
fn both(name: &str, info: &ModuleInfo, write: impl Fn(&Body)) -> [Built; 2] {
    [false, true].map(|optimize| {
        built(
            &format!("high {name}, optimised: {optimize}"),
            shader(info.clone(), optimize, &write),
        )
    })
}

/// The raw buffer at `u0`.
pub fn output(f: &Body) -> Handle {
    f.bind(Resource::uav(ResourceKind::RawBuffer).named("output"))
}

/// Stores a value, so that it is not dead code.
fn keep(f: &Body, value: Expr) {
    let sink = f.bind(Resource::uav(ResourceKind::RawBuffer).at(Binding::single(9, 0)));
    let offset = f.atomic(dxpack::builder::Atomic::Add, f.buffer_at(sink, ScalarType::U32, 0), 256);
    f.store(f.buffer_at(sink, f.type_of(value), offset), value);
}

/// The raw buffer at `t0`, whose contents no pass knows.
pub fn input(f: &Body) -> Handle {
    f.bind(Resource::srv(ResourceKind::RawBuffer).named("input"))
}
