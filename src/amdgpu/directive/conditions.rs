//! Macros, loops and conditions. dxpack decides constant conditions and expands nothing else, so it
//! has to know when it is inside such a construct.

use super::expression::Symbols;
use super::lex::{Lexer, Token};
use crate::support::limits;
use crate::{Error, Result};

/// Whether an assembler would assemble a line once.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    Once,
    Unknown,
    Never,
}

const END_IF: &str = ".endif";

struct Construct<'a> {
    opener: Token<'a>,
    closer: &'static str,
    reach: Reach,
    /// The reach of an `.else` that came next.
    otherwise: Reach,
}

impl Construct<'_> {
    /// Starts a branch with this condition, which is `None` if it is not constant.
    fn branch(&mut self, holds: Option<bool>) {
        let (taken, passed) = match holds {
            Some(true) => (Reach::Once, Reach::Never),
            Some(false) => (Reach::Never, Reach::Once),
            None => (Reach::Unknown, Reach::Unknown),
        };
        self.reach = self.otherwise.max(taken);
        self.otherwise = self.otherwise.max(passed);
    }
}

#[derive(Default)]
pub(super) struct Conditions<'a> {
    open: Vec<Construct<'a>>,
    /// A macro can open a condition that a later line closes.
    has_macros: bool,
}

impl<'a> Conditions<'a> {
    pub(super) fn reach(&self) -> Reach {
        self.open.iter().map(|construct| construct.reach).max().unwrap_or(Reach::Once)
    }

    /// Follows a directive, and says whether it opens, continues or closes a construct.
    pub(super) fn follow(
        &mut self,
        first: Token<'a>,
        directive: &str,
        operands: &Lexer<'_>,
        symbols: &Symbols<'_>,
    ) -> Result<bool> {
        match directive {
            ".macro" => self.enter(first, ".endm", None)?,
            ".rept" | ".rep" | ".irp" | ".irpc" => self.enter(first, ".endr", None)?,
            ".endm" | ".endmacro" => self.leave_body(".endm"),
            ".endr" => self.leave_body(".endr"),
            ".else" | ".elseif" | END_IF => {
                match self.open.last_mut().filter(|open| open.closer == END_IF) {
                    Some(open) if directive == ".else" => open.branch(Some(true)),
                    Some(open) if directive == ".elseif" => {
                        open.branch(holds(".if", operands, symbols))
                    }
                    Some(_) => drop(self.open.pop()),
                    None if self.has_macros => {}
                    None => {
                        return Err(Error::malformed(format!("this `{directive}` has no `.if`")));
                    }
                }
            }
            _ if directive.starts_with(".if") => {
                self.enter(first, END_IF, holds(directive, operands, symbols))?
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Refuses a construct that is still open at the end of the text, since it hides all after it.
    pub(super) fn finish(&self, lexer: &Lexer<'_>) -> Result<()> {
        let Some(Construct { opener, closer, .. }) = self.open.last() else { return Ok(()) };
        let error = Error::malformed(format!("this `{}` has no `{closer}`", opener.text));
        Err(lexer.blame(error.with_help(format!("add `{closer}` where it ends")), Some(*opener)))
    }

    fn enter(
        &mut self,
        opener: Token<'a>,
        closer: &'static str,
        holds: Option<bool>,
    ) -> Result<()> {
        let mut construct =
            Construct { opener, closer, reach: Reach::Once, otherwise: Reach::Once };
        construct.branch(holds);
        self.has_macros |= closer != END_IF;
        self.open.push(construct);
        limits::NESTING.check(self.open.len()).map(drop)
    }

    /// The conditions within a macro's or loop's body need not end there.
    fn leave_body(&mut self, closer: &str) {
        if let Some(body) = self.open.iter().rposition(|open| open.closer == closer) {
            self.open.truncate(body);
        }
    }
}

fn holds(directive: &str, operands: &Lexer<'_>, symbols: &Symbols<'_>) -> Option<bool> {
    let value = || symbols.value_of_line(operands);
    // A name that is not assigned may still be a label, or come from the assembler's options.
    let is_defined = || symbols.is_assigned(operands.trial().token().ok()??.text).then_some(true);
    Some(match directive {
        ".if" | ".ifne" => value()? != 0,
        ".ifeq" => value()? == 0,
        ".iflt" => value()? < 0,
        ".ifle" => value()? <= 0,
        ".ifgt" => value()? > 0,
        ".ifge" => value()? >= 0,
        ".ifdef" => is_defined()?,
        ".ifndef" | ".ifnotdef" => !is_defined()?,
        _ => return None,
    })
}
