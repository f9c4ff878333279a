//! Ray tracing: the pipeline's functions, ray queries and hit objects.

use super::Length::Fixed;
use super::Lowering::{Effect, Operation, Transposed};
use super::formal::*;
use super::{Methods, Row, row};
use crate::builder::Op;
use crate::frontend::hlsl::intrinsics::lower::stages;
use crate::frontend::hlsl::tree::Passing;
use crate::frontend::hlsl::types::{ObjectKind, Scalar};

const UINT3: Formal = vector(Scalar::U32, 3);
const FLOAT3X4: Formal = Scalars::Just(Scalar::F32).own(Extent::Matrix(Fixed(3), Fixed(4)));
const FLOAT4X3: Formal = Scalars::Just(Scalar::F32).own(Extent::Matrix(Fixed(4), Fixed(3)));
/// Its members are in the order of the operations' operands.
const RAY: Formal = Formal::new(Kind::Ray);
const PAYLOAD: Formal = STRUCT.passed(Passing::InOut);
const SCENE: Formal = Formal::object(Objects::Scene);
const QUERY: Formal = Formal::object(Objects::RayQuery);
const HIT: Formal = Formal::object(Objects::HitObject);
const NEW_HIT: Formal = Formal::new(Kind::New(ObjectKind::HitObject));
const TRACE: &[Formal] = &[SCENE, UINT, UINT, UINT, UINT, UINT, RAY, PAYLOAD];

#[rustfmt::skip]
pub(super) const FUNCTIONS: &[Row] = &[
    row("AcceptHitAndEndSearch", &[], VOID, Operation(Op::AcceptHitAndEndSearch)),
    row("CallShader", &[UINT, PAYLOAD], VOID, Operation(Op::CallShader)),
    row("DispatchRaysDimensions", &[], UINT3, Operation(Op::DispatchRaysDimensions)),
    row("DispatchRaysIndex", &[], UINT3, Operation(Op::DispatchRaysIndex)),
    row("GeometryIndex", &[], UINT, Operation(Op::GeometryIndex)),
    row("HitKind", &[], UINT, Operation(Op::HitKind)),
    row("InstanceID", &[], UINT, Operation(Op::InstanceID)),
    row("InstanceIndex", &[], UINT, Operation(Op::InstanceIndex)),
    row("PrimitiveIndex", &[], UINT, Operation(Op::PrimitiveIndex)),
    row("RayFlags", &[], UINT, Operation(Op::RayFlags)),
    row("IgnoreHit", &[], VOID, Operation(Op::IgnoreHit)),
    row("ObjectRayDirection", &[], FLOAT3, Operation(Op::ObjectRayDirection)),
    row("ObjectRayOrigin", &[], FLOAT3, Operation(Op::ObjectRayOrigin)),
    row("WorldRayDirection", &[], FLOAT3, Operation(Op::WorldRayDirection)),
    row("WorldRayOrigin", &[], FLOAT3, Operation(Op::WorldRayOrigin)),
    row("ObjectToWorld", &[], FLOAT3X4, Operation(Op::ObjectToWorld)),
    row("ObjectToWorld3x4", &[], FLOAT3X4, Operation(Op::ObjectToWorld)),
    row("ObjectToWorld4x3", &[], FLOAT4X3, Transposed(Op::ObjectToWorld)),
    row("WorldToObject", &[], FLOAT3X4, Operation(Op::WorldToObject)),
    row("WorldToObject3x4", &[], FLOAT3X4, Operation(Op::WorldToObject)),
    row("WorldToObject4x3", &[], FLOAT4X3, Transposed(Op::WorldToObject)),
    row("RayTCurrent", &[], FLOAT, Operation(Op::RayTCurrent)),
    row("RayTMin", &[], FLOAT, Operation(Op::RayTMin)),
    row("ReportHit", &[FLOAT, UINT, STRUCT], BOOL, Operation(Op::ReportHit)),
    row("TraceRay", TRACE, VOID, Operation(Op::TraceRay)),
];

pub(super) const DX_FUNCTIONS: &[Row] = &[
    row("MaybeReorderThread", &[HIT, UINT.optional(), UINT], VOID, Effect(stages::reorder)),
    row("MaybeReorderThread", &[UINT; 2], VOID, Effect(stages::reorder)),
];

