//! The operations that name an element of a signature.

use super::function::FunctionBuilder;
use super::op::Op;
use super::owner::ensure;
use super::value::{Type, Value};
use crate::dxil::analysis::signature_of;
use crate::ir::TypeId;
use crate::ir::ops::DxOp;
use crate::support::wire::index;
use crate::{Error, Result};

/// Inputs and outputs. An element is named by its place in its signature, counted from 0, and a
/// component by its row and column within the element. A `Bool` element is an `I32`.
impl FunctionBuilder<'_> {
    /// One component of an input. [`Op::LoadInput`] also takes the vertex or control point.
    #[track_caller]
    pub fn load_input(&mut self, element: u32, row: impl Into<Value>, column: u32) -> Value {
        self.op(Op::LoadInput, (element, row, column, Value::UNDEFINED))
    }

    /// Writes one component of an output.
    #[track_caller]
    pub fn store_output(
        &mut self,
        element: u32,
        row: impl Into<Value>,
        column: u32,
        value: impl Into<Value>,
    ) {
        self.op(Op::StoreOutput, (element, row, column, value));
    }

    /// Checks the component that an operation names, if it names one, and returns its type.
    pub(super) fn element_type(&mut self, op: DxOp, arguments: &[Value]) -> Result<Option<TypeId>> {
        let (Some(kind), &[id, row, column, ..]) = (signature_of(op), arguments) else {
            return Ok(None);
        };
        // The element that it evaluates is found once variables are gone.
        if id == Value::UNDEFINED && op.evaluates_attribute() {
            return Ok(None);
        }
        let mut number = |value| self.operand(value, None).map(|operand| self.integer(operand));
        let (id, row, column) = (number(id)?, number(row)?, number(column)?);
        let (id, column) = id.zip(column).ok_or_else(|| {
            Error::invalid("the element and the column must be constant integers")
        })?;
        let entry = self.entry().ok_or_else(|| {
            Error::invalid("only an entry or a patch-constant function can use a signature")
        })?;
        let elements = entry.signature(kind);
        let element = elements.get(index(id)).ok_or_else(|| {
            Error::invalid(format!("there is no {kind} {id} among the entry's {}", elements.len()))
        })?;
        let (rows, columns) = (element.rows(), element.columns);
        ensure(column < columns.into() && row.is_none_or(|row| row < rows.into()), || {
            let row = row.unwrap_or(0);
            format!(
                "{kind} {element} is {rows} by {columns}, and has no row {row}, column {column}"
            )
        })?;
        let ty = Type::of_component(element.component_type);
        self.module.ty(ty).map(Some)
    }
}
