//! Descriptors as Direct3D's resources. Set S and binding B become space S and register B.
//!
//! A resource is declared where it is first used, since only that use tells whether a sampler
//! compares. A combined sampler is a texture and a sampler with the same number.

use spirv::{Dim, ImageFormat};

use super::invocation::Invocation;
use super::pointers::{Memory, Pointer, clamped};
use super::shader::{Descriptor, DescriptorKind, Global, GlobalId, GlobalKind, Image};
use super::wgpu::MAX_DYNAMIC_OFFSET;
use super::{uint, unsupported};
use crate::builder::Handle;
use crate::builder::high::Expr;
use crate::info::{
    self, ComponentType, DataType, Resource, ResourceFlags, ResourceKind, SamplerKind, ScalarType,
};
use crate::{Error, Result};

/// A descriptor, or a whole array of them.
#[derive(Clone, Copy)]
pub(crate) struct Binding {
    global: GlobalId,
    /// `None` for the whole array.
    index: Option<Expr>,
    is_non_uniform: bool,
}

impl Binding {
    pub(super) fn of(global: GlobalId) -> Self {
        Self { global, index: None, is_non_uniform: false }
    }

    pub(super) fn is_array(self) -> bool {
        self.index.is_none()
    }
}

impl Pointer {
    /// The same, where the descriptor may differ between the lanes of a subgroup.
    pub(crate) fn non_uniform(self) -> Self {
        let marked = |binding| Binding { is_non_uniform: true, ..binding };
        match self {
            Self::Descriptor(binding) => Self::Descriptor(marked(binding)),
            Self::SampledImage { image, sampler } => {
                Self::SampledImage { image: marked(image), sampler: marked(sampler) }
            }
            other => other,
        }
    }

    pub(crate) fn image(&self) -> Result<Binding> {
        match *self {
            Self::Descriptor(image) | Self::SampledImage { image, .. } => Ok(image),
            _ => Err(Error::invalid("an image is needed here")),
        }
    }

    pub(crate) fn sampler(&self) -> Result<Binding> {
        match *self {
            Self::Descriptor(sampler) | Self::SampledImage { sampler, .. } => Ok(sampler),
            _ => Err(Error::invalid("a sampler is needed here")),
        }
    }
}

