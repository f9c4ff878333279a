//! Names the pieces of a root signature, so that a fault can be traced back to its text.

use std::fmt;

use super::{
    DescriptorRange, RootConstants, RootDescriptor, RootParameter, RootSignature, StaticSampler,
    Visibility,
};
use crate::info::ResourceClass;
use crate::{Error, Placed};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    Flags,
    Parameter(usize),
    Range { parameter: usize, index: usize },
    Sampler(usize),
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flags => f.write_str("root flags"),
            Self::Parameter(index) => write!(f, "root parameter {index}"),
            Self::Range { parameter, index } => {
                write!(f, "range {index} of root parameter {parameter}")
            }
            Self::Sampler(index) => write!(f, "static sampler {index}"),
        }
    }
}

impl From<Placed<Place>> for Error {
    fn from(Placed { place, error }: Placed<Place>) -> Self {
        error.within(place)
    }
}

/// A piece that binds registers.
#[derive(Clone, Copy)]
pub(super) enum Entry<'a> {
    Constants(&'a RootConstants),
    Descriptor(ResourceClass, &'a RootDescriptor),
    Range(Visibility, &'a DescriptorRange),
    Sampler(&'a StaticSampler),
}

impl RootSignature {
    pub(super) fn entries(&self) -> Vec<(Place, Entry<'_>)> {
        let mut entries = Vec::new();
        for (parameter, contents) in self.parameters.iter().enumerate() {
            let entry = match contents {
                RootParameter::Table(table) => {
                    entries.extend(table.ranges.iter().enumerate().map(|(index, range)| {
                        (Place::Range { parameter, index }, Entry::Range(table.visibility, range))
                    }));
                    continue;
                }
                RootParameter::Constants(constants) => Entry::Constants(constants),
                RootParameter::Cbv(view) => Entry::Descriptor(ResourceClass::ConstantBuffer, view),
                RootParameter::Srv(view) => Entry::Descriptor(ResourceClass::Srv, view),
                RootParameter::Uav(view) => Entry::Descriptor(ResourceClass::Uav, view),
            };
            entries.push((Place::Parameter(parameter), entry));
        }
        let samplers = self.static_samplers.iter().enumerate();
        entries.extend(samplers.map(|(i, sampler)| (Place::Sampler(i), Entry::Sampler(sampler))));
        entries
    }
}
