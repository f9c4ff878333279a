//! Numbers as they are written.

use super::{Checker, error};
use crate::frontend::hlsl::constant::Number;
use crate::frontend::hlsl::tree::{ExprId, ExprKind};
use crate::frontend::hlsl::types::Scalar;
use crate::preprocess::Token;
use crate::{Result, Span};

impl Checker<'_> {
    pub(super) fn number(&mut self, token: Token) -> Result<ExprId> {
        let text = self.text(token).to_ascii_lowercase();
        let is_float = !text.starts_with("0x") && text.contains(['.', 'e', 'f']);
        let parsed = if is_float { float(&text) } else { integer(&text) };
        let (number, scalar) = parsed.ok_or_else(|| {
            error(token.span, "this is no valid number, or too large for its type")
        })?;
        if scalar.bits() == 16 {
            self.interface.needs.require_16_bit_types(token.span);
        }
        let ty = self.tree.types.scalar(scalar);
        Ok(self.add(
            ExprKind::Constant(number.converted(scalar, scalar).unwrap_or(number)),
            ty,
            token.span,
        ))
    }

    pub(super) fn integer(&mut self, value: i64, span: Span) -> ExprId {
        self.add(ExprKind::Constant(Number::Integer(value)), self.tree.types.int, span)
    }
}

/// The digits before the first of these suffixes that the text has, and that suffix's type.
fn without_suffix<'t>(text: &'t str, suffixes: &[(&str, Scalar)]) -> Option<(&'t str, Scalar)> {
    suffixes.iter().find_map(|&(suffix, scalar)| Some((text.strip_suffix(suffix)?, scalar)))
}

fn float(text: &str) -> Option<(Number, Scalar)> {
    let (digits, scalar) = without_suffix(
        text,
        &[("lf", Scalar::F64), ("hf", Scalar::F16), ("f", Scalar::F32), ("", Scalar::F32)],
    )?;
    Some((Number::Float(digits.parse().ok()?), scalar))
}

/// A literal may fill its type's sign bit.
fn integer(text: &str) -> Option<(Number, Scalar)> {
    use Scalar::{I16, I32, I64, U16, U32, U64};
    let (digits, scalar) = without_suffix(
        text,
        &[("ul", U64), ("us", U16), ("l", I64), ("s", I16), ("u", U32), ("", I32)],
    )?;
    let value = match digits.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16),
        None => u64::from_str_radix(digits, if digits.starts_with('0') { 8 } else { 10 }),
    };
    let value = value.ok().filter(|value| value.checked_shr(scalar.bits()).unwrap_or(0) == 0)?;
    Some((Number::Integer(value.cast_signed()), scalar))
}
