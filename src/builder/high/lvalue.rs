//! Where a place is, and how that narrows to one of its parts. No code is written here.

use std::sync::Arc;

use smallvec::SmallVec;

use super::object_types::{ObjectForm, field_of};
use super::shape;
use super::signature_view::SignatureView;
use crate::builder::owner::ensure;
use crate::builder::{Handle, Value, Variable};
use crate::info::{DataType, MatrixOrder, ResourceKind, ScalarType};
use crate::support::wire::index;
use crate::{Error, Result};

#[derive(Clone)]
pub(super) struct LValue {
    pub(super) ty: DataType,
    pub(super) root: Root,
    /// In a buffer, bytes. Elsewhere, scalars within a vector or a matrix.
    pub(super) offset: Offset,
    /// Whether a vector is the row of a column-major matrix, and then how far its components are
    /// apart: in bytes, but in storage in scalars.
    column_step: Option<u32>,
    /// Whether a scalar is part of a vector or a matrix.
    is_component: bool,
    /// For a vector whose components were picked from another.
    pub(super) swizzle: Option<Swizzle>,
    /// For a scalar that is some of the bits of the integer at the offset.
    pub(super) bit_field: Option<BitField>,
}

/// The offset of each component of a swizzled vector from that of its lvalue.
#[derive(Clone, Copy)]
pub(super) struct Swizzle([u32; Self::MAX_LENGTH]);

impl Swizzle {
    const MAX_LENGTH: usize = 4;
}

#[derive(Clone, Copy)]
pub(super) struct BitField {
    /// The type of the integer that holds it.
    pub(super) unit: ScalarType,
    pub(super) first_bit: u32,
    pub(super) bits: u32,
}

#[derive(Clone)]
pub(super) enum Root {
    /// A variable or a global. Each scalar, vector or matrix that its type declares is a leaf,
    /// which holds that member for all the elements of the arrays around it.
    Storage {
        leaves: Arc<[Leaf]>,
        leaf: usize,
        element: Offset,
    },
    /// `element` is the index in a structured buffer, once that is known.
    Buffer {
        handle: Handle,
        element: Option<Value>,
    },
    /// A payload or a record, which has to be one struct of LLVM.
    Object {
        pointer: Value,
        path: Vec<Value>,
        form: ObjectForm,
    },
    Texel {
        handle: Handle,
        coordinates: Vec<Value>,
    },
    /// Inputs or outputs. As in storage, each leaf holds its member for all the elements of the
    /// arrays around it.
    Signature {
        view: Arc<SignatureView>,
        leaf: usize,
        element: Offset,
        /// The index into the outermost array of a view that has vertices, once that is known.
        vertex: Option<Value>,
    },
    /// A constant index was out of range. It reads as zero, and writes to it are dropped.
    Nowhere,
}

#[derive(Clone, Debug)]
pub(super) struct Leaf {
    /// The scalars of one element.
    pub(super) width: u32,
    /// Whether a matrix is held in its own order, and not row by row.
    pub(super) keeps_order: bool,
    pub(super) cells: Cells,
}

#[derive(Clone, Debug)]
pub(super) enum Cells {
    /// One for each scalar, so that they need no memory. It is never within an array.
    Variables(SmallVec<[Variable; 4]>),
    /// The address of an array of scalars.
    Array(Value),
    /// The address of the one scalar.
    Single(Value),
}

/// A constant and a sum of products.
#[derive(Clone, Default)]
pub(super) struct Offset {
    pub(super) constant: u32,
    pub(super) terms: Vec<Term>,
}

#[derive(Clone, Copy)]
pub(super) struct Term {
    pub(super) index: Value,
    pub(super) stride: u32,
    /// The values that the index can have, or 0 for any.
    pub(super) count: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Index {
    Constant(u32),
    /// An `I32`.
    Dynamic(Value),
}

impl Index {
    pub(super) fn value(self) -> Value {
        match self {
            Self::Constant(position) => position.into(),
            Self::Dynamic(value) => value,
        }
    }
}

/// It wraps, as the shader's own arithmetic would.
impl Offset {
    pub(super) fn advance(&mut self, index: Index, stride: u32, count: u32) {
        match index {
            Index::Constant(position) => {
                self.constant = self.constant.wrapping_add(position.wrapping_mul(stride));
            }
            Index::Dynamic(index) => self.terms.push(Term { index, stride, count }),
        }
    }