impl<'a> Invocation<'a, '_> {
    fn descriptor(&self, binding: Binding) -> Result<(&'a Global, &'a Descriptor)> {
        match &self.cx.shader.globals[binding.global] {
            global @ Global { kind: GlobalKind::Descriptor(descriptor), .. } => {
                Ok((global, descriptor))
            }
            _ => Err(Error::invalid("a resource is needed here")),
        }
    }

    /// The variables in use that have the binding of this one, itself among them.
    fn aliases(
        &self,
        of: &'a Descriptor,
    ) -> impl Iterator<Item = (&'a Global, &'a Descriptor)> + Clone + use<'a> {
        self.cx.shader.globals.iter().filter_map(move |global| match &global.kind {
            GlobalKind::Descriptor(other)
                if (global.is_used || std::ptr::eq(other, of))
                    && (other.set, other.binding) == (of.set, of.binding)
                    && std::mem::discriminant(&other.kind) == std::mem::discriminant(&of.kind) =>
            {
                Some((global, other))
            }
            _ => None,
        })
    }

    /// Its registers. An array without a length has a count of `u32::MAX`.
    fn registers(&self, descriptor: &'a Descriptor) -> Result<info::Binding> {
        let (place, _) = self.cx.options.place(descriptor.set, descriptor.binding)?;
        let counts = self.aliases(descriptor).map(|(_, alias)| match alias.length {
            None => 1,
            Some(_) if place.count != 1 || self.cx.options.wgpu.is_some() => place.count,
            Some(0) => u32::MAX,
            Some(length) => length,
        });
        Ok(info::Binding::array(place.space, place.register, counts.max().unwrap_or(1)))
    }

    /// Loads the offset of a storage buffer that has a dynamic one.
    pub(super) fn dynamic_offset(&self, global: &Global) -> Result<Option<Expr>> {
        match &global.kind {
            GlobalKind::Descriptor(descriptor) if global.is_used => {
                let (_, offset) = self.cx.options.place(descriptor.set, descriptor.binding)?;
                offset.map(|offset| offset.load(self.f, descriptor.set)).transpose()
            }
            _ => Ok(None),
        }
    }

    /// One descriptor of an array. A buffer becomes a pointer to its contents.
    pub(super) fn descriptor_at(&self, array: Binding, index: Expr) -> Result<Pointer> {
        let (f, (_, descriptor)) = (self.f, self.descriptor(array)?);
        let index = match self.registers(descriptor)?.count {
            u32::MAX => f.convert(index, ScalarType::U32),
            count => clamped(f, index, count.saturating_sub(1)),
        };
        let binding = Binding { index: Some(index), ..array };
        let (DescriptorKind::UniformBuffer(contents) | DescriptorKind::StorageBuffer(contents)) =
            &descriptor.kind
        else {
            return Ok(Pointer::Descriptor(binding));
        };
        let (name, resource) = self.buffer(descriptor, contents);
        let is_writable = resource.class == info::ResourceClass::Uav;
        let (handle, start) = (self.handle(binding, name, resource)?, self.offsets[array.global]);
        let place = f.buffer_at(handle, contents, start.unwrap_or(uint(0)));
        let offset = start.map_or(0, |_| MAX_DYNAMIC_OFFSET);
        Ok(Pointer::Memory(place, Memory::Resource { offset, is_writable }))
    }

    /// Blocks that share a binding are one resource, which reflection shows as the largest.
    fn buffer(&self, descriptor: &'a Descriptor, contents: &'a DataType) -> (&'a str, Resource) {
        let aliases = self.aliases(descriptor);
        let typed = aliases.clone().filter_map(|(global, alias)| match &alias.kind {
            DescriptorKind::UniformBuffer(ty) | DescriptorKind::StorageBuffer(ty) => {
                Some((global.name.as_str(), ty))
            }
            _ => None,
        });
        let (name, contents) = typed.max_by_key(|(_, ty)| ty.size()).unwrap_or(("", contents));
        let resource = match descriptor.kind {
            DescriptorKind::UniformBuffer(_) => Resource::constant_buffer(contents.size()),
            _ if aliases.clone().all(|(_, alias)| alias.is_read_only) => {
                Resource::srv(ResourceKind::RawBuffer)
            }
            _ => Resource::uav(ResourceKind::RawBuffer).with_flags(self.coherence(descriptor)),
        };
        (name, resource.with_type(contents))
    }

    fn coherence(&self, descriptor: &'a Descriptor) -> ResourceFlags {
        match self.aliases(descriptor).any(|(_, alias)| alias.is_coherent) {
            true => ResourceFlags::GLOBALLY_COHERENT,
            false => ResourceFlags::empty(),
        }
    }

    fn handle(&self, binding: Binding, name: &str, mut resource: Resource) -> Result<Handle> {
        let (f, (_, descriptor)) = (self.f, self.descriptor(binding)?);
        let registers = self.registers(descriptor)?;
        let index = binding
            .index
            .ok_or_else(|| Error::invalid("an array of descriptors needs an index"))?;
        let is_non_uniform = binding.is_non_uniform && f.integer_value(index).is_none();
        if let Some(wgpu) = &self.cx.options.wgpu {
            resource = wgpu.slot(descriptor.set, descriptor.binding)?.fit(resource)?;
            if resource.class == info::ResourceClass::Sampler {
                let compares = resource.sampler_kind == SamplerKind::Comparison;
                let heap = wgpu.sampler_heap(descriptor.set, compares)?;
                let (samplers, indices) = heap.declare(f, descriptor.set, resource);
                let position = f.load(f.element(indices, f.add(index, uint(registers.register))));
                return Ok(f.handle_at(samplers, position, is_non_uniform));
            }
        }
        let resource = f.resource(resource.named(name).at(registers));
        Ok(match registers.count {
            1 => f.handle(resource),
            _ => f.handle_at(resource, index, is_non_uniform),
        })
    }

    /// The name of the first variable that is the same resource.
    fn shared_name(&self, descriptor: &'a Descriptor) -> &'a str {
        let mut same =
            self.aliases(descriptor).filter(|(_, alias)| match (&alias.kind, &descriptor.kind) {
                (DescriptorKind::Image(first), DescriptorKind::Image(second)) => first == second,
                _ => true,
            });
        same.next().map_or("", |(global, _)| &global.name)
    }

    pub(crate) fn image_type(&self, binding: Binding) -> Result<Image> {
        match self.descriptor(binding)?.1.kind {
            DescriptorKind::Image(image) => Ok(image),
            _ => Err(Error::invalid("an image is needed here")),
        }
    }

    pub(super) fn texture(&self, binding: Binding) -> Result<(Handle, Image)> {
        let (image, (_, descriptor)) = (self.image_type(binding)?, self.descriptor(binding)?);
        let kind = texture_kind(image)?;
        let view = match image.is_storage && !descriptor.is_read_only {
            true => Resource::uav(kind).with_flags(self.coherence(descriptor)),
            false => Resource::srv(kind),
        };
        if image.is_multisampled && view.class == info::ResourceClass::Uav {
            self.require(7, "a multisampled storage image");
        }
        let view = view.with_element(component_type(image), channels(image));
        Ok((self.handle(binding, self.shared_name(descriptor), view)?, image))
    }

    pub(super) fn sampler(&self, binding: Binding, compares: bool) -> Result<Handle> {
        let (_, descriptor) = self.descriptor(binding)?;
        let name = match descriptor.kind {
            DescriptorKind::Sampler => self.shared_name(descriptor).to_owned(),
            _ => format!("{}_sampler", self.shared_name(descriptor)),
        };
        let kind = if compares { SamplerKind::Comparison } else { SamplerKind::Default };
        self.handle(binding, &name, Resource::sampler(kind))
    }

    pub(super) fn acceleration_structure(&self, binding: Binding) -> Result<Handle> {
        let name = self.shared_name(self.descriptor(binding)?.1);
        self.handle(binding, name, Resource::srv(ResourceKind::AccelerationStructure))
    }
}

