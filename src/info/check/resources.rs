//! The rules for resources and their bindings.

use super::{Audit, Rule, Subject};
use crate::info::{Binding, ModuleInfo, Resource, ResourceClass, ResourceKind};
use crate::{Error, Remedy};

pub(super) fn check(info: &ModuleInfo, audit: &mut Audit) {
    for (index, resource) in info.resources.iter().enumerate() {
        audit.subject = Subject::Resource(index);
        check_one(info, resource, audit);
    }
    if info.resources.len() > 1 {
        check_overlaps(info, audit);
    }
}

fn check_overlaps(info: &ModuleInfo, audit: &mut Audit) {
    let is_placed = |resource: &Resource| !info.is_library() || resource.binding.is_assigned();
    let resources = info.resources.iter().enumerate();
    let mut sorted: Vec<_> = resources.filter(|(_, resource)| is_placed(resource)).collect();
    let space = |resource: &Resource| (resource.class, resource.binding.space);
    sorted.sort_by_key(|(_, resource)| (space(resource), resource.binding.register));
    // Of the resources so far in this space, the one that reaches furthest.
    let mut furthest: Option<&Resource> = None;
    for (index, resource) in sorted {
        let (first, last) = (resource.binding.register, last_claimed(resource.binding));
        let earlier = furthest.filter(|earlier| space(earlier) == space(resource));
        if let Some(earlier) = earlier
            && last_claimed(earlier.binding) >= first
            && last >= earlier.binding.register
        {
            audit.subject = Subject::Resource(index);
            let error = Error::invalid(format!("it overlaps {earlier}"))
                .at(resource.declaration)
                .with_help("move one of them to other registers or another space")
                .with_remedy(Remedy::MoveBinding);
            audit.report(Rule::SmResourceRangeOverlap, error);
        }
        if earlier.is_none_or(|earlier| last_claimed(earlier.binding) < last) {
            furthest = Some(resource);
        }
    }
}

/// The last register that the validator takes a range to have. It tells an unbounded range by
/// its end wrapping around, and then takes the count for the end.
fn last_claimed(Binding { register, count, .. }: Binding) -> u32 {
    let last = register.wrapping_add(count).wrapping_sub(1);
    if last < register { count } else { last }
}

fn check_one(info: &ModuleInfo, resource: &Resource, audit: &mut Audit) {
    use ResourceKind as Kind;
    audit.name("resource", &resource.name);
    let fits_class = match (resource.class, resource.kind) {
        (class, Kind::ConstantBuffer) => class == ResourceClass::ConstantBuffer,
        (class, Kind::Sampler) => class == ResourceClass::Sampler,
        (ResourceClass::ConstantBuffer, kind) => kind == Kind::TextureBuffer,
        (class, _) => class != ResourceClass::Sampler,
    };
    if !fits_class {
        let error = Error::invalid(format!("its class cannot be of kind {}", resource.kind));
        audit.report(Rule::SmInvalidResourceKind, error);
    }
    let binding = resource.binding;
    let is_left_to_linker = info.is_library() && !binding.is_assigned();
    if binding.count == 0 {
        let error = Error::invalid("it binds no registers");
        audit.report(None, error.with_help("give it a count of 1 or more"));
    } else if !is_left_to_linker && binding.last() < binding.register {
        let message =
            format!("its {} registers overflow the last register, {}", binding.count, u32::MAX);
        audit.report(
            None,
            Error::invalid(message).with_help("shorten the range, or make it unbounded"),
        );
    }
}
