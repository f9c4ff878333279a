//! Operators and conversions, which work on each component.

use super::body::{Body, Parts, Stored};
use super::expr::{Expr, Form, Number};
use super::shape::{self, code_type, expected};
use crate::builder::owner::ensure;
use crate::builder::{Binary, Cast, Compare, FunctionBuilder, Op, Type, Value};
use crate::info::{DataType, ScalarType};
use crate::{Error, Result};

/// Writes an operation on one scalar of each operand, or on whole vectors, given its result's type.
pub(super) type Lane<'a> = &'a dyn Fn(&mut FunctionBuilder<'_>, &[Value], Type) -> Value;

/// Operands of one shape and type, but for scalars, which stand for each component.
pub(super) struct Operands {
    pub(super) values: Vec<Stored>,
    pub(super) shape: DataType,
    pub(super) scalar: ScalarType,
}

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

    /// Each component as a number of another type.
    ///
    /// Floats round towards zero to become integers, and the result is undefined if that is out of
    /// range. A number is true if it is not zero, and true is 1.
    #[track_caller]
    pub fn convert(&self, value: impl Into<Expr>, to: ScalarType) -> Expr {
        self.compute("convert", || self.conversion(value.into(), to))
    }

    /// The same bits as components of another type, of any width. The first has the lowest bits.
    #[track_caller]
    pub fn bitcast(&self, value: impl Into<Expr>, to: ScalarType) -> Expr {
        self.compute("bitcast", || self.reinterpretation(value.into(), to))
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
        self.lanewise(operands.shape, operands.values, &|f, lane, _| f.binary(op, lane[0], lane[1]))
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
        self.lanewise(ty, operands.values, &|f, lane, _| f.compare(op, lane[0], lane[1]))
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
        self.lanewise(shape, values, &|f, lane, _| f.select(lane[2], lane[0], lane[1]))
    }

    fn conversion(&self, value: Expr, to: ScalarType) -> Result<Expr> {
        if let Form::Literal { number: Number::Float(number), is_typed: false, .. } = value.0
            && to.is_float()
        {
            return Ok(Expr::float(to, number));
        }
        let value = self.stored(value, None)?;
        let (from, ty) = (shape::scalar_of(&value.ty)?, shape::with_scalar(&value.ty, to));
        if self.code_type(to)? == code_type(from) {
            return Ok(self.keep(Stored { ty, ..value }));
        }
        if let Some(constant) = self.constant_of(&value).filter(|_| shape::is_integer(to)) {
            let unused_bits = 64 - shape::bits(to);
            return Ok(self.splat(ty, Expr::int(to, constant << unused_bits >> unused_bits)));
        }
        self.lanewise(ty, vec![value], &|f, lane, ty| convert(f, lane[0], from, to, ty))
    }

    pub(super) fn converted(&self, scalar: Value, from: ScalarType, to: ScalarType) -> Value {
        if code_type(from) == code_type(to) {
            return scalar;
        }
        self.emit(|f| convert(f, scalar, from, to, code_type(to)))
    }

    fn reinterpretation(&self, value: Expr, to: ScalarType) -> Result<Expr> {
        let value = self.stored(value, None)?;
        let from = shape::scalar_of(&value.ty)?;
        let has_exact_width = |ty| shape::in_memory(ty) == ty;
        let total_bits = value.ty.scalar_count() * shape::bits(from);
        let fits =
            has_exact_width(from) && has_exact_width(to) && total_bits % shape::bits(to) == 0;
        ensure(from == to || fits, || format!("there is no bitcast from {} to {to}", value.ty))?;
        let ty = shape::with_scalar(&value.ty, to);
        if self.code_type(to)? == code_type(from) {
            return Ok(self.keep(Stored { ty, ..value }));
        }
        if from.size() == to.size() {
            return self.lanewise(ty, vec![value], &|f, lane, ty| f.cast(Cast::Bits, lane[0], ty));
        }
        let scalars = self.regrouped(&self.split(value)?.scalars, from, to);
        let ty = shape::vector(to, scalars.len());
        ty.check().map(|()| self.define(ty, scalars.into()))
    }

    /// The bits of scalars as scalars of another width.
    pub(super) fn regrouped(
        &self,
        scalars: &[Value],
        from: ScalarType,
        to: ScalarType,
    ) -> Vec<Value> {
        self.emit(|f| regroup(f, scalars, from, to))
    }

    /// The type of the first value that has its own, or else the widest default.
    pub(super) fn common_scalar(&self, values: &[Expr]) -> Result<ScalarType> {
        let is_float =
            |value: &&Expr| matches!(value.0, Form::Literal { number: Number::Float(_), .. });
        let typed = values.iter().find(|value| !value.is_untyped());
        let model = typed.or(values.iter().find(is_float)).or(values.first());
        shape::scalar_of(&self.ty(*model.ok_or_else(|| Error::invalid("it needs a value"))?)?)
    }

    pub(super) fn operands(&self, values: &[Expr]) -> Result<Operands> {
        let scalar = self.common_scalar(values)?;
        let values = values.iter().map(|&value| self.stored(value, Some(scalar)));
        let values = values.collect::<Result<Vec<_>>>()?;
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
    pub(super) fn lanewise(
        &self,
        ty: DataType,
        operands: Vec<Stored>,
        write: Lane<'_>,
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
        operands: Vec<Stored>,
        write: Lane<'_>,
    ) -> Result<Expr> {
        let operands = operands.into_iter().map(|operand| Ok(self.split(operand)?.scalars));
        let operands = operands.collect::<Result<Vec<_>>>()?;
        let (scalar, mut lane) = (self.code_type(shape::scalar_of(&ty)?)?, Vec::new());
        let scalars = self.emit(|f| {
            let results = (0..shape::count(&ty)).map(|position| {
                lane.clear();
                lane.extend(operands.iter().map(|scalars| scalars[position % scalars.len()]));
                write(f, &lane, scalar)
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
        let lanes = (0..length).zip(scalars.iter().copied().cycle());
        let constants =
            lanes.clone().map(|(_, lane)| if lane.is_constant() { lane } else { Value::UNDEFINED });
        Ok(self.emit(|f| {
            let ty = f.module.vector_type(scalar, length);
            let start = match scalars.iter().any(|lane| lane.is_constant()) {
                true => f.module.aggregate(ty, constants.collect::<Vec<_>>()),
                false => Value::undefined(ty),
            };
            let computed = lanes.filter(|(_, lane)| !lane.is_constant());
            computed.fold(start, |vector, (position, lane)| f.insert(vector, position, lane))
        }))
    }
}

/// `ty` is what code holds the result in, which may be a vector.
fn convert(
    f: &mut FunctionBuilder<'_>,
    value: Value,
    from: ScalarType,
    to: ScalarType,
    ty: Type,
) -> Value {
    if to == ScalarType::Bool {
        let zero = Value::zero(f.type_of(value));
        return f.compare(Compare::Ne, value, zero);
    }
    let is_signed = if from.is_float() { to.is_signed() } else { from.is_signed() };
    f.cast(if is_signed { Cast::Signed } else { Cast::Unsigned }, value, ty)
}

fn regroup(
    f: &mut FunctionBuilder<'_>,
    scalars: &[Value],
    from: ScalarType,
    to: ScalarType,
) -> Vec<Value> {
    use ScalarType::{F64, U32};
    let (narrow, wide) =
        (shape::bits(from).min(shape::bits(to)), shape::bits(from).max(shape::bits(to)));
    let (source, target) = (code_type(shape::unsigned(from)), code_type(shape::unsigned(to)));
    let shifts = (0..wide / narrow).map(|position| position * narrow);
    let mut results = Vec::new();
    // Doubles have operations of their own, which need no 64-bit integers.
    if from == F64 {
        for &double in scalars {
            let halves = f.op(Op::SplitDouble, [double]);
            results.extend([0, 1].map(|half| f.extract(halves, half)));
        }
        return regroup(f, &results, U32, to);
    }
    if to == F64 {
        let words = regroup(f, scalars, from, U32);
        return words.chunks(2).map(|halves| f.op(Op::MakeDouble, halves)).collect();
    }
    let words: Vec<_> = scalars.iter().map(|&scalar| f.cast(Cast::Bits, scalar, source)).collect();
    if from.size() >= to.size() {
        for word in words {
            results.extend(shifts.clone().map(|shift| {
                let shifted = if shift == 0 { word } else { f.binary(Binary::UShr, word, shift) };
                f.cast(Cast::Unsigned, shifted, target)
            }));
        }
    } else {
        for group in words.chunks(shifts.len()) {
            let mut whole = f.cast(Cast::Unsigned, group[0], target);
            for (&word, shift) in group.iter().zip(shifts.clone()).skip(1) {
                let widened = f.cast(Cast::Unsigned, word, target);
                let shifted = f.binary(Binary::Shl, widened, shift);
                whole = f.binary(Binary::Or, whole, shifted);
            }
            results.push(whole);
        }
    }
    results.into_iter().map(|word| f.cast(Cast::Bits, word, code_type(to))).collect()
}
