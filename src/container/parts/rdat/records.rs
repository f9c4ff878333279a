//! The fixed-size records of RDAT. A name is an offset into the strings, and a list is the
//! place of its length among the index arrays.

use binrw::binrw;

use super::FunctionFlags;
use crate::Code;
use crate::container::parts::program::Target;
use crate::info::{
    ComponentType, Features, Interpolation, NodeIoFlags, NodeLaunch, ResourceClass, ResourceFlags,
    ResourceKind, SemanticKind, ShaderStage, StageMask, SubobjectTag,
};

/// Stands for an absent list or record.
pub(super) const NULL: u32 = u32::MAX;

#[binrw]
pub(super) struct Resource {
    pub(super) class: Code<ResourceClass>,
    pub(super) kind: Code<ResourceKind>,
    pub(super) id: u32,
    pub(super) space: u32,
    pub(super) first_register: u32,
    pub(super) last_register: u32,
    pub(super) name: u32,
    pub(super) flags: ResourceFlags,
}

#[binrw]
pub(super) struct Function {
    pub(super) name: u32,
    pub(super) unmangled_name: u32,
    pub(super) resources: u32,
    pub(super) imports: u32,
    pub(super) stage: Code<ShaderStage>,
    pub(super) payload_bytes: u32,
    pub(super) attribute_bytes: u32,
    pub(super) features: Features,
    pub(super) stages: StageMask,
    pub(super) min_target: Target,
    #[br(try)]
    pub(super) details: Option<Details>,
}

#[binrw]
pub(super) struct Details {
    pub(super) min_wave_size: u8,
    pub(super) max_wave_size: u8,
    pub(super) flags: FunctionFlags,
    /// A record of the table that the function's stage picks.
    pub(super) shader: u32,
}

#[binrw]
pub(super) struct Subobject {
    pub(super) kind: Code<SubobjectTag>,
    pub(super) name: u32,
    pub(super) fields: [u32; 4],
}

#[binrw]
pub(super) struct NodeId {
    pub(super) name: u32,
    pub(super) index: u32,
}

#[binrw]
pub(super) struct Attribute {
    pub(super) kind: u32,
    pub(super) value: u32,
}

#[binrw]
pub(super) struct NodeIo {
    pub(super) flags: NodeIoFlags,
    pub(super) attributes: u32,
}

#[binrw]
pub(super) struct Node {
    pub(super) launch: Code<NodeLaunch>,
    pub(super) group_shared_bytes: u32,
    pub(super) attributes: u32,
    pub(super) outputs: u32,
    pub(super) inputs: u32,
}

#[binrw]
pub(super) struct Element {
    pub(super) semantic: u32,
    pub(super) indices: u32,
    pub(super) kind: Code<SemanticKind, u8>,
    pub(super) component_type: Code<ComponentType, u8>,
    pub(super) interpolation: Code<Interpolation, u8>,
    pub(super) register: u8,
    /// Two bits each, from the lowest: the column count less one, the first column, the stream.
    pub(super) columns_and_stream: u8,
    /// The usage mask, and the dynamic-indexing mask above it.
    #[brw(pad_after = 2)]
    pub(super) masks: u8,
}
