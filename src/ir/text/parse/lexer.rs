//! Splits text into tokens. It has no state, so reading can start at any token.

use std::borrow::Cow;
use std::ops::Range;

use memchr::{memchr2, memchr3};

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
    #[inline]
    pub(super) fn name(self, text: &str) -> Name<'_> {
        let spelling = self.without_sigil(text);
        match (decimal(spelling), spelling) {
            (Some(number), _) => Name::Number(number),
            (_, [b'"', quoted @ .., b'"']) => Name::Text(unescape(quoted)),
            _ if self.kind == Kind::MetadataName => Name::Text(unescape(spelling)),
            _ => Name::Text(Cow::Borrowed(spelling)),
        }
    }

    /// Its [`name`](Self::name), if that is a number.
    #[inline]
    pub(super) fn number(self, text: &str) -> Option<u32> {
        decimal(self.without_sigil(text))
    }

    #[inline]
    fn without_sigil(self, text: &str) -> &[u8] {
        match self.kind {
            Kind::Label => &text.as_bytes()[self.start..self.end - 1],
            _ => &text.as_bytes()[self.start + 1..self.end],
        }
    }
}

#[inline]
fn decimal(digits: &[u8]) -> Option<u32> {
    /// So few cannot overflow 64 bits.
    const MOST_DIGITS: usize = 19;
    let append = |number: u64, digit: &u8| {
        digit.is_ascii_digit().then(|| number * 10 + u64::from(digit - b'0'))
    };
    (digits.len() <= MOST_DIGITS).then(|| digits.iter().try_fold(0, append)?.try_into().ok())?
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
    static TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte.is_ascii() {
            table[byte as usize] =
                byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_' | b'$');
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

/// Where the bytes from `start` on stop being `wanted`.
#[inline]
fn run_end(bytes: &[u8], start: usize, wanted: impl Fn(u8) -> bool) -> usize {
    let mut end = start;
    while bytes.get(end).is_some_and(|&byte| wanted(byte)) {
        end += 1;
    }
    end
}

pub(super) fn line_end(bytes: &[u8], start: usize) -> usize {
    memchr2(b'\n', b'\r', &bytes[start..]).map_or(bytes.len(), |length| start + length)
}

/// The first token at or after `offset`, which is between tokens.
pub(super) fn token_at(text: &str, offset: usize) -> Token {
    let bytes = text.as_bytes();
    let mut start = offset + usize::from(bytes.get(offset) == Some(&b' '));
    let name_end = |from| run_end(bytes, from, is_name_byte);
    let (kind, end) = loop {
        start = match bytes.get(start) {
            None => return Token { kind: Kind::End, start, end: start },
            Some(&mark @ (b',' | b'=' | b'(' | b')' | b'*')) => {
                return Token { kind: Kind::Mark(mark.into()), start, end: start + 1 };
            }
            Some(b'%') if bytes.get(start + 1).copied().is_some_and(is_name_byte) => {
                return Token { kind: Kind::Local, start, end: name_end(start + 2) };
            }
            Some(b'a'..=b'z') => break (Kind::Word, name_end(start + 1)),
            Some(b'0'..=b'9') => break number(bytes, start),
            Some(b' ' | b'\t'..=b'\r') => run_end(bytes, start + 1, |byte| byte == b' '),
            Some(b';') => line_end(bytes, start),
            Some(0xEF) if start == 0 && text.starts_with('\u{FEFF}') => '\u{FEFF}'.len_utf8(),
            Some(_) => break rarer_token(text, start),
        }
    };
    let can_be_label = matches!(kind, Kind::Word | Kind::String | Kind::Integer | Kind::Float);
    match bytes.get(end) == Some(&b':') && can_be_label {
        true => Token { kind: Kind::Label, start, end: end + 1 },
        false => Token { kind, start, end },
    }
}

/// The kind and the end of a token that most instructions lack.
#[inline(never)]
fn rarer_token(text: &str, start: usize) -> (Kind, usize) {
    let bytes = text.as_bytes();
    let name_end = |from| run_end(bytes, from, is_name_byte);
    let quoted = |kind, quote: usize| {
        let length = memchr3(b'"', b'\n', b'\r', &bytes[quote + 1..]);
        let end = length.map_or(bytes.len(), |length| quote + 1 + length);
        if bytes.get(end) == Some(&b'"') { (kind, end + 1) } else { (Kind::OpenString, end) }
    };
    let sigil = |sigil| match sigil {
        b'%' => Kind::Local,
        b'@' => Kind::Global,
        _ => Kind::Comdat,
    };
    match bytes[start..] {
        [first @ (b'%' | b'@' | b'$'), b'"', ..] => quoted(sigil(first), start + 1),
        [first @ (b'@' | b'$'), next, ..] if is_name_byte(next) => {
            (sigil(first), name_end(start + 1))
        }
        [b'#', b'0'..=b'9', ..] => (Kind::Group, name_end(start + 1)),
        [b'!', b'0'..=b'9', ..] => (Kind::Node, name_end(start + 1)),
        [b'!', next, ..] if is_name_byte(next) || next == b'\\' => {
            let end = run_end(bytes, start + 1, |byte| is_name_byte(byte) || byte == b'\\');
            (Kind::MetadataName, end)
        }
        [b'"', ..] => quoted(Kind::String, start),
        [b'-' | b'+', b'0'..=b'9', ..] => number(bytes, start),
        [first, ..] if is_name_byte(first) => (Kind::Word, name_end(start)),
        _ => {
            let mark = text[start..].chars().next().unwrap_or_default();
            (Kind::Mark(mark), start + mark.len_utf8())
        }
    }
}

#[inline]
fn number(bytes: &[u8], start: usize) -> (Kind, usize) {
    let digits_end = run_end(bytes, start + 1, |byte| byte.is_ascii_digit());
    let end = run_end(bytes, digits_end, is_name_byte);
    match bytes[end - 1..] {
        _ if end == digits_end => (Kind::Integer, end),
        [b'e' | b'E', b'+', ..] => (Kind::Float, run_end(bytes, end + 1, is_name_byte)),
        _ => (Kind::Float, end),
    }
}
