//! The table of built-in functions, but for those of images.
//!
//! A form is spelled `result: parameters`. Its words are types, or these letters, for one scalar
//! type of the row's set and one size:
//!
//! | Letter | Type |
//! |---|---|
//! | `T` | That scalar, or a vector of it. `V` is only a vector |
//! | `s` | The scalar. `S` is the scalar too, repeated to a `T` |
//! | `B`, `I`, `U`, `F`, `D`, `H` | `bool`, `int`, `uint`, `float`, `double` or `float16_t`, of `T`'s size |
//!
//! `>` marks an output, `&` a place that is changed, and `@` one that is only looked at.

use spirv::{GlslStd450Op as Std, GroupOperation, Op};

use crate::builder::Atomic;
use crate::frontend::glsl::operation::Operation::{self, Core, Standard};
use crate::frontend::hlsl::tree::BinaryOp;
use crate::frontend::hlsl::types::Scalar::{
    self, Bool, F16, F32, F64, I16, I32, I64, U16, U32, U64,
};
use crate::frontend::vulkan::invocation::Fence;

type Scalars = &'static [Scalar];

const NONE: Scalars = &[F32];
const SINGLES: Scalars = &[F32, F16];
const FLOATS: Scalars = &[F32, F64, F16];
const SIGNED: Scalars = &[F32, F64, F16, I32, I64, I16];
const WORDS: Scalars = &[I32, U32];
const INTEGERS: Scalars = &[I32, U32, I64, U64, I16, U16];
const NUMBERS: Scalars = &[F32, F64, F16, I32, U32, I64, U64, I16, U16];
const BITS: Scalars = &[I32, U32, I64, U64, I16, U16, Bool];
const ANY: Scalars = &[F32, F64, F16, I32, U32, I64, U64, I16, U16, Bool];

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Is(Operation),
    /// An operator of the tree, on each component.
    Operator(BinaryOp),
    /// One operation for floats, one for signed integers, one for unsigned ones, and one for booleans.
    ByType([Op; 4], fn(Op) -> Operation),
}

