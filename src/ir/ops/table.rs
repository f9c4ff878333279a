//! Every `dx.op` operation, in the order of the opcodes.
//!
//! A row is `Name = opcode => class[overloads](operands) -> result, effects, options;`, and
//! operations that differ only in their opcode share one. The operands follow the opcode, and have
//! the names that listings show. The options are the methods of [`Definition`].

use super::{Counters, Definition, Effects, Overloads, Parameter, Slot, Traits};
use crate::info::{ShaderFlags, StageMask};

operations! {
    // Registers of shaders that were converted from DXBC.
    TempRegLoad = 0 => tempRegLoad[F16 F32 I16 I32](index: I32) -> T, Reads;
    TempRegStore = 1 => tempRegStore[F16 F32 I16 I32](index: I32, value: T) -> Void, Any;
    MinPrecXRegLoad = 2 => minPrecXRegLoad[F16 I16](regIndex: FloatPointer, index: I32,
        component: I8) -> T, Reads;
    MinPrecXRegStore = 3 => minPrecXRegStore[F16 I16](regIndex: FloatPointer, index: I32,
        component: I8, value: T) -> Void, Any;

    // Signatures.
    LoadInput = 4 => loadInput[F16 F32 I16 I32](inputSigId: I32, rowIndex: I32, colIndex: I8,
        gsVertexAxis: I32) -> T, Pure, counts(SIG_LD);
    StoreOutput = 5 => storeOutput[F16 F32 I16 I32](outputSigId: I32, rowIndex: I32, colIndex: I8,
        value: T) -> Void, Any, counts(SIG_ST);

    // Mathematics.
    FAbs = 6, Saturate = 7 => unary[F16 F32 F64 VECTOR](value: T) -> T, Pure, counts(FLOATS);
    IsNaN = 8, IsInf = 9, IsFinite = 10, IsNormal = 11 => isSpecialFloat[F16 F32 VECTOR](value: T)
        -> BoolLikeT, Pure, counts(FLOATS);
    Cos = 12, Sin = 13, Tan = 14, Acos = 15, Asin = 16, Atan = 17, Hcos = 18, Hsin = 19, Htan = 20,
        Exp = 21, Frc = 22, Log = 23, Sqrt = 24, Rsqrt = 25, Round_ne = 26, Round_ni = 27,
        Round_pi = 28, Round_z = 29 => unary[F16 F32 VECTOR](value: T) -> T, Pure, counts(FLOATS);
    Bfrev = 30 => unary[I16 I32 I64 VECTOR](value: T) -> T, Pure, counts(UINTS);
    Countbits = 31, FirstbitLo = 32, FirstbitHi = 33, FirstbitSHi = 34 =>
        unaryBits[I16 I32 I64 VECTOR](value: T) -> I32LikeT, Pure, counts(UINTS);
    FMax = 35, FMin = 36 => binary[F16 F32 F64 VECTOR](a: T, b: T) -> T, Pure, counts(FLOATS);
    IMax = 37, IMin = 38 => binary[I16 I32 I64 VECTOR](a: T, b: T) -> T, Pure, counts(INTS);
    UMax = 39, UMin = 40 => binary[I16 I32 I64 VECTOR](a: T, b: T) -> T, Pure, counts(UINTS);
    IMul = 41 => binaryWithTwoOuts[I32](a: T, b: T) -> TwoI32, Pure, counts(INTS);
    UMul = 42, UDiv = 43 => binaryWithTwoOuts[I32](a: T, b: T) -> TwoI32, Pure, counts(UINTS);
    UAddc = 44, USubb = 45 => binaryWithCarryOrBorrow[I32](a: T, b: T) -> I32AndCarry, Pure,
        counts(UINTS);
    FMad = 46 => tertiary[F16 F32 F64 VECTOR](a: T, b: T, c: T) -> T, Pure;
    Fma = 47 => tertiary[F64 VECTOR](a: T, b: T, c: T) -> T, Pure, counts(FLOATS);
    IMad = 48 => tertiary[I16 I32 I64 VECTOR](a: T, b: T, c: T) -> T, Pure, counts(INTS);
    UMad = 49 => tertiary[I16 I32 I64 VECTOR](a: T, b: T, c: T) -> T, Pure, counts(UINTS);
    Msad = 50 => tertiary[I32](a: T, b: T, c: T) -> T, Pure, flags(MSAD), counts(UINTS);
    Ibfe = 51 => tertiary[I32](a: T, b: T, c: T) -> T, Pure, counts(INTS);
    Ubfe = 52 => tertiary[I32](a: T, b: T, c: T) -> T, Pure, counts(UINTS);
    Bfi = 53 => quaternary[I32](width: T, offset: T, value: T, replacedValue: T) -> T, Pure,
        counts(UINTS);
    Dot2 = 54 => dot2[F16 F32](ax: T, ay: T, bx: T, by: T) -> T, Pure, counts(FLOATS);
    Dot3 = 55 => dot3[F16 F32](ax: T, ay: T, az: T, bx: T, by: T, bz: T) -> T, Pure, counts(FLOATS);
    Dot4 = 56 => dot4[F16 F32](ax: T, ay: T, az: T, aw: T, bx: T, by: T, bz: T, bw: T) -> T, Pure,
        counts(FLOATS);

    // Resources.
    CreateHandle = 57 => createHandle[](resourceClass: I8 const, rangeId: I32 const, index: I32,
        nonUniformIndex: I1 const) -> Handle, Reads;
    CBufferLoad = 58 => cbufferLoad[F16 F32 F64 I8 I16 I32 I64](handle: Handle, byteOffset: I32,
        alignment: I32 const) -> T, Reads;
    CBufferLoadLegacy = 59 => cbufferLoadLegacy[F16 F32 F64 I16 I32 I64](handle: Handle,
        regIndex: I32) -> CBufRet, Reads;
    Sample = 60 => sample[F16 F32 I16 I32](srv: Handle, sampler: Handle, coord0: F32, coord1: F32,
        coord2: F32, coord3: F32, offset0: I32, offset1: I32, offset2: I32, clamp: F32) -> ResRet,
        Reads, stages(QUADS), traits(DERIVATIVE), flags(USES_DERIVATIVES), counts(TEX_NORM);
    SampleBias = 61 => sampleBias[F16 F32 I16 I32](srv: Handle, sampler: Handle, coord0: F32,
        coord1: F32, coord2: F32, coord3: F32, offset0: I32, offset1: I32, offset2: I32, bias: F32,
        clamp: F32) -> ResRet, Reads, stages(QUADS), traits(DERIVATIVE), flags(USES_DERIVATIVES),
        counts(TEX_BIAS);
    SampleLevel = 62 => sampleLevel[F16 F32 I16 I32](srv: Handle, sampler: Handle, coord0: F32,
        coord1: F32, coord2: F32, coord3: F32, offset0: I32, offset1: I32, offset2: I32, LOD: F32)
        -> ResRet, Reads, counts(TEX_NORM);
    SampleGrad = 63 => sampleGrad[F16 F32 I16 I32](srv: Handle, sampler: Handle, coord0: F32,
        coord1: F32, coord2: F32, coord3: F32, offset0: I32, offset1: I32, offset2: I32, ddx0: F32,
        ddx1: F32, ddx2: F32, ddy0: F32, ddy1: F32, ddy2: F32, clamp: F32) -> ResRet, Reads,
        counts(TEX_GRAD);
    SampleCmp = 64 => sampleCmp[F16 F32](srv: Handle, sampler: Handle, coord0: F32, coord1: F32,
        coord2: F32, coord3: F32, offset0: I32, offset1: I32, offset2: I32, compareValue: F32,
        clamp: F32) -> ResRet, Reads, stages(QUADS), traits(DERIVATIVE), flags(USES_DERIVATIVES),
        counts(TEX_CMP);
    SampleCmpLevelZero = 65 => sampleCmpLevelZero[F16 F32](srv: Handle, sampler: Handle,
        coord0: F32, coord1: F32, coord2: F32, coord3: F32, offset0: I32, offset1: I32,
        offset2: I32, compareValue: F32) -> ResRet, Reads, counts(TEX_CMP);
    TextureLoad = 66 => textureLoad[F16 F32 I16 I32](srv: Handle, mipLevelOrSampleCount: I32,
        coord0: I32, coord1: I32, coord2: I32, offset0: I32, offset1: I32, offset2: I32) -> ResRet,
        Reads, counts(TEX_LOAD);
    TextureStore = 67 => textureStore[F16 F32 I16 I32](srv: Handle, coord0: I32, coord1: I32,
        coord2: I32, value0: T, value1: T, value2: T, value3: T, mask: I8) -> Void, Any,
        counts(TEX_STORE);
    BufferLoad = 68 => bufferLoad[F16 F32 I16 I32](srv: Handle, index: I32, wot: I32) -> ResRet,
        Reads, counts(TEX_LOAD);
    BufferStore = 69 => bufferStore[F16 F32 I16 I32](uav: Handle, coord0: I32, coord1: I32,
        value0: T, value1: T, value2: T, value3: T, mask: I8) -> Void, Any, counts(TEX_STORE);
    BufferUpdateCounter = 70 => bufferUpdateCounter[](uav: Handle, inc: I8) -> I32, Any,
        counts(ATOMIC);
    CheckAccessFullyMapped = 71 => checkAccessFullyMapped[I32](status: T) -> I1, Reads,
        flags(TILED_RESOURCES);
    GetDimensions = 72 => getDimensions[](handle: Handle, mipLevel: I32) -> Dimensions, Reads;
    TextureGather = 73 => textureGather[F16 F32 I16 I32](srv: Handle, sampler: Handle, coord0: F32,
        coord1: F32, coord2: F32, coord3: F32, offset0: I32, offset1: I32, channel: I32) -> ResRet,
        Reads, counts(TEX_NORM);
    TextureGatherCmp = 74 => textureGatherCmp[F16 F32 I16 I32](srv: Handle, sampler: Handle,
        coord0: F32, coord1: F32, coord2: F32, coord3: F32, offset0: I32, offset1: I32,
        channel: I32, compareValue: F32) -> ResRet, Reads, counts(TEX_CMP);
    Texture2DMSGetSamplePosition = 75 => texture2DMSGetSamplePosition[](srv: Handle, index: I32)
        -> SamplePos, Reads;
    RenderTargetGetSamplePosition = 76 => renderTargetGetSamplePosition[](index: I32) -> SamplePos,
        Reads, stages(PIXEL);
    RenderTargetGetSampleCount = 77 => renderTargetGetSampleCount[]() -> I32, Reads, stages(PIXEL);
    AtomicBinOp = 78 => atomicBinOp[I32 I64](handle: Handle, atomicOp: I32, offset0: I32,
        offset1: I32, offset2: I32, newValue: T) -> T, Any, counts(ATOMIC);
    AtomicCompareExchange = 79 => atomicCompareExchange[I32 I64](handle: Handle, offset0: I32,
        offset1: I32, offset2: I32, compareValue: T, newValue: T) -> T, Any, counts(ATOMIC);

    // Barriers, derivatives and the values of pixel shaders.
    Barrier = 80 => barrier[](barrierMode: I32 const) -> Void, Synchronizes, traits(BARRIER),
        counts(BARRIER);
    CalculateLOD = 81 => calculateLOD[F32](handle: Handle, sampler: Handle, coord0: T, coord1: T,
        coord2: T, clamped: I1) -> F32, Reads, stages(QUADS), traits(DERIVATIVE),
        flags(USES_DERIVATIVES);
    Discard = 82 => discard[](condition: I1) -> Void, Any, stages(PIXEL);
    DerivCoarseX = 83, DerivCoarseY = 84, DerivFineX = 85, DerivFineY = 86 =>
        unary[F16 F32 VECTOR](value: T) -> T, Pure, stages(QUADS), traits(DERIVATIVE),
        flags(USES_DERIVATIVES);
    EvalSnapped = 87 => evalSnapped[F16 F32](inputSigId: I32, inputRowIndex: I32, inputColIndex: I8,
        offsetX: I32, offsetY: I32) -> T, Pure, stages(PIXEL);
    EvalSampleIndex = 88 => evalSampleIndex[F16 F32](inputSigId: I32, inputRowIndex: I32,
        inputColIndex: I8, sampleIndex: I32) -> T, Pure, stages(PIXEL);
    EvalCentroid = 89 => evalCentroid[F16 F32](inputSigId: I32, inputRowIndex: I32,
        inputColIndex: I8) -> T, Pure, stages(PIXEL);
    SampleIndex = 90 => sampleIndex[I32]() -> T, Pure, stages(PIXEL);
    Coverage = 91 => coverage[I32]() -> T, Pure, stages(PIXEL);
    InnerCoverage = 92 => innerCoverage[I32]() -> T, Pure, stages(PIXEL), flags(INNER_COVERAGE);

    // Thread groups, geometry and tessellation.
    ThreadId = 93 => threadId[I32](component: I32) -> T, Pure, stages(GROUPED);
    GroupId = 94 => groupId[I32](component: I32) -> T, Pure, stages(GROUPED);
    ThreadIdInGroup = 95 => threadIdInGroup[I32](component: I32) -> T, Pure, stages(GROUPED);
    FlattenedThreadIdInGroup = 96 => flattenedThreadIdInGroup[I32]() -> T, Pure, stages(GROUPED);
    EmitStream = 97 => emitStream[](streamId: I8) -> Void, Any, stages(GEOMETRY), counts(GS_EMIT);
    CutStream = 98 => cutStream[](streamId: I8) -> Void, Any, stages(GEOMETRY), counts(GS_CUT);
    EmitThenCutStream = 99 => emitThenCutStream[](streamId: I8) -> Void, Any, stages(GEOMETRY),
        counts(GS_EMIT GS_CUT);
    GSInstanceID = 100 => gsInstanceID[I32]() -> T, Pure, stages(GEOMETRY);
    MakeDouble = 101 => makeDouble[F64](lo: I32, hi: I32) -> T, Pure;
    SplitDouble = 102 => splitDouble[F64](value: T) -> SplitDouble, Pure;
    LoadOutputControlPoint = 103 => loadOutputControlPoint[F16 F32 I16 I32](inputSigId: I32,
        row: I32, col: I8, index: I32) -> T, Pure, stages(DOMAIN HULL), counts(SIG_LD);
    LoadPatchConstant = 104 => loadPatchConstant[F16 F32 I16 I32](inputSigId: I32, row: I32,
        col: I8) -> T, Pure, stages(DOMAIN HULL), counts(SIG_LD);
    DomainLocation = 105 => domainLocation[F32](component: I8 const) -> T, Pure, stages(DOMAIN);
    StorePatchConstant = 106 => storePatchConstant[F16 F32 I16 I32](outputSigID: I32, row: I32,
        col: I8, value: T) -> Void, Any, stages(HULL), counts(SIG_ST);
    OutputControlPointID = 107 => outputControlPointID[I32]() -> T, Pure, stages(HULL);
    PrimitiveID = 108 => primitiveID[I32]() -> T, Pure, stages(GEOMETRY DOMAIN HULL);
    CycleCounterLegacy = 109 => cycleCounterLegacy[]() -> TwoI32, Any;

    // Waves and quads.
    WaveIsFirstLane = 110 => waveIsFirstLane[]() -> I1, Any, traits(WAVE);
    WaveGetLaneIndex = 111 => waveGetLaneIndex[]() -> I32, Reads, traits(WAVE);
    WaveGetLaneCount = 112 => waveGetLaneCount[]() -> I32, Pure, traits(WAVE);
    WaveAnyTrue = 113 => waveAnyTrue[](cond: I1) -> I1, Any, traits(WAVE);
    WaveAllTrue = 114 => waveAllTrue[](cond: I1) -> I1, Any, traits(WAVE);
    WaveActiveAllEqual = 115 => waveActiveAllEqual[F16 F32 F64 I1 I8 I16 I32 I64 VECTOR](value: T)
        -> BoolLikeT, Any, traits(WAVE);
    WaveActiveBallot = 116 => waveActiveBallot[](cond: I1) -> FourI32, Any, traits(WAVE);
    WaveReadLaneAt = 117 => waveReadLaneAt[F16 F32 F64 I1 I8 I16 I32 I64 VECTOR](value: T,
        lane: I32) -> T, Any, traits(WAVE);
    WaveReadLaneFirst = 118 => waveReadLaneFirst[F16 F32 F64 I1 I8 I16 I32 I64 VECTOR](value: T)
        -> T, Any, traits(WAVE);
    WaveActiveOp = 119 => waveActiveOp[F16 F32 F64 I1 I8 I16 I32 I64 VECTOR](value: T, op: I8 const,
        sop: I8 const) -> T, Any, traits(WAVE);
    WaveActiveBit = 120 => waveActiveBit[I8 I16 I32 I64 VECTOR](value: T, op: I8 const) -> T, Any,
        traits(WAVE);
    WavePrefixOp = 121 => wavePrefixOp[F16 F32 F64 I8 I16 I32 I64 VECTOR](value: T, op: I8 const,
        sop: I8 const) -> T, Any, traits(WAVE);
    QuadReadLaneAt = 122 => quadReadLaneAt[F16 F32 F64 I1 I8 I16 I32 I64 VECTOR](value: T,
        quadLane: I32) -> T, Any, stages(QUADS), traits(WAVE QUAD);
    QuadOp = 123 => quadOp[F16 F32 F64 I8 I16 I32 I64 VECTOR](value: T, op: I8 const) -> T, Any,
        stages(QUADS), traits(WAVE QUAD);

    // Conversions.
    BitcastI16toF16 = 124 => bitcastI16toF16[](value: I16) -> F16, Pure;
    BitcastF16toI16 = 125 => bitcastF16toI16[](value: F16) -> I16, Pure;
    BitcastI32toF32 = 126 => bitcastI32toF32[](value: I32) -> F32, Pure;
    BitcastF32toI32 = 127 => bitcastF32toI32[](value: F32) -> I32, Pure;
    BitcastI64toF64 = 128 => bitcastI64toF64[](value: I64) -> F64, Pure;
    BitcastF64toI64 = 129 => bitcastF64toI64[](value: F64) -> I64, Pure;
    LegacyF32ToF16 = 130 => legacyF32ToF16[](value: F32) -> I32, Pure;
    LegacyF16ToF32 = 131 => legacyF16ToF32[](value: I32) -> F32, Pure;
    LegacyDoubleToFloat = 132 => legacyDoubleToFloat[](value: F64) -> F32, Pure;
    LegacyDoubleToSInt32 = 133 => legacyDoubleToSInt32[](value: F64) -> I32, Pure;
    LegacyDoubleToUInt32 = 134 => legacyDoubleToUInt32[](value: F64) -> I32, Pure;
    WaveAllBitCount = 135 => waveAllOp[](value: I1) -> I32, Any, traits(WAVE);
    WavePrefixBitCount = 136 => wavePrefixOp[](value: I1) -> I32, Any, traits(WAVE);

    // Shader models 6.1 and 6.2.
    AttributeAtVertex = 137 => attributeAtVertex[F16 F32 I16 I32](inputSigId: I32,
        inputRowIndex: I32, inputColIndex: I8, VertexID: I8) -> T, Pure, since(1), stages(PIXEL),
        flags(BARYCENTRICS);
    ViewID = 138 => viewID[I32]() -> T, Pure, since(1),
        stages(VERTEX HULL DOMAIN GEOMETRY PIXEL MESH), flags(VIEW_ID);
    RawBufferLoad = 139 => rawBufferLoad[F16 F32 F64 I16 I32 I64](srv: Handle, index: I32,
        elementOffset: I32, mask: I8 const, alignment: I32 const) -> ResRet, Reads, since(2),
        linked_to_any_model(), counts(TEX_LOAD);
    RawBufferStore = 140 => rawBufferStore[F16 F32 F64 I16 I32 I64](uav: Handle, index: I32,
        elementOffset: I32, value0: T, value1: T, value2: T, value3: T, mask: I8 const,
        alignment: I32 const) -> Void, Any, since(2), linked_to_any_model(), counts(TEX_STORE);

    // Shader model 6.3: ray tracing.
    InstanceID = 141 => instanceID[I32]() -> T, Pure, since(3), stages(HITS);
    InstanceIndex = 142 => instanceIndex[I32]() -> T, Pure, since(3), stages(HITS);
    HitKind = 143 => hitKind[I32]() -> T, Pure, since(3), stages(HITS);
    RayFlags = 144 => rayFlags[I32]() -> T, Pure, since(3), stages(RAYS);
    DispatchRaysIndex = 145 => dispatchRaysIndex[I32](col: I8) -> T, Pure, since(3),
        stages(LIBRARY RAY);
    DispatchRaysDimensions = 146 => dispatchRaysDimensions[I32](col: I8) -> T, Pure, since(3),
        stages(LIBRARY RAY);
    WorldRayOrigin = 147 => worldRayOrigin[F32](col: I8) -> T, Pure, since(3), stages(RAYS);
    WorldRayDirection = 148 => worldRayDirection[F32](col: I8) -> T, Pure, since(3), stages(RAYS);
    ObjectRayOrigin = 149 => objectRayOrigin[F32](col: I8) -> T, Pure, since(3), stages(HITS);
    ObjectRayDirection = 150 => objectRayDirection[F32](col: I8) -> T, Pure, since(3), stages(HITS);
    ObjectToWorld = 151 => objectToWorld[F32](row: I32, col: I8) -> T, Pure, since(3), stages(HITS);
    WorldToObject = 152 => worldToObject[F32](row: I32, col: I8) -> T, Pure, since(3), stages(HITS);
    RayTMin = 153 => rayTMin[F32]() -> T, Pure, since(3), stages(RAYS);
    RayTCurrent = 154 => rayTCurrent[F32]() -> T, Reads, since(3), stages(RAYS);
    IgnoreHit = 155 => ignoreHit[]() -> Void, Exits, since(3), stages(ANY_HIT);
    AcceptHitAndEndSearch = 156 => acceptHitAndEndSearch[]() -> Void, Exits, since(3),
        stages(ANY_HIT);
    TraceRay = 157 => traceRay[STRUCT_POINTER](AccelerationStructure: Handle, RayFlags: I32,
        InstanceInclusionMask: I32, RayContributionToHitGroupIndex: I32,
        MultiplierForGeometryContributionToShaderIndex: I32, MissShaderIndex: I32, Origin_X: F32,
        Origin_Y: F32, Origin_Z: F32, TMin: F32, Direction_X: F32, Direction_Y: F32,
        Direction_Z: F32, TMax: F32, payload: T) -> Void, Any, since(3), stages(TRACING);
    ReportHit = 158 => reportHit[STRUCT_POINTER](THit: F32, HitKind: I32, Attributes: T) -> I1, Any,
        since(3), stages(LIBRARY INTERSECTION);
    CallShader = 159 => callShader[STRUCT_POINTER](ShaderIndex: I32, Parameter: T) -> Void, Any,
        since(3), stages(LIBRARY CLOSEST_HIT RAY_GENERATION MISS CALLABLE);
    CreateHandleForLib = 160 => createHandleForLib[OBJECT](Resource: T) -> Handle, Reads, since(3),
        linked_to_any_model();
    PrimitiveIndex = 161 => primitiveIndex[I32]() -> T, Pure, since(3), stages(HITS);

    // Shader model 6.4.
    Dot2AddHalf = 162 => dot2AddHalf[F32](acc: T, ax: F16, ay: F16, bx: F16, by: F16) -> T, Pure,
        since(4), counts(FLOATS);
    Dot4AddI8Packed = 163 => dot4AddPacked[I32](acc: T, a: I32, b: I32) -> T, Pure, since(4),
        counts(INTS);
    Dot4AddU8Packed = 164 => dot4AddPacked[I32](acc: T, a: I32, b: I32) -> T, Pure, since(4),
        counts(UINTS);

    // Shader model 6.5: mesh shaders, sampler feedback and ray queries.
    WaveMatch = 165 => waveMatch[F16 F32 F64 I8 I16 I32 I64 VECTOR](value: T) -> FourI32, Any,
        since(5), traits(WAVE);
    WaveMultiPrefixOp = 166 => waveMultiPrefixOp[F16 F32 F64 I8 I16 I32 I64 VECTOR](value: T,
        mask0: I32, mask1: I32, mask2: I32, mask3: I32, op: I8 const, sop: I8 const) -> T, Any,
        since(5), traits(WAVE);
    WaveMultiPrefixBitCount = 167 => waveMultiPrefixBitCount[](value: I1, mask0: I32, mask1: I32,
        mask2: I32, mask3: I32) -> I32, Any, since(5), traits(WAVE);
    SetMeshOutputCounts = 168 => setMeshOutputCounts[](numVertices: I32, numPrimitives: I32)
        -> Void, Any, since(5), stages(MESH);
    EmitIndices = 169 => emitIndices[](PrimitiveIndex: I32, VertexIndex0: I32, VertexIndex1: I32,
        VertexIndex2: I32) -> Void, Any, since(5), stages(MESH);
    GetMeshPayload = 170 => getMeshPayload[STRUCT_POINTER]() -> T, Reads, since(5), stages(MESH);
    StoreVertexOutput = 171 => storeVertexOutput[F16 F32 I16 I32](outputSigId: I32, rowIndex: I32,
        colIndex: I8, value: T, vertexIndex: I32) -> Void, Any, since(5), stages(MESH),
        counts(SIG_ST);
    StorePrimitiveOutput = 172 => storePrimitiveOutput[F16 F32 I16 I32](outputSigId: I32,
        rowIndex: I32, colIndex: I8, value: T, primitiveIndex: I32) -> Void, Any, since(5),
        stages(MESH), counts(SIG_ST);
    DispatchMesh = 173 => dispatchMesh[STRUCT_POINTER](threadGroupCountX: I32,
        threadGroupCountY: I32, threadGroupCountZ: I32, payload: T) -> Void, Any, since(5),
        stages(AMPLIFICATION);
    WriteSamplerFeedback = 174 => writeSamplerFeedback[](feedbackTex: Handle, sampledTex: Handle,
        sampler: Handle, c0: F32, c1: F32, c2: F32, c3: F32, clamp: F32) -> Void, Any, since(5),
        stages(LIBRARY PIXEL), traits(DERIVATIVE FEEDBACK), flags(SAMPLER_FEEDBACK),
        counts(TEX_STORE);
    WriteSamplerFeedbackBias = 175 => writeSamplerFeedbackBias[](feedbackTex: Handle,
        sampledTex: Handle, sampler: Handle, c0: F32, c1: F32, c2: F32, c3: F32, bias: F32,
        clamp: F32) -> Void, Any, since(5), stages(LIBRARY PIXEL), traits(DERIVATIVE FEEDBACK),
        flags(SAMPLER_FEEDBACK), counts(TEX_STORE);
    WriteSamplerFeedbackLevel = 176 => writeSamplerFeedbackLevel[](feedbackTex: Handle,
        sampledTex: Handle, sampler: Handle, c0: F32, c1: F32, c2: F32, c3: F32, lod: F32) -> Void,
        Any, since(5), traits(FEEDBACK), flags(SAMPLER_FEEDBACK), counts(TEX_STORE);
    WriteSamplerFeedbackGrad = 177 => writeSamplerFeedbackGrad[](feedbackTex: Handle,
        sampledTex: Handle, sampler: Handle, c0: F32, c1: F32, c2: F32, c3: F32, ddx0: F32,
        ddx1: F32, ddx2: F32, ddy0: F32, ddy1: F32, ddy2: F32, clamp: F32) -> Void, Any, since(5),
        traits(FEEDBACK), flags(SAMPLER_FEEDBACK), counts(TEX_STORE);
    AllocateRayQuery = 178 => allocateRayQuery[](constRayFlags: I32 const) -> I32, Any, since(5),
        flags(RAYTRACING_TIER_1_1);
    RayQuery_TraceRayInline = 179 => rayQuery_TraceRayInline[](rayQueryHandle: I32,
        accelerationStructure: Handle, rayFlags: I32, instanceInclusionMask: I32, origin_X: F32,
        origin_Y: F32, origin_Z: F32, tMin: F32, direction_X: F32, direction_Y: F32,
        direction_Z: F32, tMax: F32) -> Void, Any, since(5);
    RayQuery_Proceed = 180 => rayQuery_Proceed[I1](rayQueryHandle: I32) -> T, Any, since(5);
    RayQuery_Abort = 181 => rayQuery_Abort[](rayQueryHandle: I32) -> Void, Any, since(5);
    RayQuery_CommitNonOpaqueTriangleHit = 182 =>
        rayQuery_CommitNonOpaqueTriangleHit[](rayQueryHandle: I32) -> Void, Any, since(5);
    RayQuery_CommitProceduralPrimitiveHit = 183 =>
        rayQuery_CommitProceduralPrimitiveHit[](rayQueryHandle: I32, t: F32) -> Void, Any, since(5);
    RayQuery_CommittedStatus = 184, RayQuery_CandidateType = 185 =>
        rayQuery_StateScalar[I32](rayQueryHandle: I32) -> T, Reads, since(5);
    RayQuery_CandidateObjectToWorld3x4 = 186, RayQuery_CandidateWorldToObject3x4 = 187,
        RayQuery_CommittedObjectToWorld3x4 = 188, RayQuery_CommittedWorldToObject3x4 = 189 =>
        rayQuery_StateMatrix[F32](rayQueryHandle: I32, row: I32, col: I8) -> T, Reads, since(5);
    RayQuery_CandidateProceduralPrimitiveNonOpaque = 190, RayQuery_CandidateTriangleFrontFace = 191,
        RayQuery_CommittedTriangleFrontFace = 192 => rayQuery_StateScalar[I1](rayQueryHandle: I32)
        -> T, Reads, since(5);
    RayQuery_CandidateTriangleBarycentrics = 193, RayQuery_CommittedTriangleBarycentrics = 194 =>
        rayQuery_StateVector[F32](rayQueryHandle: I32, component: I8 const) -> T, Reads, since(5);
    RayQuery_RayFlags = 195 => rayQuery_StateScalar[I32](rayQueryHandle: I32) -> T, Reads, since(5);
    RayQuery_WorldRayOrigin = 196, RayQuery_WorldRayDirection = 197 =>
        rayQuery_StateVector[F32](rayQueryHandle: I32, component: I8 const) -> T, Reads, since(5);
    RayQuery_RayTMin = 198, RayQuery_CandidateTriangleRayT = 199, RayQuery_CommittedRayT = 200 =>
        rayQuery_StateScalar[F32](rayQueryHandle: I32) -> T, Reads, since(5);
    RayQuery_CandidateInstanceIndex = 201, RayQuery_CandidateInstanceID = 202,
        RayQuery_CandidateGeometryIndex = 203, RayQuery_CandidatePrimitiveIndex = 204 =>
        rayQuery_StateScalar[I32](rayQueryHandle: I32) -> T, Reads, since(5);
    RayQuery_CandidateObjectRayOrigin = 205, RayQuery_CandidateObjectRayDirection = 206 =>
        rayQuery_StateVector[F32](rayQueryHandle: I32, component: I8 const) -> T, Reads, since(5);
    RayQuery_CommittedInstanceIndex = 207, RayQuery_CommittedInstanceID = 208,
        RayQuery_CommittedGeometryIndex = 209, RayQuery_CommittedPrimitiveIndex = 210 =>
        rayQuery_StateScalar[I32](rayQueryHandle: I32) -> T, Reads, since(5);
    RayQuery_CommittedObjectRayOrigin = 211, RayQuery_CommittedObjectRayDirection = 212 =>
        rayQuery_StateVector[F32](rayQueryHandle: I32, component: I8 const) -> T, Reads, since(5);
    GeometryIndex = 213 => geometryIndex[I32]() -> T, Pure, since(5), stages(HITS),
        flags(RAYTRACING_TIER_1_1);
    RayQuery_CandidateInstanceContributionToHitGroupIndex = 214,
        RayQuery_CommittedInstanceContributionToHitGroupIndex = 215 =>
        rayQuery_StateScalar[I32](rayQueryHandle: I32) -> T, Reads, since(5);

    // Shader model 6.6.
    AnnotateHandle = 216 => annotateHandle[](res: Handle, props: Properties const) -> Handle, Pure,
        since(6), linked_to_any_model();
    CreateHandleFromBinding = 217 => createHandleFromBinding[](bind: ResBind const, index: I32,
        nonUniformIndex: I1 const) -> Handle, Pure, since(6), linked_to_any_model();
    CreateHandleFromHeap = 218 => createHandleFromHeap[](index: I32, samplerHeap: I1 const,
        nonUniformIndex: I1 const) -> Handle, Pure, since(6);
    Unpack4x8 = 219 => unpack4x8[I16 I32](unpackMode: I8, pk: I32) -> FourT, Pure, since(6);
    Pack4x8 = 220 => pack4x8[I16 I32](packMode: I8, x: T, y: T, z: T, w: T) -> I32, Pure, since(6);
    IsHelperLane = 221 => isHelperLane[I1]() -> T, Reads, since(6);

    // Shader model 6.7.
    QuadVote = 222 => quadVote[I1](cond: I1, op: I8 const) -> BoolLikeT, Any, since(7),
        linked_to_any_model(), stages(QUADS), traits(WAVE QUAD);
    TextureGatherRaw = 223 => textureGatherRaw[I16 I32 I64](srv: Handle, sampler: Handle,
        coord0: F32, coord1: F32, coord2: F32, coord3: F32, offset0: I32, offset1: I32) -> ResRet,
        Reads, since(7), flags(ADVANCED_TEXTURE_OPS), counts(TEX_NORM);
    SampleCmpLevel = 224 => sampleCmpLevel[F16 F32](srv: Handle, sampler: Handle, coord0: F32,
        coord1: F32, coord2: F32, coord3: F32, offset0: I32, offset1: I32, offset2: I32,
        compareValue: F32, lod: F32) -> ResRet, Reads, since(7), flags(ADVANCED_TEXTURE_OPS),
        counts(TEX_CMP);
    TextureStoreSample = 225 => textureStoreSample[F16 F32 I16 I32](srv: Handle, coord0: I32,
        coord1: I32, coord2: I32, value0: T, value1: T, value2: T, value3: T, mask: I8 const,
        sampleIdx: I32) -> Void, Any, since(7), flags(ADVANCED_TEXTURE_OPS WRITABLE_MSAA_TEXTURES),
        counts(TEX_STORE);

    // Shader model 6.8: work graphs.
    AllocateNodeOutputRecords = 238 => allocateNodeOutputRecords[](output: NodeHandle,
        numRecords: I32, perThread: I1 const) -> NodeRecordHandle, Any, since(8), stages(NODE);
    GetNodeRecordPtr = 239 => getNodeRecordPtr[STRUCT_POINTER](recordhandle: NodeRecordHandle,
        arrayIndex: I32) -> T, Pure, since(8), stages(NODE);
    IncrementOutputCount = 240 => incrementOutputCount[](output: NodeHandle, count: I32,
        perThread: I1 const) -> Void, Any, since(8), stages(NODE);
    OutputComplete = 241 => outputComplete[](output: NodeRecordHandle) -> Void, Any, since(8),
        stages(NODE);
    GetInputRecordCount = 242 => getInputRecordCount[](input: NodeRecordHandle) -> I32, Reads,
        since(8), stages(NODE);
    FinishedCrossGroupSharing = 243 => finishedCrossGroupSharing[](input: NodeRecordHandle) -> I1,
        Any, since(8), stages(NODE);
    BarrierByMemoryType = 244 => barrierByMemoryType[](MemoryTypeFlags: I32 const,
        SemanticFlags: I32 const) -> Void, Synchronizes, since(8), linked_to_any_model(),
        traits(BARRIER), counts(BARRIER);
    BarrierByMemoryHandle = 245 => barrierByMemoryHandle[](object: Handle, SemanticFlags: I32 const)
        -> Void, Synchronizes, since(8), traits(BARRIER), counts(BARRIER);
    BarrierByNodeRecordHandle = 246 => barrierByNodeRecordHandle[](object: NodeRecordHandle,
        SemanticFlags: I32 const) -> Void, Synchronizes, since(8), stages(NODE), traits(BARRIER),
        counts(BARRIER);
    CreateNodeOutputHandle = 247 => createNodeOutputHandle[](MetadataIdx: I32 const) -> NodeHandle,
        Pure, since(8), stages(NODE);
    IndexNodeHandle = 248 => indexNodeHandle[](NodeOutputHandle: NodeHandle, ArrayIndex: I32)
        -> NodeHandle, Pure, since(8), stages(NODE);
    AnnotateNodeHandle = 249 => annotateNodeHandle[](node: NodeHandle, props: NodeInfo const)
        -> NodeHandle, Pure, since(8), stages(NODE);
    CreateNodeInputRecordHandle = 250 => createNodeInputRecordHandle[](MetadataIdx: I32 const)
        -> NodeRecordHandle, Pure, since(8), stages(NODE);
    AnnotateNodeRecordHandle = 251 => annotateNodeRecordHandle[](noderecord: NodeRecordHandle,
        props: NodeRecordInfo const) -> NodeRecordHandle, Pure, since(8), stages(NODE);
    NodeOutputIsValid = 252 => nodeOutputIsValid[](output: NodeHandle) -> I1, Reads, since(8),
        stages(NODE);
    GetRemainingRecursionLevels = 253 => getRemainingRecursionLevels[]() -> I32, Reads, since(8),
        stages(NODE);
    SampleCmpGrad = 254 => sampleCmpGrad[F16 F32](srv: Handle, sampler: Handle, coord0: F32,
        coord1: F32, coord2: F32, coord3: F32, offset0: I32, offset1: I32, offset2: I32,
        compareValue: F32, ddx0: F32, ddx1: F32, ddx2: F32, ddy0: F32, ddy1: F32, ddy2: F32,
        clamp: F32) -> ResRet, Reads, since(8), counts(TEX_CMP);
    SampleCmpBias = 255 => sampleCmpBias[F16 F32](srv: Handle, sampler: Handle, coord0: F32,
        coord1: F32, coord2: F32, coord3: F32, offset0: I32, offset1: I32, offset2: I32,
        compareValue: F32, bias: F32, clamp: F32) -> ResRet, Reads, since(8), stages(QUADS),
        traits(DERIVATIVE), flags(USES_DERIVATIVES), counts(TEX_CMP);
    StartVertexLocation = 256 => startVertexLocation[I32]() -> T, Pure, since(8), stages(VERTEX),
        flags(EXTENDED_COMMAND_INFO);
    StartInstanceLocation = 257 => startInstanceLocation[I32]() -> T, Pure, since(8),
        stages(VERTEX), flags(EXTENDED_COMMAND_INFO);

    // Shader model 6.9: hit objects and vectors.
    AllocateRayQuery2 = 258 => allocateRayQuery2[](constRayFlags: I32 const,
        constRayQueryFlags: I32 const) -> I32, Any, since(9), flags(RAYTRACING_TIER_1_1);
    HitObject_TraceRay = 262 => hitObject_TraceRay[STRUCT_POINTER](accelerationStructure: Handle,
        rayFlags: I32, instanceInclusionMask: I32, rayContributionToHitGroupIndex: I32,
        multiplierForGeometryContributionToHitGroupIndex: I32, missShaderIndex: I32, Origin_X: F32,
        Origin_Y: F32, Origin_Z: F32, TMin: F32, Direction_X: F32, Direction_Y: F32,
        Direction_Z: F32, TMax: F32, payload: T) -> HitObject, Any, since(9), stages(TRACING);
    HitObject_FromRayQuery = 263 => hitObject_FromRayQuery[](rayQueryHandle: I32) -> HitObject,
        Reads, since(9), stages(TRACING);
    HitObject_FromRayQueryWithAttrs = 264 =>
        hitObject_FromRayQueryWithAttrs[STRUCT_POINTER](rayQueryHandle: I32, HitKind: I32,
        CommittedAttribs: T) -> HitObject, Reads, since(9), stages(TRACING);
    HitObject_MakeMiss = 265 => hitObject_MakeMiss[](RayFlags: I32, MissShaderIndex: I32,
        Origin_X: F32, Origin_Y: F32, Origin_Z: F32, TMin: F32, Direction_X: F32, Direction_Y: F32,
        Direction_Z: F32, TMax: F32) -> HitObject, Pure, since(9), stages(TRACING);
    HitObject_MakeNop = 266 => hitObject_MakeNop[]() -> HitObject, Pure, since(9), stages(TRACING);
    HitObject_Invoke = 267 => hitObject_Invoke[STRUCT_POINTER](hitObject: HitObject, payload: T)
        -> Void, Any, since(9), stages(TRACING);
    MaybeReorderThread = 268 => maybeReorderThread[](hitObject: HitObject, coherenceHint: I32,
        numCoherenceHintBitsFromLSB: I32) -> Void, Any, since(9), stages(LIBRARY RAY_GENERATION);
    HitObject_IsMiss = 269, HitObject_IsHit = 270, HitObject_IsNop = 271 =>
        hitObject_StateScalar[I1](hitObject: HitObject) -> T, Pure, since(9), stages(TRACING);
    HitObject_RayFlags = 272 => hitObject_StateScalar[I32](hitObject: HitObject) -> T, Pure,
        since(9), stages(TRACING);
    HitObject_RayTMin = 273, HitObject_RayTCurrent = 274 =>
        hitObject_StateScalar[F32](hitObject: HitObject) -> T, Pure, since(9), stages(TRACING);
    HitObject_WorldRayOrigin = 275, HitObject_WorldRayDirection = 276,
        HitObject_ObjectRayOrigin = 277, HitObject_ObjectRayDirection = 278 =>
        hitObject_StateVector[F32](hitObject: HitObject, component: I32 const) -> T, Pure, since(9),
        stages(TRACING);
    HitObject_ObjectToWorld3x4 = 279, HitObject_WorldToObject3x4 = 280 =>
        hitObject_StateMatrix[F32](hitObject: HitObject, row: I32 const, col: I32 const) -> T, Pure,
        since(9), stages(TRACING);
    HitObject_GeometryIndex = 281, HitObject_InstanceIndex = 282, HitObject_InstanceID = 283,
        HitObject_PrimitiveIndex = 284, HitObject_HitKind = 285, HitObject_ShaderTableIndex = 286 =>
        hitObject_StateScalar[I32](hitObject: HitObject) -> T, Pure, since(9), stages(TRACING);
    HitObject_SetShaderTableIndex = 287 => hitObject_SetShaderTableIndex[](hitObject: HitObject,
        shaderTableIndex: I32) -> HitObject, Pure, since(9), stages(TRACING);
    HitObject_LoadLocalRootTableConstant = 288 =>
        hitObject_LoadLocalRootTableConstant[](hitObject: HitObject, offset: I32) -> I32, Reads,
        since(9), stages(TRACING);
    HitObject_Attributes = 289 => hitObject_Attributes[STRUCT_POINTER](hitObject: HitObject,
        attributes: T) -> Void, ArgumentMemory, since(9), stages(TRACING);
    RawBufferVectorLoad = 303 => rawBufferVectorLoad[F16 F32 F64 I16 I32 I64 VECTOR](buf: Handle,
        index: I32, elementOffset: I32, alignment: I32 const) -> ResRet, Reads, since(9),
        counts(TEX_LOAD);
    RawBufferVectorStore = 304 => rawBufferVectorStore[F16 F32 F64 I16 I32 I64 VECTOR](uav: Handle,
        index: I32, elementOffset: I32, value0: T, alignment: I32 const) -> Void, Any, since(9),
        counts(TEX_STORE);

    // DXC gives these no shader model. Their vectors need 6.9.
    VectorReduceAnd = 309, VectorReduceOr = 310 =>
        vectorReduce[I1 I8 I16 I32 I64 VECTOR NO_SCALAR](a: T) -> ElementOfT, Pure,
        counts(INTS UINTS);
    FDot = 311 => dot[F16 F32 VECTOR NO_SCALAR](a: T, b: T) -> ElementOfT, Pure, counts(FLOATS);

    // The preview of shader model 6.10. Its matrix and vector types are not described.
    ExperimentalNop = 0x8000_0000 => nop[]() -> Void, Pure, since(10);
    GetGroupWaveIndex = 0x8000_0001 => getGroupWaveIndex[]() -> I32, Pure, since(10),
        stages(GROUPED), traits(WAVE), flags(REQUIRES_GROUP);
    GetGroupWaveCount = 0x8000_0002 => getGroupWaveCount[]() -> I32, Pure, since(10),
        stages(GROUPED), traits(WAVE), flags(REQUIRES_GROUP);
    ClusterID = 0x8000_0003 => clusterID[]() -> I32, Pure, since(10),
        stages(LIBRARY ANY_HIT CLOSEST_HIT);
    RayQuery_CandidateClusterID = 0x8000_0004, RayQuery_CommittedClusterID = 0x8000_0005 =>
        rayQuery_StateScalar[I32](rayQueryHandle: I32) -> T, Reads, since(10);
    HitObject_ClusterID = 0x8000_0006 => hitObject_StateScalar[I32](hitObject: HitObject) -> T,
        Pure, since(10), stages(TRACING);
    TriangleObjectPosition = 0x8000_0007 => triangleObjectPosition[UNCHECKED]() -> Unchecked, Pure,
        since(10), stages(LIBRARY ANY_HIT CLOSEST_HIT);
    RayQuery_CandidateTriangleObjectPosition = 0x8000_0008 =>
        rayQuery_CandidateTriangleObjectPosition[UNCHECKED](rayQueryHandle: I32) -> Unchecked,
        Reads, since(10);
    RayQuery_CommittedTriangleObjectPosition = 0x8000_0009 =>
        rayQuery_CommittedTriangleObjectPosition[UNCHECKED](rayQueryHandle: I32) -> Unchecked,
        Reads, since(10);
    HitObject_TriangleObjectPosition = 0x8000_000A =>
        hitObject_TriangleObjectPosition[UNCHECKED](hitObject: HitObject) -> Unchecked, Pure,
        since(10), stages(TRACING);
    LinAlgMatrixMultiplyAccumulate = 0x8000_000B =>
        linAlgMatrixMultiplyAccumulate[UNCHECKED](matrixA: Unchecked, matrixB: Unchecked,
        matrixC: Unchecked) -> Unchecked, Any, since(10), stages(COMPUTE);
    LinAlgFillMatrix = 0x8000_000C => linAlgFillMatrix[UNCHECKED](value: Unchecked) -> Unchecked,
        Any, since(10), stages(COMPUTE);
    LinAlgCopyConvertMatrix = 0x8000_000D =>
        linAlgCopyConvertMatrix[UNCHECKED](srcMatrix: Unchecked, transpose: I1) -> Unchecked, Any,
        since(10), stages(COMPUTE);
    LinAlgMatrixLoadFromDescriptor = 0x8000_000E =>
        linAlgMatrixLoadFromDescriptor[UNCHECKED](handle: Handle, offset: I32, stride: I32,
        layout: I32, align: I32) -> Unchecked, Any, since(10);
    LinAlgMatrixLoadFromMemory = 0x8000_000F =>
        linAlgMatrixLoadFromMemory[UNCHECKED](memory: Unchecked, offset: I32, stride: I32,
        layout: I32) -> Unchecked, Any, since(10), stages(COMPUTE);
    LinAlgMatrixLength = 0x8000_0010 => linAlgMatrixLength[UNCHECKED](matrix: Unchecked) -> I32,
        Any, since(10), stages(COMPUTE);
    LinAlgMatrixGetCoordinate = 0x8000_0011 =>
        linAlgMatrixGetCoordinate[UNCHECKED](matrix: Unchecked, threadLocalIndex: I32) -> Unchecked,
        Any, since(10), stages(COMPUTE);
    LinAlgMatrixGetElement = 0x8000_0012 => linAlgMatrixGetElement[UNCHECKED](matrix: Unchecked,
        threadLocalIndex: I32) -> Unchecked, Any, since(10), stages(COMPUTE);
    LinAlgMatrixSetElement = 0x8000_0013 => linAlgMatrixSetElement[UNCHECKED](matrix: Unchecked,
        threadLocalIndex: I32, value: Unchecked) -> Unchecked, Any, since(10), stages(COMPUTE);
    LinAlgMatrixStoreToDescriptor = 0x8000_0014 =>
        linAlgMatrixStoreToDescriptor[UNCHECKED](matrix: Unchecked, handle: Handle, offset: I32,
        stride: I32, layout: I32, align: I32) -> Void, Any, since(10), stages(COMPUTE);
    LinAlgMatrixStoreToMemory = 0x8000_0015 =>
        linAlgMatrixStoreToMemory[UNCHECKED](matrix: Unchecked, memory: Unchecked, offset: I32,
        stride: I32, layout: I32) -> Void, Any, since(10), stages(COMPUTE);
    LinAlgMatrixQueryAccumulatorLayout = 0x8000_0016 => linAlgMatrixQueryAccumulatorLayout[]()
        -> I32, Any, since(10);
    LinAlgMatrixMultiply = 0x8000_0017 => linAlgMatrixMultiply[UNCHECKED](matrixA: Unchecked,
        matrixB: Unchecked) -> Unchecked, Any, since(10), stages(COMPUTE);
    LinAlgMatrixAccumulate = 0x8000_0018 => linAlgMatrixAccumulate[UNCHECKED](matrixLHS: Unchecked,
        matrixRHS: Unchecked) -> Unchecked, Any, since(10), stages(COMPUTE);
    LinAlgMatVecMul = 0x8000_0019 => linAlgMatVecMul[UNCHECKED](matrix: Unchecked,
        isOutputSigned: I1, inputVector: Unchecked, interpretation: I32) -> Unchecked, Any,
        since(10);
    LinAlgMatVecMulAdd = 0x8000_001A => linAlgMatVecMulAdd[UNCHECKED](matrix: Unchecked,
        isOutputSigned: I1, inputVector: Unchecked, inputInterpretation: I32, biasVector: Unchecked,
        biasInterpretation: I32) -> Unchecked, Any, since(10);
    LinAlgMatrixAccumulateToDescriptor = 0x8000_001B =>
        linAlgMatrixAccumulateToDescriptor[UNCHECKED](matrix: Unchecked, handle: Handle,
        offset: I32, stride: I32, layout: I32, align: I32) -> Void, Any, since(10);
    LinAlgMatrixAccumulateToMemory = 0x8000_001C =>
        linAlgMatrixAccumulateToMemory[UNCHECKED](matrix: Unchecked, memory: Unchecked, offset: I32,
        stride: I32, layout: I32) -> Void, Any, since(10), stages(COMPUTE);
    LinAlgMatrixOuterProduct = 0x8000_001D =>
        linAlgMatrixOuterProduct[UNCHECKED](vectorA: Unchecked, vectorB: Unchecked) -> Unchecked,
        Any, since(10);
    LinAlgConvert = 0x8000_001E => linAlgConvert[UNCHECKED](inputVector: Unchecked,
        inputInterpretation: I32, outputInterpretation: I32) -> Unchecked, Any, since(10);
    LinAlgVectorAccumulateToDescriptor = 0x8000_001F =>
        linAlgVectorAccumulateToDescriptor[UNCHECKED](vector: Unchecked, handle: Handle,
        offset: I32, align: I32) -> Void, Any, since(10);
    DebugBreak = 0x8000_0021 => debugBreak[]() -> Void, Synchronizes, since(10);
    IsDebuggerPresent = 0x8000_0022 => isDebuggerPresent[]() -> I1, Reads, since(10);
}
