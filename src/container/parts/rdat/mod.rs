//! RDAT: what Direct3D loads a library through.

mod node;
mod read;
mod records;
mod sink;
mod source;
mod stage;
mod tables;
mod write;

use serde::{Deserialize, Serialize};

pub use node::{IoAttribute, NodeAttribute, RdatNode, RdatNodeIo};
pub use stage::{RdatElement, RdatStage, StageFacts};

use crate::Code;
use crate::info::{
    Features, ResourceClass, ResourceFlags, ResourceKind, ShaderModel, ShaderStage, StageMask,
    Subobject,
};
use crate::support::json::is_default;
use tables::KeptTable;

/// The RDAT part, with every reference between its tables followed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RuntimeData {
    /// The constant buffers, samplers, SRVs and UAVs, in that order.
    pub resources: Vec<RdatResource>,
    /// The functions that are called but not defined.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub imports: Vec<String>,
    /// The functions that are defined.
    pub functions: Vec<RdatFunction>,
    /// The subobjects.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub subobjects: Vec<Subobject>,
    /// Every table as it was read, if the fields above do not give the part back by themselves.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) kept_tables: Vec<KeptTable>,
}

impl RuntimeData {
    /// The number and contents of each table that this release does not know.
    pub fn unknown_tables(&self) -> impl Iterator<Item = (u32, &[u8])> {
        let unknown = self.kept_tables.iter().filter(|table| table.kind.known().is_none());
        unknown.map(|table| (table.kind.number(), table.data.as_slice()))
    }
}

/// A resource of a library.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct RdatResource {
    /// Its name in the source.
    pub name: String,
    /// Its class.
    pub class: Code<ResourceClass>,
    /// Its shape.
    pub kind: Code<ResourceKind>,
    /// Its place among the resources of its class.
    pub id: u32,
    /// The register space.
    pub space: u32,
    /// The first register, or `u32::MAX` if it is left to the linker.
    pub first_register: u32,
    /// The last register.
    pub last_register: u32,
    /// A UAV's properties.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flags: ResourceFlags,
}

/// A function of a library.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct RdatFunction {
    /// Its name in the bitcode.
    pub name: String,
    /// Its name in the source.
    pub unmangled_name: String,
    /// Its stage, which is `Library` unless it is an entry.
    pub stage: Code<ShaderStage>,
    /// The resources that it uses, as indices into the part's `resources`.
    #[serde(default)]
    pub resources: Vec<u32>,
    /// The undefined functions that it calls, as indices into the part's `imports`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub imports: Vec<u32>,
    /// The size of a ray payload, or of a callable shader's parameter.
    #[serde(default, skip_serializing_if = "is_default")]
    pub payload_bytes: u32,
    /// The size of a hit shader's attributes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub attribute_bytes: u32,
    /// The features that it needs.
    pub features: Features,
    /// The stages that can run it.
    pub stages: StageMask,
    /// The oldest shader model that can run it.
    pub min_shader_model: ShaderModel,
    /// What validator 1.8 and later add.
    #[serde(default, skip_serializing_if = "is_default")]
    pub details: Option<FunctionDetails>,
}

coded_flags! {
    /// What an entry of a library does.
    pub struct FunctionFlags: u16 {
        const PROGRAM_ENTRY = 1 << 0;
        const WRITES_POSITION = 1 << 1;
        const WRITES_DEPTH = 1 << 2;
        const RUNS_PER_SAMPLE = 1 << 3;
        const USES_VIEW_ID = 1 << 4;
    }
}

/// The end of a function's record, from validator 1.8.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FunctionDetails {
    /// The fewest lanes in a wave, or 0 for any.
    pub min_wave_size: u8,
    /// The most lanes in a wave, or 0 for any.
    pub max_wave_size: u8,
    /// What it does.
    pub flags: FunctionFlags,
    /// A node's properties.
    #[serde(skip_serializing_if = "is_default")]
    pub node: Option<RdatNode>,
    /// The properties of a graphics or compute entry, which only previews store.
    #[serde(skip_serializing_if = "is_default")]
    pub stage: Option<RdatStage>,
}