pub(super) type Row = (Scalars, &'static str, Meaning);

fn standard(name: &str) -> Option<(Scalars, &'static [&'static str], Std)> {
    const ONE: &[&str] = &["T: T"];
    Some(match name {
        "radians" => (SINGLES, ONE, Std::Radians),
        "degrees" => (SINGLES, ONE, Std::Degrees),
        "sin" => (SINGLES, ONE, Std::Sin),
        "cos" => (SINGLES, ONE, Std::Cos),
        "tan" => (SINGLES, ONE, Std::Tan),
        "asin" => (SINGLES, ONE, Std::Asin),
        "acos" => (SINGLES, ONE, Std::Acos),
        "sinh" => (SINGLES, ONE, Std::Sinh),
        "cosh" => (SINGLES, ONE, Std::Cosh),
        "tanh" => (SINGLES, ONE, Std::Tanh),
        "asinh" => (SINGLES, ONE, Std::Asinh),
        "acosh" => (SINGLES, ONE, Std::Acosh),
        "atanh" => (SINGLES, ONE, Std::Atanh),
        "pow" => (SINGLES, &["T: T T"], Std::Pow),
        "exp" => (SINGLES, ONE, Std::Exp),
        "log" => (SINGLES, ONE, Std::Log),
        "exp2" => (SINGLES, ONE, Std::Exp2),
        "log2" => (SINGLES, ONE, Std::Log2),
        "sqrt" => (FLOATS, ONE, Std::Sqrt),
        "inversesqrt" => (FLOATS, ONE, Std::InverseSqrt),
        "abs" => (SIGNED, ONE, Std::FAbs),
        "sign" => (SIGNED, ONE, Std::FSign),
        "floor" => (FLOATS, ONE, Std::Floor),
        "trunc" => (FLOATS, ONE, Std::Trunc),
        "round" | "roundEven" => (FLOATS, ONE, Std::RoundEven),
        "ceil" => (FLOATS, ONE, Std::Ceil),
        "fract" => (FLOATS, ONE, Std::Fract),
        "min" => (NUMBERS, &["T: T T", "V: V S"], Std::FMin),
        "max" => (NUMBERS, &["T: T T", "V: V S"], Std::FMax),
        "clamp" => (NUMBERS, &["T: T T T", "V: V S S"], Std::FClamp),
        "step" => (FLOATS, &["T: T T", "V: S V"], Std::Step),
        "smoothstep" => (FLOATS, &["T: T T T", "V: S S V"], Std::SmoothStep),
        "fma" => (FLOATS, &["T: T T T"], Std::Fma),
        "ldexp" => (FLOATS, &["T: T I"], Std::Ldexp),
        "length" => (FLOATS, &["s: T"], Std::Length),
        "distance" => (FLOATS, &["s: T T"], Std::Distance),
        "normalize" => (FLOATS, ONE, Std::Normalize),
        "faceforward" => (FLOATS, &["T: T T T"], Std::FaceForward),
        "reflect" => (FLOATS, &["T: T T"], Std::Reflect),
        "refract" => (FLOATS, &["T: T T s"], Std::Refract),
        "cross" => (
            NONE,
            &["vec3: vec3 vec3", "dvec3: dvec3 dvec3", "f16vec3: f16vec3 f16vec3"],
            Std::Cross,
        ),
        "findLSB" => (WORDS, &["I: T"], Std::FindILsb),
        "findMSB" => (WORDS, &["I: T"], Std::FindSMsb),
        "packUnorm2x16" => (NONE, &["uint: vec2"], Std::PackUnorm2x16),
        "packSnorm2x16" => (NONE, &["uint: vec2"], Std::PackSnorm2x16),
        "packUnorm4x8" => (NONE, &["uint: vec4"], Std::PackUnorm4x8),
        "packSnorm4x8" => (NONE, &["uint: vec4"], Std::PackSnorm4x8),
        "packHalf2x16" => (NONE, &["uint: vec2"], Std::PackHalf2x16),
        "unpackUnorm2x16" => (NONE, &["vec2: uint"], Std::UnpackUnorm2x16),
        "unpackSnorm2x16" => (NONE, &["vec2: uint"], Std::UnpackSnorm2x16),
        "unpackUnorm4x8" => (NONE, &["vec4: uint"], Std::UnpackUnorm4x8),
        "unpackSnorm4x8" => (NONE, &["vec4: uint"], Std::UnpackSnorm4x8),
        "unpackHalf2x16" => (NONE, &["vec2: uint"], Std::UnpackHalf2x16),
        _ => return None,
    })
}

