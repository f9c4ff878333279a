//! What validation and verification find: diagnostics with their places in a compiled shader.

use std::fmt::{self, Display};
use std::ops::{Deref, DerefMut};

use serde::Serialize;

use super::{Location, Rule};
use crate::support::limits;
use crate::support::terminal::Escaped;
use crate::{Diagnostic, Error, PartName, Result};

/// The class of a [`Fault`], for programs that react to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FaultKind {
    /// The file is no container, or its header or the layout of its parts is wrong.
    Structure,
    /// The digest is all zeros.
    Unsigned,
    /// The digest is wrong, or of a kind that does not suit the shader.
    Digest,
    /// A part that this kind of shader needs is absent.
    MissingPart,
    /// Two parts have one name.
    RepeatedPart,
    /// A part does not belong in this kind of container, or at its place.
    MisplacedPart,
    /// A part cannot be decoded.
    DamagedPart,
    /// The bitcode cannot be read, or breaks a rule of validation.
    Bitcode,
    /// A part is not the one that the bitcode gives.
    Mismatch,
    /// The root signature breaks a rule, or does not cover the bindings.
    RootSignature,
    /// The stages of a pipeline do not fit together.
    Linkage,
}

/// A [`Diagnostic`] about a compiled shader, with its place in the container and in the code.
///
/// It dereferences to the diagnostic, for `message`, `help` and `remedy`. In a [`Validation`]
/// every fault has a [`Rule`]. In a [`Report`](crate::Report) some have none, since Microsoft's
/// validator does not look at digests or pipelines.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault<R = Option<Rule>> {
    /// What is wrong, and how to fix it. Its code is the rule's name.
    pub diagnostic: Diagnostic,
    /// Its class.
    pub kind: FaultKind,
    /// The rule of Microsoft's validator that it breaks.
    pub rule: R,
    /// The part that holds it, or `None` for the input as a whole.
    pub part: Option<PartName>,
    /// The field's path in the JSON form, such as `bindings[2].space`.
    pub field: Option<String>,
    /// The value that the field should have.
    pub expected: Option<String>,
    /// The value that it has.
    pub found: Option<String>,
    /// Where it is in the shader's code.
    pub location: Location,
}

impl<R> Fault<R> {
    pub(crate) fn with_no_place(kind: FaultKind, rule: R, diagnostic: Diagnostic) -> Self {
        let (part, field, expected, found) = (None, None, None, None);
        Self { diagnostic, kind, rule, part, field, expected, found, location: Location::default() }
    }

    pub(crate) fn map_rule<T>(self, map: impl FnOnce(R) -> T) -> Fault<T> {
        let Self { diagnostic, kind, rule, part, field, expected, found, location } = self;
        Fault { diagnostic, kind, rule: map(rule), part, field, expected, found, location }
    }

    /// The message, led by the part and the field.
    fn placed_message(&self) -> String {
        match (self.part, &self.field) {
            (Some(part), Some(field)) => format!("{part} {field}: {}", self.message),
            (Some(part), None) => format!("{part}: {}", self.message),
            (None, Some(field)) => format!("{field}: {}", self.message),
            (None, None) => self.message.clone(),
        }
    }
}

impl Fault<Rule> {
    /// A fault of the code, with the advice of the rule's table.
    pub(crate) fn of_rule(rule: Rule, message: impl Into<String>) -> Self {
        let diagnostic = Diagnostic::error(rule.name(), message).with_help(rule.help());
        Self::with_no_place(FaultKind::Bitcode, rule, diagnostic)
    }

    /// Validation is about the code, so only another part is named.
    fn headline(&self) -> String {
        match self.kind == FaultKind::Bitcode || self.part.is_none() {
            true => self.message.clone(),
            false => self.placed_message(),
        }
    }
}

impl From<Fault<Rule>> for Fault {
    fn from(fault: Fault<Rule>) -> Self {
        fault.map_rule(Some)
    }
}

impl<R> Deref for Fault<R> {
    type Target = Diagnostic;

    fn deref(&self) -> &Diagnostic {
        &self.diagnostic
    }
}

impl<R> DerefMut for Fault<R> {
    fn deref_mut(&mut self) -> &mut Diagnostic {
        &mut self.diagnostic
    }
}

/// The rule, the message and the location.
impl Display for Fault<Rule> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}{}", self.rule, Escaped(&self.headline()), self.location)
    }
}

/// The part, the field, the message, the rule and the location.
impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Escaped(&self.placed_message()).fmt(f)?;
        self.rule.iter().try_for_each(|rule| write!(f, " [{rule}]"))?;
        self.location.fmt(f)
    }
}

impl<R: Serialize> Serialize for Fault<R> {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a, R> {
            kind: &'a FaultKind,
            part: &'a Option<PartName>,
            field: &'a Option<String>,
            message: &'a str,
            expected: &'a Option<String>,
            found: &'a Option<String>,
            help: &'a str,
            rule: &'a R,
            #[serde(flatten)]
            location: &'a Location,
        }
        let Self { diagnostic, kind, rule, part, field, expected, found, location } = self;
        let Diagnostic { message, help, .. } = diagnostic;
        Json { kind, part, field, message, expected, found, help, rule, location }.serialize(to)
    }
}

/// The result of a validation. Its `Display` form is the verdict and then each fault.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[must_use]
#[non_exhaustive]
pub struct Validation {
    /// What Microsoft's validator refuses the shader for: the first 200, if there are more.
    pub faults: Vec<Fault<Rule>>,
    /// What could not be checked, and what is valid but fails elsewhere.
    pub warnings: Vec<Fault<Rule>>,
}

impl Validation {
    /// Whether there is no fault.
    pub fn passed(&self) -> bool {
        self.faults.is_empty()
    }

    /// An error with a diagnostic for each fault, if there are any.
    pub fn into_result(self) -> Result<()> {
        Error::all(self.faults.into_iter().map(|fault| {
            let lead = if fault.span.is_none() { "the shader is not valid: " } else { "" };
            let message = format!("{lead}{} [{}]", fault.headline(), fault.rule);
            let notes = fault.location.lines().collect();
            Diagnostic { message, notes, ..fault.diagnostic }.into()
        }))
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
        for (level, faults) in [("error", &self.faults), ("warning", &self.warnings)] {
            for fault in faults {
                write!(f, "\n  {level}: {fault}\n    help: {}", Escaped(&fault.help))?;
            }
        }
        Ok(())
    }
}
