//! The rules for resources and their bindings.

use super::name;
use crate::info::{ModuleInfo, Resource, ResourceClass, ResourceKind};
use crate::{Error, Result};

pub(super) fn check(info: &ModuleInfo) -> Result<()> {
    for resource in &info.resources {
        check_one(info, resource).map_err(|error| error.within(resource))?;
    }
    if info.resources.len() < 2 {
        return Ok(());
    }
    let placed = |resource: &&Resource| !info.is_library() || resource.binding.is_assigned();
    let mut sorted: Vec<_> = info.resources.iter().filter(placed).collect();
    sorted.sort_by_key(|resource| {
        (resource.class, resource.binding.space, resource.binding.register)
    });
    for (first, second) in sorted.iter().zip(sorted.iter().skip(1)) {
        let (a, b) = (first.binding, second.binding);
        if first.class == second.class && a.space == b.space && a.last() >= b.register {
            return Err(Error::invalid(format!("bindings overlap: {first}, and {second}"))
                .with_help("move one of them to other registers or another space"));
        }
    }
    Ok(())
}

fn check_one(info: &ModuleInfo, resource: &Resource) -> Result<()> {
    use ResourceKind as Kind;
    name("resource", &resource.name)?;
    let fits_class = match (resource.class, resource.kind) {
        (class, Kind::ConstantBuffer) => class == ResourceClass::ConstantBuffer,
        (class, Kind::Sampler) => class == ResourceClass::Sampler,
        (ResourceClass::ConstantBuffer, kind) => kind == Kind::TextureBuffer,
        (class, _) => class != ResourceClass::Sampler,
    };
    if !fits_class {
        return Err(Error::invalid(format!("its class cannot be of kind {}", resource.kind)));
    }
    let binding = resource.binding;
    if binding.count == 0 {
        return Err(
            Error::invalid("it binds no registers").with_help("give it a count of 1 or more")
        );
    }
    let left_to_linker = info.is_library() && !binding.is_assigned();
    if !left_to_linker && binding.last() < binding.register {
        let message =
            format!("its {} registers overflow the last register, {}", binding.count, u32::MAX);
        return Err(Error::invalid(message).with_help("shorten the range, or make it unbounded"));
    }
    Ok(())
}
