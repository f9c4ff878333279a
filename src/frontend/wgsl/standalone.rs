//! The target that [`Options`] describe.

use naga::ResourceBinding;

use super::target::{Bindings, Checks, Convention, ExternalSlots, Slot, SystemConstants, Target};
use crate::Result;
use crate::frontend::Options;
use crate::frontend::vulkan::system;
use crate::frontend::vulkan::wgpu::SamplerHeap;
use crate::info::{Binding, Resource};

/// How many spaces apart the planes of an external texture are.
const PLANE_SPACING: u32 = 256;

pub(super) fn target(options: &Options) -> Target<'_> {
    Target {
        shader_model: options.shader_model,
        validator: options.validator,
        root_signature: options.root_signature.as_ref(),
        bindings: options,
        convention: Convention::Standalone,
        system_constants: SystemConstants::Standalone(options),
        checks: Checks {
            zeroes_workgroup_memory: true,
            clamps_indices: true,
            bounds_loops: false,
            tracks_ray_queries: true,
            task_limits: None,
        },
        fragment_inputs: None,
        is_multisampled: false,
        debug_info: options.debug_info(),
    }
}

impl Bindings for Options {
    fn slot(&self, binding: ResourceBinding) -> Result<Slot> {
        let (place, dynamic_offset) = self.place(binding.group, binding.binding)?;
        let array_length = (place.count != 1 || self.wgpu.is_some()).then_some(place.count);
        Ok(Slot { place, array_length, dynamic_offset, clamps_uniform_indices: true })
    }

    fn external_texture(&self, binding: ResourceBinding) -> Result<ExternalSlots> {
        if let Some(wgpu) = &self.wgpu {
            let (planes, parameters) =
                wgpu.slot(binding.group, binding.binding)?.external_texture()?;
            return Ok(ExternalSlots { planes, parameters });
        }
        let (Binding { space, register, .. }, _) = self.place(binding.group, binding.binding)?;
        let plane = |plane| Binding::single(space.saturating_add(plane * PLANE_SPACING), register);
        Ok(ExternalSlots { planes: [0, 1, 2].map(plane), parameters: plane(0) })
    }

    fn sampler_heap(&self, group: u32, is_comparison: bool) -> Result<Option<SamplerHeap>> {
        self.wgpu.as_ref().map(|wgpu| wgpu.sampler_heap(group, is_comparison)).transpose()
    }

    fn immediates(&self) -> Result<Binding> {
        system::push_constants(self)
    }

    fn fit(&self, binding: ResourceBinding, resource: Resource) -> Result<Resource> {
        match &self.wgpu {
            Some(wgpu) => wgpu.slot(binding.group, binding.binding)?.fit(resource),
            None => Ok(resource),
        }
    }
}
