//! Splits a command line into flags with their values, and inputs.

use super::flags::{self, Flag, Form, Meaning};
use crate::{Error, Result};

pub(super) enum Word<'a> {
    /// With its value, and the one or two words that spell both.
    Flag(Flag, &'a str, &'a [&'a str]),
    Input(&'a str),
    Unknown(&'a str),
}

pub(super) fn split<'a>(all: &'a [&'a str]) -> Result<Vec<Word<'a>>> {
    let (mut words, mut split) = (all.iter().copied(), Vec::new());
    while let Some(word) = words.next() {
        let start = all.len() - words.len() - 1;
        let Some(name) = word.strip_prefix(['-', '/']).filter(|name| !name.is_empty()) else {
            split.extend((!word.is_empty()).then_some(Word::Input(word)));
            continue;
        };
        let found = flags::find(name).filter(|&(meaning, ..)| !is_absolute_path(word, meaning));
        let Some((meaning, form, rest)) = found else {
            split.push(if word.starts_with('/') { Word::Input(word) } else { Word::Unknown(word) });
            continue;
        };
        let mut next =
            || words.next().ok_or_else(|| Error::invalid(format!("{word} needs a value")));
        let value = match (meaning, form) {
            (Meaning::Unsupported, _) => {
                let help = "dxpack makes DXIL from HLSL: use DXC for this";
                return Err(Error::unsupported(format!("{word} is not supported")).with_help(help));
            }
            (_, Form::Separate) => next()?,
            (_, Form::Either) if rest.is_empty() => next()?,
            (_, Form::Pair) => next().and_then(|_| next())?,
            _ => rest,
        };
        if let Meaning::Known(flag) = meaning {
            split.push(Word::Flag(flag, value, &all[start..all.len() - words.len()]));
        }
    }
    Ok(split)
}

/// Tells `/Data/a.hlsl` from `/DNAME=a/b`, and `/Images/a.hlsl` from `/Iinclude/common`.
fn is_absolute_path(word: &str, meaning: Meaning) -> bool {
    use Flag::{Define, Entry, Profile, VariableName, Warning};
    let Some(rest) = word.strip_prefix('/') else { return false };
    let takes_no_path = matches!(
        meaning,
        Meaning::Known(Define | Entry | Profile | VariableName | Warning) | Meaning::Unsupported
    );
    let is_source = || rest.to_ascii_lowercase().ends_with(".hlsl") && !rest.starts_with("Fi/");
    rest.contains('/') && !rest.contains('=') && (takes_no_path || is_source())
}

/// The words of a response file, which `@FILE` names on a command line.
///
/// White space separates them, and double quotes group them. As on Windows, a backslash is an
/// ordinary character unless backslashes come before a quote. A line that starts with `#` is a
/// comment.
pub fn split_response_file(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for line in text.split(['\n', '\r']).filter(|line| !line.trim_start().starts_with('#')) {
        let (mut word, mut is_quoted, mut backslashes) = (None::<String>, false, 0_usize);
        for character in line.chars() {
            match character {
                '"' => {
                    let word = word.get_or_insert_default();
                    word.truncate(word.len() - backslashes.div_ceil(2));
                    match backslashes % 2 {
                        0 => is_quoted = !is_quoted,
                        _ => word.push('"'),
                    }
                }
                _ if character.is_whitespace() && !is_quoted => words.extend(word.take()),
                _ => word.get_or_insert_default().push(character),
            }
            backslashes = if character == '\\' { backslashes + 1 } else { 0 };
        }
        words.extend(word);
    }
    words
}
