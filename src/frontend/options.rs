//! What a caller can choose, and the default mapping of bindings to registers.

use std::collections::BTreeMap;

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

    /// Where a group's binding goes.
    #[cfg(feature = "compile")]
    pub(super) fn place(&self, group: u32, binding: u32) -> Binding {
        self.moved.get(&(group, binding)).copied().unwrap_or(Binding::single(group, binding))
    }
}
