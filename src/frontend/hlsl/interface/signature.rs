//! Turns the parameters and results of an entry's functions into signature elements.

use super::attributes::Attributes;
use super::flatten::flatten;
use super::ports::{ClipPlanes, Parameter, Port, Ports, Source};
use crate::builder::high::SignatureAccess;
use crate::frontend::hlsl::options::Options;
use crate::frontend::hlsl::tree::{
    Annotations, AttributeArgument, ExprId, ExprKind, FunctionId, Modifiers, Passing, Program,
    Storage, Variable,
};
use crate::frontend::hlsl::types::{ObjectKind, Type, TypeId};
use crate::info::{
    ComponentType, Entry, ScalarType, SemanticKind, ShaderStage, SignatureElement, SignatureKind,
};
use crate::support::FastMap;
use crate::{Diagnostic, Span};

/// A parameter or a result.
#[derive(Clone, Copy)]
struct Declaration<'p> {
    ty: TypeId,
    annotations: &'p Annotations,
    modifiers: Modifiers,
    span: Span,
}

pub(super) struct Signatures<'a> {
    program: &'a Program,
    pub(super) options: &'a Options,
    pub(super) entry: &'a mut Entry,
    pub(super) diagnostics: &'a mut Vec<Diagnostic>,
    pub(super) is_patch_constant_function: bool,
    /// The stream whose outputs are being added.
    pub(super) stream: u32,
    node_outputs: u32,
    /// Where each semantic was given, by signature, stream, name in lower case and index.
    pub(super) used: FastMap<(SignatureKind, u32, String, u32), Span>,
}

impl<'a> Signatures<'a> {
    pub(super) fn new(
        program: &'a Program,
        options: &'a Options,
        entry: &'a mut Entry,
        diagnostics: &'a mut Vec<Diagnostic>,
    ) -> Self {
        let (stream, node_outputs, used) = Default::default();
        Self {
            program,
            options,
            entry,
            diagnostics,
            is_patch_constant_function: false,
            stream,
            node_outputs,
            used,
        }
    }

    pub(super) fn add_entry(&mut self, function: FunctionId) -> Ports {
        let mut ports = self.add_function(function);
        ports.clip_planes = self.clip_planes(function);
        ports
    }

    pub(super) fn add_patch_constant_function(&mut self, function: FunctionId) -> Ports {
        self.is_patch_constant_function = true;
        self.add_function(function)
    }

