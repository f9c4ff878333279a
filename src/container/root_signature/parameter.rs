//! Root parameters: constants, root descriptors and descriptor tables.

use serde::{Deserialize, Serialize};

use crate::info::ResourceClass;

coded_enum! {
    /// The stages that see a parameter or sampler. Compute shaders see only `All`.
    #[derive(Default)]
    pub enum Visibility {
        #[default]
        All = 0 as "ALL",
        Vertex = 1 as "VERTEX",
        Hull = 2 as "HULL",
        Domain = 3 as "DOMAIN",
        Geometry = 4 as "GEOMETRY",
        Pixel = 5 as "PIXEL",
        Amplification = 6 as "AMPLIFICATION",
        Mesh = 7 as "MESH",
    }
}

coded_flags! {
    /// When the data behind a root descriptor may change (`D3D12_ROOT_DESCRIPTOR_FLAGS`).
    pub struct DescriptorFlags: u32 {
        const DATA_VOLATILE = 0x2;
        const DATA_STATIC_WHILE_SET_AT_EXECUTE = 0x4;
        const DATA_STATIC = 0x8;
    }
}

coded_flags! {
    /// When a range's descriptors and their data may change (`D3D12_DESCRIPTOR_RANGE_FLAGS`).
    pub struct RangeFlags: u32 {
        const DESCRIPTORS_VOLATILE = 0x1;
        const DATA_VOLATILE = 0x2;
        const DATA_STATIC_WHILE_SET_AT_EXECUTE = 0x4;
        const DATA_STATIC = 0x8;
        const DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS = 0x10000;
    }
}

/// One slot of a root signature.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RootParameter {
    /// Ranges of descriptors in a heap.
    Table(DescriptorTable),
    /// Values that the shader sees as a constant buffer.
    Constants(RootConstants),
    /// The address of a constant buffer.
    Cbv(RootDescriptor),
    /// The address of a raw or structured buffer, or of an acceleration structure.
    Srv(RootDescriptor),
    /// The address of a writable raw or structured buffer without a counter.
    Uav(RootDescriptor),
}

impl RootParameter {
    /// The stages that see the parameter.
    pub fn visibility(&self) -> Visibility {
        match self {
            Self::Table(table) => table.visibility,
            Self::Constants(constants) => constants.visibility,
            Self::Cbv(view) | Self::Srv(view) | Self::Uav(view) => view.visibility,
        }
    }
}

impl From<DescriptorTable> for RootParameter {
    fn from(table: DescriptorTable) -> Self {
        Self::Table(table)
    }
}

impl From<RootConstants> for RootParameter {
    fn from(constants: RootConstants) -> Self {
        Self::Constants(constants)
    }
}

/// 32-bit values that are stored in the root arguments themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct RootConstants {
    /// The `b` register.
    pub register: u32,
    /// The register space.
    #[serde(default)]
    pub space: u32,
    /// The number of 32-bit values.
    pub count: u32,
    /// The stages that see it.
    #[serde(default)]
    pub visibility: Visibility,
}

impl RootConstants {
    /// `count` values at a `b` register in space 0, for all stages.
    pub fn new(register: u32, count: u32) -> Self {
        Self { register, space: 0, count, visibility: Visibility::All }
    }

    /// Sets the register space.
    #[must_use]
    pub fn in_space(self, space: u32) -> Self {
        Self { space, ..self }
    }

    /// Sets the stages that see it.
    #[must_use]
    pub fn visible_to(self, visibility: Visibility) -> Self {
        Self { visibility, ..self }
    }
}

/// A buffer that is bound by its address. The variant of [`RootParameter`] gives its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct RootDescriptor {
    /// The `b`, `t` or `u` register.
    pub register: u32,
    /// The register space.
    #[serde(default)]
    pub space: u32,
    /// Empty in version 1.0.
    #[serde(default)]
    pub flags: DescriptorFlags,
    /// The stages that see it.
    #[serde(default)]
    pub visibility: Visibility,
}

