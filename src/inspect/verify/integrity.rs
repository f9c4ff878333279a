//! Whether the bytes are those that were written: the container's digest, and the code's hash.

use super::{Fault, FaultKind, Report, structure};
use crate::container::parts::{HashFlags, ShaderHash};
use crate::{Container, DigestKind, PartName, Remedy};

const FROM_SOURCE: &str =
    "compile the shader again from its source, or restore the file: a repair would sign the damage";

/// Returns whether the code itself has changed since it was hashed.
pub(super) fn check(container: &Container<'_>, report: &mut Report) -> bool {
    report.digest = container.digest_kind();
    // DXC does not sign the container of a PDB.
    if !(structure::is_debug_only(container) && report.digest == Some(DigestKind::None)) {
        check_digest(container, report);
    }
    let Some(fault) = hash_fault(container) else { return false };
    // Nothing that runs a shader reads the hash. With a sound digest, someone meant the change.
    match report.digest {
        None => report.fail([fault]),
        Some(_) => report.warn([fault]),
    }
    true
}

/// Signing or rebuilding a container whose code is damaged would make the damage pass.
pub(super) fn advise_against_repair(report: &mut Report) {
    for fault in &mut report.faults {
        if matches!(fault.remedy, Some(Remedy::Sign | Remedy::RebuildParts | Remedy::Recompile)) {
            (fault.help, fault.remedy) = (FROM_SOURCE.into(), None);
        }
    }
}

fn check_digest(container: &Container<'_>, report: &mut Report) {
    let usual = container.default_digest();
    let values =
        || [usual.compute(container.declared_bytes()), container.digest()].map(hex::encode);
    let fault = |kind, message: &str, help: &str, [expected, found]: [String; 2]| {
        let fault = Fault::new(kind, message, help).with_remedy(Remedy::Sign);
        [fault.in_field("digest").with_values(expected, found)]
    };
    match report.digest {
        Some(DigestKind::None) => {
            let message = "the container is unsigned, so Direct3D refuses it";
            report.fail(fault(FaultKind::Unsigned, message, "sign it", values()));
        }
        None => {
            let [expected, found] = values();
            let message = format!(
                "it is wrong, so the file changed after it was signed: expected {expected}, found {found}"
            );
            let help = "restore the file, or sign it again if the change was meant";
            report.fail(fault(FaultKind::Digest, &message, help, [expected, found]));
        }
        Some(kind @ (DigestKind::Retail | DigestKind::Bypass)) if usual == DigestKind::Preview => {
            let message = format!("it is a {kind} one, but the shader model is not released yet");
            let help = "sign it with the preview digest, as DXC does";
            report.warn(fault(FaultKind::Digest, &message, help, values()));
        }
        Some(_) => {}
    }
}

fn hash_fault(container: &Container<'_>) -> Option<Fault> {
    let (program, found) = (container.program().ok()??, container.shader_hash().ok()??);
    // A hash that includes the source covers a module that the container does not hold.
    if found.flags == HashFlags::INCLUDES_SOURCE {
        return None;
    }
    let [expected, found] =
        [ShaderHash::of(&program.bitcode), found].map(|hash| hex::encode(hash.md5));
    (expected != found).then(|| {
        let message =
            format!("the code is damaged or was changed: it hashes to {expected}, not {found}");
        let fault = Fault::new(FaultKind::Mismatch, message, FROM_SOURCE);
        fault.in_part(PartName::HASH).in_field("md5").with_values(expected, found)
    })
}
