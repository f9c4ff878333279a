//! Finds every fault of a container.
//!
//! `structure` checks the header and the layout, and `integrity` the digest and the hash.
//! `program` validates the bitcode, which gives its description. From that `derived` makes the
//! parts again, and compares. `pipeline` and `linkage` check several containers against each other.
//!
//! A fault is what Microsoft's validator or Direct3D refuses. Whatever merely differs from DXC's
//! output is at most a warning.

mod any;
mod derived;
mod integrity;
mod linkage;
mod pipeline;
mod program;
mod report;
mod signing;
mod structure;

pub use any::validate;
pub use pipeline::verify_pipeline;
pub use report::Report;

use crate::container::parts::ShaderHash;
use crate::container::root_signature::ShaderBinding;
use crate::inspect::describe::Contents;
use crate::support::wire::{Reader, index};
use crate::validate::{Fault, FaultKind, Rule};
use crate::{Container, Error, ModuleInfo, PartName, Remedy, Result, unwrap_container};
use report::{Advice, REBUILD, RECOMPILE};

/// Checks a container's structure and digest, [validates](validate()) its code, and checks each
/// of its parts against that.
///
/// Of a Shader Model 4 or 5 file it checks the structure and the digest.
///
/// ```
/// let mut container = dxpack::root_signature::RootSignature::default().to_container()?;
/// assert!(dxpack::verify(&container).passed());
///
/// container[4..20].fill(0);
/// assert_eq!(dxpack::verify(&container).faults[0].kind, dxpack::FaultKind::Unsigned);
/// # Ok::<(), dxpack::Error>(())
/// ```
pub fn verify(bytes: &[u8]) -> Report {
    let mut report = Report::default();
    let checked = unwrap_container(bytes).and_then(|bytes| {
        let container = Container::parse(&bytes)?;
        let is_damaged = integrity::check(&container, &mut report);
        if let Err(error) = check_contents(&container, &mut report) {
            report
                .fail([Fault::from_error(FaultKind::Bitcode, &error, RECOMPILE)
                    .in_part(PartName::DXIL)]);
        }
        if is_damaged {
            integrity::advise_against_repair(&mut report);
        }
        Ok(())
    });
    if let Err(error) = checked {
        report.fail([Fault::from_error(
            FaultKind::Structure,
            &error,
            "copy or build the file again",
        )]);
    }
    report
}

/// All that Microsoft's validator checks. An error means that the code is past a limit.
fn check_contents(container: &Container<'_>, report: &mut Report) -> Result<()> {
    structure::check(container, report);
    let shader = program::check(container, report)?;
    check_decoding(container, report);
    if !structure::is_legacy(container) {
        check_root_signature(container, shader.as_ref(), report);
    }
    Ok(())
}

/// Decodes the parts that no comparison has vouched for or reported.
fn check_decoding(container: &Container<'_>, report: &mut Report) {
    use PartName as P;
    let is_dxil = container.part(P::DXIL).is_some();
    for name in structure::distinct_names(container) {
        let was_compared = report.checked_against_bitcode && derived::NAMES.contains(&name);
        let Some(data) = container.part(name).filter(|_| !was_compared) else { continue };
        let decoded = Contents::decode(name, data, container.stage());
        let Err(error) = decoded.and_then(|_| if is_dxil { check_end(name, data) } else { Ok(()) })
        else {
            continue;
        };
        match name {
            // Only tools read these.
            P::STAT | P::RDEF | P::ILDN | P::PRIV if is_dxil => {
                report.warn([damaged(container, name, &error).with_rule(None)]);
            }
            _ => report.fail([damaged(container, name, &error)]),
        }
    }
}

/// Decoding passes over what follows a part's contents, but in two parts the validator does not.
fn check_end(name: PartName, data: &[u8]) -> Result<()> {
    const VERSION_HEADER_BYTES: usize = 16;
    let end = match name {
        PartName::HASH => ShaderHash::parse(data)?.to_bytes()?.len(),
        PartName::VERS => {
            // The header ends with the size of the text.
            let text_size: u32 =
                Reader::at(data, VERSION_HEADER_BYTES - 4).record("the text's size")?;
            VERSION_HEADER_BYTES.saturating_add(index(text_size))
        }
        _ => return Ok(()),
    };
    match data.get(end..) {
        Some(padding) if padding == &[0; 3][..end.wrapping_neg() % 4] => Ok(()),
        _ => Err(Error::malformed(format!(
            "its contents end at byte {end}, but it has {}",
            data.len()
        ))),
    }
}

fn damaged(container: &Container<'_>, name: PartName, error: &Error) -> Fault {
    let advice = if name == PartName::DXIL || structure::is_legacy(container) {
        RECOMPILE
    } else if derived::NAMES.contains(&name) || name == PartName::HASH {
        REBUILD
    } else {
        Advice("replace the part, or remove it", Some(Remedy::RemovePart))
    };
    let rule = match name {
        _ if structure::is_legacy(container) => None,
        PartName::PSV0 => Some(Rule::ContainerContentInvalid),
        PartName::RTS0 => Some(Rule::ContainerRootSignatureIncompatible),
        _ if derived::NAMES.contains(&name) => Some(Rule::ContainerPartMatches),
        _ => Some(Rule::ContainerPartInvalid),
    };
    let fault = Fault::from_error(FaultKind::DamagedPart, error, advice);
    fault.with_advice(advice).with_rule(rule).in_part(name)
}

fn check_root_signature(
    container: &Container<'_>,
    shader: Option<&ModuleInfo>,
    report: &mut Report,
) {
    let Ok(Some(signature)) = container.root_signature() else { return };
    let fault = |error: &Error| {
        root_signature_fault(error).with_rule(Rule::ContainerRootSignatureIncompatible)
    };
    report.fail(signature.faults().iter().map(fault));
    report.warn(signature.warnings().iter().map(root_signature_fault));
    if let Some(shader) = shader.filter(|shader| !shader.is_library()) {
        let bindings = shader.resources.iter().map(ShaderBinding::from);
        report.fail(signature.binding_faults(shader.profile, bindings).map(|error| fault(&error)));
    }
}

fn root_signature_fault(error: &Error) -> Fault {
    Fault::from_error(FaultKind::RootSignature, error, "correct the root signature")
        .in_part(PartName::RTS0)
        .with_remedy(Remedy::ReplaceRootSignature)
}
