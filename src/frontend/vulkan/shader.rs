//! What a GLSL or SPIR-V entry is, apart from its code.

use spirv::{BuiltIn, Dim, ImageFormat};

use super::model::Needs;
use crate::Span;
use crate::info::{
    DataType, InputPrimitive, Partitioning, ScalarType, ShaderStage, TessellatorDomain, Topology,
};

pub(crate) struct Shader {
    pub(crate) name: String,
    pub(crate) stage: ShaderStage,
    pub(crate) modes: Modes,
    /// The variables that the host or another stage can see, and those of the workgroup.
    pub(crate) globals: Vec<Global>,
    pub(crate) needs: Needs,
}

/// SPIR-V's execution modes, which GLSL spells as layouts of `in` and `out`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Modes {
    pub(crate) threads: Option<[u32; 3]>,
    pub(crate) derivative_groups: Option<DerivativeGroups>,
    pub(crate) has_early_tests: bool,
    pub(crate) depth: Depth,
    pub(crate) input_primitive: Option<InputPrimitive>,
    /// A mesh shader's lines and triangles are lists, and a geometry shader's are strips.
    pub(crate) output_topology: Option<Topology>,
    pub(crate) max_vertices: Option<u32>,
    pub(crate) max_primitives: Option<u32>,
    pub(crate) invocations: Option<u32>,
    pub(crate) tessellation: Tessellation,
    /// Whether floating-point code must be kept as it is written.
    pub(crate) is_precise: bool,
    /// Whether a conversion to 16 bits must give the nearest float.
    pub(crate) rounds_halves_to_nearest: bool,
}

/// Which four threads of a workgroup take derivatives together.
#[derive(Clone, Copy, Debug)]
pub(crate) enum DerivativeGroups {
    Quads,
    Linear,
}

/// Which way a fragment shader may move the depth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Depth {
    #[default]
    Any,
    Greater,
    Less,
}

/// Vulkan takes each of these from either tessellation stage. Direct3D needs them in both.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tessellation {
    pub(crate) domain: Option<TessellatorDomain>,
    pub(crate) spacing: Option<Partitioning>,
    pub(crate) is_clockwise: Option<bool>,
    pub(crate) makes_points: bool,
    /// Those that the control shader outputs.
    pub(crate) control_points: Option<u32>,
}

impl Tessellation {
    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            domain: self.domain.or(other.domain),
            spacing: self.spacing.or(other.spacing),
            is_clockwise: self.is_clockwise.or(other.is_clockwise),
            makes_points: self.makes_points || other.makes_points,
            control_points: self.control_points.or(other.control_points),
        }
    }
}

/// An index into [`Shader::globals`].
pub(crate) type GlobalId = usize;

pub(crate) struct Global {
    pub(crate) name: String,
    pub(crate) span: Span,
    /// Whether the entry, or a function that it calls, names it.
    pub(crate) is_used: bool,
    pub(crate) kind: GlobalKind,
}

#[derive(Clone)]
pub(crate) enum GlobalKind {
    Varying(Varying),
    Descriptor(Descriptor),
    PushConstants(DataType),
    Workgroup(DataType),
    TaskPayload(DataType),
    Ray(RayData, DataType),
    /// The data of a ray shader's record in its table.
    ShaderRecord(DataType),
}

/// What ray shaders pass to each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RayData {
    /// The payload of a ray that this shader traces, or the data of a shader that it calls.
    Outgoing,
    Incoming,
    Attributes,
}

/// An input or an output.
#[derive(Clone)]
pub(crate) struct Varying {
    pub(crate) is_output: bool,
    /// In some stages, it is an array with an element for each vertex or primitive.
    pub(crate) ty: DataType,
    pub(crate) qualifiers: Qualifiers,
    /// Those of each member, if it is a struct or an array of one.
    pub(crate) members: Vec<Qualifiers>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Qualifiers {
    pub(crate) built_in: Option<BuiltIn>,
    pub(crate) location: Option<u32>,
    pub(crate) component: u32,
    /// 1 for the second source of a blend.
    pub(crate) index: u32,
    pub(crate) flags: VaryingFlags,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct VaryingFlags: u16 {
        const FLAT = 1 << 0;
        const NO_PERSPECTIVE = 1 << 1;
        const CENTROID = 1 << 2;
        const SAMPLE = 1 << 3;
        const PATCH = 1 << 4;
        const PER_PRIMITIVE = 1 << 5;
        /// A fragment shader sees the value of each vertex.
        const PER_VERTEX = 1 << 6;
        const INVARIANT = 1 << 7;
        /// A member of `gl_PerVertex` that the code never names.
        const UNUSED = 1 << 8;
    }
}

/// A resource, or an array of them.
#[derive(Clone)]
pub(crate) struct Descriptor {
    pub(crate) set: u32,
    pub(crate) binding: u32,
    /// `None` for one that is no array, and 0 for an array without a length.
    pub(crate) length: Option<u32>,
    pub(crate) kind: DescriptorKind,
    pub(crate) is_read_only: bool,
    pub(crate) is_coherent: bool,
}

#[derive(Clone)]
pub(crate) enum DescriptorKind {
    UniformBuffer(DataType),
    StorageBuffer(DataType),
    /// With or without a sampler.
    Image(Image),
    Sampler,
    AccelerationStructure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Image {
    pub(crate) dim: Dim,
    pub(crate) is_array: bool,
    pub(crate) is_multisampled: bool,
    pub(crate) is_storage: bool,
    pub(crate) scalar: ScalarType,
    pub(crate) format: ImageFormat,
}

impl Image {
    /// The components of a position or a direction, without the layer.
    pub(crate) fn axes(self) -> u32 {
        match self.dim {
            Dim::Dim1D | Dim::DimBuffer => 1,
            Dim::Dim3D | Dim::DimCube => 3,
            _ => 2,
        }
    }

    /// The components of the coordinates. A storage cube counts its faces and layers as one.
    pub(crate) fn coordinates(self) -> u32 {
        self.axes() + u32::from(self.is_array && !(self.is_storage && self.dim == Dim::DimCube))
    }

    /// The components of its size.
    pub(crate) fn extents(self) -> u32 {
        self.axes() - u32::from(self.dim == Dim::DimCube) + u32::from(self.is_array)
    }
}
