//! Places whose reads and writes are the operations of a signature.

use std::sync::Arc;

use super::body::Body;
use super::expr::Place;
use super::lvalue::{LValue, Offset, Root, Term};
use super::shape::{self, expected};
use super::signature_view::{ElementLeaf, SignatureAccess, SignatureLeaf, SignatureView, ViewLeaf};
use crate::builder::owner::{ensure, expect_count};
use crate::builder::value::ValueList;
use crate::builder::{Op, Value};
use crate::info::{DataType, MatrixOrder, Packing, ScalarType};
use crate::support::wire::index;
use crate::{Error, Result};

/// Inputs and outputs of any type.
impl Body<'_> {
    /// A parameter or a result of an entry, such as a struct of inputs or an array of vertices.
    ///
    /// `leaves` has one item for each scalar, vector or matrix that the type declares, in order.
    /// Only the parts that code reads or writes become operations.
    #[track_caller]
    pub fn signature_place(
        &self,
        access: SignatureAccess,
        ty: impl Into<DataType>,
        leaves: &[SignatureLeaf],
    ) -> Place {
        self.locate("signature_place", || {
            let ty = ty.into().packed(Packing::Structured)?;
            let mut types = Vec::new();
            match &ty {
                DataType::Array(_) if access == SignatureAccess::MeshIndices => {}
                DataType::Array(all) if access.has_vertices() => {
                    leaf_types(&all.element, false, &mut types)
                }
                _ if access.has_vertices() => return Err(expected("an array", &ty)),
                _ => leaf_types(&ty, false, &mut types),
            }
            expect_count(leaves.len(), types.len(), "leaves")?;
            let leaves = leaves.iter().zip(types).map(|(&leaf, (ty, is_in_array))| match leaf {
                SignatureLeaf::Element(id) => self.element_leaf(access, ty, id, false),
                SignatureLeaf::PreciseElement(id) => self.element_leaf(access, ty, id, true),
                SignatureLeaf::Value(_) if is_in_array || access.is_written() => {
                    Err(Error::invalid("only an input outside any array can be a value"))
                }
                SignatureLeaf::Value(value) => {
                    Ok(ViewLeaf::Scalars(self.assigned(value, ty)?.to_vec()))
                }
            });
            let view = Arc::new(SignatureView { access, leaves: leaves.collect::<Result<_>>()? });
            let root = Root::Signature { view, leaf: 0, element: Offset::default(), vertex: None };
            Ok(LValue::new(ty, root))
        })
    }

    fn element_leaf(
        &self,
        access: SignatureAccess,
        ty: &DataType,
        id: u32,
        is_precise: bool,
    ) -> Result<ViewLeaf> {
        let kind = access.kind();
        let element = self.emit(|f| {
            let element = f.entry()?.signature(kind).get(index(id))?;
            Some((element.component_type, element.rows()))
        });
        let (component, element_rows) =
            element.ok_or_else(|| Error::invalid(format!("the function has no {kind} {id}")))?;
        let stored = match shape::of_component(component, self.is_native_16_bit()) {
            ScalarType::Bool => ScalarType::U32,
            other => other,
        };
        let (rows, columns) = match *ty {
            DataType::Matrix(matrix) if matrix.order == MatrixOrder::ColumnMajor => {
                (matrix.columns, matrix.rows)
            }
            DataType::Matrix(matrix) => (matrix.rows, matrix.columns),
            _ => (1, ty.scalar_count()),
        };
        Ok(ViewLeaf::Element(ElementLeaf { id, is_precise, stored, rows, columns, element_rows }))
    }

    pub(super) fn read_signature(&self, lvalue: &LValue) -> Result<ValueList> {
        let (view, leaf, element, vertex) = parts_of(lvalue)?;
        ensure(!view.access.is_written(), || "a shader cannot read this output".into())?;
        let leaf = match leaf {
            Some(ViewLeaf::Element(leaf)) => *leaf,
            Some(ViewLeaf::Scalars(all)) => return Ok(self.read_components(lvalue, |at| all[at])),
            None => return Err(expected("an input", &lvalue.ty)),
        };
        let (scalar, op) = (shape::scalar_of(&lvalue.ty)?, view.access.op());
        let vertex = vertex.or((op == Op::LoadInput).then_some(Value::UNDEFINED));
        let (within, rows) = self.split_rows(lvalue, leaf, element);
        Ok(self.read_components(&within, |offset| {
            let component = self.component(leaf, rows, offset);
            let arguments = ValueList::from_iter(component.into_iter().chain(vertex));
            let value = self.emit(|f| f.op(op, &arguments[..]));
            self.converted(value, leaf.stored, scalar)
        }))
    }

    pub(super) fn write_signature(&self, lvalue: &LValue, scalars: &[Value]) -> Result<()> {
        let (view, leaf, element, vertex) = parts_of(lvalue)?;
        ensure(view.access.is_written(), || "a shader cannot write its inputs".into())?;
        let Some(&ViewLeaf::Element(leaf)) = leaf else {
            return self.write_indices(lvalue, vertex, scalars);
        };
        let (scalar, op) = (shape::scalar_of(&lvalue.ty)?, view.access.op());
        if leaf.is_precise {
            self.emit(|f| scalars.iter().for_each(|&scalar| f.mark_precise(scalar)));
        }
        let values =
            ValueList::from_iter(scalars.iter().map(|&it| self.converted(it, scalar, leaf.stored)));
        let (within, rows) = self.split_rows(lvalue, leaf, element);
        // A column must be a constant, and an output cannot be read, so each is a branch.
        for candidate in self.candidates(&within.offset) {
            let condition = candidate.is_picked.map(|it| self.define_scalar(ScalarType::Bool, it));
            condition.into_iter().for_each(|condition| self.begin_if(condition));
            for (offset, &value) in within.component_offsets().zip(&values) {
                let component = self.component(leaf, rows, index(candidate.offset + offset));
                let arguments =
                    ValueList::from_iter(component.into_iter().chain([value]).chain(vertex));
                self.emit(|f| f.op(op, &arguments[..]));
            }
            condition.into_iter().for_each(|_| self.end_if());
        }
        Ok(())
    }

    fn write_indices(&self, lvalue: &LValue, at: Option<Value>, scalars: &[Value]) -> Result<()> {
        let is_whole = matches!(lvalue.ty, DataType::Vector(_, 2 | 3)) && lvalue.swizzle.is_none();
        let primitive = at.filter(|_| is_whole).ok_or_else(|| {
            Error::invalid("a primitive's indices must be written whole, as a uint2 or a uint3")
        })?;
        let mut arguments = [&[primitive], scalars].concat();
        arguments.resize(4, 0.into());
        self.emit(|f| f.op(Op::EmitIndices, arguments));
        Ok(())
    }

    /// Takes out of an lvalue the indices that pick whole rows, since a row can be a variable.
    /// Returns the rest, and the first row as a sum and a constant.
    fn split_rows(
        &self,
        lvalue: &LValue,
        leaf: ElementLeaf,
        element: &Offset,
    ) -> (LValue, FirstRow) {
        let (mut within, mut rows) = (lvalue.clone(), element.clone());
        rows.scale(leaf.rows);
        // Each row is then an element of its own, which no variable can pick.
        if leaf.element_rows == 1 {
            let terms = rows
                .terms
                .drain(..)
                .map(|term| Term { stride: term.stride * leaf.columns, ..term });
            within.offset.terms.extend(terms);
            return (within, FirstRow { sum: None, constant: rows.constant });
        }
        within.offset.terms.retain(|&term| {
            let picks_row = leaf.rows > 1 && term.stride == leaf.columns;
            rows.terms.extend(picks_row.then_some(Term { stride: 1, ..term }));
            !picks_row
        });
        (within, FirstRow { sum: self.sum_of(rows.terms), constant: rows.constant })
    }

    /// The element, row and column of the scalar at an offset within a vector or a matrix.
    fn component(&self, leaf: ElementLeaf, first: FirstRow, offset: usize) -> [Value; 3] {
        let offset = u32::try_from(offset).unwrap_or(u32::MAX);
        let (row, column) = (first.constant + offset / leaf.columns, offset % leaf.columns);
        match leaf.element_rows {
            1 => [leaf.id.wrapping_sub(row), 0, column].map(Value::from),
            _ => [leaf.id.into(), self.offset_by(first.sum, row), column.into()],
        }
    }
}

#[derive(Clone, Copy)]
struct FirstRow {
    sum: Option<Value>,
    constant: u32,
}

type Parts<'l> = (&'l SignatureView, Option<&'l ViewLeaf>, &'l Offset, Option<Value>);

fn parts_of(lvalue: &LValue) -> Result<Parts<'_>> {
    match &lvalue.root {
        Root::Signature { view, leaf, element, vertex } => {
            Ok((view, view.leaves.get(*leaf), element, *vertex))
        }
        _ => Err(Error::invalid("the place is not in a signature")),
    }
}

/// Each with whether it is within an array.
fn leaf_types<'t>(ty: &'t DataType, is_in_array: bool, leaves: &mut Vec<(&'t DataType, bool)>) {
    match ty {
        DataType::Array(array) => leaf_types(&array.element, true, leaves),
        DataType::Struct(structure) => {
            structure.members.iter().for_each(|member| leaf_types(&member.ty, is_in_array, leaves));
        }
        _ => leaves.push((ty, is_in_array)),
    }
}
