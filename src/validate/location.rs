//! A place in a compiled shader's code.

use std::fmt::{self, Display};

use serde::Serialize;

use crate::support::terminal::{Escaped, joined};

/// Where a fault is in a shader's code. What does not apply, or is not known, is `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Location {
    /// The function's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub function: Option<String>,
    /// The block's name, or its number in the module's text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub block: Option<String>,
    /// The instruction or the metadata node, as text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instruction: Option<String>,
    /// The place in the shader's source, from debug information.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<SourceLine>,
    /// The line of a module that was given as text, counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
}

/// A place in a shader's source. It prints as `file:line:column`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SourceLine {
    /// The file's name, as the compiler was given it.
    pub file: String,
    /// The line, counted from 1.
    pub line: u32,
    /// The column, counted from 1, or 0 if it is not known.
    pub column: u32,
}

impl Display for SourceLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", Escaped(&self.file), self.line, self.column)
    }
}

impl Location {
    /// Where it is, in words, and then the instruction. Either may be absent.
    pub(super) fn lines(&self) -> impl Iterator<Item = String> {
        let parts = [
            self.line.map(|line| format!("line {line}")),
            self.function.as_ref().map(|name| format!("function {}", Escaped(name))),
            self.block.as_ref().map(|name| format!("block {}", Escaped(name))),
            self.source.as_ref().map(|source| format!("from {source}")),
        ];
        let place = joined(parts.iter().flatten(), ", ");
        let place = (!place.is_empty()).then(|| format!("at {place}"));
        place.into_iter().chain(self.instruction.iter().map(|text| format!("  {}", Escaped(text))))
    }
}

/// Nothing for a fault of the whole module, and otherwise indented lines that each start with a
/// line break, to follow a message.
impl Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines().try_for_each(|line| write!(f, "\n    {line}"))
    }
}
