//! What only a library has: functions and subobjects.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Entry, Features, ShaderModel, ShaderStage, StageMask};
use crate::Code;
use crate::support::json::is_default;
use crate::support::terminal::{Escaped, joined};

/// A function that a library defines, and what its code needs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct LibraryFunction {
    /// Its name in the bitcode. The entry of the same name, if any, gives its stage.
    pub name: String,
    /// The resources that its own code names, as indices into the module's `resources`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub resources: Vec<usize>,
    /// The undefined functions that its own code calls, as indices into the module's `imports`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub imports: Vec<usize>,
    /// The features that it needs.
    #[serde(default)]
    pub features: Features,
    /// The stages that can run it.
    pub stages: StageMask,
    /// The oldest shader model that can run it.
    pub min_shader_model: ShaderModel,
    /// The group-shared memory that an entry and its callees use.
    #[serde(default, skip_serializing_if = "is_default")]
    pub group_shared_bytes: u32,
}

impl LibraryFunction {
    /// A function that needs nothing, and that any stage can run.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            resources: Vec::new(),
            imports: Vec::new(),
            features: Features::empty(),
            stages: StageMask::all(),
            min_shader_model: ShaderModel::OLDEST,
            group_shared_bytes: 0,
        }
    }

    /// The function of an entry that needs nothing more than its stage.
    pub fn for_entry(entry: &Entry) -> Self {
        let function = Self::new(entry.name.clone());
        match entry.stage {
            ShaderStage::Library => function,
            stage => Self {
                stages: stage.into(),
                min_shader_model: entry.first_shader_model(),
                ..function
            },
        }
    }
}

/// The source name inside a mangled one: `main` in `\x01?main@@YAXXZ`.
pub(crate) fn unmangled(name: &str) -> &str {
    match name.strip_prefix("\x01?") {
        Some(rest) => rest.split('@').next().unwrap_or(rest),
        None => name,
    }
}

coded_flags! {
    /// The flags of a state object.
    pub struct StateObjectFlags: u32 {
        const ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITIONS = 0x1;
        const ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS = 0x2;
        const ALLOW_STATE_OBJECT_ADDITIONS = 0x4;
    }
}

coded_flags! {
    /// The flags of a ray-tracing pipeline.
    pub struct PipelineFlags: u32 {
        const SKIP_TRIANGLES = 0x100;
        const SKIP_PROCEDURAL_PRIMITIVES = 0x200;
        const ALLOW_OPACITY_MICROMAPS = 0x400;
    }
}

coded_enum! {
    /// The geometry that a hit group is for.
    pub enum HitGroupKind {
        Triangles = 0,
        Procedural = 1,
    }
}

/// A named piece of ray-tracing state that a library carries.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Subobject {
    /// Its name.
    pub name: String,
    /// What it is.
    pub kind: SubobjectKind,
}

impl Subobject {
    /// A subobject of this name and kind.
    pub fn new(name: impl Into<String>, kind: SubobjectKind) -> Self {
        Self { name: name.into(), kind }
    }

    pub(crate) fn needs_tier_1_1(&self) -> bool {
        match self.kind {
            SubobjectKind::PipelineConfig1 { .. } => true,
            SubobjectKind::StateObjectConfig(flags) => {
                flags.contains(StateObjectFlags::ALLOW_STATE_OBJECT_ADDITIONS)
            }
            _ => false,
        }
    }
}

