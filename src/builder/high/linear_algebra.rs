//! The intrinsics that combine the components of vectors and matrices.

use super::body::{Body, Data, Parts};
use super::expr::Expr;
use super::shape::{self, expected};
use crate::builder::{Compare, FunctionBuilder, Op, Value};
use crate::info::{DataType, ScalarType};
use crate::support::wire::index;
use crate::{Error, Result};

/// The components of a matrix, row by row.
struct Grid<'a> {
    scalars: &'a [Value],
    rows: usize,
    columns: usize,
}

impl Grid<'_> {
    fn at(&self, row: usize, column: usize) -> Value {
        self.scalars[row * self.columns + column]
    }

    /// The determinant of what is left without one row and one column, or of all if `None`.
    fn minor(&self, f: &mut FunctionBuilder<'_>, without: Option<[usize; 2]>) -> Option<Value> {
        let kept = |axis: usize| -> Vec<_> {
            (0..self.rows)
                .filter(|&position| without.is_none_or(|left_out| left_out[axis] != position))
                .collect()
        };
        self.expansion(f, &kept(0), &kept(1))
    }

    /// Laplace's, along the first of these rows. `None` stands for the empty product.
    fn expansion(
        &self,
        f: &mut FunctionBuilder<'_>,
        rows: &[usize],
        columns: &[usize],
    ) -> Option<Value> {
        let (&row, lower_rows) = rows.split_first()?;
        columns.iter().enumerate().fold(None, |sum, (position, &column)| {
            let others = [&columns[..position], &columns[position + 1..]].concat();
            let (minor, factor) = (self.expansion(f, lower_rows, &others), self.at(row, column));
            let term = minor.map_or(factor, |minor| f.mul(factor, minor));
            Some(match sum {
                Some(sum) if position % 2 == 1 => f.sub(sum, term),
                Some(sum) => f.add(sum, term),
                None => term,
            })
        })
    }
}

impl Data {
    fn grid(&self) -> Result<Grid<'_>> {
        let DataType::Matrix(matrix) = self.ty else { return Err(expected("a matrix", &self.ty)) };
        Ok(Grid {
            scalars: &self.scalars,
            rows: index(matrix.rows),
            columns: index(matrix.columns),
        })
    }

    fn square(&self) -> Result<Grid<'_>> {
        let grid = self.grid()?;
        if grid.rows == grid.columns {
            Ok(grid)
        } else {
            Err(expected("a square matrix", &self.ty))
        }
    }
}

