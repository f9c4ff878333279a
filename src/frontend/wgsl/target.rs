//! All that the translation needs to know about the program that will run the shader.

use naga::ResourceBinding;
use naga::back::TaskDispatchLimits;

use crate::Result;
use crate::container::root_signature::RootSignature;
use crate::frontend::vulkan::wgpu::{DynamicOffset, SamplerHeap};
use crate::info::{Binding, Resource, ShaderModel, ValidatorVersion};

#[derive(Clone)]
pub(super) struct Target<'a> {
    /// `None` for the lowest that the shader needs.
    pub(super) shader_model: Option<ShaderModel>,
    pub(super) validator: Option<ValidatorVersion>,
    pub(super) root_signature: Option<&'a RootSignature>,
    pub(super) bindings: &'a dyn Bindings,
    pub(super) convention: Convention,
    pub(super) system_constants: SystemConstants<'a>,
    pub(super) checks: Checks,
    /// The locations that the fragment shader reads, if known. A vertex shader drops the others.
    pub(super) fragment_inputs: Option<Vec<u32>>,
    pub(super) is_multisampled: bool,
    pub(super) debug_info: Option<crate::debug::DebugInfo>,
}

/// Whose interface the shader gets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Convention {
    /// Each location has a fixed register, so stages link without knowing each other. Read-only
    /// storage textures are SRVs, and indices into buffers and binding arrays are clamped too.
    Standalone,
    /// That of naga's HLSL through DXC.
    NagaHlsl,
}

/// Where a draw's starts and a dispatch's counts come from.
#[derive(Clone, Copy)]
pub(super) enum SystemConstants<'a> {
    Standalone(&'a crate::frontend::Options),
    /// naga's special constants, if they are bound.
    #[cfg_attr(not(feature = "naga-31"), expect(dead_code, reason = "only that API has them"))]
    Naga(Option<Binding>),
}

/// The code that keeps a shader within the rules of its language.
#[derive(Clone, Copy)]
pub(super) struct Checks {
    pub(super) zeroes_workgroup_memory: bool,
    pub(super) clamps_indices: bool,
    /// Ends each loop after 2^64 iterations, so that no driver can assume anything from its not ending.
    pub(super) bounds_loops: bool,
    /// Skips the operations on a ray query that are undefined in its state.
    pub(super) tracks_ray_queries: bool,
    pub(super) task_limits: Option<TaskDispatchLimits>,
}

/// Where resources are bound.
pub(super) trait Bindings {
    fn slot(&self, binding: ResourceBinding) -> Result<Slot>;
    fn external_texture(&self, binding: ResourceBinding) -> Result<ExternalSlots>;
    /// `None` if samplers are bound directly.
    fn sampler_heap(&self, group: u32, is_comparison: bool) -> Result<Option<SamplerHeap>>;
    /// The constant buffer that holds immediates, which are also called push constants.
    fn immediates(&self) -> Result<Binding>;
    /// The resource in the class that the host binds it as.
    fn fit(&self, _binding: ResourceBinding, resource: Resource) -> Result<Resource> {
        Ok(resource)
    }
}

pub(super) struct Slot {
    /// For a sampler in a heap, the register is its index in the group's table.
    pub(super) place: Binding,
    /// Replaces the length of a binding array.
    pub(super) array_length: Option<u32>,
    pub(super) dynamic_offset: Option<DynamicOffset>,
    pub(super) clamps_uniform_indices: bool,
}

pub(super) struct ExternalSlots {
    pub(super) planes: [Binding; 3],
    pub(super) parameters: Binding,
}
