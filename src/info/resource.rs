//! Resources and their bindings.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{ComponentType, DataType, Packing};
use crate::support::json::is_default;
use crate::{Result, Span};

coded_enum! {
    /// The kind of register that a resource binds to.
    pub enum ResourceClass {
        Srv = 0 as "SRV",
        Uav = 1 as "UAV",
        ConstantBuffer = 2 as "CBV",
        Sampler = 3 as "Sampler",
    }
}

impl ResourceClass {
    /// The order of the lists in `dx.resources`.
    pub(crate) const METADATA_ORDER: [Self; 4] =
        [Self::Srv, Self::Uav, Self::ConstantBuffer, Self::Sampler];
    /// The order of the bindings in PSV0 and RDAT.
    pub(crate) const PART_ORDER: [Self; 4] =
        [Self::ConstantBuffer, Self::Sampler, Self::Srv, Self::Uav];

    /// The `t` of `t0`.
    pub(crate) fn register_letter(self) -> char {
        match self {
            Self::Srv => 't',
            Self::Uav => 'u',
            Self::ConstantBuffer => 'b',
            Self::Sampler => 's',
        }
    }
}

coded_enum! {
    /// The shape of a resource.
    pub enum ResourceKind {
        Texture1D = 1,
        Texture2D = 2,
        Texture2DMS = 3,
        Texture3D = 4,
        TextureCube = 5,
        Texture1DArray = 6,
        Texture2DArray = 7,
        Texture2DMSArray = 8,
        TextureCubeArray = 9,
        TypedBuffer = 10,
        RawBuffer = 11,
        StructuredBuffer = 12,
        ConstantBuffer = 13,
        Sampler = 14,
        TextureBuffer = 15,
        AccelerationStructure = 16,
        FeedbackTexture2D = 17,
        FeedbackTexture2DArray = 18,
    }
}

impl ResourceKind {
    /// A texture or a typed buffer.
    pub(crate) fn is_typed(self) -> bool {
        self <= Self::TypedBuffer
    }

    pub(crate) fn is_raw_or_structured(self) -> bool {
        matches!(self, Self::RawBuffer | Self::StructuredBuffer)
    }

    pub(crate) fn is_multisampled(self) -> bool {
        matches!(self, Self::Texture2DMS | Self::Texture2DMSArray)
    }

    pub(crate) fn is_feedback(self) -> bool {
        matches!(self, Self::FeedbackTexture2D | Self::FeedbackTexture2DArray)
    }
}

coded_enum! {
    /// What a sampler does.
    #[derive(Default)]
    pub enum SamplerKind {
        #[default]
        Default = 0,
        Comparison = 1,
        Mono = 2,
    }
}

coded_enum! {
    /// What a feedback texture records.
    #[derive(Default)]
    pub enum FeedbackKind {
        #[default]
        MinMip = 0,
        MipRegionUsed = 1,
    }
}

coded_flags! {
    /// The properties of a UAV.
    pub struct ResourceFlags: u32 {
        const GLOBALLY_COHERENT = 1 << 0;
        const COUNTER = 1 << 1;
        const RASTERIZER_ORDERED = 1 << 2;
        /// The code uses 64-bit atomics on it.
        const ATOMIC64 = 1 << 4;
        const REORDER_COHERENT = 1 << 5;
    }
}

/// A run of registers in one space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Binding {
    /// The register space.
    pub space: u32,
    /// The first register, or `u32::MAX` if a library leaves it to the linker.
    pub register: u32,
    /// How many registers, or `u32::MAX` for no bound.
    pub count: u32,
}

impl Binding {
    /// One register.
    pub const fn single(space: u32, register: u32) -> Self {
        Self::array(space, register, 1)
    }

    /// `count` registers.
    pub const fn array(space: u32, register: u32, count: u32) -> Self {
        Self { space, register, count }
    }

    /// Every register from this one on.
    pub const fn unbounded(space: u32, register: u32) -> Self {
        Self::array(space, register, u32::MAX)
    }

    /// `count` registers, or `u32::MAX` for no bound, that the builder or a linker will choose.
    /// Without a space, they choose that too.
    pub const fn unassigned(space: Option<u32>, count: u32) -> Self {
        let space = if let Some(space) = space { space } else { u32::MAX };
        Self::array(space, u32::MAX, count)
    }

    pub(crate) fn has_space(self) -> bool {
        self.space != u32::MAX
    }

    pub(crate) fn is_unbounded(self) -> bool {
        self.count == u32::MAX
    }

    pub(crate) fn is_assigned(self) -> bool {
        self.register != u32::MAX
    }

    /// The last register. It wraps for an unassigned array, and DXC stores just that.
    pub(crate) fn last(self) -> u32 {
        match self.is_unbounded() {
            true => u32::MAX,
            false => self.register.wrapping_add(self.count).wrapping_sub(1),
        }
    }
}

