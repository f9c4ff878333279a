//! Turns a text file's bytes into text. Every text input comes in through [`decode_text`].

use std::borrow::Cow;
use std::char::REPLACEMENT_CHARACTER;

use crate::support::file_kind::FileKind;
use crate::support::limits::TEXT_BYTES;
use crate::{Error, Result};

/// The language of a text, which tells [`decode_text`] where its comments are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TextSyntax {
    /// JSON, which has no comments.
    Json,
    /// LLVM IR, with comments after `;`.
    LlvmIr,
    /// AMDGPU assembly, with C's comments and those after `;` or `#`.
    Assembly,
    /// WGSL, GLSL or a root signature's own text, with C's comments.
    Shader,
    /// HLSL and C. Only the preprocessor knows which text counts, so an undecodable byte becomes
    /// U+FFFD anywhere, and whatever reads the tokens refuses it there.
    Preprocessed,
}

/// Decodes UTF-8, or the UTF-16 that a byte-order mark announces. The mark is dropped.
///
/// A byte that cannot be decoded is an error with its line and column, unless it is in a comment.
///
/// ```
/// use dxpack::{TextSyntax, decode_text};
///
/// assert!(decode_text(b"ret void ; caf\xE9", TextSyntax::LlvmIr).is_ok());
/// let error = decode_text(b"\n!0 = !{!\"caf\xE9\"}", TextSyntax::LlvmIr).unwrap_err();
/// assert_eq!(error.span().map(|span| (span.line, span.column)), Some((2, 13)));
/// ```
pub fn decode_text(bytes: &[u8], syntax: TextSyntax) -> Result<Cow<'_, str>> {
    TEXT_BYTES.check(bytes.len())?;
    if let Some(kind) = FileKind::by_magic(bytes) {
        return Err(kind.instead_of(syntax.noun()));
    }
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(bytes);
    if text.chars().take(2).any(|character| character == '\0') {
        return Err(Error::wrong_format("the text starts with NUL bytes")
            .with_help("save it as UTF-8, or as UTF-16 with a byte-order mark"));
    }
    match has_errors.then(|| syntax.first_undecoded(&text)).flatten() {
        Some(at) => Err(undecodable().at_text(&text, at..at + REPLACEMENT_CHARACTER.len_utf8())),
        None => Ok(text),
    }
}

/// The error for a U+FFFD that decoding left in text that counts.
pub(crate) fn undecodable() -> Error {
    Error::malformed("a byte here is not valid UTF-8 or UTF-16")
        .with_help("save the file as UTF-8: it may be in a Windows code page such as 1252")
}

impl TextSyntax {
    fn noun(self) -> &'static str {
        match self {
            Self::Json => "a JSON description",
            Self::LlvmIr => "LLVM IR as text",
            Self::Assembly => "assembly text",
            Self::Shader | Self::Preprocessed => "source text",
        }
    }

    /// The offset of the first U+FFFD outside comments.
    fn first_undecoded(self, text: &str) -> Option<usize> {
        if self == Self::Preprocessed {
            return None;
        }
        let mut quote = None;
        let (mut at, mut previous) = (0, '\n');
        while let Some(next) = text[at..].chars().next() {
            let rest = &text[at..];
            let mut length = next.len_utf8();
            match (quote, next) {
                (_, REPLACEMENT_CHARACTER) => return Some(at),
                // LLVM IR spells a quote `\22`, and so needs no such rule.
                (Some(_), '\\') if rest[1..].starts_with(['"', '\\']) && self != Self::LlvmIr => {
                    length = 2;
                }
                (Some(opening), _) if next == opening || next == '\n' => quote = None,
                (Some(_), _) => {}
                (None, '"' | '\'') => quote = Some(next),
                (None, _) => length = self.comment_length(rest, previous).unwrap_or(length),
            }
            (at, previous) = (at + length, next);
        }
        None
    }

    /// The length of the comment that `rest` starts with, if it starts with one.
    fn comment_length(self, rest: &str, previous: char) -> Option<usize> {
        let has_c_comments = matches!(self, Self::Assembly | Self::Shader);
        let runs_to_line_end = match rest.as_bytes() {
            [b'/', b'*', ..] if has_c_comments => {
                return Some(rest[2..].find("*/").map_or(rest.len(), |inside| inside + 4));
            }
            [b'/', b'/', ..] => has_c_comments,
            [b';', ..] => matches!(self, Self::LlvmIr | Self::Assembly),
            [b'#', ..] => self == Self::Assembly && previous.is_whitespace(),
            _ => false,
        };
        runs_to_line_end.then(|| rest.find('\n').unwrap_or(rest.len()))
    }
}
