//! The functions that only compute.

use super::Extent::{Each, Matrix, Single, Vector};
use super::Length::{Fixed, L, M, N};
use super::Lowering::{Bits, Effect, Location, Math, Value};
use super::formal::*;
use super::{Row, row};
use crate::builder::Binary;
use crate::builder::high::{Intrinsic as I, PackMode};
use crate::frontend::hlsl::intrinsics::lower::math;
use crate::frontend::hlsl::types::Scalar::*;

const BOOLS: Formal = each(Bool);
const UINTS: Formal = each(U32);
const ALL_FLOATS: Formal = Scalars::AllFloats.shared(Each);
const SINGLES: Formal = Scalars::Singles.shared(Each);
const DOUBLES: Formal = Scalars::OnlyDouble.shared(Each);
const REAL: Formal = Scalars::Floats.shared(Single);
const REALS: Formal = Scalars::Floats.shared(Vector(M));
const REAL3: Formal = Scalars::Floats.shared(Vector(Fixed(3)));
const NUMBER: Formal = Scalars::Numbers.shared(Single);
const NUMBER4: Formal = numbers(Fixed(4));
const UINT_VECTOR: Formal = Scalars::Just(U32).own(Vector(M));

const fn numbers(length: Length) -> Formal {
    Scalars::Numbers.shared(Vector(length))
}

const fn matrix(rows: Length, columns: Length) -> Formal {
    Scalars::Numbers.shared(Matrix(rows, columns))
}

/// A function of one float, for each component.
const fn unary(name: &'static str, function: I) -> Row {
    row(name, &[FLOATS], FLOATS, Math(function))
}

#[rustfmt::skip]
pub(super) const FUNCTIONS: &[Row] = &[
    row("abs", &[NUMBERS], NUMBERS, Math(I::Abs)),
    unary("acos", I::Acos),
    row("AddUint64", &[UINT_VECTOR; 2], UINT_VECTOR, Value(math::add_uint64)),
    row("all", &[ANY], BOOL, Math(I::All)),
    row("and", &[BOOLS; 2], BOOLS, Value(|site| math::logical(site, Binary::And))),
    row("any", &[ANY], BOOL, Math(I::Any)),
    unary("asin", I::Asin),
    unary("atan", I::Atan),
    row("atan2", &[FLOATS; 2], FLOATS, Math(I::Atan2)),
    unary("ceil", I::Ceil),
    row("clamp", &[NUMBERS; 3], NUMBERS, Math(I::Clamp)),
    unary("cos", I::Cos),
    unary("cosh", I::Cosh),
    row("countbits", &[INTEGERS], UINTS, Math(I::CountBits)),
    row("cross", &[REAL3; 2], REAL3, Math(I::Cross)),
    unary("ddx", I::Ddx),
    unary("ddx_coarse", I::DdxCoarse),
    unary("ddx_fine", I::DdxFine),
    unary("ddy", I::Ddy),
    unary("ddy_coarse", I::DdyCoarse),
    unary("ddy_fine", I::DdyFine),
    unary("degrees", I::Degrees),
    row("determinant", &[Scalars::Floats.shared(Matrix(L, L))], REAL, Math(I::Determinant)),
    row("distance", &[REALS; 2], REAL, Math(I::Distance)),
    row("dot", &[numbers(M); 2], NUMBER, Math(I::Dot)),
    row("dot2add", &[vector(F16, 2), vector(F16, 2), FLOAT], FLOAT, Math(I::Dot2Add)),
    row("dot4add_i8packed", &[UINT, UINT, INT], INT, Math(I::Dot4AddI8Packed)),
    row("dot4add_u8packed", &[UINT; 3], UINT, Math(I::Dot4AddU8Packed)),
    row("dst", &[NUMBER4; 2], NUMBER4, Math(I::Dst)),
    unary("exp", I::Exp),
    unary("exp2", I::Exp2),
    row("faceforward", &[REALS; 3], REALS, Math(I::FaceForward)),
    row("firstbithigh", &[INTEGERS], UINTS, Math(I::FirstBitHigh)),
    row("firstbitlow", &[INTEGERS], UINTS, Math(I::FirstBitLow)),
    unary("floor", I::Floor),
    row("fma", &[DOUBLES; 3], DOUBLES, Math(I::Fma)),
    row("fmod", &[FLOATS; 2], FLOATS, Math(I::Fmod)),
    unary("frac", I::Frac),
    row("frexp", &[SINGLES, SINGLES.out()], SINGLES, Value(|site| math::split(site, I::Frexp))),
    unary("fwidth", I::Fwidth),
    row("isfinite", &[FLOATS], BOOLS, Math(I::IsFinite)),
    row("isinf", &[FLOATS], BOOLS, Math(I::IsInf)),
    row("isnan", &[FLOATS], BOOLS, Math(I::IsNan)),
    row("isnormal", &[FLOATS], BOOLS, Math(I::IsNormal)),
    row("ldexp", &[FLOATS; 2], FLOATS, Math(I::Ldexp)),
    row("length", &[REALS], REAL, Math(I::Length)),
    row("lerp", &[FLOATS; 3], FLOATS, Math(I::Lerp)),
    row("lit", &[REAL; 3], Scalars::Floats.shared(Vector(Fixed(4))), Math(I::Lit)),
    unary("log", I::Log),
    unary("log10", I::Log10),
    unary("log2", I::Log2),
    row("mad", &[NUMBERS; 3], NUMBERS, Math(I::Mad)),
    row("max", &[NUMBERS; 2], NUMBERS, Math(I::Max)),
    row("min", &[NUMBERS; 2], NUMBERS, Math(I::Min)),
    row("modf", &[FLOATS, FLOATS.out()], FLOATS, Value(|site| math::split(site, I::Modf))),
    row("msad4", &[UINT, vector(U32, 2), UINT4], UINT4, Math(I::Msad4)),
    row("mul", &[NUMBER, NUMBERS], NUMBERS, Math(I::Mul)),
    row("mul", &[NUMBERS, NUMBER], NUMBERS, Math(I::Mul)),
    row("mul", &[numbers(M); 2], NUMBER, Math(I::Mul)),
    row("mul", &[numbers(M), matrix(M, N)], numbers(N), Math(I::Mul)),
    row("mul", &[matrix(L, M), numbers(M)], numbers(L), Math(I::Mul)),
    row("mul", &[matrix(L, M), matrix(M, N)], matrix(L, N), Math(I::Mul)),
    row("normalize", &[REALS], REALS, Math(I::Normalize)),
    row("or", &[BOOLS; 2], BOOLS, Value(|site| math::logical(site, Binary::Or))),
    row("pow", &[FLOATS; 2], FLOATS, Math(I::Pow)),
    unary("radians", I::Radians),
    row("rcp", &[ALL_FLOATS], ALL_FLOATS, Math(I::Rcp)),
    row("reflect", &[REALS; 2], REALS, Math(I::Reflect)),
    row("refract", &[REALS, REALS, REAL], REALS, Math(I::Refract)),
    row("reversebits", &[INTEGERS], INTEGERS, Math(I::ReverseBits)),
    unary("round", I::Round),
    unary("rsqrt", I::Rsqrt),
    row("saturate", &[ALL_FLOATS], ALL_FLOATS, Math(I::Saturate)),
    row("select", &[BOOLS, ANY, ANY], ANY, Value(math::select)),
    row("select", &[BOOL, ANY_SAMPLER, ANY_SAMPLER], ANY_SAMPLER, Location(math::select_sampler)),
    row("sign", &[NUMBERS], each(I32), Math(I::Sign)),
    unary("sin", I::Sin),
    row("sincos", &[FLOATS, FLOATS.out(), FLOATS.out()], VOID, Effect(math::sine_and_cosine)),
    unary("sinh", I::Sinh),
    row("smoothstep", &[FLOATS; 3], FLOATS, Math(I::SmoothStep)),
    unary("sqrt", I::Sqrt),
    row("step", &[FLOATS; 2], FLOATS, Math(I::Step)),
    unary("tan", I::Tan),
    unary("tanh", I::Tanh),
    row("transpose", &[Scalars::Any.shared(Matrix(L, M))], Scalars::Any.shared(Matrix(M, L)),
        Math(I::Transpose)),
    unary("trunc", I::Trunc),
];

