//! What a validation finds.

use std::fmt::{self, Display};

use serde::Serialize;

use super::Rule;
use crate::support::limits;
use crate::support::terminal::Escaped;
use crate::{Error, Result};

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

/// Nothing for a fault of the whole module, and otherwise indented lines that each start with a
/// line break, to follow a message.
impl Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            self.line.map(|line| format!("line {line}")),
            self.function.as_ref().map(|name| format!("function {}", Escaped(name))),
            self.block.as_ref().map(|name| format!("block {}", Escaped(name))),
            self.source.as_ref().map(|source| format!("from {source}")),
        ];
        if parts.iter().any(Option::is_some) {
            write!(
                f,
                "\n    at {}",
                crate::support::terminal::joined(parts.iter().flatten(), ", ")
            )?;
        }
        self.instruction.iter().try_for_each(|text| write!(f, "\n      {}", Escaped(text)))
    }
}

/// One breach of a rule. Its `Display` form holds the rule, the message and the location.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The rule.
    pub rule: Rule,
    /// What is wrong, with the values.
    pub message: String,
    /// Where it is.
    #[serde(flatten)]
    pub location: Location,
    /// How to fix it.
    pub help: String,
}

impl Diagnostic {
    pub(crate) fn new(rule: Rule, message: impl Into<String>) -> Self {
        let (location, help) = (Location::default(), rule.help().into());
        Self { rule, message: message.into(), location, help }
    }
}

impl Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}{}", self.rule, Escaped(&self.message), self.location)
    }
}

/// The result of a validation. Its `Display` form is the verdict and then each diagnostic.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[must_use]
#[non_exhaustive]
pub struct Validation {
    /// What Microsoft's validator refuses the shader for: the first 200, if there are more.
    pub faults: Vec<Diagnostic>,
    /// What could not be checked, and what is valid but fails elsewhere.
    pub warnings: Vec<Diagnostic>,
}

impl Validation {
    /// Whether there is no fault.
    pub fn passed(&self) -> bool {
        self.faults.is_empty()
    }

    /// An error that lists the faults, if there are any.
    pub fn into_result(self) -> Result<()> {
        match self.faults.as_slice() {
            [] => Ok(()),
            [only] => Err(Error::invalid(format!("the shader is not valid: {only}"))
                .with_help(only.help.as_str())),
            _ => {
                let faults = Self { warnings: Vec::new(), ..self };
                Err(Error::invalid(format!("the shader is not valid: {faults}")))
            }
        }
    }
}

impl Display for Validation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.faults.len() {
            0 => f.write_str("valid"),
            1 => f.write_str("1 fault"),
            count @ limits::FAULTS.. => write!(f, "{count} faults or more"),
            count => write!(f, "{count} faults"),
        }?;
        for (level, diagnostics) in [("error", &self.faults), ("warning", &self.warnings)] {
            for diagnostic in diagnostics {
                write!(f, "\n  {level}: {diagnostic}\n    help: {}", Escaped(&diagnostic.help))?;
            }
        }
        Ok(())
    }
}
