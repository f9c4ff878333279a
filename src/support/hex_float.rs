//! C's floats in hexadecimal, such as `0x1.8p-3`, which Rust does not read.

#[derive(Clone, Copy)]
pub(crate) struct HexFloat {
    significand: u64,
    /// Of two.
    exponent: i32,
}

impl HexFloat {
    /// From what follows the `0x`. The exponent may be left out.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (digits, exponent) = text.split_once(['p', 'P']).unwrap_or((text, "0"));
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let shift = i32::try_from(fraction.len()).ok()?.saturating_mul(4);
        let zero =
            Self { significand: 0, exponent: exponent.parse::<i32>().ok()?.saturating_sub(shift) };
        let mut digits = whole.chars().chain(fraction.chars()).peekable();
        digits.peek()?;
        digits.try_fold(zero, |number, digit| Some(number.with_digit(digit.to_digit(16)?.into())))
    }

    fn with_digit(self, digit: u64) -> Self {
        match self.significand.checked_mul(16) {
            Some(high) => Self { significand: high + digit, ..self },
            // A digit that finds no room can only break a tie.
            None => Self {
                significand: self.significand | u64::from(digit != 0),
                exponent: self.exponent.saturating_add(4),
            },
        }
    }

    pub(crate) fn to_f64(self) -> f64 {
        libm::scalbn(self.significand as f64, self.exponent)
    }

    #[cfg(feature = "hlsl")]
    pub(crate) fn to_f32(self) -> f32 {
        libm::scalbnf(self.significand as f32, self.exponent)
    }
}
