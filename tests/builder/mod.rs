//! Building shaders without LLVM.

mod code;
mod corpus;
mod dxc;
mod errors;
mod flow;
mod high;
mod judges;
mod libraries;
mod llvm;
mod resources;
mod samples;
mod signatures;
mod stages;
mod views;
mod wine;

use std::sync::LazyLock;

use crate::common::{bitcode, data};
use dxpack::ModuleInfo;
use dxpack::builder::{FunctionBuilder, ModuleBuilder, Shader};
use dxpack::info::{Entry, ShaderModel};

/// A name and a container.
type Built = (String, Vec<u8>);

/// Every shader that these tests build, for outside tools to judge.
fn everything() -> &'static [Built] {
    static ALL: LazyLock<Vec<Built>> = LazyLock::new(|| {
        let low = [stages::all, code::all, views::all, libraries::all, flow::all, resources::all];
        low.iter().flat_map(|group| group()).chain(samples::all()).chain(high::all()).collect()
    });
    &ALL
}

fn model(minor: u32) -> ShaderModel {
    ShaderModel::new(6, minor)
}

fn compute(minor: u32) -> ModuleInfo {
    ModuleInfo::new(model(minor), Entry::compute("main", [8, 8, 1]))
}

/// A module whose only function is `main`, which returns after `write`.
fn shader(info: ModuleInfo, write: impl FnOnce(&mut FunctionBuilder)) -> dxpack::Result<Shader> {
    let mut module = ModuleBuilder::new(info);
    let mut f = module.define_entry("main");
    write(&mut f);
    f.ret(());
    f.finish()?;
    module.finish()
}

fn built(name: &str, shader: dxpack::Result<Shader>) -> Built {
    let shader = shader.unwrap_or_else(|error| panic!("{name}: {error}"));
    let name = format!("{name}.6_{}", shader.info().shader_model.minor());
    (name, shader.container().finish().unwrap())
}

#[test]
fn each_container_verifies_and_is_what_its_bitcode_builds() {
    for (name, container) in everything() {
        let report = dxpack::verify(container);
        assert!(report.passed(), "{name}: {report:?}");
        let without_reflection = |container: &[u8]| {
            let parts = dxpack::Container::parse(container).unwrap().parts().to_vec();
            let kept = parts.into_iter().filter(|part| part.name() != dxpack::PartName::STAT);
            kept.map(|part| (part.name(), part.data().to_vec())).collect::<Vec<_>>()
        };
        let rebuilt = dxpack::build(&bitcode(container)).unwrap();
        assert!(without_reflection(&rebuilt) == without_reflection(container), "{name}");
    }
}

#[test]
fn the_bytes_do_not_vary() {
    let again = [samples::all, libraries::all, flow::all].map(|group| group()).concat();
    assert!(again.iter().all(|built| everything().contains(built)));
}
