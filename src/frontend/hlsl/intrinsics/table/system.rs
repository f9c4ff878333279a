//! The functions that reach other threads, memory, or a stage's inputs and outputs.

use super::Extent::{Each, Single, Vector};
use super::Lowering::{Effect, Operation, Refused, Value};
use super::formal::*;
use super::{Lowering, Methods, Row, row};
use crate::builder::high::{QuadDirection, WaveOp};
use crate::builder::{Atomic, Barrier, Op};
use crate::frontend::hlsl::intrinsics::lower::tessellation::{self, Combine};
use crate::frontend::hlsl::intrinsics::lower::{memory, stages};
use crate::frontend::hlsl::tree::Passing;
use crate::frontend::hlsl::types::ObjectKind;
use crate::frontend::hlsl::types::Scalar::*;

/// Calls a method of the builder with some constants, and then the arguments at these positions.
macro_rules! builder {
    ($method:ident($($constant:expr),* ; $($position:literal),*)) => {
        Value(|site| Ok(site.f.$method($($constant,)* $(site.data($position)?),*)))
    };
}

const UNSIGNED: Formal = Scalars::OnlyUnsigned.shared(Each);

#[rustfmt::skip]
pub(super) const WAVES: &[Row] = &[
    row("QuadAll", &[BOOL], BOOL, builder!(quad_all(; 0))),
    row("QuadAny", &[BOOL], BOOL, builder!(quad_any(; 0))),
    row("QuadReadAcrossDiagonal", &[NUMBERS], NUMBERS,
        builder!(quad_read_across(QuadDirection::Diagonal; 0))),
    row("QuadReadAcrossX", &[NUMBERS], NUMBERS, builder!(quad_read_across(QuadDirection::X; 0))),
    row("QuadReadAcrossY", &[NUMBERS], NUMBERS, builder!(quad_read_across(QuadDirection::Y; 0))),
    row("QuadReadLaneAt", &[NUMBERS, UINT], NUMBERS, builder!(quad_read_lane(; 0, 1))),
    row("WaveActiveAllEqual", &[ANY], each(Bool), builder!(wave_all_equal(; 0))),
    row("WaveActiveAllTrue", &[BOOL], BOOL, Operation(Op::WaveAllTrue)),
    row("WaveActiveAnyTrue", &[BOOL], BOOL, Operation(Op::WaveAnyTrue)),
    row("WaveActiveBallot", &[BOOL], UINT4, Operation(Op::WaveActiveBallot)),
    row("WaveActiveBitAnd", &[UNSIGNED], UNSIGNED, builder!(wave_reduce(WaveOp::And; 0))),
    row("WaveActiveBitOr", &[UNSIGNED], UNSIGNED, builder!(wave_reduce(WaveOp::Or; 0))),
    row("WaveActiveBitXor", &[UNSIGNED], UNSIGNED, builder!(wave_reduce(WaveOp::Xor; 0))),
    row("WaveActiveCountBits", &[BOOL], UINT, Operation(Op::WaveAllBitCount)),
    row("WaveActiveMax", &[NUMBERS], NUMBERS, builder!(wave_reduce(WaveOp::Max; 0))),
    row("WaveActiveMin", &[NUMBERS], NUMBERS, builder!(wave_reduce(WaveOp::Min; 0))),
    row("WaveActiveProduct", &[NUMBERS], NUMBERS, builder!(wave_reduce(WaveOp::Product; 0))),
    row("WaveActiveSum", &[NUMBERS], NUMBERS, builder!(wave_reduce(WaveOp::Sum; 0))),
    row("WaveGetLaneCount", &[], UINT, Operation(Op::WaveGetLaneCount)),
    row("WaveGetLaneIndex", &[], UINT, Operation(Op::WaveGetLaneIndex)),
    row("WaveIsFirstLane", &[], BOOL, Operation(Op::WaveIsFirstLane)),
    row("WaveMatch", &[NUMBERS], UINT4, builder!(wave_match(; 0))),
    row("WaveMultiPrefixBitAnd", &[INTEGERS, UINT4], INTEGERS,
        builder!(wave_multi_prefix(WaveOp::And; 0, 1))),
    row("WaveMultiPrefixBitOr", &[INTEGERS, UINT4], INTEGERS,
        builder!(wave_multi_prefix(WaveOp::Or; 0, 1))),
    row("WaveMultiPrefixBitXor", &[INTEGERS, UINT4], INTEGERS,
        builder!(wave_multi_prefix(WaveOp::Xor; 0, 1))),
    row("WaveMultiPrefixCountBits", &[BOOL, UINT4], UINT, Operation(Op::WaveMultiPrefixBitCount)),
    row("WaveMultiPrefixProduct", &[NUMBERS, UINT4], NUMBERS,
        builder!(wave_multi_prefix(WaveOp::Product; 0, 1))),
    row("WaveMultiPrefixSum", &[NUMBERS, UINT4], NUMBERS,
        builder!(wave_multi_prefix(WaveOp::Sum; 0, 1))),
    row("WavePrefixCountBits", &[BOOL], UINT, Operation(Op::WavePrefixBitCount)),
    row("WavePrefixProduct", &[NUMBERS], NUMBERS, builder!(wave_prefix(WaveOp::Product; 0))),
    row("WavePrefixSum", &[NUMBERS], NUMBERS, builder!(wave_prefix(WaveOp::Sum; 0))),
    row("WaveReadLaneAt", &[ANY, UINT], ANY, builder!(wave_read_lane(; 0, 1))),
    row("WaveReadLaneFirst", &[ANY], ANY, builder!(wave_read_first(; 0))),
];

