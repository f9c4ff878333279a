//! The one table of `dx.op` functions: name, effects, overloads and signature.

use super::{Declaration, Effects, Slot};
use crate::ir::DxOp;

macro_rules! declaration {
    (@count) => { 1 };
    (@count $count:literal) => { $count };
    (
        $op:ident $class:literal $effects:ident [$($overload:ident)*]
        ($($name:ident: $slot:ident $(* $count:literal)?),*) -> $result:ident
    ) => {
        Declaration {
            opcode: DxOp::$op,
            class: $class,
            effects: Effects::$effects,
            overloads: &[$(Slot::$overload),*],
            parameters: &[$((stringify!($name), Slot::$slot, declaration!(@count $($count)?))),*],
            result: Slot::$result,
        }
    };
}

/// A row is `operations = "name" effects [overloads] (parameters) -> result;`.
macro_rules! table {
    (@doc []) => { "" };
    (@doc $overloads:tt) => { concat!(", overloaded for `", stringify!($overloads), "`") };
    ($(
        $($(#[$doc:meta])* $op:ident)+ =
        $class:literal $effects:ident $overloads:tt $parameters:tt -> $result:ident;
    )+) => {
        /// An operation of DXIL, for [`FunctionBuilder::op`](crate::builder::FunctionBuilder::op).
        ///
        /// Names, and the meaning of each operand, are those of the DXIL specification. In the
        /// signatures, `T` is the overload, `* 4` stands for four arguments, and a `Const` one
        /// must be a constant. A coordinate, offset or clamp that does not apply is
        /// [`Value::UNDEFINED`](crate::builder::Value::UNDEFINED).
        ///
        /// A struct is taken apart with [`extract`](crate::builder::FunctionBuilder::extract).
        /// `ResRet` is four `T`s and a status, and `CBufRet` is 16 bytes of `T`s.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[allow(non_camel_case_types, reason = "the names are those of the DXIL specification")]
        pub enum Op {
            $($(
                #[doc = concat!(
                    "`", stringify!($parameters), " -> ", stringify!($result), "`",
                    table!(@doc $overloads), "."
                )]
                $(#[$doc])*
                $op,
            )+)+
        }

        impl Op {
            #[cfg(test)]
            pub(super) const ALL: &[Self] = &[$($(Self::$op,)+)+];

            pub(super) fn declaration(self) -> &'static Declaration {
                match self {
                    $($(Self::$op => {
                        &declaration!($op $class $effects $overloads $parameters -> $result)
                    })+)+
                }
            }
        }
    };
}

// The builder chooses among these itself.
pub(in crate::builder) const CREATE_HANDLE: Declaration = declaration!(CreateHandle "createHandle"
    Reads [] (class: ConstI8, range: ConstI32, register: I32, is_non_uniform: ConstBool) -> Handle);
pub(in crate::builder) const CREATE_HANDLE_FROM_BINDING: Declaration = declaration!(CreateHandleFromBinding "createHandleFromBinding"
    Pure [] (binding: ResBind, register: I32, is_non_uniform: ConstBool) -> Handle);
pub(in crate::builder) const CREATE_HANDLE_FROM_HEAP: Declaration = declaration!(CreateHandleFromHeap "createHandleFromHeap"
    Pure [] (index: I32, is_sampler: ConstBool, is_non_uniform: ConstBool) -> Handle);
pub(in crate::builder) const CREATE_HANDLE_FOR_LIB: Declaration =
    declaration!(CreateHandleForLib "createHandleForLib" Reads [Struct] (resource: T) -> Handle);
pub(in crate::builder) const ANNOTATE_HANDLE: Declaration = declaration!(AnnotateHandle
    "annotateHandle" Pure [] (handle: Handle, properties: Properties) -> Handle);

