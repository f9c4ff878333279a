//! Puts a call's arguments into a macro's body, and applies `#` and `##`.

use std::mem;

use super::expand::Call;
use super::lex::kind_of;
use super::macros::{Definition, Role};
use super::{Preprocessor, Token, TokenFlags, TokenKind};
use crate::{Result, Span};

impl Preprocessor<'_> {
    /// The parameter at this position of the body, if its argument goes there with its macros
    /// expanded. An operand of `##` does so only under `-flegacy-macro-expansion`, as in FXC.
    pub(super) fn expanded_parameter(&self, definition: &Definition, at: usize) -> Option<usize> {
        let Role::Parameter(index) = self.macros.body(at).role else { return None };
        (self.dialect.expands_paste_operands || !self.is_paste_operand(definition, at))
            .then_some(index.into())
    }

    fn is_paste_operand(&self, definition: &Definition, at: usize) -> bool {
        (at..definition.body.end).take(2).any(|at| self.macros.body(at).is_pasted)
    }

    /// Fills in the call's replacement. Returns whether it ends in an empty argument with a space
    /// before it, which goes to the next token.
    ///
    /// Spaces are kept as DXC keeps them, since they part the words of a root signature.
    pub(super) fn substitute(
        &mut self,
        definition: &Definition,
        span: Span,
        call: &mut Call,
    ) -> Result<bool> {
        if definition.body.is_empty() {
            return Ok(false);
        }
        let mirror = self.sources.add_expansion(definition.span, span).map_err(|e| e.at(span))?;
        let mirrored = |offset: u32| mirror.start + (offset - definition.span.start);
        let variadic = definition.parameters.filter(|list| list.is_variadic);
        let output = &mut call.replacement;
        // Whether the left operand of a `##` has left a token, which an empty argument does not.
        let mut can_paste = false;
        let mut space_is_owed = false;
        for position in definition.body.clone() {
            let item = self.macros.body(position);
            let Span { start, end } = item.token.span;
            let mut own =
                Token { span: Span { start: mirrored(start), end: mirrored(end) }, ..item.token };
            let mut keeps_space = false;
            let tokens: &[Token] = match item.role {
                Role::Plain => std::slice::from_ref(&own),
                Role::Stringified(index) => {
                    let argument = &call.arguments[usize::from(index)];
                    own = self.stringified(own, &call.written[argument.written.clone()])?;
                    std::slice::from_ref(&own)
                }
                Role::Parameter(index) => {
                    let argument = &call.arguments[usize::from(index)];
                    match argument
                        .expanded
                        .clone()
                        .zip(self.expanded_parameter(definition, position))
                    {
                        Some((expanded, _)) => &call.expanded[expanded],
                        None => {
                            keeps_space = true;
                            &call.written[argument.written.clone()]
                        }
                    }
                }
            };
            let bytes = tokens.iter().map(|&token| self.text(token).len()).sum();
            self.meters.spend(tokens.len().max(1), bytes).map_err(|error| error.at(span))?;

            let mut pastes = item.is_pasted && can_paste;
            // As in GNU C, `, ## __VA_ARGS__` joins nothing, and drops the comma before no arguments.
            if pastes
                && let (Role::Parameter(index), Some(parameters)) = (item.role, variadic)
                && usize::from(index) + 1 == parameters.count
                && output.last().is_some_and(|left| left.kind == TokenKind::Comma)
            {
                pastes = false;
                if call.omits_rest {
                    output.pop();
                }
            }
            can_paste = pastes || !tokens.is_empty();
            space_is_owed |=
                item.token.follows_space() && !item.is_pasted && position > definition.body.start;
            let Some((&(mut first), rest)) = tokens.split_first() else { continue };
            match output.last_mut().filter(|_| pastes) {
                Some(left) => *left = self.pasted(*left, first)?,
                None => {
                    let follows_space =
                        mem::take(&mut space_is_owed) || (keeps_space && first.follows_space());
                    first.flags.set(TokenFlags::FOLLOWS_SPACE, follows_space);
                    output.push(first);
                }
            }
            output.extend_from_slice(rest);
        }
        if let Some(first) = output.first_mut() {
            first.flags -= TokenFlags::FOLLOWS_SPACE;
        }
        Ok(space_is_owed)
    }

    fn stringified(&mut self, hash: Token, argument: &[Token]) -> Result<Token> {
        let mut text = String::from('"');
        for (position, &token) in argument.iter().enumerate() {
            let bytes = self.text(token).len();
            self.meters.spend(0, bytes).map_err(|error| error.at(token.span))?;
            if token.follows_space() && position > 0 {
                text.push(' ');
            }
            match token.kind {
                TokenKind::String | TokenKind::Character => text += &escaped(self.text(token)),
                _ => text += self.text(token),
            }
        }
        text.push('"');
        Ok(self.replaced(*argument.first().unwrap_or(&hash), TokenKind::String, &text))
    }

    fn pasted(&mut self, left: Token, right: Token) -> Result<Token> {
        let text = [self.text(left), self.text(right)].concat();
        self.meters.spend(0, text.len()).map_err(|error| error.at(left.span))?;
        match kind_of(&text) {
            None | Some(TokenKind::Unknown | TokenKind::String | TokenKind::Character) => Err(left
                .error(
                    format!("`##` makes `{text}`, which is not one token"),
                    "remove the `##`: tokens that stand side by side need none, nor do strings",
                )),
            Some(kind) => Ok(self.replaced(left, kind, &text)),
        }
    }
}

/// Text as it is written inside a string literal.
pub(super) fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n").replace('\r', "\\r")
}
