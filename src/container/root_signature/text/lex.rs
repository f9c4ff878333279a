//! Tokens, and the values that they spell.

use std::ops::Range;

use bitflags::Flags;

use super::error::{InText, TextResult};
use super::words::Keyword;
use crate::container::root_signature::json_float::rounded;
use crate::info::ResourceClass;

/// DXC cuts longer tokens in two, which no rule accepts.
const LONGEST_TOKEN: usize = 127;

/// A word, a number, one other character, or nothing at the end of the text.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub(super) text: &'a str,
    pub(super) start: usize,
}

impl Token<'_> {
    pub(super) fn bytes(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub(super) fn is_not(self, wanted: &str) -> InText {
        let found = match self.text {
            "" => "the end of the text".into(),
            "\t" => "a tab, which DXC does not allow inside the string".into(),
            text => format!("`{}`", text.escape_debug()),
        };
        let error = crate::Error::malformed(format!("expected {wanted}, found {found}"));
        InText { error, place: self.bytes() }
    }

    pub(super) fn is_none_of(self, wanted: &str, help: impl Into<String>) -> InText {
        let InText { error, place } = self.is_not(wanted);
        InText { error: error.with_help(help), place }
    }

    /// Whether it looks like a register of any kind and letter case.
    pub(super) fn resembles_register(self) -> bool {
        matches!(self.text.as_bytes(), [letter, b'0'..=b'9', ..] if letter.is_ascii_alphabetic())
    }

    pub(super) fn register(self, class: ResourceClass) -> TextResult<u32> {
        let letter = class.register_letter();
        // DXC reads the digits and ignores the rest of the word.
        let digits =
            self.text.strip_prefix(letter).map(|rest| &rest[..run(rest, |c| c.is_ascii_digit())]);
        digits.and_then(|digits| digits.parse().ok()).ok_or_else(|| {
            let help = format!("write {letter}0 to {letter}{}, with a lower-case letter", u32::MAX);
            self.is_none_of(&format!("a {class} register"), help)
        })
    }
}

pub(super) struct Tokens<'a> {
    text: &'a str,
    position: usize,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, position: 0 }
    }

    /// The end of the last token that was taken.
    pub(super) fn position(&self) -> usize {
        self.position
    }

    pub(super) fn peek(&self) -> Token<'a> {
        let rest = self.text[self.position..].trim_start_matches(' ');
        let length = match rest.chars().next() {
            // Takes more than a number can hold, so that an error shows all of `0x10` or `1.5.2`.
            Some('0'..='9' | '+' | '-' | '.') => {
                run(rest, |c| is_word_char(c) || "+-.".contains(c))
            }
            Some(c) if is_word_char(c) => run(rest, is_word_char),
            other => other.map_or(0, char::len_utf8),
        };
        Token { text: &rest[..length.min(LONGEST_TOKEN)], start: self.text.len() - rest.len() }
    }

    pub(super) fn take(&mut self) -> Token<'a> {
        let token = self.peek();
        self.position = token.bytes().end;
        token
    }

    /// Takes the next token if it is this one.
    pub(super) fn accept(&mut self, text: &str) -> bool {
        let found = self.peek().text.eq_ignore_ascii_case(text);
        if found {
            self.take();
        }
        found
    }

    pub(super) fn expect(&mut self, text: &str) -> TextResult<()> {
        if self.accept(text) { Ok(()) } else { Err(self.peek().is_not(&format!("`{text}`"))) }
    }

    pub(super) fn unsigned(&mut self) -> TextResult<u32> {
        let token = self.take();
        let help = "write it in decimal, from 0 to 4294967295";
        token.text.parse().map_err(|_| token.is_none_of("a whole number", help))
    }

    /// A number, or the keyword that stands for `value`.
    pub(super) fn unsigned_or(&mut self, keyword: &str, value: u32) -> TextResult<u32> {
        if self.accept(keyword) {
            return Ok(value);
        }
        let token = self.peek();
        self.unsigned().map_err(|_| token.is_not(&format!("a 32-bit decimal number or {keyword}")))
    }

    pub(super) fn float(&mut self) -> TextResult<f32> {
        let token = self.take();
        let help = "write it like 2, -0.5 or 1e3f; the largest is 3.402823466e+38f";
        float(token.text).ok_or_else(|| token.is_none_of("a number that fits a float", help))
    }

    pub(super) fn keyword<K: Keyword>(&mut self, wanted: &str) -> TextResult<K> {
        let token = self.take();
        K::spelled(token.text).ok_or_else(|| {
            let names: Vec<_> = K::NAMES.iter().collect();
            let lead = if K::PREFIX.is_empty() { "" } else { " followed by " };
            token
                .is_none_of(wanted, format!("write {}{lead}one of {}", K::PREFIX, names.join(", ")))
        })
    }

    /// `0`, or names joined by `|`.
    pub(super) fn flags<F: Flags<Bits = u32> + Copy>(&mut self) -> TextResult<F> {
        let mut flags = F::empty();
        if self.peek().text.parse() == Ok(0_u32) {
            self.take();
            return Ok(flags);
        }
        loop {
            let token = self.take();
            let flag = F::FLAGS.iter().find(|flag| flag.name().eq_ignore_ascii_case(token.text));
            flags.insert(*flag.map(bitflags::Flag::value).ok_or_else(|| {
                let names: Vec<_> = F::FLAGS.iter().map(bitflags::Flag::name).collect();
                token
                    .is_none_of("a flag", format!("write 0 alone, or any of {}", names.join(" | ")))
            })?);
            if !self.accept("|") {
                return Ok(flags);
            }
        }
    }
}

/// The length of the run of such characters that `text` starts with.
fn run(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|c| !belongs(c)).unwrap_or(text.len())
}

fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The float that DXC reads from this spelling.
pub(super) fn float(text: &str) -> Option<f32> {
    let magnitude = text.strip_prefix(['+', '-']).unwrap_or(text);
    if !magnitude.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return None;
    }
    // Whole numbers must fit 32 bits, and `-0` is a positive zero.
    if magnitude.bytes().all(|byte| byte.is_ascii_digit()) {
        let whole = text.parse::<i32>().map(f64::from).or(text.parse::<u32>().map(f64::from));
        return whole.ok().map(rounded);
    }
    // DXC rounds to a double first, and refuses one that underflows or is past the largest float.
    let wide: f64 = text.strip_suffix(['f', 'F']).unwrap_or(text).parse().ok()?;
    let mut mantissa = magnitude.chars().take_while(|c| !matches!(c, 'e' | 'E'));
    let underflows = !wide.is_normal() && mantissa.any(|c| matches!(c, '1'..='9'));
    (!underflows && wide.abs() <= f32::MAX.into()).then(|| rounded(wide))
}
