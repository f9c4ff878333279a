//! Numbers, characters and strings.

use std::borrow::Cow;

use super::{Parsed, Parser};
use crate::frontend::hlsl::constant::Number;
use crate::frontend::hlsl::syntax::{ExprKind, Literal};
use crate::frontend::hlsl::types::Scalar;
use crate::frontend::hlsl::{HlslVersion, Options};
use crate::preprocess::TokenKind;
use crate::support::hex_float::HexFloat;

impl Parser<'_> {
    pub(super) fn number(&mut self) -> Parsed<ExprKind> {
        let token = self.advance();
        if let Some(known) = *self.names.literal(token.symbol) {
            return Ok(ExprKind::Literal(known));
        }
        let text = self.interner.text(token.symbol);
        let Some((value, ty)) = number(text, self.options) else {
            let message = match text.ends_with("f16") || text.ends_with("F16") {
                true if !self.options.has_16_bit_types => {
                    format!("'{text}' needs -enable-16bit-types")
                }
                _ => format!("'{text}' is not a number of up to 64 bits"),
            };
            return self.fail(token.span, message);
        };
        let literal = self.syntax.literals.push(Literal { value, ty });
        Ok(ExprKind::Literal(*self.names.literal(token.symbol).insert(literal)))
    }

    pub(super) fn integer_literal(&mut self, value: i64, ty: Scalar) -> ExprKind {
        ExprKind::Literal(self.syntax.literals.push(Literal { value: Number::Integer(value), ty }))
    }

    pub(super) fn character(&mut self) -> Parsed<ExprKind> {
        let token = self.advance();
        let text = unescaped(self.interner.text(token.symbol));
        let mut characters = text.chars().map(u8::try_from);
        match (characters.next(), characters.next()) {
            (Some(Ok(code)), None) => {
                // DXC extends the sign, and then takes it as a `uint`.
                let code = i32::from(code.cast_signed()).cast_unsigned();
                Ok(self.integer_literal(code.into(), Scalar::U32))
            }
            _ => self.fail(token.span, "a character literal holds one character of one byte"),
        }
    }

    /// Adjacent strings are one.
    pub(super) fn string(&mut self) -> ExprKind {
        let pieces =
            self.tokens.iter().skip(self.position).take_while(|it| it.kind == TokenKind::String);
        let mut text =
            String::with_capacity(pieces.map(|it| self.interner.text(it.symbol).len()).sum());
        while self.at(TokenKind::String) {
            let symbol = self.advance().symbol;
            text += &unescaped(self.interner.text(symbol));
        }
        ExprKind::String(self.interner.intern(&text))
    }
}

fn number(text: &str, options: &Options) -> Option<(Number, Scalar)> {
    let is_hexadecimal = matches!(text.as_bytes(), [b'0', b'x' | b'X', ..]);
    let exponent = if is_hexadecimal { b'p' } else { b'e' };
    let is_float = text.bytes().any(|byte| byte == b'.' || byte.to_ascii_lowercase() == exponent);
    let (value, ty) = if is_float { float(text, options)? } else { integer(text, options)? };
    Some((value.converted(if is_float { Scalar::F64 } else { Scalar::U64 }, ty)?, ty))
}

fn float(text: &str, options: &Options) -> Option<(Number, Scalar)> {
    const INFINITY: &str = "1.#INF";
    let digits = if text.starts_with(INFINITY) {
        INFINITY
    } else {
        let has_width = |suffix: &&str| matches!(suffix.as_bytes(), [b'f' | b'F', b'1'..=b'9', _]);
        match text.split_at_checked(text.len().saturating_sub("f32".len())) {
            Some((digits, suffix)) if has_width(&suffix) => digits,
            _ => text.trim_end_matches(char::is_alphabetic),
        }
    };
    let ty = match &text[digits.len()..] {
        "" if options.version < HlslVersion::V202x => Scalar::LiteralFloat,
        "" | "f" | "F" | "f32" | "F32" => Scalar::F32,
        "h" | "H" | "f16" | "F16" if options.has_16_bit_types => Scalar::F16,
        "h" | "H" if options.version < HlslVersion::V202x => Scalar::F32,
        "h" | "H" => Scalar::Half,
        "l" | "L" | "f64" | "F64" => Scalar::F64,
        _ => return None,
    };
    // Rounding to a double and then to a float could go to the wrong neighbour.
    let value = match digits.split_at_checked(2) {
        _ if digits == INFINITY => f64::INFINITY,
        Some(("0x" | "0X", digits)) => {
            let number = HexFloat::parse(digits).filter(|_| digits.contains(['p', 'P']))?;
            if ty == Scalar::F32 { number.to_f32().into() } else { number.to_f64() }
        }
        _ if ty == Scalar::F32 => digits.parse::<f32>().ok()?.into(),
        _ => digits.parse().ok()?,
    };
    Some((Number::Float(value), ty))
}

fn integer(text: &str, options: &Options) -> Option<(Number, Scalar)> {
    let body = text.trim_end_matches(['u', 'U', 'l', 'L']);
    let (radix, digits) = match body.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &body[2..]),
        [b'0', b'b' | b'B', ..] => (2, &body[2..]),
        [b'0', ..] => (8, body),
        _ => (10, body),
    };
    let value = u64::from_str_radix(digits, radix).ok()?;
    let suffix = text[body.len()..].to_ascii_lowercase();
    use Scalar::{I32, I64, LiteralInt, U32, U64};
    // From 202x it is as in C: the first type that holds it, and a decimal number stays signed.
    let candidates: &[Scalar] = match (suffix.as_str(), options.version >= HlslVersion::V202x) {
        ("", false) => &[LiteralInt],
        ("l", false) if radix == 10 => &[I32],
        ("u" | "l" | "ul" | "lu", false) => &[U32],
        ("ll", false) => &[I64],
        ("", _) if radix == 10 => &[I32, I64, U64],
        ("", _) => &[I32, U32, I64, U64],
        ("u", _) => &[U32, U64],
        ("l" | "ll", _) => &[I64, U64],
        ("ul" | "lu" | "ull" | "llu", _) => &[U64],
        _ => return None,
    };
    let holds =
        |ty: &&Scalar| value.leading_zeros() + ty.bits() >= 64 + u32::from(!ty.is_unsigned());
    let ty = candidates.iter().find(holds).or(candidates.last())?;
    Some((Number::Integer(value.cast_signed()), *ty))
}

/// The text between the quotes of a literal.
fn unescaped(literal: &str) -> Cow<'_, str> {
    let inner = literal.get(1..literal.len().saturating_sub(1)).unwrap_or_default();
    if !inner.contains('\\') {
        return inner.into();
    }
    let (mut text, mut rest) = (String::new(), inner.chars().peekable());
    while let Some(character) = rest.next() {
        if character != '\\' {
            text.push(character);
            continue;
        }
        let radix = if rest.next_if_eq(&'x').is_some() { 16 } else { 8 };
        let digits = std::iter::from_fn(|| rest.next_if(|it| it.is_digit(radix))?.to_digit(radix));
        text.extend(match digits.take(3).reduce(|code, digit| code * radix + digit) {
            Some(code) => char::from_u32(code),
            None => rest.next().map(|escaped| match escaped {
                'a' => '\x07',
                'b' => '\x08',
                'e' => '\x1B',
                'f' => '\x0C',
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'v' => '\x0B',
                _ => escaped,
            }),
        });
    }
    text.into()
}
