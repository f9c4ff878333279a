//! Static samplers.

use serde::{Deserialize, Serialize};

use super::{Visibility, json_float};
use crate::Code;
use crate::support::code::Coded;

coded_enum! {
    /// How texels are combined (`D3D12_FILTER`). The `ANISOTROPIC_MIP_POINT` ones need version 1.2.
    pub enum Filter {
        MinMagMipPoint = 0x0 as "MIN_MAG_MIP_POINT",
        MinMagPointMipLinear = 0x1 as "MIN_MAG_POINT_MIP_LINEAR",
        MinPointMagLinearMipPoint = 0x4 as "MIN_POINT_MAG_LINEAR_MIP_POINT",
        MinPointMagMipLinear = 0x5 as "MIN_POINT_MAG_MIP_LINEAR",
        MinLinearMagMipPoint = 0x10 as "MIN_LINEAR_MAG_MIP_POINT",
        MinLinearMagPointMipLinear = 0x11 as "MIN_LINEAR_MAG_POINT_MIP_LINEAR",
        MinMagLinearMipPoint = 0x14 as "MIN_MAG_LINEAR_MIP_POINT",
        MinMagMipLinear = 0x15 as "MIN_MAG_MIP_LINEAR",
        MinMagAnisotropicMipPoint = 0x54 as "MIN_MAG_ANISOTROPIC_MIP_POINT",
        Anisotropic = 0x55 as "ANISOTROPIC",
        ComparisonMinMagMipPoint = 0x80 as "COMPARISON_MIN_MAG_MIP_POINT",
        ComparisonMinMagPointMipLinear = 0x81 as "COMPARISON_MIN_MAG_POINT_MIP_LINEAR",
        ComparisonMinPointMagLinearMipPoint = 0x84 as "COMPARISON_MIN_POINT_MAG_LINEAR_MIP_POINT",
        ComparisonMinPointMagMipLinear = 0x85 as "COMPARISON_MIN_POINT_MAG_MIP_LINEAR",
        ComparisonMinLinearMagMipPoint = 0x90 as "COMPARISON_MIN_LINEAR_MAG_MIP_POINT",
        ComparisonMinLinearMagPointMipLinear = 0x91 as "COMPARISON_MIN_LINEAR_MAG_POINT_MIP_LINEAR",
        ComparisonMinMagLinearMipPoint = 0x94 as "COMPARISON_MIN_MAG_LINEAR_MIP_POINT",
        ComparisonMinMagMipLinear = 0x95 as "COMPARISON_MIN_MAG_MIP_LINEAR",
        ComparisonMinMagAnisotropicMipPoint = 0xd4 as "COMPARISON_MIN_MAG_ANISOTROPIC_MIP_POINT",
        ComparisonAnisotropic = 0xd5 as "COMPARISON_ANISOTROPIC",
        MinimumMinMagMipPoint = 0x100 as "MINIMUM_MIN_MAG_MIP_POINT",
        MinimumMinMagPointMipLinear = 0x101 as "MINIMUM_MIN_MAG_POINT_MIP_LINEAR",
        MinimumMinPointMagLinearMipPoint = 0x104 as "MINIMUM_MIN_POINT_MAG_LINEAR_MIP_POINT",
        MinimumMinPointMagMipLinear = 0x105 as "MINIMUM_MIN_POINT_MAG_MIP_LINEAR",
        MinimumMinLinearMagMipPoint = 0x110 as "MINIMUM_MIN_LINEAR_MAG_MIP_POINT",
        MinimumMinLinearMagPointMipLinear = 0x111 as "MINIMUM_MIN_LINEAR_MAG_POINT_MIP_LINEAR",
        MinimumMinMagLinearMipPoint = 0x114 as "MINIMUM_MIN_MAG_LINEAR_MIP_POINT",
        MinimumMinMagMipLinear = 0x115 as "MINIMUM_MIN_MAG_MIP_LINEAR",
        MinimumMinMagAnisotropicMipPoint = 0x154 as "MINIMUM_MIN_MAG_ANISOTROPIC_MIP_POINT",
        MinimumAnisotropic = 0x155 as "MINIMUM_ANISOTROPIC",
        MaximumMinMagMipPoint = 0x180 as "MAXIMUM_MIN_MAG_MIP_POINT",
        MaximumMinMagPointMipLinear = 0x181 as "MAXIMUM_MIN_MAG_POINT_MIP_LINEAR",
        MaximumMinPointMagLinearMipPoint = 0x184 as "MAXIMUM_MIN_POINT_MAG_LINEAR_MIP_POINT",
        MaximumMinPointMagMipLinear = 0x185 as "MAXIMUM_MIN_POINT_MAG_MIP_LINEAR",
        MaximumMinLinearMagMipPoint = 0x190 as "MAXIMUM_MIN_LINEAR_MAG_MIP_POINT",
        MaximumMinLinearMagPointMipLinear = 0x191 as "MAXIMUM_MIN_LINEAR_MAG_POINT_MIP_LINEAR",
        MaximumMinMagLinearMipPoint = 0x194 as "MAXIMUM_MIN_MAG_LINEAR_MIP_POINT",
        MaximumMinMagMipLinear = 0x195 as "MAXIMUM_MIN_MAG_MIP_LINEAR",
        MaximumMinMagAnisotropicMipPoint = 0x1d4 as "MAXIMUM_MIN_MAG_ANISOTROPIC_MIP_POINT",
        MaximumAnisotropic = 0x1d5 as "MAXIMUM_ANISOTROPIC",
    }
}

