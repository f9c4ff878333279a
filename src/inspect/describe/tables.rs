//! The pieces that the tables for people are made of.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;
use serde_json::Value;

use crate::info::ResourceClass;
use crate::support::json;
use crate::support::terminal::{joined, table};

/// A table under a title, or nothing if it has no rows.
pub(super) fn section<const N: usize>(
    f: &mut Formatter<'_>,
    title: &str,
    heading: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> fmt::Result {
    let mut rows = rows.peekable();
    if rows.peek().is_some() {
        writeln!(f, "\n{title}")?;
    }
    table(f, heading, rows)
}

/// A small record's fields in words, such as `max vertices 3, topology Triangle`.
pub(super) fn in_words(record: &impl Serialize) -> String {
    fn words(value: &Value) -> String {
        match value {
            Value::Array(items) => joined(items.iter().map(words), " x "),
            Value::Object(fields) => {
                let field =
                    |(key, value): (&String, _)| key.replace('_', " ") + " " + &words(value);
                joined(fields.iter().map(field), ", ")
            }
            other => text(other),
        }
    }
    json::convert(record).map_or(String::new(), |value| words(&value))
}

/// A run of registers as `t3`, `t3..t5`, or `t3..` if it is unbounded.
pub(super) fn registers(class: Option<ResourceClass>, first: u32, last: u32) -> String {
    let letter = class.map_or('?', ResourceClass::register_letter);
    match (first, last) {
        (u32::MAX, _) => "none".into(),
        (_, u32::MAX) => format!("{letter}{first}.."),
        _ if first == last => format!("{letter}{first}"),
        _ => format!("{letter}{first}..{letter}{last}"),
    }
}

/// A cell that stays blank when there is nothing to say.
pub(super) fn shown_if(is_shown: bool, value: impl Display) -> String {
    if is_shown { value.to_string() } else { String::new() }
}

/// A JSON value as it is, but a string without its quotes.
pub(super) fn text(value: &Value) -> String {
    match value {
        Value::String(text) if !text.is_empty() => text.clone(),
        other => other.to_string(),
    }
}
