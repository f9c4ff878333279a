//! Operators, which work on each component.

use super::body::Body;
use super::componentwise::Operands;
use super::expr::Expr;
use super::shape::{self, expected};
use crate::builder::{Binary, Compare};
use crate::info::ScalarType;
use crate::{Error, Result};

/// Operators. They take scalars, vectors and matrices, and a scalar goes with any of those.
impl Body<'_> {
    /// Applies an operator to each component.
    ///
    /// `Div`, `Rem` and `Shr` follow the sign of the type. As in HLSL, a shift takes a count of any
    /// integer type and uses only its low bits. `And`, `Or` and `Xor` take booleans too.
    #[track_caller]
    pub fn binary(&self, op: Binary, left: impl Into<Expr>, right: impl Into<Expr>) -> Expr {
        self.compute("binary", || self.operator(op, left.into(), right.into()))
    }

    /// `left + right`
    #[track_caller]
    pub fn add(&self, left: impl Into<Expr>, right: impl Into<Expr>) -> Expr {
        self.compute("add", || self.operator(Binary::Add, left.into(), right.into()))
    }

    /// `left - right`
    #[track_caller]
    pub fn sub(&self, left: impl Into<Expr>, right: impl Into<Expr>) -> Expr {
        self.compute("sub", || self.operator(Binary::Sub, left.into(), right.into()))
    }

    /// `left * right`, for each component. [`Intrinsic::Mul`](super::Intrinsic::Mul) multiplies
    /// matrices.
    #[track_caller]
    pub fn mul(&self, left: impl Into<Expr>, right: impl Into<Expr>) -> Expr {
        self.compute("mul", || self.operator(Binary::Mul, left.into(), right.into()))
    }

    /// `left / right`
    #[track_caller]
    pub fn div(&self, left: impl Into<Expr>, right: impl Into<Expr>) -> Expr {
        self.compute("div", || self.operator(Binary::Div, left.into(), right.into()))
    }

    /// `-value`
    #[track_caller]
    pub fn neg(&self, value: impl Into<Expr>) -> Expr {
        self.compute("neg", || {
            let value = value.into();
            let scalar = shape::scalar_of(&self.ty(value)?)?;
            // Only a negative zero keeps the sign of a zero that is negated.
            let zero =
                if scalar.is_float() { Expr::float(scalar, -0.0) } else { Expr::int(scalar, 0) };
            self.operator(Binary::Sub, zero, value)
        })
    }

    /// `!value` of booleans, and `~value` of integers.
    #[track_caller]
    pub fn not(&self, value: impl Into<Expr>) -> Expr {
        self.compute("not", || {
            let value = value.into();
            self.operator(Binary::Xor, value, Expr::int(shape::scalar_of(&self.ty(value)?)?, -1))
        })
    }

    /// Compares each component, giving booleans. It follows the sign of the type.
    #[track_caller]
    pub fn compare(&self, op: Compare, left: impl Into<Expr>, right: impl Into<Expr>) -> Expr {
        self.compute("compare", || self.comparison(op, left.into(), right.into()))
    }

    /// One of two values of any type. A vector or matrix of conditions chooses each component.
    #[track_caller]
    pub fn select(
        &self,
        condition: impl Into<Expr>,
        if_true: impl Into<Expr>,
        if_false: impl Into<Expr>,
    ) -> Expr {
        self.compute("select", || self.choice(condition.into(), if_true.into(), if_false.into()))
    }

    fn operator(&self, op: Binary, left: Expr, mut right: Expr) -> Result<Expr> {
        if matches!(op, Binary::Shl | Binary::Shr | Binary::UShr) {
            right = self.shift_count(right, shape::scalar_of(&self.ty(left)?)?)?;
        }
        let operands = self.operands(&[left, right])?;
        let is_bitwise = matches!(op, Binary::And | Binary::Or | Binary::Xor);
        if operands.scalar == ScalarType::Bool && !is_bitwise {
            return Err(expected("numbers", &operands.shape));
        }
        let op = match op {
            Binary::Div if operands.scalar.is_unsigned() => Binary::UDiv,
            Binary::Rem if operands.scalar.is_unsigned() => Binary::URem,
            Binary::Shr if operands.scalar.is_unsigned() => Binary::UShr,
            _ => op,
        };
        self.componentwise(operands.shape, operands.values, &|f, inputs, _| {
            f.binary(op, inputs[0], inputs[1])
        })
    }

    fn shift_count(&self, count: Expr, shifted: ScalarType) -> Result<Expr> {
        let (count, mask) = (self.stored(count, None)?, i64::from(shape::bits(shifted) - 1));
        if !count.ty.scalar().is_some_and(shape::is_integer) || !shape::is_integer(shifted) {
            return Err(Error::invalid(format!("{shifted} cannot be shifted by {}", count.ty)));
        }
        match self.constant_of(&count) {
            Some(count) => Ok(Expr::int(shifted, count & mask)),
            None => {
                let count = self.conversion(self.keep(count), shifted)?;
                self.operator(Binary::And, count, Expr::int(shifted, mask))
            }
        }
    }

    fn comparison(&self, op: Compare, left: Expr, right: Expr) -> Result<Expr> {
        let operands = self.operands(&[left, right])?;
        let op = match op {
            _ if operands.scalar.is_float() || operands.scalar.is_signed() => op,
            Compare::Lt => Compare::ULt,
            Compare::Le => Compare::ULe,
            Compare::Gt => Compare::UGt,
            Compare::Ge => Compare::UGe,
            _ => op,
        };
        let ty = shape::with_scalar(&operands.shape, ScalarType::Bool);
        self.componentwise(ty, operands.values, &|f, inputs, _| f.compare(op, inputs[0], inputs[1]))
    }

    fn choice(&self, condition: Expr, if_true: Expr, if_false: Expr) -> Result<Expr> {
        let ty = self.ty(if_true)?;
        if ty.scalar().is_none() {
            let condition = self.scalar(condition, ScalarType::Bool)?;
            let (first, second) = (self.assigned(if_true, &ty)?, self.assigned(if_false, &ty)?);
            let pairs = first.iter().zip(second.iter());
            let scalars = self.emit(|f| {
                pairs.map(|(&first, &second)| f.select(condition, first, second)).collect()
            });
            return Ok(self.define(ty, scalars));
        }
        let condition = self.stored(condition, None)?;
        let Operands { mut values, mut shape, scalar } = self.operands(&[if_true, if_false])?;
        if shape.scalar_count() == 1 && condition.ty.scalar_count() > 1 {
            shape = shape::with_scalar(&condition.ty, scalar);
        }
        let fits = condition.ty.scalar_count() == 1 || shape::is_same_shape(&condition.ty, &shape);
        if !fits || condition.ty.scalar() != Some(ScalarType::Bool) {
            return Err(expected(shape::with_scalar(&shape, ScalarType::Bool), &condition.ty));
        }
        values.push(condition);
        self.componentwise(shape, values, &|f, inputs, _| f.select(inputs[2], inputs[0], inputs[1]))
    }
}
