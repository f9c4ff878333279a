//! The error for an unknown name, with the name that may have been meant.

use super::scopes::{ScopeId, Wanted};
use super::{Checker, error};
use crate::Span;
use crate::frontend::hlsl::intrinsics;
use crate::support::symbol::Symbol;

/// Only the first errors are worth a search for a near name.
const SUGGESTIONS: usize = 16;

impl Checker<'_> {
    #[cold]
    pub(super) fn unknown_name(
        &mut self,
        scope: Option<ScopeId>,
        name: Symbol,
        span: Span,
        wanted: Wanted,
    ) {
        if self.has_syntax_errors {
            self.errors += 1;
            return;
        }
        let (text, qualifier) =
            (self.text(name), scope.and_then(|scope| self.scopes[scope].qualifier));
        let message = match (qualifier, wanted) {
            (Some(owner), _) => {
                format!("no member named '{text}' in '{}'", self.text(owner).trim_end_matches(':'))
            }
            (None, Wanted::Type) => format!("unknown type name '{text}'"),
            (None, Wanted::Any) => format!("use of undeclared identifier '{text}'"),
        };
        let visible = match scope {
            Some(scope) => {
                Vec::from_iter(self.scopes[scope].imports.iter().map(|it| it.scope).chain([scope]))
            }
            None => Vec::from_iter(self.enclosing(self.context.scope)),
        };
        let declared = self.entities.names_in(&visible).map(|name| self.text(name));
        let built_in = intrinsics::names(None).filter(|_| scope.is_none() && wanted == Wanted::Any);
        let candidates = declared.chain(built_in.map(|name| name as &str));
        let mut diagnostic = self.with_near_name(error(span, message), text, candidates);
        let mut owners = visible.into_iter().filter(|_| scope.is_none());
        if owners.any(|it| {
            self.scopes[it].has_dependent_base && self.find_in(it, name, wanted).is_some()
        }) {
            let help = format!(
                "the base depends on the template's arguments: write 'this.{0}' or 'Base::{0}'",
                self.text(name)
            );
            diagnostic = error(span, diagnostic.message).with_help(help);
        }
        self.report(diagnostic);
    }

    /// Offers the candidate which takes the fewest edits, if it takes few.
    pub(super) fn with_near_name<'a>(
        &self,
        error: crate::Diagnostic,
        name: &str,
        candidates: impl Iterator<Item = &'a str>,
    ) -> crate::Diagnostic {
        const LONGEST: usize = 64;
        if self.errors >= SUGGESTIONS || self.is_muted || name.len() > LONGEST {
            return error;
        }
        let limit = name.len().div_ceil(3);
        let close = candidates.filter(|it| *it != name && it.len().abs_diff(name.len()) <= limit);
        match close.map(|it| (edit_distance(name, it), it)).min() {
            Some((edits, best)) if edits <= limit && edits < name.len() => {
                let span = error.span;
                error.with_help(format!("did you mean '{best}'?")).with_fix(span, best)
            }
            _ => error,
        }
    }
}

/// Letter case does not count.
fn edit_distance(first: &str, second: &str) -> usize {
    let mut row = Vec::from_iter(0..=second.len());
    for letter in first.bytes() {
        let mut diagonal = row[0];
        row[0] += 1;
        for (at, other) in second.bytes().enumerate() {
            let replaced = diagonal + usize::from(!letter.eq_ignore_ascii_case(&other));
            diagonal = row[at + 1];
            row[at + 1] = replaced.min(diagonal + 1).min(row[at] + 1);
        }
    }
    row[second.len()]
}
