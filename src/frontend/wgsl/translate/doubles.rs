//! Functions of `f64`. DXIL has only arithmetic, comparisons, minimum and maximum for it.
//!
//! Rounding is exact, and roots have nearly full precision. Transcendental functions are computed
//! in `f32`, as in HLSL: no source language promises more for them.

use naga::MathFunction;

use super::Translator;
use crate::builder::high::{Expr, Intrinsic};
use crate::builder::{Binary, Compare};
use crate::frontend::wgsl::failure::Result;
use crate::info::ScalarType::{F32, F64, I64};

const FRACTION_BITS: i64 = 52;
const BIAS: i64 = 1023;
/// The power of two that makes any subnormal number normal.
const SUBNORMAL_SCALE: i64 = 54;

fn double(number: f64) -> Expr {
    Expr::float(F64, number)
}

fn long(number: i64) -> Expr {
    Expr::int(I64, number)
}

/// A number as `fraction * 2^exponent`, with the fraction's magnitude in [0.5, 1).
struct Parts {
    fraction: Expr,
    exponent: Expr,
}

impl Translator<'_> {
    /// `None` for a function that needs nothing special.
    pub(super) fn double_math(
        &self,
        function: MathFunction,
        arguments: &[Expr],
    ) -> Result<Option<Expr>> {
        use MathFunction as Math;
        let f = &self.f;
        let dot = |a: Expr, b: Expr| f.intrinsic(Intrinsic::Dot, [a, b]);
        let length = |vector: Expr| self.double_sqrt(dot(vector, vector));
        Ok(Some(match (function, arguments) {
            (Math::Fma, _) => f.intrinsic(Intrinsic::Fma, arguments),
            (Math::Trunc, &[x]) => self.double_trunc(x),
            (Math::Floor, &[x]) => self.double_floor(x),
            (Math::Ceil, &[x]) => f.neg(self.double_floor(f.neg(x))),
            (Math::Fract, &[x]) => f.sub(x, self.double_floor(x)),
            (Math::Round, &[x]) => self.double_round(x),
            (Math::Modf, &[x]) => {
                let whole = self.double_trunc(x);
                self.pair([f.sub(x, whole), whole])?
            }
            (Math::Frexp, &[x]) => {
                let Parts { fraction, exponent } = self.double_parts(x);
                self.pair([fraction, exponent])?
            }
            (Math::Ldexp, &[x, exponent]) => self.double_scaled(x, f.convert(exponent, I64)),
            (Math::Sqrt, &[x]) => self.double_sqrt(x),
            (Math::InverseSqrt, &[x]) => f.div(double(1.0), self.double_sqrt(x)),
            (Math::Length, &[vector]) => length(vector),
            (Math::Distance, &[a, b]) => length(f.sub(a, b)),
            (Math::Normalize, &[vector]) => f.div(vector, length(vector)),
            (Math::Refract, &[incident, normal, ratio]) => {
                let cosine = dot(normal, incident);
                let sine_squared = f.sub(double(1.0), f.mul(cosine, cosine));
                let k = f.sub(double(1.0), f.mul(f.mul(ratio, ratio), sine_squared));
                let along_normal = f.add(f.mul(ratio, cosine), self.double_sqrt(k));
                let refracted = f.sub(f.mul(ratio, incident), f.mul(along_normal, normal));
                f.select(f.compare(Compare::Lt, k, double(0.0)), double(0.0), refracted)
            }
            (
                Math::Sin
                | Math::Cos
                | Math::Tan
                | Math::Asin
                | Math::Acos
                | Math::Atan
                | Math::Atan2
                | Math::Sinh
                | Math::Cosh
                | Math::Tanh
                | Math::Asinh
                | Math::Acosh
                | Math::Atanh
                | Math::Exp
                | Math::Exp2
                | Math::Log
                | Math::Log2
                | Math::Pow,
                _,
            ) => {
                let singles = Vec::from_iter(arguments.iter().map(|&x| f.convert(x, F32)));
                f.convert(self.math(function, &singles, F32)?, F64)
            }
            _ => return Ok(None),
        }))
    }

    fn biased_exponent(&self, bits: Expr) -> Expr {
        let f = &self.f;
        f.binary(Binary::And, f.binary(Binary::Shr, bits, long(FRACTION_BITS)), long(0x7FF))
    }

    /// Clears the bits that are worth less than 1.
    fn double_trunc(&self, x: Expr) -> Expr {
        let (f, bits) = (&self.f, self.f.bitcast(x, I64));
        let exponent = f.sub(self.biased_exponent(bits), long(BIAS));
        let whole_bits = f.intrinsic(Intrinsic::Min, [exponent, long(FRACTION_BITS)]);
        let mask = f.binary(Binary::Shr, long(-1 << FRACTION_BITS), whole_bits);
        let mask = f.select(f.compare(Compare::Lt, exponent, long(0)), long(i64::MIN), mask);
        f.bitcast(f.binary(Binary::And, bits, mask), F64)
    }

    fn double_floor(&self, x: Expr) -> Expr {
        let (f, whole) = (&self.f, self.double_trunc(x));
        f.select(f.compare(Compare::Gt, whole, x), f.sub(whole, double(1.0)), whole)
    }

    /// A tie goes to the even neighbour.
    fn double_round(&self, x: Expr) -> Expr {
        let (f, below) = (&self.f, self.double_floor(x));
        let (rest, half) = (f.sub(x, below), f.mul(below, double(0.5)));
        let is_odd = f.compare(Compare::Ne, self.double_trunc(half), half);
        let is_odd_tie = f.binary(Binary::And, f.compare(Compare::Eq, rest, double(0.5)), is_odd);
        let goes_up = f.binary(Binary::Or, f.compare(Compare::Gt, rest, double(0.5)), is_odd_tie);
        f.select(goes_up, f.add(below, double(1.0)), below)
    }

    /// Zero gives two zeros.
    fn double_parts(&self, x: Expr) -> Parts {
        let f = &self.f;
        let is_subnormal = f.compare(Compare::Eq, self.biased_exponent(f.bitcast(x, I64)), long(0));
        let scale = f.select(is_subnormal, long(SUBNORMAL_SCALE), long(0));
        let bits = f.bitcast(f.mul(x, self.power_of_two(scale)), I64);
        let exponent = f.sub(self.biased_exponent(bits), long(BIAS - 1));
        let fraction = f.sub(bits, f.binary(Binary::Shl, exponent, long(FRACTION_BITS)));
        let is_zero = f.compare(Compare::Eq, x, double(0.0));
        Parts {
            fraction: f.select(is_zero, x, f.bitcast(fraction, F64)),
            exponent: f.select(is_zero, long(0), f.sub(exponent, scale)),
        }
    }

    fn power_of_two(&self, exponent: Expr) -> Expr {
        let f = &self.f;
        f.bitcast(f.binary(Binary::Shl, f.add(exponent, long(BIAS)), long(FRACTION_BITS)), F64)
    }

    /// In two steps, since the power of two alone may be out of range.
    fn double_scaled(&self, x: Expr, exponent: Expr) -> Expr {
        let f = &self.f;
        let exponent =
            f.intrinsic(Intrinsic::Clamp, [exponent, long(2 - 2 * BIAS), long(2 * BIAS)]);
        let half = f.binary(Binary::Shr, exponent, long(1));
        f.mul(f.mul(x, self.power_of_two(half)), self.power_of_two(f.sub(exponent, half)))
    }

    /// Takes the root of the fraction in `f32`. Each of Newton's steps then doubles its precision.
    fn double_sqrt(&self, x: Expr) -> Expr {
        let (f, Parts { fraction, exponent }) = (&self.f, self.double_parts(x));
        let square = f.mul(fraction, self.power_of_two(f.binary(Binary::And, exponent, long(1))));
        let mut root = f.convert(f.intrinsic(Intrinsic::Sqrt, [f.convert(square, F32)]), F64);
        for _ in 0..2 {
            root = f.mul(f.add(root, f.div(square, root)), double(0.5));
        }
        let root = f.mul(root, self.power_of_two(f.binary(Binary::Shr, exponent, long(1))));
        f.select(f.compare(Compare::Eq, x, double(0.0)), x, root)
    }
}