// The lowerings of atomics serve a raw buffer's methods too.
pub(super) const ADD: Lowering = Effect(|site| memory::update(site, Atomic::Add));
pub(super) const AND: Lowering = Effect(|site| memory::update(site, Atomic::And));
pub(super) const OR: Lowering = Effect(|site| memory::update(site, Atomic::Or));
pub(super) const XOR: Lowering = Effect(|site| memory::update(site, Atomic::Xor));
pub(super) const MIN: Lowering = Effect(|site| memory::update(site, Atomic::Min));
pub(super) const MAX: Lowering = Effect(|site| memory::update(site, Atomic::Max));
pub(super) const EXCHANGE: Lowering = Effect(|site| memory::update(site, Atomic::Exchange));
pub(super) const COMPARE: Lowering = Effect(memory::compare_exchange);

pub(super) const UINT_64: Formal = single(U64);
pub(super) const INTEGER_32: Formal = Scalars::Integers32.own(Single);
pub(super) const INTEGER_64: Formal = Scalars::Integers64.own(Single);
const TARGET_32: Formal = Scalars::OnlyIntegers32.own(Single).passed(Passing::Reference);
const TARGET_64: Formal = Scalars::OnlyIntegers64.own(Single).passed(Passing::Reference);
const FLOAT_TARGET: Formal = Scalars::OnlyFloat.own(Single).passed(Passing::Reference);
const UPDATE_32: &[Formal] = &[TARGET_32, UINT, INTEGER_32.out().optional()];
const UPDATE_64: &[Formal] = &[TARGET_64, UINT_64, INTEGER_64.out().optional()];
const BOUND_32: &[Formal] = &[TARGET_32, INTEGER_32, INTEGER_32.out().optional()];
const BOUND_64: &[Formal] = &[TARGET_64, INTEGER_64, INTEGER_64.out().optional()];

const UAV: Formal = Formal::object(Objects::Uav);
const RECORDS: Formal = Formal::object(Objects::NodeRecords);

macro_rules! barrier {
    ($name:literal, $($flag:ident)|+) => {
        row($name, &[], VOID, Effect(|site| {
            site.f.barrier($(Barrier::$flag)|+);
            Ok(())
        }))
    };
}

