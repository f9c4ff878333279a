//! Validation before signing, for `build`, which can show a fault's line in its input.

use std::path::Path;

use dxpack::validate::{Fault, Location, Rule, Validation};
use dxpack::{Container, Diagnostic};

use crate::message::{self, Origin};
use crate::report::{self, About, Failure, Outcome};

/// Fails with every fault of a container that was built from `input`.
pub fn check_code(
    path: &Path,
    input: &[u8],
    container: &Container<'_>,
    warnings: &mut Vec<String>,
) -> Outcome {
    let found = container.code_validation().about(path)?;
    // The input has the lines and the debug information that say where a fault is.
    let located = if found.passed() { None } else { faults_of(input) };
    verdict(path, located.unwrap_or(found), warnings)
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
    let says_more = |fault: &Fault<Rule>| {
        !matches!(fault.rule, Rule::BitcodeValid | Rule::MetaWellFormed)
            || fault.location != Location::default()
    };
    dxpack::validate(input).ok().filter(|found| found.faults.iter().any(says_more))
}

fn verdict(path: &Path, found: Validation, warnings: &mut Vec<String>) -> Outcome {
    if !found.passed() {
        return Err(Failure::Input(listed(path, &found)));
    }
    warnings.extend(found.warnings.into_iter().map(|warning| warning.diagnostic.message));
    Ok(())
}

fn listed(path: &Path, found: &Validation) -> String {
    let cause = format!("the shader is not valid: {found}");
    let text = format!("error: {}: {cause}", report::printable_path(path));
    message::formatted(&Diagnostic::error("validation", cause), Origin::File(path), text)
}
