//! The one form of an error or a warning. It is data until something prints it.

use std::fmt::{self, Display};

use crate::support::limits::{MESSAGE_CHARACTERS, QUOTED_CHARACTERS, TRAIL_STEPS};
use crate::support::terminal::Escaped;
use crate::{Remedy, SourceMap, SourcePosition, Span};

/// Whether a [`Diagnostic`] makes the operation fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// It is suspect, but passes.
    Warning,
    /// It fails.
    Error,
}

impl Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Error { "error" } else { "warning" })
    }
}

/// Another place that explains a [`Diagnostic`], such as an earlier definition.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Label {
    /// The place, which may be in another file.
    pub span: Span,
    /// What it has to do with the diagnostic.
    pub text: String,
}

/// An edit that would mend a [`Diagnostic`], for an editor to offer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fix {
    /// What to replace. It is empty for an insertion.
    pub span: Span,
    /// What to put there.
    pub replacement: String,
}

/// An error or a warning: what is wrong, where, and how to fix it.
///
/// ```
/// use dxpack::{Diagnostic, SourceMap};
///
/// let mut sources = SourceMap::new();
/// let file = sources.add_file("sum.calc", "1 + width")?;
/// let error = Diagnostic::error("undeclared", "`width` is not declared").at(file.slice(4..9));
/// assert_eq!(
///     error.display(&sources).to_string(),
///     "sum.calc:1:5: error: `width` is not declared\n1 + width\n    ^~~~~"
/// );
/// # Ok::<(), dxpack::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it is an error.
    pub severity: Severity,
    /// Its class, for programs that react to it. A warning's code is its name after `-W`.
    pub code: &'static str,
    /// What is wrong, with the values.
    pub message: String,
    /// Where it is in the source, or [`Span::NONE`].
    pub span: Span,
    /// Other places that explain it.
    pub labels: Vec<Label>,
    /// Further facts that have no place.
    pub notes: Vec<String>,
    /// How to fix it, or empty if no way is known.
    pub help: String,
    /// Edits of the source that would mend it.
    pub fixes: Vec<Fix>,
    /// The operation that does what `help` says, if there is one.
    pub remedy: Option<Remedy>,
}

impl Diagnostic {
    /// An error with no place yet.
    #[cold]
    #[inline(never)]
    pub fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            code,
            message: shortened(message.into()),
            span: Span::NONE,
            labels: Vec::new(),
            notes: Vec::new(),
            help: String::new(),
            fixes: Vec::new(),
            remedy: None,
        }
    }

    /// A warning with no place yet.
    #[cold]
    #[inline(never)]
    pub fn warning(code: &'static str, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, message) }
    }

    /// Gives it a place, unless it has one: the first place that is given is the most exact.
    #[must_use]
    #[cold]
    #[inline(never)]
    pub fn at(self, span: Span) -> Self {
        Self { span: self.span.or(span), ..self }
    }

    /// Points at another place too.
    #[must_use]
    #[cold]
    #[inline(never)]
    pub fn with_label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push(Label { span, text: shortened(text.into()) });
        self
    }

    /// Adds a fact.
    #[must_use]
    #[cold]
    #[inline(never)]
    pub fn with_note(mut self, text: impl Into<String>) -> Self {
        self.notes.push(shortened(text.into()));
        self
    }

    /// Says how to fix it.
    #[must_use]
    #[cold]
    #[inline(never)]
    pub fn with_help(self, text: impl Into<String>) -> Self {
        Self { help: text.into(), ..self }
    }

    /// Offers an edit of the source.
    #[must_use]
    #[cold]
    #[inline(never)]
    pub fn with_fix(mut self, span: Span, replacement: impl Into<String>) -> Self {
        self.fixes.push(Fix { span, replacement: replacement.into() });
        self
    }

    /// [`help`](#structfield.help), unless it is empty.
    pub fn help(&self) -> Option<&str> {
        Some(self.help.as_str()).filter(|help| !help.is_empty())
    }

    /// Whether its severity is [`Severity::Error`].
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The macros that led to its place, outermost first, and then its own labels. Of a long trail
    /// of macros, only both ends are given.
    pub fn related(&self, sources: &SourceMap) -> Vec<Label> {
        let mut trail: Vec<_> = sources.macro_trail(self.span).collect();
        if trail.len() > TRAIL_STEPS {
            trail.drain(TRAIL_STEPS / 2..trail.len() - TRAIL_STEPS / 2);
        }
        let label = |(name, span)| Label { span, text: format!("expanded from macro '{name}'") };
        trail.into_iter().rev().map(label).chain(self.labels.iter().cloned()).collect()
    }

    /// Prints as DXC and Clang do, which editors and build tools parse: the includes,
    /// `file:line:column: error: message`, the line with a caret, and then the notes. The text is
    /// safe for a terminal, and does not end in a line break.
    pub fn display<'a>(&'a self, sources: &'a SourceMap) -> impl Display + 'a {
        ClangForm { diagnostic: self, sources }
    }
}

/// A message may quote a value of any length. The place is before it, and the cause often after.
pub(super) fn shortened(message: String) -> String {
    let kept = MESSAGE_CHARACTERS / 2;
    match (message.char_indices().nth(kept), message.char_indices().nth_back(kept - 1)) {
        (Some((head, _)), Some((tail, _))) if head < tail => {
            format!("{}…{}", &message[..head], &message[tail..])
        }
        _ => message,
    }
}

struct ClangForm<'a> {
    diagnostic: &'a Diagnostic,
    sources: &'a SourceMap,
}

impl Display for ClangForm<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { diagnostic, sources } = *self;
        let includes: Vec<_> = sources.include_trail(diagnostic.span).take(TRAIL_STEPS).collect();
        for include in includes.into_iter().rev().filter_map(|span| sources.resolve(span)) {
            writeln!(f, "In file included from {}:{}:", Escaped(include.path), include.line)?;
        }
        let mut headline = format!("{}: {}", diagnostic.severity, diagnostic.message);
        if !diagnostic.is_error() {
            headline += &format!(" [-W{}]", diagnostic.code);
        }
        write_at(f, sources.resolve(diagnostic.span), &headline)?;
        for Label { span, text } in diagnostic.related(sources) {
            writeln!(f)?;
            write_at(f, sources.resolve(span), &format!("note: {text}"))?;
        }
        diagnostic.notes.iter().try_for_each(|note| write!(f, "\nnote: {}", Escaped(note)))?;
        diagnostic.help().iter().try_for_each(|help| write!(f, "\nhelp: {}", Escaped(help)))
    }
}

fn write_at(
    f: &mut fmt::Formatter<'_>,
    position: Option<SourcePosition<'_>>,
    headline: &str,
) -> fmt::Result {
    let Some(position) = position else { return Escaped(headline).fmt(f) };
    let (line, marked) = (position.line_text, position.marked.clone());
    let before = &line[..marked.start];
    let cut = before.char_indices().nth_back(QUOTED_CHARACTERS).map_or(0, |(at, _)| at);
    let [before, marked, after] =
        [&before[cut..], &line[marked.clone()], &line[marked.end..]].map(|part| {
            let part: String = part.chars().take(QUOTED_CHARACTERS + 1).collect();
            Escaped(&part.replace('\t', "    ")).to_string()
        });
    let indent = " ".repeat(before.chars().count());
    let tildes = "~".repeat(marked.chars().count().saturating_sub(1));
    write!(f, "{position}: {}\n{before}{marked}{after}\n{indent}^{tildes}", Escaped(headline))
}
