//! The variables and constants whose names start with `gl_`. Each is declared where it is first named.

use spirv::{BuiltIn, Op};

use super::qualifiers::{Qualifiers, Storage};
use super::{Checker, error};
use crate::Result;
use crate::frontend::glsl::operation::Operation;
use crate::frontend::hlsl::constant::Number;
use crate::frontend::hlsl::tree::{ExprId, ExprKind, VariableId};
use crate::frontend::hlsl::types::{Type, TypeId};
use crate::frontend::vulkan::shader::{self, Depth, VaryingFlags};
use crate::info::{ShaderStage, StageMask};
use crate::preprocess::{Token, TokenKind};

const NONE: StageMask = StageMask::empty();
const VERTEX: StageMask = StageMask::VERTEX;
const PIXEL: StageMask = StageMask::PIXEL;
const GEOMETRY: StageMask = StageMask::GEOMETRY;
const HULL: StageMask = StageMask::HULL;
const DOMAIN: StageMask = StageMask::DOMAIN;
const MESH: StageMask = StageMask::MESH;
const TESSELLATION: StageMask = HULL.union(DOMAIN);
/// The stages that can be the last before the rasterizer, and output one vertex at a time.
const LAST: StageMask = VERTEX.union(DOMAIN).union(GEOMETRY);
const GROUPS: StageMask = StageMask::COMPUTE.union(MESH).union(StageMask::AMPLIFICATION);
/// The stages that run for a hit, and those that run for a ray.
const HITS: StageMask =
    StageMask::INTERSECTION.union(StageMask::ANY_HIT).union(StageMask::CLOSEST_HIT);
const TRACED: StageMask = HITS.union(StageMask::MISS);
const ALL: StageMask = StageMask::all();

/// A name without its `gl_`, its type, and the stages where it is an input and an output.
type Row = (&'static str, BuiltIn, &'static str, StageMask, StageMask);

