//! As much of an assembler's lexer as it takes to find directives and read their operands.

use std::ops::Range;

use crate::amdgpu::value::Quoted;
use crate::{Error, Result};

const LINE_ENDS: [char; 2] = ['\n', '\r'];

const OPERATORS: [&str; 9] = ["<<", ">>", "<=", ">=", "==", "!=", "<>", "&&", "||"];

/// A word, a string or character with its quotes, an operator, or any other single character.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub(super) text: &'a str,
    start: usize,
}

impl Token<'_> {
    pub(super) fn bytes(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

#[derive(Clone)]
pub(super) struct Lexer<'a> {
    pub(super) source: &'a str,
    position: usize,
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_.$@".contains(c)
}

pub(super) fn is_symbol(token: &str) -> bool {
    token.starts_with(|c: char| is_word(c) && !c.is_ascii_digit())
}

fn is_blank(c: char) -> bool {
    (c.is_whitespace() || c == '\u{FEFF}') && !LINE_ENDS.contains(&c)
}

fn word_size(text: &str) -> usize {
    text.find(|c| !is_word(c)).unwrap_or(text.len())
}

impl<'a> Lexer<'a> {
    pub(super) fn new(source: &'a str) -> Self {
        Self { source, position: 0 }
    }

    fn rest(&self) -> &'a str {
        &self.source[self.position..]
    }

    fn skip_blanks(&mut self) {
        self.position = self.source.len() - self.rest().trim_start_matches(is_blank).len();
    }

    fn skip_to_line_end(&mut self) {
        self.position += self.rest().find(LINE_ENDS).unwrap_or(self.rest().len());
    }

    fn skip_line(&mut self) {
        self.skip_to_line_end();
        self.position += if self.rest().starts_with("\r\n") { 2 } else { self.rest().len().min(1) };
    }

    /// An error at a token, or with `None` at the end of the line.
    pub(super) fn blame(&self, error: Error, token: Option<Token<'_>>) -> Error {
        error.at_text(self.source, token.map_or(self.position..self.position, Token::bytes))
    }

    pub(super) fn expected(&self, wanted: &str, token: Option<Token<'_>>) -> Error {
        let found =
            token.map_or("the end of the line".into(), |token| Quoted(token.text).to_string());
        self.blame(Error::malformed(format!("expected {wanted}, found {found}")), token)
    }

    /// The next token on this line.
    pub(super) fn token(&mut self) -> Result<Option<Token<'a>>> {
        loop {
            self.skip_blanks();
            let (start, rest) = (self.position, self.rest());
            let size = match rest.as_bytes() {
                [] | [b'\n' | b'\r' | b';', ..] | [b'/', b'/', ..] => return Ok(None),
                [b'/', b'*', ..] => {
                    let unclosed =
                        || self.blame(Error::malformed("this comment has no `*/`"), None);
                    self.position += 4 + rest[2..].find("*/").ok_or_else(unclosed)?;
                    continue;
                }
                [b'"', ..] => string_size(rest.as_bytes()),
                [b'\'', b' '..=b'~', b'\'', ..] => 3,
                _ if OPERATORS.iter().any(|operator| rest.starts_with(operator)) => 2,
                _ => word_size(rest).max(rest.chars().next().map_or(0, char::len_utf8)),
            };
            self.position += size;
            return Ok(Some(Token { text: &rest[..size], start }));
        }
    }

    pub(super) fn peek(&self) -> Result<Option<Token<'a>>> {
        self.clone().token()
    }

    /// Passes over what is left of this line.
    pub(super) fn finish_line(&mut self) -> Result<()> {
        while self.token()?.is_some() {}
        self.skip_line();
        Ok(())
    }

    /// The first token, after any labels, of the next line that has one.
    pub(super) fn statement(&mut self) -> Result<Option<Token<'a>>> {
        while !self.rest().is_empty() {
            match self.token()? {
                None | Some(Token { text: "#", .. }) => self.skip_line(),
                Some(_) if self.peek()?.is_some_and(|next| next.text == ":") => drop(self.token()?),
                first => return Ok(first),
            }
        }
        Ok(None)
    }

    pub(super) fn end_of_line(&mut self) -> Result<()> {
        self.token()?.map_or(Ok(()), |token| Err(self.expected("the end of the line", Some(token))))
    }

    /// Takes the next token if it is this one.
    pub(super) fn accept(&mut self, text: &str) -> Result<bool> {
        let is_next = self.peek()?.is_some_and(|token| token.text == text);
        if is_next {
            self.token()?;
        }
        Ok(is_next)
    }

    pub(super) fn expect(&mut self, text: &str) -> Result<()> {
        if self.accept(text)? {
            Ok(())
        } else {
            Err(self.expected(&format!("`{text}`"), self.peek()?))
        }
    }

    pub(super) fn comma(&mut self) -> Result<()> {
        match self.token()? {
            Some(Token { text: ",", .. }) => Ok(()),
            other => Err(self.expected("a comma", other)),
        }
    }

    /// Calls `item` for each operand up to the end of the line.
    pub(super) fn list(&mut self, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let mut first = true;
        while self.peek()?.is_some() {
            if !std::mem::take(&mut first) {
                self.comma()?;
            }
            item(self)?;
        }
        Ok(())
    }

    /// A lexer for trying out what follows. Placing its errors does not scan the whole source.
    pub(super) fn trial(&self) -> Self {
        Self::new(self.rest())
    }

    pub(super) fn bytes(&mut self) -> Result<Vec<u8>> {
        let token = self.token()?;
        let inside = token.and_then(|token| token.text.strip_prefix('"')?.strip_suffix('"'));
        let bytes = inside.and_then(|inside| unescape(inside.as_bytes()));
        bytes.ok_or_else(|| self.expected("a string in double quotes, with C's escapes", token))
    }

    pub(super) fn string(&mut self) -> Result<String> {
        let token = self.peek()?;
        String::from_utf8(self.bytes()?).map_err(|_| self.expected("UTF-8", token))
    }

    /// The whole lines between this one and the one that starts with `end`.
    pub(super) fn block(&mut self, opener: Token<'_>, end: &str) -> Result<Range<usize>> {
        self.end_of_line()?;
        self.skip_line();
        let start = self.position;
        while !self.rest().is_empty() {
            let line = self.position;
            self.skip_blanks();
            if self.rest()[..word_size(self.rest())].eq_ignore_ascii_case(end) {
                self.position += end.len();
                return self.end_of_line().map(|()| start..line);
            }
            self.skip_line();
        }
        let error = Error::malformed(format!("`{}` has no `{end}`", opener.text));
        Err(self.blame(error.with_help("put it on a line of its own after the YAML"), Some(opener)))
    }
}

