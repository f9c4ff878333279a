//! Floats that are narrowed to 16 bits in a stated way. DXIL leaves the rounding to the GPU.

use super::{scalar_of, uint, unsupported};
use crate::Result;
use crate::builder::high::{Body, Expr, Intrinsic};
use crate::builder::{Binary, Compare};
use crate::info::ScalarType::{self, F16, F32, F64, U32};
use spirv::FPRoundingMode as Rounding;

pub(super) const LARGEST: f32 = 65504.0;
const LEAST_NORMAL: f32 = 1.0 / 16384.0;
/// From here on, both ways of rounding pass `LARGEST`.
const TOO_LARGE: f32 = 65536.0;
/// The gap between the numbers from 1 to 2.
const EPSILON: f32 = 1.0 / 1024.0;

const SIGN: u32 = 1 << 31;
const EXPONENT: u32 = f32::INFINITY.to_bits();

/// A float's bits. They are compared as integers, since `fast` code may assume that it is finite.
struct Parts {
    sign: Expr,
    magnitude: Expr,
}

fn bits(number: f32) -> Expr {
    uint(number.to_bits())
}

impl Parts {
    fn of(f: &Body<'_>, value: Expr) -> Self {
        let [sign, magnitude] =
            [SIGN, !SIGN].map(|mask| f.binary(Binary::And, f.bitcast(value, U32), uint(mask)));
        Self { sign, magnitude }
    }

    /// Makes a finite magnitude that no `f16` holds into `overflow`.
    fn joined(self, f: &Body<'_>, overflow: f32) -> Expr {
        let is_large = f.compare(Compare::Ge, self.magnitude, bits(TOO_LARGE));
        let is_finite = f.compare(Compare::Lt, self.magnitude, bits(f32::INFINITY));
        let overflows = f.binary(Binary::And, is_large, is_finite);
        let magnitude = f.select(overflows, bits(overflow), self.magnitude);
        f.bitcast(f.binary(Binary::Or, self.sign, magnitude), F32)
    }
}

/// `OpQuantizeToF16`, which must flush subnormal numbers and overflow to infinity.
pub(super) fn quantize(f: &Body<'_>, value: Expr) -> Expr {
    let Parts { sign, magnitude } = Parts::of(f, rounded(f, value, Intrinsic::Round));
    let is_subnormal = f.compare(Compare::Lt, magnitude, bits(LEAST_NORMAL));
    Parts { sign, magnitude: f.select(is_subnormal, uint(0), magnitude) }.joined(f, f32::INFINITY)
}

/// `OpFConvert` with a rounding mode.
pub(crate) fn convert(f: &Body<'_>, value: Expr, to: ScalarType, mode: Rounding) -> Result<Expr> {
    let (rounding, overflow) = match (scalar_of(f, value), to, mode) {
        (F32, F16, Rounding::RTE) => (Intrinsic::Round, f32::INFINITY),
        (F32, F16, Rounding::RTZ) => (Intrinsic::Trunc, LARGEST),
        (F64, F32, Rounding::RTE) | (F16, ..) | (_, F64, _) => return Ok(f.convert(value, to)),
        (from, ..) => {
            return Err(unsupported(format_args!("rounding from {from} to {to} by {mode:?}")));
        }
    };
    Ok(f.convert(Parts::of(f, rounded(f, value, rounding)).joined(f, overflow), to))
}

/// Rounds an `f32` to a multiple of the gap between the `f16`s around it. That is a power of two,
/// so nothing else is rounded.
fn rounded(f: &Body<'_>, value: Expr, rounding: Intrinsic) -> Expr {
    let power = f.binary(Binary::And, f.bitcast(value, U32), uint(EXPONENT));
    let power = f.intrinsic(Intrinsic::Clamp, [power, bits(LEAST_NORMAL), bits(TOO_LARGE)]);
    let gap = f.sub(power, uint(1f32.to_bits() - EPSILON.to_bits()));
    let reciprocal = f.sub(uint(2 * 1f32.to_bits()), gap);
    let gaps = f.intrinsic(rounding, [f.mul(value, f.bitcast(reciprocal, F32))]);
    f.mul(gaps, f.bitcast(gap, F32))
}