#[rustfmt::skip]
const VARIABLES: &[Row] = &[
    ("Position", BuiltIn::Position, "vec4", NONE, LAST),
    ("PointSize", BuiltIn::PointSize, "float", NONE, LAST),
    ("ClipDistance", BuiltIn::ClipDistance, "float[]", PIXEL, LAST),
    ("CullDistance", BuiltIn::CullDistance, "float[]", PIXEL, LAST),
    ("VertexIndex", BuiltIn::VertexIndex, "int", VERTEX, NONE),
    ("InstanceIndex", BuiltIn::InstanceIndex, "int", VERTEX, NONE),
    ("BaseVertex", BuiltIn::BaseVertex, "int", VERTEX, NONE),
    ("BaseInstance", BuiltIn::BaseInstance, "int", VERTEX, NONE),
    ("DrawID", BuiltIn::DrawIndex, "int", VERTEX.union(GROUPS), NONE),
    ("ViewIndex", BuiltIn::ViewIndex, "int", ALL, NONE),
    ("DeviceIndex", BuiltIn::DeviceIndex, "int", ALL, NONE),
    ("InvocationID", BuiltIn::InvocationId, "int", HULL.union(GEOMETRY), NONE),
    ("PatchVerticesIn", BuiltIn::PatchVertices, "int", TESSELLATION, NONE),
    ("TessCoord", BuiltIn::TessCoord, "vec3", DOMAIN, NONE),
    ("TessLevelOuter", BuiltIn::TessLevelOuter, "float[4]", DOMAIN, HULL),
    ("TessLevelInner", BuiltIn::TessLevelInner, "float[2]", DOMAIN, HULL),
    ("PrimitiveIDIn", BuiltIn::PrimitiveId, "int", GEOMETRY, NONE),
    ("PrimitiveID", BuiltIn::PrimitiveId, "int", TESSELLATION.union(PIXEL).union(HITS), GEOMETRY),
    ("Layer", BuiltIn::Layer, "int", PIXEL, LAST),
    ("ViewportIndex", BuiltIn::ViewportIndex, "int", PIXEL, LAST),
    ("PrimitiveShadingRateEXT", BuiltIn::PrimitiveShadingRateKHR, "int", NONE, LAST),
    ("CullPrimitiveEXT", BuiltIn::CullPrimitiveEXT, "bool", NONE, NONE),
    ("PrimitivePointIndicesEXT", BuiltIn::PrimitivePointIndicesEXT, "uint", NONE, MESH),
    ("PrimitiveLineIndicesEXT", BuiltIn::PrimitiveLineIndicesEXT, "uvec2", NONE, MESH),
    ("PrimitiveTriangleIndicesEXT", BuiltIn::PrimitiveTriangleIndicesEXT, "uvec3", NONE, MESH),
    ("FragCoord", BuiltIn::FragCoord, "vec4", PIXEL, NONE),
    ("FrontFacing", BuiltIn::FrontFacing, "bool", PIXEL, NONE),
    ("PointCoord", BuiltIn::PointCoord, "vec2", PIXEL, NONE),
    ("SampleID", BuiltIn::SampleId, "int", PIXEL, NONE),
    ("SamplePosition", BuiltIn::SamplePosition, "vec2", PIXEL, NONE),
    ("SampleMaskIn", BuiltIn::SampleMask, "int[1]", PIXEL, NONE),
    ("SampleMask", BuiltIn::SampleMask, "int[1]", NONE, PIXEL),
    ("HelperInvocation", BuiltIn::HelperInvocation, "bool", PIXEL, NONE),
    ("BaryCoordEXT", BuiltIn::BaryCoordKHR, "vec3", PIXEL, NONE),
    ("BaryCoordNoPerspEXT", BuiltIn::BaryCoordNoPerspKHR, "vec3", PIXEL, NONE),
    ("ShadingRateEXT", BuiltIn::ShadingRateKHR, "int", PIXEL, NONE),
    ("FragDepth", BuiltIn::FragDepth, "float", NONE, PIXEL),
    ("FragStencilRef", BuiltIn::FragStencilRefEXT, "int", NONE, PIXEL),
    ("NumWorkGroups", BuiltIn::NumWorkgroups, "uvec3", GROUPS, NONE),
    ("WorkGroupID", BuiltIn::WorkgroupId, "uvec3", GROUPS, NONE),
    ("LocalInvocationID", BuiltIn::LocalInvocationId, "uvec3", GROUPS, NONE),
    ("GlobalInvocationID", BuiltIn::GlobalInvocationId, "uvec3", GROUPS, NONE),
    ("LocalInvocationIndex", BuiltIn::LocalInvocationIndex, "uint", GROUPS, NONE),
    ("NumSubgroups", BuiltIn::NumSubgroups, "uint", GROUPS, NONE),
    ("SubgroupID", BuiltIn::SubgroupId, "uint", GROUPS, NONE),
    ("SubgroupSize", BuiltIn::SubgroupSize, "uint", ALL, NONE),
    ("SubgroupInvocationID", BuiltIn::SubgroupLocalInvocationId, "uint", ALL, NONE),
    ("SubgroupEqMask", BuiltIn::SubgroupEqMask, "uvec4", ALL, NONE),
    ("SubgroupGeMask", BuiltIn::SubgroupGeMask, "uvec4", ALL, NONE),
    ("SubgroupGtMask", BuiltIn::SubgroupGtMask, "uvec4", ALL, NONE),
    ("SubgroupLeMask", BuiltIn::SubgroupLeMask, "uvec4", ALL, NONE),
    ("SubgroupLtMask", BuiltIn::SubgroupLtMask, "uvec4", ALL, NONE),
    ("LaunchIDEXT", BuiltIn::LaunchIdKHR, "uvec3", StageMask::RAY, NONE),
    ("LaunchSizeEXT", BuiltIn::LaunchSizeKHR, "uvec3", StageMask::RAY, NONE),
    ("WorldRayOriginEXT", BuiltIn::WorldRayOriginKHR, "vec3", TRACED, NONE),
    ("WorldRayDirectionEXT", BuiltIn::WorldRayDirectionKHR, "vec3", TRACED, NONE),
    ("RayTminEXT", BuiltIn::RayTminKHR, "float", TRACED, NONE),
    ("RayTmaxEXT", BuiltIn::RayTmaxKHR, "float", TRACED, NONE),
    ("IncomingRayFlagsEXT", BuiltIn::IncomingRayFlagsKHR, "uint", TRACED, NONE),
    ("ObjectRayOriginEXT", BuiltIn::ObjectRayOriginKHR, "vec3", HITS, NONE),
    ("ObjectRayDirectionEXT", BuiltIn::ObjectRayDirectionKHR, "vec3", HITS, NONE),
    ("ObjectToWorldEXT", BuiltIn::ObjectToWorldKHR, "mat4x3", HITS, NONE),
    ("WorldToObjectEXT", BuiltIn::WorldToObjectKHR, "mat4x3", HITS, NONE),
    ("InstanceCustomIndexEXT", BuiltIn::InstanceCustomIndexKHR, "int", HITS, NONE),
    ("HitKindEXT", BuiltIn::HitKindKHR, "uint", HITS, NONE),
    ("HitTEXT", BuiltIn::RayTmaxKHR, "float", HITS, NONE),
    ("InstanceID", BuiltIn::InstanceId, "int", HITS, NONE),
    ("GeometryIndexEXT", BuiltIn::RayGeometryIndexKHR, "int", HITS, NONE),
];

