//! The built-in types that are not data: resources, streams, patches, ray queries and node records.

use super::TypeId;
use crate::info::{ResourceClass, ResourceKind};

/// What code can do with a view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Access {
    Read,
    ReadWrite,
    RasterizerOrdered,
    Append,
    Consume,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum StreamTopology {
    Point,
    Line,
    Triangle,
}

/// How a node is launched, which its input record's type tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum RecordKind {
    Dispatch,
    Group,
    Thread,
}

/// A subobject of a ray tracing state object, which a library declares as a global.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SubobjectType {
    StateObjectConfig,
    GlobalRootSignature,
    LocalRootSignature,
    ExportsAssociation,
    ShaderConfig,
    PipelineConfig,
    PipelineConfig1,
    TriangleHitGroup,
    ProceduralHitGroup,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ObjectKind {
    /// A texture, a buffer of any kind, or an acceleration structure.
    View(ResourceKind, Access),
    Sampler,
    ComparisonSampler,
    /// `ResourceDescriptorHeap` or `SamplerDescriptorHeap`.
    Heap {
        is_sampler: bool,
    },
    /// An element of a heap, which converts to any resource of its class.
    Descriptor {
        is_sampler: bool,
    },
    Stream(StreamTopology),
    InputPatch,
    OutputPatch,
    RayQuery,
    HitObject,
    NodeInput {
        kind: RecordKind,
        is_writable: bool,
    },
    EmptyNodeInput,
    NodeOutput {
        is_array: bool,
    },
    EmptyNodeOutput {
        is_array: bool,
    },
    NodeOutputRecords {
        is_group: bool,
    },
    Subobject(SubobjectType),
    /// A type of the effects framework, such as `BlendState`. Its variables are ignored.
    Effect,
}

/// Whose writes a UAV's reads see. It is a qualifier, like a matrix's order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Coherence {
    #[default]
    Group,
    Reorder,
    Global,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Object {
    pub(crate) kind: ObjectKind,
    /// The type between its angle brackets, with its qualifiers.
    pub(crate) element: Option<TypeId>,
    /// The numbers between them: a sample count, a patch's control points, a feedback texture's
    /// kind, or a ray query's two sets of flags.
    pub(crate) numbers: [u32; 2],
    pub(crate) coherence: Coherence,
}

/// The template arguments that a built-in type takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TemplateForm {
    None,
    /// A texel's type, `float4` by default.
    Texel,
    /// That, and a sample count.
    TexelAndSamples,
    Element,
    ElementAndCount,
    /// One or two numbers.
    Numbers,
}

impl Object {
    pub(crate) fn new(kind: ObjectKind) -> Self {
        Self { kind, element: None, numbers: [0; 2], coherence: Coherence::Group }
    }
}

/// Views whose names can follow `RW` or `RasterizerOrdered`.
const VIEWS: [(&str, ResourceKind); 12] = [
    ("Texture1D", ResourceKind::Texture1D),
    ("Texture1DArray", ResourceKind::Texture1DArray),
    ("Texture2D", ResourceKind::Texture2D),
    ("Texture2DArray", ResourceKind::Texture2DArray),
    ("Texture2DMS", ResourceKind::Texture2DMS),
    ("Texture2DMSArray", ResourceKind::Texture2DMSArray),
    ("Texture3D", ResourceKind::Texture3D),
    ("TextureCube", ResourceKind::TextureCube),
    ("TextureCubeArray", ResourceKind::TextureCubeArray),
    ("Buffer", ResourceKind::TypedBuffer),
    ("ByteAddressBuffer", ResourceKind::RawBuffer),
    ("StructuredBuffer", ResourceKind::StructuredBuffer),
];

const ACCESS_PREFIXES: [(&str, Access); 5] = [
    ("RW", Access::ReadWrite),
    ("RasterizerOrdered", Access::RasterizerOrdered),
    ("Append", Access::Append),
    ("Consume", Access::Consume),
    ("", Access::Read),
];

const OTHERS: &[(&str, ObjectKind)] = {
    use {ObjectKind::*, RecordKind as R, ResourceKind as K, SubobjectType as S};
    &[
        ("ConstantBuffer", View(K::ConstantBuffer, Access::Read)),
        ("TextureBuffer", View(K::TextureBuffer, Access::Read)),
        ("RaytracingAccelerationStructure", View(K::AccelerationStructure, Access::Read)),
        ("FeedbackTexture2D", View(K::FeedbackTexture2D, Access::ReadWrite)),
        ("FeedbackTexture2DArray", View(K::FeedbackTexture2DArray, Access::ReadWrite)),
        ("SamplerState", Sampler),
        ("sampler", Sampler),
        ("SamplerComparisonState", ComparisonSampler),
        ("PointStream", Stream(StreamTopology::Point)),
        ("LineStream", Stream(StreamTopology::Line)),
        ("TriangleStream", Stream(StreamTopology::Triangle)),
        ("InputPatch", InputPatch),
        ("OutputPatch", OutputPatch),
        ("RayQuery", RayQuery),
        ("DispatchNodeInputRecord", NodeInput { kind: R::Dispatch, is_writable: false }),
        ("RWDispatchNodeInputRecord", NodeInput { kind: R::Dispatch, is_writable: true }),
        ("GroupNodeInputRecords", NodeInput { kind: R::Group, is_writable: false }),
        ("RWGroupNodeInputRecords", NodeInput { kind: R::Group, is_writable: true }),
        ("ThreadNodeInputRecord", NodeInput { kind: R::Thread, is_writable: false }),
        ("RWThreadNodeInputRecord", NodeInput { kind: R::Thread, is_writable: true }),
        ("EmptyNodeInput", EmptyNodeInput),
        ("NodeOutput", NodeOutput { is_array: false }),
        ("NodeOutputArray", NodeOutput { is_array: true }),
        ("EmptyNodeOutput", EmptyNodeOutput { is_array: false }),
        ("EmptyNodeOutputArray", EmptyNodeOutput { is_array: true }),
        ("ThreadNodeOutputRecords", NodeOutputRecords { is_group: false }),
        ("GroupNodeOutputRecords", NodeOutputRecords { is_group: true }),
        ("StateObjectConfig", Subobject(S::StateObjectConfig)),
        ("GlobalRootSignature", Subobject(S::GlobalRootSignature)),
        ("LocalRootSignature", Subobject(S::LocalRootSignature)),
        ("SubobjectToExportsAssociation", Subobject(S::ExportsAssociation)),
        ("RaytracingShaderConfig", Subobject(S::ShaderConfig)),
        ("RaytracingPipelineConfig", Subobject(S::PipelineConfig)),
        ("RaytracingPipelineConfig1", Subobject(S::PipelineConfig1)),
        ("TriangleHitGroup", Subobject(S::TriangleHitGroup)),
        ("ProceduralPrimitiveHitGroup", Subobject(S::ProceduralHitGroup)),
    ]
};

