//! Evaluates the expression of an `#if`, once its macros are expanded.

use super::TokenKind::{self, *};
use super::limits::NESTING;
use super::{Language, Token};
use crate::{Interner, Result};

/// The binary operators, from the loosest to the tightest.
const PRECEDENCE: [&[TokenKind]; 10] = [
    &[PipePipe],
    &[AmpAmp],
    &[Pipe],
    &[Caret],
    &[Amp],
    &[EqualEqual, BangEqual],
    &[Less, Greater, LessEqual, GreaterEqual],
    &[Shl, Shr],
    &[Plus, Minus],
    &[Star, Slash, Percent],
];

/// As in C, every value has 64 bits, and one unsigned operand makes an operation unsigned.
#[derive(Clone, Copy)]
struct Value {
    bits: u64,
    is_unsigned: bool,
}

impl Value {
    fn truth(holds: bool) -> Self {
        Self { bits: holds.into(), is_unsigned: false }
    }

    fn holds(self) -> bool {
        self.bits != 0
    }
}

pub(super) fn holds(
    directive: Token,
    tokens: &[Token],
    interner: &Interner,
    language: Language,
) -> Result<bool> {
    let mut parser = Parser { rest: tokens, previous: directive, depth: 0, interner, language };
    let value = parser.list(true)?;
    match parser.rest.first() {
        Some(extra) => Err(extra.is_not("an operator", interner)),
        None => Ok(value.holds()),
    }
}

/// Each method takes `is_live`, which is false in an operand that `&&`, `||` or `?:` leaves out.
/// Dividing by zero is no error there.
struct Parser<'a> {
    rest: &'a [Token],
    previous: Token,
    interner: &'a Interner,
    language: Language,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn take(&mut self, wanted: &str) -> Result<Token> {
        let (&token, rest) =
            self.rest.split_first().ok_or_else(|| self.previous.lacks(wanted, self.interner))?;
        (self.previous, self.rest) = (token, rest);
        Ok(token)
    }

    fn accept(&mut self, kind: TokenKind) -> bool {
        self.rest.first().is_some_and(|token| token.kind == kind)
            && self.take(kind.spelling()).is_ok()
    }

    fn expect(&mut self, kind: TokenKind) -> Result<()> {
        if self.accept(kind) {
            return Ok(());
        }
        let wanted = format!("`{}`", kind.spelling());
        Err(self.take(&wanted)?.is_not(&wanted, self.interner))
    }

    fn nested(
        &mut self,
        parse: fn(&mut Self, bool) -> Result<Value>,
        is_live: bool,
    ) -> Result<Value> {
        self.depth = NESTING.check(self.depth + 1).map_err(|error| error.at(self.previous.span))?;
        let value = parse(self, is_live);
        self.depth -= 1;
        value
    }

    /// Expressions with commas between them.
    fn list(&mut self, is_live: bool) -> Result<Value> {
        loop {
            let value = self.conditional(is_live)?;
            if !self.accept(Comma) {
                return Ok(value);
            }
        }
    }

    fn conditional(&mut self, is_live: bool) -> Result<Value> {
        let condition = self.binary(0, is_live)?;
        if !self.accept(Question) {
            return Ok(condition);
        }
        let then = self.nested(Self::list, is_live && condition.holds())?;
        self.expect(Colon)?;
        let otherwise = self.nested(Self::conditional, is_live && !condition.holds())?;
        let bits = if condition.holds() { then.bits } else { otherwise.bits };
        Ok(Value { bits, is_unsigned: then.is_unsigned || otherwise.is_unsigned })
    }

    /// Precedence climbing over the operators from level `loosest` on.
    fn binary(&mut self, loosest: usize, is_live: bool) -> Result<Value> {
        let level_of =
            |token: &Token| PRECEDENCE.iter().position(|level| level.contains(&token.kind));
        let mut left = self.unary(is_live)?;
        while let Some(level) =
            self.rest.first().and_then(level_of).filter(|&level| level >= loosest)
        {
            let operator = self.take("an operator")?;
            let is_decided = operator.kind == if left.holds() { PipePipe } else { AmpAmp };
            let right = self.binary(level + 1, is_live && !is_decided)?;
            if is_live && !right.holds() && matches!(operator.kind, Slash | Percent) {
                return Err(
                    operator.error("this divides by zero", "a name that is no macro counts as 0")
                );
            }
            left = apply(operator.kind, left, right);
        }
        Ok(left)
    }

    fn unary(&mut self, is_live: bool) -> Result<Value> {
        let token = self.take("a value")?;
        match (token.kind, self.interner.text(token.symbol)) {
            (Number, text) => integer(text)
                .ok_or_else(|| token.is_not("an integer of up to 64 bits", self.interner)),
            (Character, text) => {
                character(text).ok_or_else(|| token.is_not("one ASCII character", self.interner))
            }
            (Identifier, name) if self.accept(LeftParen) => Err(token.error(
                format!("{name} is not a macro with parameters"),
                "define it before this line",
            )),
            // In GLSL, as in C, `true` is a name like any other.
            (Identifier, name) => {
                Ok(Value::truth(name == "true" && self.language != Language::Glsl))
            }
            (LeftParen, _) => {
                let value = self.nested(Self::list, is_live)?;
                self.expect(RightParen).map(|()| value)
            }
            (sign @ (Plus | Minus | Tilde | Bang), _) => {
                let value = self.nested(Self::unary, is_live)?;
                Ok(match sign {
                    Minus => Value { bits: value.bits.wrapping_neg(), ..value },
                    Tilde => Value { bits: !value.bits, ..value },
                    Bang => Value::truth(!value.holds()),
                    _ => value,
                })
            }
            _ => Err(token.is_not("a value", self.interner)),
        }
    }
}