/// The limits are Direct3D 12's.
#[rustfmt::skip]
const CONSTANTS: &[(&str, &str, i64)] = &[
    ("MaxPatchVertices", "int", 32), ("MaxTessGenLevel", "int", 64), ("MaxDrawBuffers", "int", 8),
    ("MaxClipDistances", "int", 8), ("MaxCullDistances", "int", 8), ("MaxCombinedClipAndCullDistances", "int", 8),
    ("MaxVertexAttribs", "int", 32), ("MaxViewports", "int", 16),
    ("MaxImageUnits", "int", 64), ("MaxTextureImageUnits", "int", 128), ("MaxSamples", "int", 32),
    ("MaxGeometryOutputVertices", "int", 1024), ("MaxGeometryTotalOutputComponents", "int", 1024),
    ("MaxVertexOutputComponents", "int", 124), ("MaxFragmentInputComponents", "int", 124),
    ("MaxGeometryInputComponents", "int", 124), ("MaxGeometryOutputComponents", "int", 124),
    ("MaxTessControlInputComponents", "int", 124), ("MaxTessControlOutputComponents", "int", 124),
    ("MaxTessEvaluationInputComponents", "int", 124), ("MaxTessEvaluationOutputComponents", "int", 124),
    ("MinProgramTexelOffset", "int", -8), ("MaxProgramTexelOffset", "int", 7),
    ("ShadingRateFlag2VerticalPixelsEXT", "int", 1), ("ShadingRateFlag4VerticalPixelsEXT", "int", 2),
    ("ShadingRateFlag2HorizontalPixelsEXT", "int", 4), ("ShadingRateFlag4HorizontalPixelsEXT", "int", 8),
    ("RayFlagsNoneEXT", "uint", 0), ("RayFlagsOpaqueEXT", "uint", 1), ("RayFlagsNoOpaqueEXT", "uint", 2),
    ("RayFlagsTerminateOnFirstHitEXT", "uint", 4), ("RayFlagsSkipClosestHitShaderEXT", "uint", 8),
    ("RayFlagsCullBackFacingTrianglesEXT", "uint", 16), ("RayFlagsCullFrontFacingTrianglesEXT", "uint", 32),
    ("RayFlagsCullOpaqueEXT", "uint", 64), ("RayFlagsCullNoOpaqueEXT", "uint", 128),
    ("RayFlagsSkipTrianglesEXT", "uint", 256), ("RayFlagsSkipAABBEXT", "uint", 512),
    ("HitKindFrontFacingTriangleEXT", "uint", 254), ("HitKindBackFacingTriangleEXT", "uint", 255),
    ("RayQueryCommittedIntersectionNoneEXT", "uint", 0), ("RayQueryCommittedIntersectionTriangleEXT", "uint", 1),
    ("RayQueryCommittedIntersectionGeneratedEXT", "uint", 2),
    ("RayQueryCandidateIntersectionTriangleEXT", "uint", 0), ("RayQueryCandidateIntersectionAABBEXT", "uint", 1),
];

