//! Root signatures: the RTS0 part, the HLSL root-signature language, and Direct3D's rules.
//!
//! A [`RootSignature`] comes from a container, from text, from a macro of an [`HlslSource`], from
//! the shaders that it has to serve, or from its own constructors. It is checked on its own and
//! against shaders, and goes out as a part, a container or text.
//!
//! ```
//! use dxpack::root_signature::*;
//!
//! let built = RootSignature::new(Version::V1_1)
//!     .with_parameter(RootConstants::new(0, 4))
//!     .with_parameter(DescriptorTable::new([DescriptorRange::uav(0).with_count(2).in_space(1)]))
//!     .with_static_sampler(StaticSampler::new(0).with_filter(Filter::MinMagMipLinear));
//!
//! let text = "RootConstants(num32BitConstants=4, b0),
//!             DescriptorTable(UAV(u0, numDescriptors=2, space=1)),
//!             StaticSampler(s0, filter=FILTER_MIN_MAG_MIP_LINEAR)";
//! assert_eq!(built, RootSignature::from_text(text, Version::V1_1)?);
//!
//! let blob = built.to_container()?; // what CreateRootSignature takes
//! assert_eq!(dxpack::Container::parse(&blob)?.root_signature()?, Some(built));
//! # Ok::<(), dxpack::Error>(())
//! ```

// In: `binary` reads RTS0, `preprocess` and `text` read source, and `generate` reads shaders.
// Checks: `check` and `warnings` on its own, and `shader` against one, over `place` and `registers`.
// Out: `convert` changes the version, and `binary`, `text` and `subobject` write it.
mod binary;
mod check;
mod convert;
mod generate;
mod json_float;
mod parameter;
mod place;
mod registers;
mod sampler;
mod shader;
mod subobject;
mod text;
mod warnings;

use serde::{Deserialize, Serialize};

pub use crate::preprocess::{FileSystem, HlslSource, IncludeResolver};
pub use parameter::{
    DescriptorFlags, DescriptorRange, DescriptorTable, RangeFlags, RootConstants, RootDescriptor,
    RootParameter, Visibility,
};
pub use sampler::{AddressMode, BorderColor, ComparisonFunc, Filter, SamplerFlags, StaticSampler};

pub(crate) use check::Scope;
pub(crate) use shader::{Access, ShaderBinding};

coded_enum! {
    /// The version of a root signature. The default is 1.1, as in DXC.
    #[derive(Default)]
    pub enum Version {
        /// Every descriptor and all data are volatile.
        V1_0 = 1 as "1.0",
        /// Adds flags to root descriptors and descriptor ranges.
        #[default]
        V1_1 = 2 as "1.1",
        /// Adds flags to static samplers.
        V1_2 = 3 as "1.2",
    }
}

coded_flags! {
    /// Options of a whole root signature (`D3D12_ROOT_SIGNATURE_FLAGS`).
    pub struct RootFlags: u32 {
        const ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT = 0x1;
        const DENY_VERTEX_SHADER_ROOT_ACCESS = 0x2;
        const DENY_HULL_SHADER_ROOT_ACCESS = 0x4;
        const DENY_DOMAIN_SHADER_ROOT_ACCESS = 0x8;
        const DENY_GEOMETRY_SHADER_ROOT_ACCESS = 0x10;
        const DENY_PIXEL_SHADER_ROOT_ACCESS = 0x20;
        const ALLOW_STREAM_OUTPUT = 0x40;
        const LOCAL_ROOT_SIGNATURE = 0x80;
        const DENY_AMPLIFICATION_SHADER_ROOT_ACCESS = 0x100;
        const DENY_MESH_SHADER_ROOT_ACCESS = 0x200;
        const CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED = 0x400;
        const SAMPLER_HEAP_DIRECTLY_INDEXED = 0x800;
    }
}

/// What a pipeline's shaders may bind, and how the application supplies it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct RootSignature {
    /// The layout to write. [`to_version`](Self::to_version) changes it and keeps the meaning.
    pub version: Version,
    /// Options of the whole signature.
    #[serde(default)]
    pub flags: RootFlags,
    /// The parameters, in the order of the indices that a command list sets them by.
    #[serde(default)]
    pub parameters: Vec<RootParameter>,
    /// The samplers that are fixed in the signature.
    #[serde(default)]
    pub static_samplers: Vec<StaticSampler>,
}

impl RootSignature {
    /// A signature with no flags, parameters or samplers.
    pub fn new(version: Version) -> Self {
        Self { version, ..Self::default() }
    }

    /// Sets the flags.
    #[must_use]
    pub fn with_flags(self, flags: RootFlags) -> Self {
        Self { flags, ..self }
    }

    /// Appends a parameter.
    #[must_use]
    pub fn with_parameter(mut self, parameter: impl Into<RootParameter>) -> Self {
        self.parameters.push(parameter.into());
        self
    }

    /// Appends a static sampler.
    #[must_use]
    pub fn with_static_sampler(mut self, sampler: StaticSampler) -> Self {
        self.static_samplers.push(sampler);
        self
    }
}
