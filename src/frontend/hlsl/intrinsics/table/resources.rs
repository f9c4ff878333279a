//! The methods of textures and buffers.

use super::Extent::{Single, Vector};
use super::Lowering::{Effect, Location, Operation, Value};
use super::formal::*;
use super::system::{
    ADD, AND, COMPARE, EXCHANGE, INTEGER_32, INTEGER_64, MAX, MIN, OR, UINT_64, XOR,
};
use super::{Lowering, Methods, row};
use crate::builder::Op;
use crate::frontend::hlsl::intrinsics::lower::{buffers, textures};
use crate::frontend::hlsl::types::Scalar::{self, F32, I32, U32};
use crate::frontend::hlsl::types::{Access, ObjectKind};
use crate::info::ResourceKind as K;

/// Whether an object is a view of one of these kinds, with this access.
macro_rules! views {
    ($kind:pat, $access:pat) => {
        |object| matches!(object, ObjectKind::View($kind, $access))
    };
}

const fn sized(scalar: Scalar, length: Length) -> Formal {
    Scalars::Just(scalar).own(Vector(length))
}

const COMPARER: Formal = Formal::object(Objects::ComparisonSampler);
const PAIRED: Formal = Formal::new(Kind::PairedTexture);
const UV: Formal = sized(F32, Length::Coordinates);
const DIRECTION: Formal = sized(F32, Length::Directions);
const TEXEL: Formal = sized(I32, Length::CoordinatesAndLevel);
const REFERENCE: Formal = FLOAT.with_role(Role::Reference);
const BIAS: Formal = FLOAT.with_role(Role::Bias);
const LEVEL: Formal = FLOAT.with_role(Role::Level);
const GRADIENT: Formal = DIRECTION.with_role(Role::Gradient);
const CORNER: Formal = sized(I32, Length::Offsets).with_role(Role::Offset);
const OFFSET: Formal = CORNER.optional();
const CLAMP: Formal = FLOAT.with_role(Role::Clamp).optional();
const COUNT: Formal = Scalars::OnlyUnsigned.own(Single).out();
const STATUS: Formal = COUNT.with_role(Role::Status).optional();
const SIZES: Formal = UINT.out().with_role(Role::Size);
const GATHERED: Formal = Formal::new(Kind::Gathered);
const TEMPLATED: Formal = Formal::new(Kind::Templated);
const UINT2: Formal = vector(U32, 2);
const UINT3: Formal = vector(U32, 3);

const SAMPLE: Lowering = Value(textures::sample);
const FEEDBACK: Lowering = Effect(textures::write_feedback);
const DIMENSIONS: Lowering = Effect(textures::dimensions);
const RED: Lowering = Value(|site| textures::gather(site, 0));
const GREEN: Lowering = Value(|site| textures::gather(site, 1));
const BLUE: Lowering = Value(|site| textures::gather(site, 2));
const ALPHA: Lowering = Value(|site| textures::gather(site, 3));
const RAW_LOAD: Lowering = Location(buffers::load_raw);
const RAW_STORE: Lowering = Effect(buffers::store_raw);

const GATHER: &[Formal] = &[SAMPLER, UV, OFFSET, STATUS];
const GATHER_CORNERS: &[Formal] = &[SAMPLER, UV, CORNER, CORNER, CORNER, CORNER, STATUS];
const COMPARED: &[Formal] = &[COMPARER, UV, REFERENCE, OFFSET, STATUS];
const COMPARED_CORNERS: &[Formal] =
    &[COMPARER, UV, REFERENCE, CORNER, CORNER, CORNER, CORNER, STATUS];

const UPDATE_32: &[Formal] = &[UINT, UINT, UINT.out().optional()];
const UPDATE_64: &[Formal] = &[UINT, UINT_64, INTEGER_64.out().optional()];
const BOUND_32: &[Formal] = &[UINT, INTEGER_32, UINT.out().optional()];
const BOUND_64: &[Formal] = &[UINT, INTEGER_64, INTEGER_64.out().optional()];

fn has_levels(object: ObjectKind) -> bool {
    Geometry::of(Some(object)).has_levels
}

/// Whether it is a texture with one sample whose texels can be addressed.
fn has_texels(object: ObjectKind) -> bool {
    matches!(
        object,
        ObjectKind::View(
            K::Texture1D | K::Texture1DArray | K::Texture2D | K::Texture2DArray | K::Texture3D,
            _
        )
    )
}

