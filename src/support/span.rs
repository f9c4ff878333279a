//! A range of source text.

use std::ops::Range;

/// A range in the one space of offsets that holds all files and macro expansions.
///
/// It means nothing without the [`SourceMap`](crate::SourceMap) that gave it out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub(crate) start: u32,
    /// It may lie in another expansion than `start` does, and so be the smaller number.
    pub(crate) end: u32,
}

impl Span {
    /// No place. No text starts at offset 0.
    pub const NONE: Self = Self { start: 0, end: 0 };

    /// Whether it is [`NONE`](Self::NONE).
    pub const fn is_none(self) -> bool {
        self.start == 0
    }

    /// This span, or `other` if this one is [`NONE`](Self::NONE).
    #[must_use]
    pub const fn or(self, other: Self) -> Self {
        if self.is_none() { other } else { self }
    }

    /// From the start of this span to the end of `last`. If either is `NONE`, the other.
    #[must_use]
    pub const fn to(self, last: Self) -> Self {
        Self { start: self.or(last).start, end: last.or(self).end }
    }

    /// The empty span just after this one, where a missing token belongs.
    #[must_use]
    pub const fn after(self) -> Self {
        Self { start: self.end, end: self.end }
    }

    /// These bytes of the span, counted from its start and cut off at its end.
    #[must_use]
    #[inline]
    pub fn slice(self, bytes: Range<usize>) -> Self {
        let length = self.end.saturating_sub(self.start);
        let offset =
            |at: usize| self.start + u32::try_from(at.min(length as usize)).unwrap_or(length);
        Self { start: offset(bytes.start), end: offset(bytes.end) }
    }
}
