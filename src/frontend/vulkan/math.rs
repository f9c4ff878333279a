//! The functions of `GLSL.std.450`, and the operators whose results DXIL leaves open.

use spirv::GlslStd450Op as Std;

use super::bits::{self, Ties};
use super::{doubles, halves, pair, scalar_of, uint, unsupported};
use crate::Result;
use crate::builder::high::{Body, Expr, Intrinsic};
use crate::builder::{Binary, Compare};
use crate::info::{DataType, MatrixOrder, ScalarType};

/// Calls a function whose arguments are all values. Integers follow the sign of their type, and a
/// function with two results returns them as a struct.
pub(crate) fn call(f: &Body<'_>, function: Std, arguments: &[Expr]) -> Result<Expr> {
    let scalar = arguments.first().map_or(ScalarType::Bool, |&first| scalar_of(f, first));
    if scalar == ScalarType::F64
        && let Some(result) = doubles::call(f, function, arguments)?
    {
        return Ok(result);
    }
    let position = |search| bits::position(f, f.intrinsic(search, arguments), scalar);
    Ok(match (function, arguments) {
        (Std::SAbs, &[value]) if scalar.is_unsigned() => value,
        (Std::FSign | Std::SSign, &[value]) => sign(f, value, scalar),
        (Std::Ldexp, &[value, exponent]) => ldexp(f, value, exponent, scalar),
        (Std::FrexpStruct, &[value]) => frexp(f, value, scalar)?,
        (Std::FindILsb, _) => position(Intrinsic::FirstBitLow),
        (Std::FindSMsb | Std::FindUMsb, _) => position(Intrinsic::FirstBitHigh),
        (Std::PackDouble2x32, &[words]) => f.bitcast(words, ScalarType::F64),
        (Std::UnpackDouble2x32, &[double]) => f.bitcast(double, ScalarType::U32),
        _ => match (intrinsic(function), arguments) {
            (Some(intrinsic), _) => f.intrinsic(intrinsic, arguments),
            (None, &[value]) => bits::packing(f, function, value, Ties::ToEven)?,
            _ => return Err(unsupported(format_args!("the function {function:?}"))),
        },
    })
}

fn sign(f: &Body<'_>, value: Expr, scalar: ScalarType) -> Expr {
    if scalar.is_signed() {
        return f.intrinsic(Intrinsic::Clamp, [value, Expr::int(scalar, -1), Expr::int(scalar, 1)]);
    }
    f.convert(f.intrinsic(Intrinsic::Sign, [value]), scalar)
}

/// In two steps and at least 32 bits, since the power alone may overflow where the result does not.
fn ldexp(f: &Body<'_>, value: Expr, exponent: Expr, scalar: ScalarType) -> Expr {
    let wide = if scalar == ScalarType::F16 { ScalarType::F32 } else { scalar };
    let half = f.binary(Binary::Shr, exponent, 1);
    let scaled = |value, step| f.intrinsic(Intrinsic::Ldexp, [value, f.convert(step, wide)]);
    let steps = [half, f.sub(exponent, half)];
    f.convert(steps.into_iter().fold(f.convert(value, wide), scaled), scalar)
}

/// Unlike in HLSL, the fraction has the value's sign, and the exponent is an `int`.
fn frexp(f: &Body<'_>, value: Expr, scalar: ScalarType) -> Result<Expr> {
    let wide = if scalar == ScalarType::F16 { ScalarType::F32 } else { scalar };
    let value = f.convert(value, wide);
    let parts = f.intrinsic(Intrinsic::Frexp, [value]);
    let magnitude = f.intrinsic(Intrinsic::Abs, [f.index(parts, uint(0))]);
    let fraction = f.convert(f.mul(magnitude, sign(f, value, wide)), scalar);
    pair(f, [fraction, f.convert(f.index(parts, uint(1)), ScalarType::I32)])
}