fn row(name: &str) -> Option<&'static Row> {
    let name = name.strip_prefix("gl_")?;
    VARIABLES.iter().find(|row| row.0 == name.strip_suffix("ARB").unwrap_or(name))
}

fn is_of_vertex(built_in: BuiltIn) -> bool {
    matches!(
        built_in,
        BuiltIn::Position | BuiltIn::PointSize | BuiltIn::ClipDistance | BuiltIn::CullDistance
    )
}

impl Checker<'_> {
    /// What a name that nothing declares stands for. Its token has been read.
    pub(super) fn built_in_variable(&mut self, name: Token) -> Result<ExprId> {
        let (text, stage) = (self.text(name), self.stage);
        if let Some(&(_, ty, value)) =
            CONSTANTS.iter().find(|it| text.strip_prefix("gl_") == Some(it.0))
        {
            let ty = self.spelled(ty);
            return Ok(self.add(ExprKind::Constant(Number::Integer(value)), ty, name.span));
        }
        match (text, stage, row(text)) {
            ("gl_WorkGroupSize", ..) if stage.is_in(GROUPS) => {
                self.sizes(name, ["uint", "uvec3"], self.interface.modes.threads.unwrap_or([1; 3]))
            }
            ("gl_MaxComputeWorkGroupSize", ..) => {
                self.sizes(name, ["int", "ivec3"], [1024, 1024, 64])
            }
            ("gl_MaxComputeWorkGroupCount", ..) => self.sizes(name, ["int", "ivec3"], [65535; 3]),
            ("gl_ObjectToWorld3x4EXT" | "gl_WorldToObject3x4EXT", ..) if stage.is_in(HITS) => {
                let row = row(&text.replace("3x4", "")).ok_or_else(|| self.expected("a name"))?;
                let id = self.declare_built_in(name, row, false, false)?;
                let (matrix, ty) =
                    (self.variable_expression(id, name.span), self.spelled("mat3x4"));
                Ok(self.operate(Operation::Core(Op::Transpose), &[matrix], 0, ty, name.span))
            }
            ("gl_in", ..) if stage.is_in(TESSELLATION.union(GEOMETRY)) => {
                self.per_vertex(name, false, true)
            }
            ("gl_out", ShaderStage::Hull, _) | ("gl_MeshVerticesEXT", ShaderStage::Mesh, _) => {
                self.per_vertex(name, true, true)
            }
            ("gl_MeshPrimitivesEXT", ShaderStage::Mesh, _) => self.per_vertex(name, true, false),
            (.., Some(row @ &(.., inputs, outputs))) if stage.is_in(inputs.union(outputs)) => {
                let is_output = stage.is_in(outputs);
                let id = self.declare_built_in(
                    name,
                    row,
                    is_output,
                    is_output && stage == ShaderStage::Mesh,
                )?;
                Ok(self.variable_expression(id, name.span))
            }
            (.., Some(_)) => Err(error(name.span, format!("a {stage} shader has no '{text}'"))),
            _ => Err(self.undeclared(name, "variable")),
        }
    }

    /// A constant vector, with the names of its scalar type and its own.
    fn sizes(&mut self, name: Token, types: [&str; 2], sizes: [u32; 3]) -> Result<ExprId> {
        let [scalar, vector] = types.map(|ty| self.spelled(ty));
        let sizes = sizes.map(|size| {
            self.add(ExprKind::Constant(Number::Integer(size.into())), scalar, name.span)
        });
        self.aggregate(vector, &sizes, name.span)
    }

    /// `gl_in[i].gl_Position` and the like. Each member is an array of its own.
    fn per_vertex(&mut self, block: Token, is_output: bool, of_vertices: bool) -> Result<ExprId> {
        let start = self.next - 1;
        if !self.eat(TokenKind::LeftBracket) {
            // Any member has the block's length. The point size is the one that has no element.
            let any =
                row(if of_vertices { "gl_PointSize" } else { "gl_PrimitiveTriangleIndicesEXT" });
            let any = any
                .filter(|_| self.text(self.peek(1)) == "length")
                .ok_or_else(|| self.expected("'['"))?;
            let id = self.declare_built_in(block, any, is_output, true)?;
            return Ok(self.variable_expression(id, block.span));
        }
        let index = self.nested(Self::expression)?;
        self.expect(TokenKind::RightBracket)?;
        self.expect(TokenKind::Dot)?;
        let name = self.expect(TokenKind::Identifier)?;
        let is_of_primitive = |it| {
            matches!(
                it,
                BuiltIn::PrimitiveId
                    | BuiltIn::Layer
                    | BuiltIn::ViewportIndex
                    | BuiltIn::CullPrimitiveEXT
                    | BuiltIn::PrimitiveShadingRateKHR
            )
        };
        let member = row(self.text(name))
            .filter(|row| if of_vertices { is_of_vertex(row.1) } else { is_of_primitive(row.1) });
        let member = member.ok_or_else(|| {
            error(name.span, format!("'{}' has no member '{}'", self.text(block), self.text(name)))
        })?;
        let id = self.declare_built_in(name, member, is_output, true)?;
        let array = self.variable_expression(id, block.span);
        self.index(array, index, self.since(start))
    }

    fn declare_built_in(
        &mut self,
        name: Token,
        &(_, built_in, spelling, ..): &Row,
        is_output: bool,
        is_arrayed: bool,
    ) -> Result<VariableId> {
        if let Some(&known) = self.interface.built_ins.get(&(built_in, is_output)) {
            return Ok(known);
        }
        let (element, length) =
            spelling.strip_suffix(']').and_then(|it| it.split_once('[')).unzip();
        let mut ty = self.spelled(element.unwrap_or(spelling));
        if let Some(length) = length {
            let declared = self.interface.declared_lengths.get(&(built_in, is_output)).copied();
            ty = self.tree.types.array(ty, length.parse().ok().or(declared).unwrap_or(0));
        }
        if is_arrayed {
            ty = self.tree.types.array(ty, 0);
        }
        let mut flags = VaryingFlags::empty();
        flags.set(VaryingFlags::PER_PRIMITIVE, is_arrayed && !is_of_vertex(built_in));
        let qualifiers =
            shader::Qualifiers { built_in: Some(built_in), flags, ..Default::default() };
        let id = self.varying(name, ty, is_output, qualifiers, Vec::new())?;
        self.interface.built_ins.insert((built_in, is_output), id);
        Ok(id)
    }

    /// A declaration of a built-in variable only adds to what is known of it.
    pub(super) fn redeclare(
        &mut self,
        name: Token,
        ty: TypeId,
        storage: Storage,
        qualifiers: &Qualifiers,
    ) -> Result<()> {
        let &(_, built_in, ..) =
            row(self.text(name)).ok_or_else(|| self.undeclared(name, "built-in variable"))?;
        if let Type::Array { length: length @ 1.., .. } = self.tree.types[ty] {
            self.interface.declared_lengths.insert((built_in, storage == Storage::Out), length);
        }
        if qualifiers.depth != Depth::Any {
            self.interface.modes.depth = qualifiers.depth;
        }
        Ok(())
    }
}
