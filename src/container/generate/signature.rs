//! ISG1, OSG1 and PSG1 from an entry's signatures.

use crate::container::parts::{
    MinPrecision, Pool, RegisterType, Signature, SignatureRow, SystemValue,
};
use crate::info::{
    Behavior, ComponentMask, ComponentType, Entry, Interpretation, SemanticKind, ShaderFlags,
    SignatureElement, SignatureKind, TessellatorDomain, ValidatorVersion,
};
use crate::support::wire::pad_to_word;
use crate::{ModuleInfo, Result};

pub(super) fn signature<'a>(
    info: &ModuleInfo,
    entry: &'a Entry,
    kind: SignatureKind,
) -> Result<Signature<'a>> {
    let (validator, point, elements) = (info.validator(), entry.point(kind), entry.signature(kind));
    let room = elements.iter().map(|element| element.semantic.len() + 1).sum::<usize>();
    let mut names = Pool { table: Vec::with_capacity(room.next_multiple_of(4)), ..Pool::default() };
    let mut rows = Vec::with_capacity(elements.len());
    for element in elements {
        let semantic = element.stored_name(point);
        let kind = point.effective(element.kind);
        let is_shared =
            validator.has(Behavior::AlignedSignatures) || kind != SemanticKind::Arbitrary;
        // Even an element that gets no row has its name stored.
        let name =
            if is_shared { names.shared_name(semantic) } else { names.append_name(semantic) }?;
        if point.interpret(element.kind) == Some(Interpretation::NotInSignature) {
            continue;
        }
        for (row, &index) in (0..).zip(&element.indices) {
            let row = SignatureRow {
                semantic: semantic.into(),
                index,
                system_value: system_value(kind, entry.tessellator_domain(), row).into(),
                component_type: register_type(element.component_type, validator).into(),
                register: element.location.map(|at| at.register.wrapping_add(row)),
                mask: element.register_mask(),
                read_write_mask: read_write_mask(element, point.is_read(), validator),
                stream: element.stream,
                min_precision: min_precision(element.component_type, info.flags).into(),
                padding: 0,
            };
            rows.push((name, row));
        }
    }
    if validator.has(Behavior::AlignedSignatures) {
        pad_to_word(&mut names.table);
    }
    // DXC's sort is unstable, so with ties among more than 16 rows its order may differ.
    rows.sort_by_key(|(name, row)| (row.stream, row.register.unwrap_or(u32::MAX), *name));
    names.offsets = rows.iter().map(|(name, _)| *name).collect();
    Ok(Signature { rows: rows.into_iter().map(|(_, row)| row).collect(), kept_names: Some(names) })
}

fn read_write_mask(
    element: &SignatureElement,
    is_read: bool,
    validator: ValidatorVersion,
) -> ComponentMask {
    let used = element.usage.shifted(element.start_column());
    match (validator.has(Behavior::UsageMasks), is_read) {
        (true, true) => used,
        (true, false) => used.complement(),
        (false, true) => ComponentMask::empty(),
        // The whole byte is inverted, not only the four components.
        (false, false) => ComponentMask::from_bits_retain(!element.register_mask().bits()),
    }
}

pub(super) fn register_type(component: ComponentType, validator: ValidatorVersion) -> RegisterType {
    match component {
        ComponentType::Bool if validator.has(Behavior::TypedBooleans) => RegisterType::U32,
        ComponentType::U32 | ComponentType::PackedI8 | ComponentType::PackedU8 => RegisterType::U32,
        ComponentType::I32 => RegisterType::I32,
        ComponentType::F32 => RegisterType::F32,
        ComponentType::U16 => RegisterType::U16,
        ComponentType::I16 => RegisterType::I16,
        ComponentType::F16 => RegisterType::F16,
        ComponentType::U64 => RegisterType::U64,
        ComponentType::I64 => RegisterType::I64,
        ComponentType::F64 => RegisterType::F64,
        _ => RegisterType::Unknown,
    }
}

fn min_precision(component: ComponentType, flags: ShaderFlags) -> MinPrecision {
    match component {
        _ if flags.contains(ShaderFlags::NATIVE_LOW_PRECISION) => MinPrecision::Default,
        ComponentType::F16 => MinPrecision::F16,
        ComponentType::I16 => MinPrecision::I16,
        ComponentType::U16 => MinPrecision::U16,
        _ => MinPrecision::Default,
    }
}

pub(crate) fn system_value(
    kind: SemanticKind,
    domain: Option<TessellatorDomain>,
    row: u32,
) -> SystemValue {
    use TessellatorDomain::{Isoline, Quad, Triangle};
    use {SemanticKind as Kind, SystemValue as Value};
    match (kind, domain) {
        (Kind::TessFactor, Some(Isoline)) if row == 0 => Value::LineDensityTessFactor,
        (Kind::TessFactor, Some(Isoline)) => Value::LineDetailTessFactor,
        (Kind::TessFactor, Some(Triangle)) => Value::TriangleEdgeTessFactor,
        (Kind::TessFactor, Some(Quad)) => Value::QuadEdgeTessFactor,
        (Kind::InsideTessFactor, Some(Triangle)) => Value::TriangleInsideTessFactor,
        (Kind::InsideTessFactor, Some(Quad)) => Value::QuadInsideTessFactor,
        (Kind::VertexId, _) => Value::VertexId,
        (Kind::InstanceId, _) => Value::InstanceId,
        (Kind::Position, _) => Value::Position,
        (Kind::RenderTargetArrayIndex, _) => Value::RenderTargetArrayIndex,
        (Kind::ViewportArrayIndex, _) => Value::ViewportArrayIndex,
        (Kind::ClipDistance, _) => Value::ClipDistance,
        (Kind::CullDistance, _) => Value::CullDistance,
        (Kind::PrimitiveId, _) => Value::PrimitiveId,
        (Kind::SampleIndex, _) => Value::SampleIndex,
        (Kind::IsFrontFace, _) => Value::IsFrontFace,
        (Kind::Coverage, _) => Value::Coverage,
        (Kind::InnerCoverage, _) => Value::InnerCoverage,
        (Kind::Target, _) => Value::Target,
        (Kind::Depth, _) => Value::Depth,
        (Kind::DepthLessEqual, _) => Value::DepthLessEqual,
        (Kind::DepthGreaterEqual, _) => Value::DepthGreaterEqual,
        (Kind::StencilRef, _) => Value::StencilRef,
        (Kind::Barycentrics, _) => Value::Barycentrics,
        (Kind::ShadingRate, _) => Value::ShadingRate,
        (Kind::CullPrimitive, _) => Value::CullPrimitive,
        _ => Value::None,
    }
}
