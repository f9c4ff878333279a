//! The public names of the operations in `dxop`'s table.

use std::fmt::Write;

use crate::ir::ops::DxOp;
use crate::support::code::Coded;

macro_rules! public_operations {
    ($($op:ident = $discriminant:literal,)+) => {
        /// An operation of DXIL, for [`FunctionBuilder::op`](super::FunctionBuilder::op) and
        /// [`Body::op`](super::high::Body::op).
        ///
        /// A variant's number is not its [`opcode`](Self::opcode).
        ///
        #[doc = include_str!("../../docs/builder-operations.md")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[allow(non_camel_case_types, reason = "the names are those of the DXIL specification")]
        #[allow(missing_docs, reason = "the table above describes each")]
        pub enum Op {
            $($op = $discriminant,)+
        }

        impl Op {
            /// Every operation.
            pub const ALL: &[Self] = &[$(Self::$op,)+];

            pub(super) fn row(self) -> DxOp {
                match self {
                    $(Self::$op => DxOp::$op,)+
                }
            }
        }
    };
}

// Callers can cast an `Op` to its number, so none may change. New operations go at the end.
public_operations! {
    LoadInput = 0, StoreOutput = 1, LoadOutputControlPoint = 2, LoadPatchConstant = 3,
    StorePatchConstant = 4, StoreVertexOutput = 5, StorePrimitiveOutput = 6, EvalSnapped = 7,
    EvalSampleIndex = 8, EvalCentroid = 9, AttributeAtVertex = 10, ThreadId = 11, GroupId = 12,
    ThreadIdInGroup = 13, FlattenedThreadIdInGroup = 14, SampleIndex = 15, Coverage = 16,
    InnerCoverage = 17, GSInstanceID = 18, OutputControlPointID = 19, PrimitiveID = 20,
    ViewID = 21, StartVertexLocation = 22, StartInstanceLocation = 23, DomainLocation = 24,
    IsHelperLane = 25, RenderTargetGetSamplePosition = 26, RenderTargetGetSampleCount = 27,
    FAbs = 28, Saturate = 29, IsNaN = 30, IsInf = 31, IsFinite = 32, IsNormal = 33, Cos = 34,
    Sin = 35, Tan = 36, Acos = 37, Asin = 38, Atan = 39, Hcos = 40, Hsin = 41, Htan = 42, Frc = 43,
    Sqrt = 44, Rsqrt = 45, Exp = 46, Log = 47, Round_ne = 48, Round_ni = 49, Round_pi = 50,
    Round_z = 51, DerivCoarseX = 52, DerivCoarseY = 53, DerivFineX = 54, DerivFineY = 55,
    Bfrev = 56, Countbits = 57, FirstbitLo = 58, FirstbitHi = 59, FirstbitSHi = 60, FMax = 61,
    FMin = 62, IMax = 63, IMin = 64, UMax = 65, UMin = 66, IMul = 67, UMul = 68, UDiv = 69,
    UAddc = 70, USubb = 71, FMad = 72, Fma = 73, IMad = 74, UMad = 75, Msad = 76, Ibfe = 77,
    Ubfe = 78, Bfi = 79, Dot2 = 80, Dot3 = 81, Dot4 = 82, Dot2AddHalf = 83, Dot4AddI8Packed = 84,
    Dot4AddU8Packed = 85, MakeDouble = 86, SplitDouble = 87, LegacyF32ToF16 = 88,
    LegacyF16ToF32 = 89, Unpack4x8 = 90, Pack4x8 = 91, CBufferLoadLegacy = 92, BufferLoad = 93,
    BufferStore = 94, RawBufferLoad = 95, RawBufferStore = 96, BufferUpdateCounter = 97,
    TextureLoad = 98, TextureStore = 99, TextureStoreSample = 100, CheckAccessFullyMapped = 101,
    GetDimensions = 102, Texture2DMSGetSamplePosition = 103, AtomicBinOp = 104,
    AtomicCompareExchange = 105, Sample = 106, SampleBias = 107, SampleLevel = 108,
    SampleGrad = 109, SampleCmp = 110, SampleCmpLevelZero = 111, SampleCmpLevel = 112,
    SampleCmpBias = 113, SampleCmpGrad = 114, TextureGather = 115, TextureGatherCmp = 116,
    TextureGatherRaw = 117, CalculateLOD = 118, WriteSamplerFeedback = 119,
    WriteSamplerFeedbackBias = 120, WriteSamplerFeedbackLevel = 121,
    WriteSamplerFeedbackGrad = 122, Barrier = 123, BarrierByMemoryType = 124,
    BarrierByMemoryHandle = 125, BarrierByNodeRecordHandle = 126, WaveIsFirstLane = 127,
    WaveGetLaneIndex = 128, WaveGetLaneCount = 129, WaveAnyTrue = 130, WaveAllTrue = 131,
    WaveActiveBallot = 132, WaveAllBitCount = 133, WavePrefixBitCount = 134,
    WaveActiveAllEqual = 135, WaveReadLaneAt = 136, WaveReadLaneFirst = 137, WaveActiveOp = 138,
    WaveActiveBit = 139, WavePrefixOp = 140, WaveMatch = 141, WaveMultiPrefixOp = 142,
    WaveMultiPrefixBitCount = 143, QuadReadLaneAt = 144, QuadOp = 145, QuadVote = 146,
    Discard = 147, EmitStream = 148, CutStream = 149, EmitThenCutStream = 150,
    SetMeshOutputCounts = 151, EmitIndices = 152, GetMeshPayload = 153, DispatchMesh = 154,
    InstanceID = 155, InstanceIndex = 156, PrimitiveIndex = 157, GeometryIndex = 158,
    HitKind = 159, RayFlags = 160, DispatchRaysIndex = 161, DispatchRaysDimensions = 162,
    WorldRayOrigin = 163, WorldRayDirection = 164, ObjectRayOrigin = 165, ObjectRayDirection = 166,
    ObjectToWorld = 167, WorldToObject = 168, RayTMin = 169, RayTCurrent = 170, IgnoreHit = 171,
    AcceptHitAndEndSearch = 172, TraceRay = 173, ReportHit = 174, CallShader = 175,
    AllocateRayQuery = 176, RayQuery_TraceRayInline = 177, RayQuery_Proceed = 178,
    RayQuery_Abort = 179, RayQuery_CommitNonOpaqueTriangleHit = 180,
    RayQuery_CommitProceduralPrimitiveHit = 181, RayQuery_CommittedStatus = 182,
    RayQuery_CandidateType = 183, RayQuery_RayFlags = 184, RayQuery_CandidateInstanceIndex = 185,
    RayQuery_CandidateInstanceID = 186, RayQuery_CandidateGeometryIndex = 187,
    RayQuery_CandidatePrimitiveIndex = 188,
    RayQuery_CandidateInstanceContributionToHitGroupIndex = 189,
    RayQuery_CommittedInstanceIndex = 190, RayQuery_CommittedInstanceID = 191,
    RayQuery_CommittedGeometryIndex = 192, RayQuery_CommittedPrimitiveIndex = 193,
    RayQuery_CommittedInstanceContributionToHitGroupIndex = 194,
    RayQuery_CandidateProceduralPrimitiveNonOpaque = 195,
    RayQuery_CandidateTriangleFrontFace = 196, RayQuery_CommittedTriangleFrontFace = 197,
    RayQuery_RayTMin = 198, RayQuery_CandidateTriangleRayT = 199, RayQuery_CommittedRayT = 200,
    RayQuery_WorldRayOrigin = 201, RayQuery_WorldRayDirection = 202,
    RayQuery_CandidateTriangleBarycentrics = 203, RayQuery_CandidateObjectRayOrigin = 204,
    RayQuery_CandidateObjectRayDirection = 205, RayQuery_CommittedTriangleBarycentrics = 206,
    RayQuery_CommittedObjectRayOrigin = 207, RayQuery_CommittedObjectRayDirection = 208,
    RayQuery_CandidateObjectToWorld3x4 = 209, RayQuery_CandidateWorldToObject3x4 = 210,
    RayQuery_CommittedObjectToWorld3x4 = 211, RayQuery_CommittedWorldToObject3x4 = 212,
    CreateNodeInputRecordHandle = 213, CreateNodeOutputHandle = 214, IndexNodeHandle = 215,
    AnnotateNodeHandle = 216, AnnotateNodeRecordHandle = 217, AllocateNodeOutputRecords = 218,
    GetNodeRecordPtr = 219, IncrementOutputCount = 220, OutputComplete = 221,
    GetInputRecordCount = 222, FinishedCrossGroupSharing = 223, NodeOutputIsValid = 224,
    GetRemainingRecursionLevels = 225,

    TempRegLoad = 226, TempRegStore = 227, MinPrecXRegLoad = 228, MinPrecXRegStore = 229,
    CreateHandle = 230, CBufferLoad = 231, CycleCounterLegacy = 232, BitcastI16toF16 = 233,
    BitcastF16toI16 = 234, BitcastI32toF32 = 235, BitcastF32toI32 = 236, BitcastI64toF64 = 237,
    BitcastF64toI64 = 238, LegacyDoubleToFloat = 239, LegacyDoubleToSInt32 = 240,
    LegacyDoubleToUInt32 = 241, CreateHandleForLib = 242, AnnotateHandle = 243,
    CreateHandleFromBinding = 244, CreateHandleFromHeap = 245, AllocateRayQuery2 = 246,
    HitObject_TraceRay = 247, HitObject_FromRayQuery = 248, HitObject_FromRayQueryWithAttrs = 249,
    HitObject_MakeMiss = 250, HitObject_MakeNop = 251, HitObject_Invoke = 252,
    MaybeReorderThread = 253, HitObject_IsMiss = 254, HitObject_IsHit = 255, HitObject_IsNop = 256,
    HitObject_RayFlags = 257, HitObject_RayTMin = 258, HitObject_RayTCurrent = 259,
    HitObject_WorldRayOrigin = 260, HitObject_WorldRayDirection = 261,
    HitObject_ObjectRayOrigin = 262, HitObject_ObjectRayDirection = 263,
    HitObject_ObjectToWorld3x4 = 264, HitObject_WorldToObject3x4 = 265,
    HitObject_GeometryIndex = 266, HitObject_InstanceIndex = 267, HitObject_InstanceID = 268,
    HitObject_PrimitiveIndex = 269, HitObject_HitKind = 270, HitObject_ShaderTableIndex = 271,
    HitObject_SetShaderTableIndex = 272, HitObject_LoadLocalRootTableConstant = 273,
    HitObject_Attributes = 274, RawBufferVectorLoad = 275, RawBufferVectorStore = 276,
    VectorReduceAnd = 277, VectorReduceOr = 278, FDot = 279, ExperimentalNop = 280,
    GetGroupWaveIndex = 281, GetGroupWaveCount = 282, ClusterID = 283,
    RayQuery_CandidateClusterID = 284, RayQuery_CommittedClusterID = 285,
    HitObject_ClusterID = 286, TriangleObjectPosition = 287,
    RayQuery_CandidateTriangleObjectPosition = 288, RayQuery_CommittedTriangleObjectPosition = 289,
    HitObject_TriangleObjectPosition = 290, LinAlgMatrixMultiplyAccumulate = 291,
    LinAlgFillMatrix = 292, LinAlgCopyConvertMatrix = 293, LinAlgMatrixLoadFromDescriptor = 294,
    LinAlgMatrixLoadFromMemory = 295, LinAlgMatrixLength = 296, LinAlgMatrixGetCoordinate = 297,
    LinAlgMatrixGetElement = 298, LinAlgMatrixSetElement = 299,
    LinAlgMatrixStoreToDescriptor = 300, LinAlgMatrixStoreToMemory = 301,
    LinAlgMatrixQueryAccumulatorLayout = 302, LinAlgMatrixMultiply = 303,
    LinAlgMatrixAccumulate = 304, LinAlgMatVecMul = 305, LinAlgMatVecMulAdd = 306,
    LinAlgMatrixAccumulateToDescriptor = 307, LinAlgMatrixAccumulateToMemory = 308,
    LinAlgMatrixOuterProduct = 309, LinAlgConvert = 310, LinAlgVectorAccumulateToDescriptor = 311,
    DebugBreak = 312, IsDebuggerPresent = 313,
}

impl Op {
    /// The number that a call passes as its first argument.
    pub fn opcode(self) -> u32 {
        self.row().to_code()
    }

    /// Its operands and result, such as `(a: T, b: T) -> T`, where `T` is the overload.
    pub fn signature(self) -> String {
        let definition = self.row().definition();
        let mut text = String::from("(");
        for (position, parameter) in definition.parameters.iter().enumerate() {
            let separator = if position == 0 { "" } else { ", " };
            let constant = if parameter.is_constant { "const " } else { "" };
            _ = write!(text, "{separator}{}: {constant}{:?}", parameter.name, parameter.ty);
        }
        _ = write!(text, ") -> {:?}", definition.result);
        text
    }
}