    pub(super) fn scale(&mut self, factor: u32) {
        self.constant = self.constant.wrapping_mul(factor);
        self.terms.iter_mut().for_each(|term| term.stride = term.stride.wrapping_mul(factor));
    }
}

impl LValue {
    pub(super) fn new(ty: DataType, root: Root) -> Self {
        Self {
            ty,
            root,
            offset: Offset::default(),
            column_step: None,
            is_component: false,
            swizzle: None,
            bit_field: None,
        }
    }

    pub(super) fn of_leaves(ty: DataType, leaves: Arc<[Leaf]>) -> Self {
        Self::new(ty, Root::Storage { leaves, leaf: 0, element: Offset::default() })
    }

    /// A component, row, element or member. The index into a swizzle must be a constant.
    pub(super) fn part(&self, at: Index) -> Result<Self> {
        let position = match (at, &self.ty) {
            (_, DataType::Scalar(_)) => return Ok(self.clone()),
            (Index::Constant(position), ty) if shape::is_out_of_range(ty, position) => {
                return Ok(Self::new(shape::part(ty, 0)?, Root::Nowhere));
            }
            (Index::Constant(position), _) if self.swizzle.is_some() => {
                return self.swizzled(&[position]);
            }
            (Index::Constant(position), _) => position,
            (Index::Dynamic(_), DataType::Struct(_)) => {
                return Err(Error::invalid(format!(
                    "the index of a member of {} must be a constant",
                    self.ty
                )));
            }
            (Index::Dynamic(_), _) => 0,
        };
        let (ty, count) = (shape::part(&self.ty, position)?, shape::part_count(&self.ty));
        let mut part = self.inner(ty);
        match (&self.ty, &mut part.root) {
            (_, Root::Nowhere) => {}
            (DataType::Array(_), Root::Signature { view, vertex: vertex @ None, .. })
                if view.access.has_vertices() =>
            {
                *vertex = Some(at.value());
            }
            (
                DataType::Array(_),
                Root::Storage { element, .. } | Root::Signature { element, .. },
            ) => {
                element.scale(count);
                element.advance(at, 1, count);
            }
            (
                DataType::Struct(structure),
                Root::Storage { leaf, .. } | Root::Signature { leaf, .. },
            ) => {
                *leaf += index(structure.start_of(index(position)).leaves);
            }
            (DataType::Array(_), Root::Object { path, .. }) => path.push(at.value()),
            (DataType::Struct(structure), Root::Object { path, .. }) => {
                path.push(field_of(structure, position).into());
            }
            (_, Root::Buffer { handle, element: element @ None })
                if handle.kind == ResourceKind::StructuredBuffer =>
            {
                *element = Some(at.value());
            }
            (DataType::Array(array), Root::Buffer { .. }) => {
                part.offset.advance(at, array.stride, count)
            }
            (DataType::Struct(structure), Root::Buffer { .. }) => {
                part.offset.advance(
                    Index::Constant(structure.members[index(position)].offset),
                    1,
                    0,
                );
            }
            (DataType::Matrix(matrix), _) => {
                part.offset.advance(at, self.row_step(), count);
                part.column_step = Some(match self.root {
                    Root::Storage { .. } => self.component_step(),
                    _ => matrix.column_step(),
                });
            }
            _ => part.offset.advance(at, self.component_step(), count),
        }
        Ok(part)
    }

