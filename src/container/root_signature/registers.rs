//! Which registers a root signature binds: finds overlaps, and what covers a shader's binding.

use std::collections::BTreeMap;
use std::fmt;

use super::place::{Entry, Place};
use super::{DescriptorRange, Visibility};
use crate::info::ResourceClass;
use crate::{Error, Placed};

/// A run of registers, both ends included. Sorts by class, space and start.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Registers {
    pub(super) class: ResourceClass,
    pub(super) space: u32,
    pub(super) first: u32,
    pub(super) last: u32,
}

impl Registers {
    /// Grows to hold registers that start within these, and says whether they do.
    pub(super) fn absorb(&mut self, other: Self) -> bool {
        let starts_within = (self.class, self.space) == (other.class, other.space)
            && (self.first..=self.last).contains(&other.first);
        if starts_within {
            self.last = self.last.max(other.last);
        }
        starts_within
    }

    /// The descriptor range that binds exactly these.
    pub(super) fn to_range(self) -> DescriptorRange {
        let count = match self.last {
            u32::MAX => DescriptorRange::UNBOUNDED,
            last => last.saturating_sub(self.first) + 1,
        };
        DescriptorRange::new(self.class, self.first).with_count(count).in_space(self.space)
    }
}

impl fmt::Display for Registers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { class, space, first, last } = *self;
        let letter = class.register_letter();
        write!(f, "{letter}{first}")?;
        match last {
            _ if last == first => {}
            u32::MAX => f.write_str(" and up")?,
            _ => write!(f, " to {letter}{last}")?,
        }
        write!(f, " in space {space}")
    }
}

/// The registers that one entry binds.
#[derive(Clone, Copy)]
pub(super) struct Claim {
    pub(super) registers: Registers,
    pub(super) visibility: Visibility,
    pub(super) place: Place,
}

impl Claim {
    pub(super) fn new(place: Place, entry: Entry<'_>) -> Self {
        let (class, first, space, visibility) = match entry {
            Entry::Constants(values) => {
                (ResourceClass::ConstantBuffer, values.register, values.space, values.visibility)
            }
            Entry::Descriptor(class, view) => (class, view.register, view.space, view.visibility),
            Entry::Range(visibility, range) => {
                (range.class, range.register, range.space, visibility)
            }
            Entry::Sampler(sampler) => {
                (ResourceClass::Sampler, sampler.register, sampler.space, sampler.visibility)
            }
        };
        let last = match entry {
            Entry::Range(_, range) if range.count == DescriptorRange::UNBOUNDED => u32::MAX,
            Entry::Range(_, range) => first.saturating_add(range.count.saturating_sub(1)),
            _ => first,
        };
        Self { registers: Registers { class, space, first, last }, visibility, place }
    }

    fn overlap(self, other: Self) -> Placed<Place> {
        let (earlier, later) = if self.place < other.place { (self, other) } else { (other, self) };
        let message = format!(
            "{} overlaps {}, which binds {}",
            later.registers, earlier.place, earlier.registers
        );
        let help = "give them different registers or spaces, or show them to different stages";
        Placed { place: later.place, error: Error::invalid(message).with_help(help) }
    }
}

pub(super) struct RegisterMap {
    /// By class, space, visibility and first register. A claim that lies within an earlier one is
    /// left out, so the nearest claim at or below a register is the one that reaches furthest.
    claims: BTreeMap<(ResourceClass, u32, Visibility, u32), Claim>,
    /// One fault for each claim that starts within another.
    pub(super) overlaps: Vec<Placed<Place>>,
}

impl RegisterMap {
    pub(super) fn new(entries: &[(Place, Entry<'_>)]) -> Self {
        let mut claims: Vec<_> = entries.iter().map(|&(at, entry)| Claim::new(at, entry)).collect();
        claims.sort_by_key(|claim| claim.registers);
        let mut map = Self { claims: BTreeMap::new(), overlaps: Vec::new() };
        for claim in claims {
            let Claim { registers, visibility, .. } = claim;
            let rival = map.holding_first(registers).find(|other| {
                other.visibility == visibility
                    || [other.visibility, visibility].contains(&Visibility::All)
            });
            map.overlaps.extend(rival.map(|rival| claim.overlap(rival)));
            let adds_nothing = map.holding_first(registers).any(|other| {
                other.visibility == visibility && other.registers.last >= registers.last
            });
            if !adds_nothing {
                map.claims
                    .insert((registers.class, registers.space, visibility, registers.first), claim);
            }
        }
        map
    }

    /// For each visibility, the claim that holds the first of these registers and reaches furthest.
    pub(super) fn holding_first(&self, registers: Registers) -> impl Iterator<Item = Claim> {
        let Registers { class, space, first, .. } = registers;
        <Visibility as crate::support::code::Coded>::VARIANTS.iter().filter_map(
            move |&visibility| {
                let below = (class, space, visibility, 0)..=(class, space, visibility, first);
                let (_, &nearest) = self.claims.range(below).next_back()?;
                (nearest.registers.last >= first).then_some(nearest)
            },
        )
    }
}
