//! The target that [`Options`] describe.

use naga::ResourceBinding;

use super::target::{
    Bindings, Checks, Convention, ExternalSlots, SamplerHeap, Slot, SystemConstants, Target,
};
use crate::Result;
use crate::frontend::Options;
use crate::frontend::vulkan::system;
use crate::info::Binding;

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
    }
}

impl Bindings for Options {
    fn slot(&self, binding: ResourceBinding) -> Result<Slot> {
        let place = self.place(binding.group, binding.binding);
        let array_length = (place.count != 1).then_some(place.count);
        Ok(Slot { place, array_length, dynamic_offset: None, clamps_uniform_indices: true })
    }

    fn external_texture(&self, binding: ResourceBinding) -> Result<ExternalSlots> {
        let Binding { space, register, .. } = self.place(binding.group, binding.binding);
        let plane = |plane| Binding::single(space.saturating_add(plane * PLANE_SPACING), register);
        Ok(ExternalSlots { planes: [0, 1, 2].map(plane), parameters: plane(0) })
    }

    fn sampler_heap(&self, _group: u32, _is_comparison: bool) -> Result<Option<SamplerHeap>> {
        Ok(None)
    }

    fn immediates(&self) -> Option<Binding> {
        Some(system::push_constants(self))
    }
}
