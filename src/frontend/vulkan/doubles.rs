//! Functions of `f64`. DXIL has only arithmetic, comparisons, minimum and maximum for it.
//!
//! Rounding is exact, and roots have nearly full precision. Transcendental functions are computed
//! in `f32`, as in HLSL: no source language promises more for them.

use spirv::GlslStd450Op as Std;

use super::{math, pair};
use crate::Result;
use crate::builder::high::{Body, Expr, Intrinsic};
use crate::builder::{Binary, Compare};
use crate::info::ScalarType::{F32, F64, I32, I64};

const FRACTION_BITS: i64 = 52;
const BIAS: i64 = 1023;
const INFINITY_BITS: i64 = 0x7FF << FRACTION_BITS;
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

/// `None` for a function that needs nothing special.
pub(super) fn call(f: &Body<'_>, function: Std, arguments: &[Expr]) -> Result<Option<Expr>> {
    let dot = |a: Expr, b: Expr| f.intrinsic(Intrinsic::Dot, [a, b]);
    let length = |vector: Expr| sqrt(f, dot(vector, vector));
    Ok(Some(match (function, arguments) {
        (Std::Fma, _) => f.intrinsic(Intrinsic::Fma, arguments),
        (Std::Trunc, &[x]) => trunc(f, x),
        (Std::Floor, &[x]) => floor(f, x),
        (Std::Ceil, &[x]) => f.neg(floor(f, f.neg(x))),
        (Std::Fract, &[x]) => f.sub(x, floor(f, x)),
        (Std::Round | Std::RoundEven, &[x]) => round(f, x),
        (Std::ModfStruct, &[x]) => {
            let whole = trunc(f, x);
            pair(f, [f.sub(x, whole), whole])?
        }
        (Std::FrexpStruct, &[x]) => {
            let Parts { fraction, exponent } = parts(f, x);
            pair(f, [fraction, f.convert(exponent, I32)])?
        }
        (Std::Ldexp, &[x, exponent]) => scaled(f, x, f.convert(exponent, I64)),
        (Std::Sqrt, &[x]) => sqrt(f, x),
        (Std::InverseSqrt, &[x]) => f.div(double(1.0), sqrt(f, x)),
        (Std::Length, &[vector]) => length(vector),
        (Std::Distance, &[a, b]) => length(f.sub(a, b)),
        (Std::Normalize, &[vector]) => f.div(vector, length(vector)),
        (Std::Refract, &[incident, normal, ratio]) => {
            let cosine = dot(normal, incident);
            let sine_squared = f.sub(double(1.0), f.mul(cosine, cosine));
            let k = f.sub(double(1.0), f.mul(f.mul(ratio, ratio), sine_squared));
            let along_normal = f.add(f.mul(ratio, cosine), sqrt(f, k));
            let refracted = f.sub(f.mul(ratio, incident), f.mul(along_normal, normal));
            f.select(f.compare(Compare::Lt, k, double(0.0)), double(0.0), refracted)
        }
        (
            Std::Sin
            | Std::Cos
            | Std::Tan
            | Std::Asin
            | Std::Acos
            | Std::Atan
            | Std::Atan2
            | Std::Sinh
            | Std::Cosh
            | Std::Tanh
            | Std::Asinh
            | Std::Acosh
            | Std::Atanh
            | Std::Exp
            | Std::Exp2
            | Std::Log
            | Std::Log2
            | Std::Pow,
            _,
        ) => {
            let singles = Vec::from_iter(arguments.iter().map(|&x| f.convert(x, F32)));
            f.convert(math::call(f, function, &singles)?, F64)
        }
        _ => return Ok(None),
    }))
}

fn biased_exponent(f: &Body<'_>, bits: Expr) -> Expr {
    f.binary(Binary::And, f.binary(Binary::Shr, bits, long(FRACTION_BITS)), long(0x7FF))
}

