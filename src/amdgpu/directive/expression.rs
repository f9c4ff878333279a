//! Constant expressions, with the operators and precedence of LLVM's assembler.

use std::collections::HashMap;

use super::lex::{Lexer, Token, is_symbol};
use crate::amdgpu::value::Quoted;
use crate::amdgpu::yaml;
use crate::support::limits::NESTING;
use crate::support::limits::amdgpu::SYMBOLS;
use crate::{Error, Result};

/// The binary operators, from the loosest to the tightest. This is not C's order.
const PRECEDENCE: [&[&str]; 6] = [
    &["||"],
    &["&&"],
    &["==", "!=", "<>", "<", "<=", ">", ">="],
    &["+", "-"],
    &["|", "!", "&", "^"],
    &["*", "/", "%", "<<", ">>"],
];

#[derive(Clone, Copy)]
enum Meaning {
    Constant(i64),
    /// It depends on an address, or on a symbol that is not known here.
    Unknown,
    /// A macro or loop assigns it, and so may do that again at any later line.
    Volatile,
}

/// The symbols that `.set` and `=` have assigned so far.
#[derive(Default)]
pub(super) struct Symbols<'a>(HashMap<&'a str, Meaning>);

impl<'a> Symbols<'a> {
    /// Follows a statement if it is an assignment. `is_certain` says that it runs exactly once.
    pub(super) fn follow(
        &mut self,
        first: Token<'a>,
        operands: &Lexer<'a>,
        is_certain: bool,
    ) -> Result<()> {
        let mut rest = operands.trial();
        let is_directive =
            [".set", ".equ", ".equiv"].iter().any(|name| first.text.eq_ignore_ascii_case(name));
        let name = if is_directive { rest.token().ok().flatten() } else { Some(first) };
        let separator = if is_directive { "," } else { "=" };
        let Some(name) = name.filter(|_| rest.accept(separator).unwrap_or(false)) else {
            return Ok(());
        };
        let meaning = match self.0.get(name.text) {
            Some(Meaning::Volatile) => Meaning::Volatile,
            _ if !is_certain => Meaning::Volatile,
            _ => self.value_of_line(&rest).map_or(Meaning::Unknown, Meaning::Constant),
        };
        self.0.insert(name.text, meaning);
        SYMBOLS.check(self.0.len()).map(drop)
    }

    pub(super) fn is_assigned(&self, name: &str) -> bool {
        matches!(self.0.get(name), Some(Meaning::Constant(_) | Meaning::Unknown))
    }

    /// Reads an expression. As in LLVM, only its low 32 bits count.
    pub(super) fn word(&self, lexer: &mut Lexer<'_>) -> Result<u32> {
        let [a, b, c, d, ..] = self.value(lexer)?.to_le_bytes();
        Ok(u32::from_le_bytes([a, b, c, d]))
    }

    pub(super) fn value(&self, lexer: &mut Lexer<'_>) -> Result<i64> {
        self.binary(lexer, 0, 0)
    }

    /// The value of all that is left of this line, if it is one constant expression.
    pub(super) fn value_of_line(&self, operands: &Lexer<'_>) -> Option<i64> {
        let mut line = operands.trial();
        self.value(&mut line).ok().filter(|_| line.end_of_line().is_ok())
    }

    /// Precedence climbing over the operators from level `loosest` on.
    fn binary(&self, lexer: &mut Lexer<'_>, loosest: usize, depth: usize) -> Result<i64> {
        let mut left = self.operand(lexer, depth)?;
        while let Some(operator) = lexer.peek()? {
            let level = PRECEDENCE.iter().position(|level| level.contains(&operator.text));
            let Some(level) = level.filter(|&level| level >= loosest) else { break };
            lexer.token()?;
            let right = self.binary(lexer, level + 1, depth)?;
            let by_zero = || lexer.blame(Error::invalid("this divides by zero"), Some(operator));
            left = apply(operator.text, left, right).ok_or_else(by_zero)?;
        }
        Ok(left)
    }

    fn operand(&self, lexer: &mut Lexer<'_>, depth: usize) -> Result<i64> {
        let depth = NESTING.check(depth + 1)?;
        let token = lexer.token()?;
        let text = token.map_or("", |token| token.text);
        Ok(match text {
            "+" => self.operand(lexer, depth)?,
            "-" => self.operand(lexer, depth)?.wrapping_neg(),
            "~" => !self.operand(lexer, depth)?,
            "!" => (self.operand(lexer, depth)? == 0).into(),
            "(" => {
                let value = self.binary(lexer, 0, depth)?;
                lexer.expect(")").map(|()| value)?
            }
            "max" | "or" | "alignto" if lexer.accept("(")? => {
                let mut value = self.binary(lexer, 0, depth)?;
                while lexer.accept(",")? {
                    let next = self.binary(lexer, 0, depth)?;
                    let by_zero = || lexer.blame(Error::invalid("this divides by zero"), token);
                    value = apply(text, value, next).ok_or_else(by_zero)?;
                }
                lexer.expect(")").map(|()| value)?
            }
            _ if is_symbol(text) => match self.0.get(text) {
                Some(&Meaning::Constant(value)) => value,
                _ => {
                    let error = Error::unsupported(format!(
                        "the symbol {} has no constant value here",
                        Quoted(text)
                    ))
                    .with_help("`.set` it to one above this line, or write the number");
                    return Err(lexer.blame(error, token));
                }
            },
            _ => {
                literal(text).ok_or_else(|| lexer.expected("a number of at most 64 bits", token))?
            }
        })
    }
}

fn literal(text: &str) -> Option<i64> {
    match text.as_bytes() {
        &[b'\'', character, b'\''] => Some(character.into()),
        _ => yaml::unsigned(text.trim_end_matches(['u', 'U', 'l', 'L'])).map(u64::cast_signed),
    }
}

/// `None` for a division by zero.
fn apply(operator: &str, left: i64, right: i64) -> Option<i64> {
    // A true comparison has every bit set.
    let mask = |holds: bool| -i64::from(holds);
    let (left_bits, right_bits) = (left.cast_unsigned(), right.cast_unsigned());
    Some(match operator {
        "||" => (left != 0 || right != 0).into(),
        "&&" => (left != 0 && right != 0).into(),
        "==" => mask(left == right),
        "!=" | "<>" => mask(left != right),
        "<" => mask(left < right),
        "<=" => mask(left <= right),
        ">" => mask(left > right),
        ">=" => mask(left >= right),
        "+" => left.wrapping_add(right),
        "-" => left.wrapping_sub(right),
        "|" | "or" => left | right,
        "!" => left | !right,
        "&" => left & right,
        "^" => left ^ right,
        "*" => left.wrapping_mul(right),
        "<<" => left << (right & 63),
        ">>" => (left_bits >> (right & 63)).cast_signed(),
        "max" => left.max(right),
        _ if right == 0 => return None,
        "alignto" => left_bits.div_ceil(right_bits).wrapping_mul(right_bits).cast_signed(),
        "/" => left.wrapping_div(right),
        _ => left.wrapping_rem(right),
    })
}
