//! `#pragma` and `_Pragma`. The preprocessor takes `once` and `message`, and passes on the rest.

use super::expand::Pending;
use super::lex::{Lexer, Until};
use super::{Preprocessor, Token, TokenFlags, TokenKind};
use crate::{Diagnostic, Result};

/// The names of the preprocessor's own warnings.
const WARNINGS: [&str; 3] = ["macro-redefined", "#warnings", "#pragma-messages"];

/// Which of the [`WARNINGS`] `#pragma dxc diagnostic` has turned off, here and at each `push`.
#[derive(Clone, Default)]
pub(super) struct IgnoredWarnings {
    now: [bool; WARNINGS.len()],
    pushed: Vec<[bool; WARNINGS.len()]>,
}

impl IgnoredWarnings {
    pub(super) fn has(&self, name: &str) -> bool {
        WARNINGS.iter().zip(self.now).any(|(&warning, is_ignored)| is_ignored && warning == name)
    }

    fn follow(&mut self, action: &str, option: &str) {
        let name = option.trim_matches('"').strip_prefix("-W");
        match (action, WARNINGS.iter().position(|&warning| Some(warning) == name)) {
            ("push", _) => self.pushed.push(self.now),
            ("pop", _) => self.now = self.pushed.pop().unwrap_or(self.now),
            (_, Some(index)) => self.now[index] = action == "ignored",
            (_, None) => {}
        }
    }
}

impl Preprocessor<'_> {
    pub(super) fn pragma(&mut self, keyword: Token, operands: &[Token]) -> Result<()> {
        let interner = &*self.interner;
        let word = |index: usize| operands.get(index).map_or("", |t| interner.text(t.symbol));
        match word(0) {
            "once" => {
                if let Some(file) = self.open_files.last().and_then(|open| open.file) {
                    self.files[file].is_once = true;
                }
            }
            "message" => {
                let mut expanded = Vec::new();
                self.expand_into(&operands[1..], &mut expanded)?;
                let strings = expanded.iter().filter(|token| token.kind == TokenKind::String);
                let message: String = strings.map(|&string| unquoted(self.text(string))).collect();
                self.warn(Diagnostic::warning("#pragma-messages", message).at(operands[0].span));
            }
            // The one pragma in which DXC expands macros.
            "pack_matrix" => {
                let mut expanded = vec![operands[0]];
                self.expand_into(&operands[1..], &mut expanded)?;
                self.pass_on(keyword, &expanded);
            }
            first => {
                if (first, word(1)) == ("dxc", "diagnostic") {
                    self.ignored_warnings.follow(word(2), word(3));
                }
                self.pass_on(keyword, operands);
            }
        }
        Ok(())
    }

    /// Runs `_Pragma("...")` as the `#pragma` that its string spells.
    pub(super) fn pragma_operator(&mut self, operator: Token) -> Result<()> {
        let mut operand = [operator; 3];
        let kinds = [TokenKind::LeftParen, TokenKind::String, TokenKind::RightParen];
        for (token, kind) in operand.iter_mut().zip(kinds) {
            let next = self.nested(operator, Self::next_expanded)?.filter(|next| next.kind == kind);
            *token =
                next.ok_or_else(|| operator.lacks("a string in parentheses", self.interner))?;
        }
        let text = unquoted(self.text(operand[1]));
        let (mut lexer, mut operands) = (Lexer::default(), Vec::new());
        loop {
            let lexeme = lexer.next(&text, Until::EndOfLine);
            if lexeme.kind == TokenKind::End {
                break;
            }
            self.meters.spend(1, lexeme.bytes.len()).map_err(|error| error.at(operator.span))?;
            let token = self.replaced(operand[1], lexeme.kind, &lexeme.text(&text));
            operands.push(Token { flags: lexeme.flags - TokenFlags::STARTS_LINE, ..token });
        }
        let keyword = self.replaced(operator, TokenKind::Identifier, "pragma");
        self.nested(operator, |this| this.pragma(keyword, &operands))
    }

    /// Leaves a directive in the stream of tokens, with no macro in it expanded.
    pub(super) fn pass_on(&mut self, keyword: Token, operands: &[Token]) {
        let end = operands.last().unwrap_or(&keyword).span.after();
        self.pending.push(Pending::Token(self.spellings.token(TokenKind::PragmaEnd, end)));
        let painted = |&token: &Token| Token { flags: token.flags | TokenFlags::PAINTED, ..token };
        self.pending.extend(operands.iter().rev().map(painted).map(Pending::Token));
        self.pending.push(Pending::Token(Token { kind: TokenKind::Pragma, ..keyword }));
    }
}

/// The text of a string literal. Only `\"` and `\\` count as escapes, as they do for `_Pragma`.
pub(super) fn unquoted(literal: &str) -> String {
    let inside = literal.get(1..literal.len() - 1).unwrap_or_default();
    inside.split("\\\\").map(|part| part.replace("\\\"", "\"")).collect::<Vec<_>>().join("\\")
}
