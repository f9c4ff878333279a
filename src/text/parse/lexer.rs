//! Splits text into tokens. It has no state, so reading can start at any token.

use std::borrow::Cow;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A keyword or a type such as `i32`.
    Word,
    /// `entry:`, `12:`, `"a b":`, and a field's name in debug information.
    Label,
    /// `%name`, for a value, a block or a type.
    Local,
    /// `@name`
    Global,
    /// `$name`
    Comdat,
    /// `#0`
    Group,
    /// `!12`
    Node,
    /// `!dx.valver`, `!DILocation`
    MetadataName,
    Integer,
    /// Any other number.
    Float,
    String,
    /// A string that its line ends in.
    OpenString,
    /// Any other single character, a `!` before `{` or `"` included.
    Mark(char),
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub(super) kind: Kind,
    pub(super) start: usize,
    pub(super) end: usize,
}

/// What a token calls something, without its sigil, quotes and escapes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Name<'t> {
    Number(u32),
    Text(Cow<'t, [u8]>),
}

impl Name<'_> {
    /// What the module stores: a number is only the text's way to refer to something unnamed.
    pub(super) fn stored(&self) -> &[u8] {
        match self {
            Self::Number(_) => &[],
            Self::Text(text) => text,
        }
    }
}

impl Token {
    pub(super) fn range(self) -> Range<usize> {
        self.start..self.end
    }

    /// For a label, or a token with a sigil.
    pub(super) fn name(self, text: &str) -> Name<'_> {
        let spelling = match self.kind {
            Kind::Label => &text[self.start..self.end - 1],
            _ => &text[self.start + 1..self.end],
        };
        match spelling.as_bytes() {
            [b'"', quoted @ .., b'"'] => Name::Text(unescape(quoted)),
            bare => spelling.parse().map_or_else(|_| Name::Text(unescape(bare)), Name::Number),
        }
    }
}

/// Replaces `\\`, and `\` with two hexadecimal digits. Any other backslash stands for itself.
pub(super) fn unescape(mut rest: &[u8]) -> Cow<'_, [u8]> {
    if !rest.contains(&b'\\') {
        return Cow::Borrowed(rest);
    }
    let mut bytes = Vec::with_capacity(rest.len());
    while let Some(&first) = rest.split_off_first() {
        let mut byte = [first];
        if first == b'\\' {
            if rest.get(..2).is_some_and(|digits| hex::decode_to_slice(digits, &mut byte).is_ok()) {
                rest = &rest[2..];
            } else {
                rest = rest.strip_prefix(b"\\").unwrap_or(rest);
            }
        }
        bytes.push(byte[0]);
    }
    Cow::Owned(bytes)
}

pub(super) fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let next = |token: &Token| Some(token_at(text, token.end));
    std::iter::successors(Some(token_at(text, 0)), next).take_while(|token| token.kind != Kind::End)
}

#[inline]
fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_' | b'$')
}

/// Where the bytes from `start` on stop being `wanted`.
#[inline]
fn run_end(bytes: &[u8], start: usize, wanted: impl Fn(u8) -> bool) -> usize {
    start + bytes[start..].iter().take_while(|&&byte| wanted(byte)).count()
}

pub(super) fn line_end(bytes: &[u8], start: usize) -> usize {
    run_end(bytes, start, |byte| byte != b'\n' && byte != b'\r')
}

/// The first token at or after `offset`, which is between tokens.
pub(super) fn token_at(text: &str, offset: usize) -> Token {
    let (bytes, mut start) = (text.as_bytes(), offset);
    loop {
        start = match bytes[start..] {
            [] => return Token { kind: Kind::End, start, end: start },
            [b' ' | b'\t'..=b'\r', ..] => start + 1,
            [b';', ..] => line_end(bytes, start),
            [0xEF, 0xBB, 0xBF, ..] if start == 0 => '\u{FEFF}'.len_utf8(),
            _ => break,
        }
    }
    let name_end = |from| run_end(bytes, from, is_name_byte);
    let quoted = |kind, quote: usize| {
        let end = run_end(bytes, quote + 1, |byte| !matches!(byte, b'"' | b'\n' | b'\r'));
        if bytes.get(end) == Some(&b'"') { (kind, end + 1) } else { (Kind::OpenString, end) }
    };
    let sigil = |sigil| match sigil {
        b'%' => Kind::Local,
        b'@' => Kind::Global,
        _ => Kind::Comdat,
    };
    let (kind, end) = match bytes[start..] {
        [first @ (b'%' | b'@' | b'$'), b'"', ..] => quoted(sigil(first), start + 1),
        [first @ (b'%' | b'@' | b'$'), next, ..] if is_name_byte(next) => {
            (sigil(first), name_end(start + 1))
        }
        [b'#', b'0'..=b'9', ..] => (Kind::Group, name_end(start + 1)),
        [b'!', b'0'..=b'9', ..] => (Kind::Node, name_end(start + 1)),
        [b'!', next, ..] if is_name_byte(next) || next == b'\\' => {
            let end = run_end(bytes, start + 1, |byte| is_name_byte(byte) || byte == b'\\');
            (Kind::MetadataName, end)
        }
        [b'"', ..] => quoted(Kind::String, start),
        [b'0'..=b'9', ..] | [b'-' | b'+', b'0'..=b'9', ..] => number(bytes, start),
        [first, ..] if is_name_byte(first) => (Kind::Word, name_end(start)),
        _ => {
            let mark = text[start..].chars().next().unwrap_or_default();
            (Kind::Mark(mark), start + mark.len_utf8())
        }
    };
    let can_be_label = matches!(kind, Kind::Word | Kind::String | Kind::Integer | Kind::Float);
    match can_be_label && bytes.get(end) == Some(&b':') {
        true => Token { kind: Kind::Label, start, end: end + 1 },
        false => Token { kind, start, end },
    }
}

fn number(bytes: &[u8], start: usize) -> (Kind, usize) {
    let digits_end = run_end(bytes, start + 1, |byte| byte.is_ascii_digit());
    let end = run_end(bytes, digits_end, is_name_byte);
    match bytes[end - 1..] {
        _ if end == digits_end => (Kind::Integer, end),
        [b'e' | b'E', b'+', ..] => (Kind::Float, run_end(bytes, end + 1, is_name_byte)),
        _ => (Kind::Float, end),
    }
}
