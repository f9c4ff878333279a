//! What GLSL does and HLSL's typed tree has no node for.

use spirv::{GlslStd450Op as Std, GroupOperation, Op};

use crate::builder::Atomic;
use crate::frontend::hlsl::tree::Effects;
use crate::frontend::vulkan::invocation::Fence;

#[derive(Clone, Copy)]
pub(super) enum Operation {
    Standard(Std),
    /// It returns the first of two results, and stores the second to its last argument.
    StandardWithOutput(Std),
    Core(Op),
    /// It has two results. With one output it returns the first. With two it returns nothing, and
    /// the second result comes first.
    CoreWithOutputs(Op),
    /// `target op= value`
    Update(Op),
    /// Evaluates its argument, and has no value.
    Drop,
    /// `mix` with booleans.
    Pick,
    /// `==` of whole values.
    Equal,
    /// A matrix from a scalar or from another matrix. The rest is the identity's.
    Matrix,
    /// An index, kept at or below this.
    Clamp(u32),
    /// Of a runtime-sized array.
    Length,
    NonUniform,
    /// `sampler2D(texture, sampler)`
    Combine,
    Texture(Texture),
    ImageSize,
    ImageLevels,
    ImageSamples,
    LevelOfDetail {
        compares: bool,
    },
    ImageStore,
    /// With `is_texel`, the place is an image and its coordinates. `None` compares and exchanges.
    Atomic {
        op: Option<Atomic>,
        is_texel: bool,
    },
    Barrier {
        syncs_group: bool,
        fence: Fence,
    },
    Subgroup(Op, Option<GroupOperation>),
    /// `subgroupQuadSwap…`, with SPIR-V's number for the direction.
    QuadSwap(u32),
    /// `InterpolateAt…`
    Interpolate(Std),
    InitializeQuery,
    Query(Op),
    TraceRay,
    CallShader,
    ReportHit,
    EndHit {
        is_accepted: bool,
    },
    EmitVertex,
    EndPrimitive,
    SetMeshOutputs,
    EmitMeshTasks,
    Kill,
    Demote,
    IsHelper,
    CountIteration,
}

/// A function that reads texels. Its arguments are the image, the coordinates, and then those that
/// `parts` lists.
#[derive(Clone, Copy)]
pub(super) struct Texture {
    pub(super) read: Read,
    pub(super) is_projective: bool,
    /// The component of the coordinates that is compared with, unless that is an argument.
    pub(super) reference: Option<u32>,
    pub(super) parts: [Option<Part>; MAX_PARTS],
}

pub(super) const MAX_PARTS: usize = 7;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Read {
    Sample,
    /// A sample where there are no derivatives.
    SampleFirstLevel,
    Fetch,
    Gather,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Compare,
    Bias,
    Level,
    /// Two of these follow each other.
    Gradient,
    Offset,
    Offsets,
    Sample,
    MinLevel,
    Channel,
    /// Where a sparse function leaves the texel. It returns a code.
    Texel,
}

impl Operation {
    /// What it may do beyond what its arguments do.
    pub(super) fn effects(self) -> Effects {
        use Operation::*;
        match self {
            Standard(_) | Core(_) | Pick | Equal | Matrix | Clamp(_) | NonUniform | Combine => {
                Effects::Constant
            }
            StandardWithOutput(_) | CoreWithOutputs(_) | Update(_) => Effects::Assigns,
            Texture(texture) if texture.parts.contains(&Some(Part::Texel)) => Effects::Assigns,
            Length
            | Texture(_)
            | ImageSize
            | ImageLevels
            | ImageSamples
            | LevelOfDetail { .. }
            | Subgroup(..)
            | QuadSwap(_)
            | Interpolate(_)
            | IsHelper => Effects::Reads,
            _ => Effects::Calls,
        }
    }
}
