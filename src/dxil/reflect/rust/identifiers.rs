//! Turns any name into an identifier in Rust's style that is no keyword and is not yet taken.

use std::collections::{HashMap, HashSet};

/// Those of every edition, with the reserved ones.
const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else \
    enum extern false final fn for gen if impl in let loop macro match mod move mut override priv \
    pub ref return self static struct super trait true try type typeof unsafe unsized use virtual \
    where while yield";

/// What the generated code itself relies on.
const RESERVED_TYPES: &str = "Self N PAD Padded Trimmed Clone Copy Debug PartialEq";

/// A struct's name is repeated for each of its fields, so only so many characters are kept.
const LONGEST: usize = 128;

/// The identifiers of one struct's fields, or of a file's types.
#[derive(Default)]
pub(super) struct Scope {
    taken: HashSet<String>,
    /// The last number that was put after each name, so that many equal names take linear time.
    last_suffix: HashMap<String, usize>,
}

impl Scope {
    /// In `UpperCamelCase`.
    pub(super) fn type_name(&mut self, name: &str) -> String {
        let capitalized = |word: &str| word[..1].to_ascii_uppercase() + &word[1..];
        let mut name: String = words(name).into_iter().map(capitalized).collect();
        if !name.starts_with(|c: char| c.is_ascii_alphabetic()) || is_among(&name, RESERVED_TYPES) {
            name.insert_str(0, "Struct");
        }
        self.unique(name, "")
    }

    /// In `snake_case`.
    pub(super) fn field_name(&mut self, name: &str) -> String {
        let mut name = words(name).join("_").to_ascii_lowercase();
        if name.is_empty() {
            name.push_str("unnamed");
        } else if name.starts_with(|c: char| c.is_ascii_digit()) {
            name.insert(0, '_');
        } else if is_among(&name, KEYWORDS) {
            name.push('_');
        }
        self.unique(name, "_")
    }

    fn unique(&mut self, name: String, separator: &str) -> String {
        let mut candidate = name.clone();
        while !self.taken.insert(candidate.clone()) {
            let suffix = self.last_suffix.entry(name.clone()).or_insert(1);
            *suffix += 1;
            candidate = format!("{}{separator}{suffix}", name.trim_end_matches('_'));
        }
        candidate
    }
}

fn is_among(name: &str, list: &str) -> bool {
    list.split(' ').any(|word| word == name)
}

/// The runs of ASCII letters and digits, split again where a capital follows a small letter.
fn words(name: &str) -> Vec<&str> {
    let name = name.char_indices().nth(LONGEST).map_or(name, |(end, _)| &name[..end]);
    let mut words = Vec::new();
    for mut run in name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|run| !run.is_empty()) {
        let is_boundary =
            |pair: &[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
        while let Some(last) = run.as_bytes().windows(2).position(is_boundary) {
            let word;
            (word, run) = run.split_at(last + 1);
            words.push(word);
        }
        words.push(run);
    }
    words
}
