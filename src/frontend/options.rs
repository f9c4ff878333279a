//! What a caller can choose, and the default mapping of bindings to registers.

use std::collections::BTreeMap;

use naga::ResourceBinding;

use super::failure::Result;
use super::target::{Bindings, Checks, Convention, ExternalSlots, SamplerHeap, Slot, Target};
use crate::container::root_signature::RootSignature;
use crate::info::{Binding, ShaderModel, ValidatorVersion};

/// The register space of the constant buffers that have no binding in the source.
const RESERVED_SPACE: u32 = 255;
/// How many spaces apart the planes of an external texture are.
const PLANE_SPACING: u32 = 256;

/// How to compile. By default, group G and binding B become space G and register B.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(super) entry: Option<String>,
    pub(super) constants: Vec<(String, f64)>,
    shader_model: Option<ShaderModel>,
    validator: Option<ValidatorVersion>,
    root_signature: Option<RootSignature>,
    moved: BTreeMap<ResourceBinding, Binding>,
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
        self.moved.insert(ResourceBinding { group, binding }, place);
        self
    }

    pub(super) fn target(&self) -> Target<'_> {
        Target {
            shader_model: self.shader_model,
            validator: self.validator,
            root_signature: self.root_signature.as_ref(),
            bindings: self,
            convention: Convention::Standalone,
            checks: Checks {
                zeroes_workgroup_memory: true,
                clamps_indices: true,
                bounds_loops: false,
                tracks_ray_queries: true,
                task_limits: None,
            },
            fragment_inputs: None,
            is_multisampled: false,
        }
    }

    fn place(&self, binding: ResourceBinding) -> Binding {
        let direct = Binding::single(binding.group, binding.binding);
        self.moved.get(&binding).copied().unwrap_or(direct)
    }
}

impl Bindings for Options {
    fn slot(&self, binding: ResourceBinding) -> Result<Slot> {
        let place = self.place(binding);
        let array_length = (place.count != 1).then_some(place.count);
        Ok(Slot { place, array_length, dynamic_offset: None, clamps_uniform_indices: true })
    }

    fn external_texture(&self, binding: ResourceBinding) -> Result<ExternalSlots> {
        let Binding { space, register, .. } = self.place(binding);
        let plane = |plane| Binding::single(space.saturating_add(plane * PLANE_SPACING), register);
        Ok(ExternalSlots { planes: [0, 1, 2].map(plane), parameters: plane(0) })
    }

    fn sampler_heap(&self, _group: u32, _is_comparison: bool) -> Result<Option<SamplerHeap>> {
        Ok(None)
    }

    fn immediates(&self) -> Option<Binding> {
        Some(Binding::single(RESERVED_SPACE, 0))
    }

    fn special_constants(&self) -> Option<Binding> {
        Some(Binding::single(RESERVED_SPACE, 1))
    }
}