#[rustfmt::skip]
pub(super) const METHODS: &[Methods] = &[
    Methods { is_receiver: has_levels, rows: &[
        row("Sample", &[SAMPLER, UV, OFFSET, CLAMP, STATUS], ELEMENT, SAMPLE),
        row("SampleLevel", &[SAMPLER, UV, LEVEL, OFFSET, STATUS], ELEMENT, SAMPLE),
        row("SampleBias", &[SAMPLER, UV, BIAS, OFFSET, CLAMP, STATUS], ELEMENT, SAMPLE),
        row("SampleGrad", &[SAMPLER, UV, GRADIENT, GRADIENT, OFFSET, CLAMP, STATUS], ELEMENT,
            SAMPLE),
        row("GetDimensions", &[SIZES], VOID, DIMENSIONS),
        row("GetDimensions", &[UINT.with_role(Role::Level), SIZES, UINT.out()], VOID, DIMENSIONS),
        row("CalculateLevelOfDetail", &[ANY_SAMPLER, DIRECTION], FLOAT,
            Value(|site| textures::level_of_detail(site, true))),
        row("CalculateLevelOfDetailUnclamped", &[ANY_SAMPLER, DIRECTION], FLOAT,
            Value(|site| textures::level_of_detail(site, false))),
    ] },
    Methods { is_receiver: |object| {
        has_levels(object) && !matches!(object, ObjectKind::View(K::Texture3D, _))
    }, rows: &[
        row("SampleCmp", &[COMPARER, UV, REFERENCE, OFFSET, CLAMP, STATUS], FLOAT, SAMPLE),
        row("SampleCmpBias", &[COMPARER, UV, REFERENCE, BIAS, OFFSET, CLAMP, STATUS], FLOAT,
            SAMPLE),
        row("SampleCmpGrad", &[COMPARER, UV, REFERENCE, GRADIENT, GRADIENT, OFFSET, CLAMP, STATUS],
            FLOAT, SAMPLE),
        row("SampleCmpLevel", &[COMPARER, UV, REFERENCE, LEVEL, OFFSET, STATUS], FLOAT, SAMPLE),
        row("SampleCmpLevelZero", COMPARED, FLOAT, Value(textures::sample_at_level_zero)),
    ] },
    Methods { is_receiver: views!(
        K::Texture2D | K::Texture2DArray | K::TextureCube | K::TextureCubeArray, Access::Read
    ), rows: &[
        row("Gather", GATHER, GATHERED, RED),
        row("GatherRed", GATHER, GATHERED, RED),
        row("GatherRed", GATHER_CORNERS, GATHERED, RED),
        row("GatherGreen", GATHER, GATHERED, GREEN),
        row("GatherGreen", GATHER_CORNERS, GATHERED, GREEN),
        row("GatherBlue", GATHER, GATHERED, BLUE),
        row("GatherBlue", GATHER_CORNERS, GATHERED, BLUE),
        row("GatherAlpha", GATHER, GATHERED, ALPHA),
        row("GatherAlpha", GATHER_CORNERS, GATHERED, ALPHA),
        row("GatherCmp", COMPARED, GATHERED, RED),
        row("GatherCmpRed", COMPARED, GATHERED, RED),
        row("GatherCmpRed", COMPARED_CORNERS, GATHERED, RED),
        row("GatherCmpGreen", COMPARED, GATHERED, GREEN),
        row("GatherCmpGreen", COMPARED_CORNERS, GATHERED, GREEN),
        row("GatherCmpBlue", COMPARED, GATHERED, BLUE),
        row("GatherCmpBlue", COMPARED_CORNERS, GATHERED, BLUE),
        row("GatherCmpAlpha", COMPARED, GATHERED, ALPHA),
        row("GatherCmpAlpha", COMPARED_CORNERS, GATHERED, ALPHA),
    ] },
    Methods { is_receiver: views!(K::Texture2D | K::Texture2DArray, Access::Read), rows: &[
        row("GatherRaw", GATHER, GATHERED, Value(textures::gather_raw)),
    ] },
    Methods { is_receiver: has_texels, rows: &[
        row("Load", &[TEXEL, OFFSET, STATUS], ELEMENT, Value(textures::load)),
    ] },
    Methods { is_receiver: |object| has_texels(object) && !has_levels(object), rows: &[
        row("GetDimensions", &[SIZES], VOID, DIMENSIONS),
    ] },
    Methods { is_receiver: views!(K::Texture2DMS | K::Texture2DMSArray, _), rows: &[
        row("Load", &[TEXEL, INT.with_role(Role::Sample), OFFSET, STATUS], ELEMENT,
            Value(textures::load)),
        row("GetDimensions", &[SIZES, UINT.out()], VOID, DIMENSIONS),
        row("GetSamplePosition", &[INT], FLOAT2, Operation(Op::Texture2DMSGetSamplePosition)),
    ] },
    Methods { is_receiver: views!(K::FeedbackTexture2D | K::FeedbackTexture2DArray, _), rows: &[
        row("WriteSamplerFeedback", &[PAIRED, SAMPLER, UV, CLAMP], VOID, FEEDBACK),
        row("WriteSamplerFeedbackBias", &[PAIRED, SAMPLER, UV, BIAS, CLAMP], VOID, FEEDBACK),
        row("WriteSamplerFeedbackGrad", &[PAIRED, SAMPLER, UV, GRADIENT, GRADIENT, CLAMP], VOID,
            FEEDBACK),
        row("WriteSamplerFeedbackLevel", &[PAIRED, SAMPLER, UV, LEVEL], VOID, FEEDBACK),
    ] },
    Methods { is_receiver: views!(K::TypedBuffer, Access::Read), rows: &[
        row("Load", &[TEXEL, STATUS], ELEMENT, Value(textures::load)),
    ] },
    Methods { is_receiver: views!(K::TypedBuffer, Access::ReadWrite | Access::RasterizerOrdered),
        rows: &[row("Load", &[INT, STATUS], ELEMENT, Value(textures::load))],
    },
    Methods { is_receiver: views!(K::TypedBuffer | K::RawBuffer, _), rows: &[
        row("GetDimensions", &[COUNT.with_role(Role::Size)], VOID, DIMENSIONS),
    ] },
    Methods { is_receiver: views!(K::RawBuffer, _), rows: &[
        row("Load", &[UINT, STATUS], TEMPLATED, RAW_LOAD),
        row("Load2", &[UINT, STATUS], UINT2, RAW_LOAD),
        row("Load3", &[UINT, STATUS], UINT3, RAW_LOAD),
        row("Load4", &[UINT, STATUS], UINT4, RAW_LOAD),
    ] },
    Methods { is_receiver: views!(K::RawBuffer, Access::ReadWrite | Access::RasterizerOrdered),
        rows: &[
        row("Store", &[UINT, TEMPLATED], VOID, RAW_STORE),
        row("Store2", &[UINT, UINT2], VOID, RAW_STORE),
        row("Store3", &[UINT, UINT3], VOID, RAW_STORE),
        row("Store4", &[UINT, UINT4], VOID, RAW_STORE),
        row("InterlockedAdd", UPDATE_32, VOID, ADD),
        row("InterlockedAdd64", UPDATE_64, VOID, ADD),
        row("InterlockedAnd", UPDATE_32, VOID, AND),
        row("InterlockedAnd64", UPDATE_64, VOID, AND),
        row("InterlockedCompareExchange", &[UINT, UINT, UINT, UINT.out()], VOID, COMPARE),
        row("InterlockedCompareExchange64", &[UINT, UINT_64, UINT_64, INTEGER_64.out()], VOID,
            COMPARE),
        row("InterlockedCompareExchangeFloatBitwise", &[UINT, FLOAT, FLOAT, FLOAT.out()], VOID,
            COMPARE),
        row("InterlockedCompareStore", &[UINT; 3], VOID, COMPARE),
        row("InterlockedCompareStore64", &[UINT, UINT_64, UINT_64], VOID, COMPARE),
        row("InterlockedCompareStoreFloatBitwise", &[UINT, FLOAT, FLOAT], VOID, COMPARE),
        row("InterlockedExchange", &[UINT, UINT, UINT.out()], VOID, EXCHANGE),
        row("InterlockedExchange64", &[UINT, INTEGER_64, INTEGER_64.out()], VOID, EXCHANGE),
        row("InterlockedExchangeFloat", &[UINT, FLOAT, FLOAT.out()], VOID, EXCHANGE),
        row("InterlockedMax", BOUND_32, VOID, MAX),
        row("InterlockedMax64", BOUND_64, VOID, MAX),
        row("InterlockedMin", BOUND_32, VOID, MIN),
        row("InterlockedMin64", BOUND_64, VOID, MIN),
        row("InterlockedOr", UPDATE_32, VOID, OR),
        row("InterlockedOr64", UPDATE_64, VOID, OR),
        row("InterlockedXor", UPDATE_32, VOID, XOR),
        row("InterlockedXor64", UPDATE_64, VOID, XOR),
    ] },
    Methods { is_receiver: views!(K::StructuredBuffer, _), rows: &[
        row("GetDimensions", &[COUNT; 2], VOID, Effect(buffers::count_and_stride)),
    ] },
    Methods { is_receiver: views!(
        K::StructuredBuffer, Access::Read | Access::ReadWrite | Access::RasterizerOrdered
    ), rows: &[
        row("Load", &[INT, STATUS], ELEMENT, Location(buffers::load_element)),
    ] },
    Methods { is_receiver: views!(
        K::StructuredBuffer, Access::ReadWrite | Access::RasterizerOrdered
    ), rows: &[
        row("IncrementCounter", &[], UINT, Value(buffers::increment)),
        row("DecrementCounter", &[], UINT, Value(buffers::decrement)),
    ] },
    Methods { is_receiver: views!(K::StructuredBuffer, Access::Append), rows: &[
        row("Append", &[ELEMENT], VOID, Effect(buffers::append)),
    ] },
    Methods { is_receiver: views!(K::StructuredBuffer, Access::Consume), rows: &[
        row("Consume", &[], ELEMENT, Value(buffers::consume)),
    ] },
];
