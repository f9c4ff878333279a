//! The bits of halves, floats and doubles. An `f64` holds any of them exactly.

use super::{ConstantKind, Module, Type, Value};

/// An IEEE 754 binary format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FloatFormat {
    exponent_bits: u64,
    fraction_bits: u64,
}

impl FloatFormat {
    pub(crate) const HALF: Self = Self { exponent_bits: 5, fraction_bits: 10 };
    pub(crate) const FLOAT: Self = Self { exponent_bits: 8, fraction_bits: 23 };
    pub(crate) const DOUBLE: Self = Self { exponent_bits: 11, fraction_bits: 52 };

    pub(crate) fn of(ty: Type) -> Option<Self> {
        match ty {
            Type::Half => Some(Self::HALF),
            Type::Float => Some(Self::FLOAT),
            Type::Double => Some(Self::DOUBLE),
            _ => None,
        }
    }

    fn infinity(self) -> u64 {
        ((1 << self.exponent_bits) - 1) << self.fraction_bits
    }

    /// The exponent field that a double has for this format's least normal number.
    fn least_normal_exponent(self) -> u64 {
        const DOUBLE_BIAS: u64 = 1023;
        DOUBLE_BIAS + 2 - (1 << (self.exponent_bits - 1))
    }

    pub(crate) fn least_normal(self) -> f64 {
        f64::from_bits(self.least_normal_exponent() << Self::DOUBLE.fraction_bits)
    }

    /// The bits of `value` in this format, rounded to nearest with ties to even.
    pub(crate) fn encode(self, value: f64) -> u64 {
        let (double, wide) = (value.to_bits(), Self::DOUBLE.fraction_bits);
        if self == Self::DOUBLE {
            return double;
        }
        let sign = double >> 63 << (self.exponent_bits + self.fraction_bits);
        let (exponent, fraction) = (double << 1 >> (wide + 1), double & ((1 << wide) - 1));
        if value.is_nan() {
            let quiet = 1 << (self.fraction_bits - 1);
            return sign | self.infinity() | quiet | fraction >> (wide - self.fraction_bits);
        }
        let least_normal = self.least_normal_exponent();
        let dropped = (wide - self.fraction_bits + least_normal.saturating_sub(exponent)).min(63);
        let significand = fraction | 1 << wide;
        let rounded =
            (significand + (1 << (dropped - 1)) - 1 + (significand >> dropped & 1)) >> dropped;
        // The leading bit, and any carry out of the fraction, add to the exponent.
        let magnitude = (exponent.saturating_sub(least_normal) << self.fraction_bits) + rounded;
        sign | magnitude.min(self.infinity())
    }

    /// A NaN keeps its payload.
    pub(crate) fn decode(self, bits: u64) -> f64 {
        let wide = Self::DOUBLE.fraction_bits;
        let sign = (bits >> (self.exponent_bits + self.fraction_bits) & 1) << 63;
        let fraction = (bits & ((1 << self.fraction_bits) - 1)) << (wide - self.fraction_bits);
        let least_normal = self.least_normal_exponent();
        let magnitude = match (bits & self.infinity()) >> self.fraction_bits {
            // A subnormal number lacks the leading bit that this double has.
            0 => (f64::from_bits(least_normal << wide | fraction) - self.least_normal()).to_bits(),
            _ if bits & self.infinity() == self.infinity() => Self::DOUBLE.infinity() | fraction,
            exponent => (exponent + least_normal - 1) << wide | fraction,
        };
        f64::from_bits(sign | magnitude)
    }
}

/// The result of arithmetic on the host. Hosts differ in the NaN that they make, and the output must not.
pub(crate) fn with_canonical_nan(result: f64) -> f64 {
    if result.is_nan() { f64::NAN } else { result }
}

impl Module {
    /// A constant half, float or double.
    pub(crate) fn float(&self, value: Value) -> Option<f64> {
        let ConstantKind::Float(bits) = self.constant(value)? else { return None };
        Some(FloatFormat::of(self[self.type_of(value)?])?.decode(bits))
    }
}

#[cfg(test)]
mod tests {
    use super::FloatFormat;

    #[test]
    fn halves_round_to_even() {
        let step = 2f64.powi(-24);
        let cases = [
            (0.0, 0),
            (-2.0, 0xC000),
            (0.1, 0x2E66),
            (2049.0, 0x6800),
            (2051.0, 0x6802),
            (65519.0, 0x7BFF),
            (65520.0, 0x7C00),
            (f64::NEG_INFINITY, 0xFC00),
            (f64::NAN, 0x7E00),
            (step, 1),
            (step * 0.5, 0),
            (step * 1.5, 2),
            (step * 1023.5, 0x400),
        ];
        for (value, bits) in cases {
            assert_eq!(FloatFormat::HALF.encode(value), bits, "{value}");
        }
    }

    #[test]
    fn every_half_survives_a_double() {
        for bits in (0..=0x7C00).flat_map(|magnitude| [magnitude, magnitude | 0x8000]) {
            assert_eq!(FloatFormat::HALF.encode(FloatFormat::HALF.decode(bits)), bits);
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::info::arbitrary::seeded(256))]

        #[test]
        #[allow(clippy::cast_possible_truncation, reason = "Rust's rounding is the reference")]
        fn floats_round_as_rust_does(significand in -2f64..2.0, exponent in -160..140) {
            let value = significand * 2f64.powi(exponent);
            let bits = u64::from((value as f32).to_bits());
            assert_eq!(FloatFormat::FLOAT.encode(value), bits);
            assert_eq!(FloatFormat::FLOAT.decode(bits), f64::from(value as f32));
        }
    }
}