/// The functions that are one of SPIR-V's instructions.
fn core(name: &str) -> Option<(Scalars, &'static [&'static str], Op)> {
    const ONE: &[&str] = &["T: T"];
    let cast = |forms| (NONE, forms, Op::Bitcast);
    Some(match name {
        "mod" => (FLOATS, &["T: T T", "V: V S"], Op::FMod),
        "dot" => (FLOATS, &["s: T T"], Op::Dot),
        "isnan" => (FLOATS, &["B: T"], Op::IsNan),
        "isinf" => (FLOATS, &["B: T"], Op::IsInf),
        "any" => (&[Bool], &["bool: V"], Op::Any),
        "all" => (&[Bool], &["bool: V"], Op::All),
        "not" => (&[Bool], &["V: V"], Op::LogicalNot),
        "bitfieldInsert" => (WORDS, &["T: T T int int"], Op::BitFieldInsert),
        "bitfieldReverse" => (WORDS, ONE, Op::BitReverse),
        "bitCount" => (INTEGERS, &["I: T"], Op::BitCount),
        "dFdx" => (SINGLES, ONE, Op::DPdx),
        "dFdy" => (SINGLES, ONE, Op::DPdy),
        "fwidth" => (SINGLES, ONE, Op::Fwidth),
        "dFdxFine" => (SINGLES, ONE, Op::DPdxFine),
        "dFdyFine" => (SINGLES, ONE, Op::DPdyFine),
        "fwidthFine" => (SINGLES, ONE, Op::FwidthFine),
        "dFdxCoarse" => (SINGLES, ONE, Op::DPdxCoarse),
        "dFdyCoarse" => (SINGLES, ONE, Op::DPdyCoarse),
        "fwidthCoarse" => (SINGLES, ONE, Op::FwidthCoarse),
        "sparseTexelsResidentARB" => (NONE, &["bool: int"], Op::ImageSparseTexelsResident),
        "floatBitsToInt" => cast(&["I: F"][..]),
        "floatBitsToUint" => cast(&["U: F"]),
        "intBitsToFloat" => cast(&["F: I"]),
        "uintBitsToFloat" => cast(&["F: U"]),
        "doubleBitsToInt64" => (&[I64], &["T: D"], Op::Bitcast),
        "doubleBitsToUint64" => (&[U64], &["T: D"], Op::Bitcast),
        "int64BitsToDouble" => (&[I64], &["D: T"], Op::Bitcast),
        "uint64BitsToDouble" => (&[U64], &["D: T"], Op::Bitcast),
        "float16BitsToInt16" | "halfBitsToInt16" => (&[I16], &["T: H"], Op::Bitcast),
        "float16BitsToUint16" | "halfBitsToUint16" => (&[U16], &["T: H"], Op::Bitcast),
        "int16BitsToFloat16" | "int16BitsToHalf" => (&[I16], &["H: T"], Op::Bitcast),
        "uint16BitsToFloat16" | "uint16BitsToHalf" => (&[U16], &["H: T"], Op::Bitcast),
        "packDouble2x32" => cast(&["double: uvec2"]),
        "unpackDouble2x32" => cast(&["uvec2: double"]),
        "packInt2x32" => cast(&["int64_t: ivec2"]),
        "packUint2x32" => cast(&["uint64_t: uvec2"]),
        "unpackInt2x32" => cast(&["ivec2: int64_t"]),
        "unpackUint2x32" => cast(&["uvec2: uint64_t"]),
        "packFloat2x16" => cast(&["uint: f16vec2"]),
        "unpackFloat2x16" => cast(&["f16vec2: uint"]),
        "packInt2x16" => cast(&["int: i16vec2"]),
        "packUint2x16" => cast(&["uint: u16vec2"]),
        "unpackInt2x16" => cast(&["i16vec2: int"]),
        "unpackUint2x16" => cast(&["u16vec2: uint"]),
        "packInt4x16" => cast(&["int64_t: i16vec4"]),
        "packUint4x16" => cast(&["uint64_t: u16vec4"]),
        "unpackInt4x16" => cast(&["i16vec4: int64_t"]),
        "unpackUint4x16" => cast(&["u16vec4: uint64_t"]),
        "pack32" => cast(&["int: i16vec2", "uint: u16vec2"]),
        "pack64" => {
            cast(&["int64_t: ivec2", "uint64_t: uvec2", "int64_t: i16vec4", "uint64_t: u16vec4"])
        }
        "unpack16" => {
            cast(&["i16vec2: int", "u16vec2: uint", "i16vec4: int64_t", "u16vec4: uint64_t"])
        }
        "unpack32" => cast(&["ivec2: int64_t", "uvec2: uint64_t"]),
        _ => return None,
    })
}

/// The operation of `atomicAdd` or `imageAtomicAdd`, by the end of its name.
pub(super) fn atomic(suffix: &str) -> Option<Option<Atomic>> {
    Some(Some(match suffix {
        "Add" => Atomic::Add,
        "Min" => Atomic::Min,
        "Max" => Atomic::Max,
        "And" => Atomic::And,
        "Or" => Atomic::Or,
        "Xor" => Atomic::Xor,
        "Exchange" => Atomic::Exchange,
        "CompSwap" => return Some(None),
        _ => return None,
    }))
}

fn barrier(name: &str) -> Option<Operation> {
    let (syncs_group, resources, workgroup, is_within_group) = match name {
        "barrier" => (true, false, true, true),
        "memoryBarrier" => (false, true, true, false),
        "memoryBarrierBuffer" | "memoryBarrierImage" => (false, true, false, false),
        "memoryBarrierShared" | "subgroupMemoryBarrierShared" => (false, false, true, true),
        "groupMemoryBarrier" | "subgroupBarrier" | "subgroupMemoryBarrier" => {
            (false, true, true, true)
        }
        "subgroupMemoryBarrierBuffer" | "subgroupMemoryBarrierImage" => (false, true, false, true),
        _ => return None,
    };
    Some(Operation::Barrier { syncs_group, fence: Fence { resources, workgroup, is_within_group } })
}

