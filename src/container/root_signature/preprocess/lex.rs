//! Splits text into C's preprocessing tokens, blanks and line ends.

use std::ops::Range;

use crate::Error;

const BYTE_ORDER_MARK: char = '\u{FEFF}';

/// The operators of more than one character, longest first.
const OPERATORS: [&str; 25] = [
    "...", "<<=", ">>=", "->*", "##", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++", "--",
    "->", "::", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    LineEnd,
    /// White space or a comment.
    Blank,
    /// A `/*` with no end.
    OpenComment,
    String,
    Character,
    /// A quote with no partner, and the rest of its line.
    OpenQuote,
    Identifier,
    Number,
    Symbol,
}

#[derive(Clone, Copy)]
pub(crate) struct Lexeme<'a> {
    pub(crate) kind: Kind,
    pub(crate) text: &'a str,
    pub(crate) start: usize,
}

impl Lexeme<'_> {
    pub(crate) fn bytes(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

/// The lexemes of `text[bytes]`. Continued lines have to be joined first.
pub(crate) struct Lexemes<'a> {
    rest: &'a str,
    start: usize,
}

impl<'a> Lexemes<'a> {
    pub(crate) fn new(text: &'a str, bytes: Range<usize>) -> Self {
        Self { start: bytes.start, rest: text.get(bytes).unwrap_or_default() }
    }
}

impl<'a> Iterator for Lexemes<'a> {
    type Item = Lexeme<'a>;

    fn next(&mut self) -> Option<Lexeme<'a>> {
        let rest = self.rest;
        let (kind, length) = match rest.chars().next()? {
            c if is_line_end(c) => (Kind::LineEnd, 1),
            c if c.is_whitespace() || c == BYTE_ORDER_MARK => (Kind::Blank, c.len_utf8()),
            '0'..='9' => (Kind::Number, number_length(rest)),
            '.' if rest[1..].starts_with(|c: char| c.is_ascii_digit()) => {
                (Kind::Number, number_length(rest))
            }
            c if is_identifier_char(c) => (Kind::Identifier, run(rest, is_identifier_char)),
            '/' if rest.starts_with("//") => (Kind::Blank, run(rest, |c| !is_line_end(c))),
            '/' if rest.starts_with("/*") => match rest[2..].find("*/") {
                Some(inner) => (Kind::Blank, inner + 4),
                None => (Kind::OpenComment, rest.len()),
            },
            '"' => quoted(rest, '"', Kind::String),
            '\'' => quoted(rest, '\'', Kind::Character),
            c => {
                let operator = OPERATORS.iter().find(|operator| rest.starts_with(**operator));
                (Kind::Symbol, operator.map_or(c.len_utf8(), |operator| operator.len()))
            }
        };
        let lexeme = Lexeme { kind, text: &rest[..length], start: self.start };
        self.rest = &rest[length..];
        self.start += length;
        Some(lexeme)
    }
}

/// The kind of the one lexeme that all of `text` is, if it is one.
pub(crate) fn kind_of(text: &str) -> Option<Kind> {
    let first = Lexemes::new(text, 0..text.len()).next()?;
    (first.text.len() == text.len()).then_some(first.kind)
}

/// The error for a [`Kind::OpenComment`].
pub(crate) fn open_comment() -> Error {
    Error::malformed("this comment never ends").with_help("add `*/`")
}

/// The length of the run of such characters that `text` starts with.
pub(crate) fn run(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|c| !belongs(c)).unwrap_or(text.len())
}

pub(super) fn is_line_end(c: char) -> bool {
    matches!(c, '\n' | '\r')
}

fn is_identifier_char(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$')
}

/// A preprocessing number takes in letters, points, and the sign of an exponent.
fn number_length(text: &str) -> usize {
    let mut previous = '0';
    let end = text.find(|c: char| {
        let is_exponent_sign = matches!((previous, c), ('e' | 'E', '+' | '-'));
        previous = c;
        !(c.is_ascii_alphanumeric() || matches!(c, '_' | '.') || is_exponent_sign)
    });
    end.unwrap_or(text.len())
}

fn quoted(text: &str, quote: char, kind: Kind) -> (Kind, usize) {
    let mut is_escaped = false;
    for (offset, c) in text.char_indices().skip(1) {
        match c {
            _ if c == quote && !is_escaped => return (kind, offset + 1),
            _ if is_line_end(c) => return (Kind::OpenQuote, offset),
            _ => is_escaped = c == '\\' && !is_escaped,
        }
    }
    (Kind::OpenQuote, text.len())
}
