//! What a caller can choose, and the default mapping of bindings to registers.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::container::root_signature::RootSignature;
use crate::info::{Binding, ShaderModel, ValidatorVersion};

/// How to compile. By default, group G and binding B become space G and register B.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(super) entry: Option<String>,
    pub(super) constants: Vec<(String, f64)>,
    pub(super) shader_model: Option<ShaderModel>,
    pub(super) validator: Option<ValidatorVersion>,
    pub(super) root_signature: Option<RootSignature>,
    pub(super) push_constants: Option<Binding>,
    pub(super) system_constants: Option<Binding>,
    pub(super) has_zero_starts: bool,
    pub(super) path: Option<PathBuf>,
    moved: BTreeMap<(u32, u32), Binding>,
}

impl Options {
    /// The only entry, at the lowest shader model that it needs.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses an entry of a source that has several.
    pub fn with_entry(self, name: impl Into<String>) -> Self {
        Self { entry: Some(name.into()), ..self }
    }

    /// Compiles for this shader model. A shader that needs a later one is an error.
    pub fn with_shader_model(self, model: ShaderModel) -> Self {
        Self { shader_model: Some(model), ..self }
    }

    /// Writes the container for this version of Microsoft's validator.
    pub fn with_validator(self, version: ValidatorVersion) -> Self {
        Self { validator: Some(version), ..self }
    }

    /// Embeds a root signature, which must bind all that the shader uses.
    pub fn with_root_signature(self, signature: RootSignature) -> Self {
        Self { root_signature: Some(signature), ..self }
    }

    /// Sets an override constant, or a specialization constant, by its name or its ID.
    ///
    /// The value is converted to the constant's type. For a `bool`, all but 0 is true.
    pub fn with_constant(mut self, name: impl Into<String>, value: f64) -> Self {
        self.constants.push((name.into(), value));
        self
    }

    /// Moves a group's binding to another register and space.
    ///
    /// A count other than 1 replaces the length of a binding array.
    pub fn with_binding(mut self, group: u32, binding: u32, place: Binding) -> Self {
        self.moved.insert((group, binding), place);
        self
    }

    /// Moves the constant buffer of the push constants, which is `b0` in space 255 at first.
    pub fn with_push_constants(self, place: Binding) -> Self {
        Self { push_constants: Some(place), ..self }
    }

    /// Moves the constant buffer that the host fills with a dispatch's three counts of workgroups,
    /// and then a draw's first vertex and first instance. It is `b1` in space 255 at first.
    pub fn with_system_constants(self, place: Binding) -> Self {
        Self { system_constants: Some(place), ..self }
    }

    /// Promises that every draw starts at vertex 0 and instance 0, with a base vertex of 0.
    ///
    /// The indices of vertices and instances then need no constant buffer.
    pub fn with_zero_starts(self) -> Self {
        Self { has_zero_starts: true, ..self }
    }

    /// Names the source's file, for messages and for the includes that are relative to it.
    pub fn with_path(self, path: impl Into<PathBuf>) -> Self {
        Self { path: Some(path.into()), ..self }
    }

    pub(super) fn source_name(&self) -> String {
        self.path.as_ref().map_or("<source>".into(), |path| path.display().to_string())
    }

    /// Where a group's binding goes.
    #[cfg(feature = "compile")]
    pub(super) fn place(&self, group: u32, binding: u32) -> Binding {
        self.moved.get(&(group, binding)).copied().unwrap_or(Binding::single(group, binding))
    }
}
