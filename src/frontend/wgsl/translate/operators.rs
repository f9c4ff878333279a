//! Binary operators, with the results that WGSL defines and DXIL leaves open.

use naga::{BinaryOperator, TypeInner};

use super::{Node, Translator};
use crate::Result;
use crate::builder::high::Expr;
use crate::builder::{Binary, Compare};
use crate::frontend::vulkan::math;

impl Translator<'_> {
    pub(super) fn binary(&self, op: BinaryOperator, left: Node, right: Node) -> Result<Expr> {
        let f = &self.f;
        let (a, b, scalar) = (self.value(left)?, self.value(right)?, self.scalar_of(left)?);
        Ok(match op {
            BinaryOperator::Add => f.add(a, b),
            BinaryOperator::Subtract => f.sub(a, b),
            BinaryOperator::Multiply => match (self.type_of(left), self.type_of(right)) {
                (TypeInner::Matrix { .. }, TypeInner::Matrix { .. } | TypeInner::Vector { .. })
                | (TypeInner::Vector { .. }, TypeInner::Matrix { .. }) => math::product(f, a, b),
                _ => f.mul(a, b),
            },
            BinaryOperator::Divide if scalar.is_float() => f.div(a, b),
            BinaryOperator::Divide => f.div(a, math::divisor(f, a, b)),
            BinaryOperator::Modulo if scalar.is_float() => {
                math::remainder(f, a, b, spirv::GlslStd450Op::Trunc)?
            }
            BinaryOperator::Modulo => f.binary(Binary::Rem, a, math::divisor(f, a, b)),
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
}
