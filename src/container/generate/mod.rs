//! Makes every derived part from a checked [`ModuleInfo`].
//!
//! `signature`, `psv` and `rdat` each turn the description into the records of `parts`, which
//! write the bytes. Nothing here sees bitcode. Packing stores the result, and `verify` compares it.

mod psv;
mod rdat;
mod signature;
#[cfg(test)]
mod tests;

pub(crate) use rdat::is_older_rdat;
pub(crate) use signature::system_value;

use crate::container::parts::Program;
use crate::info::{Behavior, SignatureKind};
use crate::{Code, ModuleInfo, PartName, Result};

/// The parts that follow from `info` alone, in a container's order: SFI0, then a library's
/// RDAT, or a shader's signatures and PSV0. `info` must have passed its check.
pub(crate) fn derived_parts(info: &ModuleInfo) -> Result<Vec<(PartName, Vec<u8>)>> {
    let mut parts = Vec::with_capacity(8);
    let mut add = |name, data: Result<Vec<u8>>| {
        data.map(|data| parts.push((name, data))).map_err(|error| error.within(name))
    };
    add(PartName::SFI0, Ok(info.flags.features().to_bytes().to_vec()))?;
    match info.entry() {
        None => add(PartName::RDAT, rdat::runtime_data(info).and_then(|data| data.to_bytes()))?,
        Some(entry) => {
            let names = [PartName::ISG1, PartName::OSG1, PartName::PSG1];
            for (name, kind) in names.into_iter().zip(SignatureKind::ALL) {
                if kind != SignatureKind::PatchConstant || !entry.patch_constants.is_empty() {
                    let signature = signature::signature(info, entry, kind);
                    add(name, signature.and_then(|rows| rows.to_bytes(name)))?;
                }
            }
            add(PartName::PSV0, psv::psv(info).and_then(|psv| psv.to_bytes()))?;
        }
    }
    Ok(parts)
}

pub(crate) fn has_hash(info: &ModuleInfo) -> bool {
    info.validator().has(Behavior::HashPart)
}

pub(crate) fn program<'a>(info: &ModuleInfo, bitcode: &'a [u8]) -> Result<Program<'a>> {
    Ok(Program {
        stage: Code::narrowed(info.profile)?,
        shader_model: info.shader_model,
        dxil_version: info.dxil_version,
        bitcode: bitcode.into(),
    })
}

impl ModuleInfo {
    /// The parts that follow from the description, in a container's order: SFI0, and then a
    /// shader's signatures and PSV0, or a library's RDAT.
    ///
    /// [`ContainerBuilder::new`](crate::ContainerBuilder::new) packs them with the code.
    pub fn parts(&self) -> Result<Vec<(PartName, Vec<u8>)>> {
        derived_parts(&*self.completed()?)
    }

    /// The PSV0 part alone, for any profile. A library's has its stage and bindings, and no
    /// entry name; Direct3D does not want it in a library's container.
    pub fn psv(&self) -> Result<crate::container::parts::Psv<'_>> {
        self.check()?;
        psv::psv(self)
    }
}
