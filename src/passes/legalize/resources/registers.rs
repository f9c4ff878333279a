//! Gives registers to the resources that state none, as DXC does.
//!
//! The stated ranges are taken first. Then each other resource, in the order of declaration, gets
//! the lowest gap that fits it, or if it is unbounded everything after the last range.

use std::collections::BTreeMap;

use crate::info::{Binding, Resource, ResourceClass};
use crate::ir::FastMap;
use crate::{Error, Result};

/// The registers that are taken in one space, as the first and last of each run. No two runs touch.
#[derive(Default)]
struct Taken(BTreeMap<u32, u32>);

impl Taken {
    fn add(&mut self, mut first: u32, mut last: u32) {
        while let Some((&start, &end)) = self.0.range(..=last.saturating_add(1)).next_back()
            && end.saturating_add(1) >= first
        {
            self.0.remove(&start);
            (first, last) = (first.min(start), last.max(end));
        }
        self.0.insert(first, last);
    }

    /// The first register of the room for a binding.
    fn find(&self, binding: Binding) -> Option<u32> {
        if binding.is_unbounded() {
            return self.0.last_key_value().map_or(Some(0), |(_, last)| last.checked_add(1));
        }
        let mut free = 0;
        for (&first, &last) in &self.0 {
            if first - free >= binding.count {
                break;
            }
            free = last.checked_add(1)?;
        }
        free.checked_add(binding.count).map(|_| free)
    }
}

/// Only resources that are kept get registers. Those that state no space get `default_space`.
pub(super) fn assign(
    resources: &mut [Resource],
    is_kept: &[bool],
    default_space: u32,
    reserves_unused: bool,
) -> Result<()> {
    if resources.iter().all(|resource| resource.binding.is_assigned()) {
        return Ok(());
    }
    let mut spaces = FastMap::<(ResourceClass, u32), Taken>::default();
    for (&Resource { class, binding, .. }, &is_kept) in resources.iter().zip(is_kept) {
        if binding.is_assigned() && (is_kept || reserves_unused) {
            let last = binding.last().max(binding.register);
            spaces.entry((class, binding.space)).or_default().add(binding.register, last);
        }
    }
    for (resource, &is_kept) in resources.iter_mut().zip(is_kept) {
        let Resource { class, binding, .. } = *resource;
        if binding.is_assigned() || !is_kept {
            continue;
        }
        let space = if binding.has_space() { binding.space } else { default_space };
        let taken = spaces.entry((class, space)).or_default();
        let register = taken.find(binding).ok_or_else(|| {
            Error::invalid(format!("{resource}: space {space} has no room left for it")).at(resource.declaration).with_help(
                "an unbounded array takes all the registers after it, so give each its own space",
            )
        })?;
        resource.binding = Binding { space, register, ..binding };
        taken.add(register, resource.binding.last().max(register));
    }
    Ok(())
}
