//! The stages and the shader model that each `dx.op` operation needs in a library.
//!
//! Operations that the linker rewrites for older targets, such as raw-buffer access and handle
//! creation, need no more than 6.0 here.

use super::Needs;
use super::barrier::Barrier;
use crate::info::{Rule, ShaderModel, StageMask, ValidatorVersion, stages};
use crate::ir::{DxOp, FunctionId, Module, Type, Value};

const ANY: StageMask = StageMask::all();
const QUADS: StageMask = stages![LIBRARY PIXEL COMPUTE MESH AMPLIFICATION NODE];
const HITS: StageMask = stages![LIBRARY INTERSECTION ANY_HIT CLOSEST_HIT];
const RAYS: StageMask = HITS.union(StageMask::MISS);
const TRACING: StageMask = stages![LIBRARY RAY_GENERATION CLOSEST_HIT MISS];

/// Runs of operations under the minor version of the shader model that brought them.
macro_rules! operations {
    (@last $first:ident) => { DxOp::$first };
    (@last $first:ident $last:ident) => { DxOp::$last };
    ($($minor:literal => { $($($first:ident $(..= $last:ident)?),+ => $stages:expr;)+ })+) => {
        &[$($($((DxOp::$first, operations!(@last $first $($last)?), $minor, $stages),)+)+)+]
    };
}

pub(crate) const OPERATIONS: &[(DxOp, DxOp, u32, StageMask)] = operations! {
    0 => {
        Sample..=SampleBias, SampleCmp, CalculateLOD, DerivCoarseX..=DerivFineY,
            QuadReadLaneAt..=QuadOp, QuadVote => QUADS;
        RenderTargetGetSamplePosition..=RenderTargetGetSampleCount, Discard,
            EvalSnapped..=InnerCoverage => StageMask::PIXEL;
        ThreadId..=FlattenedThreadIdInGroup => StageMask::GROUPED;
        EmitStream..=GSInstanceID => StageMask::GEOMETRY;
        LoadOutputControlPoint..=LoadPatchConstant => stages![HULL DOMAIN];
        DomainLocation => StageMask::DOMAIN;
        StorePatchConstant..=OutputControlPointID => StageMask::HULL;
        PrimitiveID => stages![HULL DOMAIN GEOMETRY];
    }
    1 => {
        AttributeAtVertex => StageMask::PIXEL;
        ViewID => stages![VERTEX HULL DOMAIN GEOMETRY PIXEL MESH];
    }
    3 => {
        InstanceID..=HitKind, ObjectRayOrigin..=WorldToObject, PrimitiveIndex => HITS;
        RayFlags, WorldRayOrigin..=WorldRayDirection, RayTMin..=RayTCurrent => RAYS;
        DispatchRaysIndex..=DispatchRaysDimensions => StageMask::RAY.union(StageMask::LIBRARY);
        IgnoreHit..=AcceptHitAndEndSearch => StageMask::ANY_HIT;
        TraceRay => TRACING;
        ReportHit => stages![LIBRARY INTERSECTION];
        CallShader => TRACING.union(StageMask::CALLABLE);
    }
    4 => {
        Dot2AddHalf..=Dot4AddU8Packed => ANY;
    }
    5 => {
        SetMeshOutputCounts..=StorePrimitiveOutput => StageMask::MESH;
        DispatchMesh => StageMask::AMPLIFICATION;
        WriteSamplerFeedback..=WriteSamplerFeedbackBias => stages![LIBRARY PIXEL];
        GeometryIndex => HITS;
        WaveMatch..=WaveMultiPrefixBitCount,
            WriteSamplerFeedbackLevel..=RayQuery_CommittedInstanceContributionToHitGroupIndex => ANY;
    }
    6 => {
        CreateHandleFromHeap..=IsHelperLane => ANY;
    }
    7 => {
        TextureGatherRaw..=TextureStoreSample => ANY;
    }
    8 => {
        AllocateNodeOutputRecords..=FinishedCrossGroupSharing,
            BarrierByNodeRecordHandle..=GetRemainingRecursionLevels => StageMask::NODE;
        BarrierByMemoryHandle, SampleCmpGrad => ANY;
        SampleCmpBias => QUADS;
        StartVertexLocation..=StartInstanceLocation => StageMask::VERTEX;
    }
    9 => {
        AllocateRayQuery2, RawBufferVectorLoad..=RawBufferVectorStore => ANY;
        MaybeReorderThread => stages![LIBRARY RAY_GENERATION];
        HitObject_TraceRay..=HitObject_Attributes => TRACING;
    }
    10 => {
        GetGroupWaveIndex..=GetGroupWaveCount => StageMask::GROUPED;
        ClusterID, TriangleObjectPosition => stages![LIBRARY ANY_HIT CLOSEST_HIT];
        HitObject_ClusterID, HitObject_TriangleObjectPosition => TRACING;
        LinAlgMatrixMultiplyAccumulate..=LinAlgCopyConvertMatrix,
            LinAlgMatrixLoadFromMemory..=LinAlgMatrixStoreToMemory,
            LinAlgMatrixMultiply..=LinAlgMatrixAccumulate,
            LinAlgMatrixAccumulateToMemory => StageMask::COMPUTE;
        ExperimentalNop..=IsDebuggerPresent => ANY;
    }
};