const BITS_16: Formal = Scalars::Only16Bits.own(Each);
const BITS_32: Formal = Scalars::Only32Bits.own(Each);
const FOUR_INTEGERS: Formal = Scalars::Integers16Or32.own(Vector(Fixed(4)));
const FOUR_SIGNED: Formal = Scalars::OnlySigned16Or32.own(Vector(Fixed(4)));

#[rustfmt::skip]
pub(super) const CONVERSIONS: &[Row] = &[
    row("asdouble", &[UINTS; 2], each(F64), Value(math::make_doubles)),
    row("asfloat", &[BITS_32], each(F32), Bits),
    row("asfloat16", &[BITS_16], each(F16), Bits),
    row("asint", &[BITS_32], each(I32), Bits),
    row("asint16", &[BITS_16], each(I16), Bits),
    row("asuint", &[BITS_32], UINTS, Bits),
    row("asuint", &[each(F64), UINTS.out(), UINTS.out()], VOID, Effect(math::split_doubles)),
    row("asuint16", &[BITS_16], each(U16), Bits),
    row("D3DCOLORtoUBYTE4", &[FLOAT4], vector(I32, 4), Math(I::D3dColorToUByte4)),
    row("f16tof32", &[UINTS], each(F32), Math(I::F16ToF32)),
    row("f32tof16", &[each(F32)], UINTS, Math(I::F32ToF16)),
    row("pack_clamp_s8", &[FOUR_SIGNED], single(PackedI8),
        Value(|site| math::pack(site, PackMode::ClampSigned))),
    row("pack_clamp_u8", &[FOUR_SIGNED], single(PackedU8),
        Value(|site| math::pack(site, PackMode::ClampUnsigned))),
    row("pack_s8", &[FOUR_INTEGERS], single(PackedI8),
        Value(|site| math::pack(site, PackMode::Truncate))),
    row("pack_u8", &[FOUR_INTEGERS], single(PackedU8),
        Value(|site| math::pack(site, PackMode::Truncate))),
    row("unpack_s8s16", &[single(PackedI8)], vector(I16, 4), Value(math::unpack)),
    row("unpack_s8s32", &[single(PackedI8)], vector(I32, 4), Value(math::unpack)),
    row("unpack_u8u16", &[single(PackedU8)], vector(U16, 4), Value(math::unpack)),
    row("unpack_u8u32", &[single(PackedU8)], UINT4, Value(math::unpack)),
];
