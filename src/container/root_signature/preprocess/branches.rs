//! Follows `#if`, `#elif`, `#else` and `#endif` within one file.

use super::token::{Located, Location};

/// An `#if` whose `#endif` is still to come.
struct Conditional {
    start: Location,
    is_taken: bool,
    /// No later branch is taken.
    is_settled: bool,
    has_else: bool,
    is_guessed: bool,
}

/// The answer to a condition.
#[derive(Default)]
pub(super) struct Decision {
    pub(super) holds: bool,
    /// It tests a name that an include might define which was passed over.
    pub(super) is_guessed: bool,
}

#[derive(Default)]
pub(super) struct Branches(Vec<Conditional>);

impl Branches {
    pub(super) fn is_skipping(&self) -> bool {
        self.0.last().is_some_and(|open| !open.is_taken)
    }

    /// Whether a guess chose this branch, or one around it.
    pub(super) fn is_guessing(&self) -> bool {
        self.0.last().is_some_and(|open| open.is_guessed)
    }

    /// Follows the directive of this name. Says whether its condition counts, and so has to be
    /// given to [`decide`](Self::decide). Other conditions are not even read.
    pub(super) fn follow(&mut self, name: &str, at: Location) -> Located<bool> {
        let mut conditional = if name.starts_with("if") {
            let (is_settled, is_guessed) = (self.is_skipping(), self.is_guessing());
            Conditional { start: at, is_taken: false, is_settled, has_else: false, is_guessed }
        } else {
            self.0.pop().ok_or_else(|| at.error(format!("this #{name} has no #if"), "remove it"))?
        };
        if name == "endif" {
            return Ok(false);
        }
        if conditional.has_else {
            return Err(at.error(format!("this #{name} follows an #else"), "is an #endif missing?"));
        }
        conditional.has_else = name == "else";
        conditional.is_taken = conditional.has_else && !conditional.is_settled;
        let needs_decision = !conditional.has_else && !conditional.is_settled;
        self.0.push(conditional);
        Ok(needs_decision)
    }

    pub(super) fn decide(&mut self, decision: Decision) {
        if let Some(conditional) = self.0.last_mut() {
            conditional.is_taken = decision.holds;
            conditional.is_settled = decision.holds;
            conditional.is_guessed |= decision.is_guessed;
        }
    }

    /// A condition has to end in the file that starts it.
    pub(super) fn finish(&self) -> Located<()> {
        self.0
            .last()
            .map_or(Ok(()), |open| Err(open.start.error("this condition never ends", "add #endif")))
    }
}
