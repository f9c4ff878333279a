//! An error at some bytes of the text that is being compiled.

use std::ops::Range;

use crate::Error;

pub(super) struct TextError {
    pub(super) error: Error,
    pub(super) bytes: Range<usize>,
}

pub(super) type TextResult<T> = Result<T, TextError>;

impl TextError {
    pub(super) fn new(
        bytes: Range<usize>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        Self { error: Error::malformed(message).with_help(help), bytes }
    }
}

/// Turns a plain error into one at these bytes.
pub(super) fn at(bytes: &Range<usize>) -> impl FnOnce(Error) -> TextError {
    let bytes = bytes.clone();
    |error| TextError { error, bytes }
}
