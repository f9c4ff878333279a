//! The names and tags of DXIL's metadata, which analysis reads and translation writes.

pub(crate) const VALIDATOR_VERSION: &str = "dx.valver";
pub(crate) const DXIL_VERSION: &str = "dx.version";
pub(crate) const SHADER_MODEL: &str = "dx.shaderModel";
pub(crate) const RESOURCES: &str = "dx.resources";
pub(crate) const VIEW_ID_STATE: &str = "dx.viewIdState";
pub(crate) const PAYLOAD_ANNOTATIONS: &str = "dx.dxrPayloadAnnotations";
/// The list of the functions that initialize a library's globals.
pub(crate) const CONSTRUCTORS: &str = "llvm.global_ctors";
pub(crate) const ENTRY_POINTS: &str = "dx.entryPoints";
pub(crate) const ROOT_SIGNATURE: &str = "dx.rootSignature";
pub(crate) const SUBOBJECTS: &str = "dx.subobjects";
/// The constant global that a `break` branches on, to keep wave operations inside their loop.
pub(crate) const BREAK_MARKER: &str = "dx.break.cond";

coded_enum! {
    /// A property of an entry.
    pub(crate) enum EntryTag {
        Flags = 0,
        Geometry = 1,
        Domain = 2,
        Hull = 3,
        NumThreads = 4,
        AutoBindingSpace = 5,
        PayloadBytes = 6,
        AttributeBytes = 7,
        Stage = 8,
        Mesh = 9,
        Amplification = 10,
        WaveSize = 11,
        RootSignature = 12,
        NodeLaunch = 13,
        NodeIsProgramEntry = 14,
        NodeId = 15,
        NodeLocalRootArguments = 16,
        NodeSharesInputOf = 17,
        NodeDispatchGrid = 18,
        NodeMaxRecursionDepth = 19,
        NodeInputs = 20,
        NodeOutputs = 21,
        NodeMaxDispatchGrid = 22,
        WaveSizeRange = 23,
        GroupSharedLimit = 24,
    }
}

coded_enum! {
    /// A property of a signature element.
    pub(crate) enum ElementTag {
        Stream = 0,
        DynamicallyIndexed = 2,
        Usage = 3,
    }
}

coded_enum! {
    /// A property of an SRV or a UAV.
    pub(crate) enum ViewTag {
        ComponentType = 0,
        Stride = 1,
        FeedbackKind = 2,
        Atomic64 = 3,
        ReorderCoherent = 4,
    }
}

coded_enum! {
    /// A property of a constant buffer.
    pub(crate) enum BufferTag {
        IsTextureBuffer = 0,
    }
}

coded_enum! {
    /// A property of a node's input or output.
    pub(crate) enum IoTag {
        Target = 0,
        Flags = 1,
        Record = 2,
        MaxRecords = 3,
        MaxRecordsSharedWith = 4,
        ArraySize = 5,
        AllowSparseNodes = 6,
    }
}

coded_enum! {
    /// A property of a node's record.
    pub(crate) enum RecordTag {
        Size = 0,
        DispatchGrid = 1,
        Alignment = 2,
    }
}
