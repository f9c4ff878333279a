//! The C-like layer around the language: line continuations, comments and string literals.

use std::ops::Range;

use super::excerpt::Excerpt;
use super::{TextError, TextResult};

const BYTE_ORDER_MARK: char = '\u{FEFF}';

pub(super) fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub(super) fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(is_word_char)
}

/// The length of the run of such characters that `text` starts with.
pub(super) fn run(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|c| !belongs(c)).unwrap_or(text.len())
}

fn is_line_end(c: char) -> bool {
    matches!(c, '\n' | '\r')
}

/// Joins each line that ends in a backslash to the next. As in DXC, blanks may follow it.
pub(super) fn splice_lines(source: &str) -> Excerpt {
    let mut spliced = Excerpt::default();
    let mut kept_from = 0;
    for (backslash, _) in source.match_indices('\\') {
        let rest = source[backslash + 1..].trim_start_matches([' ', '\t']);
        if let Some(next) = rest.strip_prefix("\r\n").or_else(|| rest.strip_prefix(is_line_end)) {
            spliced.push(&source[kept_from..backslash], kept_from);
            kept_from = source.len() - next.len();
        }
    }
    spliced.push(&source[kept_from..], kept_from);
    spliced
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    LineEnd,
    /// White space or a comment.
    Blank,
    OpenComment,
    String,
    OpenString,
    /// An identifier or a number.
    Word,
    Symbol,
}

#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub(super) kind: Kind,
    pub(super) text: &'a str,
    pub(super) start: usize,
}

impl Piece<'_> {
    pub(super) fn bytes(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub(super) fn refuse_open_comment(&self) -> TextResult<()> {
        if self.kind != Kind::OpenComment {
            return Ok(());
        }
        Err(TextError::new(self.start..self.start + 2, "this comment never ends", "add `*/`"))
    }
}

/// Splits `source[bytes]` the way a C preprocessor does, as far as macros of strings need it.
#[derive(Clone)]
pub(super) struct Pieces<'a> {
    rest: &'a str,
    start: usize,
}

impl<'a> Pieces<'a> {
    pub(super) fn new(source: &'a str, bytes: Range<usize>) -> Self {
        Self { start: bytes.start, rest: source.get(bytes).unwrap_or_default() }
    }
}

impl<'a> Iterator for Pieces<'a> {
    type Item = Piece<'a>;

    fn next(&mut self) -> Option<Piece<'a>> {
        let rest = self.rest;
        let (kind, length) = match rest.chars().next()? {
            c if is_line_end(c) => (Kind::LineEnd, 1),
            c if c.is_whitespace() || c == BYTE_ORDER_MARK => (Kind::Blank, c.len_utf8()),
            c if is_word_char(c) => (Kind::Word, run(rest, is_word_char)),
            '/' if rest.starts_with("//") => (Kind::Blank, run(rest, |c| !is_line_end(c))),
            '/' if rest.starts_with("/*") => match rest[2..].find("*/") {
                Some(inner) => (Kind::Blank, inner + 4),
                None => (Kind::OpenComment, rest.len()),
            },
            '"' => string_literal(rest),
            '\'' if rest.starts_with("'\"'") => (Kind::Symbol, 3),
            c => (Kind::Symbol, c.len_utf8()),
        };
        let piece = Piece { kind, text: &rest[..length], start: self.start };
        self.rest = &rest[length..];
        self.start += length;
        Some(piece)
    }
}

fn string_literal(text: &str) -> (Kind, usize) {
    let mut escaped = false;
    for (offset, c) in text.char_indices().skip(1) {
        match c {
            '"' if !escaped => return (Kind::String, offset + 1),
            _ if is_line_end(c) => return (Kind::OpenString, offset),
            _ => escaped = c == '\\' && !escaped,
        }
    }
    (Kind::OpenString, text.len())
}

/// Bare text with spaces in the place of comments and line ends, so that offsets stay the same.
pub(super) fn on_one_line(text: &str) -> TextResult<String> {
    let mut line = String::with_capacity(text.len());
    let mut end = 0;
    for piece in Pieces::new(text, 0..text.len()) {
        piece.refuse_open_comment()?;
        if matches!(piece.kind, Kind::LineEnd | Kind::Blank) {
            line.extend(std::iter::repeat_n(' ', piece.text.len()));
        } else if piece.text == "#" || piece.kind == Kind::String {
            return Err(TextError::new(
                piece.bytes(),
                "this is HLSL source, not the bare text of a root signature",
                "name the string macro that holds it with --define, or drop the quotes",
            ));
        } else {
            line.push_str(piece.text);
            end = line.len();
        }
    }
    // An error at the end then points just past the last word.
    line.truncate(end);
    Ok(line)
}
