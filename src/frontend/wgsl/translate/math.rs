//! Built-in numeric functions. Most are those of `GLSL.std.450` under another name.

use naga::MathFunction as Math;
use spirv::GlslStd450Op as Std;

use super::Translator;
use crate::Result;
use crate::builder::Op;
use crate::builder::high::{Expr, Intrinsic};
use crate::frontend::vulkan::bits::{self, BYTES, SIGNED_BYTES, Ties};
use crate::frontend::vulkan::{math, pair, uint, unsupported};
use crate::info::ScalarType::{self, F16, I16, I32, U32};

impl Translator<'_> {
    /// `scalar` is the type of the first argument's components.
    pub(super) fn math(
        &self,
        function: Math,
        arguments: &[Expr],
        scalar: ScalarType,
    ) -> Result<Expr> {
        let f = &self.f;
        let intrinsic = |intrinsic| f.intrinsic(intrinsic, arguments);
        let at_most_width = |found| {
            let width = uint(bits::width(scalar));
            bits::position(f, f.intrinsic(Intrinsic::Min, [f.convert(found, U32), width]), scalar)
        };
        Ok(match (function, arguments) {
            (Math::Saturate, _) => intrinsic(Intrinsic::Saturate),
            (Math::Dot, _) => intrinsic(Intrinsic::Dot),
            (Math::Transpose, _) => intrinsic(Intrinsic::Transpose),
            (Math::QuantizeToF16, &[value]) => {
                f.intrinsic(Intrinsic::F16ToF32, [f.intrinsic(Intrinsic::F32ToF16, [value])])
            }
            (Math::Outer, &[column, row]) => math::outer_product(f, column, row),
            (Math::Frexp, _) => {
                let parts = math::call(f, Std::FrexpStruct, arguments)?;
                // naga's exponent is as wide as the value.
                let integer = match scalar {
                    F16 => I16,
                    ScalarType::F64 => ScalarType::I64,
                    _ => I32,
                };
                pair(f, [f.index(parts, uint(0)), f.convert(f.index(parts, uint(1)), integer)])?
            }
            (Math::CountOneBits, _) => bits::position(f, intrinsic(Intrinsic::CountBits), scalar),
            (Math::ReverseBits, _) => f.convert(intrinsic(Intrinsic::ReverseBits), scalar),
            (Math::CountTrailingZeros, _) => at_most_width(intrinsic(Intrinsic::FirstBitLow)),
            // This operation counts from the highest bit.
            (Math::CountLeadingZeros, _) => at_most_width(f.map(Op::FirstbitHi, arguments)),
            (Math::ExtractBits, &[value, offset, count]) => {
                bits::extract(f, value, [offset, count])
            }
            (Math::InsertBits, &[value, field, offset, count]) => {
                bits::insert(f, value, field, [offset, count])
            }
            (Math::Pack4xI8 | Math::Pack4xU8, &[vector]) => bits::pack(f, vector, BYTES),
            (Math::Pack4xI8Clamp, &[vector]) => {
                let [least, most] = [i8::MIN, i8::MAX].map(|bound| Expr::int(I32, bound.into()));
                bits::pack(f, f.intrinsic(Intrinsic::Clamp, [vector, least, most]), BYTES)
            }
            (Math::Pack4xU8Clamp, &[vector]) => {
                bits::join(f, f.intrinsic(Intrinsic::Min, [vector, uint(u8::MAX.into())]), BYTES)
            }
            (Math::Unpack4xI8, &[word]) => bits::unpack(f, word, SIGNED_BYTES),
            (Math::Unpack4xU8, &[word]) => bits::unpack(f, word, BYTES),
            (Math::Dot4I8Packed, &[left, right]) => {
                bits::packed_dot(f, [left, right], SIGNED_BYTES, self.cx.model)
            }
            (Math::Dot4U8Packed, &[left, right]) => {
                bits::packed_dot(f, [left, right], BYTES, self.cx.model)
            }
            _ => match (standard(function, scalar), arguments) {
                (
                    Some(
                        packing @ (Std::PackSnorm4x8
                        | Std::PackUnorm4x8
                        | Std::PackSnorm2x16
                        | Std::PackUnorm2x16),
                    ),
                    &[vector],
                ) => bits::packing(f, packing, vector, Ties::Up)?,
                (Some(standard), _) => math::call(f, standard, arguments)?,
                (None, _) => return Err(unsupported(format_args!("the function {function:?}"))),
            },
        })
    }
}

/// The function of `GLSL.std.450` that takes the same arguments and returns the same result.
fn standard(function: Math, scalar: ScalarType) -> Option<Std> {
    Some(match function {
        Math::Abs if scalar.is_float() => Std::FAbs,
        Math::Abs => Std::SAbs,
        Math::Sign => Std::FSign,
        Math::Min => Std::FMin,
        Math::Max => Std::FMax,
        Math::Clamp => Std::FClamp,
        Math::Modf => Std::ModfStruct,
        Math::Mix => Std::FMix,
        Math::Inverse => Std::MatrixInverse,
        Math::FirstTrailingBit => Std::FindILsb,
        Math::FirstLeadingBit => Std::FindSMsb,
        Math::Pack4x8snorm => Std::PackSnorm4x8,
        Math::Pack4x8unorm => Std::PackUnorm4x8,
        Math::Pack2x16snorm => Std::PackSnorm2x16,
        Math::Pack2x16unorm => Std::PackUnorm2x16,
        Math::Pack2x16float => Std::PackHalf2x16,
        Math::Unpack4x8snorm => Std::UnpackSnorm4x8,
        Math::Unpack4x8unorm => Std::UnpackUnorm4x8,
        Math::Unpack2x16snorm => Std::UnpackSnorm2x16,
        Math::Unpack2x16unorm => Std::UnpackUnorm2x16,
        Math::Unpack2x16float => Std::UnpackHalf2x16,
        Math::Cos => Std::Cos,
        Math::Cosh => Std::Cosh,
        Math::Sin => Std::Sin,
        Math::Sinh => Std::Sinh,
        Math::Tan => Std::Tan,
        Math::Tanh => Std::Tanh,
        Math::Acos => Std::Acos,
        Math::Asin => Std::Asin,
        Math::Atan => Std::Atan,
        Math::Atan2 => Std::Atan2,
        Math::Asinh => Std::Asinh,
        Math::Acosh => Std::Acosh,
        Math::Atanh => Std::Atanh,
        Math::Radians => Std::Radians,
        Math::Degrees => Std::Degrees,
        Math::Ceil => Std::Ceil,
        Math::Floor => Std::Floor,
        Math::Round => Std::Round,
        Math::Fract => Std::Fract,
        Math::Trunc => Std::Trunc,
        Math::Ldexp => Std::Ldexp,
        Math::Exp => Std::Exp,
        Math::Exp2 => Std::Exp2,
        Math::Log => Std::Log,
        Math::Log2 => Std::Log2,
        Math::Pow => Std::Pow,
        Math::Cross => Std::Cross,
        Math::Distance => Std::Distance,
        Math::Length => Std::Length,
        Math::Normalize => Std::Normalize,
        Math::FaceForward => Std::FaceForward,
        Math::Reflect => Std::Reflect,
        Math::Refract => Std::Refract,
        Math::Fma => Std::Fma,
        Math::Step => Std::Step,
        Math::SmoothStep => Std::SmoothStep,
        Math::Sqrt => Std::Sqrt,
        Math::InverseSqrt => Std::InverseSqrt,
        Math::Determinant => Std::Determinant,
        _ => return None,
    })
}
