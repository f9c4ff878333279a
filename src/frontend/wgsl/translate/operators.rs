//! Binary operators and conversions, with the results that WGSL defines and DXIL leaves open.

use naga::{BinaryOperator, TypeInner};

use super::{Node, Translator};
use crate::builder::high::{Expr, Intrinsic};
use crate::builder::{Binary, Compare};
use crate::frontend::wgsl::failure::Result;
use crate::info::ScalarType;

const LARGEST_F16: f64 = 65504.0;

impl Translator<'_> {
    pub(super) fn binary(&self, op: BinaryOperator, left: Node, right: Node) -> Result<Expr> {
        let f = &self.f;
        let (a, b, scalar) = (self.value(left)?, self.value(right)?, self.scalar_of(left)?);
        Ok(match op {
            BinaryOperator::Add => f.add(a, b),
            BinaryOperator::Subtract => f.sub(a, b),
            BinaryOperator::Multiply => match (self.type_of(left), self.type_of(right)) {
                (TypeInner::Matrix { .. }, TypeInner::Matrix { .. } | TypeInner::Vector { .. })
                | (TypeInner::Vector { .. }, TypeInner::Matrix { .. }) => self.product(a, b),
                _ => f.mul(a, b),
            },
            BinaryOperator::Divide if scalar.is_float() => f.div(a, b),
            BinaryOperator::Divide => f.div(a, self.divisor(a, b, scalar)),
            BinaryOperator::Modulo if scalar.is_float() => {
                f.sub(a, f.mul(b, self.math(naga::MathFunction::Trunc, &[f.div(a, b)], scalar)?))
            }
            BinaryOperator::Modulo => f.binary(Binary::Rem, a, self.divisor(a, b, scalar)),
            BinaryOperator::Equal => f.compare(Compare::Eq, a, b),
            BinaryOperator::NotEqual => f.compare(Compare::Ne, a, b),
            BinaryOperator::Less => f.compare(Compare::Lt, a, b),
            BinaryOperator::LessEqual => f.compare(Compare::Le, a, b),
            BinaryOperator::Greater => f.compare(Compare::Gt, a, b),
            BinaryOperator::GreaterEqual => f.compare(Compare::Ge, a, b),
            BinaryOperator::And | BinaryOperator::LogicalAnd => f.binary(Binary::And, a, b),
            BinaryOperator::InclusiveOr | BinaryOperator::LogicalOr => f.binary(Binary::Or, a, b),
            BinaryOperator::ExclusiveOr => f.binary(Binary::Xor, a, b),
            // The builder takes a count modulo the width, as WGSL does.
            BinaryOperator::ShiftLeft => f.binary(Binary::Shl, a, f.convert(b, scalar)),
            BinaryOperator::ShiftRight => f.binary(Binary::Shr, a, f.convert(b, scalar)),
        })
    }

    /// WGSL's `left * right`. Matrices are held transposed, so the operands swap.
    pub(super) fn product(&self, left: Expr, right: Expr) -> Expr {
        self.f.intrinsic(Intrinsic::Mul, [right, left])
    }

    /// Replaces the divisor by 1 where it is 0, and where the quotient would overflow.
    fn divisor(&self, dividend: Expr, divisor: Expr, scalar: ScalarType) -> Expr {
        let f = &self.f;
        let number = |number| Expr::int(scalar, number);
        if f.integer_value(divisor).is_some_and(|known| known > 0) {
            return divisor;
        }
        if scalar.is_unsigned() {
            return f.intrinsic(Intrinsic::Max, [divisor, number(1)]);
        }
        let is_least = f.compare(Compare::Eq, dividend, number(-1 << (bits(scalar) - 1)));
        let overflows =
            f.binary(Binary::And, is_least, f.compare(Compare::Eq, divisor, number(-1)));
        let is_undefined =
            f.binary(Binary::Or, overflows, f.compare(Compare::Eq, divisor, number(0)));
        f.select(is_undefined, number(1), divisor)
    }

    /// A float that is out of an integer's range gives the nearest that both types hold.
    pub(super) fn conversion(&self, node: Node, to: ScalarType) -> Result<Expr> {
        let (mut value, from) = (self.value(node)?, self.scalar_of(node)?);
        if from.is_float() && (to.is_signed() || to.is_unsigned()) {
            let [least, most] = common_range(from, to).map(|bound| Expr::float(from, bound));
            value = self.f.intrinsic(Intrinsic::Clamp, [value, least, most]);
        }
        Ok(self.f.convert(value, to))
    }
}

pub(super) fn bits(scalar: ScalarType) -> u32 {
    scalar.size() * 8
}

/// The least and the greatest number that both types hold exactly.
fn common_range(float: ScalarType, integer: ScalarType) -> [f64; 2] {
    let (precision, largest) = match float {
        ScalarType::F16 => (11, LARGEST_F16),
        ScalarType::F32 => (f32::MANTISSA_DIGITS, f64::MAX),
        _ => (f64::MANTISSA_DIGITS, f64::MAX),
    };
    let power = |exponent: u32| 2_f64.powi(exponent.cast_signed());
    let magnitude = bits(integer) - u32::from(integer.is_signed());
    let most = power(magnitude) - power(magnitude.saturating_sub(precision));
    let least = if integer.is_signed() { -power(magnitude) } else { 0.0 };
    [least.max(-largest), most.min(largest)]
}
