//! An entry's inputs and outputs as signature elements.
//!
//! Location N has the semantic `LOC`N, or `SV_Target`N out of a fragment shader. Between stages
//! Direct3D 12 also demands equal registers, and each [`Convention`] has its own way to them.

use naga::{
    Binding, BuiltIn, ConservativeDepth, EarlyDepthTest, EntryPoint, Handle, Module, Sampling,
    ScalarKind, ShaderStage, Type, TypeInner,
};

use super::target::{Convention, SystemConstants, Target};
use super::types;
use crate::Result;
use crate::frontend::vulkan::registers::{self, SystemValues};
use crate::frontend::vulkan::unsupported;
use crate::info::{Entry, Interpolation, SignatureElement};

/// An argument or a result that has a binding, or a member of a struct of them.
#[derive(Clone, Copy)]
pub(super) struct Varying<'a> {
    pub(super) binding: &'a Binding,
    pub(super) ty: Handle<Type>,
    /// Its index in its struct.
    pub(super) member: Option<u32>,
}

/// An element, and the part of an output that is stored to it.
pub(super) struct Output {
    pub(super) semantic: String,
    pub(super) member: Option<u32>,
    /// For clip and cull distances, the part of their array that shares a register.
    pub(super) distances: Option<std::ops::Range<u32>>,
    element: SignatureElement,
}

#[derive(Default)]
pub(super) struct Signatures {
    inputs: Vec<SignatureElement>,
    /// For a mesh shader, those of a vertex.
    pub(super) outputs: Vec<Output>,
    pub(super) primitive_outputs: Vec<Output>,
    /// Whether the position must come out the same from every shader that computes it alike.
    pub(super) is_invariant: bool,
}

/// Where a signature stands in the pipeline.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Point {
    VertexInput,
    VertexOutput,
    PrimitiveOutput,
    FragmentInput,
    FragmentOutput,
}

pub(super) fn varyings<'a>(
    module: &'a Module,
    ty: Handle<Type>,
    binding: Option<&'a Binding>,
) -> impl Iterator<Item = Varying<'a>> {
    let members = if binding.is_some() { &[] } else { types::members(module, ty) };
    let members = (0..).zip(members).filter_map(|(index, member)| {
        Some(Varying { binding: member.binding.as_ref()?, ty: member.ty, member: Some(index) })
    });
    binding.map(|binding| Varying { binding, ty, member: None }).into_iter().chain(members)
}

pub(super) fn entry_inputs<'a>(
    module: &'a Module,
    entry: &'a EntryPoint,
) -> impl Iterator<Item = Varying<'a>> {
    let arguments = entry.function.arguments.iter();
    arguments.flat_map(|argument| varyings(module, argument.ty, argument.binding.as_ref()))
}

#[cfg(feature = "naga-31")]
pub(super) fn input_locations(module: &Module, entry: &EntryPoint) -> Vec<u32> {
    entry_inputs(module, entry).filter_map(Varying::location).collect()
}

/// The semantic of an input that is read from the signature.
pub(super) fn input_semantic(binding: &Binding) -> Option<String> {
    let name = match *binding {
        Binding::Location { location, .. } => return Some(format!("LOC{location}")),
        Binding::BuiltIn(BuiltIn::Position { .. }) => "SV_Position",
        Binding::BuiltIn(BuiltIn::VertexIndex) => "SV_VertexID",
        Binding::BuiltIn(BuiltIn::InstanceIndex) => "SV_InstanceID",
        Binding::BuiltIn(BuiltIn::FrontFacing) => "SV_IsFrontFace",
        Binding::BuiltIn(BuiltIn::PrimitiveIndex) => "SV_PrimitiveID",
        Binding::BuiltIn(BuiltIn::SampleIndex) => "SV_SampleIndex",
        Binding::BuiltIn(BuiltIn::Barycentric { perspective: true }) => "SV_Barycentrics",
        Binding::BuiltIn(BuiltIn::Barycentric { perspective: false }) => "SV_Barycentrics1",
        Binding::BuiltIn(_) => return None,
    };
    Some(name.into())
}

impl Varying<'_> {
    fn location(self) -> Option<u32> {
        match *self.binding {
            Binding::Location { location, .. } => Some(location),
            Binding::BuiltIn(_) => None,
        }
    }

    pub(super) fn built_in(self) -> Option<BuiltIn> {
        self.binding.to_built_in()
    }
}

