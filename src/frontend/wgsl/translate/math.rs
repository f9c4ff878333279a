//! Built-in numeric functions. Most are intrinsics of HLSL under another name.

use naga::MathFunction;

use super::{Translator, uint};
use crate::builder::Binary;
use crate::builder::high::{Expr, Intrinsic};
use crate::frontend::wgsl::failure::Result;
use crate::info::{DataType, MatrixOrder, ScalarType};

impl Translator<'_> {
    /// `scalar` is the type of the first argument's components.
    pub(super) fn math(
        &self,
        function: MathFunction,
        arguments: &[Expr],
        scalar: ScalarType,
    ) -> Result<Expr> {
        if scalar == ScalarType::F64
            && let Some(result) = self.double_math(function, arguments)?
        {
            return Ok(result);
        }
        let f = &self.f;
        Ok(match (function, arguments) {
            (MathFunction::Abs, &[value]) if scalar.is_unsigned() => value,
            (MathFunction::Sign, &[value]) => self.sign(value, scalar),

            (MathFunction::Ldexp, &[value, exponent]) => self.ldexp(value, exponent, scalar),
            (MathFunction::Frexp, &[value]) => self.frexp(value, scalar)?,
            (MathFunction::QuantizeToF16, _) => {
                f.intrinsic(Intrinsic::F16ToF32, [f.intrinsic(Intrinsic::F32ToF16, arguments)])
            }
            (MathFunction::Outer, &[column, row]) => {
                let length = |vector: Expr| f.type_of(vector).scalar_count();
                let columns = (0..length(row)).map(|at| f.mul(column, f.index(row, uint(at))));
                let ty =
                    DataType::matrix(scalar, length(row), length(column), MatrixOrder::RowMajor);
                f.construct(&ty, Vec::from_iter(columns))
            }
            _ => match intrinsic(function) {
                Some(intrinsic) => f.intrinsic(intrinsic, arguments),
                None => self.bit_function(function, arguments, scalar)?,
            },
        })
    }

    fn sign(&self, value: Expr, scalar: ScalarType) -> Expr {
        let f = &self.f;
        if scalar.is_signed() {
            return f
                .intrinsic(Intrinsic::Clamp, [value, Expr::int(scalar, -1), Expr::int(scalar, 1)]);
        }
        f.convert(f.intrinsic(Intrinsic::Sign, [value]), scalar)
    }

    /// The power of two alone may overflow an `f16` where the result does not.
    fn ldexp(&self, value: Expr, exponent: Expr, scalar: ScalarType) -> Expr {
        let f = &self.f;
        let wide = if scalar == ScalarType::F16 { ScalarType::F32 } else { scalar };
        // In two steps, since the power alone may be out of range where the result is not.
        let half = f.binary(Binary::Shr, exponent, 1);
        let scaled = |value, step| f.intrinsic(Intrinsic::Ldexp, [value, f.convert(step, wide)]);
        f.convert(
            [half, f.sub(exponent, half)].into_iter().fold(f.convert(value, wide), scaled),
            scalar,
        )
    }

    /// In WGSL the fraction has the value's sign, and the exponent is an integer.
    fn frexp(&self, value: Expr, scalar: ScalarType) -> Result<Expr> {
        let f = &self.f;
        let wide = if scalar == ScalarType::F16 { ScalarType::F32 } else { scalar };
        let value = f.convert(value, wide);
        let parts = f.intrinsic(Intrinsic::Frexp, [value]);
        let magnitude = f.intrinsic(Intrinsic::Abs, [f.index(parts, uint(0))]);
        let fraction = f.convert(f.mul(magnitude, self.sign(value, wide)), scalar);
        // naga's exponent is as wide as the value.
        let integer = if scalar == ScalarType::F16 { ScalarType::I16 } else { ScalarType::I32 };
        self.pair([fraction, f.convert(f.index(parts, uint(1)), integer)])
    }
}

/// The intrinsic that takes the same arguments and gives the same result.
fn intrinsic(function: MathFunction) -> Option<Intrinsic> {
    Some(match function {
        MathFunction::Abs => Intrinsic::Abs,
        MathFunction::Min => Intrinsic::Min,
        MathFunction::Max => Intrinsic::Max,
        MathFunction::Clamp => Intrinsic::Clamp,
        MathFunction::Saturate => Intrinsic::Saturate,
        MathFunction::Cos => Intrinsic::Cos,
        MathFunction::Cosh => Intrinsic::Cosh,
        MathFunction::Sin => Intrinsic::Sin,
        MathFunction::Sinh => Intrinsic::Sinh,
        MathFunction::Tan => Intrinsic::Tan,
        MathFunction::Tanh => Intrinsic::Tanh,
        MathFunction::Acos => Intrinsic::Acos,
        MathFunction::Asin => Intrinsic::Asin,
        MathFunction::Atan => Intrinsic::Atan,
        MathFunction::Atan2 => Intrinsic::Atan2,
        MathFunction::Asinh => Intrinsic::Asinh,
        MathFunction::Acosh => Intrinsic::Acosh,
        MathFunction::Atanh => Intrinsic::Atanh,
        MathFunction::Radians => Intrinsic::Radians,
        MathFunction::Degrees => Intrinsic::Degrees,
        MathFunction::Ceil => Intrinsic::Ceil,
        MathFunction::Floor => Intrinsic::Floor,
        MathFunction::Round => Intrinsic::Round,
        MathFunction::Fract => Intrinsic::Frac,
        MathFunction::Trunc => Intrinsic::Trunc,
        MathFunction::Modf => Intrinsic::Modf,
        MathFunction::Exp => Intrinsic::Exp,
        MathFunction::Exp2 => Intrinsic::Exp2,
        MathFunction::Log => Intrinsic::Log,
        MathFunction::Log2 => Intrinsic::Log2,
        MathFunction::Pow => Intrinsic::Pow,
        MathFunction::Dot => Intrinsic::Dot,
        MathFunction::Cross => Intrinsic::Cross,
        MathFunction::Distance => Intrinsic::Distance,
        MathFunction::Length => Intrinsic::Length,
        MathFunction::Normalize => Intrinsic::Normalize,
        MathFunction::FaceForward => Intrinsic::FaceForward,
        MathFunction::Reflect => Intrinsic::Reflect,
        MathFunction::Refract => Intrinsic::Refract,
        MathFunction::Fma => Intrinsic::Mad,
        MathFunction::Mix => Intrinsic::Lerp,
        MathFunction::Step => Intrinsic::Step,
        MathFunction::SmoothStep => Intrinsic::SmoothStep,
        MathFunction::Sqrt => Intrinsic::Sqrt,
        MathFunction::InverseSqrt => Intrinsic::Rsqrt,
        MathFunction::Inverse => Intrinsic::Inverse,
        MathFunction::Transpose => Intrinsic::Transpose,
        MathFunction::Determinant => Intrinsic::Determinant,
        _ => return None,
    })
}
