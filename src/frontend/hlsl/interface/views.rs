//! HLSL's resource types, as the builder describes them.

use super::layout::Layouts;
use crate::frontend::hlsl::tree::Program;
use crate::frontend::hlsl::types::{Access, Coherence, Norm, Numeric, Object, ObjectKind, Scalar};
use crate::info::{
    ComponentType, FeedbackKind, Packing, Resource, ResourceFlags, ResourceKind, SamplerKind,
};
use crate::{Error, Result};

/// A resource of this type, without a name or a binding.
pub(crate) fn view(program: &Program, object: Object) -> Result<Resource> {
    let (kind, access) = match object.kind {
        ObjectKind::View(kind, access) => (kind, access),
        ObjectKind::Sampler => return Ok(Resource::sampler(SamplerKind::Default)),
        ObjectKind::ComparisonSampler => return Ok(Resource::sampler(SamplerKind::Comparison)),
        other => return Err(Error::invalid(format!("a {} is no resource", other.name()))),
    };
    let mut view = match access {
        Access::Read => read_only(kind),
        _ => Resource::uav(kind).with_flags(flags(access, object.coherence)),
    };
    if kind.is_multisampled() {
        view.sample_count = object.numbers[0];
    }
    if kind.is_feedback() && object.numbers[0] != 0 {
        view.feedback_kind = FeedbackKind::MipRegionUsed;
    }
    let Some(element) = object.element else { return Ok(view) };
    let laid_out = |packing| Layouts::new(program, packing).of(element);
    Ok(match kind {
        ResourceKind::StructuredBuffer => view.with_type(laid_out(Packing::Structured)?),
        ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer => {
            view.is_one_variable = true;
            view.with_type(laid_out(Packing::ConstantBuffer)?)
        }
        _ => match program.types.numeric(element) {
            Some(texel) => view.with_element(component_type(texel), texel.shape.count()),
            None => return Err(Error::invalid("a texel must be a scalar or a vector")),
        },
    })
}

pub(super) fn read_only(kind: ResourceKind) -> Resource {
    match kind {
        ResourceKind::ConstantBuffer => Resource::constant_buffer(0),
        _ => Resource::srv(kind),
    }
}

fn flags(access: Access, coherence: Coherence) -> ResourceFlags {
    let mut flags = match coherence {
        Coherence::Group => ResourceFlags::empty(),
        Coherence::Reorder => ResourceFlags::REORDER_COHERENT,
        Coherence::Global => ResourceFlags::GLOBALLY_COHERENT,
    };
    flags.set(ResourceFlags::RASTERIZER_ORDERED, access == Access::RasterizerOrdered);
    flags
}

pub(super) fn component_type(numeric: Numeric) -> ComponentType {
    use {ComponentType as C, Scalar as S};
    let normalized = |plain, signed, unsigned| match numeric.norm {
        None => plain,
        Some(Norm::Signed) => signed,
        Some(Norm::Unsigned) => unsigned,
    };
    match numeric.scalar {
        S::Bool => C::Bool,
        S::MinI12 | S::MinI16 | S::I16 => C::I16,
        S::MinU16 | S::U16 => C::U16,
        S::LiteralInt | S::I32 => C::I32,
        S::U32 | S::PackedI8 | S::PackedU8 => C::U32,
        S::I64 => C::I64,
        S::U64 => C::U64,
        S::MinF10 | S::MinF16 | S::F16 => normalized(C::F16, C::SNormF16, C::UNormF16),
        S::LiteralFloat | S::Half | S::F32 => normalized(C::F32, C::SNormF32, C::UNormF32),
        S::F64 => normalized(C::F64, C::SNormF64, C::UNormF64),
    }
}
