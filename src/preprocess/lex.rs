//! Splits text into C's preprocessing tokens.
//!
//! It works on the text as it was saved, so that offsets need no translation. A backslash at the
//! end of a line is stepped over wherever it stands, even within a token.

use std::borrow::Cow;
use std::ops::Range;

use super::{TokenFlags, TokenKind};
use crate::Error;

const BYTE_ORDER_MARK: char = '\u{FEFF}';

/// Whether each byte is an ASCII letter, a digit, `_` or `$`.
const IN_IDENTIFIER: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0_u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        byte += 1;
    }
    table
};

/// Whether each byte has no bearing on where its line ends.
const IS_INERT: [bool; 256] = {
    let (mut table, mut others) = ([true; 256], b"\n\r\"'/\\".as_slice());
    while let [byte, rest @ ..] = others {
        (table[*byte as usize], others) = (false, rest);
    }
    table
};

/// The kind of each byte that is a token whatever follows it.
const WHOLE_TOKEN: [Option<TokenKind>; 256] = {
    use TokenKind::*;
    by_byte(&[
        LeftParen,
        RightParen,
        LeftBracket,
        RightBracket,
        LeftBrace,
        RightBrace,
        Comma,
        Semicolon,
        Question,
        Tilde,
    ])
};

/// The kind of each byte that is a token unless more punctuation follows it.
const OPERATOR: [Option<TokenKind>; 256] = {
    use TokenKind::*;
    by_byte(&[Dot, Equal, Plus, Minus, Star, Slash, Less, Greater, Colon])
};

const fn by_byte(mut kinds: &[TokenKind]) -> [Option<TokenKind>; 256] {
    let mut table = [None; 256];
    while let [kind, rest @ ..] = kinds {
        (table[kind.spelling().as_bytes()[0] as usize], kinds) = (Some(*kind), rest);
    }
    table
}

/// A token whose text is not interned.
pub(crate) struct Lexeme {
    pub(crate) kind: TokenKind,
    pub(crate) flags: TokenFlags,
    pub(crate) bytes: Range<usize>,
    /// Its bytes may hold a continued line.
    may_be_continued: bool,
}

impl Lexeme {
    /// Its text, with continued lines joined.
    #[inline]
    pub(crate) fn text<'a>(&self, source: &'a str) -> Cow<'a, str> {
        let written = &source[self.bytes.clone()];
        if self.may_be_continued { joined(written).into() } else { written.into() }
    }
}

/// Where [`Lexer::next`] returns [`TokenKind::End`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Until {
    EndOfLine,
    EndOfFile,
}

/// A position in a text. It does not hold the text, so that one struct can own both.
#[derive(Clone, Copy, Default)]
pub(crate) struct Lexer {
    at: usize,
    met_continuation: bool,
    /// The offset of a `/*` that has no end.
    pub(crate) open_comment: Option<usize>,
}

impl Lexer {
    pub(super) fn at(offset: usize) -> Self {
        Self { at: offset, ..Self::default() }
    }

    pub(super) fn offset(&self) -> usize {
        self.at
    }

    #[inline(always)]
    pub(crate) fn next(&mut self, text: &str, until: Until) -> Lexeme {
        let flags = self.skip_blanks(text, until);
        let start = self.at;
        self.met_continuation = false;
        let kind = match text.as_bytes().get(start) {
            None | Some(b'\n' | b'\r') => TokenKind::End,
            Some(b'0'..=b'9') => self.number(text.as_bytes()),
            Some(&first) if IN_IDENTIFIER[first as usize] => self.identifier(text),
            Some(&first) if first.is_ascii() => {
                self.at += 1;
                let whole = WHOLE_TOKEN[first as usize];
                whole.unwrap_or_else(|| self.punctuation(text.as_bytes(), first))
            }
            Some(_) => self.non_ascii(text),
        };
        Lexeme { kind, flags, bytes: start..self.at, may_be_continued: self.met_continuation }
    }

