//! Compiles a module of naga 31 under naga's own HLSL options, in place of naga's HLSL and DXC.
//!
//! The shader has the same registers, semantics and signatures as on that path, so an engine keeps
//! its root signatures and its pipeline code.
//!
//! ```
//! use dxpack::compile::naga_31::{Compiler, naga};
//! use naga::back::hlsl;
//! use naga::valid::{Capabilities, ValidationFlags, Validator};
//!
//! let wgsl = "@fragment fn red() -> @location(0) vec4f { return vec4(1, 0, 0, 1); }";
//! let module = naga::front::wgsl::parse_str(wgsl)?;
//! let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module)?;
//! let (options, pipeline) = (hlsl::Options::default(), hlsl::PipelineOptions::default());
//! let container = Compiler::new(&options, &pipeline).compile(&module, &info)?;
//! assert!(dxpack::verify(&container).passed());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use naga;
use naga::back::hlsl::{self, BindTarget, SamplerIndexBufferKey};
use naga::{Module, ResourceBinding, ShaderStage, valid};

use super::target::{Bindings, Checks, Convention, ExternalSlots, Slot, SystemConstants, Target};
use super::{shader, signature};
use crate::container::root_signature::RootSignature;
use crate::frontend::vulkan::wgpu::{DynamicOffset, HEAP_SAMPLERS, SamplerHeap};
use crate::info::{Binding, ShaderModel, ValidatorVersion};
use crate::{Error, Result};

/// Where naga puts a group's sampler indices when it makes up missing bindings.
const FAKE_SAMPLER_SPACE: u32 = 255;

/// Stands where `naga::back::hlsl::Writer` and DXC stood.
#[derive(Clone, Copy, Debug)]
pub struct Compiler<'a> {
    options: &'a hlsl::Options,
    pipeline: &'a hlsl::PipelineOptions,
    fragment: Option<(&'a Module, &'a str)>,
    validator: Option<ValidatorVersion>,
    root_signature: Option<&'a RootSignature>,
}

impl<'a> Compiler<'a> {
    /// A shader model below 6.0, which is naga's default, means the lowest that the shader needs.
    pub fn new(options: &'a hlsl::Options, pipeline: &'a hlsl::PipelineOptions) -> Self {
        Self { options, pipeline, fragment: None, validator: None, root_signature: None }
    }

    /// Names the pipeline's fragment entry, as naga's `FragmentEntryPoint` does. A vertex shader
    /// then drops the outputs that this entry does not take, so that the two link.
    pub fn with_fragment_entry(self, module: &'a Module, name: &'a str) -> Self {
        Self { fragment: Some((module, name)), ..self }
    }

    /// Writes the container for this version of Microsoft's validator.
    pub fn with_validator(self, version: ValidatorVersion) -> Self {
        Self { validator: Some(version), ..self }
    }

    /// Embeds a root signature, which must bind all that the shader uses.
    pub fn with_root_signature(self, signature: &'a RootSignature) -> Self {
        Self { root_signature: Some(signature), ..self }
    }

    /// Compiles the entry that the pipeline options name, or the only one, to a signed container.
    ///
    /// As for naga's back ends, `info` must come from validating `module`, and overrides must have
    /// been replaced by `naga::back::pipeline_constants::process_overrides`.
    ///
    /// # Errors
    ///
    /// If the entry or one of its bindings is missing, or it uses something that Direct3D 12 or the
    /// shader model lacks.
    pub fn compile(&self, module: &Module, info: &valid::ModuleInfo) -> crate::Result<Vec<u8>> {
        let chosen = self.pipeline.entry_point.as_ref();
        let (stage, name) = chosen.map(|(stage, name)| (*stage, name.as_str())).unzip();
        shader::compile(module, info, shader::find_entry(module, stage, name)?, &self.target()?)
    }

