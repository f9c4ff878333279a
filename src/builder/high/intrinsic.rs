//! The names of HLSL's intrinsic functions.

use crate::builder::Op;
use crate::info::ScalarType;

/// An intrinsic function, with HLSL's arguments and meaning unless it says otherwise.
///
/// Most take scalars, vectors or matrices of floats, and work on each component.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Intrinsic {
    /// `abs(x)`, of integers too.
    Abs,
    /// `acos(x)`
    Acos,
    /// `log(x + sqrt(x * x - 1))`
    Acosh,
    /// `AddUint64(a, b)` of `uint2`s or `uint4`s, in which each pair is a low and a high word.
    AddUint64,
    /// `all(x)`, of any type.
    All,
    /// `any(x)`, of any type.
    Any,
    /// `asin(x)`
    Asin,
    /// `log(x + sqrt(x * x + 1))`
    Asinh,
    /// `atan(x)`
    Atan,
    /// `atan2(y, x)`
    Atan2,
    /// `0.5 * log((1 + x) / (1 - x))`
    Atanh,
    /// `ceil(x)`
    Ceil,
    /// `clamp(x, low, high)`, of integers too.
    Clamp,
    /// `cos(x)`
    Cos,
    /// `cosh(x)`
    Cosh,
    /// `countbits(x)`, which returns `uint`s.
    CountBits,
    /// `cross(a, b)`
    Cross,
    /// `D3DCOLORtoUBYTE4(color)`
    D3dColorToUByte4,
    /// `ddx(x)`, which is coarse.
    Ddx,
    /// `ddx_coarse(x)`
    DdxCoarse,
    /// `ddx_fine(x)`
    DdxFine,
    /// `ddy(x)`, which is coarse.
    Ddy,
    /// `ddy_coarse(x)`
    DdyCoarse,
    /// `ddy_fine(x)`
    DdyFine,
    /// `degrees(x)`
    Degrees,
    /// `determinant(m)`
    Determinant,
    /// `distance(a, b)`
    Distance,
    /// `dot(a, b)`, of integers too.
    Dot,
    /// `dot2add(a, b, sum)`
    Dot2Add,
    /// `dot4add_i8packed(a, b, sum)`
    Dot4AddI8Packed,
    /// `dot4add_u8packed(a, b, sum)`
    Dot4AddU8Packed,
    /// `dst(a, b)`
    Dst,
    /// `exp(x)`
    Exp,
    /// `exp2(x)`
    Exp2,
    /// `f16tof32(x)`
    F16ToF32,
    /// `f32tof16(x)`
    F32ToF16,
    /// `faceforward(normal, incident, reference)`
    FaceForward,
    /// `firstbithigh(x)`: the highest bit that is set, or of a negative number clear, or else -1.
    FirstBitHigh,
    /// `firstbitlow(x)`: the lowest bit that is set, or else -1.
    FirstBitLow,
    /// `floor(x)`
    Floor,
    /// `fma(a, b, c)`, of doubles.
    Fma,
    /// `fmod(x, y)`
    Fmod,
    /// `frac(x)`
    Frac,
    /// `frexp(x)` of `float`s: a struct of `fraction` and `exponent`, which are both `float`s. As
    /// in DXC, the fraction has no sign.
    Frexp,
    /// `fwidth(x)`
    Fwidth,
    /// The inverse of a square matrix.
    Inverse,
    /// `isfinite(x)`
    IsFinite,
    /// `isinf(x)`
    IsInf,
    /// `isnan(x)`
    IsNan,
    /// `isnormal(x)`
    IsNormal,
    /// `ldexp(x, exponent)`, whose exponent may be an integer.
    Ldexp,
    /// `length(v)`
    Length,
    /// `lerp(a, b, t)`
    Lerp,
    /// `lit(n_dot_l, n_dot_h, exponent)`
    Lit,
    /// `log(x)`
    Log,
    /// `log10(x)`
    Log10,
    /// `log2(x)`
    Log2,
    /// `mad(a, b, c)`, of integers too.
    Mad,
    /// `max(a, b)`, of integers too.
    Max,
    /// `min(a, b)`, of integers too.
    Min,
    /// `modf(x)`: a struct of `fraction` and `whole`.
    Modf,
    /// `msad4(reference, source, sums)`
    Msad4,
    /// `mul(a, b)` of scalars, vectors and matrices, of integers too.
    Mul,
    /// `normalize(v)`
    Normalize,
    /// `pow(x, y)`
    Pow,
    /// `radians(x)`
    Radians,
    /// `rcp(x)`
    Rcp,
    /// `reflect(incident, normal)`
    Reflect,
    /// `refract(incident, normal, eta)`
    Refract,
    /// `reversebits(x)`
    ReverseBits,
    /// `round(x)`, with ties to even.
    Round,
    /// `rsqrt(x)`
    Rsqrt,
    /// `saturate(x)`
    Saturate,
    /// `sign(x)`, of integers too. It returns `int`s.
    Sign,
    /// `sin(x)`
    Sin,
    /// `sincos(x)`: a struct of `sine` and `cosine`.
    SinCos,
    /// `sinh(x)`
    Sinh,
    /// `smoothstep(low, high, x)`
    SmoothStep,
    /// `sqrt(x)`
    Sqrt,
    /// `step(edge, x)`
    Step,
    /// `tan(x)`
    Tan,
    /// `tanh(x)`
    Tanh,
    /// `transpose(m)`
    Transpose,
    /// `trunc(x)`
    Trunc,
}

impl Intrinsic {
    /// The one operation that it is, for each component.
    pub(super) fn operation(self, ty: ScalarType) -> Option<Op> {
        let by_type = |float, signed, unsigned| match ty {
            _ if ty.is_float() => float,
            _ if ty.is_signed() => signed,
            _ => unsigned,
        };
        Some(match self {
            Self::Abs if ty.is_float() => Op::FAbs,
            Self::Acos => Op::Acos,
            Self::Asin => Op::Asin,
            Self::Atan => Op::Atan,
            Self::Ceil => Op::Round_pi,
            Self::Cos => Op::Cos,
            Self::Cosh => Op::Hcos,
            Self::CountBits => Op::Countbits,
            Self::Ddx | Self::DdxCoarse => Op::DerivCoarseX,
            Self::DdxFine => Op::DerivFineX,
            Self::Ddy | Self::DdyCoarse => Op::DerivCoarseY,
            Self::DdyFine => Op::DerivFineY,
            Self::Exp2 => Op::Exp,
            Self::F16ToF32 => Op::LegacyF16ToF32,
            Self::F32ToF16 => Op::LegacyF32ToF16,
            Self::Floor => Op::Round_ni,
            Self::Fma => Op::Fma,
            Self::Frac => Op::Frc,
            Self::Log2 => Op::Log,
            Self::Mad => by_type(Op::FMad, Op::IMad, Op::UMad),
            Self::Max => by_type(Op::FMax, Op::IMax, Op::UMax),
            Self::Min => by_type(Op::FMin, Op::IMin, Op::UMin),
            Self::ReverseBits => Op::Bfrev,
            Self::Round => Op::Round_ne,
            Self::Rsqrt => Op::Rsqrt,
            Self::Saturate => Op::Saturate,
            Self::Sin => Op::Sin,
            Self::Sinh => Op::Hsin,
            Self::Sqrt => Op::Sqrt,
            Self::Tan => Op::Tan,
            Self::Tanh => Op::Htan,
            Self::Trunc => Op::Round_z,
            _ => return None,
        })
    }
}
