//! What an entry's attributes and parameters say of its stage: threads, domains, topologies.

use super::attributes::{self, Attributes};
use crate::frontend::hlsl::options::Options;
use crate::frontend::hlsl::tree::{Function, FunctionId, Modifiers, Program, Variable};
use crate::frontend::hlsl::types::{ObjectKind, Scalar, Shape, StreamTopology, Type};
use crate::info::{
    Domain, Entry, Geometry, Hull, InputPrimitive, Mesh, MeshTopology, Partitioning, ShaderFlags,
    ShaderStage, StageMask, TessellatorDomain, TessellatorOutput, Topology, WaveSize,
};
use crate::support::code::Coded;
use crate::{Diagnostic, Span};

const MAX_CONTROL_POINTS: u32 = 32;
const MAX_MESH_OUTPUTS: u32 = 256;

const DOMAINS: [(&str, TessellatorDomain); 3] = [
    ("isoline", TessellatorDomain::Isoline),
    ("tri", TessellatorDomain::Triangle),
    ("quad", TessellatorDomain::Quad),
];
const PARTITIONINGS: [(&str, Partitioning); 4] = [
    ("integer", Partitioning::Integer),
    ("pow2", Partitioning::Pow2),
    ("fractional_odd", Partitioning::FractionalOdd),
    ("fractional_even", Partitioning::FractionalEven),
];
const TESSELLATOR_OUTPUTS: [(&str, TessellatorOutput); 4] = [
    ("point", TessellatorOutput::Point),
    ("line", TessellatorOutput::Line),
    ("triangle_cw", TessellatorOutput::TriangleClockwise),
    ("triangle_ccw", TessellatorOutput::TriangleCounterclockwise),
];
const MESH_TOPOLOGIES: [(&str, MeshTopology); 2] =
    [("line", MeshTopology::Line), ("triangle", MeshTopology::Triangle)];
/// Each with its number of vertices.
const INPUT_PRIMITIVES: [(Modifiers, InputPrimitive, u32); 5] = [
    (Modifiers::POINT, InputPrimitive::Point, 1),
    (Modifiers::LINE, InputPrimitive::Line, 2),
    (Modifiers::TRIANGLE, InputPrimitive::Triangle, 3),
    (Modifiers::LINE_ADJACENCY, InputPrimitive::LineWithAdjacency, 4),
    (Modifiers::TRIANGLE_ADJACENCY, InputPrimitive::TriangleWithAdjacency, 6),
];

/// An entry without its signatures.
pub(super) fn describe(
    program: &Program,
    options: &Options,
    function: FunctionId,
    stage: ShaderStage,
    diagnostics: &mut Vec<Diagnostic>,
) -> Entry {
    let function = &program[function];
    let attributes = Attributes(&function.attributes);
    attributes.check_stage(stage, diagnostics);
    if !options.has_model(stage.first_shader_model().minor()) {
        let message = format!("a {stage} shader needs shader model {}", stage.first_shader_model());
        diagnostics.push(Diagnostic::error("entry", message).at(function.span));
    }
    let mut reader = Reader { program, function, attributes, stage, diagnostics };
    let mut entry = Entry::new(program.names.text(function.name), stage);
    if stage.is_in(StageMask::GROUPED) {
        let threads = attributes.integers("numthreads");
        entry.num_threads = match stage {
            ShaderStage::Node => threads.or(Some([1; 3])),
            _ => reader.required("numthreads", threads),
        };
        entry.wave_size = reader.wave_size(options);
        entry.group_shared_limit = attributes.integer("GroupSharedLimit");
    }
    entry.flags.set(ShaderFlags::EARLY_DEPTH_STENCIL, attributes.has("earlydepthstencil"));
    match stage {
        ShaderStage::Geometry => entry.geometry = reader.geometry(),
        ShaderStage::Hull => entry.hull = reader.hull(),
        ShaderStage::Domain => entry.domain = reader.domain(),
        ShaderStage::Mesh => entry.mesh = reader.mesh(),
        _ => {}
    }
    entry
}

