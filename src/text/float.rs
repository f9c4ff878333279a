//! Floating-point literals.
//!
//! A `float` or a `double` is decimal if seven digits give it exactly, and otherwise the bits of
//! the *double* of that value, in hexadecimal. A `half` is `0xH` and its own bits.

use std::fmt::Write;

use crate::ir::Type;

/// The widths of the fields of an IEEE 754 format that is narrower than a double.
#[derive(Clone, Copy)]
struct Format {
    exponent_bits: u64,
    fraction_bits: u64,
}

const HALF: Format = Format { exponent_bits: 5, fraction_bits: 10 };
const SINGLE: Format = Format { exponent_bits: 8, fraction_bits: 23 };

const DOUBLE_FRACTION_BITS: u64 = 52;
const DOUBLE_FRACTION: u64 = (1 << DOUBLE_FRACTION_BITS) - 1;
const DOUBLE_BIAS: u64 = 1023;
const DOUBLE_NOT_FINITE: u64 = 0x7FF;

impl Format {
    fn not_finite(self) -> u64 {
        (1 << self.exponent_bits) - 1
    }

    /// What is added to an exponent field to give that of a double.
    fn rebias(self) -> u64 {
        DOUBLE_BIAS - (self.not_finite() >> 1)
    }

    /// The bits of the equal double. Unlike a cast, this leaves a signalling NaN as it is.
    fn widen(self, bits: u64) -> u64 {
        let sign = (bits >> (self.exponent_bits + self.fraction_bits) & 1) << 63;
        let exponent = bits >> self.fraction_bits & self.not_finite();
        let fraction = bits << (DOUBLE_FRACTION_BITS - self.fraction_bits) & DOUBLE_FRACTION;
        let (exponent, fraction) = match (exponent, fraction) {
            (0, 0) => (0, 0),
            (0, _) => {
                // A subnormal number: its highest bit becomes the implicit one.
                let shift = u64::from(fraction.leading_zeros()) - (63 - DOUBLE_FRACTION_BITS);
                (self.rebias() + 1 - shift, fraction << shift & DOUBLE_FRACTION)
            }
            _ if exponent == self.not_finite() => (DOUBLE_NOT_FINITE, fraction),
            _ => (exponent + self.rebias(), fraction),
        };
        sign | exponent << DOUBLE_FRACTION_BITS | fraction
    }

    /// The nearest value to a double, with ties to even.
    fn narrow(self, double: u64) -> u64 {
        let sign = double >> 63 << (self.exponent_bits + self.fraction_bits);
        let exponent = double >> DOUBLE_FRACTION_BITS & DOUBLE_NOT_FINITE;
        let dropped = DOUBLE_FRACTION_BITS - self.fraction_bits;
        let infinity = self.not_finite() << self.fraction_bits;
        if exponent == DOUBLE_NOT_FINITE {
            return sign | infinity | (double & DOUBLE_FRACTION) >> dropped;
        }
        let significand = double & DOUBLE_FRACTION | 1 << DOUBLE_FRACTION_BITS;
        let smallest_normal = self.rebias() + 1;
        let shift = (dropped + smallest_normal.saturating_sub(exponent)).min(63);
        let rounded = (significand + (1 << (shift - 1)) - 1 + (significand >> shift & 1)) >> shift;
        // The implicit bit, and any carry from rounding, add to the exponent.
        let bits = (exponent.saturating_sub(smallest_normal) << self.fraction_bits) + rounded;
        sign | bits.min(infinity)
    }
}

pub(super) fn print(out: &mut String, ty: Type, bits: u64) {
    let double = match ty {
        Type::Half => return out.push_str(&format!("0xH{:04X}", bits & 0xFFFF)),
        Type::Float => SINGLE.widen(bits),
        _ => bits,
    };
    let (value, start) = (f64::from_bits(double), out.len());
    _ = write!(out, "{value:.6e}");
    let exponent = out[start..].split_once('e').and_then(|(_, digits)| digits.parse::<i32>().ok());
    match exponent.filter(|_| out[start..].parse() == Ok(value)) {
        Some(exponent) => {
            // C's form, with a sign and at least two digits.
            out.truncate(out.rfind('e').unwrap_or(start));
            _ = write!(out, "e{exponent:+03}");
        }
        None => {
            out.truncate(start);
            _ = write!(out, "0x{double:X}");
        }
    }
}

/// Why a literal is not a value of its type.
pub(super) enum Misfit {
    NotAFloat,
    Inexact,
    TooLarge,
}

/// The bits of a literal of the floating-point type `ty`. A decimal one is rounded.
pub(super) fn parse(literal: &str, ty: Type) -> Result<u64, Misfit> {
    let format = match ty {
        Type::Half => Some(HALF),
        Type::Float => Some(SINGLE),
        _ => None,
    };
    let narrow = |double| format.map_or(double, |format| format.narrow(double));
    let widen = |bits| format.map_or(bits, |format| format.widen(bits));
    if let Some(digits) = literal.strip_prefix("0xH") {
        let bits = u16::from_str_radix(digits, 16).ok().filter(|_| ty == Type::Half);
        return bits.map(u64::from).ok_or(Misfit::NotAFloat);
    }
    if let Some(digits) = literal.strip_prefix("0x") {
        let double = u64::from_str_radix(digits, 16).map_err(|_| Misfit::NotAFloat)?;
        return Some(narrow(double)).filter(|&bits| widen(bits) == double).ok_or(Misfit::Inexact);
    }
    // Going through a double would round twice.
    let bits = match ty {
        Type::Float => literal.parse().map(|value: f32| value.to_bits().into()),
        _ => literal.parse().map(|value: f64| narrow(value.to_bits())),
    };
    let bits = bits.map_err(|_| Misfit::NotAFloat)?;
    Some(bits).filter(|&bits| f64::from_bits(widen(bits)).is_finite()).ok_or(Misfit::TooLarge)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn every_half_survives_widening() {
        assert!((0..=0xFFFF).all(|bits| HALF.narrow(HALF.widen(bits)) == bits));
    }

    proptest! {
        #![proptest_config(crate::info::arbitrary::seeded(2000))]

        #[test]
        fn conversions_agree_with_the_processor(single: f32, below in 0..1_u64 << 30) {
            let double = SINGLE.widen(single.to_bits().into());
            prop_assert_eq!(double, f64::from(single).to_bits());
            #[expect(clippy::cast_possible_truncation)]
            let nearest = f64::from_bits(double | below >> 1) as f32;
            prop_assert_eq!(SINGLE.narrow(double | below >> 1), u64::from(nearest.to_bits()));
        }
    }
}
