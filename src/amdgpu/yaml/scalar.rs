//! How LLVM types a scalar. This is not YAML's own schema: quotes play no part in it.

use crate::amdgpu::Value;
use crate::amdgpu::value::Quoted;
use crate::support::hex_float::HexFloat;
use crate::{Error, Result};

/// A scalar with no tag is the first of these that it can be: integer, boolean, float, string.
pub(in crate::amdgpu) fn untagged(text: &str) -> Value {
    non_string(text).unwrap_or_else(|| text.into())
}

pub(super) fn non_string(text: &str) -> Option<Value> {
    integer(text).or_else(|| boolean(text)).or_else(|| float(text))
}

pub(super) fn tagged(tag: &str, text: &str) -> Result<Value> {
    let value = match tag {
        "!" | "!!str" => Some(untagged(text)),
        "!str" => Some(text.into()),
        "!nil" => Some(Value::Nil),
        "!int" => integer(text),
        "!bool" => boolean(text),
        "!float" => float(text),
        _ => {
            let error = Error::unsupported(format!("unknown tag {}", Quoted(tag)));
            return Err(error.with_help("the tags are !str, !int, !bool, !float and !nil"));
        }
    };
    value.ok_or_else(|| Error::invalid(format!("{} is not a valid {tag}", Quoted(text))))
}

/// Decimal, `0x`, `0b`, and octal after `0o` or a leading zero.
pub(in crate::amdgpu) fn unsigned(text: &str) -> Option<u64> {
    let (radix, digits) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &text[2..]),
        [b'0', b'b' | b'B', ..] => (2, &text[2..]),
        [b'0', b'o', ..] => (8, &text[2..]),
        [b'0', ..] => (8, text),
        _ => (10, text),
    };
    u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))
}

fn integer(text: &str) -> Option<Value> {
    match text.strip_prefix('-') {
        Some(magnitude) => 0_i64.checked_sub_unsigned(unsigned(magnitude)?).map(Value::from),
        None => unsigned(text).map(Value::UInt),
    }
}

fn boolean(text: &str) -> Option<Value> {
    text.parse().ok().map(Value::Bool)
}

/// Whatever C's `strtod` reads to its end, which includes the empty string.
fn float(text: &str) -> Option<Value> {
    if text.is_empty() {
        return Some(Value::Float(0.0));
    }
    let text = text.trim_start_matches([' ', '\t', '\n', '\x0B', '\x0C', '\r']);
    if !text.starts_with(|c: char| c.is_ascii_digit() || "+-.iInN".contains(c)) {
        return None;
    }
    text.parse().ok().or_else(|| c_only_float(&text.to_ascii_lowercase())).map(Value::Float)
}

/// The forms that Rust does not read: `0x1.8p3` and `nan(7)`.
fn c_only_float(text: &str) -> Option<f64> {
    let sign = if text.starts_with('-') { -1.0 } else { 1.0 };
    let text = text.strip_prefix(['+', '-']).unwrap_or(text);
    if let Some(tag) = text.strip_prefix("nan(").and_then(|rest| rest.strip_suffix(')')) {
        let nan = f64::from_bits(f64::NAN.to_bits() | unsigned(tag).unwrap_or(0)).copysign(sign);
        return tag.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'_').then_some(nan);
    }
    Some(sign * HexFloat::parse(text.strip_prefix("0x")?)?.to_f64())
}