    /// [`next`](Self::next) in a few steps, for the many tokens that are plain names, brackets
    /// or operators after plain white space. For any other it stays where it is.
    #[inline(always)]
    pub(super) fn next_if_simple(&mut self, bytes: &[u8]) -> Option<Lexeme> {
        let mut flags = if self.at == 0 { TokenFlags::STARTS_LINE } else { TokenFlags::empty() };
        let mut start = self.at;
        let mut first = *bytes.get(start)?;
        while first <= b' ' {
            match first {
                b' ' | b'\t' => flags |= TokenFlags::FOLLOWS_SPACE,
                b'\n' | b'\r' => flags |= TokenFlags::FOLLOWS_SPACE | TokenFlags::STARTS_LINE,
                _ => return None,
            }
            start += 1;
            first = *bytes.get(start)?;
        }
        let mut end = start + 1;
        let kind = if IN_IDENTIFIER[first as usize] && !first.is_ascii_digit() {
            while IN_IDENTIFIER[*bytes.get(end)? as usize] {
                end += 1;
            }
            (bytes[end].is_ascii() && bytes[end] != b'\\').then_some(TokenKind::Identifier)?
        } else if let Some(kind) = WHOLE_TOKEN[first as usize] {
            kind
        } else {
            let next = *bytes.get(end)?;
            OPERATOR[first as usize].filter(|_| next == b' ' || next.is_ascii_alphabetic())?
        };
        self.at = end;
        Some(Lexeme { kind, flags, bytes: start..end, may_be_continued: false })
    }

    /// Moves to the line break that ends this line. One within a comment does not count.
    pub(super) fn skip_line(&mut self, text: &str) {
        let bytes = text.as_bytes();

        loop {
            self.skip_while(bytes, |byte| IS_INERT[byte as usize]);
            if self.next(text, Until::EndOfLine).kind == TokenKind::End {
                return;
            }
        }
    }

    /// Moves past the `#` of the next directive, from the end of a line. Returns whether there is
    /// one.
    pub(super) fn skip_to_directive(&mut self, text: &str) -> bool {
        loop {
            match self.next(text, Until::EndOfFile).kind {
                TokenKind::Hash => return true,
                TokenKind::End => return false,
                _ => self.skip_line(text),
            }
        }
    }

    #[inline(always)]
    fn skip_blanks(&mut self, text: &str, until: Until) -> TokenFlags {
        let bytes = text.as_bytes();
        let mut flags = if self.at == 0 { TokenFlags::STARTS_LINE } else { TokenFlags::empty() };
        while let Some(&byte) = bytes.get(self.at) {
            match byte {
                b' ' | b'\t' => self.skip_while(bytes, |byte| matches!(byte, b' ' | b'\t')),
                0x0B | 0x0C | 0 => self.at += 1,
                b'\n' | b'\r' if until == Until::EndOfFile => {
                    self.at += 1;
                    flags |= TokenFlags::STARTS_LINE;
                }
                b'/' if self.skip_comment(bytes) => {}
                b'\\' if continuation_length(&bytes[self.at..]) > 0 => {
                    self.at += continuation_length(&bytes[self.at..]);
                    continue;
                }
                0x80.. if self.accept_char(text, |c| c.is_whitespace() || c == BYTE_ORDER_MARK) => {
                }
                _ => break,
            }
            flags |= TokenFlags::FOLLOWS_SPACE;
        }
        flags
    }

    #[inline(always)]
    fn skip_while(&mut self, bytes: &[u8], belongs: impl Fn(u8) -> bool) {
        let mut at = self.at;
        while bytes.get(at).is_some_and(|&byte| belongs(byte)) {
            at += 1;
        }
        self.at = at;
    }