/// A constant buffer, sampler, SRV or UAV. Fields that its kind does not have keep their default.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Resource {
    /// Its name in the source. Only a library's container holds it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    /// Its class.
    pub class: ResourceClass,
    /// Its shape.
    pub kind: ResourceKind,
    /// Its registers.
    pub binding: Binding,
    /// A UAV's properties.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flags: ResourceFlags,
    /// The component type of a texture or typed buffer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub component_type: Option<ComponentType>,
    /// The components in an element of a texture or typed buffer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub components: u32,
    /// The size of a constant buffer, or of one element of a structured buffer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub size_bytes: u32,
    /// The samples of a multisampled SRV, or 0 if not declared.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sample_count: u32,
    /// What a sampler does.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sampler_kind: SamplerKind,
    /// What a feedback texture records.
    #[serde(default, skip_serializing_if = "is_default")]
    pub feedback_kind: FeedbackKind,
    /// What a buffer holds, for reflection and for the builder's higher layer.
    ///
    /// That is the element of a structured buffer, and all of any other. The members of a
    /// constant buffer's struct are its variables.
    #[serde(default, skip_serializing_if = "is_default")]
    pub data_type: Option<DataType>,
    /// Whether all of a constant or texture buffer is one variable with the buffer's name, as in
    /// HLSL's `ConstantBuffer<T>`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_one_variable: bool,
    /// The dimensions of an array in the source, for reflection. With 0, the binding tells.
    #[serde(default, skip_serializing_if = "is_default")]
    pub array_dimensions: u8,
    /// Where a source declares it, for errors about its binding.
    #[serde(skip)]
    pub declaration: Span,
}

impl Resource {
    pub(crate) fn bare(class: ResourceClass, kind: ResourceKind) -> Self {
        Self {
            name: String::new(),
            class,
            kind,
            binding: Binding::single(0, 0),
            flags: ResourceFlags::empty(),
            component_type: None,
            components: 0,
            size_bytes: 0,
            sample_count: 0,
            sampler_kind: SamplerKind::Default,
            feedback_kind: FeedbackKind::MinMip,
            data_type: None,
            is_one_variable: false,
            array_dimensions: 0,
            declaration: Span::NONE,
        }
    }

    fn view(class: ResourceClass, kind: ResourceKind) -> Self {
        let view = Self::bare(class, kind);
        match kind {
            ResourceKind::StructuredBuffer => view.with_stride(4),
            _ if kind.is_typed() => view.with_element(ComponentType::F32, 4),
            _ => view,
        }
    }

    /// A read-only view at `t0`. Typed ones hold `float4`, structured ones 4-byte elements.
    pub fn srv(kind: ResourceKind) -> Self {
        Self::view(ResourceClass::Srv, kind)
    }

    /// A writable view at `u0`. Typed ones hold `float4`, structured ones 4-byte elements.
    pub fn uav(kind: ResourceKind) -> Self {
        Self::view(ResourceClass::Uav, kind)
    }

    /// A constant buffer at `b0`.
    pub fn constant_buffer(size_bytes: u32) -> Self {
        Self {
            size_bytes,
            ..Self::bare(ResourceClass::ConstantBuffer, ResourceKind::ConstantBuffer)
        }
    }

    /// A constant buffer at `b0` that holds this type, packed by HLSL's rules.
    pub fn constant_buffer_of(contents: &DataType) -> Result<Self> {
        Ok(Self::constant_buffer(0).with_type(contents.packed(Packing::ConstantBuffer)?))
    }

    /// A sampler at `s0`.
    pub fn sampler(sampler_kind: SamplerKind) -> Self {
        Self { sampler_kind, ..Self::bare(ResourceClass::Sampler, ResourceKind::Sampler) }
    }

    /// Sets the binding.
    #[must_use]
    pub fn at(self, binding: Binding) -> Self {
        Self { binding, ..self }
    }

    /// Sets the name.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets what an element of a texture or typed buffer holds.
    #[must_use]
    pub fn with_element(self, component_type: ComponentType, components: u32) -> Self {
        Self { component_type: Some(component_type), components, ..self }
    }

    /// Sets the size of a structured buffer's element.
    #[must_use]
    pub fn with_stride(self, size_bytes: u32) -> Self {
        Self { size_bytes, ..self }
    }

    /// Sets what a buffer holds, laid out as the type says, and the size or stride that follows.
    #[must_use]
    pub fn with_type(self, data_type: impl Into<DataType>) -> Self {
        let data_type = data_type.into();
        let size_bytes = match self.kind {
            ResourceKind::RawBuffer => self.size_bytes,
            _ => data_type.size(),
        };
        Self { size_bytes, data_type: Some(data_type), ..self }
    }

    /// Adds UAV flags.
    #[must_use]
    pub fn with_flags(self, flags: ResourceFlags) -> Self {
        Self { flags: self.flags | flags, ..self }
    }
}

/// Names it as HLSL would: `UAV "out" at u3..u5, space 1`.
impl fmt::Display for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.class)?;
        if !self.name.is_empty() {
            write!(f, " {:?}", self.name)?;
        }
        let (letter, Binding { space, register, count }) =
            (self.class.register_letter(), self.binding);
        match count {
            _ if !self.binding.is_assigned() => write!(f, " with no register"),
            0 | 1 => write!(f, " at {letter}{register}, space {space}"),
            u32::MAX => write!(f, " at {letter}{register}.., space {space}"),
            _ => {
                let last = u64::from(register) + u64::from(count) - 1;
                write!(f, " at {letter}{register}..{letter}{last}, space {space}")
            }
        }
    }
}
