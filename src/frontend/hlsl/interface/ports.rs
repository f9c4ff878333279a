//! How the parameters and the result of an entry's function reach the pipeline.

use crate::builder::Op;
use crate::builder::high::{self, Body, Expr, SignatureAccess, SignatureLeaf};
use crate::frontend::hlsl::tree::{ExprId, FunctionId};
use crate::frontend::hlsl::types::Numeric;
use crate::info::{DataType, SemanticKind};

/// A parameter or a result, as a view of a signature.
#[derive(Clone)]
pub(super) struct Port {
    pub(super) access: SignatureAccess,
    pub(super) ty: DataType,
    pub(super) sources: Vec<Source>,
}

/// Where one leaf of a port is.
#[derive(Clone, Copy)]
pub(super) enum Source {
    Element {
        id: u32,
        is_precise: bool,
    },
    /// A system value that has an operation of its own.
    Operation(SemanticKind, Numeric),
}

impl Port {
    pub(super) fn place(&self, f: &Body<'_>) -> high::Place {
        let leaves = self.sources.iter().map(|source| match *source {
            Source::Element { id, is_precise: false } => SignatureLeaf::Element(id),
            Source::Element { id, is_precise: true } => SignatureLeaf::PreciseElement(id),
            Source::Operation(kind, ty) => SignatureLeaf::Value(system_value(f, kind, ty)),
        });
        f.signature_place(self.access, &self.ty, &Vec::from_iter(leaves))
    }

    /// The part of a value that goes to an element, if it is a leaf outside any array.
    pub(super) fn part_for(&self, f: &Body<'_>, value: Expr, element: u32) -> Option<Expr> {
        let is_it = |it: &Source| matches!(*it, Source::Element { id, .. } if id == element);
        let mut leaf = u32::try_from(self.sources.iter().position(is_it)?).ok()?;
        let (mut value, mut ty) = (value, &self.ty);
        while let DataType::Struct(structure) = ty {
            let start = |member| structure.start_of(member).leaves;
            let member = (0..structure.members.len()).rfind(|&member| start(member) <= leaf)?;
            leaf -= start(member);
            value = f.index(value, u32::try_from(member).ok()?);
            ty = &structure.members[member].ty;
        }
        ty.scalar().map(|_| value)
    }
}

fn system_value(f: &Body<'_>, kind: SemanticKind, ty: Numeric) -> Expr {
    let value = match kind {
        SemanticKind::CullPrimitive => false.into(),
        SemanticKind::DomainLocation => {
            f.vector(Vec::from_iter((0..ty.shape.count()).map(|it| f.op(Op::DomainLocation, [it]))))
        }
        _ => f.input(crate::support::code::name_of(kind)),
    };
    let components = Vec::from_iter(0..ty.shape.count());
    f.convert(f.shuffle(value, &components), ty.scalar.lowered())
}

/// What stands behind a parameter.
#[derive(Clone)]
pub(super) enum Parameter {
    Data {
        input: Option<Port>,
        output: Option<Port>,
    },
    Stream(u32),
    MeshPayload,
    /// A ray's payload or attributes, which the entry takes by their address.
    RayObject(usize),
    NodeInput,
    NodeOutput {
        position: u32,
        is_array: bool,
    },
}

/// What stands behind the parameters and the result of one function.
#[derive(Clone)]
pub(super) struct Ports {
    pub(super) function: FunctionId,
    pub(super) parameters: Vec<Parameter>,
    pub(super) result: Option<Port>,
    pub(super) streams: Vec<Port>,
    pub(super) clip_planes: Option<ClipPlanes>,
}

/// The outputs that `[clipplanes]` adds.
#[derive(Clone)]
pub(super) struct ClipPlanes {
    /// The element of `SV_Position`.
    pub(super) position: u32,
    pub(super) planes: Vec<(ExprId, Port)>,
}