    /// At a `/`, moves past the comment that it starts, if it starts one.
    fn skip_comment(&mut self, bytes: &[u8]) -> bool {
        let start = self.at;
        self.at += 1;
        if self.accept(bytes, b'/') {
            while let Some(found) = memchr::memchr3(b'\n', b'\r', b'\\', &bytes[self.at..]) {
                self.at += found;
                if bytes[self.at] != b'\\' {
                    return true;
                }
                self.at += continuation_length(&bytes[self.at..]).max(1);
            }
        } else if self.accept(bytes, b'*') {
            while let Some(found) = memchr::memchr(b'*', &bytes[self.at..]) {
                self.at += found + 1;
                if self.accept(bytes, b'/') {
                    return true;
                }
            }
            self.open_comment = Some(start);
        } else {
            self.at = start;
            return false;
        }
        self.at = bytes.len();
        true
    }

    /// The next byte, past any continued lines, and the offset after it. At the end it is 0.
    #[inline(always)]
    fn peek(&self, bytes: &[u8]) -> (u8, usize) {
        let mut at = self.at;
        while bytes.get(at) == Some(&b'\\') && continuation_length(&bytes[at..]) > 0 {
            at += continuation_length(&bytes[at..]);
        }
        (bytes.get(at).copied().unwrap_or(0), at + 1)
    }

    #[inline(always)]
    fn accept_if(&mut self, bytes: &[u8], is_wanted: impl Fn(u8) -> bool) -> Option<u8> {
        let (byte, after) = self.peek(bytes);
        if after > bytes.len() || !is_wanted(byte) {
            return None;
        }
        self.met_continuation |= after != self.at + 1;
        self.at = after;
        Some(byte)
    }

    #[inline(always)]
    fn accept(&mut self, bytes: &[u8], wanted: u8) -> bool {
        self.accept_if(bytes, |byte| byte == wanted).is_some()
    }

    /// Takes all of `wanted`, or nothing.
    #[inline(always)]
    fn accept_all(&mut self, bytes: &[u8], wanted: &[u8]) -> bool {
        let mut ahead = *self;
        let is_there = wanted.iter().all(|&byte| ahead.accept(bytes, byte));
        if is_there {
            *self = ahead;
        }
        is_there
    }

    #[cold]
    fn accept_char(&mut self, text: &str, is_wanted: impl Fn(char) -> bool) -> bool {
        let next = text[self.at..].chars().next().filter(|&c| is_wanted(c));
        self.at += next.map_or(0, char::len_utf8);
        next.is_some()
    }

    #[cold]
    fn non_ascii(&mut self, text: &str) -> TokenKind {
        if self.accept_char(text, char::is_alphanumeric) {
            return self.identifier(text);
        }
        self.accept_char(text, |_| true);
        TokenKind::Unknown
    }

    #[inline(always)]
    fn identifier(&mut self, text: &str) -> TokenKind {
        let bytes = text.as_bytes();
        loop {
            self.skip_while(bytes, |byte| IN_IDENTIFIER[byte as usize]);
            let goes_on = match bytes.get(self.at) {
                Some(b'\\') => self.accept_if(bytes, |b| IN_IDENTIFIER[b as usize]).is_some(),
                Some(0x80..) => self.accept_char(text, char::is_alphanumeric),
                _ => false,
            };
            if !goes_on {
                return TokenKind::Identifier;
            }
        }
    }

    /// A number takes in letters, one point, and the sign of an exponent. As in DXC, a point that
    /// starts a swizzle is left, and `#INF` may follow a point.
    fn number(&mut self, bytes: &[u8]) -> TokenKind {
        let mut has_point = self.accept(bytes, b'.');
        let is_hex = self.accept(bytes, b'0')
            && self.accept_if(bytes, |b| matches!(b, b'x' | b'X')).is_some();
        let exponent = if is_hex { b'p' } else { b'e' };
        loop {
            self.skip_while(bytes, |byte| byte.is_ascii_digit());
            while let Some(byte) = self.accept_if(bytes, |b| b.is_ascii_alphanumeric() || b == b'_')
            {
                if byte.to_ascii_lowercase() == exponent {
                    self.accept_if(bytes, |sign| matches!(sign, b'+' | b'-'));
                }
            }
            let mut ahead = *self;
            if has_point || !ahead.accept(bytes, b'.') || matches!(ahead.peek(bytes).0, b'x' | b'r')
            {
                return TokenKind::Number;
            }
            (*self, has_point) = (ahead, true);
            self.accept_all(bytes, b"#INF");
        }
    }