#[rustfmt::skip]
pub(super) const SYNCHRONIZATION: &[Row] = &[
    barrier!("AllMemoryBarrier", DEVICE_UAVS | GROUP_SHARED),
    barrier!("AllMemoryBarrierWithGroupSync", DEVICE_UAVS | GROUP_SHARED | SYNC_GROUP),
    row("Barrier", &[UINT; 2], VOID,
        Effect(|site| memory::barrier(site, Op::BarrierByMemoryType))),
    row("Barrier", &[UAV, UINT], VOID,
        Effect(|site| memory::barrier(site, Op::BarrierByMemoryHandle))),
    row("Barrier", &[RECORDS, UINT], VOID,
        Effect(|site| memory::barrier(site, Op::BarrierByNodeRecordHandle))),
    row("CheckAccessFullyMapped", &[Scalars::OnlyUnsigned.own(Single)], BOOL,
        Value(memory::is_mapped)),
    barrier!("DeviceMemoryBarrier", DEVICE_UAVS),
    barrier!("DeviceMemoryBarrierWithGroupSync", DEVICE_UAVS | SYNC_GROUP),
    barrier!("GroupMemoryBarrier", GROUP_SHARED),
    barrier!("GroupMemoryBarrierWithGroupSync", GROUP_SHARED | SYNC_GROUP),
    row("InterlockedAdd", UPDATE_32, VOID, ADD),
    row("InterlockedAdd", UPDATE_64, VOID, ADD),
    row("InterlockedAnd", UPDATE_32, VOID, AND),
    row("InterlockedAnd", UPDATE_64, VOID, AND),
    row("InterlockedCompareExchange", &[TARGET_32, UINT, UINT, INTEGER_32.out()], VOID, COMPARE),
    row("InterlockedCompareExchange", &[TARGET_64, UINT_64, UINT_64, INTEGER_64.out()], VOID,
        COMPARE),
    row("InterlockedCompareExchangeFloatBitwise", &[FLOAT_TARGET, FLOAT, FLOAT, FLOAT.out()], VOID,
        COMPARE),
    row("InterlockedCompareStore", &[TARGET_32, UINT, UINT], VOID, COMPARE),
    row("InterlockedCompareStore", &[TARGET_64, UINT_64, UINT_64], VOID, COMPARE),
    row("InterlockedCompareStoreFloatBitwise", &[FLOAT_TARGET, FLOAT, FLOAT], VOID, COMPARE),
    row("InterlockedExchange", &[TARGET_32, UINT, INTEGER_32.out()], VOID, EXCHANGE),
    row("InterlockedExchange", &[TARGET_64, INTEGER_64, INTEGER_64.out()], VOID, EXCHANGE),
    row("InterlockedExchange", &[FLOAT_TARGET, FLOAT, FLOAT.out()], VOID, EXCHANGE),
    row("InterlockedMax", BOUND_32, VOID, MAX),
    row("InterlockedMax", BOUND_64, VOID, MAX),
    row("InterlockedMin", BOUND_32, VOID, MIN),
    row("InterlockedMin", BOUND_64, VOID, MIN),
    row("InterlockedOr", UPDATE_32, VOID, OR),
    row("InterlockedOr", UPDATE_64, VOID, OR),
    row("InterlockedXor", UPDATE_32, VOID, XOR),
    row("InterlockedXor", UPDATE_64, VOID, XOR),
    row("NonUniformResourceIndex", &[ANY], ANY, Value(memory::non_uniform)),
];

const FLOAT1: Formal = vector(F32, 1);
const TRIANGLE: &[Formal] = &[FLOAT3, FLOAT1, FLOAT3.out(), FLOAT1.out(), FLOAT1.out()];
const QUAD: &[Formal] = &[FLOAT4, FLOAT1, FLOAT4.out(), FLOAT2.out(), FLOAT2.out()];
const QUAD_2D: &[Formal] = &[FLOAT4, FLOAT2, FLOAT4.out(), FLOAT2.out(), FLOAT2.out()];
const AVERAGE: Lowering = Effect(|site| tessellation::patch(site, Combine::Average));
const LEAST: Lowering = Effect(|site| tessellation::patch(site, Combine::Least));
const GREATEST: Lowering = Effect(|site| tessellation::patch(site, Combine::Greatest));

