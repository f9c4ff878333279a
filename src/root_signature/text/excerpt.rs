//! Text that is put together from pieces of another text, and knows where each came from.

use super::TextError;

#[derive(Default)]
pub(super) struct Excerpt {
    text: String,
    /// Where each piece starts here, and where in the original.
    pieces: Vec<(usize, usize)>,
}

impl Excerpt {
    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn push(&mut self, piece: &str, origin: usize) {
        if !piece.is_empty() {
            self.pieces.push((self.text.len(), origin));
            self.text.push_str(piece);
        }
    }

    fn origin(&self, offset: usize) -> usize {
        let begun = self.pieces.partition_point(|&(start, _)| start <= offset);
        self.pieces[..begun].last().map_or(0, |&(start, origin)| origin + (offset - start))
    }

    /// Moves an error in this text to the original.
    pub(super) fn trace(&self, TextError { error, bytes }: TextError) -> TextError {
        let start = self.origin(bytes.start);
        let end = bytes.last().map_or(start, |last| self.origin(last) + 1);
        // The end may come from a macro that is defined further up.
        TextError { error, bytes: start..end.max(start) }
    }
}