struct Reader<'a> {
    program: &'a Program,
    function: &'a Function,
    attributes: Attributes<'a>,
    stage: ShaderStage,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl<'a> Reader<'a> {
    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::error("entry", message).at(span));
    }

    fn required<T>(&mut self, name: &str, value: Option<T>) -> Option<T> {
        let stage = self.stage;
        if value.is_none() {
            self.diagnostics.push(match self.attributes.get(name) {
                Some(it) => {
                    attributes::error(it.span, format!("a {stage} shader cannot have this {name}"))
                }
                None => attributes::error(
                    self.function.span,
                    format!("a {stage} shader needs the attribute '{name}'"),
                ),
            });
        }
        value
    }

    fn word<T: Copy>(&mut self, name: &str, meanings: &[(&str, T)]) -> Option<T> {
        self.required(name, self.attributes.word(name, meanings))
    }

    fn parameters(&self) -> impl Iterator<Item = &'a Variable> + use<'a> {
        let program = self.program;
        self.function.parameters.iter().map(move |&id| &program[id])
    }

    fn wave_size(&mut self, options: &Options) -> Option<WaveSize> {
        let attribute = self.attributes.get("wavesize")?;
        let (minor, what) = match attribute.arguments.len() {
            1 => (6, "a wave size"),
            _ => (8, "a range of wave sizes"),
        };
        if !options.has_model(minor) {
            self.error(attribute.span, format!("{what} needs shader model 6.{minor}"));
        }
        WaveSize::from_fields(self.attributes.integers("wavesize")?)
    }

    /// The control points of its one patch of this kind.
    fn patch_size(&mut self, kind: ObjectKind) -> Option<u32> {
        let mut size = None;
        for parameter in self.parameters() {
            let object = self.program.types.object(parameter.ty);
            let Some(count) = object.filter(|it| it.kind == kind).map(|it| it.numbers[0]) else {
                continue;
            };
            if size.replace(count).is_some() {
                self.error(parameter.span, format!("an entry can have only one {}", kind.name()));
            } else if !(1..=MAX_CONTROL_POINTS).contains(&count) {
                self.error(parameter.span, "a patch has 1 to 32 control points");
            }
        }
        size
    }

    fn hull(&mut self) -> Option<Hull> {
        let function =
            self.required("patchconstantfunc", self.attributes.string("patchconstantfunc"));
        let domain = self.word("domain", &DOMAINS);
        let partitioning = self.word("partitioning", &PARTITIONINGS);
        let output = self.word("outputtopology", &TESSELLATOR_OUTPUTS);
        let points =
            self.required("outputcontrolpoints", self.attributes.integer("outputcontrolpoints"));
        let (name, _) = function?;
        // It may be an overload of the entry.
        let is_taken = name == self.program.names.text(self.function.name);
        let name = if is_taken { format!("{name}.patch") } else { name.into() };
        let mut hull = Hull::new(name, domain?, partitioning?, output?, points?);
        hull.input_control_points = self.patch_size(ObjectKind::InputPatch).unwrap_or(1);
        hull.max_tess_factor =
            self.attributes.float("maxtessfactor").unwrap_or(hull.max_tess_factor);
        Some(hull)
    }

    fn domain(&mut self) -> Option<Domain> {
        let points = self.patch_size(ObjectKind::OutputPatch).unwrap_or(0);
        Some(Domain::new(self.word("domain", &DOMAINS)?, points))
    }

    fn geometry(&mut self) -> Option<Geometry> {
        let vertices = self.required("maxvertexcount", self.attributes.integer("maxvertexcount"));
        let mut geometry = Geometry::new(self.input_primitive(), Topology::Undefined, vertices?);
        geometry.instances = self.attributes.integer("instance").unwrap_or(1);
        geometry.streams = [false; 4];
        for parameter in self.parameters() {
            let object = self.program.types.object(parameter.ty);
            let topology = match object.map(|object| object.kind) {
                Some(ObjectKind::Stream(StreamTopology::Point)) => Topology::PointList,
                Some(ObjectKind::Stream(StreamTopology::Line)) => Topology::LineStrip,
                Some(ObjectKind::Stream(StreamTopology::Triangle)) => Topology::TriangleStrip,
                _ => continue,
            };
            if geometry.streams[0] && [topology, geometry.topology] != [Topology::PointList; 2] {
                self.error(parameter.span, "with several streams, each must be a PointStream");
            }
            geometry.topology = topology;
            match geometry.streams.iter_mut().find(|is_taken| !**is_taken) {
                Some(stream) => *stream = true,
                None => self.error(parameter.span, "a geometry shader has at most four streams"),
            }
        }
        Some(geometry)
    }

    fn input_primitive(&mut self) -> InputPrimitive {
        let patch = self.patch_size(ObjectKind::InputPatch);
        let first_patch = InputPrimitive::Patch1.to_code();
        let mut found = patch
            .and_then(|points| InputPrimitive::with_code((first_patch - 1).checked_add(points)?));
        for parameter in self.parameters() {
            let row = INPUT_PRIMITIVES.iter().find(|row| parameter.modifiers.contains(row.0));
            let Some(&(_, primitive, vertices)) = row else { continue };
            if *found.get_or_insert(primitive) != primitive {
                self.error(parameter.span, "an earlier parameter has another kind of primitive");
            } else if self.length(parameter) != Some(vertices) {
                let message = format!("this primitive is an array of {vertices} vertices");
                self.error(parameter.span, message);
            }
        }
        found.unwrap_or(InputPrimitive::Undefined)
    }

    fn length(&self, parameter: &Variable) -> Option<u32> {
        match self.program.types[parameter.ty] {
            Type::Array { length: length @ 1.., .. } => Some(length),
            _ => None,
        }
    }

    fn mesh(&mut self) -> Option<Mesh> {
        self.required("outputtopology", self.attributes.get("outputtopology"))?;
        // DXC takes a hull shader's topologies too.
        let topology = self.attributes.word("outputtopology", &MESH_TOPOLOGIES);
        let topology = topology.unwrap_or(MeshTopology::Undefined);
        let vertices = self.mesh_output(Modifiers::VERTICES, "vertices");
        let primitives = self.mesh_output(Modifiers::PRIMITIVES, "primitives");
        let indices = self.mesh_output(Modifiers::INDICES, "indices");
        self.only(Modifiers::PAYLOAD, "payload");
        if let Some((parameter, length)) = indices {
            let corners = if topology == MeshTopology::Line { 2 } else { 3 };
            let types = &self.program.types;
            let element = types.numeric(types.innermost(parameter.ty));
            if element
                .is_none_or(|it| (it.scalar, it.shape) != (Scalar::U32, Shape::Vector(corners)))
                || types.depth(parameter.ty) > 1
            {
                self.error(
                    parameter.span,
                    format!("the indices must be an array of uint{corners}"),
                );
            }
            if primitives.is_some_and(|(_, other)| other != length) {
                self.error(parameter.span, "there must be as many indices as primitives");
            }
        }
        let length = |output: Option<(_, u32)>| output.map_or(0, |(_, length)| length);
        Some(Mesh::new(topology, length(vertices), length(indices.or(primitives))))
    }

    fn only(&mut self, modifier: Modifiers, word: &str) -> Option<&'a Variable> {
        let mut found =
            self.parameters().filter(|parameter| parameter.modifiers.contains(modifier));
        let first = found.next();
        for other in found {
            self.error(other.span, format!("only one parameter can be '{word}'"));
        }
        first
    }

    fn mesh_output(&mut self, modifier: Modifiers, word: &str) -> Option<(&'a Variable, u32)> {
        let parameter = self.only(modifier, word)?;
        let length = self.length(parameter).filter(|&length| length <= MAX_MESH_OUTPUTS);
        if length.is_none() {
            self.error(parameter.span, format!("the {word} must be an array of at most 256"));
        }
        Some((parameter, length?))
    }
}