#[rustfmt::skip]
pub(super) const STAGES: &[Row] = &[
    row("clip", &[each(F32)], VOID, Effect(stages::clip)),
    row("DispatchMesh", &[UINT, UINT, UINT, STRUCT.passed(Passing::Reference)], VOID,
        Effect(stages::dispatch_mesh)),
    row("EvaluateAttributeAtSample", &[NUMBERS, UINT], NUMBERS,
        Value(|site| stages::evaluate(site, Op::EvalSampleIndex))),
    row("EvaluateAttributeCentroid", &[NUMBERS], NUMBERS,
        Value(|site| stages::evaluate(site, Op::EvalCentroid))),
    row("EvaluateAttributeSnapped", &[NUMBERS, vector(I32, 2)], NUMBERS,
        Value(|site| stages::evaluate(site, Op::EvalSnapped))),
    row("GetAttributeAtVertex", &[NUMBERS, UINT], NUMBERS,
        Value(|site| stages::evaluate(site, Op::AttributeAtVertex))),
    row("GetRenderTargetSampleCount", &[], UINT, Operation(Op::RenderTargetGetSampleCount)),
    row("GetRenderTargetSamplePosition", &[INT], FLOAT2,
        Operation(Op::RenderTargetGetSamplePosition)),
    row("IsHelperLane", &[], BOOL, builder!(is_helper_lane(;))),
    row("Process2DQuadTessFactorsAvg", QUAD_2D, VOID, AVERAGE),
    row("Process2DQuadTessFactorsMax", QUAD_2D, VOID, GREATEST),
    row("Process2DQuadTessFactorsMin", QUAD_2D, VOID, LEAST),
    row("ProcessIsolineTessFactors", &[FLOAT1, FLOAT1, FLOAT1.out(), FLOAT1.out()], VOID,
        Effect(tessellation::isoline)),
    row("ProcessQuadTessFactorsAvg", QUAD, VOID, AVERAGE),
    row("ProcessQuadTessFactorsMax", QUAD, VOID, GREATEST),
    row("ProcessQuadTessFactorsMin", QUAD, VOID, LEAST),
    row("ProcessTriTessFactorsAvg", TRIANGLE, VOID, AVERAGE),
    row("ProcessTriTessFactorsMax", TRIANGLE, VOID, GREATEST),
    row("ProcessTriTessFactorsMin", TRIANGLE, VOID, LEAST),
    row("SetMeshOutputCounts", &[UINT; 2], VOID, Operation(Op::SetMeshOutputCounts)),
];

pub(super) const METHODS: &[Methods] = &[Methods {
    is_receiver: |kind| matches!(kind, ObjectKind::Stream(_)),
    rows: &[
        row("Append", &[ELEMENT], VOID, Effect(stages::append)),
        row("RestartStrip", &[], VOID, Operation(Op::CutStream)),
    ],
}];

/// One of Direct3D 9's samples. A function that is never called may hold one.
const fn old_sample(name: &'static str) -> Row {
    const PLACE: Formal = Scalars::Floats.own(Vector(Length::M));
    const FORMALS: &[Formal] = &[SAMPLER, PLACE, PLACE.optional(), PLACE];
    row(name, FORMALS, FLOAT4, Refused("call a texture's method, as in `map.Sample(sampler, uv)`"))
}

#[rustfmt::skip]
pub(super) const REFUSED: &[Row] = &[
    row("abort", &[], VOID, Refused("write a flag to a UAV, and return")),
    row("printf", &[Formal::new(Kind::String), Formal::new(Kind::Rest).optional()], VOID,
        Refused("write the values to a UAV, and print them on the CPU")),
    row("source_mark", &[], VOID, Refused("remove the call")),
    old_sample("tex1D"), old_sample("tex1Dbias"), old_sample("tex1Dgrad"),
    old_sample("tex1Dlod"), old_sample("tex1Dproj"),
    old_sample("tex2D"), old_sample("tex2Dbias"), old_sample("tex2Dgrad"),
    old_sample("tex2Dlod"), old_sample("tex2Dproj"),
    old_sample("tex3D"), old_sample("tex3Dbias"), old_sample("tex3Dgrad"),
    old_sample("tex3Dlod"), old_sample("tex3Dproj"),
    old_sample("texCUBE"), old_sample("texCUBEbias"), old_sample("texCUBEgrad"),
    old_sample("texCUBElod"), old_sample("texCUBEproj"),
];
