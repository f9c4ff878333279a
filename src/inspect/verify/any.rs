//! Validation of any form of a shader: a container, bitcode or text.

use super::{Fault, Report};
use crate::validate::{self, Rule, Validation};
use crate::{Container, FileKind, Result, TextSyntax, decode_text, unwrap_container};

/// Validates a container, bitcode or `.ll` text as Microsoft's validator does.
///
/// Like that validator it ignores a container's digest, which [`verify`](crate::verify) checks too.
/// Bitcode and text are checked as [`build`](crate::build) would pack them, so they may still hold
/// a root signature, subobjects or debug information.
///
/// ```
/// let validation = dxpack::validate(include_bytes!("../../../samples/blur.bc"))?;
/// assert!(validation.passed(), "{validation}");
/// # Ok::<(), dxpack::Error>(())
/// ```
///
/// # Errors
///
/// If the input is another kind of file, is text that cannot be parsed, or is past a limit. An
/// invalid shader is no error.
pub fn validate(input: &[u8]) -> Result<Validation> {
    let input = unwrap_container(input)?;
    match FileKind::of(&input) {
        FileKind::Container => container(&Container::parse(&input)?),
        FileKind::TextualIr => validate::text(&decode_text(&input, TextSyntax::LlvmIr)?),
        _ => validate::bitcode(&input),
    }
}

fn container(container: &Container<'_>) -> Result<Validation> {
    let mut report = Report::default();
    super::check_contents(container, &mut report)?;
    if !report.checked_against_bitcode && report.passed() && container.program()?.is_none() {
        return Err(crate::Error::wrong_format("the container has no DXIL part"));
    }
    Ok(into_validation(report))
}

pub(super) fn into_validation(report: Report) -> Validation {
    // Of the warnings, those without a rule are about differences from DXC's output.
    let warnings = report.warnings.into_iter().filter(|warning| warning.rule.is_some());
    let with_rule =
        |fault: Fault| fault.map_rule(|rule| rule.unwrap_or(Rule::ContainerPartInvalid));
    Validation {
        faults: report.faults.into_iter().map(with_rule).collect(),
        warnings: warnings.map(with_rule).collect(),
    }
}
