//! The pragmas that reach the parser: `pack_matrix`, and those that turn warnings on and off.

use super::warning_groups::covers;
use crate::info::MatrixOrder;
use crate::preprocess::{Token, TokenKind};
use crate::support::FastMap;
use crate::support::symbol::Interner;
use crate::{Diagnostic, Severity, Span};

/// Each takes effect at a position among the tokens that are left.
#[derive(Clone, Default)]
pub(super) struct Pragmas {
    orders: Vec<(usize, MatrixOrder)>,
    warnings: Vec<(usize, WarningPragma)>,
    /// Each `pack_matrix` that names no order.
    malformed: Vec<Span>,
}

#[derive(Clone)]
enum WarningPragma {
    Push,
    Pop,
    /// `None` ignores the warning.
    Set(String, Option<Severity>),
}

impl Pragmas {
    /// Takes the pragmas out of the tokens, which come after `passed` others.
    pub(super) fn extract(&mut self, tokens: &mut Vec<Token>, passed: usize, names: &Interner) {
        let (mut kept, mut read) = (0, 0);
        let find = |tokens: &[Token], kind| tokens.iter().position(|token| token.kind == kind);
        while let Some(start) = find(&tokens[read..], TokenKind::Pragma).map(|at| read + at) {
            tokens.copy_within(read..start, kept);
            kept += start - read;
            // The last token ends the file, and stays.
            let rest = &tokens[start..tokens.len() - 1];
            let length = find(rest, TokenKind::PragmaEnd).map_or(rest.len(), |end| end + 1);
            let words = rest[..length]
                .iter()
                .filter(|token| matches!(token.kind, TokenKind::Identifier | TokenKind::String));
            let span = words.clone().next().map_or(Span::NONE, |word| word.span);
            self.add(
                passed + kept,
                span,
                &Vec::from_iter(words.map(|word| names.text(word.symbol))),
            );
            read = start + length;
        }
        tokens.drain(kept..read);
    }

    fn add(&mut self, position: usize, span: Span, words: &[&str]) {
        let set = |flag: &str, severity| {
            WarningPragma::Set(flag.trim_matches('"').trim_start_matches("-W").into(), severity)
        };
        let pragma = match *words {
            ["pack_matrix", "row_major"] => {
                return self.orders.push((position, MatrixOrder::RowMajor));
            }
            ["pack_matrix", "column_major"] => {
                return self.orders.push((position, MatrixOrder::ColumnMajor));
            }
            ["pack_matrix", ..] => return self.malformed.push(span),
            ["dxc" | "clang" | "GCC", "diagnostic", ref rest @ ..] => match *rest {
                ["push"] => WarningPragma::Push,
                ["pop"] => WarningPragma::Pop,
                ["ignored", flag] => set(flag, None),
                ["warning", flag] => set(flag, Some(Severity::Warning)),
                ["error" | "fatal", flag] => set(flag, Some(Severity::Error)),
                _ => return,
            },
            _ => return,
        };
        self.warnings.push((position, pragma));
    }

    pub(super) fn order_at(&self, position: usize) -> Option<MatrixOrder> {
        let count = self.orders.partition_point(|pragma| pragma.0 <= position);
        self.orders[..count].last().map(|pragma| pragma.1)
    }

    /// Whether [`apply`](Self::apply) has a use for the tokens.
    pub(super) fn concern_warnings(&self) -> bool {
        !self.warnings.is_empty()
    }

    /// Reports the wrong pragmas. Drops or raises each warning, as those before its token say.
    pub(super) fn apply<'a>(
        &self,
        diagnostics: &mut Vec<Diagnostic>,
        tokens: impl Iterator<Item = &'a Token>,
    ) {
        let message = "'pack_matrix' takes 'row_major' or 'column_major'";
        diagnostics
            .extend(self.malformed.iter().map(|&it| Diagnostic::error("syntax", message).at(it)));
        if !self.concern_warnings() || diagnostics.is_empty() {
            return;
        }
        let positions: FastMap<_, _> = tokens.map(|token| token.span).zip(0..).collect();
        diagnostics.retain_mut(|diagnostic| {
            let Some(&position) =
                positions.get(&diagnostic.span).filter(|_| !diagnostic.is_error())
            else {
                return true;
            };
            let severity = self.severity_at(position, diagnostic.code);
            severity.map(|severity| diagnostic.severity = severity).is_some()
        });
    }

    fn severity_at(&self, position: usize, code: &str) -> Option<Severity> {
        let (mut severity, mut saved) = (Some(Severity::Warning), Vec::new());
        for (_, pragma) in self.warnings.iter().take_while(|pragma| pragma.0 <= position) {
            match pragma {
                WarningPragma::Push => saved.push(severity),
                WarningPragma::Pop => severity = saved.pop().unwrap_or(severity),
                WarningPragma::Set(name, set) if covers(name, code) => severity = *set,
                WarningPragma::Set(..) => {}
            }
        }
        severity
    }
}
