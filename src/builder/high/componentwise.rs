//! Brings operands to one shape, and repeats an operation for each component.

use smallvec::SmallVec;

use super::body::{Body, Parts, Stored};
use super::expr::{Expr, Form, Number};
use super::shape::{self, expected};
use crate::builder::owner::ensure;
use crate::builder::{FunctionBuilder, Type, Value};
use crate::info::{DataType, ScalarType};
use crate::{Error, Result};

/// As many as `Dot4` has.
const MAX_OPERANDS: usize = 8;

/// Writes an operation on one scalar of each operand, or on whole vectors, given its result's type.
pub(super) type WriteComponent<'a> = &'a dyn Fn(&mut FunctionBuilder<'_>, &[Value], Type) -> Value;

pub(super) type StoredList = SmallVec<[Stored; 3]>;

/// Operands of one shape and type, but for scalars, which stand for each component.
pub(super) struct Operands {
    pub(super) values: StoredList,
    pub(super) shape: DataType,
    pub(super) scalar: ScalarType,
}

impl Body<'_> {
    /// The type of the first value that has its own, or else the widest default.
    pub(super) fn common_scalar(&self, values: &[Expr]) -> Result<ScalarType> {
        let is_float =
            |value: &&Expr| matches!(value.0, Form::Literal { number: Number::Float(_), .. });
        let typed = values.iter().find(|value| !value.is_untyped());
        let model = typed.or(values.iter().find(is_float)).or(values.first());
        shape::scalar_of(&self.ty(*model.ok_or_else(|| Error::invalid("it needs a value"))?)?)
    }

    pub(super) fn operands(&self, given: &[Expr]) -> Result<Operands> {
        let scalar = self.common_scalar(given)?;
        let mut values = StoredList::new();
        for &value in given {
            values.push(self.stored(value, Some(scalar))?);
        }
        let compound = values.iter().find(|value| !matches!(value.ty, DataType::Scalar(_)));
        let shape = compound.map_or(scalar.into(), |value| shape::with_scalar(&value.ty, scalar));
        for Stored { ty, .. } in &values {
            let fits = matches!(ty, DataType::Scalar(_)) || shape::is_same_shape(ty, &shape);
            if !fits || ty.scalar() != Some(scalar) {
                return Err(expected(&shape, ty));
            }
        }
        Ok(Operands { values, shape, scalar })
    }

    /// Writes an operation for each component, or from shader model 6.9 once for a vector.
    pub(super) fn componentwise(
        &self,
        ty: DataType,
        operands: StoredList,
        write: WriteComponent<'_>,
    ) -> Result<Expr> {
        let length = match ty {
            DataType::Vector(_, length @ 2..) if self.has_model(9) => length,
            _ => return self.scalarwise(ty, operands, write),
        };
        let vectors = operands.into_iter().map(|operand| self.native(operand, length));
        let vectors = vectors.collect::<Result<Vec<_>>>()?;
        let scalar = self.code_type(shape::scalar_of(&ty)?)?;
        let result = self.emit(|f| {
            let ty = f.module.vector_type(scalar, length);
            write(f, &vectors, ty)
        });
        Ok(self.keep(Stored { ty, parts: Parts::Native(result) }))
    }

    pub(super) fn scalarwise(
        &self,
        ty: DataType,
        mut operands: StoredList,
        write: WriteComponent<'_>,
    ) -> Result<Expr> {
        ensure(operands.len() <= MAX_OPERANDS, || {
            format!("it takes at most {MAX_OPERANDS} values")
        })?;
        for operand in &mut operands {
            if !matches!(operand.parts, Parts::Scalars(_)) {
                operand.parts = Parts::Scalars(self.split(operand.clone())?.scalars);
            }
        }
        let scalar = self.code_type(shape::scalar_of(&ty)?)?;
        let mut inputs = [Value::UNDEFINED; MAX_OPERANDS];
        let scalars = self.emit(|f| {
            let results = (0..shape::count(&ty)).map(|position| {
                for (slot, operand) in inputs.iter_mut().zip(&operands) {
                    if let Parts::Scalars(scalars) = &operand.parts {
                        // A scalar stands for each component.
                        *slot = scalars[position.min(scalars.len() - 1)];
                    }
                }
                write(f, &inputs[..operands.len()], scalar)
            });
            results.collect()
        });
        Ok(self.define(ty, scalars))
    }

    /// A vector or a scalar as one of LLVM's vectors.
    pub(super) fn native(&self, value: Stored, length: u32) -> Result<Value> {
        if let Parts::Native(vector) = value.parts {
            return Ok(vector);
        }
        let scalar = self.code_type(shape::scalar_of(&value.ty)?)?;
        let scalars = self.split(value)?.scalars;
        let components = (0..length).zip(scalars.iter().copied().cycle());
        let constants = components.clone().map(|(_, component)| {
            if component.is_constant() { component } else { Value::UNDEFINED }
        });
        Ok(self.emit(|f| {
            let ty = f.module.vector_type(scalar, length);
            let start = match scalars.iter().any(|component| component.is_constant()) {
                true => f.module.aggregate(ty, constants.collect::<Vec<_>>()),
                false => Value::undefined(ty),
            };
            let computed = components.filter(|(_, component)| !component.is_constant());
            computed
                .fold(start, |vector, (position, component)| f.insert(vector, position, component))
        }))
    }
}
