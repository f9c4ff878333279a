//! Splits a file into cases, and finds the directives in their comments.

use super::Outcome;
use crate::Error;
use crate::ir::Module;

/// Starts a case. The rest of the line may say what the case is about.
const SEPARATOR: &str = "; ---";

pub(super) struct Case {
    /// Its own lines, and then those that come before the file's first case.
    pub(super) text: String,
    /// Where it starts in the file.
    pub(super) first_line: usize,
    own_lines: usize,
}

/// A comment of the form `; name: text`.
#[derive(Clone, Copy)]
pub(super) struct Directive<'c> {
    pub(super) name: &'c str,
    pub(super) text: &'c str,
    /// The line of the case's text whose code it follows, if it follows any.
    pub(super) line: Option<usize>,
}

impl Directive<'_> {
    /// One that stands alone on its line is about any line.
    pub(super) fn is_about(&self, line: Option<usize>) -> bool {
        self.line.is_none() || self.line == line
    }
}

/// A line's code, and what follows its `;`.
pub(super) fn split_comment(line: &str) -> (&str, &str) {
    let mut is_quoted = false;
    let comment = line.split_once(|character| {
        is_quoted ^= character == '"';
        character == ';' && !is_quoted
    });
    comment.unwrap_or((line, ""))
}

impl Case {
    pub(super) fn all_in(file: &str) -> Vec<Self> {
        let lines: Vec<_> = file.lines().collect();
        let mut pieces = lines.chunk_by(|_, next| !next.starts_with(SEPARATOR)).peekable();
        let has_cases = lines.iter().any(|line| line.starts_with(SEPARATOR));
        let shared = pieces.next_if(|piece| has_cases && !piece[0].starts_with(SEPARATOR));
        let shared = shared.unwrap_or_default();
        let mut next_line = shared.len() + 1;
        let case = |own: &[&str]| {
            next_line += own.len();
            let text = [own, shared].concat().join("\n") + "\n";
            Self { text, first_line: next_line - own.len(), own_lines: own.len() }
        };
        pieces.map(case).collect()
    }

    pub(super) fn all_directives(&self) -> impl Iterator<Item = Directive<'_>> {
        self.text.lines().zip(1..).filter_map(|(line, number)| {
            let (code, comment) = split_comment(line);
            let (name, text) = comment.split_once(':')?;
            let line = (!code.trim().is_empty()).then_some(number);
            Some(Directive { name: name.trim(), text: text.trim(), line })
        })
    }

    pub(super) fn directives(&self, name: &str) -> impl Iterator<Item = Directive<'_>> {
        self.all_directives().filter(move |directive| directive.name == name)
    }

    /// The line of the file that a line of the case's text comes from.
    pub(super) fn line_in_file(&self, line: usize) -> usize {
        if line > self.own_lines { line - self.own_lines } else { self.first_line + line - 1 }
    }

    pub(super) fn describe(&self, error: &Error) -> String {
        let line = error.span().map_or(self.first_line, |span| self.line_in_file(span.line));
        format!("line {line}: {}", error.message())
    }

    pub(super) fn module(&self) -> Outcome<Module> {
        Module::from_text(&self.text).map_err(|error| self.describe(&error))
    }
}
