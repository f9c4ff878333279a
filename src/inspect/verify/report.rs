//! What a verification finds.

use std::fmt::{self, Display};

use serde::Serialize;

use crate::support::limits;
use crate::support::terminal::Escaped;
use crate::validate::{Fault, FaultKind, Rule};
use crate::{Diagnostic, DigestKind, Error, PartName, Remedy, Severity};

/// How to fix a fault: in words, and as an operation if there is one.
#[derive(Clone, Copy)]
pub(super) struct Advice<'a>(pub(super) &'a str, pub(super) Option<Remedy>);

pub(super) const REBUILD: Advice<'_> =
    Advice("regenerate the parts from the bitcode", Some(Remedy::RebuildParts));
pub(super) const RECOMPILE: Advice<'_> =
    Advice("compile the shader again", Some(Remedy::Recompile));

impl<'a> From<&'a str> for Advice<'a> {
    fn from(help: &'a str) -> Self {
        Self(help, None)
    }
}

impl Fault {
    pub(super) fn new<'a>(
        kind: FaultKind,
        message: impl Display,
        advice: impl Into<Advice<'a>>,
    ) -> Self {
        let diagnostic = Diagnostic::error("container", message.to_string());
        Self::with_no_place(kind, None, diagnostic).with_advice(advice)
    }

    /// `advice` stands in where the error has none.
    pub(super) fn from_error<'a>(
        kind: FaultKind,
        error: &Error,
        advice: impl Into<Advice<'a>>,
    ) -> Self {
        let place = error.offset().map_or(String::new(), |offset| format!(" (at byte {offset})"));
        let fault = Self::new(kind, format!("{}{place}", error.message()), advice);
        match error.help() {
            Some(help) => fault.with_advice(Advice(help, error.remedy())),
            None => fault,
        }
    }

    pub(super) fn in_code(fault: Fault<Rule>) -> Self {
        Self::from(fault).in_part(PartName::DXIL)
    }

    pub(super) fn with_advice<'a>(mut self, advice: impl Into<Advice<'a>>) -> Self {
        let Advice(help, remedy) = advice.into();
        (self.help, self.remedy) = (help.into(), remedy);
        self
    }

    pub(super) fn with_remedy(mut self, remedy: Remedy) -> Self {
        self.remedy = Some(remedy);
        self
    }

    pub(super) fn with_rule(mut self, rule: impl Into<Option<Rule>>) -> Self {
        self.rule = rule.into();
        self.code = self.rule.map_or("container", Rule::name);
        self
    }

    pub(super) fn in_part(self, part: PartName) -> Self {
        Self { part: Some(part), ..self }
    }

    pub(super) fn in_field(self, field: impl Display) -> Self {
        Self { field: Some(field.to_string()), ..self }
    }

    pub(super) fn with_values(self, expected: impl Display, found: impl Display) -> Self {
        Self { expected: Some(expected.to_string()), found: Some(found.to_string()), ..self }
    }
}

/// The result of [`verify`](crate::verify) or [`verify_pipeline`](crate::verify_pipeline).
///
/// Its `Display` form is what `dxpack verify` prints after a file's name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[must_use]
#[non_exhaustive]
pub struct Report {
    /// The kind of digest. `None` if it is wrong, and for a pipeline.
    pub digest: Option<DigestKind>,
    /// Whether the parts were compared with the bitcode, which takes a sound DXIL program.
    pub checked_against_bitcode: bool,
    /// What makes the check fail: the first 200, if there are more.
    pub faults: Vec<Fault>,
    /// What is suspect, but passes.
    pub warnings: Vec<Fault>,
}

impl Report {
    /// Whether there is no fault.
    pub fn passed(&self) -> bool {
        self.faults.is_empty()
    }

    pub(super) fn fail(&mut self, faults: impl IntoIterator<Item = Fault>) {
        self.faults.extend(faults.into_iter().take(limits::FAULTS - self.faults.len()));
    }

    pub(super) fn warn(&mut self, warnings: impl IntoIterator<Item = Fault>) {
        for mut warning in warnings.into_iter().take(limits::FAULTS - self.warnings.len()) {
            warning.severity = Severity::Warning;
            self.warnings.push(warning);
        }
    }

    fn write_verdict(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.faults.as_slice(), self.digest) {
            ([], None) => f.write_str("ok"),
            ([], Some(kind)) => {
                let reach = match kind {
                    DigestKind::Debug => ", which only the debug layer accepts",
                    DigestKind::Bypass => ", which needs Direct3D runtime 1.615 or later",
                    DigestKind::Preview => ", which needs developer mode",
                    DigestKind::Retail | DigestKind::None => "",
                };
                let depth = if self.checked_against_bitcode { "" } else { "; no DXIL to check" };
                write!(f, "ok ({kind} digest{reach}{depth})")
            }
            ([_], _) => f.write_str("1 fault"),
            (all, _) if all.len() >= limits::FAULTS => write!(f, "{} faults or more", all.len()),
            (all, _) => write!(f, "{} faults", all.len()),
        }
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_verdict(f)?;
        for (level, findings) in [("error", &self.faults), ("warning", &self.warnings)] {
            for same_fix in findings.chunk_by(|a, b| a.help == b.help) {
                same_fix.iter().try_for_each(|fault| write!(f, "\n  {level}: {fault}"))?;
                write!(f, "\n    help: {}", Escaped(&same_fix[0].help))?;
            }
        }
        Ok(())
    }
}
