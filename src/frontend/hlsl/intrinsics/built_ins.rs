//! The constants, typedefs and structs that every source can use.

use crate::Span;
use crate::frontend::hlsl::tree::{Annotations, Modifiers};
use crate::frontend::hlsl::types::{Field, Record, Scalar, Type, TypeId, Types};
use crate::support::symbol::Interner;

pub(super) const RAY_DESC: &str = "RayDesc";

/// Each has `float` vectors of these names and lengths.
const STRUCTS: [(&str, &[(&str, u32)]); 2] = [
    (RAY_DESC, &[("Origin", 3), ("TMin", 1), ("Direction", 3), ("TMax", 1)]),
    ("BuiltInTriangleIntersectionAttributes", &[("barycentrics", 2)]),
];

/// Other names of `uint`.
const TYPEDEFS: [&str; 6] = [
    "RAY_FLAG",
    "RAYQUERY_FLAG",
    "COMMITTED_STATUS",
    "CANDIDATE_TYPE",
    "MEMORY_TYPE_FLAG",
    "BARRIER_SEMANTIC_FLAG",
];

/// All are `uint`s. The misspelt names are Microsoft's.
const CONSTANTS: &[(&str, u32)] = &[
    ("RAY_FLAG_NONE", 0),
    ("RAY_FLAG_FORCE_OPAQUE", 0x1),
    ("RAY_FLAG_FORCE_NON_OPAQUE", 0x2),
    ("RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH", 0x4),
    ("RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", 0x8),
    ("RAY_FLAG_CULL_BACK_FACING_TRIANGLES", 0x10),
    ("RAY_FLAG_CULL_FRONT_FACING_TRIANGLES", 0x20),
    ("RAY_FLAG_CULL_OPAQUE", 0x40),
    ("RAY_FLAG_CULL_NON_OPAQUE", 0x80),
    ("RAY_FLAG_SKIP_TRIANGLES", 0x100),
    ("RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200),
    ("RAY_FLAG_FORCE_OMM_2_STATE", 0x400),
    ("RAYQUERY_FLAG_NONE", 0),
    ("RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS", 0x1),
    ("COMMITTED_NOTHING", 0),
    ("COMMITTED_TRIANGLE_HIT", 1),
    ("COMMITTED_PROCEDURAL_PRIMITIVE_HIT", 2),
    ("CANDIDATE_NON_OPAQUE_TRIANGLE", 0),
    ("CANDIDATE_PROCEDURAL_PRIMITIVE", 1),
    ("HIT_KIND_NONE", 0),
    ("HIT_KIND_TRIANGLE_FRONT_FACE", 0xFE),
    ("HIT_KIND_TRIANGLE_BACK_FACE", 0xFF),
    ("STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", 0x1),
    ("STATE_OBJECT_FLAGS_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS", 0x2),
    ("STATE_OBJECT_FLAG_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", 0x1),
    ("STATE_OBJECT_FLAG_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS", 0x2),
    ("STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS", 0x4),
    ("RAYTRACING_PIPELINE_FLAG_NONE", 0),
    ("RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES", 0x100),
    ("RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200),
    ("RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS", 0x400),
    ("SAMPLER_FEEDBACK_MIN_MIP", 0),
    ("SAMPLER_FEEDBACK_MIP_REGION_USED", 1),
    ("UAV_MEMORY", 0x1),
    ("GROUP_SHARED_MEMORY", 0x2),
    ("NODE_INPUT_MEMORY", 0x4),
    ("NODE_OUTPUT_MEMORY", 0x8),
    ("ALL_MEMORY", 0xF),
    ("GROUP_SYNC", 0x1),
    ("GROUP_SCOPE", 0x2),
    ("DEVICE_SCOPE", 0x4),
    ("REORDER_SCOPE", 0x8),
];

pub(crate) fn constant(name: &str) -> Option<(Scalar, i64)> {
    CONSTANTS.iter().find(|row| row.0 == name).map(|&(_, value)| (Scalar::U32, value.into()))
}

pub(crate) fn is_built_in_type_name(name: &str) -> bool {
    TYPEDEFS.contains(&name) || STRUCTS.iter().any(|row| row.0 == name)
}

/// The built-in struct or typedef of this name. A struct is defined when it is first asked for.
pub(crate) fn built_in_record(
    name: &str,
    types: &mut Types,
    names: &mut Interner,
) -> Option<TypeId> {
    if TYPEDEFS.contains(&name) {
        return Some(types.uint);
    }
    let &(_, members) = STRUCTS.iter().find(|row| row.0 == name)?;
    let is_wanted = |record: &Record| record.is_built_in && record.name == name;
    let known = types.records.iter().find_map(|(id, record)| is_wanted(record).then_some(id));
    if let Some(known) = known {
        return Some(types.intern(Type::Record(known)));
    }
    let field = |(slot, &(name, length))| Field {
        name: names.intern(name),
        span: Span::NONE,
        ty: types.vector(Scalar::F32, length),
        slot,
        bits: None,
        modifiers: Modifiers::empty(),
        annotations: Annotations::default(),
    };
    let fields: Vec<_> = (0..).zip(members).map(field).collect();
    let slots = fields.iter().map(|field| field.ty).collect();
    let record =
        Record { name: name.into(), fields, slots, is_built_in: true, ..Record::default() };
    let record = types.records.push(record);
    Some(types.complete(record, names))
}
