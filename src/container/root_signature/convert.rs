//! What each version can express, and conversion between versions.

use std::fmt::Display;

use super::place::Entry;
use super::{
    BorderColor, DescriptorFlags, RangeFlags, RootParameter, RootSignature, SamplerFlags, Version,
};
use crate::info::ResourceClass;
use crate::{Error, Placed, Result};

impl RootSignature {
    /// The same signature in another version, or an error that names what it cannot express.
    ///
    /// Version 1.0 has no flags and treats everything as volatile. Going up writes the volatile
    /// flags out. Going down drops them, and refuses flags that declare something static.
    /// Below 1.2, `UINT_BORDER_COLOR` is dropped where the border colour itself is a `UINT` one.
    pub fn to_version(&self, version: Version) -> Result<Self> {
        let mut converted = Self { version, ..self.clone() };
        if (self.version == Version::V1_0) != (version == Version::V1_0) {
            for parameter in &mut converted.parameters {
                set_volatile_flags(parameter, version != Version::V1_0);
            }
        }
        for sampler in &mut converted.static_samplers {
            let color = sampler.border_color.known();
            if version < Version::V1_2
                && matches!(
                    color,
                    Some(BorderColor::OpaqueBlackUint | BorderColor::OpaqueWhiteUint)
                )
            {
                sampler.flags.remove(SamplerFlags::UINT_BORDER_COLOR);
            }
        }
        for (place, entry) in converted.entries() {
            entry.check_expressible(version).map_err(|error| Placed { place, error })?;
        }
        Ok(converted)
    }
}

fn set_volatile_flags(parameter: &mut RootParameter, set: bool) {
    match parameter {
        RootParameter::Table(table) => {
            for range in &mut table.ranges {
                range.flags.set(RangeFlags::DESCRIPTORS_VOLATILE, set);
                if range.class != ResourceClass::Sampler {
                    range.flags.set(RangeFlags::DATA_VOLATILE, set);
                }
            }
        }
        RootParameter::Constants(_) => {}
        RootParameter::Cbv(view) | RootParameter::Srv(view) | RootParameter::Uav(view) => {
            view.flags.set(DescriptorFlags::DATA_VOLATILE, set);
        }
    }
}

impl Entry<'_> {
    /// Whether the version's records have room for the entry.
    pub(super) fn check_storable(self, version: Version) -> Result<()> {
        let (flags, since): (&dyn Display, _) = match self {
            Self::Descriptor(_, view) if !view.flags.is_empty() => (&view.flags, Version::V1_1),
            Self::Range(_, range) if !range.flags.is_empty() => (&range.flags, Version::V1_1),
            Self::Sampler(sampler) if !sampler.flags.is_empty() => (&sampler.flags, Version::V1_2),
            _ => return Ok(()),
        };
        require(version, since, format_args!("flags={flags}"))
    }

    pub(super) fn check_expressible(self, version: Version) -> Result<()> {
        self.check_storable(version)?;
        match self {
            Self::Sampler(sampler) if sampler.filter.needs_1_2() => {
                require(version, Version::V1_2, format_args!("FILTER_{}", sampler.filter))
            }
            _ => Ok(()),
        }
    }
}

pub(super) fn require(version: Version, since: Version, what: impl Display) -> Result<()> {
    if version >= since {
        return Ok(());
    }
    Err(Error::invalid(format!("version {version} cannot express {what}"))
        .with_help(format!("use root-signature version {since}, or do without it")))
}
