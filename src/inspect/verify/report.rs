//! What a verification finds.

use std::fmt::{self, Display};

use serde::Serialize;

use crate::support::limits;
use crate::support::terminal::Escaped;
use crate::validate::{Diagnostic, Location, Rule};
use crate::{DigestKind, Error, PartName, Remedy};

pub(super) const REBUILD: &str = "make the parts anew from the bitcode";
pub(super) const RECOMPILE: &str = "compile the shader again";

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

/// One thing that is wrong. Its `Display` form holds the place and the message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Fault {
    /// Its class.
    pub kind: FaultKind,
    /// The part that holds it, or `None` for the container or the pipeline as a whole.
    pub part: Option<PartName>,
    /// The field's path in the JSON form, such as `bindings[2].space`.
    pub field: Option<String>,
    /// What is wrong, with the values.
    pub message: String,
    /// The value that the field should have.
    pub expected: Option<String>,
    /// The value that it has.
    pub found: Option<String>,
    /// How to fix it.
    pub help: String,
    /// The rule of Microsoft's validator that it breaks. That validator has none for a digest.
    pub rule: Option<Rule>,
    /// Where it is in the shader's code.
    #[serde(flatten)]
    pub location: Location,
    /// The operation that does what `help` says, if there is one.
    #[serde(skip)]
    pub remedy: Option<Remedy>,
}

impl Fault {
    pub(super) fn new(kind: FaultKind, message: impl Display, help: impl Display) -> Self {
        let help = help.to_string();
        Self {
            remedy: (help == REBUILD).then_some(Remedy::RebuildParts),
            kind,
            part: None,
            field: None,
            message: message.to_string(),
            expected: None,
            found: None,
            help,
            rule: None,
            location: Location::default(),
        }
    }

    /// `help` stands in where the error has none.
    pub(super) fn from_error(kind: FaultKind, error: &Error, help: &str) -> Self {
        let place = error.offset().map_or(String::new(), |offset| format!(" (at byte {offset})"));
        let fault =
            Self::new(kind, format!("{}{place}", error.message()), error.help().unwrap_or(help));
        Self { remedy: error.remedy().or(fault.remedy), ..fault }
    }

    pub(super) fn with_remedy(self, remedy: Remedy) -> Self {
        Self { remedy: Some(remedy), ..self }
    }

    pub(super) fn with_rule(self, rule: Rule) -> Self {
        Self { rule: Some(rule), ..self }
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

impl From<Diagnostic> for Fault {
    fn from(Diagnostic { rule, message, location, help }: Diagnostic) -> Self {
        let fault = Self::new(FaultKind::Bitcode, message, help);
        Self { location, ..fault.in_part(PartName::DXIL).with_rule(rule) }
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.part, &self.field) {
            (Some(part), Some(field)) => write!(f, "{part} {field}: ")?,
            (Some(part), None) => write!(f, "{part}: ")?,
            (None, Some(field)) => write!(f, "{field}: ")?,
            (None, None) => {}
        }
        write!(f, "{}", Escaped(&self.message))?;
        if let Some(rule) = self.rule {
            write!(f, " [{rule}]")?;
        }
        self.location.fmt(f)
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
        self.warnings.extend(warnings.into_iter().take(limits::FAULTS - self.warnings.len()));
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
