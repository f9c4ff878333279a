//! An error at some bytes of the text that is being compiled.

use std::ops::Range;

use crate::{Error, Placed};

pub(super) type InText = Placed<Range<usize>>;
pub(super) type TextResult<T> = Result<T, InText>;

impl InText {
    pub(super) fn new(
        place: Range<usize>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        Self { place, error: Error::malformed(message).with_help(help) }
    }
}

/// Turns a plain error into one at these bytes.
pub(super) fn at(bytes: &Range<usize>) -> impl FnOnce(Error) -> InText {
    let place = bytes.clone();
    |error| InText { place, error }
}
