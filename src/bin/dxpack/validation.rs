//! Validation before signing, for `build` and `sign --validate`.

use std::path::Path;

use dxpack::Container;
use dxpack::info::ValidatorVersion;

use crate::overwrite::Format;
use crate::report::{About, Failure, Outcome};

/// Fails with every fault in the code of a container that was made from `input`.
pub fn check_code(path: &Path, input: &[u8], container: &[u8]) -> Outcome {
    let Some(program) =
        Container::parse(container).and_then(|built| built.program()).about(path)?
    else {
        return Ok(());
    };
    let found = dxpack::validate(&program.bitcode).about(path)?;
    let is_exempt = || {
        let version = dxpack::analyze(&program.bitcode).map(|info| info.validator_version);
        version == Ok(Some(ValidatorVersion::UNVALIDATED))
    };
    if found.passed() || is_exempt() {
        return Ok(());
    }
    // Text has lines to point at, and the container has the debug information that the code lost.
    let is_text = Format::of(input) != Format::Bitcode;
    let located = dxpack::validate(if is_text { input } else { container }).ok();
    Err(Failure::invalid_code(path, &located.filter(|located| !located.passed()).unwrap_or(found)))
}

/// Fails with every fault of a container but those of its digest.
pub fn check_container(path: &Path, container: &Container<'_>) -> Outcome {
    let found = dxpack::validate(container.as_bytes()).about(path)?;
    if found.passed() { Ok(()) } else { Err(Failure::invalid_code(path, &found)) }
}
