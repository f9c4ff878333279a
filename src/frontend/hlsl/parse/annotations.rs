//! Attributes before a declaration, and semantics, registers and offsets after it.

use smallvec::SmallVec;

use super::declarations::Context;
use super::{Parsed, Parser};
use crate::frontend::hlsl::keywords as kw;
use crate::frontend::hlsl::syntax::{Attribute, ExprId};
use crate::frontend::hlsl::tree::{Annotations, PackOffset, PayloadAccess, Register};
use crate::preprocess::TokenKind::{self, *};
use crate::support::arena::List;
use crate::{Diagnostic, Span};

impl Parser<'_> {
    #[inline]
    pub(super) fn attributes(&mut self) -> Parsed<List<Attribute>> {
        if self.at(LeftBracket) { self.bracketed_attributes() } else { Ok(List::EMPTY) }
    }

    fn bracketed_attributes(&mut self) -> Parsed<List<Attribute>> {
        let mut attributes = SmallVec::<[_; 4]>::new();
        while self.at(LeftBracket) {
            // `[[vk::…]]` is for another target.
            if self.peek(1).kind == LeftBracket {
                self.skip_group(LeftBracket, RightBracket);
                continue;
            }
            self.advance();
            while !self.eat(RightBracket) {
                if !self.at(Identifier) {
                    return self.expected("the name of an attribute");
                }
                let name = self.advance();
                if name.symbol == kw::PAYLOAD {
                    let error = Diagnostic::error("syntax", "'payload' is not an attribute");
                    self.report(error.at(name.span).with_fix(name.span, "raypayload"));
                }
                let is_parenthesized = self.peek(1).kind == LeftParen;
                let arguments = if self.at(LeftParen) { self.arguments()? } else { List::EMPTY };
                attributes.push(Attribute {
                    name: name.symbol,
                    span: name.span,
                    arguments,
                    is_parenthesized,
                });
                if !self.at(RightBracket) && !self.eat(Comma) {
                    return self.expected("']'");
                }
            }
        }
        Ok(self.syntax.attributes.extend(attributes))
    }

    /// It stops at a colon that no name follows, which starts the width of a bit-field.
    pub(super) fn annotations(&mut self, context: Context) -> Parsed<Annotations> {
        let mut all = Annotations::default();
        while self.at(Colon) && self.peek(1).kind == Identifier && self.peek(1).symbol != kw::SIZEOF
        {
            self.advance();
            let word = self.advance();
            match word.symbol {
                kw::REGISTER => all.rare().registers.push(self.register(word.span)?),
                kw::PACKOFFSET => all.rare().pack_offset = Some(self.pack_offset(word.span)?),
                kw::READ | kw::WRITE if self.eat(LeftParen) => {
                    let mut stages = Vec::new();
                    while !self.eat(RightParen) {
                        stages.push(self.name()?.name);
                        self.eat(Comma);
                    }
                    let is_write = word.symbol == kw::WRITE;
                    all.rare().payload_access.push(PayloadAccess {
                        span: word.span,
                        is_write,
                        stages,
                    });
                }
                // Of several semantics DXC takes a field's last, and any other's first.
                _ if all.semantic.is_some() && context != Context::Record => {}
                name => all.semantic = Some((name, word.span)),
            }
        }
        Ok(all)
    }

    fn register(&mut self, span: Span) -> Parsed<Register> {
        self.expect(LeftParen)?;
        let mut register =
            Register { span, profile: None, slot: None, subscript: None, space: None };
        loop {
            let word = self.name()?;
            let text = self.interner.text(word.name);
            let is_first = register.profile.is_none() && register.slot.is_none();
            if let Some(space) = text.strip_prefix("space").and_then(|digits| digits.parse().ok()) {
                register.space = Some(space);
                break;
            } else if let Some((letter, number)) =
                lettered(text).filter(|_| register.slot.is_none())
            {
                (register.slot, register.subscript) = (Some((letter, number)), self.subscript()?);
            } else if is_first && self.at(Comma) && is_profile(text) {
                register.profile = Some(word.name);
            } else {
                return self.fail(
                    word.span,
                    "expected a register, such as 't0', or a space, such as 'space1'",
                );
            }
            if !self.eat(Comma) {
                break;
            }
        }
        self.expect(RightParen).map(|_| register)
    }

    /// The 2 of `register(t0[2])`.
    fn subscript(&mut self) -> Parsed<Option<ExprId>> {
        if !self.eat(LeftBracket) {
            return Ok(None);
        }
        let value = self.bracketed(false, Self::expression)?;
        self.expect(RightBracket).map(|_| Some(value))
    }

    fn pack_offset(&mut self, span: Span) -> Parsed<PackOffset> {
        self.expect(LeftParen)?;
        let word = self.name()?;
        let text = self.interner.text(word.name);
        let Some(('c', row)) = lettered(text) else {
            return self.fail(word.span, "expected a row of the buffer, such as 'c0'");
        };
        let mut component = 0;
        if self.eat(Dot) {
            let word = self.name()?;
            component = match self.interner.text(word.name) {
                "x" | "r" => 0,
                "y" | "g" => 1,
                "z" | "b" => 2,
                "w" | "a" => 3,
                _ => return self.fail(word.span, "expected one component: x, y, z or w"),
            };
        }
        self.expect(RightParen).map(|_| PackOffset { span, row, component })
    }

    /// Skips a part of the effects framework's syntax that lies between brackets.
    pub(super) fn skip_effect(&mut self, what: &str, open: TokenKind, close: TokenKind) {
        let message = format!("{what} ignored: the syntax of effects is deprecated");
        self.report(Diagnostic::warning("effects-syntax", message).at(self.token.span));
        self.skip_group(open, close);
    }
}

/// `T3` as `('t', 3)`. A letter alone has the number 0.
fn lettered(text: &str) -> Option<(char, u32)> {
    let mut characters = text.chars();
    let (letter, digits) = (characters.next()?.to_ascii_lowercase(), characters.as_str());
    Some((letter, if digits.is_empty() { 0 } else { digits.parse().ok()? }))
}

fn is_profile(text: &str) -> bool {
    let stage = text.split('_').next().unwrap_or_default();
    matches!(stage, "vs" | "ps" | "gs" | "hs" | "ds" | "cs" | "ms" | "as" | "lib")
}
