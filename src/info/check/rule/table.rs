//! The table: every rule in DXC 1.9.2607's list, in its order.
//!
//! A row is the rule's name without its dot, what it demands, and what to do about a fault. A rule
//! that the validator never raises has `never` and the reason in place of the advice.

rules! {
    BitcodeValid: "The bitcode is readable, and is well-formed LLVM 3.7 IR."
        => "correct the code generator, or restore the file if it was damaged";

    ContainerPartMatches: "Each part that follows from the bitcode holds what the bitcode gives."
        => "regenerate the parts from the bitcode";
    ContainerPartRepeated: "No two parts have the same name."
        => "keep one of them";
    ContainerPartMissing: "The container has every part that its kind of shader needs."
        => "regenerate the parts from the bitcode";
    ContainerPartInvalid: "Each part is known, well-formed, and belongs to this kind of shader."
        => "remove the part, or regenerate it";
    ContainerRootSignatureIncompatible: "The root signature is valid and binds every resource."
        => "add the missing registers to the root signature, visible to this stage";
    ContainerContentMatches: "Each field of PSV0 holds what the bitcode gives."
        => "regenerate the parts from the bitcode";
    ContainerContentInvalid: "The sizes and offsets in PSV0 stay within it and add up."
        => "regenerate the parts from the bitcode";
    ContainerUnusedItemInTable: "Every name and semantic index in PSV0's tables is referred to."
        => "regenerate the parts from the bitcode";

    MetaRequired: "The metadata that DXIL needs is present."
        => never "without it the module fails to load, which dxpack reports as Meta.WellFormed";
    MetaComputeWithNode: "A compute entry has none of a node's properties."
        => "remove the node properties, or make the entry a node";
    MetaKnown: "All named metadata is of a name that DXIL defines."
        => "remove it; debug information belongs in the ILDB part";
    MetaUsed: "Only metadata that DXIL defines is attached to functions and instructions."
        => "remove the attachment";
    MetaTarget: "The target triple is `dxil-ms-dx`."
        => "set that triple, or lower the module if it comes from a front end";
    MetaWellFormed: "Each metadata node has the operands that DXIL expects there."
        => "correct the node's operands, or regenerate the metadata by lowering the module";
    MetaVersionSupported: "The validator version and the DXIL version are known ones."
        => "use a validator version from 1.0 to 1.10, and the shader model's DXIL version";
    MetaSemanticLen: "A semantic's name has 1 to 64 characters."
        => "rename the semantic";
    MetaInterpModeValid: "An element's interpolation mode is one that DXIL defines."
        => "use a mode from 0 to 7";
    MetaSemaKindValid: "An element's system value is one that a signature can list."
        => "remove the element, and read the value through its own operation";
    MetaNoSemanticOverlap: "No two rows of a signature have the same semantic and index."
        => "give one of them another name or index";
    MetaSemaKindMatchesName: "An element's system value is the one that its name spells."
        => never "the validator replaces the name by the kind's before it compares them";
    MetaDuplicateSysValue: "A signature lists each system value once."
        => "remove one of the elements";
    MetaSemanticIndexMax: "A system value's index is 0, up to 1 for barycentrics, 7 for targets."
        => "use a lower semantic index";
    MetaSystemValueRows: "A system value has one row, except for factors and distances."
        => "declare it as a scalar or a vector, not an array";
    MetaSemanticShouldBeAllocated: "An element that takes a register has one."
        => "give it a register and a column, or let the signature be packed";
    MetaSemanticShouldNotBeAllocated: "An element that takes no register has none."
        => "set its register and column to -1";
    MetaValueRange: "A number in metadata is within the range of its field."
        => "correct the number";
    MetaFlagsUsage: "The declared shader flags are exactly those that the code needs."
        => "declare the flags that the code needs; lowering the module computes them";
    MetaDenseResIDs: "The resources of each class are numbered from 0, in order."
        => "give each resource its position in its list as its ID";
    MetaSignatureOverlap: "No two elements share a component of a register."
        => "move one of them, or give no locations and let them be packed";
    MetaSignatureOutOfRange: "An element lies within 32 registers of four components."
        => "move the element or make it smaller";
    MetaSignatureIndexConflict: "An array shares no register with a system value."
        => "move the system value to a register of its own";
    MetaSignatureIllegalComponentOrder: "A register holds data, system values, generated values, in that order."
        => "move the system value to the right of the data, or to another register";
    MetaSignatureDataWidth: "With native 16-bit types, a register holds one width of data."
        => "put 16-bit and 32-bit elements in different registers";
    MetaIntegerInterpMode: "Integers and booleans are not interpolated."
        => "use constant interpolation";
    MetaInterpModeInOneRow: "The elements in one register have the same interpolation mode."
        => "move one of them to another register";
    MetaSemanticCompType: "A system value has the type and width that Direct3D gives it."
        => "declare it with that type";
    MetaClipCullMaxRows: "Clip and cull distances take at most two registers together."
        => "pack the distances into two registers";
    MetaClipCullMaxComponents: "There are at most eight clip and cull distances together."
        => "use fewer distances";
    MetaSignatureCompType: "An element's components are booleans, integers or floats."
        => "use a component type from 1 to 16";
    MetaTessellatorPartition: "A hull shader declares how factors are rounded."
        => "choose integer, pow2, fractional odd or fractional even";
    MetaTessellatorOutputPrimitive: "A hull shader declares what the tessellator emits."
        => "choose points, lines, or triangles of either winding";
    MetaMaxTessFactor: "The maximum tessellation factor is from 1 to 64."
        => "declare a factor in that range";
    MetaValidSamplerMode: "A sampler is a default, comparison or mono one."
        => "use a sampler kind from 0 to 2";
    MetaCoherenceNotOnAppendConsume: "A UAV with a counter is not globally or reorder coherent."
        => "remove the counter or the coherence";
    MetaStructBufAlignment: "Without native 16-bit types, a structured stride is a multiple of 4."
        => "pad the element, or enable native 16-bit types";
    MetaStructBufAlignmentOutOfBound: "A structured buffer's stride is at most 2048 bytes."
        => "split the element, or use a raw buffer";
    MetaEntryFunction: "An entry's function has a body, unless it is a pass-through hull shader."
        => "define the function";
    MetaInvalidControlFlowHint: "A control-flow hint is one that DXIL defines."
        => "use branch, flatten or forcecase, or remove the hint";
    MetaBranchFlatten: "A branch does not have both the branch and the flatten hint."
        => "keep one of the hints";
    MetaForceCaseOnSwitch: "Only a switch has the forcecase hint."
        => "remove the hint";
    MetaControlFlowHintNotOnControlFlow: "Only a terminator has a control-flow hint."
        => "move the hint to the block's branch";
    MetaTextureType: "An element of a texture or typed buffer has at most 16 bytes."
        => "use a smaller element, or a structured buffer";
    MetaBarycentricsInterpolation: "SV_Barycentrics is interpolated."
        => "use one of the linear modes";
    MetaBarycentricsFloat3: "SV_Barycentrics has three components."
        => "declare it as float3";
    MetaBarycentricsTwoPerspectives: "SV_Barycentrics occurs once with perspective and once without, at most."
        => "remove one, or change its interpolation mode";
    MetaNoEntryPropsForEntry: "The entry of a shader names its function."
        => "name the function in dx.entryPoints";

    InstrOload: "An operation is called on a type that it has an overload for."
        => "convert the operands to a type that the operation takes";
    InstrCallOload: "A `dx.op` function has the name and signature of its overload."
        => "declare the function as DXIL defines it for this type";
    InstrPtrBitCast: "A pointer is cast only between scalar types of one size."
        => "load the value as it is stored, then convert it";
    InstrMinPrecisonBitCast: "Minimum-precision values are not reinterpreted."
        => "extend the value to 32 bits first, or enable native 16-bit types";
    InstrStructBitCast: "A pointer to a struct is not cast."
        => "reach the field with getelementptr";
    InstrStatus: "A load's status is used only by CheckAccessFullyMapped."
        => never "no check refers to it";
    InstrCheckAccessFullyMapped: "CheckAccessFullyMapped takes the status field of a load."
        => "pass it field 4 of the load's result, directly";
    InstrOpConst: "An operand that must be a constant is one."
        => "fold the operand to a constant, or branch over its values";
    InstrAllowed: "Only instructions that DXIL has are used."
        => "lower the instruction to ones that this shader model has";
    InstrOpCodeReserved: "No reserved opcode is called."
        => never "no check refers to it";
    InstrOperandRange: "A constant operand is within the range that the operation takes."
        => "use a value in that range";
    InstrNoReadingUninitialized: "An instruction does not compute with `undef`."
        => "initialise the variable on every path";
    InstrNoGenericPtrAddrSpaceCast: "An address-space cast goes from or to the generic space."
        => "copy the value between the two memories";
    InstrInBoundsAccess: "A constant index stays within its array or struct."
        => "correct the index or enlarge the array";
    InstrOpConstRange: "A handle or an element is picked by constants that name a declared one."
        => "name a declared resource or element, and an index within its range";
    InstrImmBiasForSampleB: "A constant sampling bias is from -16 to 15.99."
        => "clamp the bias";
    InstrIllegalDXILOpCode: "The first argument of a `dx.op` call is a known opcode."
        => "pass the operation's opcode";
    InstrExpDXILOpCodeRequiresExpSM: "An experimental operation is used in a preview shader model."
        => "use a preview shader model, or a released operation";
    InstrIllegalDXILOpFunction: "An opcode is passed to the function of its own class."
        => "call the `dx.op` function that belongs to the opcode";
    InstrNoIndefiniteLog: "The logarithm of a constant is defined."
        => "fold the call, or correct the constant";
    InstrNoIndefiniteAsin: "The arcsine of a constant is defined."
        => "keep the constant from -1 to 1";
    InstrNoIndefiniteAcos: "The arccosine of a constant is defined."
        => "keep the constant from -1 to 1";
    InstrNoIDivByZero: "A signed integer is not divided by the constant 0."
        => "remove the division, or guard the divisor";
    InstrNoUDivByZero: "An unsigned integer is not divided by the constant 0."
        => "remove the division, or guard the divisor";
    InstrNoIndefiniteDsxy: "The derivative of a constant is defined."
        => "do not take the derivative of NaN or an infinity";
    InstrMinPrecisionNotPrecise: "A precise instruction has no minimum-precision values."
        => "use 32 bits or native 16-bit types, or drop `precise`";
    InstrOnlyOneAllocConsume: "A shader either increments or decrements a UAV's counter."
        => "use one direction for each buffer";
    InstrTextureOffset: "A texel offset is a constant from -8 to 7."
        => "add the offset to the coordinate, or use shader model 6.7 for variable ones";
    InstrCannotPullPosition: "SV_Position is not evaluated at a sample, centroid or offset."
        => "pass the position in an attribute of your own";
    InstrERR_GUARANTEED_RACE_CONDITION_UAV: "All threads do not write one address of a UAV."
        => never "it is commented out in DXC's list";
    InstrERR_GUARANTEED_RACE_CONDITION_GSM: "All threads do not write one group-shared address."
        => never "it is commented out in DXC's list";
    InstrERR_INFINITE_LOOP: "A loop ends."
        => never "it is commented out in DXC's list";
    InstrEvalInterpolationMode: "An input that is evaluated has a linear interpolation mode."
        => "interpolate the input, or load it plainly";
    InstrResourceCoordinateMiss: "Each coordinate that the resource has is given."
        => "give a value for each of the resource's dimensions";
    InstrResourceCoordinateTooMany: "Coordinates that the resource lacks are `undef`."
        => "pass `undef` for the rest";
    InstrResourceOffsetMiss: "If there is an offset, it has each of the resource's dimensions."
        => "give all the offsets or none";
    InstrResourceOffsetTooMany: "Offsets that the resource lacks are `undef`."
        => "pass `undef` for the rest";
    InstrUndefResultForGetDimension: "Only the sizes that a resource has are taken from GetDimensions."
        => "extract only the fields that this kind of resource defines";
    InstrSamplerModeForLOD: "Before shader model 6.8, CalculateLOD takes a default sampler."
        => "use a sampler that does not compare";
    InstrSamplerModeForSample: "Sampling without comparison takes a default sampler."
        => "use a sampler that does not compare";
    InstrSamplerModeForSampleC: "Sampling with comparison takes a comparison sampler."
        => "use a comparison sampler";
    InstrSampleCompType: "A sampled texture holds floats, or from shader model 6.7 integers."
        => "load the texel, or declare the texture with a float type";
    InstrBarrierModeUselessUGroup: "A barrier fences UAVs for the group or the device, not both."
        => "keep the device-wide fence alone";
    InstrBarrierModeNoMemory: "A barrier fences some memory."
        => "add a UAV or group-shared fence";
    InstrBarrierModeForNonCS: "Outside thread groups, a barrier is only a device-wide UAV fence."
        => "remove the group's synchronisation and fences";
    InstrBarrierFlagInvalid: "A barrier's flags are ones that the shader model has."
        => "clear the unknown bits";
    InstrBarrierNonConstantFlagArgument: "A barrier's flags are constants."
        => "pass constant flags";
    InstrBarrierRequiresNode: "Only a node fences the memory of records."
        => "clear the flags for node input and output";
    InstrWriteMaskForTypedUAVStore: "A store to a texture or typed buffer writes four components."
        => "use the mask 15, and repeat a value for the components that the format lacks";
    InstrWriteMaskGapForUAV: "A store's mask starts at x and has no gap."
        => "split it into stores with the mask 1, 3, 7 or 15";
    InstrResourceKindForCalcLOD: "CalculateLOD takes a texture that has mip levels."
        => "use a texture that is not multisampled";
    InstrResourceKindForSample: "Sampling takes a texture that is not multisampled."
        => "load from buffers and multisampled textures";
    InstrResourceKindForSampleC: "Sampling with comparison takes a 1D, 2D or cube texture or array."
        => "use a texture of one of those kinds";
    InstrResourceKindForGather: "Gathering takes a 2D or cube texture, or an array of them."
        => "use a texture of one of those kinds";
    InstrWriteMaskMatchValueForUAVStore: "A store gives no value for a component outside its mask."
        => "pass `undef` for the components that are not written";
    InstrUndefinedValueForUAVStore: "A store gives a value for each component in its mask."
        => "initialise the value, or narrow the mask";
    InstrResourceKindForBufferLoadStore: "A buffer operation takes a kind of buffer that it serves."
        => "use the operation for this kind of resource";
    InstrResourceKindForTextureStore: "TextureStore takes a texture that is not a cube."
        => "use the store for this kind of resource";
    InstrResourceKindForGetDim: "GetDimensions takes a texture or a buffer."
        => "pass the handle of an SRV or a UAV";
    InstrResourceKindForTextureLoad: "TextureLoad takes a texture that is not a cube."
        => "sample a cube, and use the buffer loads for buffers";
    InstrResourceClassForSamplerGather: "Sampling, gathering and CalculateLOD take an SRV."
        => "bind the texture as an SRV";
    InstrResourceClassForUAVStore: "A store takes a UAV."
        => "bind the resource as a UAV";
    InstrResourceClassForLoad: "A load takes an SRV or a UAV."
        => "read a constant buffer with CBufferLoadLegacy";
    InstrResourceMapToSingleEntry: "A library's resource variable stands for one resource."
        => "give each resource its own global variable";
    InstrResourceUser: "A resource variable is only indexed, loaded and passed to calls."
        => "load the variable and make a handle of it";
    InstrResourceKindForTraceRay: "A ray is traced through an acceleration structure."
        => "pass the handle of an acceleration structure";
    InstrOffsetOnUAVLoad: "A load from a UAV has no texel offset."
        => "add the offset to the coordinate";
    InstrMipOnUAVLoad: "A load from a UAV names no mip level."
        => "pass `undef` for the level";
    InstrSampleIndexForLoad2DMS: "A load from a multisampled texture names a sample."
        => "pass the sample's index";
    InstrCoordinateCountForRawTypedBuf: "A raw or typed buffer is addressed by one number."
        => "pass `undef` for the second coordinate";
    InstrConstAlignForRawBuf: "The alignment of a raw load or store is a constant."
        => "pass the alignment that is sure to hold";
    InstrCoordinateCountForStructBuf: "A structured buffer is addressed by an element and an offset."
        => "give the byte offset within the element, even if it is 0";
    InstrMipLevelForGetDimension: "GetDimensions names no mip level of a buffer."
        => "pass `undef` for the level";
    InstrDxilStructUser: "The struct that an operation returns is only taken apart."
        => "extract its fields, and pass those on";
    InstrDxilStructUserOutOfBound: "Only fields that an operation's result has are extracted."
        => "correct the index";
    InstrHandleNotFromCreateHandle: "A handle comes straight from the operation that makes it."
        => "choose the index, not the handle; from shader model 6.6, annotate each handle";
    InstrBufferUpdateCounterOnUAV: "Only a UAV's counter is updated."
        => "bind the buffer as a UAV";
    InstrBufferUpdateCounterOnResHasCounter: "A UAV whose counter is updated declares one."
        => "set the UAV's counter flag";
    InstrCBufferOutOfBound: "A constant offset stays within its constant buffer."
        => "correct the offset, or declare a larger buffer";
    InstrCBufferClassForCBufferHandle: "A constant-buffer load takes a constant buffer."
        => "use the load for this class of resource";
    InstrFailToResloveTGSMPointer: "A group-shared pointer leads back to one variable."
        => "choose between indices or loaded values, not between pointers";
    InstrExtractValue: "`extractvalue` takes the result of an operation or of `cmpxchg`."
        => "split the aggregate into scalars";
    InstrTGSMRaceCond: "All threads do not store differing values to one group-shared address."
        => never "the validator takes no value to differ between threads";
    InstrAttributeAtVertexNoInterpolation: "An input that is read at a vertex is not interpolated."
        => "give the input constant interpolation";
    InstrCreateHandleImmRangeID: "A handle's range ID is a constant."
        => never "Instr.OpConstRange is raised for it";
    InstrSignatureOperationNotInEntry: "Only an entry reads and writes its signatures."
        => "inline the function into the entry";
    InstrMultipleSetMeshOutputCounts: "SetMeshOutputCounts is called in one place."
        => "compute the counts first, and call it once";
    InstrMissingSetMeshOutputCounts: "A mesh shader that writes outputs calls SetMeshOutputCounts."
        => "call it before the first output";
    InstrNonDominatingSetMeshOutputCounts: "SetMeshOutputCounts runs before every mesh output."
        => "call it on every path to the outputs";
    InstrMultipleGetMeshPayload: "GetMeshPayload is called in one place."
        => "call it once, and reuse the pointer";
    InstrNotOnceDispatchMesh: "An amplification shader calls DispatchMesh in exactly one place."
        => "compute its arguments first, and call it once";
    InstrNonDominatingDispatchMesh: "DispatchMesh runs on every path through the shader."
        => "move the call out of the branch; a count of 0 launches nothing";
    InstrAtomicOpNonGroupsharedOrRecord: "An atomic instruction acts on group-shared memory or a record."
        => "use a plain load and store on a thread's own memory";
    InstrAtomicIntrinNonUAV: "An atomic operation takes a UAV."
        => "bind the resource as a UAV";
    InstrSVConflictingLaunchMode: "A node reads only the thread IDs that its launch has."
        => "change the launch, or pass the value in the record";
    InstrAtomicConst: "An atomic instruction does not act on a constant."
        => "make the variable writable";
    InstrNodeRecordHandleUseAfterComplete: "A record is not used after OutputComplete."
        => "complete the record after its last use";
    InstrUndefHitObject: "A hit object is not `undef`."
        => "start from a no-op hit object";
    InstrParamMultiple: "A constant operand is a multiple of what the operation asks."
        => "round the value up to that multiple";
    InstrMayReorderThreadUndefCoherenceHintParam: "MaybeReorderThread's hint and bit count are not `undef`."
        => "pass 0 for both where there is no hint";
    InstrReorderCoherentRequiresSM69: "Reorder coherence is used from shader model 6.9."
        => "use shader model 6.9, or make the UAV globally coherent";
    InstrLinAlgIllegalKDim: "A matrix's K dimension is within the bounds of its scope."
        => "tile or pad the matrix";
    InstrLinAlgIllegalComponentType: "A matrix has a component type that linear algebra supports."
        => "convert the components";
    InstrLinAlgMatrixScopeNotAllowed: "A matrix has a scope that the operation takes."
        => "declare the matrix with another scope";
    InstrLinAlgMatrixScopeMismatch: "The matrices of an operation have the same scope."
        => "declare them with one scope";
    InstrLinAlgMatrixDimMismatch: "The matrices of an operation have dimensions that fit."
        => "correct the dimensions";

    TypesNoVector: "Vectors are used from shader model 6.9, or in a library's functions."
        => "split the vector into scalars";
    TypesDefined: "Every type is made of DXIL's scalars."
        => "use half, float, double and the integers of DXIL";
    TypesIntWidth: "An integer has 1, 8, 16, 32 or 64 bits."
        => "widen it to the next of those";
    TypesNoMultiDim: "An array has one dimension."
        => "flatten the array, and compute the index";
    TypesNoPtrToPtr: "No pointer is stored in memory or in a struct."
        => "store an index in its place";
    TypesI8: "`i8` is only a constant argument, or the pointer of a lifetime marker."
        => "compute in 16 or 32 bits";

    SmName: "The profile and the shader model are known, and exist together."
        => "use a shader model from 6.0 to 6.9 that has the stage";
    SmDxilVersion: "Shader model 6.N has DXIL version 1.N."
        => "make dx.version agree with dx.shaderModel";
    SmProgramVersion: "A program's header gives the shader model of its bitcode."
        => "regenerate the parts from the bitcode";
    SmOpcode: "An operation exists in the shader's stage and shader model."
        => "raise the shader model, or use the operation in a stage that has it";
    SmOperand: "An operand names something that the shader has."
        => "name a declared element or stream";
    SmSemantic: "A signature lists only the semantics that its stage passes there."
        => "remove the element; some system values are read through their own operation";
    SmNoInterpMode: "Vertex inputs, pixel outputs and patch constants have no interpolation mode."
        => "leave the mode undefined";
    SmConstantInterpMode: "A mesh shader's primitive outputs have constant interpolation."
        => "set the mode to constant";
    SmNoPSOutputIdx: "A render target is one row."
        => "declare an element for each target";
    SmPSConsistentInterp: "With conservative depth, the position is taken at the centroid or per sample."
        => "interpolate SV_Position as noperspective centroid or noperspective sample";
    SmThreadGroupChannelRange: "A group is at most 1024 by 1024 by 64 threads, or 128 each for meshes."
        => "keep each dimension from 1 to its limit";
    SmMaxTheadGroup: "A group has at most 1024 threads, or 128 in mesh and amplification shaders."
        => "use smaller groups, and more of them";
    SmMaxTGSMSizeOnEntry: "An entry uses at most 32 KiB of group-shared memory, or 28 KiB for meshes."
        => "use less group-shared memory";
    SmExplicitTGSMSizeOnEntry: "An entry uses no more group-shared memory than its declared limit."
        => "use less, or raise the limit";
    SmTGSMUnsupported: "Only a stage with thread groups uses group-shared memory."
        => "use a UAV or a local variable";
    SmWaveSizeValue: "A wave size is a power of two from 4 to 128."
        => "use one of those sizes";
    SmWaveSizeAllZeroWhenUndefined: "A wave size with no minimum has no maximum or preferred size."
        => "give a minimum, or remove the property";
    SmWaveSizeMaxAndPreferredZeroWhenNoRange: "A wave size with no maximum has no preferred size."
        => "give a maximum, or set the preferred size to 0";
    SmWaveSizeMaxGreaterThanMin: "The largest wave size is not below the smallest."
        => "swap them";
    SmWaveSizePreferredInRange: "The preferred wave size is within the range."
        => "widen the range, or prefer a size within it";
    SmWaveSizeOnComputeOrNode: "Only compute shaders and nodes declare a wave size."
        => "remove the property";
    SmWaveSizeNeedsSM66or67: "The property for a single wave size is used in shader models 6.6 and 6.7."
        => "from 6.8 on, use the property for a range (tag 23)";
    SmWaveSizeRangeNeedsSM68Plus: "The property for a range of wave sizes is used from shader model 6.8."
        => "use shader model 6.8, or the property for a single size (tag 11)";
    SmWaveSizeRangeExpectsThreeParams: "A range of wave sizes is three numbers."
        => "give the minimum, the maximum and the preferred size";
    SmWaveSizeExpectsOneParam: "A single wave size is one number."
        => "remove the other operands";
    SmWaveSizeTagDuplicate: "An entry declares its wave size once."
        => "remove one of the properties";
    SmWaveSizeNeedsConstantOperands: "Wave sizes are constants."
        => "write them as `i32` constants";
    SmROVOnlyInPS: "Only pixel shaders and libraries have rasterizer-ordered views."
        => "use a plain UAV";
    SmTessFactorForDomain: "A hull shader outputs the tessellation factors of its domain."
        => "add SV_TessFactor, and for triangles and quads SV_InsideTessFactor";
    SmTessFactorSizeMatchDomain: "SV_TessFactor is 2 scalars for isolines, 3 for triangles, 4 for quads."
        => "declare it as an array of so many floats";
    SmInsideTessFactorSizeMatchDomain: "SV_InsideTessFactor is 1 scalar for triangles and 2 for quads."
        => "declare so many floats, and none for isolines";
    SmDomainLocationIdxOOB: "Only the components of SV_DomainLocation that the domain has are read."
        => "read two components for quads, and three for triangles";
    SmHullPassThruControlPointCountMatch: "A pass-through hull shader gives no more points than it takes."
        => "make the counts agree, or give the function a body";
    SmOutputControlPointsTotalScalars: "A pass-through hull shader gives at most 3968 scalars in all."
        => "use fewer or smaller control points";
    SmIsoLineOutputPrimitiveMismatch: "Isolines are tessellated into points or lines."
        => "change the output primitive or the domain";
    SmTriOutputPrimitiveMismatch: "Triangles and quads are tessellated into points or triangles."
        => "change the output primitive or the domain";
    SmValidDomain: "A hull or domain shader declares its domain."
        => "choose isolines, triangles or quads";
    SmPatchConstantOnlyForHSDS: "Only hull and domain shaders have patch constants."
        => never "the module fails to load, or Sm.Semantic is raised";
    SmStreamIndexRange: "A geometry shader's output is in stream 0 to 3, and any other element in 0."
        => "correct the element's stream";
    SmPSOutputSemantic: "A pixel shader outputs only targets, depth, coverage and the stencil reference."
        => "name the output SV_Target";
    SmPSMultipleDepthSemantic: "A pixel shader has one depth output."
        => "remove the others";
    SmPSTargetIndexMatchesRow: "SV_TargetN is in register N."
        => "move the element to that register";
    SmPSTargetCol0: "A render target starts at component x."
        => "set its column to 0";
    SmPSCoverageAndInnerCoverage: "A pixel shader reads coverage or inner coverage, not both."
        => "read one of them";
    SmGSOutputVertexCountRange: "A geometry shader emits at most 1024 vertices."
        => "lower the count, and use instances for more";
    SmGSInstanceCountRange: "A geometry shader has 1 to 32 instances."
        => "declare a count in that range";
    SmDSInputControlPointCountRange: "A domain shader takes at most 32 control points."
        => "use smaller patches";
    SmHSInputControlPointCountRange: "A hull shader takes at most 32 control points."
        => "use smaller patches";
    SmZeroHSInputControlPointWithInput: "A hull shader that takes no control points has no inputs."
        => "declare the number of control points, or remove the inputs";
    SmOutputControlPointCountRange: "A hull shader gives 1 to 32 control points."
        => "declare a count in that range";
    SmGSValidInputPrimitive: "A geometry shader takes a primitive that DXIL defines."
        => "choose a point, a line, a triangle or a patch";
    SmGSValidOutputPrimitiveTopology: "A geometry shader emits points or strips to some stream."
        => "choose a point list, a line strip or a triangle strip, and mark a stream as active";
    SmAppendAndConsumeOnSameUAV: "A UAV is not both appended to and consumed."
        => never "Instr.OnlyOneAllocConsume is raised for it";
    SmInvalidTextureKindOnUAV: "A UAV is not a cube texture."
        => "bind the faces as a 2D array";
    SmInvalidResourceKind: "An SRV or a UAV is a texture, a buffer or an acceleration structure."
        => "correct the resource's kind";
    SmInvalidResourceCompType: "A texture or typed buffer declares a component type that it can hold."
        => "use an integer, a float, or a 32-bit normalised float";
    SmInvalidSamplerFeedbackType: "A feedback texture records the lowest mip level or the regions used."
        => "use feedback kind 0 or 1";
    SmSampleCountOnlyOn2DMS: "Only a multisampled texture has a sample count."
        => "set the count to 0";
    SmCounterOnlyOnStructBuf: "Only a structured buffer has a counter."
        => "remove the counter, or make the buffer structured";
    SmGSTotalOutputVertexDataRange: "A geometry shader emits at most 1024 scalars in all."
        => "emit fewer or smaller vertices";
    SmMultiStreamMustBePoint: "A geometry shader with several streams emits points."
        => "emit point lists, or use stream 0 alone";
    SmCompletePosition: "All four components of SV_Position are written."
        => "store the missing components";
    SmUndefinedOutput: "All components of a system value that is output are written."
        => "store the missing components, or remove the element";
    SmCSNoSignatures: "A compute shader has no signatures."
        => "remove the elements; thread IDs are read through their own operations";
    SmCBufferTemplateTypeMustBeStruct: "A constant buffer's symbol is a struct, or an array of one."
        => "wrap the contents in a struct";
    SmResourceRangeOverlap: "No two resources of a class share a register in a space."
        => "move one of them to other registers or another space";
    SmCBufferSize: "A constant buffer has at most 65,536 bytes."
        => "split it, or use a structured buffer";
    SmCBufferOffsetOverlap: "No two annotated fields of a constant buffer overlap."
        => "correct the fields' offsets";
    SmCBufferElementOverflow: "An annotated field ends within its struct."
        => "correct the field's offset or the struct's size";
    SmCBufferArrayOffsetAlignment: "An annotated array in a constant buffer starts at a multiple of 16."
        => "move the array to the next register";
    SmOpcodeInInvalidFunction: "An operation is used in the kind of function that it serves."
        => "move the call to the entry or patch-constant function that may make it";
    SmViewIDNeedsSlot: "A pixel shader that reads SV_ViewID leaves an input register free."
        => "use at most 31 input registers";
    Sm64bitRawBufferLoadStore: "Raw loads and stores have 64-bit types from shader model 6.3."
        => "move two 32-bit halves, or use shader model 6.3";
    SmRayShaderSignatures: "A ray-tracing shader has no signatures."
        => "remove the elements, and pass data in the payload";
    SmRayShaderPayloadSize: "The declared payload and attribute sizes hold the parameters' types."
        => "declare the size of the parameter's struct";
    SmMeshShaderMaxVertexCount: "A mesh shader emits at most 256 vertices."
        => "use smaller meshlets";
    SmMeshShaderMaxPrimitiveCount: "A mesh shader emits at most 256 primitives."
        => "use smaller meshlets";
    SmMeshShaderPayloadSize: "A mesh shader's payload has at most 16,384 bytes."
        => "pass the rest in a buffer";
    SmMeshShaderPayloadSizeDeclared: "A mesh shader's declared payload size holds the payload's type."
        => "declare the size of the payload's struct";
    SmMeshShaderOutputSize: "A mesh shader outputs at most 32 KiB, with counts rounded up to 32."
        => "emit fewer or smaller vertices and primitives";
    SmMeshShaderInOutSize: "A mesh shader's payload and outputs have at most 47 KiB together."
        => "shrink the payload or the outputs";
    SmMeshVSigRowCount: "A mesh shader's vertex outputs take at most 32 registers."
        => "use fewer outputs";
    SmMeshPSigRowCount: "A mesh shader's primitive outputs take at most 32 registers."
        => "use fewer outputs";
    SmMeshTotalSigRowCount: "A mesh shader's vertex and primitive outputs take at most 32 registers together."
        => "use fewer outputs";
    SmAmplificationShaderPayloadSize: "An amplification shader's payload has at most 16,384 bytes."
        => "pass the rest in a buffer";
    SmAmplificationShaderPayloadSizeDeclared: "An amplification shader's declared payload size holds the payload's type."
        => "declare the size of the payload's struct";
    SmIsSpecialFloat: "IsNaN, IsInf, IsFinite and IsNormal take halves from shader model 6.9."
        => "extend the value to 32 bits first";

    UniNoUniInDiv: "An operation that needs uniform control flow has it."
        => never "it is commented out in DXC's list";
    UniGradientFlow: "Derivatives are not taken in divergent control flow."
        => never "it is commented out in DXC's list";
    UniThreadSync: "A group does not synchronise in divergent control flow."
        => never "it is commented out in DXC's list";
    UniNoWaveSensitiveGradient: "Derivatives do not depend on wave operations."
        => never "it is commented out in DXC's list";

    FlowReducible: "Every loop is entered through one block."
        => "duplicate blocks, or dispatch from one loop header";
    FlowNoRecursion: "No function calls itself, directly or through others."
        => "turn the recursion into a loop";
    FlowDeadLoop: "Every outermost loop has an exit."
        => "add a branch out of the loop";
    FlowFunctionCall: "Outside libraries, a function has no parameters and no result."
        => "inline the function";

    DeclDxilNsReserved: "Only DXIL's own types and operations have names that start with `dx.`."
        => "rename it";
    DeclDxilFnExtern: "Outside libraries, a function without a body is a `dx.op` operation."
        => "define and inline the function, or lower the intrinsic to an operation";
    DeclUsedInternal: "Every internal variable is used."
        => "remove the variable";
    DeclNotUsedExternal: "Outside libraries, no external variable is in use."
        => "give the variable internal linkage, or reach the resource through a handle";
    DeclUsedExternalFunction: "Every declared function is called."
        => "remove the declaration";
    DeclFnIsCalled: "A function is only called, never used as a value."
        => "call the function directly";
    DeclFnFlattenParam: "Outside libraries, no parameter is a struct."
        => "inline the function";
    DeclFnAttribute: "A function has only the attributes that DXIL defines, with known values."
        => "remove the attribute; lowering the module removes a front end's";
    DeclResourceInFnSig: "No function takes or returns a resource."
        => "inline the function, or pass an index";
    DeclRayQueryInFnSig: "No function takes or returns a ray query."
        => never "no check refers to it";
    DeclAllocateRayQueryFlagsAreConst: "AllocateRayQuery's flags are a constant."
        => "pass flags that vary when the ray is traced";
    DeclAllocateRayQuery2FlagsAreConst: "Both sets of AllocateRayQuery2's flags are constants."
        => "pass flags that vary when the ray is traced";
    DeclAllowOpacityMicromapsExpectedGivenForceOMM2State: "A query that forces two-state micromaps allows micromaps."
        => "set the query's flag that allows opacity micromaps";
    DeclPayloadStruct: "A ray payload is a pointer to a struct."
        => "wrap the payload in a struct";
    DeclAttrStruct: "Hit attributes are a pointer to a struct."
        => "wrap the attributes in a struct";
    DeclParamStruct: "A callable shader's parameter is a pointer to a struct."
        => "wrap the parameter in a struct";
    DeclExtraArgs: "An entry has no more parameters than its stage passes."
        => "remove the parameter";
    DeclShaderReturnVoid: "An entry returns nothing."
        => "give results through the outputs or the payload";
    DeclShaderMissingArg: "A ray-tracing entry has each parameter that its stage passes."
        => "add the payload, the attributes or the callable's parameter";
    DeclMultipleNodeInputs: "A node has at most one input."
        => "merge the records into one";
    DeclNodeLaunchInputType: "A node's input is of a kind that its launch takes."
        => "use a dispatch record to broadcast, group records to coalesce, a thread record for threads";

    SmIncompatibleCallInEntry: "An entry calls only functions that suit its stage and properties."
        => "correct the faults that are reported in the functions that it calls";
    SmIncompatibleOperation: "An entry does only what suits its stage and properties."
        => "correct the other faults that are reported in the entry";
    SmIncompatibleStage: "A function uses only what the stage of its entry has."
        => "move the operation to a stage that has it";
    SmIncompatibleShaderModel: "A function uses only what the shader model has."
        => "raise the shader model";
    SmIncompatibleThreadGroupDim: "A group that takes derivatives divides into quads."
        => "make X a multiple of 4 in one dimension, or X and Y even in more";
    SmIncompatibleDerivInComputeShaderModel: "Thread groups take derivatives from shader model 6.6."
        => "use shader model 6.6, or sample at an explicit level";
    SmIncompatibleRequiresGroup: "A function that needs a thread group runs in one."
        => "remove the group's barrier or memory, or use a stage with groups";
    SmIncompatibleDerivLaunch: "A node with thread launch takes no derivatives."
        => "sample at an explicit level, or change the launch";
}
