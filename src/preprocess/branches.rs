//! Follows `#if`, `#elif`, `#else` and `#endif` within one file.

use super::Token;
use crate::{Result, Symbol};

/// A directive that chooses between branches.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Branch {
    If,
    Ifdef,
    Ifndef,
    Elif,
    Else,
    Endif,
}

/// An `#if` whose `#endif` is still to come.
#[derive(Clone)]
struct Conditional {
    start: Token,
    is_taken: bool,
    /// No later branch is taken.
    is_settled: bool,
    has_else: bool,
    is_guessed: bool,
}

/// The answer to a condition.
pub(super) struct Decision {
    pub(super) holds: bool,
    /// It tests a name that an include might define which was passed over.
    pub(super) is_guessed: bool,
}

#[derive(Clone, Default)]
pub(super) struct Branches {
    open: Vec<Conditional>,
    /// The macro of an `#ifndef` that starts the file, for as long as it may be an include guard.
    pub(super) guard: Option<Symbol>,
}

impl Branches {
    pub(super) fn is_skipping(&self) -> bool {
        self.open.last().is_some_and(|open| !open.is_taken)
    }

    /// Whether a guess chose this branch, or one around it.
    pub(super) fn is_guessing(&self) -> bool {
        self.open.last().is_some_and(|open| open.is_guessed)
    }

    pub(super) fn is_outside(&self) -> bool {
        self.open.is_empty()
    }

    /// Follows a directive. Returns whether its condition counts, and so has to be given to
    /// [`decide`](Self::decide). Other conditions are not even read.
    pub(super) fn follow(&mut self, branch: Branch, keyword: Token, name: &str) -> Result<bool> {
        if matches!(branch, Branch::If | Branch::Ifdef | Branch::Ifndef) {
            let (is_settled, is_guessed) = (self.is_skipping(), self.is_guessing());
            let (start, is_taken, has_else) = (keyword, false, false);
            self.open.push(Conditional { start, is_taken, is_settled, has_else, is_guessed });
            return Ok(!is_settled);
        }
        let is_outermost = self.open.len() == 1;
        let Some(conditional) = self.open.last_mut() else {
            return Err(keyword.error(format!("this #{name} has no #if"), "remove it"));
        };
        if branch == Branch::Endif {
            self.open.pop();
            return Ok(false);
        }
        if is_outermost {
            self.guard = None;
        }
        if conditional.has_else {
            let message = format!("this #{name} follows an #else");
            return Err(keyword.error(message, "is an #endif missing?"));
        }
        conditional.has_else = branch == Branch::Else;
        conditional.is_taken = conditional.has_else && !conditional.is_settled;
        Ok(!conditional.has_else && !conditional.is_settled)
    }

    pub(super) fn decide(&mut self, decision: Decision) {
        if let Some(conditional) = self.open.last_mut() {
            conditional.is_taken = decision.holds;
            conditional.is_settled = decision.holds;
            conditional.is_guessed |= decision.is_guessed;
        }
    }

    /// A condition has to end in the file that starts it.
    pub(super) fn finish(&self) -> Result<()> {
        self.open
            .last()
            .map_or(Ok(()), |open| Err(open.start.error("this condition never ends", "add #endif")))
    }
}