/// `name` is what follows `subgroup`.
fn subgroup(name: &str) -> Option<Row> {
    use GroupOperation::{ClusteredReduce, ExclusiveScan, InclusiveScan, Reduce};
    use Op::*;
    let plain =
        |scalars, form, op| Some((scalars, form, Meaning::Is(Operation::Subgroup(op, None))));
    let count = |extent| {
        Some((
            NONE,
            "uint: uvec4",
            Meaning::Is(Operation::Subgroup(GroupNonUniformBallotBitCount, Some(extent))),
        ))
    };
    let swap = |direction| Some((ANY, "T: T", Meaning::Is(Operation::QuadSwap(direction))));
    let (form, rest, operation): (_, _, fn(Op) -> Operation) = match name {
        "Elect" => return plain(NONE, "bool:", GroupNonUniformElect),
        "All" => return plain(NONE, "bool: bool", GroupNonUniformAll),
        "Any" => return plain(NONE, "bool: bool", GroupNonUniformAny),
        "AllEqual" => return plain(ANY, "bool: T", GroupNonUniformAllEqual),
        "Broadcast" => return plain(ANY, "T: T uint", GroupNonUniformBroadcast),
        "BroadcastFirst" => return plain(ANY, "T: T", GroupNonUniformBroadcastFirst),
        "Ballot" => return plain(NONE, "uvec4: bool", GroupNonUniformBallot),
        "InverseBallot" => return plain(NONE, "bool: uvec4", GroupNonUniformInverseBallot),
        "BallotBitExtract" => {
            return plain(NONE, "bool: uvec4 uint", GroupNonUniformBallotBitExtract);
        }
        "BallotFindLSB" => return plain(NONE, "uint: uvec4", GroupNonUniformBallotFindLSB),
        "BallotFindMSB" => return plain(NONE, "uint: uvec4", GroupNonUniformBallotFindMSB),
        "BallotBitCount" => return count(Reduce),
        "BallotInclusiveBitCount" => return count(InclusiveScan),
        "BallotExclusiveBitCount" => return count(ExclusiveScan),
        "Shuffle" => return plain(ANY, "T: T uint", GroupNonUniformShuffle),
        "ShuffleXor" => return plain(ANY, "T: T uint", GroupNonUniformShuffleXor),
        "ShuffleUp" => return plain(ANY, "T: T uint", GroupNonUniformShuffleUp),
        "ShuffleDown" => return plain(ANY, "T: T uint", GroupNonUniformShuffleDown),
        "Rotate" => return plain(ANY, "T: T uint", GroupNonUniformRotateKHR),
        "ClusteredRotate" => return plain(ANY, "T: T uint uint", GroupNonUniformRotateKHR),
        "QuadBroadcast" => return plain(ANY, "T: T uint", GroupNonUniformQuadBroadcast),
        "QuadAll" => return plain(NONE, "bool: bool", GroupNonUniformQuadAllKHR),
        "QuadAny" => return plain(NONE, "bool: bool", GroupNonUniformQuadAnyKHR),
        "QuadSwapHorizontal" => return swap(0),
        "QuadSwapVertical" => return swap(1),
        "QuadSwapDiagonal" => return swap(2),
        _ => {
            match ["Inclusive", "Exclusive", "Clustered"].map(|prefix| name.strip_prefix(prefix)) {
                [Some(rest), ..] => {
                    ("T: T", rest, |op| Operation::Subgroup(op, Some(InclusiveScan)))
                }
                [_, Some(rest), _] => {
                    ("T: T", rest, |op| Operation::Subgroup(op, Some(ExclusiveScan)))
                }
                [.., Some(rest)] => {
                    ("T: T uint", rest, |op| Operation::Subgroup(op, Some(ClusteredReduce)))
                }
                _ => ("T: T", name, |op| Operation::Subgroup(op, Some(Reduce))),
            }
        }
    };
    let (scalars, ops) = match rest {
        "Add" => (NUMBERS, [GroupNonUniformFAdd, GroupNonUniformIAdd, GroupNonUniformIAdd, Nop]),
        "Mul" => (NUMBERS, [GroupNonUniformFMul, GroupNonUniformIMul, GroupNonUniformIMul, Nop]),
        "Min" => (NUMBERS, [GroupNonUniformFMin, GroupNonUniformSMin, GroupNonUniformUMin, Nop]),
        "Max" => (NUMBERS, [GroupNonUniformFMax, GroupNonUniformSMax, GroupNonUniformUMax, Nop]),
        "And" => (BITS, [GroupNonUniformBitwiseAnd; 4]),
        "Or" => (BITS, [GroupNonUniformBitwiseOr; 4]),
        "Xor" => (BITS, [GroupNonUniformBitwiseXor; 4]),
        _ => return None,
    };
    Some((scalars, form, Meaning::ByType(ops, operation)))
}