/// The stages and shader model that a function's own operations need.
pub(super) fn needs(module: &Module, function: FunctionId, validator: ValidatorVersion) -> Needs {
    let calls = module.body(function).filter_map(|it| module.dx_op_call(it));
    calls.fold(Needs::NOTHING, |all, (op, arguments)| {
        all.and(of_call(module, op, arguments, validator))
    })
}

fn of_call(module: &Module, op: DxOp, arguments: &[Value], validator: ValidatorVersion) -> Needs {
    // The first run that holds it counts, so exceptions stand before the wider runs.
    let run = OPERATIONS.iter().find(|run| (run.0..=run.1).contains(&op));
    let mut needs = run.map_or(Needs::NOTHING, |&(.., minor, stages)| Needs {
        model: ShaderModel::new(6, minor),
        stages,
        ..Needs::NOTHING
    });
    if takes_derivatives(op) && !validator.has(Rule::FlagsFollowCalls) && op != DxOp::SampleCmpBias
    {
        needs.stages -= stages![COMPUTE MESH AMPLIFICATION];
    }
    if !validator.has(Rule::MeshStages) {
        return if is_wave(op) { Needs { stages: ANY, ..needs } } else { needs };
    }
    if let Some(barrier) = Barrier::of(module, op, arguments) {
        return needs.and(barrier.needs());
    }
    let is_wide =
        |&value: &Value| module.type_of(value).is_some_and(|ty| module[ty] == Type::Integer(64));
    let needs_6_6 = match op {
        DxOp::AtomicBinOp | DxOp::AtomicCompareExchange => arguments.last().is_some_and(is_wide),
        DxOp::AnnotateHandle | DxOp::CreateHandleFromBinding => {
            validator.has(Rule::Atomic64Resources) && !validator.has(Rule::TranslatableHandles)
        }
        _ => false,
    };
    if needs_6_6 { Needs { model: ShaderModel::new(6, 6), ..needs } } else { needs }
}

pub(super) fn takes_derivatives(op: DxOp) -> bool {
    use DxOp::{
        CalculateLOD, DerivCoarseX, DerivFineY, Sample, SampleBias, SampleCmp, SampleCmpBias,
    };
    matches!(op, Sample | SampleBias | SampleCmp | SampleCmpBias | CalculateLOD)
        || (DerivCoarseX..=DerivFineY).contains(&op)
}

pub(super) fn is_wave(op: DxOp) -> bool {
    let runs = [
        DxOp::WaveIsFirstLane..=DxOp::QuadOp,
        DxOp::WaveAllBitCount..=DxOp::WavePrefixBitCount,
        DxOp::WaveMatch..=DxOp::WaveMultiPrefixBitCount,
        DxOp::QuadVote..=DxOp::QuadVote,
        DxOp::GetGroupWaveIndex..=DxOp::GetGroupWaveCount,
    ];
    runs.iter().any(|run| run.contains(&op))
}