fn apply(operator: TokenKind, left: Value, right: Value) -> Value {
    let is_shift = matches!(operator, Shl | Shr);
    let is_unsigned = left.is_unsigned || (right.is_unsigned && !is_shift);
    let (a, b) = (left.bits, right.bits);
    let (signed_a, signed_b) = (a.cast_signed(), b.cast_signed());
    let order = if is_unsigned { a.cmp(&b) } else { signed_a.cmp(&signed_b) };
    let bits = match operator {
        PipePipe => return Value::truth(left.holds() || right.holds()),
        AmpAmp => return Value::truth(left.holds() && right.holds()),
        EqualEqual => return Value::truth(order.is_eq()),
        BangEqual => return Value::truth(order.is_ne()),
        Less => return Value::truth(order.is_lt()),
        Greater => return Value::truth(order.is_gt()),
        LessEqual => return Value::truth(order.is_le()),
        GreaterEqual => return Value::truth(order.is_ge()),
        Pipe => a | b,
        Caret => a ^ b,
        Amp => a & b,
        Plus => a.wrapping_add(b),
        Minus => a.wrapping_sub(b),
        Star => a.wrapping_mul(b),
        Shl if b >= 64 => 0,
        Shl => a << b,
        Shr if is_unsigned => a >> b.min(63),
        Shr => (signed_a >> b.min(63)).cast_unsigned(),
        _ if b == 0 => 0,
        Slash if is_unsigned => a / b,
        Slash => signed_a.wrapping_div(signed_b).cast_unsigned(),
        _ if is_unsigned => a % b,
        _ => signed_a.wrapping_rem(signed_b).cast_unsigned(),
    };
    Value { bits, is_unsigned }
}

fn integer(text: &str) -> Option<Value> {
    let digits = text.trim_end_matches(['u', 'U', 'l', 'L']);
    let (radix, magnitude) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &digits[2..]),
        [b'0', b'b' | b'B', ..] => (2, &digits[2..]),
        [b'0', ..] => (8, digits),
        _ => (10, digits),
    };
    let bits = u64::from_str_radix(magnitude, radix).ok()?;
    let is_unsigned = text[digits.len()..].contains(['u', 'U']) || bits.cast_signed() < 0;
    Some(Value { bits, is_unsigned })
}

fn character(literal: &str) -> Option<Value> {
    let inside = &literal[1..literal.len() - 1];
    let code = match inside.as_bytes() {
        [plain] | [b'\\', plain @ (b'\\' | b'\'' | b'"' | b'?')] => *plain,
        [b'\\', b'x', ..] => u8::from_str_radix(&inside[2..], 16).ok()?,
        [b'\\', b'0'..=b'7', ..] => u8::from_str_radix(&inside[1..], 8).ok()?,
        // These escapes stand for the codes from 7 on.
        [b'\\', letter] => (7..).zip(b"abtnvfr").find(|(_, escape)| *escape == letter)?.0,
        _ => return None,
    };
    code.is_ascii().then_some(Value { bits: code.into(), is_unsigned: false })
}
