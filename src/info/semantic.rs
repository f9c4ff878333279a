//! Semantics, and what each means in each signature of each stage.

use std::fmt;

use super::ShaderStage;
use crate::support::code;

coded_enum! {
    /// The system value that a semantic names, if any.
    pub enum SemanticKind {
        Arbitrary = 0,
        VertexId = 1 as "SV_VertexID",
        InstanceId = 2 as "SV_InstanceID",
        Position = 3 as "SV_Position",
        RenderTargetArrayIndex = 4 as "SV_RenderTargetArrayIndex",
        ViewportArrayIndex = 5 as "SV_ViewportArrayIndex",
        ClipDistance = 6 as "SV_ClipDistance",
        CullDistance = 7 as "SV_CullDistance",
        OutputControlPointId = 8 as "SV_OutputControlPointID",
        DomainLocation = 9 as "SV_DomainLocation",
        PrimitiveId = 10 as "SV_PrimitiveID",
        GsInstanceId = 11 as "SV_GSInstanceID",
        SampleIndex = 12 as "SV_SampleIndex",
        IsFrontFace = 13 as "SV_IsFrontFace",
        Coverage = 14 as "SV_Coverage",
        InnerCoverage = 15 as "SV_InnerCoverage",
        Target = 16 as "SV_Target",
        Depth = 17 as "SV_Depth",
        DepthLessEqual = 18 as "SV_DepthLessEqual",
        DepthGreaterEqual = 19 as "SV_DepthGreaterEqual",
        StencilRef = 20 as "SV_StencilRef",
        DispatchThreadId = 21 as "SV_DispatchThreadID",
        GroupId = 22 as "SV_GroupID",
        GroupIndex = 23 as "SV_GroupIndex",
        GroupThreadId = 24 as "SV_GroupThreadID",
        TessFactor = 25 as "SV_TessFactor",
        InsideTessFactor = 26 as "SV_InsideTessFactor",
        ViewId = 27 as "SV_ViewID",
        Barycentrics = 28 as "SV_Barycentrics",
        ShadingRate = 29 as "SV_ShadingRate",
        CullPrimitive = 30 as "SV_CullPrimitive",
        StartVertexLocation = 31 as "SV_StartVertexLocation",
        StartInstanceLocation = 32 as "SV_StartInstanceLocation",
    }
}

impl SemanticKind {
    pub(crate) fn of(semantic: &str) -> Self {
        code::with_name(semantic).unwrap_or(Self::Arbitrary)
    }

    pub(crate) fn is_depth(self) -> bool {
        matches!(self, Self::Depth | Self::DepthLessEqual | Self::DepthGreaterEqual)
    }

    pub(crate) fn is_array_index(self) -> bool {
        matches!(self, Self::RenderTargetArrayIndex | Self::ViewportArrayIndex)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SignatureKind {
    Input,
    Output,
    /// Also a mesh shader's primitive outputs.
    PatchConstant,
}

impl SignatureKind {
    pub(crate) const ALL: [Self; 3] = [Self::Input, Self::Output, Self::PatchConstant];
}

impl fmt::Display for SignatureKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Input => "input",
            Self::Output => "output",
            Self::PatchConstant => "patch constant",
        })
    }
}

/// How a signature treats a semantic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interpretation {
    /// Plain data, even under a system value's name.
    Arbitrary,
    SystemValue,
    /// A system value that the hardware makes, which is packed after everything else.
    Generated,
    ClipCull,
    TessFactor,
    /// Its semantic index is its register.
    Target,
    /// Listed in the signature without a register.
    NotPacked,
    /// Read through an operation of its own, and left out of the signature parts.
    NotInSignature,
}

impl Interpretation {
    pub(crate) fn takes_register(self) -> bool {
        !matches!(self, Self::NotPacked | Self::NotInSignature)
    }
}

/// One signature of one stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SignaturePoint {
    pub(crate) stage: ShaderStage,
    pub(crate) kind: SignatureKind,
}