impl Filter {
    const REDUCTION_BITS: u32 = 0x180;

    pub(super) fn compares(self) -> bool {
        self.to_code() & Self::REDUCTION_BITS == Self::ComparisonMinMagMipPoint.to_code()
    }

    /// It does not compare, is alike for minifying and magnifying, and takes the nearest mip level.
    pub(super) fn takes_non_normalized_coordinates(self) -> bool {
        let plain = Self::with_code(self.to_code() & !Self::REDUCTION_BITS);
        !self.compares() && matches!(plain, Some(Self::MinMagMipPoint | Self::MinMagLinearMipPoint))
    }

    /// DXC, the reference for 1.0 and 1.1, does not know these filters.
    pub(super) fn needs_1_2(self) -> bool {
        self.to_code() & !Self::REDUCTION_BITS == Self::MinMagAnisotropicMipPoint.to_code()
    }
}

coded_enum! {
    /// What a coordinate outside the texture reads (`D3D12_TEXTURE_ADDRESS_MODE`).
    pub enum AddressMode {
        Wrap = 1 as "WRAP",
        Mirror = 2 as "MIRROR",
        Clamp = 3 as "CLAMP",
        Border = 4 as "BORDER",
        MirrorOnce = 5 as "MIRROR_ONCE",
    }
}

coded_enum! {
    /// The test of a comparison filter (`D3D12_COMPARISON_FUNC`).
    pub enum ComparisonFunc {
        None = 0 as "NONE",
        Never = 1 as "NEVER",
        Less = 2 as "LESS",
        Equal = 3 as "EQUAL",
        LessEqual = 4 as "LESS_EQUAL",
        Greater = 5 as "GREATER",
        NotEqual = 6 as "NOT_EQUAL",
        GreaterEqual = 7 as "GREATER_EQUAL",
        Always = 8 as "ALWAYS",
    }
}

coded_enum! {
    /// What [`AddressMode::Border`] reads (`D3D12_STATIC_BORDER_COLOR`).
    pub enum BorderColor {
        TransparentBlack = 0 as "TRANSPARENT_BLACK",
        OpaqueBlack = 1 as "OPAQUE_BLACK",
        OpaqueWhite = 2 as "OPAQUE_WHITE",
        OpaqueBlackUint = 3 as "OPAQUE_BLACK_UINT",
        OpaqueWhiteUint = 4 as "OPAQUE_WHITE_UINT",
    }
}

