//! An error with its place in the source, before the source's text is at hand.

use std::fmt::Display;

use naga::Span;

use crate::validate::Rule;
use crate::{Error, ErrorKind};

pub(super) type Result<T> = std::result::Result<T, Failure>;

#[derive(Clone, Debug)]
pub(super) struct Failure {
    error: Error,
    span: Span,
}

impl Failure {
    /// `construct` is valid in the source language, and has no equivalent in Direct3D 12.
    pub(super) fn unsupported(construct: impl Display) -> Self {
        Error::new(ErrorKind::Unsupported, format!("{construct} cannot be compiled to DXIL")).into()
    }

    pub(super) fn invalid(message: impl Into<String>) -> Self {
        Error::new(ErrorKind::Invalid, message).into()
    }

    pub(super) fn with_help(self, help: impl Into<String>) -> Self {
        Self { error: self.error.with_help(help), ..self }
    }

    /// Whether the validator refused the compiled code for this rule.
    pub(super) fn breaks(&self, rule: Rule) -> bool {
        self.error.diagnostics().iter().any(|diagnostic| diagnostic.code == rule.name())
    }

    /// The first place that is given is the most exact, so it stays.
    pub(super) fn at(self, span: Span) -> Self {
        if self.span.is_defined() { self } else { Self { span, ..self } }
    }

    /// `text` is the source, where there is one.
    pub(super) fn into_error(self, text: Option<&str>) -> Error {
        let error = on_one_line(self.error);
        match text.zip(self.span.to_range()) {
            Some((text, bytes)) => error.at_text(text, bytes),
            None => error,
        }
    }
}

/// The validator gives a line to each place in the generated code, and a message has only one.
fn on_one_line(error: Error) -> Error {
    if error.span().is_some() || !error.message().contains('\n') {
        return error;
    }
    let lines = Vec::from_iter(error.message().lines().map(str::trim));
    error.help().into_iter().fold(Error::new(error.kind(), lines.join(" ")), Error::with_help)
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { error, span: Span::UNDEFINED }
    }
}
