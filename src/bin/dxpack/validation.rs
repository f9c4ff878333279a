//! Validation before signing, for `build` and `sign --validate`.

use std::path::Path;

use dxpack::validate::{Diagnostic, Location, Rule, Validation};
use dxpack::{Container, PartName};

use crate::report::{self, About, Failure, Outcome};

/// Fails with every fault in the code of a container that was built from `input`.
pub fn check_code(
    path: &Path,
    input: &[u8],
    container: &Container<'_>,
    warnings: &mut Vec<String>,
) -> Outcome {
    let Some(program) = container.program().about(path)? else { return Ok(()) };
    let found = dxpack::validate(&program.bitcode).about(path)?;
    // The input has the lines and the debug information that say where a fault is.
    let located = if found.passed() { None } else { faults_of(input) };
    verdict(path, located.unwrap_or(found), warnings)
}

/// Fails with every fault of a container but those of its digest.
pub fn check_container(
    path: &Path,
    container: &Container<'_>,
    warnings: &mut Vec<String>,
) -> Outcome {
    if container.part(PartName::DXIL).is_some() {
        return verdict(path, dxpack::validate(container.as_bytes()).about(path)?, warnings);
    }
    // A root signature, or a shader of Shader Model 4 or 5, has only its parts to check.
    let report = dxpack::verify(&container.signed(container.default_digest()));
    let file = report::printable_path(path);
    report.passed().then_some(()).ok_or_else(|| Failure::Input(format!("error: {file}: {report}")))
}

/// Packing stops at the first thing that it cannot use. This adds all else that is wrong.
pub fn with_all_faults(failure: Failure, path: &Path, input: &[u8]) -> Failure {
    match (failure, faults_of(input)) {
        (Failure::Input(first), Some(found)) => {
            Failure::Input(first + "\n" + &listed(path, &found))
        }
        (failure, _) => failure,
    }
}

/// `None` unless they say more than that the input is no DXIL, as a front end's module is not.
fn faults_of(input: &[u8]) -> Option<Validation> {
    let says_more = |fault: &Diagnostic| {
        !matches!(fault.rule, Rule::BitcodeValid | Rule::MetaWellFormed)
            || fault.location != Location::default()
    };
    dxpack::validate(input).ok().filter(|found| found.faults.iter().any(says_more))
}

fn verdict(path: &Path, found: Validation, warnings: &mut Vec<String>) -> Outcome {
    if !found.passed() {
        return Err(Failure::Input(listed(path, &found)));
    }
    warnings.extend(found.warnings.into_iter().map(|warning| warning.message));
    Ok(())
}

fn listed(path: &Path, found: &Validation) -> String {
    format!("error: {}: the shader is not valid: {found}", report::printable_path(path))
}
