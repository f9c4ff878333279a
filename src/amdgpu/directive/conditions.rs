//! Macros, loops and conditions. dxpack expands none, so it has to know when it is inside one.

use super::lex::Lexer;
use crate::{Result, limits};

/// Whether an assembler would assemble a line once.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    Once,
    Unknown,
    Never,
}

#[derive(Default)]
pub(super) struct Conditions(Vec<Reach>);

impl Conditions {
    pub(super) fn reach(&self) -> Reach {
        self.0.iter().copied().max().unwrap_or(Reach::Once)
    }

    /// Follows a directive, and says whether it opens, continues or closes a construct.
    pub(super) fn follow(&mut self, directive: &str, operands: &Lexer<'_>) -> Result<bool> {
        let literal = || match operands.literal_line() {
            Some(0) => Reach::Never,
            Some(_) => Reach::Once,
            None => Reach::Unknown,
        };
        match (directive, self.0.last_mut()) {
            (".if", _) => self.0.push(literal()),
            (".else", Some(reach @ Reach::Never)) => *reach = Reach::Once,
            (".else", Some(reach @ Reach::Once)) => *reach = Reach::Never,
            (".elseif", Some(reach)) => *reach = Reach::Unknown,
            (".endif" | ".endm" | ".endmacro" | ".endr", _) => drop(self.0.pop()),
            (".macro" | ".rept" | ".rep" | ".irp" | ".irpc", _) => self.0.push(Reach::Unknown),
            _ if directive.starts_with(".if") => self.0.push(Reach::Unknown),
            _ => return Ok(directive == ".else"),
        }
        limits::NESTING.check(self.0.len()).map(|_| true)
    }
}
