//! Intrinsics of constants. They are computed directly and not by their expansions, so that
//! `pow(10, 2)` is exactly 100, and so that literals keep their 64 bits.

use std::f64::consts::PI;

use super::table::Lowering;
use crate::builder::high::Intrinsic;
use crate::frontend::hlsl::constant::Number;
use crate::frontend::hlsl::options::HlslVersion;
use crate::frontend::hlsl::types::Scalar;
use crate::ir::with_canonical_nan;

/// A call on scalars of type `from`, whose result has type `to`. `None` leaves it to the builder.
pub(super) fn call(
    lowering: Lowering,
    arguments: &[Number],
    from: Scalar,
    to: Scalar,
    version: HlslVersion,
) -> Option<Number> {
    match (lowering, arguments) {
        _ if from.bits() < 32 => None,
        (Lowering::Bits, &[Number::Float(value)]) if !to.is_float() && !value.is_nan() =>
        {
            #[allow(clippy::cast_possible_truncation, reason = "it is a `float` already")]
            Number::Integer((value as f32).to_bits().into()).converted(Scalar::U32, to)
        }
        (Lowering::Bits, &[bits @ Number::Integer(_)]) if !to.is_float() => {
            bits.converted(from, to)
        }
        (Lowering::Math(function), _) if from == to && from.is_float() => {
            let Number::Float(result) = math(function, arguments, version)? else { return None };
            Number::Float(with_dxcs_nan(function, result)).converted(Scalar::F64, to)
        }
        (Lowering::Math(function), _) if from == to && from != Scalar::U64 => {
            math(function, arguments, version)?.converted(Scalar::I64, to)
        }
        _ => None,
    }
}

/// DXC calls the host's C library for all but these three, and on x86 `sqrt(-1)` is the negative NaN.
pub(super) fn with_dxcs_nan(function: Intrinsic, result: f64) -> f64 {
    let is_operator = matches!(function, Intrinsic::Abs | Intrinsic::Lerp | Intrinsic::Mul);
    if result.is_nan() && !is_operator { -result } else { result }
}

/// A function of floats, or of signed integers, in 64 bits.
pub(crate) fn math(
    function: Intrinsic,
    arguments: &[Number],
    version: HlslVersion,
) -> Option<Number> {
    let float = |number: &Number| if let Number::Float(it) = *number { Some(it) } else { None };
    if let Some(arguments) = arguments.iter().map(float).collect::<Option<Vec<_>>>() {
        return floats(function, &arguments, version).map(Number::Float);
    }
    let arguments = arguments.iter().map(|it| it.integer()).collect::<Option<Vec<_>>>()?;
    integers(function, &arguments).map(Number::Integer)
}

fn integers(function: Intrinsic, arguments: &[i64]) -> Option<i64> {
    Some(match (function, arguments) {
        (Intrinsic::Abs, &[x]) => x.wrapping_abs(),
        (Intrinsic::Clamp, &[x, low, high]) => x.max(low).min(high),
        (Intrinsic::Mad, &[a, b, c]) => a.wrapping_mul(b).wrapping_add(c),
        (Intrinsic::Max, &[a, b]) => a.max(b),
        (Intrinsic::Min, &[a, b]) => a.min(b),
        (Intrinsic::Mul, &[a, b]) => a.wrapping_mul(b),
        _ => return None,
    })
}

/// `libm` returns the same bits on every machine, which the standard library does not promise.
pub(super) fn floats(function: Intrinsic, arguments: &[f64], version: HlslVersion) -> Option<f64> {
    use Intrinsic as I;
    // Unlike `clamp`, it turns NaN into 0.
    let saturate = |x: f64| if x > 0.0 { x.min(1.0) } else { 0.0 };
    Some(with_canonical_nan(match (function, arguments) {
        (I::Abs, &[x]) => x.abs(),
        (I::Acos, &[x]) => libm::acos(x),
        (I::Asin, &[x]) => libm::asin(x),
        (I::Atan, &[x]) => libm::atan(x),
        (I::Atan2, &[y, x]) => libm::atan2(y, x),
        (I::Ceil, &[x]) => x.ceil(),
        (I::Clamp, &[x, low, high]) => libm::fmin(libm::fmax(x, low), high),
        (I::Cos, &[x]) => libm::cos(x),
        (I::Cosh, &[x]) => libm::cosh(x),
        (I::Degrees, &[x]) => x * (180.0 / PI),
        (I::Exp, &[x]) => libm::exp(x),
        (I::Exp2, &[x]) => libm::exp2(x),
        (I::Floor, &[x]) => x.floor(),
        (I::Frac, &[x]) => x - x.floor(),
        (I::Lerp, &[a, b, t]) => a + t * (b - a),
        (I::Log, &[x]) => libm::log(x),
        (I::Log10, &[x]) => libm::log10(x),
        (I::Log2, &[x]) => libm::log2(x),
        (I::Max, &[a, b]) => libm::fmax(a, b),
        (I::Min, &[a, b]) => libm::fmin(a, b),
        (I::Mul, &[a, b]) => a * b,
        (I::Pow, &[x, y]) => libm::pow(x, y),
        (I::Radians, &[x]) => x * (PI / 180.0),
        (I::Rcp, &[x]) => x.recip(),
        (I::Round, &[x]) if version == HlslVersion::V2016 => x.round(),
        (I::Round, &[x]) => x.round_ties_even(),
        (I::Rsqrt, &[x]) => x.sqrt().recip(),
        (I::Saturate, &[x]) => saturate(x),
        (I::Sin, &[x]) => libm::sin(x),
        (I::Sinh, &[x]) => libm::sinh(x),
        (I::Sqrt, &[x]) => x.sqrt(),
        (I::Tan, &[x]) => libm::tan(x),
        (I::Tanh, &[x]) => libm::tanh(x),
        (I::Trunc, &[x]) => x.trunc(),
        _ => return None,
    }))
}
