//! Describes an entry point: its execution modes, and the variables that others can see.

use spirv::{
    BuiltIn, Capability, Decoration, ExecutionMode as Mode, ExecutionModel, Op, StorageClass,
};

use super::declarations::{Declarations, Type, Variable};
use super::instruction::{Id, Instruction};
use super::module::{EntryPoint, Module};
use super::scan::Scan;
use crate::frontend::vulkan::model::Needs;
use crate::frontend::vulkan::shader::{
    Depth, DerivativeGroups, Descriptor, DescriptorKind, Global, GlobalId, GlobalKind, Modes,
    Qualifiers, RayData, Shader, Tessellation, Varying, VaryingFlags,
};
use crate::frontend::vulkan::unsupported;
use crate::info::{InputPrimitive, Partitioning, ShaderStage, TessellatorDomain, Topology};
use crate::support::{FastMap, FastSet};
use crate::{Error, Result, Span};

/// Capabilities that change what ordinary instructions mean.
const REFUSED: [(Capability, &str); 5] = [
    (Capability::ImageReadWriteLodAMD, "a level of a storage image"),
    (Capability::GraphARM, "a graph of tensor operations"),
    (Capability::Kernel, "an OpenCL kernel"),
    (Capability::DescriptorHeapEXT, "a descriptor heap of Vulkan"),
    (Capability::WorkgroupMemoryExplicitLayoutKHR, "workgroup memory with an explicit layout"),
];

pub(super) fn check_capabilities(module: &Module) -> Result<()> {
    let refused = REFUSED.iter().find(|(it, _)| module.capabilities.contains(&(*it as u32)));
    refused.map_or(Ok(()), |(_, feature)| Err(unsupported(feature)))
}

pub(super) fn stage(entry: &EntryPoint) -> Result<ShaderStage> {
    use ExecutionModel as Model;
    Ok(match entry.model {
        Model::Vertex => ShaderStage::Vertex,
        Model::TessellationControl => ShaderStage::Hull,
        Model::TessellationEvaluation => ShaderStage::Domain,
        Model::Geometry => ShaderStage::Geometry,
        Model::Fragment => ShaderStage::Pixel,
        Model::GLCompute => ShaderStage::Compute,
        Model::TaskEXT => ShaderStage::Amplification,
        Model::MeshEXT => ShaderStage::Mesh,
        Model::RayGenerationKHR => ShaderStage::RayGeneration,
        Model::IntersectionKHR => ShaderStage::Intersection,
        Model::AnyHitKHR => ShaderStage::AnyHit,
        Model::ClosestHitKHR => ShaderStage::ClosestHit,
        Model::MissKHR => ShaderStage::Miss,
        Model::CallableKHR => ShaderStage::Callable,
        model => return Err(unsupported(format_args!("the {model:?} stage of {:?}", entry.name))),
    })
}

/// The entry's description, and the index in it of each variable that it has.
pub(super) fn describe(
    module: &Module,
    entry: &EntryPoint,
    declarations: &Declarations<'_>,
    scan: &Scan,
) -> Result<(Shader, FastMap<Id, GlobalId>)> {
    let describer = Describer { module, declarations, scan, stage: stage(entry)? };
    let listed = FastSet::from_iter(entry.interface.iter().copied());
    let (mut globals, mut indices) = (Vec::new(), FastMap::default());
    for variable in &declarations.variables {
        let is_used = scan.uses(variable.id);
        let is_linked = matches!(
            variable.class,
            StorageClass::Input
                | StorageClass::Output
                | StorageClass::TaskPayloadWorkgroupEXT
                | StorageClass::IncomingRayPayloadKHR
                | StorageClass::IncomingCallableDataKHR
                | StorageClass::HitAttributeKHR
        );
        if variable.class != StorageClass::Private
            && (is_used || is_linked && listed.contains(&variable.id))
        {
            let kind = describer.kind(variable).map_err(|error| error.at(variable.span))?;
            indices.insert(variable.id, globals.len());
            globals.push(Global {
                name: describer.name(variable),
                span: variable.span,
                is_used,
                kind,
            });
        }
    }
    let mut needs = Needs::NONE;
    if declarations.has_16_bit_types {
        needs.require_16_bit_types(Span::NONE);
    }
    let (name, modes) = (entry.name.clone(), describer.modes(entry)?);
    Ok((Shader { name, stage: describer.stage, modes, globals, needs }, indices))
}

