//! Floats that keep every bit in JSON, which has no number for an infinity or a NaN.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "a number, or a float's bits as a string such as \"0x7f800000\"")]
enum Written {
    Number(f64),
    Bits(String),
}

#[expect(clippy::cast_possible_truncation, reason = "rounding is the purpose")]
pub(super) fn rounded(wide: f64) -> f32 {
    wide as f32
}

pub(super) fn serialize<S: Serializer>(value: &f32, to: S) -> Result<S::Ok, S::Error> {
    if !value.is_finite() {
        return Written::Bits(format!("{:#010x}", value.to_bits())).serialize(to);
    }
    // Readers go through a double, and rounding twice can miss a float's shortest spelling.
    let short = value.to_string().parse().ok().filter(|&short| rounded(short) == *value);
    Written::Number(short.unwrap_or(f64::from(*value))).serialize(to)
}

pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<f32, D::Error> {
    match Written::deserialize(from)? {
        Written::Number(wide) if rounded(wide).is_finite() => Ok(rounded(wide)),
        Written::Number(wide) => {
            Err(D::Error::custom(format!("{wide:e} is too large for a float")))
        }
        Written::Bits(text) => {
            let bits = text.strip_prefix("0x").and_then(|hex| u32::from_str_radix(hex, 16).ok());
            bits.map(f32::from_bits).ok_or_else(|| {
                D::Error::custom(format!("{text:?} is not a float's bits, such as \"0x7f800000\""))
            })
        }
    }
}