const EFFECT_TYPES: [&str; 17] = [
    "texture",
    "Texture",
    "pixelshader",
    "PixelShader",
    "vertexshader",
    "VertexShader",
    "pixelfragment",
    "vertexfragment",
    "ComputeShader",
    "DomainShader",
    "GeometryShader",
    "HullShader",
    "BlendState",
    "DepthStencilState",
    "DepthStencilView",
    "RasterizerState",
    "RenderTargetView",
];

impl ObjectKind {
    /// The built-in type of this name, in the global namespace.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let view = ACCESS_PREFIXES.iter().find_map(|&(prefix, access)| {
            let rest = name.strip_prefix(prefix)?;
            let &(_, kind) = VIEWS.iter().find(|row| row.0 == rest)?;
            let is_cube =
                matches!(kind, ResourceKind::TextureCube | ResourceKind::TextureCubeArray);
            let exists = match access {
                Access::Read => true,
                Access::ReadWrite => !is_cube,
                Access::RasterizerOrdered => !is_cube && !kind.is_multisampled(),
                Access::Append | Access::Consume => kind == ResourceKind::StructuredBuffer,
            };
            exists.then_some(Self::View(kind, access))
        });
        view.or_else(|| OTHERS.iter().find(|row| row.0 == name).map(|row| row.1))
            .or_else(|| EFFECT_TYPES.contains(&name).then_some(Self::Effect))
    }

    pub(crate) fn name(self) -> String {
        if let Some(row) = OTHERS.iter().find(|row| row.1 == self) {
            return row.0.into();
        }
        match self {
            Self::View(kind, access) => {
                let prefix = ACCESS_PREFIXES.iter().filter(|row| row.1 == access).map(|row| row.0);
                prefix.chain(VIEWS.iter().filter(|row| row.1 == kind).map(|row| row.0)).collect()
            }
            Self::Heap { .. } => "descriptor heap".into(),
            Self::Descriptor { .. } => "descriptor".into(),
            Self::HitObject => "dx::HitObject".into(),
            _ => "effect object".into(),
        }
    }

    pub(crate) fn template_form(self) -> TemplateForm {
        use ResourceKind as K;
        match self {
            Self::View(kind, _) if kind.is_multisampled() => TemplateForm::TexelAndSamples,
            Self::View(kind, _) if kind.is_typed() => TemplateForm::Texel,
            Self::View(kind, _) if kind.is_feedback() => TemplateForm::Numbers,
            Self::View(K::StructuredBuffer | K::ConstantBuffer | K::TextureBuffer, _)
            | Self::Stream(_)
            | Self::NodeInput { .. }
            | Self::NodeOutput { .. }
            | Self::NodeOutputRecords { .. } => TemplateForm::Element,
            Self::InputPatch | Self::OutputPatch => TemplateForm::ElementAndCount,
            Self::RayQuery => TemplateForm::Numbers,
            _ => TemplateForm::None,
        }
    }

    /// The kind of register that it binds to, if it is a resource.
    pub(crate) fn class(self) -> Option<ResourceClass> {
        match self {
            Self::View(ResourceKind::ConstantBuffer, _) => Some(ResourceClass::ConstantBuffer),
            Self::View(_, Access::Read) => Some(ResourceClass::Srv),
            Self::View(..) => Some(ResourceClass::Uav),
            Self::Sampler | Self::ComparisonSampler => Some(ResourceClass::Sampler),
            _ => None,
        }
    }

    pub(crate) fn can_be_coherent(self) -> bool {
        self.class() == Some(ResourceClass::Uav)
            || self == Self::NodeInput { kind: RecordKind::Dispatch, is_writable: true }
    }

    /// The components of the index in `view[index]`, if that names a texel.
    pub(crate) fn subscript_length(self) -> Option<u32> {
        use ResourceKind::*;
        match self {
            Self::View(TypedBuffer | Texture1D, _) => Some(1),
            Self::View(Texture1DArray | Texture2D | Texture2DMS, _) => Some(2),
            Self::View(Texture2DArray | Texture2DMSArray | Texture3D, _) => Some(3),
            _ => None,
        }
    }

    /// Whether it is an array of vertices, which code reads as data.
    pub(crate) fn is_patch(self) -> bool {
        matches!(self, Self::InputPatch | Self::OutputPatch)
    }
}
