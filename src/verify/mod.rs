//! Finds every fault of a container: it makes the parts anew from the bitcode, and compares.

mod any;
mod derived;
mod linkage;
mod pipeline;
mod report;
mod structure;

pub use any::validate;
pub use pipeline::verify_pipeline;
pub use report::{Fault, FaultKind, Report};

use crate::describe::Contents;
use crate::root_signature::ShaderBinding;
use crate::{Container, DigestKind, Error, ModuleInfo, PartName};

const REBUILD: &str = "make the parts anew: `dxpack extract FILE --bitcode -o shader.bc`, \
                       then `dxpack build shader.bc --base FILE -o FILE`";
const RECOMPILE: &str = "compile the shader again";

/// Checks a container's structure and digest, and each of its parts against its bitcode.
///
/// It does not validate the program's instructions. Of a Shader Model 4 or 5 file it checks the
/// structure and the digest.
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
    let container = match Container::parse(bytes) {
        Ok(container) => container,
        Err(error) => {
            let help = "copy or build the file again";
            report.fail([Fault::from_error(FaultKind::Structure, &error, help)]);
            return report;
        }
    };
    check_digest(&container, &mut report);
    structure::check(&container, &mut report);
    let shader = derived::check(&container, &mut report);
    check_decoding(&container, &mut report);
    if !structure::is_legacy(&container) {
        check_root_signature(&container, shader.as_ref(), &mut report);
    }
    report
}

fn check_digest(container: &Container<'_>, report: &mut Report) {
    report.digest = container.digest_kind();
    let usual = container.default_digest();
    let values =
        || [usual.compute(container.declared_bytes()), container.digest()].map(hex::encode);
    let fault = |kind, message: &str, help, [expected, found]: [String; 2]| {
        [Fault::new(kind, message, help).in_field("digest").with_values(expected, found)]
    };
    match report.digest {
        Some(DigestKind::None) => report.fail(fault(
            FaultKind::Unsigned,
            "the container is unsigned, so Direct3D refuses it",
            "`dxpack sign FILE` signs it",
            values(),
        )),
        None => {
            let [expected, found] = values();
            let cause = "it is wrong, so the file changed after it was signed";
            report.fail(fault(
                FaultKind::Digest,
                &format!("{cause}: expected {expected}, found {found}"),
                "restore the file, or run `dxpack sign FILE` if the change was meant",
                [expected, found],
            ));
        }
        Some(DigestKind::Retail) if usual == DigestKind::Preview => report.warn(fault(
            FaultKind::Digest,
            "it is a retail one, but the shader model is not released yet",
            "`dxpack sign FILE` gives it the preview digest, as DXC does",
            values(),
        )),
        Some(_) => {}
    }
}

/// Decodes the parts that no comparison has vouched for or reported.
fn check_decoding(container: &Container<'_>, report: &mut Report) {
    for name in structure::distinct_names(container) {
        let was_compared = report.checked_against_bitcode && derived::NAMES.contains(&name);
        let data = container.part(name).filter(|_| !was_compared);
        let error = data.and_then(|data| Contents::decode(name, data, container.stage()).err());
        report.fail(error.map(|error| damaged(container, name, &error)));
    }
}

fn damaged(container: &Container<'_>, name: PartName, error: &Error) -> Fault {
    let help = if name == PartName::DXIL || structure::is_legacy(container) {
        RECOMPILE.into()
    } else if derived::NAMES.contains(&name) || name == PartName::HASH {
        REBUILD.into()
    } else {
        format!("replace it with `dxpack add`, or remove it: `dxpack strip FILE --part {name}`")
    };
    Fault { help, ..Fault::from_error(FaultKind::DamagedPart, error, "").in_part(name) }
}

fn check_root_signature(
    container: &Container<'_>,
    shader: Option<&ModuleInfo>,
    report: &mut Report,
) {
    let Ok(Some(signature)) = container.root_signature() else { return };
    report.fail(signature.faults().iter().map(root_signature_fault));
    report.warn(signature.warnings().iter().map(root_signature_fault));
    if let Some(shader) = shader.filter(|shader| !shader.is_library()) {
        let bindings = shader.resources.iter().map(ShaderBinding::from);
        let faults = signature.binding_faults(shader.profile, bindings);
        report.fail(faults.map(|error| root_signature_fault(&error)));
    }
}

fn root_signature_fault(error: &Error) -> Fault {
    let help = "correct it, and store it with `dxpack add FILE --root-signature TEXT`";
    Fault::from_error(FaultKind::RootSignature, error, help).in_part(PartName::RTS0)
}