/// The intrinsic that takes the same arguments and returns the same result.
pub(crate) fn intrinsic(function: Std) -> Option<Intrinsic> {
    Some(match function {
        Std::FAbs | Std::SAbs => Intrinsic::Abs,
        Std::FMin | Std::SMin | Std::UMin | Std::NMin => Intrinsic::Min,
        Std::FMax | Std::SMax | Std::UMax | Std::NMax => Intrinsic::Max,
        Std::FClamp | Std::SClamp | Std::UClamp | Std::NClamp => Intrinsic::Clamp,
        Std::Cos => Intrinsic::Cos,
        Std::Cosh => Intrinsic::Cosh,
        Std::Sin => Intrinsic::Sin,
        Std::Sinh => Intrinsic::Sinh,
        Std::Tan => Intrinsic::Tan,
        Std::Tanh => Intrinsic::Tanh,
        Std::Acos => Intrinsic::Acos,
        Std::Asin => Intrinsic::Asin,
        Std::Atan => Intrinsic::Atan,
        Std::Atan2 => Intrinsic::Atan2,
        Std::Asinh => Intrinsic::Asinh,
        Std::Acosh => Intrinsic::Acosh,
        Std::Atanh => Intrinsic::Atanh,
        Std::Radians => Intrinsic::Radians,
        Std::Degrees => Intrinsic::Degrees,
        Std::Ceil => Intrinsic::Ceil,
        Std::Floor => Intrinsic::Floor,
        Std::Round | Std::RoundEven => Intrinsic::Round,
        Std::Fract => Intrinsic::Frac,
        Std::Trunc => Intrinsic::Trunc,
        Std::ModfStruct => Intrinsic::Modf,
        Std::Exp => Intrinsic::Exp,
        Std::Exp2 => Intrinsic::Exp2,
        Std::Log => Intrinsic::Log,
        Std::Log2 => Intrinsic::Log2,
        Std::Pow => Intrinsic::Pow,
        Std::Cross => Intrinsic::Cross,
        Std::Distance => Intrinsic::Distance,
        Std::Length => Intrinsic::Length,
        Std::Normalize => Intrinsic::Normalize,
        Std::FaceForward => Intrinsic::FaceForward,
        Std::Reflect => Intrinsic::Reflect,
        Std::Refract => Intrinsic::Refract,
        Std::Fma => Intrinsic::Mad,
        Std::FMix => Intrinsic::Lerp,
        Std::Step => Intrinsic::Step,
        Std::SmoothStep => Intrinsic::SmoothStep,
        Std::Sqrt => Intrinsic::Sqrt,
        Std::InverseSqrt => Intrinsic::Rsqrt,
        Std::MatrixInverse => Intrinsic::Inverse,
        Std::Determinant => Intrinsic::Determinant,
        _ => return None,
    })
}

/// The product of matrices and vectors. Matrices are held transposed, so the operands swap.
pub(crate) fn product(f: &Body<'_>, left: Expr, right: Expr) -> Expr {
    f.intrinsic(Intrinsic::Mul, [right, left])
}

pub(crate) fn outer_product(f: &Body<'_>, column: Expr, row: Expr) -> Expr {
    let [rows, columns] = [column, row].map(|vector| f.type_of(vector).scalar_count().min(4));
    let ty = DataType::matrix(scalar_of(f, column), columns, rows, MatrixOrder::RowMajor);
    f.construct(&ty, Vec::from_iter((0..columns).map(|at| f.mul(column, f.index(row, uint(at))))))
}

/// `x - y * rounding(x / y)`, where `rounding` is `Trunc` or `Floor`.
pub(crate) fn remainder(f: &Body<'_>, x: Expr, y: Expr, rounding: Std) -> Result<Expr> {
    Ok(f.sub(x, f.mul(y, call(f, rounding, &[f.div(x, y)])?)))
}

/// Replaces an integer divisor by 1 where it is 0, and where the quotient would overflow.
pub(crate) fn divisor(f: &Body<'_>, dividend: Expr, divisor: Expr) -> Expr {
    let scalar = scalar_of(f, dividend);
    let number = |number| Expr::int(scalar, number);
    if f.integer_value(divisor).is_some_and(|known| known > 0) {
        return divisor;
    }
    if scalar.is_unsigned() {
        return f.intrinsic(Intrinsic::Max, [divisor, number(1)]);
    }
    let is_least = f.compare(Compare::Eq, dividend, number(-1 << (bits::width(scalar) - 1)));
    let overflows = f.binary(Binary::And, is_least, f.compare(Compare::Eq, divisor, number(-1)));
    let is_undefined = f.binary(Binary::Or, overflows, f.compare(Compare::Eq, divisor, number(0)));
    f.select(is_undefined, number(1), divisor)
}

/// A float that is out of an integer's range becomes the nearest number that both types hold.
pub(crate) fn convert(f: &Body<'_>, mut value: Expr, to: ScalarType) -> Expr {
    let from = scalar_of(f, value);
    if from.is_float() && (to.is_signed() || to.is_unsigned()) {
        let [least, most] = common_range(from, to).map(|bound| Expr::float(from, bound));
        value = f.intrinsic(Intrinsic::Clamp, [value, least, most]);
    }
    f.convert(value, to)
}

/// The least and the greatest number that both types hold exactly.
fn common_range(float: ScalarType, integer: ScalarType) -> [f64; 2] {
    let (precision, largest) = match float {
        ScalarType::F16 => (11, halves::LARGEST.into()),
        ScalarType::F32 => (f32::MANTISSA_DIGITS, f64::MAX),
        _ => (f64::MANTISSA_DIGITS, f64::MAX),
    };
    let power = |exponent: u32| (1_u128 << exponent) as f64;
    let magnitude = bits::width(integer) - u32::from(integer.is_signed());
    let most = power(magnitude) - power(magnitude.saturating_sub(precision));
    let least = if integer.is_signed() { -power(magnitude) } else { 0.0 };
    [least.max(-largest), most.min(largest)]
}
