//! Errors and warnings on standard error, and the exit status that goes with them.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use dxpack::{Diagnostic, TextSyntax, decode_text};

use crate::message::{self, Origin};
use crate::snippets::{self, LONGEST_QUOTED_LINE};
use crate::{paths, remedy};

pub type Outcome<T = ()> = Result<T, Failure>;

/// Why a command stops. Its text is in the chosen message format, and safe to show on a terminal.
pub enum Failure {
    /// Bad input or a failed check.
    Input(String),
    /// Wrong usage that clap cannot see.
    Usage(String),
    /// Standard output cannot be written, so that there is no use in going on.
    Stdout(String),
    /// A failed check whose findings are already printed.
    Reported,
}

impl Failure {
    /// A fault in or with the file at `path`.
    pub fn in_file(path: &Path, message: impl Display, help: Option<&str>) -> Self {
        let mut text = printable(&format!("error: {}: {message}", paths::label(path)));
        if let Some(help) = help {
            text += &format!("\n  help: {}", printable(help));
        }
        let error = Diagnostic::error("input", message.to_string());
        let error = error.with_help(help.unwrap_or_default());
        Self::Input(message::formatted(&error, Origin::File(path), text))
    }

    /// A fault of the inputs together, and not of one file.
    #[cfg(feature = "hlsl")]
    pub fn in_inputs(message: impl Display) -> Self {
        Self::Input(without_place("input", message))
    }

    pub fn usage(message: impl Display) -> Self {
        Self::Usage(without_place("usage", message))
    }

    pub fn stdout(cause: impl Display) -> Self {
        Self::Stdout(without_place("output", format!("<stdout>: cannot write: {cause}")))
    }

    #[cfg(feature = "hlsl")]
    pub fn into_text(self) -> String {
        match self {
            Self::Input(text) | Self::Usage(text) | Self::Stdout(text) => text,
            Self::Reported => String::new(),
        }
    }

    pub fn report(&self) -> ExitCode {
        if let Self::Input(text) | Self::Usage(text) | Self::Stdout(text) = self {
            to_stderr(text);
        }
        ExitCode::from(if matches!(self, Self::Usage(_)) { 2 } else { 1 })
    }
}

/// Says which file a library error is about.
pub trait About<T> {
    fn about(self, path: &Path) -> Outcome<T>;
    /// Also quotes the line of `text` that the error points at.
    fn about_text(self, path: &Path, text: &str) -> Outcome<T>;
    /// The same for a file's bytes, which may or may not be text.
    fn about_input(self, path: &Path, bytes: &[u8]) -> Outcome<T>;
}

impl<T> About<T> for dxpack::Result<T> {
    fn about(self, path: &Path) -> Outcome<T> {
        self.map_err(|error| Failure::from_error(path, &error))
    }

    fn about_text(self, path: &Path, text: &str) -> Outcome<T> {
        self.map_err(|error| Failure::in_text(path, text, &error))
    }

    fn about_input(self, path: &Path, bytes: &[u8]) -> Outcome<T> {
        self.map_err(|error| Failure::in_input(path, bytes, &error))
    }
}

impl Failure {
    fn from_error(path: &Path, error: &dxpack::Error) -> Self {
        if let Some(failure) = Self::in_sources(error) {
            return failure;
        }
        let place = match (error.span(), error.offset()) {
            (Some(span), _) => format!(" (at line {}, column {})", span.line, span.column),
            (None, Some(offset)) => format!(" (at byte {offset})"),
            (None, None) => String::new(),
        };
        let origin = error.span().map_or(Origin::File(path), |span| Origin::Text(path, "", span));
        let first = without_source(path, error.diagnostic(), &place);
        let first = message::formatted(error.diagnostic(), origin, first);
        Self::Input(first + &other_errors(path, error))
    }

    /// An error that knows its own files.
    fn in_sources(error: &dxpack::Error) -> Option<Self> {
        let sources = error.sources().filter(|_| !error.diagnostic().span.is_none())?;
        let mut diagnostics = error.diagnostics().to_vec();
        if let Some(first) = diagnostics.iter_mut().find(|diagnostic| diagnostic.is_error()) {
            first.help = help(error).unwrap_or_default();
        }
        Some(Self::Input(snippets::render(&diagnostics, sources)))
    }

