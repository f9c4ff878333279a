//! Finds one named tuple in the text of a module of any LLVM version.
//!
//! The crate's parser takes only LLVM 3.7's syntax, and AMDGPU modules are newer. The syntax of a
//! tuple of integers and strings has not changed, so this reads those lines and no others.

use crate::support::limits::amdgpu::PAL_WORDS;
use crate::{Error, Result};

/// An operand of a metadata tuple.
pub(super) enum Operand {
    Word(u32),
    String(Vec<u8>),
    Other,
}

impl Operand {
    /// As in LLVM, a wider integer is cut to 32 bits.
    pub(super) fn word(number: i128) -> Self {
        let [a, b, c, d, ..] = number.to_le_bytes();
        Self::Word(u32::from_le_bytes([a, b, c, d]))
    }

    fn parse(tokens: &[&str]) -> Self {
        let parsed = match *tokens {
            ["i1", "true"] => Some(Self::Word(1)),
            ["i1", "false"] => Some(Self::Word(0)),
            [ty, number] if ty.starts_with('i') => integer(ty, number).map(Self::word),
            ["!", string] => unescaped(string).map(Self::String),
            _ => None,
        };
        parsed.unwrap_or(Self::Other)
    }
}

/// The operands of the first node that `!name = !{…}` lists.
pub(super) fn first_tuple(text: &str, name: &str) -> Result<Option<Vec<Operand>>> {
    let Some(mut list) = Tokens::of_tuple(text, name) else { return Ok(None) };
    if list.next() != Some("!") {
        return Ok(None);
    }
    let node = list.next().unwrap_or_default();
    let tuple = Tokens::of_tuple(text, node)
        .ok_or_else(|| list.blame(format!("!{node} is not defined as a tuple")))?;
    let start = tuple.clone();
    let (mut operands, mut tokens, mut depth) = (Vec::new(), Vec::new(), 0_usize);
    for token in tuple {
        match token {
            "," | "}" if depth == 0 => {
                operands.extend((!tokens.is_empty()).then(|| Operand::parse(&tokens)));
                PAL_WORDS.check(operands.len())?;
                if token == "}" {
                    return Ok(Some(operands));
                }
                tokens.clear();
                continue;
            }
            "{" | "(" | "[" | "<" => depth += 1,
            "}" | ")" | "]" | ">" => depth = depth.saturating_sub(1),
            _ => {}
        }
        // No operand that is read has more than two tokens.
        tokens.extend((tokens.len() < 3).then_some(token));
    }
    Err(start.blame("this tuple has no `}`".into()))
}

#[derive(Clone)]
struct Tokens<'a> {
    text: &'a str,
    position: usize,
}

impl<'a> Tokens<'a> {
    /// The tokens after the `{` of `!name = !{`.
    fn of_tuple(text: &'a str, name: &str) -> Option<Self> {
        let mut tokens = Self { text, position: 0 };
        while let Some(token) = tokens.next() {
            if token == "!" && tokens.clone().take(2).eq([name, "="]) {
                let mut opening = tokens.by_ref().skip(2).skip_while(|&token| token == "distinct");
                return opening.by_ref().take(2).eq(["!", "{"]).then_some(tokens);
            }
        }
        None
    }

    fn blame(&self, message: String) -> Error {
        Error::malformed(message).at_text(self.text, self.position.saturating_sub(1)..self.position)
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a str;

    /// A word, a string with its quotes, or any other single character.
    fn next(&mut self) -> Option<&'a str> {
        let mut rest = self.text[self.position..].trim_start();
        while rest.starts_with(';') {
            rest = rest.trim_start_matches(|c| !matches!(c, '\n' | '\r')).trim_start();
        }
        let is_word = |c: char| c.is_ascii_alphanumeric() || "-_.$".contains(c);
        let length = match rest.chars().next()? {
            '"' => rest[1..].find('"').map_or(rest.len(), |inside| inside + 2),
            first if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
            first => first.len_utf8(),
        };
        self.position = self.text.len() - rest.len() + length;
        Some(&rest[..length])
    }
}

/// Zero-extended from the width of its type.
fn integer(ty: &str, digits: &str) -> Option<i128> {
    let width: u32 = ty[1..].parse().ok()?;
    let number = match digits.strip_prefix("u0x").or(digits.strip_prefix("s0x")) {
        Some(hexadecimal) => i128::from_str_radix(hexadecimal, 16).ok()?,
        None => digits.parse().ok()?,
    };
    Some(number & ((1 << width.min(64)) - 1))
}

/// A string's bytes. An escape is `\\`, or a backslash and two hexadecimal digits.
fn unescaped(string: &str) -> Option<Vec<u8>> {
    let mut rest = string.strip_prefix('"')?.strip_suffix('"')?.as_bytes();
    let mut bytes = Vec::with_capacity(rest.len());
    while let Some(&first) = rest.first() {
        let mut escaped = [0];
        let (byte, length) = match rest {
            [b'\\', b'\\', ..] => (b'\\', 2),
            &[b'\\', high, low, ..] if hex::decode_to_slice([high, low], &mut escaped).is_ok() => {
                (escaped[0], 3)
            }
            _ => (first, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    Some(bytes)
}
