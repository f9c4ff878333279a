//! Built-in variables, as Direct3D's system values and operations.

use spirv::{BuiltIn, Dim};

use super::invocation::Invocation;
use super::shader::{Depth, DescriptorKind, GlobalKind, Qualifiers, Shader, VaryingFlags};
use super::system::{self, Start};
use super::{float, uint, unsupported};
use crate::builder::high::Expr;
use crate::builder::{Binary, Op};
use crate::info::{ComponentType, ScalarType, ShaderStage, StageMask, TessellatorDomain};
use crate::{Result, Span};

/// The signature element of a built-in variable.
pub(super) struct SystemValue {
    pub(super) semantic: &'static str,
    pub(super) component: ComponentType,
    pub(super) columns: u32,
    /// Whether [`Invocation::built_in`] computes the variable from the element.
    pub(super) is_computed: bool,
    /// The shader model 6.N that it needs, and its name in a message.
    pub(super) need: Option<(u32, &'static str)>,
}

/// `None` for one that has no element.
pub(super) fn system_value(
    shader: &Shader,
    built_in: BuiltIn,
    is_output: bool,
) -> Option<SystemValue> {
    use BuiltIn as B;
    use ComponentType::{Bool, F32, U32};
    let plain = |semantic, component, columns| SystemValue {
        semantic,
        component,
        columns,
        is_computed: false,
        need: None,
    };
    let computed = |value| SystemValue { is_computed: true, ..value };
    let needing = |minor, feature, value| SystemValue { need: Some((minor, feature)), ..value };
    let barycentric = |semantic| needing(1, "a barycentric input", plain(semantic, F32, 3));
    Some(match (built_in, is_output) {
        (B::Position, _) => plain("SV_Position", F32, 4),
        (B::FragCoord, false) => computed(plain("SV_Position", F32, 4)),
        (B::VertexIndex, false) => computed(plain("SV_VertexID", U32, 1)),
        (B::InstanceIndex, false) => computed(plain("SV_InstanceID", U32, 1)),
        (B::FrontFacing, false) => plain("SV_IsFrontFace", U32, 1),
        (B::SampleId | B::SamplePosition, false) => computed(plain("SV_SampleIndex", U32, 1)),
        (B::BaryCoordKHR, false) => barycentric("SV_Barycentrics"),
        (B::BaryCoordNoPerspKHR, false) => barycentric("SV_Barycentrics1"),
        (B::PrimitiveId, _) if is_output || shader.stage == ShaderStage::Pixel => {
            plain("SV_PrimitiveID", U32, 1)
        }
        (B::Layer, _) => plain("SV_RenderTargetArrayIndex", U32, 1),
        (B::ViewportIndex, _) => plain("SV_ViewportArrayIndex", U32, 1),
        // Both APIs encode a rate as the logarithms of its width and height.
        (B::ShadingRateKHR | B::PrimitiveShadingRateKHR, _) => {
            needing(4, "a shading rate", plain("SV_ShadingRate", U32, 1))
        }
        (B::FragDepth, true) => match shader.modes.depth {
            Depth::Any => plain("SV_Depth", F32, 1),
            Depth::Greater => plain("SV_DepthGreaterEqual", F32, 1),
            Depth::Less => plain("SV_DepthLessEqual", F32, 1),
        },
        (B::SampleMask, true) => plain("SV_Coverage", U32, 1),
        (B::FragStencilRefEXT, true) => plain("SV_StencilRef", U32, 1),
        (B::CullPrimitiveEXT, true) => plain("SV_CullPrimitive", Bool, 1),
        _ => return None,
    })
}

fn uses(shader: &Shader, is_wanted: impl Fn(&Qualifiers) -> bool) -> bool {
    shader.globals.iter().any(|global| match &global.kind {
        GlobalKind::Varying(varying) if global.is_used => {
            is_wanted(&varying.qualifiers) || varying.members.iter().any(&is_wanted)
        }
        _ => false,
    })
}

pub(super) fn runs_per_sample(shader: &Shader) -> bool {
    uses(shader, |it| {
        it.flags.contains(VaryingFlags::SAMPLE)
            || matches!(it.built_in, Some(BuiltIn::SampleId | BuiltIn::SamplePosition))
    })
}

pub(super) fn writes_depth(shader: &Shader) -> bool {
    !shader.modes.has_early_tests && uses(shader, |it| it.built_in == Some(BuiltIn::FragDepth))
}

/// An input attachment is read at the fragment's position.
pub(super) fn reads_attachment(shader: &Shader) -> bool {
    shader.globals.iter().any(|global| match &global.kind {
        GlobalKind::Descriptor(descriptor) if global.is_used => {
            matches!(descriptor.kind, DescriptorKind::Image(image) if image.dim == Dim::DimSubpassData)
        }
        _ => false,
    })
}

impl Invocation<'_, '_> {
    /// An input that is more than a signature element. Its integers may have either sign.
    pub(super) fn built_in(&self, built_in: BuiltIn) -> Result<Expr> {
        use BuiltIn as B;
        let (f, cx) = (self.f, self.cx);
        let start = |start| system::draw_start(f, cx.options, cx.model, start);
        let base = |feature, which| {
            if cx.options.shader_model.is_none()
                && !cx.options.has_zero_starts
                && cx.options.wgpu.is_none()
            {
                self.require(8, feature);
            }
            start(which)
        };
        let below = |distance| system::lanes_below(f, f.add(f.wave_lane_index(), uint(distance)));
        let from = |distance| {
            f.binary(
                Binary::And,
                f.not(below(distance)),
                system::lanes_below(f, f.wave_lane_count()),
            )
        };
        Ok(match built_in {
            B::FragCoord => system::fragment_position(f, f.input("SV_Position")),
            B::VertexIndex => f.add(f.input("SV_VertexID"), start(Start::Vertex)?),
            B::InstanceIndex => f.add(f.input("SV_InstanceID"), start(Start::Instance)?),
            B::BaseVertex => base("the base vertex", Start::Vertex)?,
            B::BaseInstance => base("the base instance", Start::Instance)?,
            B::DeviceIndex => uint(0),
            B::ViewIndex => {
                self.require(1, "the view index");
                f.input("SV_ViewID")
            }
            B::PrimitiveId if !cx.shader.stage.is_in(StageMask::RAY) => f.input("SV_PrimitiveID"),
            B::InvocationId if cx.shader.stage == ShaderStage::Geometry => {
                f.input("SV_GSInstanceID")
            }
            B::InvocationId => self.control_point(),
            B::PatchVertices => uint(self.input_vertices()),
            B::TessCoord if cx.entry.tessellator_domain() == Some(TessellatorDomain::Triangle) => {
                f.input("SV_DomainLocation")
            }
            B::TessCoord => f.vector([f.input("SV_DomainLocation"), float(0.0)]),
            B::SampleId => f.input("SV_SampleIndex"),
            // Direct3D measures from the pixel's centre, and Vulkan from its corner.
            B::SamplePosition => {
                let sample = f.input("SV_SampleIndex");
                f.add(f.op(Op::RenderTargetGetSamplePosition, [sample]), float(0.5))
            }
            // Direct3D gives each sample's invocation the whole pixel's mask, and Vulkan its own bit.
            B::SampleMask if runs_per_sample(cx.shader) => {
                let own = f.binary(Binary::Shl, uint(1), f.input("SV_SampleIndex"));
                f.binary(Binary::And, f.input("SV_Coverage"), own)
            }
            B::SampleMask => f.input("SV_Coverage"),
            B::FullyCoveredEXT => f.convert(f.input("SV_InnerCoverage"), ScalarType::Bool),
            B::HelperInvocation => self.is_helper(),
            B::GlobalInvocationId => f.input("SV_DispatchThreadID"),
            B::LocalInvocationId => f.input("SV_GroupThreadID"),
            B::LocalInvocationIndex => f.input("SV_GroupIndex"),
            B::WorkgroupId => f.input("SV_GroupID"),
            B::WorkgroupSize => f.vector(cx.entry.num_threads.unwrap_or([1; 3]).map(uint)),
            B::NumWorkgroups => system::workgroup_counts(f, cx.options)?,
            B::SubgroupSize => f.wave_lane_count(),
            B::SubgroupLocalInvocationId => f.wave_lane_index(),
            B::SubgroupId => system::subgroup_id(f),
            B::NumSubgroups => system::subgroup_count(f, self.threads()),
            B::SubgroupEqMask => f.binary(Binary::Xor, below(0), below(1)),
            B::SubgroupLtMask => below(0),
            B::SubgroupLeMask => below(1),
            B::SubgroupGeMask => from(0),
            B::SubgroupGtMask => from(1),
            _ if cx.shader.stage.is_in(StageMask::RAY) => self.ray_built_in(built_in)?,
            _ => return Err(unsupported(format_args!("the built-in input {built_in:?}"))),
        })
    }

    pub(crate) fn is_helper(&self) -> Expr {
        self.f.is_helper_lane()
    }

    /// Notes that what is being written needs shader model 6.`minor`.
    pub(crate) fn require(&self, minor: u32, feature: &'static str) {
        let mut needs = self.cx.needs.get();
        needs.require(minor, feature, self.span.get());
        self.cx.needs.set(needs);
    }

    /// Says which source the code that follows is for.
    pub(crate) fn set_location(&self, span: Span) {
        self.span.set(span);
        self.f.set_location(span);
    }
}