impl SignaturePoint {
    /// Whether the shader reads this signature; otherwise it writes it.
    pub(crate) fn is_read(self) -> bool {
        self.kind == SignatureKind::Input
            || (self.kind == SignatureKind::PatchConstant && self.stage == ShaderStage::Domain)
    }

    /// Whether an element has an interpolation mode: it is on its way to the rasterizer.
    pub(crate) fn is_interpolated(self, semantic: SemanticKind) -> bool {
        use SignatureKind::{Input, Output, PatchConstant};
        match (self.stage, self.kind, semantic) {
            (ShaderStage::Mesh, ..) => true,
            (ShaderStage::Vertex, Input, _)
            | (ShaderStage::Pixel, Output, _)
            | (ShaderStage::Geometry, Input, SemanticKind::PrimitiveId)
            | (_, PatchConstant, _) => false,
            _ => true,
        }
    }

    /// `None` if the semantic is not available here.
    pub(crate) fn interpret(self, semantic: SemanticKind) -> Option<Interpretation> {
        use Interpretation as I;
        use SemanticKind as S;
        use ShaderStage::{Amplification, Compute, Domain, Geometry, Hull, Mesh, Pixel, Vertex};
        use SignatureKind::{Input, Output, PatchConstant};

        let clips = matches!(semantic, S::ClipDistance | S::CullDistance);
        let steers_rasterizer = clips || semantic == S::Position || semantic.is_array_index();
        Some(match (self.stage, self.kind, semantic) {
            (Vertex, Input, S::VertexId | S::InstanceId) => I::SystemValue,
            (Vertex, Input, S::ViewId | S::StartVertexLocation | S::StartInstanceLocation)
            | (Pixel, Input, S::Coverage | S::InnerCoverage | S::ViewId | S::CullPrimitive)
            | (Domain, PatchConstant, S::DomainLocation | S::PrimitiveId | S::ViewId)
            | (Mesh, Input, S::ViewId)
            | (
                Compute | Mesh | Amplification,
                Input,
                S::DispatchThreadId | S::GroupId | S::GroupIndex | S::GroupThreadId,
            ) => I::NotInSignature,
            (Hull | Domain, PatchConstant, S::TessFactor | S::InsideTessFactor) => I::TessFactor,
            (Vertex, Input, _) | (Hull | Domain, PatchConstant, _)
                if steers_rasterizer || semantic == S::Arbitrary =>
            {
                I::Arbitrary
            }

            (Pixel, Output, S::Target) => I::Target,
            (Pixel, Output, S::Coverage | S::StencilRef)
            | (Pixel, Input, S::SampleIndex | S::Barycentrics)
            | (Geometry, Input, S::PrimitiveId)
            | (Mesh, PatchConstant, S::CullPrimitive) => I::NotPacked,
            (Pixel, Output, _) if semantic.is_depth() => I::NotPacked,
            (Pixel, Input, S::PrimitiveId | S::IsFrontFace)
            | (Geometry, Output, S::PrimitiveId | S::IsFrontFace) => I::Generated,

            (Mesh, Output | PatchConstant, S::Arbitrary) => I::Arbitrary,
            (Mesh, Output, _) if clips => I::ClipCull,
            (Mesh, Output, S::Position)
            | (Mesh, PatchConstant, S::PrimitiveId | S::ShadingRate) => I::SystemValue,
            (Mesh, PatchConstant, _) if semantic.is_array_index() => I::SystemValue,

            // What is left carries vertices on their way to the rasterizer.
            (Vertex, Output, _)
            | (Hull | Domain | Geometry, Input | Output, _)
            | (Pixel, Input, _) => match semantic {
                S::Arbitrary | S::InstanceId => I::Arbitrary,
                _ if clips => I::ClipCull,
                _ if steers_rasterizer || semantic == S::ShadingRate => I::SystemValue,
                _ => return None,
            },
            _ => return None,
        })
    }

    /// The kind that the parts store: a system value is arbitrary where it is plain data.
    pub(crate) fn effective(self, semantic: SemanticKind) -> SemanticKind {
        match self.interpret(semantic) {
            Some(Interpretation::Arbitrary) => SemanticKind::Arbitrary,
            _ => semantic,
        }
    }
}