    fn target(&self) -> Result<Target<'a>> {
        let options = self.options;
        let fragment_inputs = self.fragment.map(|(module, name)| {
            let index = shader::find_entry(module, Some(ShaderStage::Fragment), Some(name))?;
            Result::<_>::Ok(signature::input_locations(module, &module.entry_points[index]))
        });
        let minor = options.shader_model.to_str().strip_prefix("6_").and_then(|n| n.parse().ok());
        Ok(Target {
            debug_info: None,
            shader_model: minor.map(|minor| ShaderModel::new(6, minor)),
            validator: self.validator,
            root_signature: self.root_signature,
            bindings: options,
            convention: Convention::NagaHlsl,
            system_constants: SystemConstants::Naga(options.special_constants_binding.map(place)),
            checks: Checks {
                zeroes_workgroup_memory: options.zero_initialize_workgroup_memory,
                clamps_indices: options.restrict_indexing,
                bounds_loops: options.force_loop_bounding,
                tracks_ray_queries: options.ray_query_initialization_tracking,
                task_limits: options.task_dispatch_limits,
            },
            fragment_inputs: fragment_inputs.transpose()?,
            is_multisampled: self.pipeline.multisampled,
        })
    }
}

impl Bindings for hlsl::Options {
    fn slot(&self, binding: ResourceBinding) -> Result<Slot> {
        let Some(target) = self.binding_map.get(&binding) else {
            let place = fake(self, binding, "binding_map")?;
            let (array_length, dynamic_offset) = (None, None);
            return Ok(Slot { place, array_length, dynamic_offset, clamps_uniform_indices: false });
        };
        let dynamic_offset = target.dynamic_storage_buffer_offsets_index.map(|index| {
            let offsets = self.dynamic_storage_buffer_offsets_targets.get(&binding.group);
            let offsets = offsets.filter(|offsets| index < offsets.size).ok_or_else(|| {
                let what = format!("offset {index} of group {}", binding.group);
                missing("dynamic_storage_buffer_offsets_targets", &what)
            })?;
            let buffer = Binding::single(offsets.space.into(), offsets.register);
            Result::<_>::Ok(DynamicOffset { buffer, words: offsets.size, index })
        });
        Ok(Slot {
            place: place(*target),
            array_length: target.binding_array_size,
            dynamic_offset: dynamic_offset.transpose()?,
            clamps_uniform_indices: target.restrict_indexing,
        })
    }

    fn external_texture(&self, binding: ResourceBinding) -> Result<ExternalSlots> {
        let target = self.external_texture_binding_map.get(&binding);
        // naga would make up one register for all three planes, which no compiler accepts.
        let target =
            target.ok_or_else(|| missing("external_texture_binding_map", &name(binding)))?;
        Ok(ExternalSlots { planes: target.planes.map(place), parameters: place(target.params) })
    }

    fn sampler_heap(&self, group: u32, is_comparison: bool) -> Result<Option<SamplerHeap>> {
        let heaps = &self.sampler_heap_target;
        let heap = if is_comparison { heaps.comparison_samplers } else { heaps.standard_samplers };
        let indices = match self.sampler_buffer_binding_map.get(&SamplerIndexBufferKey { group }) {
            Some(&target) => place(target),
            None if self.fake_missing_bindings => Binding::single(FAKE_SAMPLER_SPACE, group),
            None => return Err(missing("sampler_buffer_binding_map", &format!("group {group}"))),
        };
        let samplers = Binding::array(heap.space.into(), heap.register, HEAP_SAMPLERS);
        Ok(Some(SamplerHeap { samplers, indices }))
    }

    fn immediates(&self) -> Result<Binding> {
        self.immediates_target.map(place).ok_or_else(|| {
            Error::invalid("the options have no `immediates_target` for the immediates")
        })
    }
}

fn place(target: BindTarget) -> Binding {
    Binding::single(target.space.into(), target.register)
}

fn fake(options: &hlsl::Options, binding: ResourceBinding, map: &str) -> Result<Binding> {
    let place = Binding::single(binding.group, binding.binding);
    options.fake_missing_bindings.then_some(place).ok_or_else(|| missing(map, &name(binding)))
}

fn name(binding: ResourceBinding) -> String {
    format!("group {}, binding {}", binding.group, binding.binding)
}

fn missing(map: &str, what: &str) -> Error {
    Error::invalid(format!("the options' `{map}` has no place for {what}"))
}