coded_flags! {
    /// Options of a static sampler (`D3D12_SAMPLER_FLAGS`).
    pub struct SamplerFlags: u32 {
        const UINT_BORDER_COLOR = 0x1;
        const NON_NORMALIZED_COORDINATES = 0x2;
    }
}

/// A sampler that is fixed in the root signature and needs no descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct StaticSampler {
    /// The `s` register.
    pub register: u32,
    /// The register space.
    #[serde(default)]
    pub space: u32,
    /// How texels are combined.
    pub filter: Filter,
    /// The address mode of the first coordinate.
    pub address_u: AddressMode,
    /// The address mode of the second coordinate.
    pub address_v: AddressMode,
    /// The address mode of the third coordinate.
    pub address_w: AddressMode,
    /// Added to the computed mip level; from -16 to 15.99.
    #[serde(with = "json_float")]
    pub mip_lod_bias: f32,
    /// From 0 to 16.
    pub max_anisotropy: u32,
    /// The validator takes any number here unless the filter compares.
    pub comparison_func: Code<ComparisonFunc>,
    /// The validator takes any number here.
    pub border_color: Code<BorderColor>,
    /// The lowest mip level that is read.
    #[serde(with = "json_float")]
    pub min_lod: f32,
    /// The highest mip level that is read.
    #[serde(with = "json_float")]
    pub max_lod: f32,
    /// Empty before version 1.2.
    #[serde(default)]
    pub flags: SamplerFlags,
    /// The stages that see it.
    #[serde(default)]
    pub visibility: Visibility,
}

impl StaticSampler {
    /// A sampler at an `s` register with HLSL's defaults: anisotropic, wrapping, every mip level.
    pub fn new(register: u32) -> Self {
        Self {
            register,
            space: 0,
            filter: Filter::Anisotropic,
            address_u: AddressMode::Wrap,
            address_v: AddressMode::Wrap,
            address_w: AddressMode::Wrap,
            mip_lod_bias: 0.0,
            max_anisotropy: 16,
            comparison_func: ComparisonFunc::LessEqual.into(),
            border_color: BorderColor::OpaqueWhite.into(),
            min_lod: 0.0,
            max_lod: f32::MAX,
            flags: SamplerFlags::empty(),
            visibility: Visibility::All,
        }
    }

    /// Sets the register space.
    #[must_use]
    pub fn in_space(self, space: u32) -> Self {
        Self { space, ..self }
    }

    /// Sets the filter.
    #[must_use]
    pub fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Sets the address mode of all three coordinates.
    #[must_use]
    pub fn with_address_mode(self, mode: AddressMode) -> Self {
        Self { address_u: mode, address_v: mode, address_w: mode, ..self }
    }

    /// Sets the bias of the mip level.
    #[must_use]
    pub fn with_mip_lod_bias(self, mip_lod_bias: f32) -> Self {
        Self { mip_lod_bias, ..self }
    }

    /// Sets the limit of an anisotropic filter.
    #[must_use]
    pub fn with_max_anisotropy(self, max_anisotropy: u32) -> Self {
        Self { max_anisotropy, ..self }
    }

    /// Sets the test of a comparison filter.
    #[must_use]
    pub fn with_comparison_func(self, test: ComparisonFunc) -> Self {
        Self { comparison_func: test.into(), ..self }
    }

    /// Sets the border colour.
    #[must_use]
    pub fn with_border_color(self, color: BorderColor) -> Self {
        Self { border_color: color.into(), ..self }
    }

    /// Sets the lowest and the highest mip level.
    #[must_use]
    pub fn with_lod_range(self, min_lod: f32, max_lod: f32) -> Self {
        Self { min_lod, max_lod, ..self }
    }

    /// Sets the flags, which need version 1.2.
    #[must_use]
    pub fn with_flags(self, flags: SamplerFlags) -> Self {
        Self { flags, ..self }
    }

    /// Sets the stages that see it.
    #[must_use]
    pub fn visible_to(self, visibility: Visibility) -> Self {
        Self { visibility, ..self }
    }
}