/// The kinds of subobject. A root signature is held serialized, so that its bytes are kept.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum SubobjectKind {
    /// The state object's flags.
    StateObjectConfig(StateObjectFlags),
    /// A global root signature.
    GlobalRootSignature(#[serde(with = "hex")] Vec<u8>),
    /// A local root signature.
    LocalRootSignature(#[serde(with = "hex")] Vec<u8>),
    /// Ties a subobject to exports.
    Association {
        /// The subobject's name.
        subobject: String,
        /// The exports' names. With none, it is the default association.
        exports: Vec<String>,
    },
    /// The sizes that all shaders keep within.
    ShaderConfig {
        /// The largest payload.
        max_payload_bytes: u32,
        /// The largest hit attributes.
        max_attribute_bytes: u32,
    },
    /// The pipeline's recursion limit.
    PipelineConfig {
        /// How deep rays may nest.
        max_recursion_depth: u32,
    },
    /// The pipeline's recursion limit and flags, for ray-tracing tier 1.1.
    PipelineConfig1 {
        /// How deep rays may nest.
        max_recursion_depth: u32,
        /// The pipeline's flags.
        flags: PipelineFlags,
    },
    /// The shaders that run for a hit. An empty name means that there is none.
    HitGroup {
        /// The geometry that it is for.
        kind: HitGroupKind,
        /// The any-hit shader.
        any_hit: String,
        /// The closest-hit shader.
        closest_hit: String,
        /// The intersection shader.
        intersection: String,
    },
    /// A kind that this release does not know, as RDAT stores it.
    #[non_exhaustive]
    Unknown {
        /// The kind's number.
        kind: u32,
        /// The record's words.
        fields: [u32; 4],
    },
}

coded_enum! {
    /// The number that metadata and RDAT give each kind of subobject.
    pub(crate) enum SubobjectTag {
        StateObjectConfig = 0,
        GlobalRootSignature = 1,
        LocalRootSignature = 2,
        Association = 8,
        ShaderConfig = 9,
        PipelineConfig = 10,
        HitGroup = 11,
        PipelineConfig1 = 12,
    }
}

impl SubobjectKind {
    pub(crate) fn tag(&self) -> Code<SubobjectTag> {
        Code::from(match self {
            Self::StateObjectConfig(_) => SubobjectTag::StateObjectConfig,
            Self::GlobalRootSignature(_) => SubobjectTag::GlobalRootSignature,
            Self::LocalRootSignature(_) => SubobjectTag::LocalRootSignature,
            Self::Association { .. } => SubobjectTag::Association,
            Self::ShaderConfig { .. } => SubobjectTag::ShaderConfig,
            Self::PipelineConfig { .. } => SubobjectTag::PipelineConfig,
            Self::PipelineConfig1 { .. } => SubobjectTag::PipelineConfig1,
            Self::HitGroup { .. } => SubobjectTag::HitGroup,
            Self::Unknown { kind, .. } => return Code::new(*kind),
        })
    }
}

impl fmt::Display for SubobjectKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::StateObjectConfig(flags) => write!(f, "state object config: {flags}"),
            Self::GlobalRootSignature(bytes) => {
                write!(f, "global root signature: {} bytes", bytes.len())
            }
            Self::LocalRootSignature(bytes) => {
                write!(f, "local root signature: {} bytes", bytes.len())
            }
            Self::Association { subobject, exports } => {
                let exports = joined(exports.iter().map(|export| Escaped(export)), ", ");
                write!(f, "association: {} with [{exports}]", Escaped(subobject))
            }
            Self::ShaderConfig { max_payload_bytes: payload, max_attribute_bytes: attributes } => {
                write!(f, "shader config: payload {payload} bytes, attributes {attributes} bytes")
            }
            Self::PipelineConfig { max_recursion_depth: depth } => {
                write!(f, "pipeline config: recursion depth {depth}")
            }
            Self::PipelineConfig1 { max_recursion_depth: depth, flags } => {
                write!(f, "pipeline config: recursion depth {depth}, flags {flags}")
            }
            Self::HitGroup { kind, any_hit, closest_hit, intersection } => {
                write!(f, "hit group: {kind}")?;
                let roles = [
                    ("any hit", any_hit),
                    ("closest hit", closest_hit),
                    ("intersection", intersection),
                ];
                let mut present = roles.iter().filter(|(_, name)| !name.is_empty());
                present.try_for_each(|(role, name)| write!(f, ", {role} {}", Escaped(name)))
            }
            Self::Unknown { kind, .. } => write!(f, "unknown kind {kind}"),
        }
    }
}
