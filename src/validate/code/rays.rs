//! Ray queries and hit objects. DXC checks nothing more of the other ray-tracing operations.

use super::call::Call;
use super::handles::Handles;
use crate::info::ResourceKind;
use crate::ir::Value;
use crate::ir::ops::{DxOp, Operand};
use crate::validate::Rule;

/// Passes over any other operation.
pub(super) fn check(call: &Call<'_>, handles: &Handles<'_>) {
    use DxOp as O;
    let op = call.dx.op;
    if op < O::AllocateRayQuery {
        return;
    }
    if call.dx.operand(Operand::HitObject).is_some() && op != O::HitObject_Attributes {
        call.fault_if(
            !call.gives(Operand::HitObject),
            Rule::InstrUndefHitObject,
            "the hit object is undef",
        );
    }
    match op {
        O::AllocateRayQuery => call.fault_if(
            !matches!(call.dx.operand(Operand::ConstantRayFlags), Some(Value::Constant(_))),
            Rule::DeclAllocateRayQueryFlagsAreConst,
            "the ray flags are not a constant",
        ),
        O::AllocateRayQuery2 => check_query_flags(call),
        O::MaybeReorderThread => check_coherence_hint(call),
        O::HitObject_TraceRay => {
            let view = handles.view(call, Operand::Handle);
            let is_scene = view.kind == Some(ResourceKind::AccelerationStructure);
            call.fault_if(
                !is_scene,
                Rule::InstrResourceKindForTraceRay,
                format_args!("it traces a ray through {view}"),
            );
            call.require_defined_from(1);
        }
        O::HitObject_MakeMiss => call.fault_if(
            !call.gives(Operand::RayFlags) || !call.gives(Operand::MissShader),
            Rule::InstrNoReadingUninitialized,
            "the ray flags or the miss shader's index are undef",
        ),
        O::HitObject_FromRayQuery
        | O::HitObject_FromRayQueryWithAttrs
        | O::RayQuery_CandidateClusterID
        | O::RayQuery_CommittedClusterID
        | O::RayQuery_CandidateTriangleObjectPosition
        | O::RayQuery_CommittedTriangleObjectPosition => call.require_defined_from(0),
        O::HitObject_Invoke | O::HitObject_SetShaderTableIndex => call.require_defined_from(1),
        O::HitObject_LoadLocalRootTableConstant => {
            call.require_defined_from(1);
            if let Some(offset) =
                call.dx.integer(Operand::ByteOffset).filter(|offset| offset % 4 != 0)
            {
                call.fault(
                    Rule::InstrParamMultiple,
                    format_args!("the offset {offset} is not a multiple of 4"),
                );
            }
        }
        O::HitObject_WorldRayOrigin
        | O::HitObject_WorldRayDirection
        | O::HitObject_ObjectRayOrigin
        | O::HitObject_ObjectRayDirection => check_index(call, Operand::Component, 3),
        O::HitObject_ObjectToWorld3x4 | O::HitObject_WorldToObject3x4 => {
            check_index(call, Operand::Row, 3);
            check_index(call, Operand::Column, 4);
        }
        _ => {}
    }
}

fn check_index(call: &Call<'_>, operand: Operand, count: u64) {
    call.constant(operand);
    call.check_range(operand, 0..count);
}

fn check_query_flags(call: &Call<'_>) {
    const FORCE_TWO_STATE_MICROMAPS: u64 = 0x400;
    const ALLOW_MICROMAPS: u64 = 1;
    match (call.dx.integer(Operand::ConstantRayFlags), call.dx.integer(Operand::RayQueryFlags)) {
        (Some(ray), Some(query)) => call.fault_if(
            ray & FORCE_TWO_STATE_MICROMAPS != 0 && query & ALLOW_MICROMAPS == 0,
            Rule::DeclAllowOpacityMicromapsExpectedGivenForceOMM2State,
            "the ray flags force two-state opacity micromaps, and the query's flags allow none",
        ),
        _ => call.fault(
            Rule::DeclAllocateRayQuery2FlagsAreConst,
            "the ray flags or the query's flags are not constants",
        ),
    }
}

fn check_coherence_hint(call: &Call<'_>) {
    let uses_hint = call.dx.integer(Operand::HintBits).is_some_and(|bits| bits != 0);
    call.fault_if(
        !call.gives(Operand::HintBits) || (uses_hint && !call.gives(Operand::Hint)),
        Rule::InstrMayReorderThreadUndefCoherenceHintParam,
        "the coherence hint, or the number of its bits, is undef",
    );
}
