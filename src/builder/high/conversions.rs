//! Conversions of numbers, and of their bits.

use smallvec::smallvec;

use super::body::{Body, Stored};
use super::expr::{Expr, Form, Number};
use super::shape::{self, code_type};
use crate::Result;
use crate::builder::owner::ensure;
use crate::builder::{Binary, Cast, Compare, FunctionBuilder, Op, Type, Value};
use crate::info::ScalarType;

/// Conversions.
impl Body<'_> {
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

    pub(super) fn conversion(&self, value: Expr, to: ScalarType) -> Result<Expr> {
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
        self.componentwise(ty, smallvec![value], &|f, inputs, ty| {
            convert(f, inputs[0], from, to, ty)
        })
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
        let fits = has_exact_width(from)
            && has_exact_width(to)
            && total_bits.is_multiple_of(shape::bits(to));
        ensure(from == to || fits, || format!("there is no bitcast from {} to {to}", value.ty))?;
        let ty = shape::with_scalar(&value.ty, to);
        if self.code_type(to)? == code_type(from) {
            return Ok(self.keep(Stored { ty, ..value }));
        }
        if from.size() == to.size() {
            return self.componentwise(ty, smallvec![value], &|f, inputs, ty| {
                f.cast(Cast::Bits, inputs[0], ty)
            });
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
