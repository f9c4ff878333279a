//! A module's resources in Direct3D's terms.

use crate::ModuleInfo;
use crate::dxil::reflect::resource::{BoundResource, Dimension, InputFlags, InputType, ReturnType};
use crate::info::{
    ComponentType, Resource, ResourceClass, ResourceFlags, ResourceKind, SamplerKind,
};

/// One for each of the module's resources, in their order.
pub(super) fn all(info: &ModuleInfo) -> Vec<BoundResource> {
    let mut next_ids = [0; ResourceClass::PART_ORDER.len()];
    let numbered = info.resources.iter().map(|resource| {
        let next_id = &mut next_ids[resource.class as usize];
        *next_id += 1;
        bound(resource, *next_id - 1)
    });
    numbered.collect()
}

fn bound(resource: &Resource, id: u32) -> BoundResource {
    let input_type = input_type(resource);
    BoundResource {
        name: resource.name.clone(),
        input_type,
        space: resource.binding.space,
        register: resource.binding.register,
        count: BoundResource::reported_count(input_type, resource.binding.count),
        id,
        dimension: dimension(resource.kind).into(),
        return_type: return_type(resource).into(),
        samples: samples(resource),
        flags: flags(resource),
    }
}

fn input_type(resource: &Resource) -> InputType {
    use ResourceKind as Kind;
    let is_uav = resource.class == ResourceClass::Uav;
    match resource.kind {
        Kind::ConstantBuffer => InputType::ConstantBuffer,
        Kind::TextureBuffer => InputType::TextureBuffer,
        Kind::Sampler => InputType::Sampler,
        Kind::AccelerationStructure => InputType::AccelerationStructure,
        Kind::FeedbackTexture2D | Kind::FeedbackTexture2DArray => InputType::FeedbackTexture,
        Kind::RawBuffer if is_uav => InputType::RwByteAddress,
        Kind::RawBuffer => InputType::ByteAddress,
        Kind::StructuredBuffer if resource.flags.contains(ResourceFlags::COUNTER) => {
            InputType::RwStructuredWithCounter
        }
        Kind::StructuredBuffer if is_uav => InputType::RwStructured,
        Kind::StructuredBuffer => InputType::Structured,
        _ if is_uav => InputType::RwTyped,
        _ => InputType::Texture,
    }
}

fn dimension(kind: ResourceKind) -> Dimension {
    use ResourceKind as Kind;
    match kind {
        Kind::TypedBuffer | Kind::RawBuffer | Kind::StructuredBuffer => Dimension::Buffer,
        Kind::Texture1D => Dimension::Texture1D,
        Kind::Texture1DArray => Dimension::Texture1DArray,
        Kind::Texture2D | Kind::FeedbackTexture2D => Dimension::Texture2D,
        Kind::Texture2DArray | Kind::FeedbackTexture2DArray => Dimension::Texture2DArray,
        Kind::Texture2DMS => Dimension::Texture2DMS,
        Kind::Texture2DMSArray => Dimension::Texture2DMSArray,
        Kind::Texture3D => Dimension::Texture3D,
        Kind::TextureCube => Dimension::TextureCube,
        Kind::TextureCubeArray => Dimension::TextureCubeArray,
        Kind::ConstantBuffer
        | Kind::TextureBuffer
        | Kind::Sampler
        | Kind::AccelerationStructure => Dimension::Unknown,
    }
}

fn is_view(resource: &Resource) -> bool {
    use ResourceKind::{ConstantBuffer, Sampler, TextureBuffer};
    !matches!(resource.kind, ConstantBuffer | TextureBuffer | Sampler)
}

fn return_type(resource: &Resource) -> ReturnType {
    use ComponentType as C;
    match resource.component_type {
        _ if !is_view(resource) => ReturnType::None,
        Some(C::F64) => ReturnType::Double,
        Some(C::F16 | C::F32) => ReturnType::Float,
        Some(C::UNormF16 | C::UNormF32 | C::UNormF64) => ReturnType::UNorm,
        Some(C::SNormF16 | C::SNormF32 | C::SNormF64) => ReturnType::SNorm,
        Some(C::I16 | C::I32 | C::I64) => ReturnType::SInt,
        Some(C::U16 | C::U32 | C::U64 | C::PackedI8 | C::PackedU8) => ReturnType::UInt,
        Some(C::Bool) | None => ReturnType::Mixed,
    }
}

fn samples(resource: &Resource) -> u32 {
    match resource.kind {
        ResourceKind::StructuredBuffer => resource.size_bytes,
        kind if kind.is_multisampled() => resource.sample_count,
        kind if kind == ResourceKind::RawBuffer || !is_view(resource) => 0,
        _ => BoundResource::NOT_MULTISAMPLED,
    }
}

fn flags(resource: &Resource) -> InputFlags {
    match resource.kind {
        ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer => InputFlags::USER_PACKED,
        ResourceKind::Sampler if resource.sampler_kind == SamplerKind::Comparison => {
            InputFlags::COMPARISON_SAMPLER
        }
        _ => InputFlags::for_components(resource.components),
    }
}