/// `name` is what lies between `rayQuery` and `EXT`.
fn ray_query(name: &str) -> Option<(&'static str, Operation)> {
    use Op::*;
    let (form, op) = match name.strip_prefix("GetIntersection").unwrap_or(name) {
        "Initialize" => {
            return Some((
                "void: @query @scene uint uint vec3 float vec3 float",
                Operation::InitializeQuery,
            ));
        }
        "Proceed" => ("bool: @query", RayQueryProceedKHR),
        "Terminate" => ("void: @query", RayQueryTerminateKHR),
        "GenerateIntersection" => ("void: @query float", RayQueryGenerateIntersectionKHR),
        "ConfirmIntersection" => ("void: @query", RayQueryConfirmIntersectionKHR),
        "GetRayTMin" => ("float: @query", RayQueryGetRayTMinKHR),
        "GetRayFlags" => ("uint: @query", RayQueryGetRayFlagsKHR),
        "GetWorldRayOrigin" => ("vec3: @query", RayQueryGetWorldRayOriginKHR),
        "GetWorldRayDirection" => ("vec3: @query", RayQueryGetWorldRayDirectionKHR),
        "CandidateAABBOpaque" => ("bool: @query", RayQueryGetIntersectionCandidateAABBOpaqueKHR),
        "Type" => ("uint: @query bool", RayQueryGetIntersectionTypeKHR),
        "T" => ("float: @query bool", RayQueryGetIntersectionTKHR),
        "InstanceCustomIndex" => {
            ("int: @query bool", RayQueryGetIntersectionInstanceCustomIndexKHR)
        }
        "InstanceId" => ("int: @query bool", RayQueryGetIntersectionInstanceIdKHR),
        "InstanceShaderBindingTableRecordOffset" => {
            ("uint: @query bool", RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR)
        }
        "GeometryIndex" => ("int: @query bool", RayQueryGetIntersectionGeometryIndexKHR),
        "PrimitiveIndex" => ("int: @query bool", RayQueryGetIntersectionPrimitiveIndexKHR),
        "Barycentrics" => ("vec2: @query bool", RayQueryGetIntersectionBarycentricsKHR),
        "FrontFace" => ("bool: @query bool", RayQueryGetIntersectionFrontFaceKHR),
        "ObjectRayOrigin" => ("vec3: @query bool", RayQueryGetIntersectionObjectRayOriginKHR),
        "ObjectRayDirection" => ("vec3: @query bool", RayQueryGetIntersectionObjectRayDirectionKHR),
        "ObjectToWorld" => ("mat4x3: @query bool", RayQueryGetIntersectionObjectToWorldKHR),
        "WorldToObject" => ("mat4x3: @query bool", RayQueryGetIntersectionWorldToObjectKHR),
        _ => return None,
    };
    Some((form, Operation::Query(op)))
}