/// Clears the bits that are worth less than 1.
fn trunc(f: &Body<'_>, x: Expr) -> Expr {
    let bits = f.bitcast(x, I64);
    let exponent = f.sub(biased_exponent(f, bits), long(BIAS));
    let whole_bits = f.intrinsic(Intrinsic::Min, [exponent, long(FRACTION_BITS)]);
    let mask = f.binary(Binary::Shr, long(-1 << FRACTION_BITS), whole_bits);
    let mask = f.select(f.compare(Compare::Lt, exponent, long(0)), long(i64::MIN), mask);
    f.bitcast(f.binary(Binary::And, bits, mask), F64)
}

fn floor(f: &Body<'_>, x: Expr) -> Expr {
    let whole = trunc(f, x);
    f.select(f.compare(Compare::Gt, whole, x), f.sub(whole, double(1.0)), whole)
}

/// A tie goes to the even neighbour.
fn round(f: &Body<'_>, x: Expr) -> Expr {
    let below = floor(f, x);
    let (rest, half) = (f.sub(x, below), f.mul(below, double(0.5)));
    let is_odd = f.compare(Compare::Ne, trunc(f, half), half);
    let is_odd_tie = f.binary(Binary::And, f.compare(Compare::Eq, rest, double(0.5)), is_odd);
    let goes_up = f.binary(Binary::Or, f.compare(Compare::Gt, rest, double(0.5)), is_odd_tie);
    f.select(goes_up, f.add(below, double(1.0)), below)
}

/// For zero it returns two zeros.
fn parts(f: &Body<'_>, x: Expr) -> Parts {
    let is_subnormal = f.compare(Compare::Eq, biased_exponent(f, f.bitcast(x, I64)), long(0));
    let scale = f.select(is_subnormal, long(SUBNORMAL_SCALE), long(0));
    let bits = f.bitcast(f.mul(x, power_of_two(f, scale)), I64);
    let exponent = f.sub(biased_exponent(f, bits), long(BIAS - 1));
    let fraction = f.sub(bits, f.binary(Binary::Shl, exponent, long(FRACTION_BITS)));
    let is_zero = f.compare(Compare::Eq, x, double(0.0));
    Parts {
        fraction: f.select(is_zero, x, f.bitcast(fraction, F64)),
        exponent: f.select(is_zero, long(0), f.sub(exponent, scale)),
    }
}

fn power_of_two(f: &Body<'_>, exponent: Expr) -> Expr {
    f.bitcast(f.binary(Binary::Shl, f.add(exponent, long(BIAS)), long(FRACTION_BITS)), F64)
}

/// In two steps, since the power of two alone may be out of range.
fn scaled(f: &Body<'_>, x: Expr, exponent: Expr) -> Expr {
    let exponent = f.intrinsic(Intrinsic::Clamp, [exponent, long(2 - 2 * BIAS), long(2 * BIAS)]);
    let half = f.binary(Binary::Shr, exponent, long(1));
    f.mul(f.mul(x, power_of_two(f, half)), power_of_two(f, f.sub(exponent, half)))
}

/// Takes the root of the fraction in `f32`. Each of Newton's steps then doubles its precision.
fn sqrt(f: &Body<'_>, x: Expr) -> Expr {
    let Parts { fraction, exponent } = parts(f, x);
    let square = f.mul(fraction, power_of_two(f, f.binary(Binary::And, exponent, long(1))));
    let mut root = f.convert(f.intrinsic(Intrinsic::Sqrt, [f.convert(square, F32)]), F64);
    for _ in 0..2 {
        root = f.mul(f.add(root, f.div(square, root)), double(0.5));
    }
    let root = f.mul(root, power_of_two(f, f.binary(Binary::Shr, exponent, long(1))));
    let is_infinite = f.compare(Compare::Eq, f.bitcast(x, I64), long(INFINITY_BITS));
    let is_own_root = f.binary(Binary::Or, is_infinite, f.compare(Compare::Eq, x, double(0.0)));
    f.select(is_own_root, x, root)
}