#[rustfmt::skip]
pub(super) const HIT_OBJECT_FUNCTIONS: &[Row] = &[
    row("FromRayQuery", &[QUERY], NEW_HIT, Operation(Op::HitObject_FromRayQuery)),
    row("FromRayQuery", &[QUERY, UINT, STRUCT], NEW_HIT,
        Operation(Op::HitObject_FromRayQueryWithAttrs)),
    row("Invoke", &[HIT, PAYLOAD], VOID, Operation(Op::HitObject_Invoke)),
    row("MakeMiss", &[UINT, UINT, RAY], NEW_HIT, Operation(Op::HitObject_MakeMiss)),
    row("MakeNop", &[], NEW_HIT, Operation(Op::HitObject_MakeNop)),
    row("TraceRay", TRACE, NEW_HIT, Operation(Op::HitObject_TraceRay)),
];

#[rustfmt::skip]
pub(super) const METHODS: &[Methods] = &[
    Methods { is_receiver: |kind| kind == ObjectKind::RayQuery, rows: &[
        row("TraceRayInline", &[SCENE, UINT, UINT, RAY], VOID,
            Operation(Op::RayQuery_TraceRayInline)),
        row("CommitProceduralPrimitiveHit", &[FLOAT], VOID,
            Operation(Op::RayQuery_CommitProceduralPrimitiveHit)),
        row("Proceed", &[], BOOL, Operation(Op::RayQuery_Proceed)),
        row("CandidateProceduralPrimitiveNonOpaque", &[], BOOL,
            Operation(Op::RayQuery_CandidateProceduralPrimitiveNonOpaque)),
        row("Abort", &[], VOID, Operation(Op::RayQuery_Abort)),
        row("CommitNonOpaqueTriangleHit", &[], VOID,
            Operation(Op::RayQuery_CommitNonOpaqueTriangleHit)),
        row("CommittedStatus", &[], UINT, Operation(Op::RayQuery_CommittedStatus)),
        row("CandidateType", &[], UINT, Operation(Op::RayQuery_CandidateType)),
        row("RayFlags", &[], UINT, Operation(Op::RayQuery_RayFlags)),
        row("RayTMin", &[], FLOAT, Operation(Op::RayQuery_RayTMin)),
        row("CandidateTriangleRayT", &[], FLOAT, Operation(Op::RayQuery_CandidateTriangleRayT)),
        row("CommittedRayT", &[], FLOAT, Operation(Op::RayQuery_CommittedRayT)),
        row("WorldRayOrigin", &[], FLOAT3, Operation(Op::RayQuery_WorldRayOrigin)),
        row("WorldRayDirection", &[], FLOAT3, Operation(Op::RayQuery_WorldRayDirection)),
        row("CandidateGeometryIndex", &[], UINT, Operation(Op::RayQuery_CandidateGeometryIndex)),
        row("CandidateInstanceContributionToHitGroupIndex", &[], UINT,
            Operation(Op::RayQuery_CandidateInstanceContributionToHitGroupIndex)),
        row("CandidateInstanceID", &[], UINT, Operation(Op::RayQuery_CandidateInstanceID)),
        row("CandidateInstanceIndex", &[], UINT, Operation(Op::RayQuery_CandidateInstanceIndex)),
        row("CandidatePrimitiveIndex", &[], UINT, Operation(Op::RayQuery_CandidatePrimitiveIndex)),
        row("CandidateObjectRayDirection", &[], FLOAT3,
            Operation(Op::RayQuery_CandidateObjectRayDirection)),
        row("CandidateObjectRayOrigin", &[], FLOAT3,
            Operation(Op::RayQuery_CandidateObjectRayOrigin)),
        row("CandidateTriangleBarycentrics", &[], FLOAT2,
            Operation(Op::RayQuery_CandidateTriangleBarycentrics)),
        row("CandidateTriangleFrontFace", &[], BOOL,
            Operation(Op::RayQuery_CandidateTriangleFrontFace)),
        row("CandidateObjectToWorld3x4", &[], FLOAT3X4,
            Operation(Op::RayQuery_CandidateObjectToWorld3x4)),
        row("CandidateObjectToWorld4x3", &[], FLOAT4X3,
            Transposed(Op::RayQuery_CandidateObjectToWorld3x4)),
        row("CandidateWorldToObject3x4", &[], FLOAT3X4,
            Operation(Op::RayQuery_CandidateWorldToObject3x4)),
        row("CandidateWorldToObject4x3", &[], FLOAT4X3,
            Transposed(Op::RayQuery_CandidateWorldToObject3x4)),
        row("CommittedGeometryIndex", &[], UINT, Operation(Op::RayQuery_CommittedGeometryIndex)),
        row("CommittedInstanceContributionToHitGroupIndex", &[], UINT,
            Operation(Op::RayQuery_CommittedInstanceContributionToHitGroupIndex)),
        row("CommittedInstanceID", &[], UINT, Operation(Op::RayQuery_CommittedInstanceID)),
        row("CommittedInstanceIndex", &[], UINT, Operation(Op::RayQuery_CommittedInstanceIndex)),
        row("CommittedPrimitiveIndex", &[], UINT, Operation(Op::RayQuery_CommittedPrimitiveIndex)),
        row("CommittedObjectRayDirection", &[], FLOAT3,
            Operation(Op::RayQuery_CommittedObjectRayDirection)),
        row("CommittedObjectRayOrigin", &[], FLOAT3,
            Operation(Op::RayQuery_CommittedObjectRayOrigin)),
        row("CommittedTriangleBarycentrics", &[], FLOAT2,
            Operation(Op::RayQuery_CommittedTriangleBarycentrics)),
        row("CommittedTriangleFrontFace", &[], BOOL,
            Operation(Op::RayQuery_CommittedTriangleFrontFace)),
        row("CommittedObjectToWorld3x4", &[], FLOAT3X4,
            Operation(Op::RayQuery_CommittedObjectToWorld3x4)),
        row("CommittedObjectToWorld4x3", &[], FLOAT4X3,
            Transposed(Op::RayQuery_CommittedObjectToWorld3x4)),
        row("CommittedWorldToObject3x4", &[], FLOAT3X4,
            Operation(Op::RayQuery_CommittedWorldToObject3x4)),
        row("CommittedWorldToObject4x3", &[], FLOAT4X3,
            Transposed(Op::RayQuery_CommittedWorldToObject3x4)),
    ] },
    Methods { is_receiver: |kind| kind == ObjectKind::HitObject, rows: &[
        row("IsHit", &[], BOOL, Operation(Op::HitObject_IsHit)),
        row("IsMiss", &[], BOOL, Operation(Op::HitObject_IsMiss)),
        row("IsNop", &[], BOOL, Operation(Op::HitObject_IsNop)),
        row("GetGeometryIndex", &[], UINT, Operation(Op::HitObject_GeometryIndex)),
        row("GetHitKind", &[], UINT, Operation(Op::HitObject_HitKind)),
        row("GetInstanceID", &[], UINT, Operation(Op::HitObject_InstanceID)),
        row("GetInstanceIndex", &[], UINT, Operation(Op::HitObject_InstanceIndex)),
        row("GetPrimitiveIndex", &[], UINT, Operation(Op::HitObject_PrimitiveIndex)),
        row("GetRayFlags", &[], UINT, Operation(Op::HitObject_RayFlags)),
        row("GetShaderTableIndex", &[], UINT, Operation(Op::HitObject_ShaderTableIndex)),
        row("GetRayTCurrent", &[], FLOAT, Operation(Op::HitObject_RayTCurrent)),
        row("GetRayTMin", &[], FLOAT, Operation(Op::HitObject_RayTMin)),
        row("GetObjectRayDirection", &[], FLOAT3, Operation(Op::HitObject_ObjectRayDirection)),
        row("GetObjectRayOrigin", &[], FLOAT3, Operation(Op::HitObject_ObjectRayOrigin)),
        row("GetWorldRayDirection", &[], FLOAT3, Operation(Op::HitObject_WorldRayDirection)),
        row("GetWorldRayOrigin", &[], FLOAT3, Operation(Op::HitObject_WorldRayOrigin)),
        row("GetObjectToWorld3x4", &[], FLOAT3X4, Operation(Op::HitObject_ObjectToWorld3x4)),
        row("GetObjectToWorld4x3", &[], FLOAT4X3, Transposed(Op::HitObject_ObjectToWorld3x4)),
        row("GetWorldToObject3x4", &[], FLOAT3X4, Operation(Op::HitObject_WorldToObject3x4)),
        row("GetWorldToObject4x3", &[], FLOAT4X3, Transposed(Op::HitObject_WorldToObject3x4)),
        row("GetAttributes", &[STRUCT.out()], VOID, Operation(Op::HitObject_Attributes)),
        row("LoadLocalRootTableConstant", &[UINT], UINT,
            Operation(Op::HitObject_LoadLocalRootTableConstant)),
        row("SetShaderTableIndex", &[UINT], VOID, Effect(stages::set_shader_table_index)),
    ] },
];
