//! How a place of any type maps to the elements of a signature.

use super::expr::Expr;
use crate::builder::{Op, Value};
use crate::info::{ScalarType, SignatureKind};

/// Which signature a [`signature_place`](super::Body::signature_place) is in, and how it is used.
///
/// Where there are vertices or primitives, the place is an array of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SignatureAccess {
    /// A vertex or pixel shader's inputs.
    Input,
    /// The vertices of a geometry shader's primitive, or the control points of an input patch.
    VertexInputs,
    /// What a hull shader wrote for each control point, in its patch-constant function.
    OutputControlPoints,
    /// A domain shader's patch constants.
    PatchConstantInput,
    /// The outputs of one vertex, control point or pixel.
    Output,
    /// The outputs of a patch-constant function.
    PatchConstantOutput,
    /// A mesh shader's vertices.
    MeshVertices,
    /// A mesh shader's primitives.
    MeshPrimitives,
    /// The `uint2` or `uint3` of each of a mesh shader's primitives. It has no leaves.
    MeshIndices,
}

impl SignatureAccess {
    /// Whether the place is only written. Otherwise it is only read.
    pub fn is_written(self) -> bool {
        use SignatureAccess::*;
        matches!(self, Output | PatchConstantOutput | MeshVertices | MeshPrimitives | MeshIndices)
    }

    /// Whether the place is an array of vertices or primitives.
    pub fn has_vertices(self) -> bool {
        use SignatureAccess::*;
        !matches!(self, Input | PatchConstantInput | Output | PatchConstantOutput)
    }

    pub(crate) fn kind(self) -> SignatureKind {
        use SignatureAccess::*;
        match self {
            Input | VertexInputs => SignatureKind::Input,
            OutputControlPoints | Output | MeshVertices | MeshIndices => SignatureKind::Output,
            PatchConstantInput | PatchConstantOutput | MeshPrimitives => {
                SignatureKind::PatchConstant
            }
        }
    }

    pub(super) fn op(self) -> Op {
        match self {
            Self::Input | Self::VertexInputs => Op::LoadInput,
            Self::OutputControlPoints => Op::LoadOutputControlPoint,
            Self::PatchConstantInput => Op::LoadPatchConstant,
            Self::Output => Op::StoreOutput,
            Self::PatchConstantOutput => Op::StorePatchConstant,
            Self::MeshVertices => Op::StoreVertexOutput,
            Self::MeshPrimitives => Op::StorePrimitiveOutput,
            Self::MeshIndices => Op::EmitIndices,
        }
    }
}

/// What stands behind one scalar, vector or matrix that the type of a signature place declares.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum SignatureLeaf {
    /// The element with this ID. It has a row for each element of the arrays around the leaf, and
    /// for each row of a row-major matrix or column of a column-major one.
    ///
    /// If it has only one, further rows are the elements before it, which is how DXC numbers an
    /// array of targets.
    Element(u32),
    /// An output that [marks](super::Body::mark_precise) whatever is written to it.
    PreciseElement(u32),
    /// An input that the caller has computed, such as a system value. It is not in an array.
    Value(Expr),
}

pub(super) struct SignatureView {
    pub(super) access: SignatureAccess,
    pub(super) leaves: Vec<ViewLeaf>,
}

pub(super) enum ViewLeaf {
    Element(ElementLeaf),
    Scalars(Vec<Value>),
}

#[derive(Clone, Copy)]
pub(super) struct ElementLeaf {
    pub(super) id: u32,
    pub(super) is_precise: bool,
    /// What the operations move.
    pub(super) stored: ScalarType,
    /// The rows and columns of one vector or matrix.
    pub(super) rows: u32,
    pub(super) columns: u32,
    pub(super) element_rows: u32,
}
