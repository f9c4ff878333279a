//! A bound resource, in Direct3D's terms.

use serde::Serialize;

use crate::Code;
use crate::info::ResourceClass;

coded_enum! {
    /// What is bound (`D3D_SHADER_INPUT_TYPE`).
    pub enum InputType {
        ConstantBuffer = 0 as "cbuffer",
        TextureBuffer = 1 as "tbuffer",
        /// A texture or a typed buffer.
        Texture = 2 as "texture",
        Sampler = 3 as "sampler",
        RwTyped = 4 as "rw_typed",
        Structured = 5 as "structured",
        RwStructured = 6 as "rw_structured",
        ByteAddress = 7 as "byte_address",
        RwByteAddress = 8 as "rw_byte_address",
        /// Only before Shader Model 6, which has `RwStructuredWithCounter` in its place.
        AppendStructured = 9 as "append_structured",
        /// Only before Shader Model 6, which has `RwStructuredWithCounter` in its place.
        ConsumeStructured = 10 as "consume_structured",
        RwStructuredWithCounter = 11 as "rw_structured_with_counter",
        AccelerationStructure = 12 as "acceleration_structure",
        FeedbackTexture = 13 as "feedback_texture",
    }
}

impl InputType {
    /// The kind of register that it binds to.
    pub fn class(self) -> ResourceClass {
        match self {
            Self::ConstantBuffer => ResourceClass::ConstantBuffer,
            Self::Sampler => ResourceClass::Sampler,
            Self::TextureBuffer
            | Self::Texture
            | Self::Structured
            | Self::ByteAddress
            | Self::AccelerationStructure => ResourceClass::Srv,
            _ => ResourceClass::Uav,
        }
    }

    pub(super) fn is_structured(self) -> bool {
        matches!(
            self,
            Self::Structured
                | Self::RwStructured
                | Self::AppendStructured
                | Self::ConsumeStructured
                | Self::RwStructuredWithCounter
        )
    }
}

coded_enum! {
    /// The shape of a view (`D3D_SRV_DIMENSION`).
    pub enum Dimension {
        Unknown = 0,
        Buffer = 1,
        Texture1D = 2,
        Texture1DArray = 3,
        Texture2D = 4,
        Texture2DArray = 5,
        Texture2DMS = 6,
        Texture2DMSArray = 7,
        Texture3D = 8,
        TextureCube = 9,
        TextureCubeArray = 10,
        BufferEx = 11,
    }
}

coded_enum! {
    /// What reading a view returns (`D3D_RESOURCE_RETURN_TYPE`).
    pub enum ReturnType {
        None = 0 as "none",
        UNorm = 1 as "unorm",
        SNorm = 2 as "snorm",
        SInt = 3 as "sint",
        UInt = 4 as "uint",
        Float = 5 as "float",
        /// For a view with no element type, such as a structured buffer.
        Mixed = 6 as "mixed",
        Double = 7 as "double",
        Continued = 8 as "continued",
    }
}

coded_flags! {
    /// The properties of a binding (`D3D_SHADER_INPUT_FLAGS`).
    pub struct InputFlags: u32 {
        const USER_PACKED = 1 << 0;
        const COMPARISON_SAMPLER = 1 << 1;
        /// With the next, the components of an element less one.
        const TEXTURE_COMPONENT_0 = 1 << 2;
        const TEXTURE_COMPONENT_1 = 1 << 3;
        const UNUSED = 1 << 4;
    }
}

impl InputFlags {
    const COMPONENTS_SHIFT: u32 = 2;

    pub(super) fn for_components(components: u32) -> Self {
        match components {
            2..=4 => Self::from_bits_retain((components - 1) << Self::COMPONENTS_SHIFT),
            _ => Self::empty(),
        }
    }

    /// The components in an element of a texture or typed buffer.
    pub fn components(self) -> u32 {
        (self.bits() >> Self::COMPONENTS_SHIFT & 3) + 1
    }
}

/// A constant buffer, sampler, SRV or UAV (`D3D12_SHADER_INPUT_BIND_DESC`).
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct BoundResource {
    /// Its name, which is empty if it was stripped.
    pub name: String,
    /// What it is.
    #[serde(rename = "type")]
    pub input_type: InputType,
    /// The register space.
    pub space: u32,
    /// The first register, or `u32::MAX` if a library leaves it to the linker.
    pub register: u32,
    /// How many registers. With no bound that is 0, and for constant buffers `u32::MAX`.
    pub count: u32,
    /// Its range ID, by which the code names it among those of its class.
    pub id: u32,
    /// Its shape.
    pub dimension: Code<Dimension>,
    /// What reading it returns.
    pub return_type: Code<ReturnType>,
    /// The stride of a structured buffer, or the samples of a multisampled texture. Other
    /// textures have `u32::MAX`.
    pub samples: u32,
    /// Its properties.
    pub flags: InputFlags,
}

impl BoundResource {
    /// The `samples` of a texture that is not multisampled.
    pub(super) const NOT_MULTISAMPLED: u32 = u32::MAX;

    /// Direct3D's `count` for so many registers, where `u32::MAX` is no bound.
    pub(super) fn reported_count(input_type: InputType, count: u32) -> u32 {
        if count == u32::MAX && input_type != InputType::ConstantBuffer { 0 } else { count }
    }

    /// Whether it takes every register from its first on.
    pub fn is_unbounded(&self) -> bool {
        self.count == 0 || self.count == u32::MAX
    }
}