    fn in_text(path: &Path, text: &str, error: &dxpack::Error) -> Self {
        let quoted = || {
            let origin = Origin::Text(path, text, error.span()?);
            let first = message::formatted(error.diagnostic(), origin, quoted(path, text, error)?);
            Some(Self::Input(first + &other_errors(path, error)))
        };
        Self::in_sources(error).or_else(quoted).unwrap_or_else(|| Self::from_error(path, error))
    }

    /// An error about the file that has these bytes. In a text it quotes the line.
    pub fn in_input(path: &Path, bytes: &[u8], error: &dxpack::Error) -> Self {
        let text = error.span().and_then(|_| decode_text(bytes, TextSyntax::Preprocessed).ok());
        Self::in_text(path, &text.unwrap_or_default(), error)
    }
}

fn without_place(code: &'static str, message: impl Display) -> String {
    let error = Diagnostic::error(code, message.to_string());
    message::formatted(&error, Origin::Unknown, printable(&format!("error: {message}")))
}

fn without_source(path: &Path, diagnostic: &Diagnostic, place: &str) -> String {
    let Diagnostic { severity, message, notes, remedy, .. } = diagnostic;
    let mut text = printable(&format!("{severity}: {}: {message}{place}", paths::label(path)));
    text.extend(notes.iter().map(|note| format!("\n    {}", printable(note))));
    let help = diagnostic.help().map(|help| remedy::with_command(help, *remedy, None));
    text.extend(help.map(|help| format!("\n  help: {}", printable(&help))));
    text
}

/// Each diagnostic but the first error, after a line break.
fn other_errors(path: &Path, error: &dxpack::Error) -> String {
    let others =
        error.diagnostics().iter().filter(|other| !std::ptr::eq(*other, error.diagnostic()));
    let shown = |it| message::formatted(it, Origin::File(path), without_source(path, it, ""));
    others.map(|other| format!("\n{}", shown(other))).collect()
}

/// The error above its line of `text`, with a caret. `None` if there is no such line to show.
fn quoted(path: &Path, text: &str, error: &dxpack::Error) -> Option<String> {
    let span = error.span()?;
    // The renderer takes many times the memory of what it is given, so it gets one line.
    let start = text.get(..span.bytes.start)?.rfind('\n').map_or(0, |newline| newline + 1);
    let line = text[start..].lines().next().unwrap_or_default();
    let in_line = |offset: usize| (offset - start).min(line.len());
    let marked = in_line(span.bytes.start)..in_line(span.bytes.end);
    if line.len() > LONGEST_QUOTED_LINE || line.get(marked.clone()).is_none() {
        return None;
    }
    let snippet = Snippet::source(line)
        .line_start(span.line)
        .path(printable_path(path))
        .annotation(AnnotationKind::Primary.span(marked));
    let report = Level::ERROR
        .primary_title(printable(error.message()))
        .element(snippet)
        .elements(help(error).map(|help| Level::HELP.message(printable(&help))));
    Some(printable_lines(&Renderer::plain().render(&[report])))
}

fn help(error: &dxpack::Error) -> Option<String> {
    error.help().map(|help| remedy::with_command(help, error.remedy(), None))
}

pub fn warn(path: &Path, message: impl Display) {
    let text = printable(&format!("warning: {}: {message}", paths::label(path)));
    let warning = Diagnostic::warning("input", message.to_string());
    to_stderr(&message::formatted(&warning, Origin::File(path), text));
}

/// Prints a count or a remark.
pub fn status(text: impl Display) {
    to_stderr(&message::status(printable(&text.to_string())));
}

/// `1 file`, `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn to_stderr(line: &str) {
    // With standard error gone there is nowhere left to complain.
    let _ = writeln!(std::io::stderr().lock(), "{line}");
}

/// Escapes what a terminal would act on instead of showing: controls and direction overrides.
pub fn printable(text: &str) -> String {
    escaped(text, |c| c.escape_default().to_string())
}

pub fn printable_path(path: &Path) -> String {
    printable(&paths::label(path))
}

/// As `printable`, with each such character as `spell` gives it.
pub fn escaped(text: &str, spell: impl Fn(char) -> String) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}') {
            shown += &spell(c);
        } else {
            shown.push(c);
        }
    }
    shown
}

pub fn printable_lines(text: &str) -> String {
    text.split('\n').map(printable).collect::<Vec<_>>().join("\n")
}