impl Signatures {
    pub(super) fn of(module: &Module, entry: &EntryPoint, target: &Target<'_>) -> Result<Self> {
        let lister = Lister { module, entry, target };
        let result = entry.function.result.iter();
        let results =
            result.flat_map(|result| varyings(module, result.ty, result.binding.as_ref()));
        let mut signatures = Self::default();
        let outputs: Vec<_> = match &entry.mesh_info {
            Some(mesh) => {
                let primitive = varyings(module, mesh.primitive_output_type, None).collect();
                signatures.primitive_outputs = lister.outputs(primitive, Point::PrimitiveOutput)?;
                varyings(module, mesh.vertex_output_type, None).collect()
            }
            None => results.collect(),
        };
        let invariant = Some(BuiltIn::Position { invariant: true });
        signatures.is_invariant = outputs.iter().any(|output| output.built_in() == invariant);
        match entry.stage {
            ShaderStage::Vertex => {
                signatures.inputs = lister.inputs(Point::VertexInput)?;
                signatures.outputs = lister.outputs(outputs, Point::VertexOutput)?;
            }
            ShaderStage::Fragment => {
                signatures.inputs = lister.inputs(Point::FragmentInput)?;
                signatures.outputs = lister.outputs(outputs, Point::FragmentOutput)?;
            }
            ShaderStage::Mesh => {
                signatures.outputs = lister.outputs(outputs, Point::VertexOutput)?
            }
            _ => {}
        }
        Ok(signatures)
    }

    pub(super) fn added_to(&self, mut entry: Entry) -> Entry {
        let elements = |outputs: &[Output]| outputs.iter().map(|out| out.element.clone()).collect();
        entry.inputs.clone_from(&self.inputs);
        entry.outputs = elements(&self.outputs);
        entry.patch_constants = elements(&self.primitive_outputs);
        entry
    }
}

struct Lister<'a> {
    module: &'a Module,
    entry: &'a EntryPoint,
    target: &'a Target<'a>,
}

