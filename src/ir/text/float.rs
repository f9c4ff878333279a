//! Floating-point literals.
//!
//! A `float` or a `double` is decimal if seven digits give it exactly, and otherwise the bits of
//! the *double* of that value, in hexadecimal. A `half` is `0xH` and its own bits.

use std::fmt::Write;

use crate::ir::{FloatFormat, Type};

const DIGITS: usize = 7;
const QUIET_FLOAT: u64 = 1 << 22;

pub(super) fn print(out: &mut String, ty: Type, bits: u64) {
    let double = match ty {
        Type::Half => return out.push_str(&format!("0xH{:04X}", bits & 0xFFFF)),
        Type::Float => FloatFormat::FLOAT.decode(bits).to_bits(),
        _ => bits,
    };
    let (value, start) = (f64::from_bits(double), out.len());
    // The shortest digits that give the value are its seven, less any zeros at their end.
    _ = write!(out, "{value:e}");
    let mantissa = out[start..].split('e').next().unwrap_or_default();
    let digits = mantissa.bytes().filter(u8::is_ascii_digit).count();
    if !value.is_finite() || digits > DIGITS {
        out.truncate(start);
        _ = write!(out, "0x{double:X}");
        return;
    }
    if value.is_subnormal() {
        // It has so little precision that other digits give it too.
        out.truncate(start);
        _ = write!(out, "{value:.0$e}", DIGITS - 1);
        return;
    }
    // C's form, whose exponent has a sign and at least two digits.
    let mantissa_end = start + mantissa.len();
    let exponent: i32 = out[mantissa_end + 1..].parse().unwrap_or_default();
    out.truncate(mantissa_end);
    out.extend((digits == 1).then_some('.'));
    out.extend(std::iter::repeat_n('0', DIGITS - digits));
    _ = write!(out, "e{exponent:+03}");
}

/// Why a literal is not a value of its type.
pub(super) enum Misfit {
    NotAFloat,
    Inexact,
    TooLarge,
}

/// The bits of a literal of the floating-point type `ty`. A decimal one is rounded.
pub(super) fn parse(literal: &str, ty: Type) -> Result<u64, Misfit> {
    let format = FloatFormat::of(ty).ok_or(Misfit::NotAFloat)?;
    if let Some(digits) = literal.strip_prefix("0xH") {
        let bits = u16::from_str_radix(digits, 16).ok().filter(|_| ty == Type::Half);
        return bits.map(u64::from).ok_or(Misfit::NotAFloat);
    }
    if let Some(digits) = literal.strip_prefix("0x") {
        let double = u64::from_str_radix(digits, 16).map_err(|_| Misfit::NotAFloat)?;
        // Encoding sets the quiet bit of a NaN, which a signalling one must not have.
        let nearest = format.encode(f64::from_bits(double));
        let mut candidates = [nearest, nearest & !QUIET_FLOAT].into_iter();
        return candidates
            .find(|&bits| format.decode(bits).to_bits() == double)
            .ok_or(Misfit::Inexact);
    }
    // Going through a double would round twice.
    let bits = match ty {
        Type::Float => literal.parse().map(|value: f32| value.to_bits().into()),
        _ => literal.parse().map(|value: f64| format.encode(value)),
    };
    let bits = bits.map_err(|_| Misfit::NotAFloat)?;
    Some(bits).filter(|&bits| format.decode(bits).is_finite()).ok_or(Misfit::TooLarge)
}
