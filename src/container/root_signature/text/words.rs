//! The language's keywords, shared by the parser and the printer. Their letter case is free.

use crate::container::root_signature::{
    AddressMode, BorderColor, ComparisonFunc, Filter, Visibility,
};
use crate::support::code::Coded;

pub(super) const UNBOUNDED: &str = "unbounded";
pub(super) const APPEND: &str = "DESCRIPTOR_RANGE_OFFSET_APPEND";

coded_enum! {
    /// What the top level is a list of.
    pub(super) enum Element {
        RootFlags = 0,
        RootConstants = 1,
        Cbv = 2 as "CBV",
        Srv = 3 as "SRV",
        Uav = 4 as "UAV",
        DescriptorTable = 5,
        StaticSampler = 6,
    }
}

coded_enum! {
    /// The name in an argument `name=value`.
    pub(super) enum Field {
        Space = 0 as "space",
        Visibility = 1 as "visibility",
        Flags = 2 as "flags",
        ConstantCount = 3 as "num32BitConstants",
        DescriptorCount = 4 as "numDescriptors",
        Offset = 5 as "offset",
        Filter = 6 as "filter",
        AddressU = 7 as "addressU",
        AddressV = 8 as "addressV",
        AddressW = 9 as "addressW",
        MipLodBias = 10 as "mipLODBias",
        MaxAnisotropy = 11 as "maxAnisotropy",
        ComparisonFunc = 12 as "comparisonFunc",
        BorderColor = 13 as "borderColor",
        MinLod = 14 as "minLOD",
        MaxLod = 15 as "maxLOD",
    }
}

/// An enum whose values are written as a prefix and their name.
pub(super) trait Keyword: Coded {
    const PREFIX: &str = "";

    fn spelled(word: &str) -> Option<Self> {
        let (prefix, name) = word.split_at_checked(Self::PREFIX.len())?;
        crate::support::code::with_name(name).filter(|_| prefix.eq_ignore_ascii_case(Self::PREFIX))
    }
}

impl Keyword for Element {}

impl Keyword for Field {}

impl Keyword for crate::info::ResourceClass {}

impl Keyword for Visibility {
    const PREFIX: &str = "SHADER_VISIBILITY_";
}

impl Keyword for Filter {
    const PREFIX: &str = "FILTER_";
}

impl Keyword for AddressMode {
    const PREFIX: &str = "TEXTURE_ADDRESS_";
}

impl Keyword for ComparisonFunc {
    const PREFIX: &str = "COMPARISON_";
}

impl Keyword for BorderColor {
    const PREFIX: &str = "STATIC_BORDER_COLOR_";
}
