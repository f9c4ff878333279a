//! Where a place is, and how that narrows to one of its parts. No code is written here.

use std::sync::Arc;

use super::shape;
use crate::builder::{Handle, Value, Variable};
use crate::info::{DataType, ResourceKind};
use crate::support::wire::index;
use crate::{Error, Result};

#[derive(Clone)]
pub(super) struct Location {
    pub(super) ty: DataType,
    pub(super) root: Root,
    /// In a buffer, bytes. Elsewhere, scalars within a vector or a matrix.
    pub(super) offset: Offset,
    /// Whether a vector is the row of a column-major matrix, and then how far its components are
    /// apart, in bytes.
    column_step: Option<u32>,
    /// Whether a scalar is part of a vector or a matrix.
    is_component: bool,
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
    },
    Texel {
        handle: Handle,
        coordinates: Vec<Value>,
    },
}

#[derive(Clone, Debug)]
pub(super) struct Leaf {
    /// The scalars of one element.
    pub(super) width: u32,
    pub(super) cells: Cells,
}

#[derive(Clone, Debug)]
pub(super) enum Cells {
    /// One for each scalar, so that they need no memory. It is never within an array.
    Variables(Vec<Variable>),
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

impl Location {
    pub(super) fn new(ty: DataType, root: Root) -> Self {
        Self { ty, root, offset: Offset::default(), column_step: None, is_component: false }
    }

    pub(super) fn of_leaves(ty: DataType, leaves: Arc<[Leaf]>) -> Self {
        Self::new(ty, Root::Storage { leaves, leaf: 0, element: Offset::default() })
    }

    /// A component, row, element or member.
    pub(super) fn part(&self, at: Index) -> Result<Self> {
        let position = match (at, &self.ty) {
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
        let mut part = Self {
            ty,
            root: self.root.clone(),
            offset: self.offset.clone(),
            column_step: None,
            is_component: false,
        };
        part.is_component = self.is_in_vector();
        match (&self.ty, &mut part.root) {
            (_, Root::Texel { .. }) => {
                return Err(Error::invalid("a texel is read and written whole"));
            }
            (DataType::Array(_), Root::Storage { element, .. }) => {
                element.scale(count);
                element.advance(at, 1, count);
            }
            (DataType::Struct(structure), Root::Storage { leaf, .. }) => {
                *leaf += index(structure.start_of(index(position)).leaves);
            }
            (DataType::Array(_) | DataType::Struct(_), Root::Object { path, .. }) => {
                path.push(at.value())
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
                part.column_step = Some(matrix.column_step());
            }
            _ => part.offset.advance(at, self.component_step(), count),
        }
        Ok(part)
    }

    /// The offset of each component of a scalar, vector or matrix from its first, row by row.
    pub(super) fn component_offsets(&self) -> impl Iterator<Item = u32> + use<> {
        let (rows, columns) = match self.ty {
            DataType::Matrix(matrix) => (matrix.rows, matrix.columns),
            _ => (1, self.ty.scalar_count()),
        };
        let (row_step, step) = (self.row_step(), self.component_step());
        (0..rows)
            .flat_map(move |row| (0..columns).map(move |column| row * row_step + column * step))
    }

    /// The variable that it is, if it is a scalar that needs no memory and no index.
    pub(super) fn variable(&self) -> Option<Variable> {
        let (DataType::Scalar(_), Root::Storage { leaves, leaf, .. }) = (&self.ty, &self.root)
        else {
            return None;
        };
        let Cells::Variables(variables) = &leaves.get(*leaf)?.cells else { return None };
        variables.get(index(self.offset.constant)).copied().filter(|_| self.offset.terms.is_empty())
    }

    /// Whether it is a vector or a matrix, or part of one.
    pub(super) fn is_in_vector(&self) -> bool {
        self.is_component || matches!(self.ty, DataType::Vector(..) | DataType::Matrix(_))
    }

    fn row_step(&self) -> u32 {
        match (&self.ty, &self.root) {
            (DataType::Matrix(matrix), Root::Storage { .. }) => matrix.columns,
            (DataType::Matrix(matrix), _) => self.in_units(matrix.row_step()),
            _ => 0,
        }
    }

    fn component_step(&self) -> u32 {
        match (&self.ty, &self.root) {
            (_, Root::Storage { .. }) => 1,
            (DataType::Matrix(matrix), _) => self.in_units(matrix.column_step()),
            (ty, _) => self.in_units(self.column_step.unwrap_or(ty.alignment())),
        }
    }

    /// Bytes as this root's offsets count them.
    fn in_units(&self, bytes: u32) -> u32 {
        if matches!(self.root, Root::Buffer { .. }) { bytes } else { bytes / self.ty.alignment() }
    }
}