pub(super) fn tessellation(module: &Module, entry: &EntryPoint) -> Tessellation {
    let mut all = Tessellation::default();
    if !matches!(stage(entry), Ok(ShaderStage::Hull | ShaderStage::Domain)) {
        return all;
    }
    for instruction in module.modes(entry) {
        match instruction.named(1, Mode::from_u32) {
            Ok(Mode::Triangles) => all.domain = Some(TessellatorDomain::Triangle),
            Ok(Mode::Quads) => all.domain = Some(TessellatorDomain::Quad),
            Ok(Mode::Isolines) => all.domain = Some(TessellatorDomain::Isoline),
            Ok(Mode::SpacingEqual) => all.spacing = Some(Partitioning::Integer),
            Ok(Mode::SpacingFractionalEven) => all.spacing = Some(Partitioning::FractionalEven),
            Ok(Mode::SpacingFractionalOdd) => all.spacing = Some(Partitioning::FractionalOdd),
            Ok(Mode::VertexOrderCw) => all.is_clockwise = Some(true),
            Ok(Mode::VertexOrderCcw) => all.is_clockwise = Some(false),
            Ok(Mode::PointMode) => all.makes_points = true,
            Ok(Mode::OutputVertices) => all.control_points = instruction.word(2).ok(),
            _ => {}
        }
    }
    all
}

struct Describer<'a> {
    module: &'a Module,
    declarations: &'a Declarations<'a>,
    scan: &'a Scan,
    stage: ShaderStage,
}