/// A string that is not closed ends with its line.
fn string_size(text: &[u8]) -> usize {
    let mut size = 1;
    loop {
        match &text[size..] {
            [b'\\', b'"' | b'\\', ..] => size += 2,
            [b'"', ..] => return size + 1,
            [] | [b'\n' | b'\r', ..] => return size,
            _ => size += 1,
        }
    }
}

fn unescape(mut text: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(text.len());
    let digits = |text: &mut &[u8], radix: u8, most: usize| {
        let digit = |&c: &u8| u8::try_from(char::from(c).to_digit(radix.into())?).ok();
        let digits: Vec<_> = text.iter().take(most).map_while(digit).collect();
        *text = &text[digits.len()..];
        digits.into_iter().reduce(|sum, digit| sum.wrapping_mul(radix).wrapping_add(digit))
    };
    while let Some(&byte) = text.split_off_first() {
        bytes.push(match text.first() {
            _ if byte != b'\\' => byte,
            Some(b'0'..=b'7') => digits(&mut text, 8, 3)?,
            _ => match *text.split_off_first()? {
                b'x' | b'X' => digits(&mut text, 16, usize::MAX)?,
                b'b' => 0x08,
                b'f' => 0x0C,
                b'n' => b'\n',
                b'r' => b'\r',
                b't' => b'\t',
                quoted @ (b'"' | b'\\') => quoted,
                _ => return None,
            },
        });
    }
    Some(bytes)
}
