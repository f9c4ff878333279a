//! Follows `#if` and its kin. A condition is true, false, or unknown (`None`).

use super::source::is_identifier;

/// An open `#if`, `#elif` or `#else`. The default is the file itself.
#[derive(Clone, Copy, Default)]
pub(super) struct Branch {
    pub(super) start: usize,
    /// It is not taken.
    pub(super) dead: bool,
    /// Where the innermost branch starts that holds it and may or may not be taken.
    pub(super) doubt: Option<usize>,
    /// The branches after it are not taken.
    last: bool,
    /// What the branches after it inherit as their `doubt`, if not their own start.
    outer_doubt: Option<usize>,
    /// It or one before it has an unknown condition.
    undecided: bool,
}

impl Branch {
    /// The branch of an `#if` within this one.
    pub(super) fn open(self, start: usize, holds: Option<bool>) -> Self {
        Self { last: self.dead, outer_doubt: self.doubt, undecided: false, ..self }
            .next(start, holds)
    }

    /// The branch of an `#elif` or `#else` after this one.
    pub(super) fn next(self, start: usize, holds: Option<bool>) -> Self {
        let undecided = self.undecided || holds.is_none();
        Self {
            start,
            dead: self.last || holds == Some(false),
            doubt: if undecided { Some(start) } else { self.outer_doubt },
            last: self.last || holds == Some(true),
            undecided,
            ..self
        }
    }
}

/// What a name stands for at some point of the file.
#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Unknown,
    Undefined,
    /// With its value, if that is a plain number.
    Defined(Option<u64>),
}

impl Meaning {
    pub(super) fn is_defined(self) -> Option<bool> {
        match self {
            Self::Unknown => None,
            Self::Undefined => Some(false),
            Self::Defined(_) => Some(true),
        }
    }
}

/// Whether DXC itself may define the name.
pub(super) fn is_predefined(name: &str) -> bool {
    const FAMILIES: [&str; 6] = ["__hlsl", "__HLSL", "__DXC", "__SHADER", "__GXX", "__has_"];
    name.ends_with("__") || FAMILIES.iter().any(|family| name.starts_with(family))
}

/// Decides one term, such as `0`, `NAME` or `!defined(NAME)`. Any longer condition is unknown.
pub(super) fn holds<'a>(
    words: impl Iterator<Item = &'a str>,
    meaning: impl Fn(&str) -> Meaning,
) -> Option<bool> {
    let mut words = words.peekable();
    let negated = words.next_if_eq(&"!").is_some();
    // One word more than the longest term shows that the condition goes on.
    let term = match *words.take(5).collect::<Vec<_>>() {
        ["defined", name] | ["defined", "(", name, ")"] => meaning(name).is_defined(),
        ["true"] => Some(true),
        [name] if is_identifier(name) => match meaning(name) {
            Meaning::Unknown => None,
            Meaning::Undefined => Some(false),
            Meaning::Defined(value) => value.map(|value| value != 0),
        },
        [number] => number.parse().ok().map(|value: u64| value != 0),
        _ => None,
    };
    term.map(|term| term != negated)
}
