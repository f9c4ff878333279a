//! Built-in functions that count, move and pack bits.

use naga::MathFunction;

use super::operators::bits;
use super::{Translator, uint};
use crate::builder::high::{Expr, Intrinsic};
use crate::builder::{Binary, Compare, Op};
use crate::frontend::wgsl::failure::{Failure, Result};
use crate::info::ScalarType::{self, F32, I32, U32};
use crate::info::ShaderModel;

/// The first shader model with dot products of packed bytes.
const PACKED_DOT: ShaderModel = ShaderModel::new(6, 4);

/// How a word is divided: into two or four fields, which are `I32` or `U32` once unpacked.
#[derive(Clone, Copy)]
struct Fields {
    count: u32,
    scalar: ScalarType,
}

const SIGNED_BYTES: Fields = Fields { count: 4, scalar: I32 };
const BYTES: Fields = Fields { count: 4, scalar: U32 };
const SIGNED_HALVES: Fields = Fields { count: 2, scalar: I32 };
const HALVES: Fields = Fields { count: 2, scalar: U32 };

impl Fields {
    fn width(self) -> u32 {
        32 / self.count
    }

    fn largest(self) -> i32 {
        (1 << (self.width() - u32::from(self.scalar.is_signed()))) - 1
    }
}

impl Translator<'_> {
    pub(super) fn bit_function(
        &self,
        function: MathFunction,
        arguments: &[Expr],
        scalar: ScalarType,
    ) -> Result<Expr> {
        use MathFunction as Math;
        let f = &self.f;
        let width = uint(bits(scalar));
        // DXIL gives a count or a position in 32 bits, and -1 for none.
        let position = |found: Expr| f.convert(f.convert(found, I32), scalar);
        let at_most_width =
            |found| position(f.intrinsic(Intrinsic::Min, [f.convert(found, U32), width]));
        let unary = |intrinsic| f.intrinsic(intrinsic, arguments);
        Ok(match (function, arguments) {
            (Math::CountOneBits, _) => position(unary(Intrinsic::CountBits)),
            (Math::ReverseBits, _) => f.convert(unary(Intrinsic::ReverseBits), scalar),
            (Math::FirstTrailingBit, _) => position(unary(Intrinsic::FirstBitLow)),
            (Math::FirstLeadingBit, _) => position(unary(Intrinsic::FirstBitHigh)),
            (Math::CountTrailingZeros, _) => at_most_width(unary(Intrinsic::FirstBitLow)),
            // This operation counts from the highest bit.
            (Math::CountLeadingZeros, _) => at_most_width(f.map(Op::FirstbitHi, arguments)),
            (Math::ExtractBits, &[value, offset, count]) => {
                self.extract_bits(value, [offset, count], scalar)
            }
            (Math::InsertBits, &[value, field, offset, count]) => {
                self.insert_bits(value, field, [offset, count], scalar)
            }
            (Math::Pack4x8snorm, &[vector]) => self.pack_normalized(vector, SIGNED_BYTES),
            (Math::Pack4x8unorm, &[vector]) => self.pack_normalized(vector, BYTES),
            (Math::Pack2x16snorm, &[vector]) => self.pack_normalized(vector, SIGNED_HALVES),
            (Math::Pack2x16unorm, &[vector]) => self.pack_normalized(vector, HALVES),
            (Math::Pack2x16float, _) => self.join(unary(Intrinsic::F32ToF16), HALVES),
            (Math::Pack4xI8 | Math::Pack4xU8, &[vector]) => self.pack(vector, BYTES),
            (Math::Pack4xI8Clamp, &[vector]) => {
                let [least, most] = [i8::MIN, i8::MAX].map(|bound| Expr::int(I32, bound.into()));
                self.pack(f.intrinsic(Intrinsic::Clamp, [vector, least, most]), BYTES)
            }
            (Math::Pack4xU8Clamp, &[vector]) => {
                self.join(f.intrinsic(Intrinsic::Min, [vector, uint(u8::MAX.into())]), BYTES)
            }
            (Math::Unpack4x8snorm, &[word]) => self.unpack_normalized(word, SIGNED_BYTES),
            (Math::Unpack4x8unorm, &[word]) => self.unpack_normalized(word, BYTES),
            (Math::Unpack2x16snorm, &[word]) => self.unpack_normalized(word, SIGNED_HALVES),
            (Math::Unpack2x16unorm, &[word]) => self.unpack_normalized(word, HALVES),
            (Math::Unpack2x16float, &[word]) => {
                let halves = f.vector([word, f.binary(Binary::Shr, word, uint(16))]);
                f.intrinsic(Intrinsic::F16ToF32, [halves])
            }
            (Math::Unpack4xI8, &[word]) => self.unpack(word, SIGNED_BYTES),
            (Math::Unpack4xU8, &[word]) => self.unpack(word, BYTES),
            (Math::Dot4I8Packed, &[left, right]) => self.packed_dot([left, right], SIGNED_BYTES),
            (Math::Dot4U8Packed, &[left, right]) => self.packed_dot([left, right], BYTES),
            _ => return Err(Failure::unsupported(format_args!("the function {function:?}"))),
        })
    }

    /// A bit field's offset and count, cut so that it ends within a number, in that number's type.
    fn bit_field(&self, [offset, count]: [Expr; 2], scalar: ScalarType) -> [Expr; 2] {
        let (f, width) = (&self.f, uint(bits(scalar)));
        let offset = f.intrinsic(Intrinsic::Min, [offset, width]);
        let count = f.intrinsic(Intrinsic::Min, [count, f.sub(width, offset)]);
        [offset, count].map(|number| f.convert(number, scalar))
    }

    /// Moves the field to the top, then back down with the type's own extension.
    fn extract_bits(&self, value: Expr, field: [Expr; 2], scalar: ScalarType) -> Expr {
        let (f, zero) = (&self.f, Expr::int(scalar, 0));
        let [offset, count] = self.bit_field(field, scalar);
        let spare = f.sub(Expr::int(scalar, bits(scalar).into()), count);
        let at_top = f.binary(Binary::Shl, value, f.sub(spare, offset));
        f.select(f.compare(Compare::Eq, count, zero), zero, f.binary(Binary::Shr, at_top, spare))
    }

    fn insert_bits(&self, value: Expr, new: Expr, field: [Expr; 2], scalar: ScalarType) -> Expr {
        let (f, zero) = (&self.f, Expr::int(scalar, 0));
        let [offset, count] = self.bit_field(field, scalar);
        let spare = f.sub(Expr::int(scalar, bits(scalar).into()), count);
        let ones = f.binary(Binary::Shl, f.binary(Binary::UShr, f.not(zero), spare), offset);
        let mask = f.select(f.compare(Compare::Eq, count, zero), zero, ones);
        let changes = f.binary(Binary::Xor, value, f.binary(Binary::Shl, new, offset));
        f.binary(Binary::Xor, value, f.binary(Binary::And, changes, mask))
    }

    fn pack_normalized(&self, vector: Expr, fields: Fields) -> Expr {
        let f = &self.f;
        let clamped = match fields.scalar {
            I32 => f.intrinsic(Intrinsic::Clamp, [vector, float(-1.0), float(1.0)]),
            _ => f.intrinsic(Intrinsic::Saturate, [vector]),
        };
        let scaled =
            f.intrinsic(Intrinsic::Round, [f.mul(clamped, float(fields.largest().into()))]);
        let integers = f.convert(scaled, fields.scalar);
        if fields.scalar == I32 { self.pack(integers, fields) } else { self.join(integers, fields) }
    }

    /// Packs the low bits of each component.
    fn pack(&self, vector: Expr, fields: Fields) -> Expr {
        let mask = uint((1 << fields.width()) - 1);
        self.join(self.f.binary(Binary::And, self.f.convert(vector, U32), mask), fields)
    }

    /// Packs unsigned components that fit their fields.
    fn join(&self, vector: Expr, fields: Fields) -> Expr {
        let f = &self.f;
        (1..fields.count).fold(f.index(vector, uint(0)), |word, at| {
            let field = f.binary(Binary::Shl, f.index(vector, uint(at)), uint(at * fields.width()));
            f.binary(Binary::Or, word, field)
        })
    }

    fn unpack(&self, word: Expr, fields: Fields) -> Expr {
        let (f, width) = (&self.f, fields.width());
        let word = f.convert(word, fields.scalar);
        let number = |number: u32| Expr::int(fields.scalar, number.into());
        let field = |at: u32| match fields.scalar {
            I32 => {
                let at_top = f.binary(Binary::Shl, word, number(32 - width * (at + 1)));
                f.binary(Binary::Shr, at_top, number(32 - width))
            }
            _ => {
                let at_bottom = f.binary(Binary::Shr, word, number(width * at));
                f.binary(Binary::And, at_bottom, number((1 << width) - 1))
            }
        };
        f.vector(Vec::from_iter((0..fields.count).map(field)))
    }

    fn unpack_normalized(&self, word: Expr, fields: Fields) -> Expr {
        let f = &self.f;
        let scaled =
            f.div(f.convert(self.unpack(word, fields), F32), float(fields.largest().into()));
        if fields.scalar == I32 {
            f.intrinsic(Intrinsic::Max, [scaled, float(-1.0)])
        } else {
            scaled
        }
    }

    fn packed_dot(&self, [left, right]: [Expr; 2], fields: Fields) -> Expr {
        if self.cx.model < PACKED_DOT {
            let vectors = [left, right].map(|word| self.unpack(word, fields));
            return self.f.intrinsic(Intrinsic::Dot, vectors);
        }
        let intrinsic = match fields.scalar {
            I32 => Intrinsic::Dot4AddI8Packed,
            _ => Intrinsic::Dot4AddU8Packed,
        };
        self.f.intrinsic(intrinsic, [left, right, Expr::int(fields.scalar, 0)])
    }
}

pub(super) fn float(number: f64) -> Expr {
    Expr::float(F32, number)
}
