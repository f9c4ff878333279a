//! The one error type: what went wrong, where, and how to fix it.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::support::diagnostic::shortened;
use crate::support::limits::FAULTS;
use crate::support::terminal::{Escaped, joined};
use crate::{Diagnostic, Label, Remedy, SourceMap, Span};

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

impl ErrorKind {
    /// The code of a [`Diagnostic`] that has no more exact one.
    pub(crate) fn code(self) -> &'static str {
        match self {
            Self::WrongFormat => "wrong-format",
            Self::Malformed => "malformed",
            Self::Invalid => "invalid",
            Self::ValidatorVersion => "validator-version",
            Self::Unsupported => "unsupported",
            Self::LimitExceeded => "limit-exceeded",
        }
    }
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
///
/// It holds one or more [`Diagnostic`]s. Methods that speak of one mean the first error.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    /// Never empty.
    diagnostics: Vec<Diagnostic>,
    /// The index of the first error among them.
    first: usize,
    sources: Option<Arc<SourceMap>>,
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
        &self.diagnostic().message
    }

    /// How to fix it, where there is a known way.
    pub fn help(&self) -> Option<&str> {
        self.diagnostic().help()
    }

    /// The operation that [`help`](Self::help) recommends, where it recommends one.
    pub fn remedy(&self) -> Option<Remedy> {
        self.diagnostic().remedy
    }

    /// The byte at fault, counted from the start of what [`message`](Self::message) names.
    pub fn offset(&self) -> Option<usize> {
        self.0.offset
    }

    /// The place at fault in the text that the caller gave, or the `#include` there that leads to it.
    pub fn span(&self) -> Option<&TextSpan> {
        self.0.span.as_ref()
    }

    /// The first error.
    pub fn diagnostic(&self) -> &Diagnostic {
        &self.0.diagnostics[self.0.first]
    }

    pub(crate) fn diagnostic_mut(&mut self) -> &mut Diagnostic {
        &mut self.0.diagnostics[self.0.first]
    }

    /// Every error and warning of the run, in the order in which they were found.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0.diagnostics
    }

    /// The same, for a compiler that goes on after this error.
    pub fn into_diagnostics(self) -> Vec<Diagnostic> {
        self.0.diagnostics
    }

    /// The texts that the spans of [`diagnostics`](Self::diagnostics) refer to.
    pub fn sources(&self) -> Option<&SourceMap> {
        self.0.sources.as_deref()
    }

    /// An error of a tool that is built on this library, such as a compiler.
    #[cold]
    #[inline(never)]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self::listing(kind, vec![Diagnostic::error(kind.code(), message)])
    }

    /// The result of a run that reported these errors and warnings.
    #[cold]
    pub fn from_diagnostics(
        kind: ErrorKind,
        diagnostics: Vec<Diagnostic>,
        sources: impl Into<Arc<SourceMap>>,
    ) -> Self {
        Self::listing(kind, diagnostics).with_sources(sources)
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn listing(kind: ErrorKind, mut diagnostics: Vec<Diagnostic>) -> Self {
        if diagnostics.is_empty() {
            diagnostics.push(Diagnostic::error(kind.code(), "the operation failed"));
        }
        let first = diagnostics.iter().position(Diagnostic::is_error).unwrap_or(0);
        let (sources, offset, span) = (None, None, None);
        Self(Box::new(Details { kind, diagnostics, first, sources, offset, span }))
    }

    /// One error that holds the diagnostics of all these, or `Ok` if there are none. Its kind and
    /// its place in a text are those of the first.
    pub(crate) fn all(errors: impl IntoIterator<Item = Self>) -> Result<()> {
        let joined = errors.into_iter().take(FAULTS).reduce(|mut so_far, next| {
            so_far.0.diagnostics.extend(next.into_diagnostics());
            so_far
        });
        joined.map_or(Ok(()), Err)
    }

    /// Gives a place to each of its diagnostics that has none.
    #[must_use]
    #[cold]
    #[inline(never)]
    pub fn at(mut self, span: Span) -> Self {
        for diagnostic in &mut self.0.diagnostics {
            diagnostic.span = diagnostic.span.or(span);
        }
        self
    }

    /// Attaches the texts that its spans refer to, so that it prints with files and lines.
    #[must_use]
    pub fn with_sources(mut self, sources: impl Into<Arc<SourceMap>>) -> Self {
        let sources = sources.into();
        if let Some((text, bytes)) = sources.in_main_file(self.diagnostic().span) {
            self = self.at_text(text, bytes);
        }
        self.0.sources = Some(sources);
        self
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn wrong_format(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::WrongFormat, message)
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn malformed(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Malformed, message)
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn unsupported(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    /// Says how to fix it.
    #[must_use]
    #[cold]
    #[inline(never)]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.diagnostic_mut().help = help.into();
        self
    }

    /// Points at another place too.
    #[must_use]
    #[cold]
    #[inline(never)]
    pub fn with_label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.diagnostic_mut().labels.push(Label { span, text: shortened(text.into()) });
        self
    }

    pub(crate) fn with_remedy(mut self, remedy: Remedy) -> Self {
        self.diagnostic_mut().remedy = Some(remedy);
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

    /// Leads each message with the thing that holds the fault.
    #[cold]
    #[inline(never)]
    pub(crate) fn within(mut self, place: impl fmt::Display) -> Self {
        for Diagnostic { message, .. } in &mut self.0.diagnostics {
            *message = shortened(format!("{place}: {message}"));
        }
        self
    }
}

/// An error in a piece of something, before that piece is put into words or given a span.
pub(crate) struct Placed<P> {
    pub(crate) place: P,
    pub(crate) error: Error,
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::listing(ErrorKind::Invalid, vec![diagnostic])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(sources) = self.sources() {
            let printed = self.diagnostics().iter().map(|diagnostic| diagnostic.display(sources));
            return f.write_str(&joined(printed, "\n"));
        }
        for (index, diagnostic) in self.diagnostics().iter().enumerate() {
            let is_first_error = index == self.0.first;
            if index > 0 {
                writeln!(f)?;
            }
            if let Some(span) = self.span().filter(|_| is_first_error) {
                write!(f, "line {}, column {}: ", span.line, span.column)?;
            }
            f.write_str(&diagnostic.message)?;
            if let Some(offset) = self.offset().filter(|_| is_first_error) {
                write!(f, " (at byte {offset})")?;
            }
            diagnostic.help().iter().try_for_each(|help| write!(f, "; {help}"))?;
            diagnostic.notes.iter().try_for_each(|note| write!(f, "\n    {}", Escaped(note)))?;
        }
        Ok(())
    }
}

// `main() -> Result` and `unwrap` print `Debug`, so it has to be readable too.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind())
    }
}

impl std::error::Error for Error {}
