//! Shader stages, and the properties that only one stage has.

use serde::{Deserialize, Serialize};

use super::{Behavior, ShaderModel, ValidatorVersion};
use crate::support::code::Coded;

coded_enum! {
    /// A shader stage, or the library profile. Files store its offset from `Pixel`.
    pub enum ShaderStage {
        Pixel = 0 as "pixel",
        Vertex = 1 as "vertex",
        Geometry = 2 as "geometry",
        Hull = 3 as "hull",
        Domain = 4 as "domain",
        Compute = 5 as "compute",
        Library = 6 as "library",
        RayGeneration = 7 as "raygeneration",
        Intersection = 8 as "intersection",
        AnyHit = 9 as "anyhit",
        ClosestHit = 10 as "closesthit",
        Miss = 11 as "miss",
        Callable = 12 as "callable",
        Mesh = 13 as "mesh",
        Amplification = 14 as "amplification",
        Node = 15 as "node",
    }
}

const PROFILES: [(ShaderStage, &str); 9] = [
    (ShaderStage::Pixel, "ps"),
    (ShaderStage::Vertex, "vs"),
    (ShaderStage::Geometry, "gs"),
    (ShaderStage::Hull, "hs"),
    (ShaderStage::Domain, "ds"),
    (ShaderStage::Compute, "cs"),
    (ShaderStage::Library, "lib"),
    (ShaderStage::Mesh, "ms"),
    (ShaderStage::Amplification, "as"),
];

impl ShaderStage {
    /// The `cs` of `cs_6_0`. Stages that exist only in libraries have none.
    pub(crate) fn profile_prefix(self) -> Option<&'static str> {
        PROFILES.iter().find(|row| row.0 == self).map(|row| row.1)
    }

    pub(crate) fn with_profile_prefix(prefix: &str) -> Option<Self> {
        PROFILES.iter().find(|row| row.1 == prefix).map(|row| row.0)
    }

    pub(crate) fn is_in(self, stages: StageMask) -> bool {
        stages.contains(self.into())
    }

    pub(crate) fn first_shader_model(self) -> ShaderModel {
        let minor = match self {
            Self::Node => 8,
            Self::Mesh | Self::Amplification => 5,
            _ if self.is_in(StageMask::RAY) => 3,
            _ => 0,
        };
        ShaderModel::new(6, minor)
    }
}

coded_flags! {
    /// A set of stages.
    pub struct StageMask: u32 {
        const PIXEL = 1 << 0;
        const VERTEX = 1 << 1;
        const GEOMETRY = 1 << 2;
        const HULL = 1 << 3;
        const DOMAIN = 1 << 4;
        const COMPUTE = 1 << 5;
        const LIBRARY = 1 << 6;
        const RAY_GENERATION = 1 << 7;
        const INTERSECTION = 1 << 8;
        const ANY_HIT = 1 << 9;
        const CLOSEST_HIT = 1 << 10;
        const MISS = 1 << 11;
        const CALLABLE = 1 << 12;
        const MESH = 1 << 13;
        const AMPLIFICATION = 1 << 14;
        const NODE = 1 << 15;
    }
}

/// `stages![PIXEL COMPUTE]` is a constant set of those stages.
macro_rules! stages {
    ($($stage:ident)+) => {
        $crate::info::StageMask::empty()$(.union($crate::info::StageMask::$stage))+
    };
}
pub(crate) use stages;

impl StageMask {
    pub(crate) const RAY: Self =
        stages![RAY_GENERATION INTERSECTION ANY_HIT CLOSEST_HIT MISS CALLABLE];
    /// The stages that run in thread groups.
    pub(crate) const GROUPED: Self = stages![COMPUTE MESH AMPLIFICATION NODE];

    /// The stages that a validator knows of.
    pub(crate) fn known_to(validator: ValidatorVersion) -> Self {
        let later =
            [(Behavior::MeshStages, stages![MESH AMPLIFICATION]), (Behavior::Nodes, Self::NODE)];
        let unknown = later.into_iter().filter(|(rule, _)| !validator.has(*rule));
        unknown.fold(Self::all(), |known, (_, stages)| known - stages)
    }
}

impl From<ShaderStage> for StageMask {
    fn from(stage: ShaderStage) -> Self {
        Self::from_bits_retain(1 << stage.to_code())
    }
}