    pub(super) fn error(&mut self, span: Span, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::error("signature", message).at(span));
    }

    /// As in DXC, the result's elements come first.
    fn add_function(&mut self, id: FunctionId) -> Ports {
        let (program, function) = (self.program, &self.program[id]);
        let result = Declaration {
            ty: function.result,
            annotations: &function.annotations,
            modifiers: function.modifiers,
            span: function.span,
        };
        let result = (result.ty != program.types.void).then(|| self.output(result)).flatten();
        let mut streams = Vec::new();
        let parameters = function.parameters.iter();
        let parameters = parameters.map(|&id| self.parameter(&program[id], &mut streams)).collect();
        Ports { function: id, parameters, result, streams, clip_planes: None }
    }

    fn output(&mut self, declaration: Declaration<'_>) -> Option<Port> {
        let access = match self.is_patch_constant_function {
            true => SignatureAccess::PatchConstantOutput,
            false => SignatureAccess::Output,
        };
        self.port(access, declaration)
    }

    fn parameter(&mut self, variable: &Variable, streams: &mut Vec<Port>) -> Parameter {
        use {ShaderStage as S, SignatureAccess as A};
        let &Variable { modifiers, span, ref annotations, .. } = variable;
        let ty = variable.signature_type.unwrap_or(variable.ty);
        let declaration = Declaration { ty, annotations, modifiers, span };
        let (is_read, is_written) = match variable.storage {
            Storage::Parameter(Passing::In) => (true, false),
            Storage::Parameter(Passing::Out) => (false, true),
            _ => (true, true),
        };
        let object = self.program.types.object(ty);
        let stage = self.entry.stage;
        let access = match (object.map(|object| object.kind), stage) {
            (Some(ObjectKind::Stream(_)), S::Geometry) => {
                let ty = object.and_then(|object| object.element).unwrap_or(ty);
                self.stream = streams.len().try_into().unwrap_or(u32::MAX);
                streams.extend(self.port(A::Output, Declaration { ty, ..declaration }));
                return Parameter::Stream(std::mem::take(&mut self.stream));
            }
            (Some(ObjectKind::InputPatch), S::Hull | S::Geometry)
            | (Some(ObjectKind::OutputPatch), S::Domain) => A::VertexInputs,
            (Some(ObjectKind::OutputPatch), _) if self.is_patch_constant_function => {
                A::OutputControlPoints
            }
            (Some(ObjectKind::NodeInput { .. } | ObjectKind::EmptyNodeInput), S::Node) => {
                return Parameter::NodeInput;
            }
            (
                Some(
                    ObjectKind::NodeOutput { is_array } | ObjectKind::EmptyNodeOutput { is_array },
                ),
                S::Node,
            ) => {
                self.node_outputs += 1;
                return Parameter::NodeOutput { position: self.node_outputs - 1, is_array };
            }
            (Some(kind), _) => {
                self.error(span, format!("a {stage} shader cannot take a {}", kind.name()));
                return Parameter::Data { input: None, output: None };
            }
            (_, S::Geometry) if modifiers.intersects(Modifiers::INPUT_PRIMITIVE) => A::VertexInputs,
            (_, S::Mesh) if modifiers.contains(Modifiers::PAYLOAD) => {
                return Parameter::MeshPayload;
            }
            (_, S::Mesh) if modifiers.contains(Modifiers::VERTICES) => A::MeshVertices,
            (_, S::Mesh) if modifiers.contains(Modifiers::PRIMITIVES) => A::MeshPrimitives,
            (_, S::Mesh) if modifiers.contains(Modifiers::INDICES) => A::MeshIndices,
            _ => {
                if is_read && is_written && self.is_patch_constant_function {
                    self.error(span, "a patch-constant function cannot have an 'inout' parameter");
                }
                let access = if stage == S::Domain { A::PatchConstantInput } else { A::Input };
                let output = is_written.then(|| self.output(declaration)).flatten();
                let input = is_read.then(|| self.port(access, declaration)).flatten();
                return Parameter::Data { input, output };
            }
        };
        let port = self.port(access, declaration);
        match (access.is_written(), is_read, is_written) {
            (true, false, _) => return Parameter::Data { input: None, output: port },
            (false, _, false) => {}
            (true, ..) => self.error(span, "a mesh shader's outputs must be 'out' parameters"),
            (false, ..) => self.error(span, "a patch or a primitive cannot be 'out' or 'inout'"),
        }
        Parameter::Data { input: port, output: None }
    }

    /// `None` after an error.
    fn port(&mut self, access: SignatureAccess, declaration: Declaration<'_>) -> Option<Port> {
        let types = &self.program.types;
        let Declaration { ty, annotations, modifiers, span } = declaration;
        let one = match types[ty] {
            Type::Array { element, .. } if access.has_vertices() => element,
            Type::Object(patch) if access.has_vertices() => patch.element?,
            _ => ty,
        };
        let leaves = match access {
            SignatureAccess::MeshIndices => Vec::new(),
            _ => flatten(self.program, one, annotations, modifiers, span)
                .map_err(|error| self.diagnostics.push(*error))
                .ok()?,
        };
        let sources = Vec::from_iter(leaves.into_iter().map(|leaf| self.source(access, leaf)));
        let ty = types.data_type(ty).map_err(|error| self.error(span, error.message())).ok()?;
        Some(Port { access, ty, sources: sources.into_iter().collect::<Option<_>>()? })
    }

    fn clip_planes(&mut self, function: FunctionId) -> Option<ClipPlanes> {
        let attribute = Attributes(&self.program[function].attributes).get("clipplanes")?;
        let is_position =
            |it: &SignatureElement| it.kind == SemanticKind::Position && it.columns == 4;
        let position = (0..).zip(&self.entry.outputs).find(|(_, it)| is_position(it));
        let Some((position, _)) = position else {
            self.error(attribute.span, "clip planes need an SV_Position output of four components");
            return None;
        };
        let mut planes = Vec::new();
        for (number, (argument, span)) in (0..).zip(&attribute.arguments) {
            let plane = match *argument {
                AttributeArgument::Expr(plane) if is_uniform(self.program, plane) => Some(plane),
                _ => None,
            };
            let ty = plane.and_then(|plane| self.program.types.numeric(self.program[plane].ty));
            let (Some(plane), Some(4)) = (plane, ty.map(|ty| ty.shape.count())) else {
                self.error(*span, "a clip plane is a float4 in a constant buffer");
                continue;
            };
            let id = self.entry.outputs.len().try_into().ok()?;
            let semantic = format!("SV_ClipDistance{number}");
            self.entry.outputs.push(SignatureElement::new(&semantic, ComponentType::F32, 1));
            let sources = vec![Source::Element { id, is_precise: false }];
            let ty = ScalarType::F32.into();
            planes.push((plane, Port { access: SignatureAccess::Output, ty, sources }));
        }
        Some(ClipPlanes { position, planes })
    }
}

fn is_uniform(program: &Program, expr: ExprId) -> bool {
    match program[program.root(expr)].kind {
        ExprKind::Variable(id) => matches!(program[id].storage, Storage::Uniform(_)),
        ExprKind::Contents(buffer) => is_uniform(program, buffer),
        _ => false,
    }
}
