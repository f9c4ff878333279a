//! The rules that a root signature must keep on its own. They are those of DXC's validator,
//! and for version 1.2, which DXC does not know, those of Direct3D's specification.

use std::fmt::Display;
use std::ops::RangeInclusive;

use bitflags::Flags;

use super::place::{Entry, Place};
use super::registers::{Claim, RegisterMap};
use super::{
    AddressMode, BorderColor, ComparisonFunc, DescriptorFlags, DescriptorRange, DescriptorTable,
    RangeFlags, RootFlags, RootParameter, RootSignature, SamplerFlags, StaticSampler,
};
use crate::info::ResourceClass;
use crate::{Error, Placed, Result};

const FIRST_RESERVED_SPACE: u32 = 0xFFFF_FFF0;
const MIP_LOD_BIAS: RangeInclusive<f32> = -16.0..=15.99;
const MAX_ANISOTROPY: u32 = 16;
/// The validator accepts this bit, though neither `d3d12.h` nor HLSL has a name for it.
const LOW_TIER_RESERVED_CB_LIMIT: RootFlags = RootFlags::from_bits_retain(0x8000_0000);

/// What a root signature is used as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    Global,
    Local,
}

impl RootSignature {
    /// Checks the signature on its own. The error lists every fault.
    pub fn check(&self) -> Result<()> {
        Error::all(self.faults())
    }

    /// Every fault that the signature has on its own, in the order of its entries.
    pub(crate) fn faults(&self) -> Vec<Error> {
        self.placed_faults().into_iter().map(Error::from).collect()
    }

    /// DXC's compiler sets `LOCAL_ROOT_SIGNATURE` on a local subobject, and refuses it on a global
    /// one and in a shader's attribute. Its validator does not look at the flag.
    pub(crate) fn check_scope(&self, scope: Scope) -> Result<()> {
        let message = match scope {
            _ if scope == self.scope() => return Ok(()),
            Scope::Global => "only a local root signature may have the flag LOCAL_ROOT_SIGNATURE",
            Scope::Local => "a local root signature needs the flag LOCAL_ROOT_SIGNATURE",
        };
        Err(Error::invalid(message))
    }

    pub(super) fn scope(&self) -> Scope {
        if self.flags.contains(RootFlags::LOCAL_ROOT_SIGNATURE) {
            Scope::Local
        } else {
            Scope::Global
        }
    }

    pub(super) fn placed_faults(&self) -> Vec<Placed<Place>> {
        let mut checker = Checker { place: Place::Flags, faults: Vec::new() };
        checker.known_flags(self.flags.difference(LOW_TIER_RESERVED_CB_LIMIT));
        for (index, parameter) in self.parameters.iter().enumerate() {
            if let RootParameter::Table(table) = parameter {
                checker.table(index, table);
            }
        }
        let entries = self.entries();
        for &(place, entry) in &entries {
            checker.place = place;
            if let Err(error) = entry.check_expressible(self.version) {
                checker.faults.push(Placed { place, error });
            }
            checker.entry(entry);
        }
        let mut faults = checker.faults;
        faults.extend(RegisterMap::new(&entries).overlaps);
        faults.sort_by_key(|fault| match fault.place {
            Place::Range { parameter, index } => (Place::Parameter(parameter), index),
            place => (place, 0),
        });
        faults
    }
}

struct Checker {
    place: Place,
    faults: Vec<Placed<Place>>,
}

impl Checker {
    fn fault(&mut self, message: impl Into<String>, help: impl Into<String>) {
        let error = Error::invalid(message).with_help(help);
        self.faults.push(Placed { place: self.place, error });
    }

    fn known_flags<F: Flags<Bits = u32>>(&mut self, flags: F) {
        let unknown = flags.bits() & !F::all().bits();
        if unknown != 0 {
            self.fault(format!("unknown flag bits {unknown:#x}"), "clear them");
        }
    }

    fn table(&mut self, parameter: usize, table: &DescriptorTable) {
        const PAST_LAST_SLOT: u64 = 1 << 32;
        let is_sampler = |range: &DescriptorRange| range.class == ResourceClass::Sampler;
        let for_samplers = table.ranges.first().is_some_and(is_sampler);
        let mut end = 0;
        for (index, range) in table.ranges.iter().enumerate() {
            self.place = Place::Range { parameter, index };
            if is_sampler(range) != for_samplers {
                self.fault(
                    "a descriptor table cannot mix samplers with CBVs, SRVs or UAVs",
                    "give the samplers a table of their own",
                );
            }
            let appended = range.offset == DescriptorRange::APPEND;
            let start = if appended { end } else { range.offset.into() };
            end = match range.count {
                DescriptorRange::UNBOUNDED => PAST_LAST_SLOT,
                count => start + u64::from(count),
            };
            if start == PAST_LAST_SLOT {
                self.fault(
                    "a range cannot be appended after an unbounded one, or one that fills the table",
                    "give it an offset, or put the unbounded range last",
                );
            } else if end > PAST_LAST_SLOT {
                self.fault(
                    format!("{} descriptors at offset {start} overflow the table", range.count),
                    "lower the count or the offset, or make the range unbounded",
                );
            }
            end = end.min(PAST_LAST_SLOT);
        }
    }

