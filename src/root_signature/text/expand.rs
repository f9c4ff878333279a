//! Expands a macro to the text of a root signature.

use std::ops::Range;

use super::excerpt::Excerpt;
use super::macros::{Definition, Macros};
use super::source::{Kind, Piece, Pieces, is_identifier};
use super::{TextError, TextResult, at};
use crate::limits::{MACRO_EXPANSION_BYTES, NESTING};
use crate::{Error, ErrorKind};

const PREPROCESS: &str = "dxpack has no full preprocessor: compile this file with DXC, or give \
                          the root signature a macro of plain strings";

#[derive(Default)]
pub(super) struct Expansion {
    text: Excerpt,
    /// Bytes of definitions read so far, which bounds both the time and the result.
    cost: usize,
    after_string: bool,
    after_blank: bool,
    /// Identifiers outside strings that are no macro here. DXC passes them on as text.
    bare_words: Vec<Range<usize>>,
}

impl Expansion {
    /// The text that the macro stands for, without quotes, or `None` if there is no such macro.
    pub(super) fn of(macros: &Macros<'_>, name: &str) -> Option<TextResult<Self>> {
        let used_at = &macros.definitions_of(name).first()?.name;
        let mut expansion = Self::default();
        Some(expansion.add_macro(macros, name, used_at, 0).map(|()| expansion))
    }

    pub(super) fn text(&self) -> &str {
        self.text.text()
    }

    /// Moves an error to the file. One at a bare word is most likely a macro from another file.
    pub(super) fn trace(&self, mut error: TextError) -> TextError {
        let Range { start, end } = error.bytes;
        let word = self.bare_words.iter().find(|word| word.start < end && start < word.end);
        if let Some(word) = word.filter(|_| error.error.kind() == ErrorKind::Malformed) {
            let message = format!("{} is not a macro of this file", &self.text()[word.clone()]);
            let help = "#include is not followed: copy its definition here";
            error = TextError::new(word.clone(), message, help);
        }
        self.text.trace(error)
    }

    fn add_macro(
        &mut self,
        macros: &Macros<'_>,
        name: &str,
        used_at: &Range<usize>,
        depth: usize,
    ) -> TextResult<()> {
        let unsupported = |bytes: &Range<usize>, message: String| {
            at(bytes)(Error::new(ErrorKind::Unsupported, message).with_help(PREPROCESS))
        };
        let [definition, rivals @ ..] = macros.definitions_of(name) else { return Ok(()) };
        if depth >= NESTING.max {
            let message = format!("the macro {name} refers to itself, or is nested too deeply");
            return Err(TextError::new(used_at.clone(), message, "write its text out"));
        }
        let spelling = |it: &Definition| macros.words(it.body.clone()).map(|word| word.text);
        for rival in std::iter::once(definition).chain(rivals) {
            self.cost += rival.body.len().max(definition.body.len()) + 1;
            MACRO_EXPANSION_BYTES.check(self.cost).map_err(at(used_at))?;
            if macros.source[rival.body.clone()].starts_with('(') {
                return Err(unsupported(used_at, format!("the macro {name} takes arguments")));
            }
            if !spelling(rival).eq(spelling(definition)) {
                let message = format!(
                    "the macro {name} has different definitions under an #if that is not decided"
                );
                return Err(unsupported(&rival.name, message));
            }
        }
        let body = Pieces::new(macros.source, definition.body.clone());
        for piece in body.skip_while(|piece| piece.kind == Kind::Blank) {
            match piece.kind {
                Kind::Blank => self.after_blank = true,
                Kind::OpenString => {
                    let help = "add the closing quote, or end the line with a backslash";
                    return Err(TextError::new(piece.bytes(), "this string never ends", help));
                }
                Kind::Word if !macros.definitions_of(piece.text).is_empty() => {
                    self.add_macro(macros, piece.text, &piece.bytes(), depth + 1)?;
                }
                _ => self.add(piece),
            }
        }
        // Blanks at the end of a definition are no part of it.
        if spelling(definition).next().is_some() {
            self.after_blank = false;
        }
        Ok(())
    }

    /// DXC joins whatever follows a string to it, and keeps the spaces between other tokens.
    fn add(&mut self, piece: Piece<'_>) {
        if self.after_blank && !self.after_string {
            self.text.push(" ", piece.start);
        }
        if is_identifier(piece.text) {
            let start = self.text.text().len();
            self.bare_words.push(start..start + piece.text.len());
        }
        self.after_blank = false;
        self.after_string = piece.kind == Kind::String;
        match self.after_string {
            true => self.text.push(&piece.text[1..piece.text.len() - 1], piece.start + 1),
            false => self.text.push(piece.text, piece.start),
        }
    }
}