impl Describer<'_> {
    fn modes(&self, entry: &EntryPoint) -> Result<Modes> {
        let mut modes =
            Modes { tessellation: tessellation(self.module, entry), ..Modes::default() };
        for instruction in self.module.modes(entry) {
            self.mode(instruction, &mut modes).map_err(|error| instruction.blame(error))?;
        }
        // A constant with this decoration replaces the mode.
        let mut built_ins = self.module.decorated(Decoration::BuiltIn);
        let size = built_ins.find(|&(_, built_in)| built_in == BuiltIn::WorkgroupSize as u32);
        if let Some(size) = size.and_then(|(id, _)| self.declarations.constant(id).ok()) {
            modes.threads =
                Some([0, 1, 2].map(|axis| u32::try_from(size.at(axis)).unwrap_or(u32::MAX)));
        }
        Ok(modes)
    }

    fn mode(&self, instruction: Instruction<'_>, modes: &mut Modes) -> Result<()> {
        let operand = |index: usize| match instruction.op {
            Op::ExecutionModeId => self.declarations.integer(instruction.word(2 + index)?),
            _ => instruction.word(2 + index),
        };
        match instruction.named(1, Mode::from_u32)? {
            Mode::LocalSize | Mode::LocalSizeId => {
                modes.threads = Some([operand(0)?, operand(1)?, operand(2)?])
            }
            Mode::EarlyFragmentTests => modes.has_early_tests = true,
            Mode::DepthGreater => modes.depth = Depth::Greater,
            Mode::DepthLess => modes.depth = Depth::Less,
            Mode::Invocations => modes.invocations = Some(operand(0)?),
            Mode::InputPoints => modes.input_primitive = Some(InputPrimitive::Point),
            Mode::InputLines => modes.input_primitive = Some(InputPrimitive::Line),
            Mode::InputLinesAdjacency => {
                modes.input_primitive = Some(InputPrimitive::LineWithAdjacency)
            }
            Mode::Triangles => modes.input_primitive = Some(InputPrimitive::Triangle),
            Mode::InputTrianglesAdjacency => {
                modes.input_primitive = Some(InputPrimitive::TriangleWithAdjacency)
            }
            Mode::OutputPoints => modes.output_topology = Some(Topology::PointList),
            Mode::OutputLineStrip => modes.output_topology = Some(Topology::LineStrip),
            Mode::OutputTriangleStrip => modes.output_topology = Some(Topology::TriangleStrip),
            Mode::OutputLinesEXT => modes.output_topology = Some(Topology::LineList),
            Mode::OutputTrianglesEXT => modes.output_topology = Some(Topology::TriangleList),
            Mode::OutputVertices => modes.max_vertices = Some(operand(0)?),
            Mode::OutputPrimitivesEXT => modes.max_primitives = Some(operand(0)?),
            Mode::SignedZeroInfNanPreserve | Mode::ContractionOff | Mode::FPFastMathDefault => {
                modes.is_precise = true
            }
            // Direct3D keeps the denormals of the other widths.
            Mode::DenormPreserve if operand(0)? != 32 => {}
            Mode::RoundingModeRTE if operand(0)? == 16 => modes.rounds_halves_to_nearest = true,
            Mode::Quads
            | Mode::Isolines
            | Mode::SpacingEqual
            | Mode::SpacingFractionalEven
            | Mode::SpacingFractionalOdd
            | Mode::VertexOrderCw
            | Mode::VertexOrderCcw
            | Mode::PointMode => {}
            // These ask for what Direct3D does anyway, or only allow something.
            Mode::OriginUpperLeft
            | Mode::DepthReplacing
            | Mode::DepthUnchanged
            | Mode::StencilRefReplacingEXT
            | Mode::RoundingModeRTE
            | Mode::SubgroupUniformControlFlowKHR
            | Mode::MaximallyReconvergesKHR
            | Mode::RequireFullQuadsKHR
            | Mode::QuadDerivativesKHR => {}
            Mode::DerivativeGroupQuadsKHR => {
                modes.derivative_groups = Some(DerivativeGroups::Quads)
            }
            Mode::DerivativeGroupLinearKHR => {
                modes.derivative_groups = Some(DerivativeGroups::Linear)
            }
            mode => return Err(unsupported(format_args!("the execution mode {mode:?}"))),
        }
        Ok(())
    }

    /// A block without an instance name goes by the name of its type.
    fn name(&self, variable: &Variable) -> String {
        let of_type =
            || self.module.name(self.innermost(self.declarations.pointee(variable.pointer).ok()?));
        let name = self.module.name(variable.id).or_else(of_type);
        name.map_or_else(|| format!("global{}", variable.id), String::from)
    }

    /// The type within any arrays. Their depth is bounded, but for those of resources.
    fn innermost(&self, ty: Id) -> Id {
        let element = |&ty: &Id| match self.declarations.ty(ty) {
            Ok(Type::Array { element, .. }) => Some(*element),
            _ => None,
        };
        std::iter::successors(Some(ty), element)
            .take(crate::support::limits::data::DEPTH.max)
            .last()
            .unwrap_or(ty)
    }

    fn kind(&self, variable: &Variable) -> Result<GlobalKind> {
        let ty = self.declarations.pointee(variable.pointer)?;
        let data = || self.declarations.data(ty).cloned();
        Ok(match variable.class {
            StorageClass::Input | StorageClass::Output => {
                GlobalKind::Varying(self.varying(variable, ty)?)
            }
            StorageClass::PushConstant => GlobalKind::PushConstants(data()?),
            StorageClass::Workgroup => GlobalKind::Workgroup(data()?),
            StorageClass::TaskPayloadWorkgroupEXT => GlobalKind::TaskPayload(data()?),
            StorageClass::RayPayloadKHR | StorageClass::CallableDataKHR => {
                GlobalKind::Ray(RayData::Outgoing, data()?)
            }
            StorageClass::IncomingRayPayloadKHR | StorageClass::IncomingCallableDataKHR => {
                GlobalKind::Ray(RayData::Incoming, data()?)
            }
            StorageClass::HitAttributeKHR => GlobalKind::Ray(RayData::Attributes, data()?),
            StorageClass::ShaderRecordBufferKHR => GlobalKind::ShaderRecord(data()?),
            StorageClass::Uniform | StorageClass::UniformConstant | StorageClass::StorageBuffer => {
                GlobalKind::Descriptor(self.descriptor(variable, ty)?)
            }
            class => return Err(unsupported(format_args!("the storage class {class:?}"))),
        })
    }

    fn members(&self, ty: Id) -> std::ops::Range<u32> {
        match self.declarations.ty(ty) {
            Ok(Type::Struct { members, .. }) => 0..u32::try_from(*members).unwrap_or(0),
            _ => 0..0,
        }
    }

    fn descriptor(&self, variable: &Variable, ty: Id) -> Result<Descriptor> {
        let (module, id) = (self.module, variable.id);
        let (ty, length) = match self.declarations.ty(ty)? {
            Type::Array { element, length, .. } => (*element, Some(*length)),
            _ => (ty, None),
        };
        let kind = match self.declarations.ty(ty)? {
            Type::Image { image, .. } => DescriptorKind::Image(*image),
            Type::Sampler => DescriptorKind::Sampler,
            Type::AccelerationStructure => DescriptorKind::AccelerationStructure,
            Type::Struct { data, .. }
                if variable.class == StorageClass::StorageBuffer
                    || module.has(ty, Decoration::BufferBlock) =>
            {
                DescriptorKind::StorageBuffer(data.clone()?)
            }
            Type::Struct { data, .. } => DescriptorKind::UniformBuffer(data.clone()?),
            _ => {
                return Err(unsupported(
                    "a uniform that is no block, image or sampler, or one array of them,",
                ));
            }
        };
        let of_member = |member, which| module.decoration(ty, Some(member), which).is_some();
        let any = |which| {
            module.has(id, which) || self.members(ty).any(|member| of_member(member, which))
        };
        if any(Decoration::Volatile) {
            return Err(unsupported("a volatile buffer or image"));
        }
        let all_read_only = !self.members(ty).is_empty()
            && self.members(ty).all(|it| of_member(it, Decoration::NonWritable));
        // Under Vulkan's memory model, each access says for itself who must see it.
        let has_memory_model =
            module.capabilities.contains(&(Capability::VulkanMemoryModel as u32));
        Ok(Descriptor {
            set: module.decoration(id, None, Decoration::DescriptorSet).unwrap_or(0),
            binding: module.decoration(id, None, Decoration::Binding).ok_or_else(|| {
                Error::invalid(format!("{:?} has no binding", self.name(variable)))
            })?,
            length,
            kind,
            is_read_only: module.has(id, Decoration::NonWritable) || all_read_only,
            is_coherent: any(Decoration::Coherent) || has_memory_model,
        })
    }

    fn varying(&self, variable: &Variable, ty: Id) -> Result<Varying> {
        let block = self.innermost(ty);
        let members = self.members(block).map(|member| self.qualifiers(block, Some(member)));
        let mut varying = Varying {
            is_output: variable.class == StorageClass::Output,
            ty: self.declarations.data(ty)?.clone(),
            qualifiers: self.qualifiers(variable.id, None)?,
            members: members.collect::<Result<_>>()?,
        };
        // `gl_PerVertex` declares all that it could have. A copy of the whole block names no
        // member, and then the capabilities tell whether there are distances.
        let depth = usize::from(varying.is_arrayed(self.stage));
        let (mut named, mut is_copied) = (FastSet::default(), self.scan.uses_whole(variable.id));
        for index in self.scan.indices(variable.id, depth) {
            match index {
                Some(index) => named.extend(self.declarations.integer(index).ok()),
                None => is_copied = true,
            }
        }
        for (index, member) in (0..).zip(&mut varying.members) {
            let is_declared = |capability| self.module.capabilities.contains(&(capability as u32));
            let is_used = named.contains(&index)
                || is_copied
                    && match member.built_in {
                        Some(BuiltIn::ClipDistance) => is_declared(Capability::ClipDistance),
                        Some(BuiltIn::CullDistance) => is_declared(Capability::CullDistance),
                        _ => true,
                    };
            member.flags.set(VaryingFlags::UNUSED, !is_used);
        }
        Ok(varying)
    }

    fn qualifiers(&self, id: Id, member: Option<u32>) -> Result<Qualifiers> {
        const FLAGS: [(Decoration, VaryingFlags); 8] = [
            (Decoration::Flat, VaryingFlags::FLAT),
            (Decoration::NoPerspective, VaryingFlags::NO_PERSPECTIVE),
            (Decoration::Centroid, VaryingFlags::CENTROID),
            (Decoration::Sample, VaryingFlags::SAMPLE),
            (Decoration::Patch, VaryingFlags::PATCH),
            (Decoration::PerPrimitiveEXT, VaryingFlags::PER_PRIMITIVE),
            (Decoration::PerVertexKHR, VaryingFlags::PER_VERTEX),
            (Decoration::Invariant, VaryingFlags::INVARIANT),
        ];
        let decoration = |which| self.module.decoration(id, member, which);
        if decoration(Decoration::Stream).is_some_and(|stream| stream != 0) {
            return Err(unsupported("a geometry stream other than the first"));
        }
        let built_in = decoration(Decoration::BuiltIn).map(|number| {
            BuiltIn::from_u32(number)
                .ok_or_else(|| unsupported(format_args!("the built-in number {number}")))
        });
        Ok(Qualifiers {
            built_in: built_in.transpose()?,
            location: decoration(Decoration::Location),
            component: decoration(Decoration::Component).unwrap_or(0),
            index: decoration(Decoration::Index).unwrap_or(0),
            flags: FLAGS
                .into_iter()
                .filter_map(|(which, flag)| decoration(which).map(|_| flag))
                .collect(),
        })
    }
}
