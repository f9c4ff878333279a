//! Which registers a root signature binds: finds overlaps, and what covers a shader's binding.

use std::collections::BTreeMap;
use std::fmt;

use super::place::{Entry, Fault, Place};
use super::{DescriptorRange, Visibility};
use crate::Error;
use crate::info::ResourceClass;

/// A run of registers, both ends included. Sorts by class, space and start.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Registers {
    pub(super) class: ResourceClass,
    pub(super) space: u32,
    pub(super) first: u32,
    pub(super) last: u32,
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
            Entry::Constants(it) => {
                (ResourceClass::ConstantBuffer, it.register, it.space, it.visibility)
            }
            Entry::Descriptor(class, it) => (class, it.register, it.space, it.visibility),
            Entry::Range(visibility, it) => (it.class, it.register, it.space, visibility),
            Entry::Sampler(it) => (ResourceClass::Sampler, it.register, it.space, it.visibility),
        };
        let last = match entry {
            Entry::Range(_, range) if range.count == DescriptorRange::UNBOUNDED => u32::MAX,
            Entry::Range(_, range) => first.saturating_add(range.count.saturating_sub(1)),
            _ => first,
        };
        Self { registers: Registers { class, space, first, last }, visibility, place }
    }

    fn overlap(self, other: Self) -> Fault {
        let (earlier, later) = if self.place < other.place { (self, other) } else { (other, self) };
        let message = format!(
            "{} overlaps {}, which binds {}",
            later.registers, earlier.place, earlier.registers
        );
        let help = "give them different registers or spaces, or show them to different stages";
        Fault { place: later.place, error: Error::invalid(message).with_help(help) }
    }
}

/// Claims by class, space, visibility and first register. One that lies within an earlier one is
/// left out, so the nearest claim at or below a register is the one that reaches furthest.
pub(super) struct RegisterMap(BTreeMap<(ResourceClass, u32, Visibility, u32), Claim>);

impl RegisterMap {
    /// Also gives one fault for each claim that starts within another.
    pub(super) fn new(entries: &[(Place, Entry<'_>)]) -> (Self, Vec<Fault>) {
        let mut claims: Vec<_> = entries.iter().map(|&(at, entry)| Claim::new(at, entry)).collect();
        claims.sort_by_key(|claim| claim.registers);
        let mut map = Self(BTreeMap::new());
        let mut overlaps = Vec::new();
        for claim in claims {
            let Claim { registers, visibility, .. } = claim;
            let rival = map.holding_first(registers).find(|other| {
                other.visibility == visibility
                    || [other.visibility, visibility].contains(&Visibility::All)
            });
            overlaps.extend(rival.map(|rival| claim.overlap(rival)));
            let adds_nothing = map.holding_first(registers).any(|other| {
                other.visibility == visibility && other.registers.last >= registers.last
            });
            if !adds_nothing {
                map.0
                    .insert((registers.class, registers.space, visibility, registers.first), claim);
            }
        }
        (map, overlaps)
    }

    /// For each visibility, the claim that holds the first of these registers and reaches furthest.
    pub(super) fn holding_first(&self, registers: Registers) -> impl Iterator<Item = Claim> {
        let Registers { class, space, first, .. } = registers;
        <Visibility as crate::code::Coded>::TABLE.iter().filter_map(move |&(visibility, ..)| {
            let below = (class, space, visibility, 0)..=(class, space, visibility, first);
            let (_, &nearest) = self.0.range(below).next_back()?;
            (nearest.registers.last >= first).then_some(nearest)
        })
    }
}
