//! Tokens, where they were spelled, and errors at such a place.

use std::ops::Range;
use std::rc::Rc;

use super::lex::Kind;
use crate::Error;

/// One reading of a file. A header that is included twice has two.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct InclusionId(pub(super) usize);

/// Bytes of a file's text, after its continued lines are joined.
#[derive(Clone, Copy)]
pub(super) struct Location {
    pub(super) inclusion: InclusionId,
    pub(super) start: usize,
    pub(super) end: usize,
}

impl Location {
    pub(super) fn new(inclusion: InclusionId, bytes: Range<usize>) -> Self {
        Self { inclusion, start: bytes.start, end: bytes.end }
    }

    pub(super) fn bytes(self) -> Range<usize> {
        self.start..self.end
    }

    pub(super) fn error(self, message: impl Into<String>, help: impl Into<String>) -> LocatedError {
        self.locate(Error::malformed(message).with_help(help))
    }

    pub(super) fn locate(self, error: Error) -> LocatedError {
        LocatedError { error, location: self }
    }
}

pub(super) struct LocatedError {
    pub(super) error: Error,
    pub(super) location: Location,
}

pub(super) type Located<T> = Result<T, LocatedError>;

#[derive(Clone)]
pub(super) struct Token {
    pub(super) kind: Kind,
    pub(super) text: Rc<str>,
    /// Where it was spelled. For a token that `#` or `##` made, where its first part was.
    pub(super) location: Location,
    pub(super) follows_space: bool,
    /// It names a macro and was met within that macro's own expansion, so it never expands.
    pub(super) is_painted: bool,
}

impl Token {
    pub(super) fn is(&self, text: &str) -> bool {
        &*self.text == text
    }

    /// Another token in the place of this one.
    pub(super) fn replaced(&self, kind: Kind, text: &str) -> Self {
        Self { kind, text: text.into(), is_painted: false, ..*self }
    }

    pub(super) fn replaced_by_truth(&self, holds: bool) -> Self {
        self.replaced(Kind::Number, if holds { "1" } else { "0" })
    }

    /// The error for finding this token where `wanted` belongs.
    pub(super) fn is_not(&self, wanted: &str) -> LocatedError {
        self.location.locate(Error::malformed(format!("expected {wanted}, found `{}`", self.text)))
    }

    /// The error for a line that ends after this token.
    pub(super) fn lacks(&self, wanted: &str) -> LocatedError {
        self.location.locate(Error::malformed(format!("expected {wanted} after `{}`", self.text)))
    }
}

/// The tokens as they were written, with one space for each run of blanks between them.
pub(super) fn spelling(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.follows_space && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(&token.text);
    }
    text
}