impl RootDescriptor {
    /// A descriptor at a register in space 0, for all stages.
    pub fn new(register: u32) -> Self {
        Self { register, space: 0, flags: DescriptorFlags::empty(), visibility: Visibility::All }
    }

    /// Sets the register space.
    #[must_use]
    pub fn in_space(self, space: u32) -> Self {
        Self { space, ..self }
    }

    /// Sets the flags, which need version 1.1.
    #[must_use]
    pub fn with_flags(self, flags: DescriptorFlags) -> Self {
        Self { flags, ..self }
    }

    /// Sets the stages that see it.
    #[must_use]
    pub fn visible_to(self, visibility: Visibility) -> Self {
        Self { visibility, ..self }
    }
}

/// Ranges of descriptors at offsets from one place in a descriptor heap.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct DescriptorTable {
    /// Only samplers, or only other kinds.
    pub ranges: Vec<DescriptorRange>,
    /// The stages that see it.
    #[serde(default)]
    pub visibility: Visibility,
}

impl DescriptorTable {
    /// A table of these ranges, for all stages.
    pub fn new(ranges: impl IntoIterator<Item = DescriptorRange>) -> Self {
        Self { ranges: ranges.into_iter().collect(), visibility: Visibility::All }
    }

    /// Sets the stages that see it.
    #[must_use]
    pub fn visible_to(self, visibility: Visibility) -> Self {
        Self { visibility, ..self }
    }
}

/// Consecutive descriptors of a table, bound to consecutive registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct DescriptorRange {
    /// The class of the descriptors, and so of the registers.
    pub class: ResourceClass,
    /// The first register.
    pub register: u32,
    /// The register space.
    #[serde(default)]
    pub space: u32,
    /// The number of descriptors, or [`UNBOUNDED`](Self::UNBOUNDED).
    pub count: u32,
    /// Descriptors from the start of the table, or [`APPEND`](Self::APPEND).
    pub offset: u32,
    /// Empty in version 1.0.
    #[serde(default)]
    pub flags: RangeFlags,
}

impl DescriptorRange {
    /// The count of a range that runs to the last register.
    pub const UNBOUNDED: u32 = u32::MAX;
    /// The offset of a range that starts where the one before it ends.
    pub const APPEND: u32 = u32::MAX;

    /// One descriptor at a register in space 0, appended to the range before it.
    pub fn new(class: ResourceClass, register: u32) -> Self {
        Self {
            class,
            register,
            space: 0,
            count: 1,
            offset: Self::APPEND,
            flags: RangeFlags::empty(),
        }
    }

    /// One constant buffer at a `b` register.
    pub fn cbv(register: u32) -> Self {
        Self::new(ResourceClass::ConstantBuffer, register)
    }

    /// One shader resource view at a `t` register.
    pub fn srv(register: u32) -> Self {
        Self::new(ResourceClass::Srv, register)
    }

    /// One unordered access view at a `u` register.
    pub fn uav(register: u32) -> Self {
        Self::new(ResourceClass::Uav, register)
    }

    /// One sampler at an `s` register.
    pub fn sampler(register: u32) -> Self {
        Self::new(ResourceClass::Sampler, register)
    }

    /// Sets the number of descriptors.
    #[must_use]
    pub fn with_count(self, count: u32) -> Self {
        Self { count, ..self }
    }

    /// Makes the range run to the last register.
    #[must_use]
    pub fn unbounded(self) -> Self {
        self.with_count(Self::UNBOUNDED)
    }

    /// Sets the register space.
    #[must_use]
    pub fn in_space(self, space: u32) -> Self {
        Self { space, ..self }
    }

    /// Sets the offset from the start of the table.
    #[must_use]
    pub fn at_offset(self, offset: u32) -> Self {
        Self { offset, ..self }
    }

    /// Sets the flags, which need version 1.1.
    #[must_use]
    pub fn with_flags(self, flags: RangeFlags) -> Self {
        Self { flags, ..self }
    }
}