table! {
    // Signatures.
    LoadInput = "loadInput" Pure [F16 F32 I16 I32] (element: I32, row: I32, column: I8, vertex: I32) -> T;
    StoreOutput = "storeOutput" Any [F16 F32 I16 I32] (element: I32, row: I32, column: I8, value: T) -> Void;
    LoadOutputControlPoint = "loadOutputControlPoint" Pure [F16 F32 I16 I32] (element: I32, row: I32, column: I8, point: I32) -> T;
    LoadPatchConstant = "loadPatchConstant" Pure [F16 F32 I16 I32] (element: I32, row: I32, column: I8) -> T;
    StorePatchConstant = "storePatchConstant" Any [F16 F32 I16 I32] (element: I32, row: I32, column: I8, value: T) -> Void;
    StoreVertexOutput = "storeVertexOutput" Any [F16 F32 I16 I32] (element: I32, row: I32, column: I8, value: T, vertex: I32) -> Void;
    StorePrimitiveOutput = "storePrimitiveOutput" Any [F16 F32 I16 I32] (element: I32, row: I32, column: I8, value: T, primitive: I32) -> Void;
    EvalSnapped = "evalSnapped" Pure [F16 F32] (element: I32, row: I32, column: I8, offset: I32 * 2) -> T;
    EvalSampleIndex = "evalSampleIndex" Pure [F16 F32] (element: I32, row: I32, column: I8, sample: I32) -> T;
    EvalCentroid = "evalCentroid" Pure [F16 F32] (element: I32, row: I32, column: I8) -> T;
    AttributeAtVertex = "attributeAtVertex" Pure [F16 F32 I16 I32] (element: I32, row: I32, column: I8, vertex: I8) -> T;

    // System values.
    ThreadId = "threadId" Pure [I32] (axis: ConstI32) -> I32;
    GroupId = "groupId" Pure [I32] (axis: ConstI32) -> I32;
    ThreadIdInGroup = "threadIdInGroup" Pure [I32] (axis: ConstI32) -> I32;
    FlattenedThreadIdInGroup = "flattenedThreadIdInGroup" Pure [I32] () -> I32;
    SampleIndex = "sampleIndex" Pure [I32] () -> I32;
    Coverage = "coverage" Pure [I32] () -> I32;
    InnerCoverage = "innerCoverage" Pure [I32] () -> I32;
    GSInstanceID = "gsInstanceID" Pure [I32] () -> I32;
    OutputControlPointID = "outputControlPointID" Pure [I32] () -> I32;
    PrimitiveID = "primitiveID" Pure [I32] () -> I32;
    ViewID = "viewID" Pure [I32] () -> I32;
    StartVertexLocation = "startVertexLocation" Pure [I32] () -> I32;
    StartInstanceLocation = "startInstanceLocation" Pure [I32] () -> I32;
    DomainLocation = "domainLocation" Pure [F32] (axis: ConstI8) -> F32;
    IsHelperLane = "isHelperLane" Reads [Bool] () -> Bool;
    RenderTargetGetSamplePosition = "renderTargetGetSamplePosition" Reads [] (sample: I32) -> SamplePos;
    RenderTargetGetSampleCount = "renderTargetGetSampleCount" Reads [] () -> I32;

    // Mathematics.
    FAbs Saturate = "unary" Pure [F16 F32 F64] (value: T) -> T;
    IsNaN IsInf IsFinite IsNormal = "isSpecialFloat" Pure [F16 F32] (value: T) -> Bool;
    Cos Sin Tan Acos Asin Atan Hcos Hsin Htan Frc Sqrt Rsqrt
    /// In base 2.
    Exp
    /// In base 2.
    Log
    /// To the nearest, with ties to even.
    Round_ne
    /// Down.
    Round_ni
    /// Up.
    Round_pi
    /// Towards zero.
    Round_z
    DerivCoarseX DerivCoarseY DerivFineX DerivFineY = "unary" Pure [F16 F32] (value: T) -> T;
    Bfrev = "unary" Pure [I16 I32 I64] (value: T) -> T;
    Countbits FirstbitLo FirstbitHi FirstbitSHi = "unaryBits" Pure [I16 I32 I64] (value: T) -> I32;
    FMax FMin = "binary" Pure [F16 F32 F64] (a: T, b: T) -> T;
    IMax IMin UMax UMin = "binary" Pure [I16 I32 I64] (a: T, b: T) -> T;
    IMul UMul UDiv = "binaryWithTwoOuts" Pure [I32] (a: T, b: T) -> TwoI32;
    UAddc USubb = "binaryWithCarryOrBorrow" Pure [I32] (a: T, b: T) -> I32AndCarry;
    FMad = "tertiary" Pure [F16 F32 F64] (a: T, b: T, c: T) -> T;
    Fma = "tertiary" Pure [F64] (a: T, b: T, c: T) -> T;
    IMad UMad = "tertiary" Pure [I16 I32 I64] (a: T, b: T, c: T) -> T;
    Msad = "tertiary" Pure [I32] (reference: T, source: T, sum: T) -> T;
    Ibfe Ubfe = "tertiary" Pure [I32] (width: T, offset: T, value: T) -> T;
    Bfi = "quaternary" Pure [I32] (width: T, offset: T, inserted: T, value: T) -> T;
    Dot2 = "dot2" Pure [F16 F32] (a: T * 2, b: T * 2) -> T;
    Dot3 = "dot3" Pure [F16 F32] (a: T * 3, b: T * 3) -> T;
    Dot4 = "dot4" Pure [F16 F32] (a: T * 4, b: T * 4) -> T;
    Dot2AddHalf = "dot2AddHalf" Pure [F32] (sum: F32, a: F16 * 2, b: F16 * 2) -> F32;
    Dot4AddI8Packed Dot4AddU8Packed = "dot4AddPacked" Pure [I32] (sum: I32, a: I32, b: I32) -> I32;
    MakeDouble = "makeDouble" Pure [F64] (low: I32, high: I32) -> F64;
    SplitDouble = "splitDouble" Pure [F64] (value: F64) -> SplitDouble;
    LegacyF32ToF16 = "legacyF32ToF16" Pure [] (value: F32) -> I32;
    LegacyF16ToF32 = "legacyF16ToF32" Pure [] (bits: I32) -> F32;
    /// The mode is 0 for unsigned and 1 for signed.
    Unpack4x8 = "unpack4x8" Pure [I16 I32] (mode: I8, packed: I32) -> FourT;
    /// The mode is 0 to truncate, 1 to clamp as unsigned and 2 as signed.
    Pack4x8 = "pack4x8" Pure [I16 I32] (mode: I8, values: T * 4) -> I32;

    // Buffers and textures.
    CBufferLoadLegacy = "cbufferLoadLegacy" Reads [F16 F32 F64 I16 I32 I64] (buffer: Handle, row: I32) -> CBufRet;
    BufferLoad = "bufferLoad" Reads [F16 F32 I16 I32] (buffer: Handle, index: I32, offset: I32) -> ResRet;
    BufferStore = "bufferStore" Any [F16 F32 I16 I32] (buffer: Handle, index: I32, offset: I32, values: T * 4, mask: ConstI8) -> Void;
    RawBufferLoad = "rawBufferLoad" Reads [F16 F32 F64 I16 I32 I64] (buffer: Handle, index: I32, offset: I32, mask: ConstI8, alignment: ConstI32) -> ResRet;
    RawBufferStore = "rawBufferStore" Any [F16 F32 F64 I16 I32 I64] (buffer: Handle, index: I32, offset: I32, values: T * 4, mask: ConstI8, alignment: ConstI32) -> Void;
    /// The step is 1 or -1.
    BufferUpdateCounter = "bufferUpdateCounter" Any [] (buffer: Handle, step: ConstI8) -> I32;
    TextureLoad = "textureLoad" Reads [F16 F32 I16 I32] (texture: Handle, level_or_sample: I32, coordinates: I32 * 3, offsets: I32 * 3) -> ResRet;
    TextureStore = "textureStore" Any [F16 F32 I16 I32] (texture: Handle, coordinates: I32 * 3, values: T * 4, mask: ConstI8) -> Void;
    TextureStoreSample = "textureStoreSample" Any [F16 F32 I16 I32] (texture: Handle, coordinates: I32 * 3, values: T * 4, mask: ConstI8, sample: I32) -> Void;
    CheckAccessFullyMapped = "checkAccessFullyMapped" Reads [I32] (status: I32) -> Bool;
    GetDimensions = "getDimensions" Reads [] (resource: Handle, level: I32) -> Dimensions;
    Texture2DMSGetSamplePosition = "texture2DMSGetSamplePosition" Reads [] (texture: Handle, sample: I32) -> SamplePos;
    /// The operator is the number of an [`Atomic`](crate::builder::Atomic).
    AtomicBinOp = "atomicBinOp" Any [I32 I64] (view: Handle, operator: ConstI32, coordinates: I32 * 3, value: T) -> T;
    AtomicCompareExchange = "atomicCompareExchange" Any [I32 I64] (view: Handle, coordinates: I32 * 3, expected: T, new: T) -> T;

    // Sampling.
    Sample = "sample" Reads [F16 F32 I16 I32] (texture: Handle, sampler: Handle, coordinates: F32 * 4, offsets: I32 * 3, clamp: F32) -> ResRet;
    SampleBias = "sampleBias" Reads [F16 F32 I16 I32] (texture: Handle, sampler: Handle, coordinates: F32 * 4, offsets: I32 * 3, bias: F32, clamp: F32) -> ResRet;
    SampleLevel = "sampleLevel" Reads [F16 F32 I16 I32] (texture: Handle, sampler: Handle, coordinates: F32 * 4, offsets: I32 * 3, level: F32) -> ResRet;
    SampleGrad = "sampleGrad" Reads [F16 F32 I16 I32] (texture: Handle, sampler: Handle, coordinates: F32 * 4, offsets: I32 * 3, ddx: F32 * 3, ddy: F32 * 3, clamp: F32) -> ResRet;
    SampleCmp = "sampleCmp" Reads [F16 F32] (texture: Handle, sampler: Handle, coordinates: F32 * 4, offsets: I32 * 3, reference: F32, clamp: F32) -> ResRet;
    SampleCmpLevelZero = "sampleCmpLevelZero" Reads [F16 F32] (texture: Handle, sampler: Handle, coordinates: F32 * 4, offsets: I32 * 3, reference: F32) -> ResRet;
    SampleCmpLevel = "sampleCmpLevel" Reads [F16 F32] (texture: Handle, sampler: Handle, coordinates: F32 * 4, offsets: I32 * 3, reference: F32, level: F32) -> ResRet;
    SampleCmpBias = "sampleCmpBias" Reads [F16 F32] (texture: Handle, sampler: Handle, coordinates: F32 * 4, offsets: I32 * 3, reference: F32, bias: F32, clamp: F32) -> ResRet;
    SampleCmpGrad = "sampleCmpGrad" Reads [F16 F32] (texture: Handle, sampler: Handle, coordinates: F32 * 4, offsets: I32 * 3, reference: F32, ddx: F32 * 3, ddy: F32 * 3, clamp: F32) -> ResRet;
    TextureGather = "textureGather" Reads [F16 F32 I16 I32] (texture: Handle, sampler: Handle, coordinates: F32 * 4, offsets: I32 * 2, channel: I32) -> ResRet;
    TextureGatherCmp = "textureGatherCmp" Reads [F16 F32 I16 I32] (texture: Handle, sampler: Handle, coordinates: F32 * 4, offsets: I32 * 2, channel: I32, reference: F32) -> ResRet;
    TextureGatherRaw = "textureGatherRaw" Reads [I16 I32 I64] (texture: Handle, sampler: Handle, coordinates: F32 * 4, offsets: I32 * 2) -> ResRet;
    CalculateLOD = "calculateLOD" Reads [F32] (texture: Handle, sampler: Handle, coordinates: F32 * 3, is_clamped: Bool) -> F32;
    WriteSamplerFeedback = "writeSamplerFeedback" Any [] (feedback: Handle, texture: Handle, sampler: Handle, coordinates: F32 * 4, clamp: F32) -> Void;
    WriteSamplerFeedbackBias = "writeSamplerFeedbackBias" Any [] (feedback: Handle, texture: Handle, sampler: Handle, coordinates: F32 * 4, bias: F32, clamp: F32) -> Void;
    WriteSamplerFeedbackLevel = "writeSamplerFeedbackLevel" Any [] (feedback: Handle, texture: Handle, sampler: Handle, coordinates: F32 * 4, level: F32) -> Void;
    WriteSamplerFeedbackGrad = "writeSamplerFeedbackGrad" Any [] (feedback: Handle, texture: Handle, sampler: Handle, coordinates: F32 * 4, ddx: F32 * 3, ddy: F32 * 3, clamp: F32) -> Void;

    // Barriers.
    /// The mode holds the bits of a [`Barrier`](crate::builder::Barrier).
    Barrier = "barrier" Synchronizes [] (mode: ConstI32) -> Void;
    BarrierByMemoryType = "barrierByMemoryType" Synchronizes [] (memory: ConstI32, semantics: ConstI32) -> Void;
    BarrierByMemoryHandle = "barrierByMemoryHandle" Synchronizes [] (view: Handle, semantics: ConstI32) -> Void;
    BarrierByNodeRecordHandle = "barrierByNodeRecordHandle" Synchronizes [] (records: NodeRecordHandle, semantics: ConstI32) -> Void;

    // Waves and quads.
    WaveIsFirstLane = "waveIsFirstLane" Any [] () -> Bool;
    WaveGetLaneIndex = "waveGetLaneIndex" Reads [] () -> I32;
    WaveGetLaneCount = "waveGetLaneCount" Pure [] () -> I32;
    WaveAnyTrue = "waveAnyTrue" Any [] (condition: Bool) -> Bool;
    WaveAllTrue = "waveAllTrue" Any [] (condition: Bool) -> Bool;
    WaveActiveBallot = "waveActiveBallot" Any [] (condition: Bool) -> FourI32;
    WaveAllBitCount = "waveAllOp" Any [] (condition: Bool) -> I32;
    WavePrefixBitCount = "wavePrefixOp" Any [] (condition: Bool) -> I32;
    WaveActiveAllEqual = "waveActiveAllEqual" Any [Bool F16 F32 F64 I16 I32 I64] (value: T) -> Bool;
    WaveReadLaneAt = "waveReadLaneAt" Any [Bool F16 F32 F64 I16 I32 I64] (value: T, lane: I32) -> T;
    WaveReadLaneFirst = "waveReadLaneFirst" Any [Bool F16 F32 F64 I16 I32 I64] (value: T) -> T;
    /// The operator is 0 for the sum, 1 for the product, 2 for the least and 3 for the greatest.
    WaveActiveOp = "waveActiveOp" Any [Bool F16 F32 F64 I16 I32 I64] (value: T, operator: ConstI8, is_unsigned: ConstI8) -> T;
    /// The operator is 0 for and, 1 for or and 2 for exclusive or.
    WaveActiveBit = "waveActiveBit" Any [I16 I32 I64] (value: T, operator: ConstI8) -> T;
    /// The operator is 0 for the sum and 1 for the product.
    WavePrefixOp = "wavePrefixOp" Any [F16 F32 F64 I16 I32 I64] (value: T, operator: ConstI8, is_unsigned: ConstI8) -> T;
    WaveMatch = "waveMatch" Any [F16 F32 F64 I16 I32 I64] (value: T) -> FourI32;
    /// The operator is 0 for the sum, 1 for and, 2 for or, 3 for exclusive or and 4 for the product.
    WaveMultiPrefixOp = "waveMultiPrefixOp" Any [F16 F32 F64 I16 I32 I64] (value: T, mask: I32 * 4, operator: ConstI8, is_unsigned: ConstI8) -> T;
    WaveMultiPrefixBitCount = "waveMultiPrefixBitCount" Any [] (condition: Bool, mask: I32 * 4) -> I32;
    QuadReadLaneAt = "quadReadLaneAt" Any [Bool F16 F32 F64 I16 I32 I64] (value: T, lane: I32) -> T;
    /// The direction is 0 for across x, 1 for across y and 2 for the diagonal.
    QuadOp = "quadOp" Any [F16 F32 F64 I16 I32 I64] (value: T, direction: ConstI8) -> T;
    /// The operator is 0 for any and 1 for all.
    QuadVote = "quadVote" Any [Bool] (condition: Bool, operator: ConstI8) -> Bool;

    // Pixel, geometry, mesh and amplification shaders.
    Discard = "discard" Any [] (condition: Bool) -> Void;
    EmitStream = "emitStream" Any [] (stream: ConstI8) -> Void;
    CutStream = "cutStream" Any [] (stream: ConstI8) -> Void;
    EmitThenCutStream = "emitThenCutStream" Any [] (stream: ConstI8) -> Void;
    SetMeshOutputCounts = "setMeshOutputCounts" Any [] (vertices: I32, primitives: I32) -> Void;
    EmitIndices = "emitIndices" Any [] (primitive: I32, vertices: I32 * 3) -> Void;
    /// The entry must declare the payload's size.
    GetMeshPayload = "getMeshPayload" Reads [StructPointer] () -> T;
    DispatchMesh = "dispatchMesh" Any [StructPointer] (groups: I32 * 3, payload: T) -> Void;

    // Ray tracing.
    InstanceID = "instanceID" Pure [I32] () -> I32;
    InstanceIndex = "instanceIndex" Pure [I32] () -> I32;
    PrimitiveIndex = "primitiveIndex" Pure [I32] () -> I32;
    GeometryIndex = "geometryIndex" Pure [I32] () -> I32;
    HitKind = "hitKind" Pure [I32] () -> I32;
    RayFlags = "rayFlags" Pure [I32] () -> I32;
    DispatchRaysIndex = "dispatchRaysIndex" Pure [I32] (axis: I8) -> I32;
    DispatchRaysDimensions = "dispatchRaysDimensions" Pure [I32] (axis: I8) -> I32;
    WorldRayOrigin = "worldRayOrigin" Pure [F32] (axis: I8) -> F32;
    WorldRayDirection = "worldRayDirection" Pure [F32] (axis: I8) -> F32;
    ObjectRayOrigin = "objectRayOrigin" Pure [F32] (axis: I8) -> F32;
    ObjectRayDirection = "objectRayDirection" Pure [F32] (axis: I8) -> F32;
    ObjectToWorld = "objectToWorld" Pure [F32] (row: I32, column: I8) -> F32;
    WorldToObject = "worldToObject" Pure [F32] (row: I32, column: I8) -> F32;
    RayTMin = "rayTMin" Pure [F32] () -> F32;
    RayTCurrent = "rayTCurrent" Reads [F32] () -> F32;
    IgnoreHit = "ignoreHit" Exits [] () -> Void;
    AcceptHitAndEndSearch = "acceptHitAndEndSearch" Exits [] () -> Void;
    TraceRay = "traceRay" Any [StructPointer] (scene: Handle, flags: I32, instance_mask: I32, hit_group_offset: I32, hit_group_stride: I32, miss_shader: I32, origin: F32 * 3, t_min: F32, direction: F32 * 3, t_max: F32, payload: T) -> Void;
    ReportHit = "reportHit" Any [StructPointer] (t: F32, kind: I32, attributes: T) -> Bool;
    CallShader = "callShader" Any [StructPointer] (shader: I32, parameter: T) -> Void;

    // Ray queries.
    AllocateRayQuery = "allocateRayQuery" Any [] (flags: ConstI32) -> I32;
    RayQuery_TraceRayInline = "rayQuery_TraceRayInline" Any [] (query: I32, scene: Handle, flags: I32, instance_mask: I32, origin: F32 * 3, t_min: F32, direction: F32 * 3, t_max: F32) -> Void;
    RayQuery_Proceed = "rayQuery_Proceed" Any [Bool] (query: I32) -> Bool;
    RayQuery_Abort = "rayQuery_Abort" Any [] (query: I32) -> Void;
    RayQuery_CommitNonOpaqueTriangleHit = "rayQuery_CommitNonOpaqueTriangleHit" Any [] (query: I32) -> Void;
    RayQuery_CommitProceduralPrimitiveHit = "rayQuery_CommitProceduralPrimitiveHit" Any [] (query: I32, t: F32) -> Void;
    RayQuery_CommittedStatus RayQuery_CandidateType RayQuery_RayFlags
    RayQuery_CandidateInstanceIndex RayQuery_CandidateInstanceID RayQuery_CandidateGeometryIndex
    RayQuery_CandidatePrimitiveIndex RayQuery_CandidateInstanceContributionToHitGroupIndex
    RayQuery_CommittedInstanceIndex RayQuery_CommittedInstanceID RayQuery_CommittedGeometryIndex
    RayQuery_CommittedPrimitiveIndex RayQuery_CommittedInstanceContributionToHitGroupIndex
        = "rayQuery_StateScalar" Reads [I32] (query: I32) -> I32;
    RayQuery_CandidateProceduralPrimitiveNonOpaque RayQuery_CandidateTriangleFrontFace
    RayQuery_CommittedTriangleFrontFace = "rayQuery_StateScalar" Reads [Bool] (query: I32) -> Bool;
    RayQuery_RayTMin RayQuery_CandidateTriangleRayT RayQuery_CommittedRayT
        = "rayQuery_StateScalar" Reads [F32] (query: I32) -> F32;
    RayQuery_WorldRayOrigin RayQuery_WorldRayDirection
    RayQuery_CandidateTriangleBarycentrics RayQuery_CandidateObjectRayOrigin RayQuery_CandidateObjectRayDirection
    RayQuery_CommittedTriangleBarycentrics RayQuery_CommittedObjectRayOrigin RayQuery_CommittedObjectRayDirection
        = "rayQuery_StateVector" Reads [F32] (query: I32, axis: ConstI8) -> F32;
    RayQuery_CandidateObjectToWorld3x4 RayQuery_CandidateWorldToObject3x4
    RayQuery_CommittedObjectToWorld3x4 RayQuery_CommittedWorldToObject3x4
        = "rayQuery_StateMatrix" Reads [F32] (query: I32, row: I32, column: I8) -> F32;

    // Work graphs.
    CreateNodeInputRecordHandle = "createNodeInputRecordHandle" Pure [] (input: ConstI32) -> NodeRecordHandle;
    CreateNodeOutputHandle = "createNodeOutputHandle" Pure [] (output: ConstI32) -> NodeHandle;
    IndexNodeHandle = "indexNodeHandle" Pure [] (outputs: NodeHandle, index: I32) -> NodeHandle;
    /// `info` is a constant `dx.types.NodeInfo` of two `I32`s: the output's flags and record size.
    AnnotateNodeHandle = "annotateNodeHandle" Pure [] (output: NodeHandle, info: NodeInfo) -> NodeHandle;
    /// `info` is a constant `dx.types.NodeRecordInfo` of two `I32`s: the flags and the record size.
    AnnotateNodeRecordHandle = "annotateNodeRecordHandle" Pure [] (records: NodeRecordHandle, info: NodeRecordInfo) -> NodeRecordHandle;
    AllocateNodeOutputRecords = "allocateNodeOutputRecords" Any [] (output: NodeHandle, count: I32, is_per_thread: ConstBool) -> NodeRecordHandle;
    /// The pointer is into [`NodeRecord`](crate::builder::AddressSpace::NodeRecord).
    GetNodeRecordPtr = "getNodeRecordPtr" Pure [StructPointer] (records: NodeRecordHandle, index: I32) -> T;
    IncrementOutputCount = "incrementOutputCount" Any [] (output: NodeHandle, count: I32, is_per_thread: ConstBool) -> Void;
    OutputComplete = "outputComplete" Any [] (records: NodeRecordHandle) -> Void;
    GetInputRecordCount = "getInputRecordCount" Reads [] (records: NodeRecordHandle) -> I32;
    FinishedCrossGroupSharing = "finishedCrossGroupSharing" Any [] (records: NodeRecordHandle) -> Bool;
    NodeOutputIsValid = "nodeOutputIsValid" Reads [] (output: NodeHandle) -> Bool;
    GetRemainingRecursionLevels = "getRemainingRecursionLevels" Reads [] () -> I32;
}
