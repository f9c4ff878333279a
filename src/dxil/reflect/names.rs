//! Only the names of a container's resources, for listings and messages.

use std::collections::HashMap;

use super::read::reflected_program;
use crate::container::parts::Program;
use crate::dxil::analysis::Analysis;
use crate::info::ResourceClass;
use crate::ir::{Depth, Module};
use crate::{Container, ModuleInfo};

/// Resources' names by class, space and first register.
pub(crate) struct Names(HashMap<(ResourceClass, u32, u32), String>);

impl Names {
    /// Reads one module in outline. A stripped or damaged container has no names.
    pub(crate) fn of(container: &Container<'_>) -> Self {
        let resources = declared(container).map(|info| info.resources).unwrap_or_default();
        let named = resources.into_iter().filter(|resource| !resource.name.is_empty());
        let by_place = named.map(|resource| {
            ((resource.class, resource.binding.space, resource.binding.register), resource.name)
        });
        Self(by_place.collect())
    }

    pub(crate) fn get(&self, class: ResourceClass, space: u32, register: u32) -> Option<&str> {
        self.0.get(&(class, space, register)).map(String::as_str)
    }
}

fn declared(container: &Container<'_>) -> Option<ModuleInfo> {
    let (_, part) = reflected_program(container)?;
    let bitcode = Program::parse(part).ok()?.bitcode;
    let module = Module::read(&bitcode, Depth::Outline).ok()?;
    Some(Analysis::declared(&module, bitcode.len()).ok()?.info)
}

/// Gives resources without a name the one that the container's reflection has for them.
pub(crate) fn restore_names(container: &Container<'_>, info: &mut ModuleInfo) {
    if info.resources.iter().all(|resource| !resource.name.is_empty()) {
        return;
    }
    let mut names = Names::of(container);
    for resource in info.resources.iter_mut().filter(|resource| resource.name.is_empty()) {
        let place = (resource.class, resource.binding.space, resource.binding.register);
        resource.name = names.0.remove(&place).unwrap_or_default();
    }
}