impl Body<'_> {
    pub(super) fn dot(&self, left: Expr, right: Expr) -> Result<Expr> {
        let operands = self.operands(&[left, right])?;
        let (ty, length) = (operands.scalar, shape::count(&operands.shape));
        if let DataType::Matrix(_) = operands.shape {
            return Err(expected("vectors", &operands.shape));
        }
        let has_operation = ty.is_float() && ty != ScalarType::F64;
        let is_native = operands.values.iter().any(|value| matches!(value.parts, Parts::Native(_)));
        if has_operation && self.has_model(9) && (is_native || length > 4) {
            return Ok(self.op(Op::FDot, [left, right]));
        }
        let [left, right] = [left, right].map(|operand| self.splat(&operands.shape, operand));
        Ok(match length {
            2 if has_operation => self.op(Op::Dot2, [left, right]),
            3 if has_operation => self.op(Op::Dot3, [left, right]),
            4 if has_operation => self.op(Op::Dot4, [left, right]),
            _ => {
                let (left, right) =
                    (self.data(left, None)?.scalars, self.data(right, None)?.scalars);
                let pairs = left.iter().copied().zip(right.iter().copied());
                self.define_scalar(ty, self.emit(|f| sum_of_products(f, ty, pairs)))
            }
        })
    }

    pub(super) fn cross(&self, left: Expr, right: Expr) -> Result<Expr> {
        for ty in [self.ty(left)?, self.ty(right)?] {
            if !matches!(ty, DataType::Vector(_, 3)) {
                return Err(expected("a vector of three", &ty));
            }
        }
        let term = |first, second| self.mul(self.swizzle(left, first), self.swizzle(right, second));
        Ok(self.sub(term("yzx", "zxy"), term("zxy", "yzx")))
    }

    pub(super) fn length(&self, vector: Expr) -> Result<Expr> {
        if self.ty(vector)?.scalar_count() == 1 {
            return self.mapped(Op::FAbs, &[self.index(vector, 0)]);
        }
        let squares = self.data(self.mul(vector, vector), None)?;
        let sum =
            self.emit(|f| squares.scalars.iter().copied().reduce(|sum, square| f.add(sum, square)));
        let sum =
            self.define_scalar(shape::scalar_of(&squares.ty)?, sum.unwrap_or(Value::UNDEFINED));
        self.mapped(Op::Sqrt, &[sum])
    }

    pub(super) fn refract(&self, incident: Expr, normal: Expr, eta: Expr) -> Result<Expr> {
        let cosine = self.dot(incident, normal)?;
        let sine_squared = self.sub(1.0, self.mul(cosine, cosine));
        let discriminant = self.sub(1.0, self.mul(sine_squared, self.mul(eta, eta)));
        let along_normal = self.add(self.mul(eta, cosine), self.map(Op::Sqrt, [discriminant]));
        let refracted = self.sub(self.mul(incident, eta), self.mul(along_normal, normal));
        Ok(self.select(self.compare(Compare::Ge, discriminant, 0.0), refracted, 0.0))
    }

    /// A vector is a row on the left, and a column on the right.
    pub(super) fn product(&self, left: Expr, right: Expr) -> Result<Expr> {
        match (self.ty(left)?, self.ty(right)?) {
            (DataType::Scalar(_), _) | (_, DataType::Scalar(_)) => return Ok(self.mul(left, right)),
            (DataType::Vector(..), DataType::Vector(..)) => return self.dot(left, right),
            _ => {}
        }
        let (left, right) = (self.data(left, None)?, self.data(right, None)?);
        let ty = shape::scalar_of(&left.ty)?;
        let first = left.grid().unwrap_or(Grid {
            scalars: &left.scalars,
            rows: 1,
            columns: left.scalars.len(),
        });
        let second = right.grid().unwrap_or(Grid {
            scalars: &right.scalars,
            rows: right.scalars.len(),
            columns: 1,
        });
        if first.columns != second.rows || right.ty.scalar() != Some(ty) {
            return Err(Error::invalid(format!(
                "{} cannot be multiplied by {}",
                left.ty, right.ty
            )));
        }
        let scalars = self.emit(|f| {
            let positions = (0..first.rows)
                .flat_map(|row| (0..second.columns).map(move |column| (row, column)));
            let component = |(row, column)| {
                sum_of_products(
                    f,
                    ty,
                    (0..first.columns)
                        .map(|inner| (first.at(row, inner), second.at(inner, column))),
                )
            };
            positions.map(component).collect()
        });
        let result = match (&left.ty, &right.ty) {
            (DataType::Matrix(left), DataType::Matrix(right)) => {
                shape::matrix(ty, left.rows, right.columns)
            }
            _ => shape::vector(ty, first.rows * second.columns),
        };
        Ok(self.define(result, scalars))
    }

    pub(super) fn transpose(&self, matrix: Expr) -> Result<Expr> {
        let data = self.data(matrix, None)?;
        let (grid, DataType::Matrix(ty)) = (&data.grid()?, &data.ty) else { return Ok(matrix) };
        let scalars = (0..grid.columns)
            .flat_map(|column| (0..grid.rows).map(move |row| grid.at(row, column)));
        Ok(self.define(shape::matrix(ty.scalar, ty.columns, ty.rows), scalars.collect()))
    }

    pub(super) fn determinant(&self, matrix: Expr) -> Result<Expr> {
        let data = self.data(matrix, None)?;
        let grid = data.square()?;
        let determinant = self.emit(|f| grid.minor(f, None)).unwrap_or(Value::UNDEFINED);
        Ok(self.define_scalar(shape::scalar_of(&data.ty)?, determinant))
    }

    /// The transposed cofactors, over the determinant.
    pub(super) fn inverse(&self, matrix: Expr) -> Result<Expr> {
        let data = self.data(matrix, None)?;
        let (grid, ty) = (data.square()?, shape::scalar_of(&data.ty)?);
        let scale = self.div(1.0, self.determinant(matrix)?);
        let scales = [scale, self.neg(scale)];
        let components = (0..grid.scalars.len()).map(|position| {
            let (row, column) = (position / grid.rows, position % grid.rows);
            let scale = scales[(row + column) % 2];
            let minor = self.emit(|f| grid.minor(f, Some([column, row])));
            minor.map_or(scale, |minor| self.mul(self.define_scalar(ty, minor), scale))
        });
        Ok(self.construct(&data.ty, components.collect::<Vec<_>>()))
    }
}

/// One multiplication, and then a multiply-add for each further pair.
fn sum_of_products(
    f: &mut FunctionBuilder<'_>,
    ty: ScalarType,
    pairs: impl Iterator<Item = (Value, Value)>,
) -> Value {
    let multiply_add = match ty {
        _ if ty.is_float() => Op::FMad,
        _ if ty.is_signed() => Op::IMad,
        _ => Op::UMad,
    };
    let sum = pairs.fold(None, |sum, (left, right)| match sum {
        Some(sum) => Some(f.op(multiply_add, [left, right, sum])),
        None => Some(f.mul(left, right)),
    });
    sum.unwrap_or(Value::UNDEFINED)
}
