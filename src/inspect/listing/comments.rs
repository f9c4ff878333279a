//! The lines of comment at the top of a listing.

use std::fmt::{Display, Write};

use crate::Result;
use crate::support::terminal::Escaped;

#[derive(Default)]
pub(super) struct Comments(String);

impl Comments {
    /// A name with a line break in it must not end the comment, so such characters are escaped.
    pub(super) fn line(&mut self, text: impl Display) {
        let text = text.to_string();
        self.0.push_str(if text.is_empty() { ";" } else { "; " });
        match text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
            true => self.0.push_str(&text),
            false => _ = write!(self.0, "{}", Escaped(&text)),
        }
        self.0.push('\n');
    }

    pub(super) fn unindented_line(&mut self, text: &'static str) {
        self.0.extend([";", text, "\n"]);
    }

    pub(super) fn blank(&mut self) {
        self.line("");
    }

    pub(super) fn heading(&mut self, title: impl Display) {
        self.blank();
        self.line(title);
        self.blank();
    }

    /// Notes an error in place of what could not be read.
    pub(super) fn readable<T>(&mut self, result: Result<T>) -> Option<T> {
        result.inspect_err(|error| self.line(format_args!("not shown: {}", error.message()))).ok()
    }

    pub(super) fn into_text(self) -> String {
        self.0
    }
}
