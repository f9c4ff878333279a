//! The one error type: what went wrong, where, and how to fix it.

use std::fmt;
use std::ops::Range;

use crate::Remedy;
use crate::support::limits::MESSAGE_CHARACTERS;

/// A result whose error is [`Error`] unless said otherwise.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The class of an [`Error`], for programs that react to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is another kind of file than the operation takes.
    WrongFormat,
    /// The input is the right kind of file, but truncated or damaged.
    Malformed,
    /// The input is well formed, but breaks a rule of Direct3D or of the format.
    Invalid,
    /// The validator version is too old for the shader, or newer than dxpack knows.
    ValidatorVersion,
    /// The input uses something that dxpack does not handle.
    Unsupported,
    /// The input is past one of the documented limits.
    LimitExceeded,
}

/// A place in a text input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextSpan {
    /// The line, counted from 1.
    pub line: usize,
    /// The character within the line, counted from 1.
    pub column: usize,
    /// The bytes of the text that are at fault.
    pub bytes: Range<usize>,
}

impl TextSpan {
    fn new(text: &str, bytes: Range<usize>) -> Self {
        let boundary = |at: usize| (0..=at.min(text.len())).rfind(|&at| text.is_char_boundary(at));
        let start = boundary(bytes.start).unwrap_or(0);
        let end = boundary(bytes.end).unwrap_or(0).max(start);
        let before = &text[..start];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        Self {
            line: before.matches('\n').count() + 1,
            column: before[line_start..].chars().count() + 1,
            bytes: start..end,
        }
    }
}

/// Why an operation failed. Its `Display` form holds the place, the cause and the fix.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    help: Option<String>,
    remedy: Option<Remedy>,
    offset: Option<usize>,
    span: Option<TextSpan>,
}

impl Error {
    /// The class of the error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What is wrong, led by the part, function or field that it is wrong in.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// How to fix it, where there is a known way.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The operation that [`help`](Self::help) recommends, where it recommends one.
    pub fn remedy(&self) -> Option<Remedy> {
        self.0.remedy
    }

    /// The byte at fault, counted from the start of what [`message`](Self::message) names.
    pub fn offset(&self) -> Option<usize> {
        self.0.offset
    }

    /// The place at fault in a text input.
    pub fn span(&self) -> Option<&TextSpan> {
        self.0.span.as_ref()
    }

    /// An error of a tool that is built on this library, such as a compiler.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let message = shortened(message.into());
        let (help, remedy, offset, span) = (None, None, None, None);
        Self(Box::new(Details { kind, message, help, remedy, offset, span }))
    }

    pub(crate) fn wrong_format(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::WrongFormat, message)
    }

    pub(crate) fn malformed(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Malformed, message)
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub(crate) fn unsupported(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    /// Says how to fix it.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    pub(crate) fn with_remedy(mut self, remedy: Remedy) -> Self {
        self.0.remedy = Some(remedy);
        self
    }

    /// Keeps an offset that is already set: the innermost one is the most exact.
    pub(crate) fn at_offset(mut self, offset: usize) -> Self {
        self.0.offset.get_or_insert(offset);
        self
    }

    /// Points at these bytes of a text input.
    #[must_use]
    pub fn at_text(mut self, text: &str, bytes: Range<usize>) -> Self {
        self.0.span = Some(TextSpan::new(text, bytes));
        self
    }

    /// Leads the message with the thing that holds the fault.
    pub(crate) fn within(mut self, place: impl fmt::Display) -> Self {
        self.0.message = shortened(format!("{place}: {}", self.0.message));
        self
    }
}

/// A message may quote a value of any length. The place is before it, and the cause often after.
fn shortened(message: String) -> String {
    let kept = MESSAGE_CHARACTERS / 2;
    match (message.char_indices().nth(kept), message.char_indices().nth_back(kept - 1)) {
        (Some((head, _)), Some((tail, _))) if head < tail => {
            format!("{}…{}", &message[..head], &message[tail..])
        }
        _ => message,
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(span) = self.span() {
            write!(f, "line {}, column {}: ", span.line, span.column)?;
        }
        f.write_str(self.message())?;
        if let Some(offset) = self.offset() {
            write!(f, " (at byte {offset})")?;
        }
        match self.help() {
            Some(help) => write!(f, "; {help}"),
            None => Ok(()),
        }
    }
}

// `main() -> Result` and `unwrap` print `Debug`, so it has to be readable too.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind())
    }
}

impl std::error::Error for Error {}