impl Lister<'_> {
    fn inputs(&self, point: Point) -> Result<Vec<SignatureElement>> {
        let mut inputs = Vec::from_iter(entry_inputs(self.module, self.entry));
        // naga's HLSL keeps the order of a vertex shader's inputs unless it has to adjust one.
        let is_offset = |input: &Varying<'_>| {
            matches!(input.built_in(), Some(BuiltIn::VertexIndex | BuiltIn::InstanceIndex))
        };
        let keeps_order = point == Point::VertexInput
            && self.target.convention == Convention::NagaHlsl
            && !(matches!(self.target.system_constants, SystemConstants::Naga(Some(_)))
                && inputs.iter().any(is_offset));
        if !keeps_order {
            sort(&mut inputs);
        }
        let mut elements = Vec::new();
        for input in inputs {
            if let Some(semantic) = input_semantic(input.binding) {
                elements.push(self.element(&semantic, input, point)?);
            }
        }
        self.fix_registers(&mut elements, point)?;
        Ok(elements)
    }

    fn outputs(&self, mut varyings: Vec<Varying<'_>>, point: Point) -> Result<Vec<Output>> {
        if point != Point::FragmentOutput {
            sort(&mut varyings);
        }
        if let (ShaderStage::Vertex, Some(read)) = (self.entry.stage, &self.target.fragment_inputs)
        {
            varyings.retain(|output| output.location().is_none_or(|at| read.contains(&at)));
        }
        let (mut outputs, mut distances) = (Vec::new(), 0);
        for varying in varyings {
            let semantic = match *varying.binding {
                Binding::Location { location, blend_src, .. } if point == Point::FragmentOutput => {
                    format!("SV_Target{}", blend_src.unwrap_or(location))
                }
                Binding::Location { location, .. } => format!("LOC{location}"),
                Binding::BuiltIn(BuiltIn::ClipDistances | BuiltIn::CullDistance) => {
                    self.distances(varying, &mut distances, &mut outputs)?;
                    continue;
                }
                Binding::BuiltIn(built_in) => match self.output_semantic(built_in)? {
                    Some(semantic) => semantic.into(),
                    None => continue,
                },
            };
            let element = self.element(&semantic, varying, point)?;
            outputs.push(Output { semantic, member: varying.member, distances: None, element });
        }
        let mut elements = Vec::from_iter(outputs.iter().map(|output| output.element.clone()));
        self.fix_registers(&mut elements, point)?;
        outputs.iter_mut().zip(elements).for_each(|(output, element)| output.element = element);
        Ok(outputs)
    }

    /// `None` for an output that is no element.
    fn output_semantic(&self, built_in: BuiltIn) -> Result<Option<&'static str>> {
        let unchanged = EarlyDepthTest::Allow { conservative: ConservativeDepth::Unchanged };
        Ok(Some(match built_in {
            BuiltIn::Position { .. } => "SV_Position",
            BuiltIn::FragDepth if self.entry.early_depth_test == Some(unchanged) => {
                return Ok(None);
            }
            BuiltIn::FragDepth => self.conservative_depth().unwrap_or("SV_Depth"),
            BuiltIn::SampleMask => "SV_Coverage",
            BuiltIn::PrimitiveIndex => "SV_PrimitiveID",
            BuiltIn::CullPrimitive => "SV_CullPrimitive",
            BuiltIn::LineIndices | BuiltIn::TriangleIndices => return Ok(None),
            _ => {
                return Err(unsupported(format_args!("the built-in output {built_in:?}")));
            }
        }))
    }

    /// The semantic of a depth that only moves one way. It forces the position to the centroid,
    /// which is not the same place once there are several samples.
    fn conservative_depth(&self) -> Option<&'static str> {
        match self.entry.early_depth_test.filter(|_| !self.target.is_multisampled)? {
            EarlyDepthTest::Allow { conservative: ConservativeDepth::GreaterEqual } => {
                Some("SV_DepthGreaterEqual")
            }
            EarlyDepthTest::Allow { conservative: ConservativeDepth::LessEqual } => {
                Some("SV_DepthLessEqual")
            }
            _ => None,
        }
    }

    /// Clip and cull distances share two registers, of which `taken` columns are in use.
    fn distances(&self, array: Varying<'_>, taken: &mut u32, all: &mut Vec<Output>) -> Result<()> {
        let is_clip = array.built_in() == Some(BuiltIn::ClipDistances);
        let length = match self.module.types[array.ty].inner {
            TypeInner::Array { size, .. } => types::length(self.module, size)?.unwrap_or(0),
            _ => 0,
        };
        let mut first = 0;
        for element in registers::distances(is_clip, length, taken)? {
            let semantic = format!("{}{}", element.semantic, element.indices[0]);
            let distances = Some(first..first + element.columns);
            first += element.columns;
            all.push(Output { semantic, member: array.member, distances, element });
        }
        Ok(())
    }

    fn element(&self, semantic: &str, of: Varying<'_>, point: Point) -> Result<SignatureElement> {
        // A per-vertex input is an array of what each vertex gave.
        let ty = match &self.module.types[of.ty].inner {
            TypeInner::Array { base, .. } => &self.module.types[*base].inner,
            ty => ty,
        };
        let (size, scalar) = ty.vector_size_and_scalar().ok_or_else(|| {
            unsupported(format_args!("{semantic}, which is no scalar or vector,"))
        })?;
        let component = registers::component_type(types::scalar(scalar)?, semantic)?;
        let interpolation = match point {
            Point::VertexInput | Point::FragmentOutput => Interpolation::Undefined,
            Point::PrimitiveOutput => Interpolation::Constant,
            _ if scalar.kind != ScalarKind::Float => Interpolation::Constant,
            _ => self.interpolation(of.binding),
        };
        let columns = size.map_or(1, u32::from);
        Ok(SignatureElement::new(semantic, component, columns).with_interpolation(interpolation))
    }

    fn interpolation(&self, binding: &Binding) -> Interpolation {
        use naga::Interpolation::{Flat, Linear, PerVertex};
        match *binding {
            Binding::BuiltIn(BuiltIn::Position { .. }) if self.conservative_depth().is_some() => {
                Interpolation::NoPerspectiveCentroid
            }
            Binding::BuiltIn(BuiltIn::Barycentric { perspective: true }) => Interpolation::Linear,
            Binding::BuiltIn(_) => Interpolation::NoPerspective,
            Binding::Location { per_primitive: true, .. }
            | Binding::Location { interpolation: Some(Flat | PerVertex), .. } => {
                Interpolation::Constant
            }
            Binding::Location { interpolation, sampling, .. } => {
                match (interpolation == Some(Linear), sampling) {
                    (true, Some(Sampling::Centroid)) => Interpolation::NoPerspectiveCentroid,
                    (true, Some(Sampling::Sample)) => Interpolation::NoPerspectiveSample,
                    (true, _) => Interpolation::NoPerspective,
                    (false, Some(Sampling::Centroid)) => Interpolation::LinearCentroid,
                    (false, Some(Sampling::Sample)) => Interpolation::LinearSample,
                    (false, _) => Interpolation::Linear,
                }
            }
        }
    }

    fn fix_registers(&self, elements: &mut [SignatureElement], point: Point) -> Result<()> {
        let is_between_stages = matches!(point, Point::VertexOutput | Point::FragmentInput);
        if self.target.convention != Convention::Standalone || !is_between_stages {
            return Ok(());
        }
        let system_values = match self.entry.stage {
            ShaderStage::Mesh => SystemValues::AfterLocations,
            _ => SystemValues::Last,
        };
        registers::place_vertex(elements, system_values)
    }
}

/// Locations in ascending order, then built-ins.
fn sort(varyings: &mut [Varying<'_>]) {
    varyings.sort_by_key(|varying| (varying.built_in(), varying.location()));
}
