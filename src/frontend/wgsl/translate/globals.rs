//! Global variables: resources, workgroup memory and private variables.

use naga::{
    AddressSpace, GlobalVariable, MemoryDecorations, ResourceBinding, ShaderStage, StorageAccess,
    Type, TypeInner,
};

use super::texture_types::{texture, texture_kind};
use super::{BindingArray, Clamp, Element, ExternalTexture, Operand, Translator, misplaced, uint};
use crate::Result;
use crate::builder::high::Expr;
use crate::frontend::vulkan::wgpu::MAX_DYNAMIC_OFFSET;
use crate::frontend::vulkan::{shared_symbol, system, unsupported, workgroup};
use crate::frontend::wgsl::locate;
use crate::frontend::wgsl::target::{Convention, Slot};
use crate::frontend::wgsl::types;
use crate::info::{Binding, Resource, ResourceFlags, ResourceKind, SamplerKind};

const MAX_VARIABLE_SCALARS: u32 = 1 << 20;

impl Translator<'_> {
    /// Binds those that the entry uses, in the order of the source.
    pub(super) fn declare_globals(&mut self) -> Result<()> {
        let cx = self.cx;
        let mesh_output = cx.entry.mesh_info.as_ref().map(|mesh| mesh.output_variable);
        for (handle, global) in cx.module.global_variables.iter() {
            let is_implied = [mesh_output, cx.entry.task_payload].contains(&Some(handle));
            if is_implied || !cx.entry_info[handle].is_empty() {
                let span = cx.module.global_variables.get_span(handle);
                self.f.set_location(locate(span));
                let operand =
                    self.global(handle, global).map_err(|error| error.at(locate(span)))?;
                self.globals[handle.index()] = operand;
            }
        }
        Ok(())
    }

    pub(super) fn zero_workgroup_memory(&self) {
        let cx = self.cx;
        let variables = cx.module.global_variables.iter().filter_map(|(handle, global)| {
            let is_own = global.space == AddressSpace::WorkGroup
                || global.space == AddressSpace::TaskPayload && cx.entry.stage == ShaderStage::Task;
            match self.globals[handle.index()] {
                Operand::Pointer(variable, _) if is_own => Some(variable),
                _ => None,
            }
        });
        workgroup::zero(&self.f, self.threads(), &Vec::from_iter(variables));
    }

    /// A local or private variable, which is zero unless it has an initial value.
    pub(super) fn variable(
        &self,
        ty: naga::Handle<Type>,
        initial: Option<Expr>,
        is_written: bool,
    ) -> Result<Operand> {
        self.check_scalars(ty, MAX_VARIABLE_SCALARS, "one variable")?;
        let initial = match initial {
            Some(initial) => initial,
            None => self.f.zero(&self.cx.types.data(ty)?),
        };
        Ok(match is_written {
            true => Operand::Pointer(self.f.variable_with(initial), self.default_clamp()),
            false => Operand::Value(initial),
        })
    }

    fn global(
        &mut self,
        handle: naga::Handle<GlobalVariable>,
        global: &GlobalVariable,
    ) -> Result<Operand> {
        let (f, cx) = (&self.f, self.cx);
        // A GLSL block that has no instance name goes by the name of its type.
        let name = [&global.name, &cx.module.types[global.ty].name].into_iter().flatten();
        let name = name.into_iter().find(|name| !name.is_empty()).cloned();
        let name = name.unwrap_or_else(|| format!("global{}", handle.index()));
        let symbol = || shared_symbol(&name, handle.index());
        let place = match (global.space, global.binding) {
            (AddressSpace::Private, _) => {
                let initial = global.init.map(|node| self.global_constant(node)).transpose()?;
                return self.variable(global.ty, initial, cx.summary.is_global_written(handle));
            }
            (AddressSpace::WorkGroup, _) => {
                let ty = cx.types.data(global.ty)?;
                workgroup::reserve(&mut self.workgroup_bytes, &name, &ty)?;
                f.group_shared(&symbol(), ty)
            }
            (AddressSpace::TaskPayload, _) if cx.entry.stage == ShaderStage::Task => {
                f.group_shared_payload(&symbol(), &cx.types.data(global.ty)?)
            }
            (AddressSpace::TaskPayload, _) => f.mesh_payload(&cx.types.data(global.ty)?),
            (AddressSpace::Immediate, _) => {
                let binding = cx.target.bindings.immediates()?;
                system::constant_buffer(&self.f, &name, cx.types.contents(global.ty)?, binding)
            }
            (_, Some(binding)) => return self.bound_global(&name, global, binding),
            (space, None) => {
                return Err(unsupported(format_args!("the {space:?} address space")));
            }
        };
        Ok(Operand::Pointer(place, self.default_clamp()))
    }

    fn bound_global(
        &mut self,
        name: &str,
        global: &GlobalVariable,
        binding: ResourceBinding,
    ) -> Result<Operand> {
        let cx = self.cx;
        let (ty, array_size) = match cx.module.types[global.ty].inner {
            TypeInner::BindingArray { base, size } => (base, Some(size)),
            _ => (global.ty, None),
        };
        if cx.module.types[ty].inner.is_external_image() {
            return match array_size {
                Some(_) => Err(unsupported("a binding array of external textures")),
                None => self.external_texture(name, binding),
            };
        }
        let slot = cx.target.bindings.slot(binding)?;
        let length = match array_size {
            Some(size) => slot.array_length.or(types::length(cx.module, size)?),
            None => Some(1),
        };
        let resource = cx.target.bindings.fit(binding, self.resource(global, ty)?)?;
        let heap = match cx.module.types[ty].inner {
            TypeInner::Sampler { comparison } => {
                cx.target.bindings.sampler_heap(binding.group, comparison)?
            }
            _ => None,
        };
        let Binding { space, register, .. } = slot.place;
        let (resource, element) = match (heap, global.space) {
            (Some(heap), _) => {
                let (samplers, indices) = heap.declare(&self.f, binding.group, resource);
                (samplers, Element::HeapSampler { indices, first: register })
            }
            (None, address_space) => {
                let place = Binding::array(space, register, length.unwrap_or(u32::MAX));
                let element = match address_space {
                    AddressSpace::Handle => Element::Resource,
                    _ => Element::Buffer(self.buffer_clamp(address_space, ty, &slot)),
                };
                (self.f.resource(resource.named(name).at(place)), element)
            }
        };
        // An array of one is no array in DXIL, and takes only the index 0.
        let is_clamped = cx.target.convention == Convention::Standalone || length == Some(1);
        let array = BindingArray { resource, length: length.filter(|_| is_clamped), element };
        Ok(match (array_size, element, slot.dynamic_offset) {
            (Some(_), ..) => Operand::BindingArray(array),
            (None, Element::Buffer(clamp), Some(offset))
                if global.space != AddressSpace::Uniform =>
            {
                let offset = offset.load(&self.f, binding.group)?;
                let contents = cx.types.contents(ty)?;
                Operand::Pointer(
                    self.f.buffer_at(self.f.handle(resource), &contents, offset),
                    clamp,
                )
            }
            (None, ..) => self.bound_element(array, uint(0), false),
        })
    }

    /// Describes a resource, or one of a binding array, without its name and its place.
    fn resource(&self, global: &GlobalVariable, ty: naga::Handle<Type>) -> Result<Resource> {
        let cx = self.cx;
        Ok(match (global.space, &cx.module.types[ty].inner) {
            (AddressSpace::Uniform, _) => {
                let contents = cx.types.contents(ty)?;
                Resource::constant_buffer(contents.size()).with_type(contents)
            }
            (AddressSpace::Storage { access }, _) if access.contains(StorageAccess::STORE) => {
                if global.memory_decorations.contains(MemoryDecorations::VOLATILE) {
                    return Err(unsupported("a volatile buffer"));
                }
                let is_coherent = global.memory_decorations.contains(MemoryDecorations::COHERENT);
                let mut flags = ResourceFlags::empty();
                flags.set(ResourceFlags::GLOBALLY_COHERENT, is_coherent);
                let buffer = Resource::uav(ResourceKind::RawBuffer).with_flags(flags);
                buffer.with_type(cx.types.contents(ty)?)
            }
            (AddressSpace::Storage { .. }, _) => {
                Resource::srv(ResourceKind::RawBuffer).with_type(cx.types.contents(ty)?)
            }
            (_, TypeInner::Sampler { comparison: true }) => {
                Resource::sampler(SamplerKind::Comparison)
            }
            (_, TypeInner::Sampler { comparison: false }) => {
                Resource::sampler(SamplerKind::Default)
            }
            (_, TypeInner::AccelerationStructure { .. }) => {
                Resource::srv(ResourceKind::AccelerationStructure)
            }
            (_, &TypeInner::Image { dim, arrayed, class }) => {
                texture(texture_kind(dim, arrayed, class)?, class, cx.target.convention)
            }
            _ => return Err(misplaced("a resource")),
        })
    }

    fn buffer_clamp(&self, space: AddressSpace, ty: naga::Handle<Type>, slot: &Slot) -> Clamp {
        let target = self.cx.target;
        if space == AddressSpace::Uniform {
            return if slot.clamps_uniform_indices { self.default_clamp() } else { Clamp::NEVER };
        }
        let header = types::members(self.cx.module, ty).last().map_or(0, |last| last.offset);
        let start = match slot.dynamic_offset {
            Some(_) => header.saturating_add(MAX_DYNAMIC_OFFSET),
            None => header,
        };
        Clamp {
            fixed_lengths: target.convention == Convention::Standalone,
            runtime_array_start: target.checks.clamps_indices.then_some(start),
        }
    }

    fn external_texture(&mut self, name: &str, binding: ResourceBinding) -> Result<Operand> {
        let (f, cx) = (&self.f, self.cx);
        let slots = cx.target.bindings.external_texture(binding)?;
        let planes = [0, 1, 2].map(|plane| {
            let texture = Resource::srv(ResourceKind::Texture2D).at(slots.planes[plane]);
            f.handle(f.resource(texture.named(format!("{name}_plane{plane}_"))))
        });
        let ty = cx.module.special_types.external_texture_params;
        let contents = cx.types.contents(ty.ok_or_else(|| misplaced("an external texture"))?)?;
        let parameters =
            system::constant_buffer(&self.f, &format!("{name}_params"), contents, slots.parameters);
        self.external_textures.push(ExternalTexture { planes, parameters });
        Ok(Operand::ExternalTexture(self.external_textures.len() - 1))
    }
}
