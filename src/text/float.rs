//! Floating-point literals.
//!
//! A `float` or a `double` is decimal if seven digits give it exactly, and otherwise the bits of
//! the *double* of that value, in hexadecimal. A `half` is `0xH` and its own bits.

use std::fmt::Write;

use crate::ir::{FloatFormat, Type};

const QUIET_FLOAT: u64 = 1 << 22;

pub(super) fn print(out: &mut String, ty: Type, bits: u64) {
    let double = match ty {
        Type::Half => return out.push_str(&format!("0xH{:04X}", bits & 0xFFFF)),
        Type::Float => FloatFormat::FLOAT.decode(bits).to_bits(),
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
