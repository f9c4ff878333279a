//! A tree to YAML text. It is LLVM's text, except where LLVM could not read that back.

use super::scalar;
use crate::Result;
use crate::amdgpu::{Map, Value, msgpack};
use crate::support::limits::amdgpu::TEXT_BYTES;

/// How integers from zero up are printed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::amdgpu) enum Radix {
    Decimal,
    Hexadecimal,
}

/// Writes one document, from its `---` line to its `...` line.
pub(in crate::amdgpu) fn write(root: &Map, radix: Radix) -> Result<String> {
    let mut writer = Writer { out: "---\n".into(), radix };
    if root.is_empty() {
        writer.out += "{}\n";
    }
    writer.map(root, 0)?;
    Ok(writer.out + "...\n")
}

struct Writer {
    out: String,
    radix: Radix,
}

impl Writer {
    /// Indents, unless the line already has a list's dash.
    fn start_item(&mut self, indent: usize) -> Result<()> {
        if self.out.ends_with('\n') {
            self.spaces(indent);
        }
        TEXT_BYTES.check(self.out.len()).map(drop)
    }

    fn spaces(&mut self, count: usize) {
        self.out.extend(std::iter::repeat_n(' ', count));
    }

    fn map(&mut self, map: &Map, indent: usize) -> Result<()> {
        for (key, value) in map.iter() {
            let key = self.text(&msgpack::key_value(key)?);
            // The assembler's lexer swallows the two characters after a single quote.
            if indent == 0 && self.out.ends_with("'\n") && needs_double_quotes(&key) {
                self.out.push('\n');
            }
            self.start_item(indent)?;
            self.string(&key, cannot_start_line(&key));
            self.out.push(':');
            if is_block(value) {
                self.out.push('\n');
            } else {
                self.spaces(16_usize.saturating_sub(key.len()).max(1));
            }
            self.value(value, indent + 2)?;
        }
        Ok(())
    }

    fn value(&mut self, value: &Value, indent: usize) -> Result<()> {
        let text = self.text(value);
        match value {
            Value::Map(map) if is_block(value) => return self.map(map, indent),
            Value::Array(items) if is_block(value) => {
                return items.iter().try_for_each(|item| {
                    self.start_item(indent)?;
                    self.out += "- ";
                    self.value(item, indent + 2)
                });
            }
            Value::String(_) => {
                if scalar::non_string(&text).is_some() {
                    self.out += "!str ";
                }
                self.string(&text, is_yaml_keyword(&text) || is_yaml_number(&text));
            }
            Value::Nil => self.out += "!nil ''",
            _ => self.out += &text,
        }
        self.out.push('\n');
        Ok(())
    }

    /// A value that fits on one line, without tag or quotes.
    fn text(&self, value: &Value) -> String {
        match value {
            Value::Nil => String::new(),
            Value::Bool(value) => value.to_string(),
            Value::Int(number) => number.to_string(),
            Value::UInt(number @ 1..) if self.radix == Radix::Hexadecimal => format!("{number:#x}"),
            Value::UInt(number) => number.to_string(),
            Value::Float(number) => float(*number),
            Value::String(text) => text.clone(),
            Value::Binary(bytes) => format!("!binary {}", hex::encode(bytes)),
            Value::Array(_) => "[]".into(),
            Value::Map(_) => "{}".into(),
        }
    }

    fn string(&mut self, text: &str, must_quote: bool) {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-^., \t".contains(c);
        if needs_double_quotes(text) {
            self.out.push('"');
            text.chars().for_each(|c| escape(c, &mut self.out));
            self.out.push('"');
        } else if must_quote
            || text.is_empty()
            || text.starts_with([' ', '\t', '-', ','])
            || text.ends_with([' ', '\t'])
            || !text.chars().all(is_plain)
        {
            self.out += &format!("'{}'", text.replace('\'', "''"));
        } else {
            self.out += text;
        }
    }
}

/// Escapes need them, and so does what the assembler's lexer would act on in single quotes.
fn needs_double_quotes(text: &str) -> bool {
    text.contains(|c| !matches!(c, ' '..='~' | '\t'))
        || [";", "\"", "//", "/*"].iter().any(|mark| text.contains(mark))
}

/// Whether a bare key would end the directive or the document, or be lexed as a broken float.
fn cannot_start_line(key: &str) -> bool {
    let is_numeric = key.trim_start_matches('.').starts_with(|c: char| c.is_ascii_digit());
    key.to_ascii_lowercase().starts_with(".end_")
        || key.starts_with("...")
        || (is_numeric && scalar::unsigned(key).is_none())
}

fn is_block(value: &Value) -> bool {
    value.as_map().is_some_and(|map| !map.is_empty())
        || value.as_array().is_some_and(|items| !items.is_empty())
}

fn escape(c: char, out: &mut String) {
    const NAMED: &str = "\0\x07\x08\t\n\x0B\x0C\r\x1B\"\\\u{85}\u{A0}\u{2028}\u{2029}";
    const NAMES: &str = "0abtnvfre\"\\N_LP";
    if let Some((_, name)) = NAMED.chars().zip(NAMES.chars()).find(|&(named, _)| named == c) {
        out.extend(['\\', name]);
    } else if c == '\'' || (c.escape_debug().len() == 1 && c != char::REPLACEMENT_CHARACTER) {
        out.push(c);
    } else {
        *out += &match u32::from(c) {
            code @ ..=0xFF => format!("\\x{code:02X}"),
            code @ ..=0xFFFF => format!("\\u{code:04X}"),
            code => format!("\\U{code:08X}"),
        };
    }
}

/// LLVM's seven digits, or as many more as it takes to get the same bytes back.
fn float(number: f64) -> String {
    if !number.is_finite() {
        let sign = if number.is_sign_negative() { "-" } else { "" };
        return format!("{sign}{}", if number.is_nan() { "nan" } else { "INF" });
    }
    let stored = |number| msgpack::narrowed(number).ok_or(number);
    let mut texts = (6..17).map(|digits| format!("{number:.digits$e}"));
    let text = texts.find(|text| text.parse().map(stored) == Ok(stored(number)));
    let text = text.unwrap_or_default();
    let (mantissa, exponent) = text.split_once('e').unwrap_or_default();
    format!("{mantissa}e{:+03}", exponent.parse::<i32>().unwrap_or(0))
}

fn is_yaml_keyword(text: &str) -> bool {
    const KEYWORDS: &str = "null Null NULL true True TRUE false False FALSE \
                            .nan .NaN .NAN .inf .Inf .INF";
    KEYWORDS.split(' ').any(|keyword| keyword == text)
}

/// Signs are left out: they need quotes anyway.
fn is_yaml_number(text: &str) -> bool {
    let all = |digits: &str, radix| !digits.is_empty() && digits.chars().all(|c| c.is_digit(radix));
    match text.split_at_checked(2) {
        Some(("0x", digits)) => all(digits, 16),
        Some(("0o", digits)) => all(digits, 8),
        _ => !text.starts_with(char::is_alphabetic) && text.parse::<f64>().is_ok(),
    }
}