    /// The components at these positions of a scalar, a vector, or a matrix counted row by row.
    pub(super) fn swizzled(&self, positions: &[u32]) -> Result<Self> {
        let scalar = shape::scalar_of(&self.ty)?;
        ensure((1..=Swizzle::MAX_LENGTH).contains(&positions.len()), || {
            format!("a swizzle has one to four components, not {}", positions.len())
        })?;
        let mut offsets = [0; Swizzle::MAX_LENGTH];
        for (offset, &position) in offsets.iter_mut().zip(positions) {
            *offset = self.component_offsets().nth(index(position)).ok_or_else(|| {
                Error::invalid(format!("{} has no component {position}", self.ty))
            })?;
        }
        let mut part = self.inner(shape::vector(scalar, positions.len()));
        part.bit_field = self.bit_field;
        match positions {
            [_] => part.offset.advance(Index::Constant(offsets[0]), 1, 0),
            _ => part.swizzle = Some(Swizzle(offsets)),
        }
        Ok(part)
    }

    /// Something of another type that starts where this does.
    pub(super) fn inner(&self, ty: DataType) -> Self {
        Self {
            offset: self.offset.clone(),
            is_component: self.is_in_vector(),
            ..Self::new(ty, self.root.clone())
        }
    }

    /// The offset of each component of a scalar, vector or matrix from its first, row by row.
    pub(super) fn component_offsets(&self) -> impl Iterator<Item = u32> + use<> {
        let (rows, columns) = match self.ty {
            DataType::Matrix(matrix) => (matrix.rows, matrix.columns),
            _ => (1, self.ty.scalar_count()),
        };
        let (row_step, step) = (self.row_step(), self.component_step());
        let swizzle = self.swizzle;
        (0..rows * columns).map(move |position| match swizzle {
            Some(Swizzle(offsets)) => offsets[index(position)],
            None if rows == 1 => position * step,
            None => position / columns * row_step + position % columns * step,
        })
    }

    /// The variable that it is, if it is a scalar that needs no memory and no index.
    pub(super) fn variable(&self) -> Option<Variable> {
        let (DataType::Scalar(_), Root::Storage { leaves, leaf, .. }) = (&self.ty, &self.root)
        else {
            return None;
        };
        let Cells::Variables(variables) = &leaves.get(*leaf)?.cells else { return None };
        let is_plain = self.offset.terms.is_empty() && self.bit_field.is_none();
        variables.get(index(self.offset.constant)).copied().filter(|_| is_plain)
    }

    /// Whether it is all of a vector or a matrix.
    pub(super) fn is_whole_vector(&self) -> bool {
        self.is_in_vector() && !self.is_component
    }

    /// Whether it is a vector or a matrix, or part of one.
    pub(super) fn is_in_vector(&self) -> bool {
        let is_compound = matches!(self.ty, DataType::Vector(..) | DataType::Matrix(_));
        self.is_component || (is_compound && self.swizzle.is_none())
    }

    fn is_stored_by_columns(&self) -> bool {
        let (DataType::Matrix(matrix), Root::Storage { leaves, leaf, .. }) = (&self.ty, &self.root)
        else {
            return false;
        };
        matrix.order == MatrixOrder::ColumnMajor
            && leaves.get(*leaf).is_some_and(|it| it.keeps_order)
    }

    fn row_step(&self) -> u32 {
        match (&self.ty, &self.root) {
            _ if self.is_stored_by_columns() => 1,
            (DataType::Matrix(matrix), Root::Storage { .. }) => matrix.columns,
            (DataType::Matrix(matrix), _) => self.in_units(matrix.row_step()),
            _ => 0,
        }
    }

    fn component_step(&self) -> u32 {
        match (&self.ty, &self.root) {
            (DataType::Matrix(matrix), _) if self.is_stored_by_columns() => matrix.rows,
            (_, Root::Storage { .. }) => self.column_step.unwrap_or(1),
            (DataType::Matrix(matrix), _) => self.in_units(matrix.column_step()),
            (ty, _) => self.in_units(self.column_step.unwrap_or(ty.alignment())),
        }
    }

    /// Bytes as this root's offsets count them.
    pub(super) fn in_units(&self, bytes: u32) -> u32 {
        if matches!(self.root, Root::Buffer { .. }) { bytes } else { bytes / self.ty.alignment() }
    }
}
