//! The two words with which `annotateHandle` describes a resource.

use super::{
    ComponentType, DataType, FeedbackKind, Resource, ResourceClass, ResourceFlags, ResourceKind,
    SamplerKind,
};
use crate::Result;
use crate::support::code::Coded;
use crate::support::wire::narrow;

/// The contents of a `dx.types.ResourceProperties`. They may be any bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ResourceProperties {
    /// The kind in the low byte, the logarithm of an alignment in four bits, and then flags.
    basic: u32,
    /// For a typed resource, a byte each for its component type, components and samples. For a
    /// feedback texture, what it records. Otherwise a size in bytes.
    detail: u32,
}

const ALIGNMENT_SHIFT: u32 = 8;
const UAV: u32 = 1 << 12;
const COUNTER_OR_COMPARISON: u32 = 1 << 15;
const FLAGS: [(ResourceFlags, u32); 4] = [
    (ResourceFlags::RASTERIZER_ORDERED, 1 << 13),
    (ResourceFlags::GLOBALLY_COHERENT, 1 << 14),
    (ResourceFlags::COUNTER, COUNTER_OR_COMPARISON),
    (ResourceFlags::REORDER_COHERENT, 1 << 16),
];

impl ResourceProperties {
    pub(crate) fn of(resource: &Resource) -> Result<Self> {
        let detail = match resource.kind {
            kind if kind.is_typed() => u32::from_le_bytes([
                narrow(
                    resource.component_type.map_or(0, |ty| ty.in_view().to_code()),
                    "the component type",
                )?,
                narrow(resource.components, "the component count")?,
                narrow(resource.sample_count, "the sample count")?,
                0,
            ]),
            kind if kind.is_feedback() => resource.feedback_kind.to_code(),
            _ => resource.size_bytes,
        };
        // DXC states the alignment of a structured buffer's element only if LLVM has it as a struct.
        let alignment = match (resource.kind, &resource.data_type) {
            (
                ResourceKind::StructuredBuffer,
                Some(ty @ (DataType::Struct(_) | DataType::Matrix(_))),
            ) => ty.alignment(),
            _ => 1,
        };
        let basic = resource.kind.to_code() | alignment.ilog2() << ALIGNMENT_SHIFT;
        Ok(match (resource.class, resource.sampler_kind) {
            (ResourceClass::Uav, _) => Self { basic: basic | UAV, detail }.with(resource.flags),
            (_, SamplerKind::Comparison) => Self { basic: basic | COUNTER_OR_COMPARISON, detail },
            _ => Self { basic, detail },
        })
    }

    pub(crate) fn from_words([basic, detail]: [u32; 2]) -> Self {
        Self { basic, detail }
    }

    pub(crate) fn words(self) -> [u32; 2] {
        [self.basic, self.detail]
    }

    /// Adds a UAV's flags.
    pub(crate) fn with(self, flags: ResourceFlags) -> Self {
        let bits = FLAGS.into_iter().filter(|&(flag, _)| flags.contains(flag));
        Self { basic: bits.fold(self.basic, |basic, (_, bit)| basic | bit), ..self }
    }

    /// Whether it states a kind, known or not.
    pub(crate) fn has_kind(self) -> bool {
        self.basic.to_le_bytes()[0] != 0
    }

    pub(crate) fn kind(self) -> Option<ResourceKind> {
        ResourceKind::with_code(self.basic.to_le_bytes()[0].into())
    }

    pub(crate) fn is_uav(self) -> bool {
        self.basic & UAV != 0
    }

    /// They mean something only for a UAV.
    pub(crate) fn flags(self) -> ResourceFlags {
        FLAGS.into_iter().filter(|(_, bit)| self.basic & bit != 0).map(|(flag, _)| flag).collect()
    }

    /// It means something only for a sampler.
    pub(crate) fn is_comparison(self) -> bool {
        self.basic & COUNTER_OR_COMPARISON != 0
    }

    pub(crate) fn component_type(self) -> Option<ComponentType> {
        ComponentType::with_code(self.detail.to_le_bytes()[0].into())
    }

    pub(crate) fn components(self) -> u32 {
        self.detail.to_le_bytes()[1].into()
    }

    pub(crate) fn feedback_kind(self) -> Option<FeedbackKind> {
        FeedbackKind::with_code(self.detail.to_le_bytes()[0].into())
    }

    /// Of a constant buffer, or of a structured buffer's element.
    pub(crate) fn size_bytes(self) -> u32 {
        self.detail
    }
}