fn texture_kind(image: Image) -> Result<ResourceKind> {
    Ok(match (image.dim, image.is_array, image.is_multisampled) {
        (Dim::Dim1D, false, false) => ResourceKind::Texture1D,
        (Dim::Dim1D, true, false) => ResourceKind::Texture1DArray,
        (Dim::Dim2D | Dim::DimSubpassData, false, false) => ResourceKind::Texture2D,
        (Dim::Dim2D, true, false) => ResourceKind::Texture2DArray,
        (Dim::Dim2D | Dim::DimSubpassData, false, true) => ResourceKind::Texture2DMS,
        (Dim::Dim2D, true, true) => ResourceKind::Texture2DMSArray,
        (Dim::Dim3D, false, false) => ResourceKind::Texture3D,
        (Dim::DimCube, _, false) if image.is_storage => ResourceKind::Texture2DArray,
        (Dim::DimCube, false, false) => ResourceKind::TextureCube,
        (Dim::DimCube, true, false) => ResourceKind::TextureCubeArray,
        (Dim::DimBuffer, false, false) => ResourceKind::TypedBuffer,
        (dim, ..) => return Err(unsupported(format_args!("an image of the shape {dim:?}"))),
    })
}

fn component_type(image: Image) -> ComponentType {
    use ImageFormat as F;
    match (image.scalar, image.format) {
        (ScalarType::I16 | ScalarType::I32, _) => ComponentType::I32,
        (ScalarType::U16 | ScalarType::U32, _) => ComponentType::U32,
        (ScalarType::I64, _) => ComponentType::I64,
        (ScalarType::U64, _) => ComponentType::U64,
        _ if !image.is_storage => ComponentType::F32,
        (_, F::R8 | F::Rg8 | F::Rgba8 | F::R16 | F::Rg16 | F::Rgba16 | F::Rgb10A2) => {
            ComponentType::UNormF32
        }
        (
            _,
            F::R8Snorm | F::Rg8Snorm | F::Rgba8Snorm | F::R16Snorm | F::Rg16Snorm | F::Rgba16Snorm,
        ) => ComponentType::SNormF32,
        _ => ComponentType::F32,
    }
}

/// An image of one channel is declared so, since loading more from a UAV is an optional feature.
pub(super) fn channels(image: Image) -> u32 {
    use ImageFormat as F;
    let has_one = matches!(
        image.format,
        F::R8
            | F::R8Snorm
            | F::R8i
            | F::R8ui
            | F::R16
            | F::R16Snorm
            | F::R16i
            | F::R16ui
            | F::R16f
            | F::R32i
            | F::R32ui
            | F::R32f
    );
    if has_one && image.is_storage || image.scalar.size() == 8 { 1 } else { 4 }
}
