//! Built-in functions that count, move and pack bits.

use spirv::GlslStd450Op as Std;

use super::{float, scalar_of, uint, unsupported};
use crate::Result;
use crate::builder::high::{Body, Expr, Intrinsic};
use crate::builder::{Binary, Compare};
use crate::info::ScalarType::{self, F32, I32, U32};
use crate::info::ShaderModel;

/// The first shader model with dot products of packed bytes.
const PACKED_DOT: ShaderModel = ShaderModel::new(6, 4);

/// How a word is divided: into two or four fields, which are `I32` or `U32` once unpacked.
#[derive(Clone, Copy)]
pub(crate) struct Fields {
    count: u32,
    scalar: ScalarType,
}

pub(crate) const SIGNED_BYTES: Fields = Fields { count: 4, scalar: I32 };
pub(crate) const BYTES: Fields = Fields { count: 4, scalar: U32 };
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

/// How a normalised number that lies between two integers is rounded.
#[derive(Clone, Copy)]
pub(crate) enum Ties {
    ToEven,
    Up,
}

pub(crate) fn width(scalar: ScalarType) -> u32 {
    scalar.size() * 8
}

/// DXIL returns a count or a position in 32 bits, and -1 for none.
pub(crate) fn position(f: &Body<'_>, found: Expr, scalar: ScalarType) -> Expr {
    f.convert(f.convert(found, I32), scalar)
}

/// The functions that pack floats into a word, or unpack them.
pub(crate) fn packing(f: &Body<'_>, function: Std, value: Expr, ties: Ties) -> Result<Expr> {
    Ok(match function {
        Std::PackSnorm4x8 => pack_normalized(f, value, SIGNED_BYTES, ties),
        Std::PackUnorm4x8 => pack_normalized(f, value, BYTES, ties),
        Std::PackSnorm2x16 => pack_normalized(f, value, SIGNED_HALVES, ties),
        Std::PackUnorm2x16 => pack_normalized(f, value, HALVES, ties),
        Std::PackHalf2x16 => join(f, f.intrinsic(Intrinsic::F32ToF16, [value]), HALVES),
        Std::UnpackSnorm4x8 => unpack_normalized(f, value, SIGNED_BYTES),
        Std::UnpackUnorm4x8 => unpack_normalized(f, value, BYTES),
        Std::UnpackSnorm2x16 => unpack_normalized(f, value, SIGNED_HALVES),
        Std::UnpackUnorm2x16 => unpack_normalized(f, value, HALVES),
        Std::UnpackHalf2x16 => {
            let word = f.convert(value, U32);
            f.intrinsic(
                Intrinsic::F16ToF32,
                [f.vector([word, f.binary(Binary::Shr, word, uint(16))])],
            )
        }
        _ => return Err(unsupported(format_args!("the function {function:?}"))),
    })
}

/// A bit field's offset and count, cut so that it ends within a number, in that number's type.
fn bit_field(f: &Body<'_>, [offset, count]: [Expr; 2], scalar: ScalarType) -> [Expr; 2] {
    let bits = uint(width(scalar));
    let offset = f.intrinsic(Intrinsic::Min, [f.convert(offset, U32), bits]);
    let count = f.intrinsic(Intrinsic::Min, [f.convert(count, U32), f.sub(bits, offset)]);
    [offset, count].map(|number| f.convert(number, scalar))
}

/// Moves the field to the top, then back down with the type's own extension.
pub(crate) fn extract(f: &Body<'_>, value: Expr, field: [Expr; 2]) -> Expr {
    let scalar = scalar_of(f, value);
    let zero = Expr::int(scalar, 0);
    let [offset, count] = bit_field(f, field, scalar);
    let spare = f.sub(Expr::int(scalar, width(scalar).into()), count);
    let at_top = f.binary(Binary::Shl, value, f.sub(spare, offset));
    f.select(f.compare(Compare::Eq, count, zero), zero, f.binary(Binary::Shr, at_top, spare))
}

pub(crate) fn insert(f: &Body<'_>, value: Expr, new: Expr, field: [Expr; 2]) -> Expr {
    let scalar = scalar_of(f, value);
    let zero = Expr::int(scalar, 0);
    let [offset, count] = bit_field(f, field, scalar);
    let spare = f.sub(Expr::int(scalar, width(scalar).into()), count);
    let ones = f.binary(Binary::Shl, f.binary(Binary::UShr, f.not(zero), spare), offset);
    let mask = f.select(f.compare(Compare::Eq, count, zero), zero, ones);
    let changes = f.binary(Binary::Xor, value, f.binary(Binary::Shl, new, offset));
    f.binary(Binary::Xor, value, f.binary(Binary::And, changes, mask))
}

fn pack_normalized(f: &Body<'_>, vector: Expr, fields: Fields, ties: Ties) -> Expr {
    let clamped = match fields.scalar {
        I32 => f.intrinsic(Intrinsic::Clamp, [vector, float(-1.0), float(1.0)]),
        _ => f.intrinsic(Intrinsic::Saturate, [vector]),
    };
    let scaled = f.mul(clamped, float(fields.largest().into()));
    let rounded = match ties {
        Ties::ToEven => f.intrinsic(Intrinsic::Round, [scaled]),
        Ties::Up => f.intrinsic(Intrinsic::Floor, [f.add(scaled, float(0.5))]),
    };
    let integers = f.convert(rounded, fields.scalar);
    if fields.scalar == I32 { pack(f, integers, fields) } else { join(f, integers, fields) }
}

/// Packs the low bits of each component.
pub(crate) fn pack(f: &Body<'_>, vector: Expr, fields: Fields) -> Expr {
    let mask = uint((1 << fields.width()) - 1);
    join(f, f.binary(Binary::And, f.convert(vector, U32), mask), fields)
}

/// Packs unsigned components that fit their fields.
pub(crate) fn join(f: &Body<'_>, vector: Expr, fields: Fields) -> Expr {
    (1..fields.count).fold(f.index(vector, uint(0)), |word, at| {
        let field = f.binary(Binary::Shl, f.index(vector, uint(at)), uint(at * fields.width()));
        f.binary(Binary::Or, word, field)
    })
}

pub(crate) fn unpack(f: &Body<'_>, word: Expr, fields: Fields) -> Expr {
    let width = fields.width();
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

fn unpack_normalized(f: &Body<'_>, word: Expr, fields: Fields) -> Expr {
    let scaled = f.div(f.convert(unpack(f, word, fields), F32), float(fields.largest().into()));
    if fields.scalar == I32 { f.intrinsic(Intrinsic::Max, [scaled, float(-1.0)]) } else { scaled }
}

pub(crate) fn packed_dot(
    f: &Body<'_>,
    [left, right]: [Expr; 2],
    fields: Fields,
    model: ShaderModel,
) -> Expr {
    if model < PACKED_DOT {
        let vectors = [left, right].map(|word| unpack(f, word, fields));
        return f.intrinsic(Intrinsic::Dot, vectors);
    }
    let intrinsic = match fields.scalar {
        I32 => Intrinsic::Dot4AddI8Packed,
        _ => Intrinsic::Dot4AddU8Packed,
    };
    f.intrinsic(intrinsic, [left, right, Expr::int(fields.scalar, 0)])
}