    fn entry(&mut self, entry: Entry<'_>) {
        let space = Claim::new(self.place, entry).registers.space;
        if space >= FIRST_RESERVED_SPACE {
            self.fault(
                format!("register space {space} is reserved for the system"),
                format!("use a space below {FIRST_RESERVED_SPACE}"),
            );
        }
        match entry {
            Entry::Constants(_) => {}
            Entry::Descriptor(_, view) => {
                self.known_flags(view.flags);
                self.one_data_flag(view.flags & DescriptorFlags::all());
            }
            Entry::Range(_, range) => self.range(range),
            Entry::Sampler(sampler) => self.sampler(sampler),
        }
    }

    fn one_data_flag(&mut self, data: DescriptorFlags) {
        if data.bits().count_ones() > 1 {
            self.fault(format!("the flags {data} exclude each other"), "keep one DATA_ flag");
        }
    }

    fn range(&mut self, range: &DescriptorRange) {
        let &DescriptorRange { class, register, count, flags, .. } = range;
        if count == 0 {
            self.fault("numDescriptors is 0", "give it at least one descriptor, or remove it");
        } else if count != DescriptorRange::UNBOUNDED && register.checked_add(count - 1).is_none() {
            let letter = class.register_letter();
            self.fault(
                format!(
                    "{count} descriptors from {letter}{register} overflow the register numbers"
                ),
                "lower the count, or make the range unbounded",
            );
        }
        self.known_flags(flags);
        // The DATA_ flags have the same bits in both types.
        let data = DescriptorFlags::from_bits_truncate(flags.bits());
        if class == ResourceClass::Sampler && !data.is_empty() {
            return self
                .fault(format!("a sampler range cannot have {data}"), "samplers have no data");
        }
        self.one_data_flag(data);
        if flags.contains(RangeFlags::DESCRIPTORS_VOLATILE | RangeFlags::DATA_STATIC) {
            self.fault(
                "the flags DESCRIPTORS_VOLATILE | DATA_STATIC exclude each other",
                "DATA_STATIC_WHILE_SET_AT_EXECUTE does go with volatile descriptors",
            );
        }
    }

    fn sampler(&mut self, sampler: &StaticSampler) {
        self.known_flags(sampler.flags);
        if !MIP_LOD_BIAS.contains(&sampler.mip_lod_bias) {
            self.fault(
                format!("mipLODBias is {:?}", sampler.mip_lod_bias),
                format!("it must be from {} to {}", MIP_LOD_BIAS.start(), MIP_LOD_BIAS.end()),
            );
        }
        if sampler.max_anisotropy > MAX_ANISOTROPY {
            self.fault(
                format!("maxAnisotropy is {}", sampler.max_anisotropy),
                format!("it must be from 0 to {MAX_ANISOTROPY}"),
            );
        }
        let test = sampler.comparison_func;
        if sampler.filter.compares() && matches!(test.known(), None | Some(ComparisonFunc::None)) {
            self.fault(
                format!("comparisonFunc is {test}, but the filter compares"),
                "name a test, such as COMPARISON_LESS_EQUAL",
            );
        }
        for (name, lod) in [("minLOD", sampler.min_lod), ("maxLOD", sampler.max_lod)] {
            if lod.is_nan() {
                self.fault(format!("{name} is NaN"), "give it a number");
            }
        }
        if sampler.flags.contains(SamplerFlags::UINT_BORDER_COLOR) {
            self.integer_border(sampler);
        }
        if sampler.flags.contains(SamplerFlags::NON_NORMALIZED_COORDINATES) {
            self.non_normalized(sampler);
        }
    }

    fn integer_border(&mut self, sampler: &StaticSampler) {
        // Transparent black is all zeros, as floats and as integers.
        if let Some(color @ (BorderColor::OpaqueBlack | BorderColor::OpaqueWhite)) =
            sampler.border_color.known()
        {
            self.fault(
                format!("borderColor is {color}, a floating-point colour, with the flag UINT_BORDER_COLOR"),
                format!("write borderColor=STATIC_BORDER_COLOR_{color}_UINT, or remove the flag"),
            );
        }
    }

    fn non_normalized(&mut self, sampler: &StaticSampler) {
        let mut forbid = |field: &str, value: &dyn Display, help: &str| {
            self.fault(
                format!(
                    "{field} is {value}, which the flag NON_NORMALIZED_COORDINATES does not allow"
                ),
                help,
            );
        };
        if !sampler.filter.takes_non_normalized_coordinates() {
            let help = "use FILTER_MIN_MAG_MIP_POINT or FILTER_MIN_MAG_LINEAR_MIP_POINT, or their MINIMUM_ or MAXIMUM_ forms";
            forbid("filter", &sampler.filter, help);
        }
        for (field, mode) in [("addressU", sampler.address_u), ("addressV", sampler.address_v)] {
            if !matches!(mode, AddressMode::Clamp | AddressMode::Border) {
                forbid(field, &mode, "use TEXTURE_ADDRESS_CLAMP or TEXTURE_ADDRESS_BORDER");
            }
        }
        for (field, lod) in [("minLOD", sampler.min_lod), ("maxLOD", sampler.max_lod)] {
            if lod != 0.0 {
                forbid(field, &format_args!("{lod:?}"), "set it to 0");
            }
        }
    }
}