coded_enum! {
    /// What a geometry shader takes: a primitive, or a patch of so many control points.
    pub enum InputPrimitive {
        /// For a shader that declares no input.
        Undefined = 0,
        Point = 1,
        Line = 2,
        Triangle = 3,
        LineWithAdjacency = 6,
        TriangleWithAdjacency = 7,
        Patch1 = 8,
        Patch2 = 9,
        Patch3 = 10,
        Patch4 = 11,
        Patch5 = 12,
        Patch6 = 13,
        Patch7 = 14,
        Patch8 = 15,
        Patch9 = 16,
        Patch10 = 17,
        Patch11 = 18,
        Patch12 = 19,
        Patch13 = 20,
        Patch14 = 21,
        Patch15 = 22,
        Patch16 = 23,
        Patch17 = 24,
        Patch18 = 25,
        Patch19 = 26,
        Patch20 = 27,
        Patch21 = 28,
        Patch22 = 29,
        Patch23 = 30,
        Patch24 = 31,
        Patch25 = 32,
        Patch26 = 33,
        Patch27 = 34,
        Patch28 = 35,
        Patch29 = 36,
        Patch30 = 37,
        Patch31 = 38,
        Patch32 = 39,
    }
}

coded_enum! {
    /// What a geometry shader emits.
    pub enum Topology {
        /// For a shader that emits nothing.
        Undefined = 0,
        PointList = 1,
        LineList = 2,
        LineStrip = 3,
        TriangleList = 4,
        TriangleStrip = 5,
    }
}

coded_enum! {
    /// The shape that the tessellator divides.
    pub enum TessellatorDomain {
        Isoline = 1,
        Triangle = 2,
        Quad = 3,
    }
}

coded_enum! {
    /// How the tessellator rounds its factors.
    pub enum Partitioning {
        Integer = 1,
        Pow2 = 2,
        FractionalOdd = 3,
        FractionalEven = 4,
    }
}

coded_enum! {
    /// What the tessellator emits.
    pub enum TessellatorOutput {
        Point = 1,
        Line = 2,
        TriangleClockwise = 3,
        TriangleCounterclockwise = 4,
    }
}

coded_enum! {
    /// What a mesh shader emits.
    pub enum MeshTopology {
        /// For a shader that declares no topology.
        Undefined = 0,
        Line = 1,
        Triangle = 2,
    }
}

/// The properties of a geometry shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Geometry {
    /// What it takes.
    pub input: InputPrimitive,
    /// What it emits.
    pub topology: Topology,
    /// The most vertices that one invocation emits.
    pub max_vertices: u32,
    /// Which of the four streams it emits to.
    pub streams: [bool; 4],
    /// How many times it runs for each primitive.
    pub instances: u32,
}

impl Geometry {
    /// One instance that emits to stream 0.
    pub fn new(input: InputPrimitive, topology: Topology, max_vertices: u32) -> Self {
        Self { input, topology, max_vertices, streams: [true, false, false, false], instances: 1 }
    }

    pub(crate) fn stream_mask(&self) -> u32 {
        self.streams.iter().rev().fold(0, |mask, &active| mask << 1 | u32::from(active))
    }
}

/// The properties of a hull shader.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Hull {
    /// The name, in the bitcode, of the function that computes the patch constants.
    pub patch_constant_function: String,
    /// The shape to divide.
    pub domain: TessellatorDomain,
    /// How factors are rounded.
    pub partitioning: Partitioning,
    /// What the tessellator emits.
    pub output: TessellatorOutput,
    /// The control points that it takes.
    pub input_control_points: u32,
    /// The control points that it outputs.
    pub output_control_points: u32,
    /// The largest factor that it outputs.
    pub max_tess_factor: f32,
}

impl Hull {
    /// A hull shader that outputs as many control points as it takes, with factors up to 64.
    pub fn new(
        patch_constant_function: impl Into<String>,
        domain: TessellatorDomain,
        partitioning: Partitioning,
        output: TessellatorOutput,
        control_points: u32,
    ) -> Self {
        Self {
            patch_constant_function: patch_constant_function.into(),
            domain,
            partitioning,
            output,
            input_control_points: control_points,
            output_control_points: control_points,
            max_tess_factor: 64.0,
        }
    }
}

/// The properties of a domain shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Domain {
    /// The shape that was divided.
    pub domain: TessellatorDomain,
    /// The control points that it takes.
    pub input_control_points: u32,
}

impl Domain {
    /// A domain shader over patches of this shape and size.
    pub fn new(domain: TessellatorDomain, input_control_points: u32) -> Self {
        Self { domain, input_control_points }
    }
}

/// The properties of a mesh shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Mesh {
    /// What it emits.
    pub topology: MeshTopology,
    /// The most vertices that a group emits.
    pub max_vertices: u32,
    /// The most primitives that a group emits.
    pub max_primitives: u32,
}

impl Mesh {
    /// A mesh shader that emits up to so many vertices and primitives.
    pub fn new(topology: MeshTopology, max_vertices: u32, max_primitives: u32) -> Self {
        Self { topology, max_vertices, max_primitives }
    }
}
