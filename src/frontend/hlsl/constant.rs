//! Scalar constants, and the arithmetic on them that the checker needs: array lengths, template
//! arguments and literals, which have 64 bits until they meet a type.

use std::ops::Range;

use super::tree::{BinaryOp, UnaryOp};
use super::types::Scalar;
use crate::ir::with_canonical_nan;

/// An integer is kept extended as its type says, and a boolean is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Number {
    Integer(i64),
    Float(f64),
}

impl Number {
    pub(crate) fn integer(self) -> Option<i64> {
        if let Self::Integer(value) = self { Some(value) } else { None }
    }

    pub(crate) fn is_true(self) -> bool {
        self != Self::Integer(0) && self != Self::Float(0.0)
    }

    /// The same number in the range and precision of a type. The builder rounds to 16 bits.
    #[allow(clippy::cast_possible_truncation, reason = "rounding is the purpose")]
    fn fitted(self, ty: Scalar) -> Self {
        let unused = 64 - ty.bits();
        match self {
            Self::Float(value) if ty.bits() == 32 => Self::Float(f64::from(value as f32)),
            Self::Float(_) => self,
            Self::Integer(value) if ty.is_unsigned() || ty == Scalar::Bool => {
                Self::Integer(((value << unused).cast_unsigned() >> unused).cast_signed())
            }
            Self::Integer(value) => Self::Integer(value << unused >> unused),
        }
    }

    /// Whether rounding to 16 bits leaves it as it is, and gives no subnormal number.
    fn is_exact_half(self) -> bool {
        const DROPPED_BITS: u32 = f64::MANTISSA_DIGITS - 11;
        const NORMAL: Range<f64> = 1.0 / 16384.0..65536.0;
        matches!(self, Self::Float(value)
            if value.to_bits().trailing_zeros() >= DROPPED_BITS && NORMAL.contains(&value.abs()))
    }

    /// `None` where the result is left to the builder.
    #[allow(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "they saturate")]
    pub(crate) fn converted(self, from: Scalar, to: Scalar) -> Option<Self> {
        if is_short_float(from) && from != to && !self.is_exact_half() {
            return None;
        }
        let number = match self {
            _ if to == Scalar::Bool => Self::Integer(self.is_true().into()),
            Self::Integer(value) if to.is_float() => {
                let value = match from {
                    Scalar::U64 => i128::from(value.cast_unsigned()),
                    _ => i128::from(value),
                };
                Self::Float(if to.bits() == 32 { f64::from(value as f32) } else { value as f64 })
            }
            Self::Float(value) if !to.is_float() => {
                let unused = 64 - to.bits();
                Self::Integer(match to.is_unsigned() {
                    true => (value as u64).min(u64::MAX >> unused).cast_signed(),
                    false => (value as i64).clamp(i64::MIN >> unused, i64::MAX >> unused),
                })
            }
            _ => self,
        };
        Some(number.fitted(to))
    }

    pub(crate) fn unary(self, op: UnaryOp, ty: Scalar) -> Option<Self> {
        let result = match (op, self) {
            (UnaryOp::Negate, Self::Integer(value)) => Self::Integer(value.wrapping_neg()),
            (UnaryOp::Negate, Self::Float(value)) => Self::Float(-value),
            (UnaryOp::Not, Self::Integer(value)) => Self::Integer(!value),
            (UnaryOp::Not, Self::Float(_)) => return None,
        };
        Some(result.fitted(ty))
    }

    /// `ty` is the type of `self`. `None` for a division of integers by zero.
    pub(crate) fn binary(self, op: BinaryOp, other: Self, ty: Scalar) -> Option<Self> {
        use BinaryOp::*;
        let widened = |value: i64| match ty {
            Scalar::U64 => i128::from(value.cast_unsigned()),
            _ => i128::from(value),
        };
        let order = match (self, other) {
            _ if is_short_float(ty) => return None,
            (Self::Integer(left), Self::Integer(right)) => Some(widened(left).cmp(&widened(right))),
            (Self::Float(left), Self::Float(right)) => left.partial_cmp(&right),
            _ => return None,
        };
        let truth = |holds: bool| Some(Self::Integer(holds.into()));
        let result = match (op, self, other) {
            (Less, ..) => return truth(order.is_some_and(|order| order.is_lt())),
            (LessEqual, ..) => return truth(order.is_some_and(|order| order.is_le())),
            (Greater, ..) => return truth(order.is_some_and(|order| order.is_gt())),
            (GreaterEqual, ..) => return truth(order.is_some_and(|order| order.is_ge())),
            (Equal, ..) => return truth(order.is_some_and(|order| order.is_eq())),
            (NotEqual, ..) => return truth(!order.is_some_and(|order| order.is_eq())),
            (_, Self::Integer(left), Self::Integer(right)) => {
                Self::Integer(integer_arithmetic(op, widened(left), widened(right), ty)?)
            }
            (_, Self::Float(left), Self::Float(right)) => {
                Self::Float(float_arithmetic(op, left, right)?)
            }
            _ => return None,
        };
        Some(result.fitted(ty))
    }
}

fn is_short_float(ty: Scalar) -> bool {
    ty.is_float() && ty.bits() == 16
}

fn float_arithmetic(op: BinaryOp, left: f64, right: f64) -> Option<f64> {
    Some(with_canonical_nan(match op {
        BinaryOp::Add => left + right,
        BinaryOp::Sub => left - right,
        BinaryOp::Mul => left * right,
        BinaryOp::Div => left / right,
        BinaryOp::Rem => libm::fmod(left, right),
        _ => return None,
    }))
}

#[allow(clippy::cast_possible_truncation, reason = "integers wrap")]
fn integer_arithmetic(op: BinaryOp, left: i128, right: i128, ty: Scalar) -> Option<i64> {
    let count = right & i128::from(ty.bits() - 1);
    let result = match op {
        BinaryOp::Add => left + right,
        BinaryOp::Sub => left - right,
        BinaryOp::Mul => left.wrapping_mul(right),
        BinaryOp::Div => left.checked_div(right)?,
        BinaryOp::Rem => left.checked_rem(right)?,
        BinaryOp::Shl => left << count,
        BinaryOp::Shr => left >> count,
        BinaryOp::And => left & right,
        BinaryOp::Or => left | right,
        BinaryOp::Xor => left ^ right,
        _ => return None,
    };
    Some(result as i64)
}
