//! The intrinsics that are no single operation, which compute as DXC's do.

use std::f64::consts::{FRAC_PI_2, LN_2, LOG2_E, LOG10_2, PI};

use super::body::{Body, Parts, Stored};
use super::expr::{Expr, Exprs, Form};
use super::intrinsic::Intrinsic;
use super::shape::{self, expected};
use crate::builder::{Binary, Compare, Op};
use crate::info::{DataType, ScalarType};
use crate::{Error, Result};

/// Intrinsics.
impl Body<'_> {
    /// Calls one of HLSL's intrinsic functions.
    #[track_caller]
    pub fn intrinsic(&self, function: Intrinsic, arguments: impl Exprs) -> Expr {
        self.compute("intrinsic", || {
            self.expand(function, arguments.into_exprs())
                .map_err(|error| error.within(format!("{function:?}")))
        })
    }

    fn expand(&self, function: Intrinsic, mut arguments: Vec<Expr>) -> Result<Expr> {
        use Intrinsic as I;
        let ty = self.common_scalar(&arguments)?;
        if let Some(op) = function.operation(ty) {
            return self.mapped(op, &arguments);
        }
        // An expansion uses an argument many times, so each is read and given its type once.
        let has_mixed_types =
            matches!(function, I::Dot2Add | I::Dot4AddI8Packed | I::Dot4AddU8Packed);
        for argument in arguments.iter_mut().filter(|_| !has_mixed_types) {
            *argument = self.keep(self.stored(*argument, Some(ty))?);
        }
        let is_two = |y| self.float_values(y).is_some_and(|all| all.iter().all(|&y| y == 2.0));
        let call = |function, x| self.intrinsic(function, [x]);
        Ok(match (function, &arguments[..]) {
            (I::Abs, &[x]) if ty.is_unsigned() => x,
            (I::Abs, &[x]) => self.intrinsic(I::Max, [x, self.neg(x)]),
            (I::Acosh, &[x]) => {
                call(I::Log, self.add(x, call(I::Sqrt, self.sub(self.mul(x, x), 1.0))))
            }
            (I::Asinh, &[x]) => {
                // For a negative number the two terms would cancel.
                let root = call(I::Sqrt, self.add(self.mul(x, x), 1.0));
                let magnitude = call(I::Log, self.add(call(I::Abs, x), root));
                self.select(self.compare(Compare::Lt, x, 0.0), self.neg(magnitude), magnitude)
            }
            (I::Atanh, &[x]) => {
                self.mul(call(I::Log, self.div(self.add(1.0, x), self.sub(1.0, x))), 0.5)
            }
            (I::AddUint64, &[a, b]) => self.add_word_pairs(a, b)?,
            (I::All, &[x]) => self.fold_truths(Binary::And, x)?,
            (I::Any, &[x]) if shape::is_integer(ty) && !self.has_model(9) => {
                self.convert(self.fold_components(Binary::Or, x)?, ScalarType::Bool)
            }
            (I::Any, &[x]) => self.fold_truths(Binary::Or, x)?,
            (I::Atan2, &[y, x]) => self.atan2(y, x),
            (I::Clamp, &[x, low, high]) => {
                self.intrinsic(I::Min, [self.intrinsic(I::Max, [x, low]), high])
            }
            (I::D3dColorToUByte4, &[color]) => {
                // A little over 255, so that truncation gives a byte back its own value.
                self.convert(self.mul(self.swizzle(color, "zyxw"), 255.001953), ScalarType::I32)
            }
            (I::Degrees, &[x]) => self.mul(x, 180.0 / PI),
            (I::Radians, &[x]) => self.mul(x, PI / 180.0),
            (I::Dot2Add, &[a, b, sum]) => self.op(Op::Dot2AddHalf, [sum, a, b]),
            (I::Dot4AddI8Packed, &[a, b, sum]) => {
                self.op_as(Op::Dot4AddI8Packed, ScalarType::I32, [sum, a, b])
            }
            (I::Dot4AddU8Packed, &[a, b, sum]) => {
                self.op_as(Op::Dot4AddU8Packed, ScalarType::U32, [sum, a, b])
            }
            (I::Exp, &[x]) => call(I::Exp2, self.mul(x, LOG2_E)),
            (I::FirstBitHigh, &[x]) => self.highest_bit(x, ty),
            (I::FirstBitLow, &[x]) => {
                self.convert(self.map(Op::FirstbitLo, [x]), bit_position_type(ty))
            }
            (I::Fmod, &[x, y]) => {
                let quotient = self.div(x, y);
                let fraction = call(I::Frac, call(I::Abs, quotient));
                let is_positive = self.compare(Compare::Ge, quotient, 0.0);
                self.mul(self.select(is_positive, fraction, self.neg(fraction)), y)
            }
            (I::Frexp, &[x]) if ty == ScalarType::F32 => self.frexp(x)?,
            (I::Frexp, &[x]) => return Err(expected("`float`s", &self.ty(x)?)),
            (I::Fwidth, &[x]) => {
                self.add(call(I::Abs, call(I::Ddx, x)), call(I::Abs, call(I::Ddy, x)))
            }
            (I::IsFinite, &[x]) => self.classify(Op::IsFinite, x, ty),
            (I::IsInf, &[x]) => self.classify(Op::IsInf, x, ty),
            (I::IsNan, &[x]) => self.classify(Op::IsNaN, x, ty),
            (I::IsNormal, &[x]) => self.classify(Op::IsNormal, x, ty),
            (I::Ldexp, &[x, exponent]) => self.mul(call(I::Exp2, self.convert(exponent, ty)), x),
            (I::Lerp, &[a, b, t]) => self.add(a, self.mul(t, self.sub(b, a))),
            (I::Lit, &[diffuse, specular, exponent]) => {
                let [is_unlit, is_dull] =
                    [diffuse, specular].map(|dot| self.compare(Compare::Lt, dot, 0.0));
                let shine = self.intrinsic(I::Pow, [specular, exponent]);
                let shine = self.select(self.binary(Binary::Or, is_unlit, is_dull), 0.0, shine);
                self.vector((1.0, self.select(is_unlit, 0.0, diffuse), shine, 1.0))
            }
            (I::Log, &[x]) => self.mul(call(I::Log2, x), LN_2),
            (I::Log10, &[x]) => self.mul(call(I::Log2, x), LOG10_2),
            (I::Modf, &[x]) => {
                let whole = call(I::Trunc, x);
                self.pair("Modf", [("fraction", self.sub(x, whole)), ("whole", whole)])?
            }
            (I::Msad4, &[reference, source, sums]) => self.msad4(reference, source, sums),
            (I::Pow, &[x, y]) if is_two(y) => self.splat_like(self.mul(x, x), y)?,
            (I::Pow, &[x, y]) => call(I::Exp2, self.mul(call(I::Log2, x), y)),
            (I::Rcp, &[x]) => self.div(1.0, x),
            (I::Sign, &[x]) if ty.is_unsigned() => {
                self.convert(self.compare(Compare::Ne, x, 0), ScalarType::I32)
            }
            (I::Sign, &[x]) => {
                let is = |op| self.convert(self.compare(op, x, 0), ScalarType::I32);
                self.sub(is(Compare::Gt), is(Compare::Lt))
            }
            (I::SinCos, &[x]) => {
                self.pair("SinCos", [("sine", call(I::Sin, x)), ("cosine", call(I::Cos, x))])?
            }
            (I::SmoothStep, &[low, high, x]) => {
                let t = call(I::Saturate, self.div(self.sub(x, low), self.sub(high, low)));
                self.mul(t, self.mul(t, self.sub(3.0, self.mul(t, 2.0))))
            }
            (I::Step, &[edge, x]) => {
                self.select(self.compare(Compare::Lt, x, edge), Expr::int(ty, 0), Expr::int(ty, 1))
            }
            (I::Cross, &[a, b]) => self.cross(a, b)?,
            (I::Determinant, &[matrix]) => self.determinant(matrix)?,
            (I::Distance, &[a, b]) => self.length(self.sub(a, b))?,
            (I::Dot, &[a, b]) => self.dot(a, b)?,
            (I::Dst, &[a, b]) => {
                let product = self.mul(self.index(a, 1), self.index(b, 1));
                self.vector((1, product, self.index(a, 2), self.index(b, 3)))
            }
            (I::FaceForward, &[normal, incident, reference]) => self.select(
                self.compare(Compare::Lt, self.dot(incident, reference)?, 0.0),
                normal,
                self.neg(normal),
            ),
            (I::Inverse, &[matrix]) => self.inverse(matrix)?,
            (I::Length, &[vector]) => self.length(vector)?,
            (I::Mul, &[a, b]) => self.product(a, b)?,
            (I::Normalize, &[vector]) => {
                self.mul(vector, call(I::Rsqrt, self.dot(vector, vector)?))
            }
            (I::Reflect, &[incident, normal]) => {
                self.sub(incident, self.mul(self.mul(2.0, self.dot(incident, normal)?), normal))
            }
            (I::Refract, &[incident, normal, eta]) => self.refract(incident, normal, eta)?,
            (I::Transpose, &[matrix]) => self.transpose(matrix)?,
            _ => {
                return Err(Error::invalid(format!(
                    "it does not take {} arguments",
                    arguments.len()
                )));
            }
        })
    }

    /// The components of a value, if all are constant floats.
    pub(crate) fn float_values(&self, value: Expr) -> Option<Vec<f64>> {
        self.attempt("float_values", || {
            if let Form::Place(_) = value.0 {
                return Ok(None);
            }
            let scalars = match self.stored(value, None)? {
                Stored { parts: Parts::Native(_), .. } => return Ok(None),
                stored => self.split(stored)?.scalars,
            };
            Ok(self.emit(|f| {
                let constant = |&scalar| {
                    f.operand(scalar, None).ok().and_then(|it| f.module.ir.float(it.value))
                };
                scalars.iter().map(constant).collect()
            }))
        })?
    }

    /// A scalar takes the shape of another operand.
    fn splat_like(&self, value: Expr, other: Expr) -> Result<Expr> {
        Ok(match self.ty(value)? {
            DataType::Scalar(_) => self.splat(self.ty(other)?, value),
            _ => value,
        })
    }

    fn fold_truths(&self, op: Binary, value: Expr) -> Result<Expr> {
        let truths = self.stored(self.convert(value, ScalarType::Bool), None)?;
        if let Parts::Native(_) = truths.parts {
            let op = if op == Binary::And { Op::VectorReduceAnd } else { Op::VectorReduceOr };
            return Ok(self.op(op, [self.keep(truths)]));
        }
        self.fold_components(op, self.keep(truths))
    }

    fn fold_components(&self, op: Binary, value: Expr) -> Result<Expr> {
        let data = self.data(value, None)?;
        let ty = shape::scalar_of(&data.ty)?;
        let components = data.scalars.iter().copied();
        let folded = self.emit(|f| components.reduce(|so_far, next| f.binary(op, so_far, next)));
        Ok(folded.map_or(Expr::NONE, |all| self.define_scalar(ty, all)))
    }

    fn add_word_pairs(&self, a: Expr, b: Expr) -> Result<Expr> {
        let pairs = match self.ty(a)? {
            DataType::Vector(ScalarType::U32, 2) => &["xy"][..],
            DataType::Vector(ScalarType::U32, 4) => &["xy", "zw"],
            other => return Err(expected("a `uint2` or a `uint4`", &other)),
        };
        let sums = self.add(a, b);
        let with_carry = |pair: &&str| {
            let sum = self.swizzle(sums, pair);
            let [low_sum, low_a] = [sum, self.swizzle(a, pair)].map(|words| self.index(words, 0));
            let carry = self.convert(self.compare(Compare::Lt, low_sum, low_a), ScalarType::U32);
            self.vector((low_sum, self.add(self.index(sum, 1), carry)))
        };
        Ok(self.vector(Vec::from_iter(pairs.iter().map(with_carry))))
    }

    fn atan2(&self, y: Expr, x: Expr) -> Expr {
        let angle = self.map(Op::Atan, [self.div(y, x)]);
        let is_below = self.compare(Compare::Lt, y, 0.0);
        let opposite = self.select(is_below, self.sub(angle, PI), self.add(angle, PI));
        let angle = self.select(self.compare(Compare::Lt, x, 0.0), opposite, angle);
        let right_angle = self.splat(self.type_of(angle), FRAC_PI_2);
        let vertical = self.select(is_below, -FRAC_PI_2, right_angle);
        self.select(self.compare(Compare::Eq, x, 0.0), vertical, angle)
    }

    /// The operations count from the highest bit, and HLSL from the lowest.
    fn highest_bit(&self, value: Expr, ty: ScalarType) -> Expr {
        let op = if ty.is_signed() { Op::FirstbitSHi } else { Op::FirstbitHi };
        let from_top = self.convert(self.map(op, [value]), bit_position_type(ty));
        let is_none = self.compare(Compare::Eq, from_top, -1);
        self.select(is_none, -1, self.sub(shape::bits(ty) - 1, from_top))
    }

    /// The operations take 16-bit floats only from shader model 6.9, and doubles never.
    fn classify(&self, op: Op, value: Expr, ty: ScalarType) -> Expr {
        let (smallest_normal, infinity) = match ty {
            ScalarType::F16 if !self.has_model(9) => (0x0400, 0x7C00),
            ScalarType::F64 => (0x0010 << 48, 0x7FF0 << 48),
            ScalarType::MinF16 => return self.map(op, [self.convert(value, ScalarType::F32)]),
            _ => return self.map(op, [value]),
        };
        let word = shape::unsigned(ty);
        let without_sign = Expr::int(word, i64::MAX >> (64 - shape::bits(ty)));
        let magnitude = self.binary(Binary::And, self.bitcast(value, word), without_sign);
        let is = |op, bound| self.compare(op, magnitude, Expr::int(word, bound));
        match op {
            Op::IsNaN => is(Compare::Gt, infinity),
            Op::IsInf => is(Compare::Eq, infinity),
            Op::IsFinite => is(Compare::Lt, infinity),
            _ => self.binary(
                Binary::And,
                is(Compare::Ge, smallest_normal),
                is(Compare::Lt, infinity),
            ),
        }
    }

    fn frexp(&self, value: Expr) -> Result<Expr> {
        const FRACTION_BITS: i32 = 23;
        /// The biased exponent of numbers from a half to one.
        const HALF: i32 = 126;
        let (bits, is_zero) =
            (self.bitcast(value, ScalarType::I32), self.compare(Compare::Eq, value, 0.0));
        let biased = self.binary(Binary::And, self.binary(Binary::Shr, bits, FRACTION_BITS), 0xFF);
        let exponent = self.convert(self.sub(biased, HALF), ScalarType::F32);
        let fraction = self.binary(Binary::And, bits, (1 << FRACTION_BITS) - 1);
        let fraction =
            self.bitcast(self.binary(Binary::Or, fraction, HALF << FRACTION_BITS), ScalarType::F32);
        let [fraction, exponent] = [fraction, exponent].map(|part| self.select(is_zero, 0.0, part));
        self.pair("Frexp", [("fraction", fraction), ("exponent", exponent)])
    }

    /// Each component compares with the four bytes that start one byte further into the source.
    fn msad4(&self, reference: Expr, source: Expr, sums: Expr) -> Expr {
        let (low, high) = (self.index(source, 0), self.index(source, 1));
        let windows = [8, 16, 24].map(|shift| {
            self.op(Op::Bfi, (shift, 32 - shift, high, self.binary(Binary::UShr, low, shift)))
        });
        self.map(Op::Msad, [reference, self.vector((low, self.vector(windows))), sums])
    }

    fn pair(&self, name: &str, members: [(&str, Expr); 2]) -> Result<Expr> {
        let ty =
            DataType::structure(name, members.map(|(name, value)| (name, self.type_of(value))))?;
        Ok(self.construct(ty, members.map(|(_, value)| value)))
    }
}

fn bit_position_type(of: ScalarType) -> ScalarType {
    if of.is_signed() { ScalarType::I32 } else { ScalarType::U32 }
}