pub(super) fn rows(name: &str) -> Option<Vec<Row>> {
    use Meaning::{ByType, Is, Operator};
    use Operation::{CoreWithOutputs, Interpolate, StandardWithOutput};
    let all = |scalars, forms: &[&'static str], operation| {
        forms.iter().map(|&form| (scalars, form, Is(operation))).collect()
    };
    let one = |scalars, form, operation| vec![(scalars, form, Is(operation))];
    if let Some((scalars, forms, function)) = standard(name) {
        return Some(all(scalars, forms, Standard(function)));
    }
    if let Some((scalars, forms, op)) = core(name) {
        return Some(all(scalars, forms, Core(op)));
    }
    if let Some(operation) = barrier(name) {
        return Some(one(NONE, "void:", operation));
    }
    Some(match name {
        "atan" => vec![
            (SINGLES, "T: T", Is(Standard(Std::Atan))),
            (SINGLES, "T: T T", Is(Standard(Std::Atan2))),
        ],
        "mix" => vec![
            (FLOATS, "T: T T T", Is(Standard(Std::FMix))),
            (FLOATS, "V: V V S", Is(Standard(Std::FMix))),
            (ANY, "T: T T B", Is(Operation::Pick)),
        ],
        "modf" => one(FLOATS, "T: T >T", StandardWithOutput(Std::ModfStruct)),
        "frexp" => one(FLOATS, "T: T >I", StandardWithOutput(Std::FrexpStruct)),
        "uaddCarry" => one(&[U32], "T: T T >T", CoreWithOutputs(Op::IAddCarry)),
        "usubBorrow" => one(&[U32], "T: T T >T", CoreWithOutputs(Op::ISubBorrow)),
        "umulExtended" => one(&[U32], "void: T T >T >T", CoreWithOutputs(Op::UMulExtended)),
        "imulExtended" => one(&[I32], "void: T T >T >T", CoreWithOutputs(Op::SMulExtended)),
        "bitfieldExtract" => vec![(
            WORDS,
            "T: T int int",
            ByType([Op::Nop, Op::BitFieldSExtract, Op::BitFieldUExtract, Op::Nop], Core),
        )],
        "lessThan" => vec![(NUMBERS, "B: V V", Operator(BinaryOp::Less))],
        "lessThanEqual" => vec![(NUMBERS, "B: V V", Operator(BinaryOp::LessEqual))],
        "greaterThan" => vec![(NUMBERS, "B: V V", Operator(BinaryOp::Greater))],
        "greaterThanEqual" => vec![(NUMBERS, "B: V V", Operator(BinaryOp::GreaterEqual))],
        "equal" => vec![(ANY, "B: V V", Operator(BinaryOp::Equal))],
        "notEqual" => vec![(ANY, "B: V V", Operator(BinaryOp::NotEqual))],
        "interpolateAtCentroid" => one(SINGLES, "T: @T", Interpolate(Std::InterpolateAtCentroid)),
        "interpolateAtSample" => one(SINGLES, "T: @T int", Interpolate(Std::InterpolateAtSample)),
        "interpolateAtOffset" => one(SINGLES, "T: @T vec2", Interpolate(Std::InterpolateAtOffset)),
        "anyInvocation" | "anyInvocationARB" => vec![subgroup("Any")?],
        "allInvocations" | "allInvocationsARB" => vec![subgroup("All")?],
        "allInvocationsEqual" | "allInvocationsEqualARB" => vec![subgroup("AllEqual")?],
        "EmitVertex" => one(NONE, "void:", Operation::EmitVertex),
        "EndPrimitive" => one(NONE, "void:", Operation::EndPrimitive),
        "SetMeshOutputsEXT" => one(NONE, "void: uint uint", Operation::SetMeshOutputs),
        "EmitMeshTasksEXT" => one(NONE, "void: uint uint uint", Operation::EmitMeshTasks),
        "reportIntersectionEXT" => one(NONE, "bool: float uint", Operation::ReportHit),
        "helperInvocationEXT" => one(NONE, "bool:", Operation::IsHelper),
        _ => match ["atomic", "subgroup", "rayQuery"].map(|prefix| name.strip_prefix(prefix)) {
            [Some(rest), ..] => {
                let op = atomic(rest)?;
                one(
                    &[I32, U32, I64, U64, F32],
                    if op.is_some() { "s: &s s" } else { "s: &s s s" },
                    Operation::Atomic { op, is_texel: false },
                )
            }
            [_, Some(rest), _] => vec![subgroup(rest)?],
            [.., rest] => ray_query(rest?.strip_suffix("EXT")?)
                .map(|(form, operation)| one(NONE, form, operation))?,
        },
    })
}