    fn quoted(&mut self, bytes: &[u8], quote: u8, kind: TokenKind) -> TokenKind {
        let in_line = |byte| !matches!(byte, b'\n' | b'\r');
        self.skip_while(bytes, |byte| IS_INERT[byte as usize]);
        while let Some(byte) = self.accept_if(bytes, in_line) {
            if byte == quote {
                return kind;
            }
            if byte == b'\\' {
                self.accept_if(bytes, in_line);
            }
            self.skip_while(bytes, |byte| IS_INERT[byte as usize]);
        }
        TokenKind::Unknown
    }

    /// From just after its `first` byte.
    #[inline(always)]
    fn punctuation(&mut self, bytes: &[u8], first: u8) -> TokenKind {
        use TokenKind::*;
        let kind = match first {
            b'"' => return self.quoted(bytes, first, String),
            b'\'' => return self.quoted(bytes, first, Character),
            b'.' if self.peek(bytes).0.is_ascii_digit() => {
                self.at -= 1;
                return self.number(bytes);
            }
            b'.' => return if self.accept_all(bytes, b"..") { Ellipsis } else { Dot },
            b':' => return if self.accept(bytes, first) { ColonColon } else { Colon },
            b'#' => return if self.accept(bytes, first) { HashHash } else { Hash },
            b'+' if self.accept(bytes, first) => return PlusPlus,
            b'-' if self.accept(bytes, first) => return MinusMinus,
            b'-' if self.accept(bytes, b'>') => return Arrow,
            b'&' if self.accept(bytes, first) => return AmpAmp,
            b'|' if self.accept(bytes, first) => return PipePipe,
            // The rest mean something else when `=` follows.
            b'<' if self.accept(bytes, first) => (Shl, ShlEqual),
            b'>' if self.accept(bytes, first) => (Shr, ShrEqual),
            b'<' => (Less, LessEqual),
            b'>' => (Greater, GreaterEqual),
            b'=' => (Equal, EqualEqual),
            b'!' => (Bang, BangEqual),
            b'+' => (Plus, PlusEqual),
            b'-' => (Minus, MinusEqual),
            b'*' => (Star, StarEqual),
            b'/' => (Slash, SlashEqual),
            b'%' => (Percent, PercentEqual),
            b'&' => (Amp, AmpEqual),
            b'|' => (Pipe, PipeEqual),
            b'^' => (Caret, CaretEqual),
            _ => return Unknown,
        };
        let (alone, with_equal) = kind;
        if self.accept(bytes, b'=') { with_equal } else { alone }
    }
}

/// The length of the backslash and line break that `bytes` start with, or 0. As in DXC, blanks may
/// stand between the two.
fn continuation_length(bytes: &[u8]) -> usize {
    let blanks = bytes[1..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    match &bytes[1 + blanks..] {
        [b'\r', b'\n', ..] => blanks + 3,
        [b'\r' | b'\n', ..] => blanks + 2,
        _ => 0,
    }
}

/// The text without its continued lines' backslashes and line breaks.
#[cold]
pub(super) fn joined(mut text: &str) -> String {
    let mut joined = String::with_capacity(text.len());
    while let Some(backslash) = text.find('\\') {
        let length = continuation_length(&text.as_bytes()[backslash..]);
        joined.push_str(&text[..backslash + usize::from(length == 0)]);
        text = &text[backslash + length.max(1)..];
    }
    joined + text
}

/// The kind of the one token that all of `text` is, if it is one.
pub(crate) fn kind_of(text: &str) -> Option<TokenKind> {
    let first = Lexer::default().next(text, Until::EndOfLine);
    (first.bytes == (0..text.len())).then_some(first.kind)
}

/// The error for a [`Lexer::open_comment`].
pub(crate) fn open_comment() -> Error {
    Error::malformed("this comment never ends").with_help("add `*/`")
}
