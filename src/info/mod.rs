//! What a shader is: its stage, threads, resources, signatures and flags.
//!
//! [`ModuleInfo`] holds no offset, count or record size. Analysis of bitcode gives one, a
//! compiler can build one by hand, and every part of a container is generated from it.

#[cfg(test)]
pub(crate) mod arbitrary;
pub(crate) mod check;
mod dependencies;
mod display;
mod entry;
mod exports;
mod flags;
mod layout;
mod library;
pub(crate) mod names;
mod node;
mod packing;
mod properties;
mod resource;
mod semantic;
mod signature;
mod stage;
mod validator;
mod version;

use serde::{Deserialize, Serialize};

pub use dependencies::{Dependencies, DependencyTable, ScalarSet};
pub use entry::{Entry, WaveSize};
pub use flags::{Features, ShaderFlags};
#[cfg(feature = "hlsl")]
pub(crate) use layout::MAX_VECTOR_LENGTH;
pub use layout::{
    ArrayType, BitField, DataType, MatrixOrder, MatrixType, Member, Packing, ScalarType, StructType,
};
pub use library::{
    HitGroupKind, LibraryFunction, PipelineFlags, StateObjectFlags, Subobject, SubobjectKind,
};
pub use node::{DispatchGridField, Node, NodeId, NodeIo, NodeIoFlags, NodeLaunch};
pub use resource::{
    Binding, FeedbackKind, Resource, ResourceClass, ResourceFlags, ResourceKind, SamplerKind,
};
pub use semantic::SemanticKind;
pub use signature::{ComponentMask, ComponentType, Interpolation, Location, SignatureElement};
pub use stage::{
    Domain, Geometry, Hull, InputPrimitive, Mesh, MeshTopology, Partitioning, ShaderStage,
    StageMask, TessellatorDomain, TessellatorOutput, Topology,
};
pub use validator::ValidatorVersion;
pub use version::{DxilVersion, ShaderModel};

pub(crate) use dependencies::TableShape;
pub(crate) use exports::Exports;
pub(crate) use library::{SubobjectTag, unmangled};
pub(crate) use properties::ResourceProperties;
pub(crate) use semantic::{Interpretation, SignatureKind, SignaturePoint};
pub(crate) use signature::{register_count, scalar_count};
pub(crate) use stage::stages;
pub(crate) use validator::Behavior;

use crate::support::json::is_default;

/// Everything about a module that its container depends on.
///
/// Its `Display` form starts with the text of LLVM's `print<dxil-metadata>`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ModuleInfo {
    /// The shader model.
    pub shader_model: ShaderModel,
    /// The DXIL version, which is 1.N for shader model 6.N.
    pub dxil_version: DxilVersion,
    /// The stage of the one entry, or [`ShaderStage::Library`].
    pub profile: ShaderStage,
    /// The validator version, which picks every layout. `None` means 1.0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub validator_version: Option<ValidatorVersion>,
    /// The module's shader flags.
    #[serde(default)]
    pub flags: ShaderFlags,
    /// The entry points: exactly one, unless this is a library.
    #[serde(default)]
    pub entries: Vec<Entry>,
    /// The resources. One's place among those of its class is its range ID in the code.
    #[serde(default)]
    pub resources: Vec<Resource>,
    /// The size of all group-shared globals.
    #[serde(default, skip_serializing_if = "is_default")]
    pub group_shared_bytes: u32,
    /// The register space that resources without a binding were placed in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub auto_binding_space: Option<u32>,
    /// The serialized root signature that the module itself carries.
    #[serde(default, skip_serializing_if = "Vec::is_empty", with = "hex")]
    pub root_signature: Vec<u8>,
    /// The functions that a library defines. An entry that is not listed needs nothing special.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub functions: Vec<LibraryFunction>,
    /// The functions that a library calls but does not define.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub imports: Vec<String>,
    /// A library's subobjects.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub subobjects: Vec<Subobject>,
}

impl ModuleInfo {
    /// A shader with one entry, for validator 1.9 or, if the shader model needs it, a later one.
    pub fn new(shader_model: ShaderModel, entry: Entry) -> Self {
        Self { profile: entry.stage, entries: vec![entry], ..Self::library(shader_model) }
    }

    /// An empty library, for the same validator as [`new`](Self::new).
    pub fn library(shader_model: ShaderModel) -> Self {
        Self {
            shader_model,
            dxil_version: shader_model.dxil_version(),
            profile: ShaderStage::Library,
            validator_version: Some(ValidatorVersion::default_for(shader_model)),
            flags: ShaderFlags::empty(),
            entries: Vec::new(),
            resources: Vec::new(),
            group_shared_bytes: 0,
            auto_binding_space: None,
            root_signature: Vec::new(),
            functions: Vec::new(),
            imports: Vec::new(),
            subobjects: Vec::new(),
        }
    }

    /// Sets the validator version.
    #[must_use]
    pub fn with_validator(self, version: ValidatorVersion) -> Self {
        Self { validator_version: Some(version), ..self }
    }

    /// Adds shader flags.
    #[must_use]
    pub fn with_flags(self, flags: ShaderFlags) -> Self {
        Self { flags: self.flags | flags, ..self }
    }

    /// Adds a resource.
    #[must_use]
    pub fn with_resource(mut self, resource: Resource) -> Self {
        self.resources.push(resource);
        self
    }

    /// Adds an entry to a library.
    #[must_use]
    pub fn with_entry(mut self, entry: Entry) -> Self {
        self.entries.push(entry);
        self
    }

    /// Adds a function to a library.
    #[must_use]
    pub fn with_function(mut self, function: LibraryFunction) -> Self {
        self.functions.push(function);
        self
    }

    /// Adds a subobject to a library.
    #[must_use]
    pub fn with_subobject(mut self, subobject: Subobject) -> Self {
        self.subobjects.push(subobject);
        self
    }

    /// The validator version in force.
    pub fn validator(&self) -> ValidatorVersion {
        self.validator_version.unwrap_or(ValidatorVersion::new(1, 0))
    }

    /// Whether the profile is a library's.
    pub fn is_library(&self) -> bool {
        self.profile == ShaderStage::Library
    }

    /// The one entry of a module that is not a library.
    pub fn entry(&self) -> Option<&Entry> {
        match self.entries.as_slice() {
            [entry] if !self.is_library() => Some(entry),
            _ => None,
        }
    }

    /// The JSON form that `dxpack analyze --json` prints.
    pub fn to_json(&self) -> crate::Result<String> {
        crate::support::json::write("module", self)
    }

    /// Reads the form that [`to_json`](Self::to_json) writes. An error names its JSON path.
    pub fn from_json(text: &str) -> crate::Result<Self> {
        crate::support::json::read("module", text)
    }

    /// The resources of one class in range-ID order, each with its index in `resources`.
    pub(crate) fn resources_of(
        &self,
        class: ResourceClass,
    ) -> impl Iterator<Item = (usize, &Resource)> {
        self.resources.iter().enumerate().filter(move |(_, resource)| resource.class == class)
    }
}
