//! The names by which code asks a call for its operands.

/// Declares `Operand`, each variant with the spellings that it has in the table.
macro_rules! operands {
    ($($(#[$doc:meta])* $operand:ident = $($spelling:literal)|+,)+) => {
        /// An operand, by what it means. Several in a row can have the same meaning, as the
        /// coordinates do.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Operand {
            $($(#[$doc])* $operand,)+
        }

        impl Operand {
            pub(super) const fn named(name: &str) -> Option<Self> {
                match name.as_bytes() {
                    $($($spelling)|+ => Some(Self::$operand),)+
                    _ => None,
                }
            }
        }
    };
}

operands! {
    /// The resource that is read or written, or the handle that is annotated.
    Handle = b"handle" | b"srv" | b"uav" | b"buf" | b"res" | b"object" | b"feedbackTex"
        | b"accelerationStructure" | b"AccelerationStructure",
    Sampler = b"sampler",
    SampledTexture = b"sampledTex",
    Coordinate = b"coord0" | b"coord1" | b"coord2" | b"coord3" | b"c0" | b"c1" | b"c2" | b"c3",
    /// A texture's offsets, or the coordinates of an atomic operation.
    Offset = b"offset0" | b"offset1" | b"offset2",
    Ddx = b"ddx0" | b"ddx1" | b"ddx2",
    Ddy = b"ddy0" | b"ddy1" | b"ddy2",
    /// What a sample or an atomic exchange compares with.
    Comparand = b"compareValue",
    Bias = b"bias",
    Clamp = b"clamp",
    /// The level of a texture, or its sample.
    MipLevel = b"mipLevel" | b"mipLevelOrSampleCount",
    /// A handle's register, a buffer's element, or a control point.
    Index = b"index",
    /// Bytes into a structured buffer's element.
    ElementOffset = b"elementOffset" | b"wot",
    /// Bytes into a constant buffer or a shader record.
    ByteOffset = b"byteOffset" | b"offset",
    /// A row of a constant buffer.
    Register = b"regIndex",
    Mask = b"mask",
    Alignment = b"alignment",
    /// What is computed on, or stored.
    Value = b"value" | b"value0" | b"value1" | b"value2" | b"value3" | b"newValue" | b"a" | b"b"
        | b"c",
    Increment = b"inc",
    Status = b"status",
    /// Which variant of a wave, quad or atomic operation it is.
    Operation = b"op" | b"atomicOp",

    /// A signature element's ID.
    Element = b"inputSigId" | b"outputSigId" | b"outputSigID",
    Row = b"rowIndex" | b"inputRowIndex" | b"row",
    Column = b"colIndex" | b"inputColIndex" | b"col",
    Vertex = b"gsVertexAxis" | b"VertexID" | b"vertexIndex",
    /// The axis of a system value.
    Component = b"component",
    Stream = b"streamId",
    QuadLane = b"quadLane",

    ResourceClass = b"resourceClass",
    RangeId = b"rangeId",
    IsNonUniform = b"nonUniformIndex",
    /// The loaded global variable of a library's resource.
    Resource = b"Resource",
    Binding = b"bind",
    Properties = b"props",
    IsSamplerHeap = b"samplerHeap",

    BarrierMode = b"barrierMode",
    MemoryTypeFlags = b"MemoryTypeFlags",
    SemanticFlags = b"SemanticFlags",
    Payload = b"payload",
    ConstantRayFlags = b"constRayFlags",
    RayQueryFlags = b"constRayQueryFlags",
    RayFlags = b"RayFlags" | b"rayFlags",
    MissShader = b"MissShaderIndex" | b"missShaderIndex",
    HitObject = b"hitObject",
    Hint = b"coherenceHint",
    HintBits = b"numCoherenceHintBitsFromLSB",
    Transpose = b"transpose",
}
