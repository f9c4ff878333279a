//! Brings a container's reflection up to date with an edit of its code.

use super::counters::Counts;
use super::{Usage, describe};
use crate::container::parts::Program;
use crate::dxil::analysis;
use crate::dxil::reflect::{BoundResource, Buffer, Reflection};
use crate::info::Resource;
use crate::ir::Module;
use crate::{Container, ModuleInfo, PartName, Result};

/// STAT's bitcode for `code`, with the names and layouts that `base` has for the code before the edit.
pub(crate) fn update(base: &Container<'_>, info: &ModuleInfo, code: &Module) -> Result<Vec<u8>> {
    let (reflection, old) = (Reflection::of(base)?, analysis::analyze_container(base)?);
    let mut named = info.clone();
    let mut buffers = Vec::new();
    for (at, resource) in named.resources.iter_mut().enumerate() {
        let Some((bound, buffer)) = counterpart(&reflection, &old, info, at) else { continue };
        resource.name.clone_from(&bound.name);
        buffers.extend(buffer.map(|buffer| (at, buffer)));
    }

    // The old module can say more than a description does, so it stays wherever it still holds.
    let reads = |code| Usage::of(code, info).map(|usage| usage.reads);
    let old_code = base.program()?.map(|program| Module::parse(&program.bitcode)).transpose()?;
    if declarations(&old) == declarations(info) && old_code.as_ref().and_then(reads) == reads(code)
    {
        let part = Program::parse(base.part(PartName::STAT).unwrap_or_default())?;
        let mut module = Module::parse(&part.bitcode)?;
        Counts::of(code)?.write(&mut module);
        return module.to_bitcode();
    }
    for (at, buffer) in buffers {
        named.resources[at].data_type = Some(buffer.data_type()?);
    }
    describe(&named, Some(code))
}

/// A description without what only some of a shader's modules hold.
fn declarations(info: &ModuleInfo) -> ModuleInfo {
    let mut info = info.clone();
    info.resources.iter_mut().for_each(|resource| resource.name.clear());
    info.root_signature = Default::default();
    info.subobjects.clear();
    info
}

/// What the reflection says of the resource at `at` in `new`. It is the old one of its kind at the
/// same register, or else the one at the same place in the list if that has moved.
fn counterpart<'r>(
    reflection: &'r Reflection,
    old: &ModuleInfo,
    new: &ModuleInfo,
    at: usize,
) -> Option<(&'r BoundResource, Option<&'r Buffer>)> {
    let place = |it: &Resource| (it.class, it.binding.space, it.binding.register);
    let resource = &new.resources[at];
    let has_moved = |was: &&Resource| new.resources.iter().all(|it| place(it) != place(was));
    let is_like = |was: &&Resource| (was.class, was.kind) == (resource.class, resource.kind);
    // A library's code keeps the names, and may leave the registers to the linker.
    let is_same = |was: &&Resource| match new.is_library() {
        true => was.name == resource.name,
        false => place(was) == place(resource),
    };
    let was = old.resources.iter().find(is_same);
    let was = was.or_else(|| old.resources.get(at).filter(has_moved)).filter(is_like)?;
    reflection.shaders.iter().find_map(|shader| {
        let bound = shader.resources.iter().find(|it| match new.is_library() {
            true => it.name == was.name,
            false => (it.input_type.class(), it.space, it.register) == place(was),
        })?;
        Some((bound, shader.buffer(&bound.name).filter(|_| was.size_bytes == resource.size_bytes)))
    })
}
