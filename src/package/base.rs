//! Sorts the parts of an earlier container into those that a rebuilt one keeps, and the rest.

use std::collections::HashSet;

use crate::container::parts::{HashFlags, Program, RuntimeData, ShaderHash};
use crate::dxil::analysis;
use crate::info::Subobject;
use crate::{Container, ModuleInfo, Part, PartName, Result};

#[derive(Default)]
pub(super) struct Carried<'a> {
    pub(super) root_signature: Option<&'a [u8]>,
    pub(super) version: Option<&'a [u8]>,
    pub(super) subobjects: Vec<Subobject>,
    pub(super) source_hash: Option<&'a [u8]>,
    /// Debug information and reflection.
    pub(super) debug: Vec<Part<'a>>,
    /// Unknown parts, then PRIV.
    pub(super) trailing: Vec<Part<'a>>,
    pub(super) dropped: Vec<PartName>,
}

impl<'a> Carried<'a> {
    pub(super) fn from_base(
        base: &Container<'a>,
        info: &ModuleInfo,
        bitcode: &[u8],
    ) -> Result<Self> {
        use PartName as Name;
        let is_same = has_code(base, bitcode);
        let covers_source = |part| {
            ShaderHash::parse(part)
                .is_ok_and(|hash| hash.flags.contains(HashFlags::INCLUDES_SOURCE))
        };
        let mut carried = Self::default();
        let mut seen = HashSet::new();
        for &part in base.parts() {
            let (name, data) = (part.name(), part.data());
            let is_repeat = !seen.insert(name);
            match name {
                Name::SFI0 | Name::ISG1 | Name::OSG1 | Name::PSG1 | Name::PSV0 | Name::DXIL => {}
                Name::HASH if !covers_source(data) => {}
                // Only the first part of a name counts, and the validator refuses a second.
                _ if is_repeat && carried.dropped.contains(&name) => {}
                _ if is_repeat && base.part(name) == Some(data) => {}
                _ if is_repeat => carried.dropped.push(name),
                Name::HASH if is_same => carried.source_hash = Some(data),
                Name::RTS0 if !info.is_library() => carried.root_signature = Some(data),
                Name::VERS if info.is_library() => carried.version = Some(data),
                Name::RDAT => {
                    match RuntimeData::parse_subobjects(data).map_err(|error| error.within(name))? {
                        subobjects if subobjects.is_empty() => {}
                        subobjects if info.is_library() => carried.subobjects = subobjects,
                        _ => carried.dropped.push(name),
                    }
                }
                Name::ILDB | Name::STAT | Name::ILDN | Name::SRCI | Name::PDBI if is_same => {
                    carried.debug.push(part)
                }
                _ if name == Name::PRIV || name.purpose().is_none() => carried.trailing.push(part),
                _ => carried.dropped.push(name),
            }
        }
        carried.trailing.sort_by_key(|part| part.name() == Name::PRIV);
        Ok(carried)
    }
}

pub(super) fn has_code(base: &Container<'_>, bitcode: &[u8]) -> bool {
    base.program().ok().flatten().is_some_and(|old| old.bitcode == bitcode)
}

/// Whether the base reflects other code for the same entry point, or for a library.
pub(super) fn has_stale_reflection(
    base: &Container<'_>,
    info: &ModuleInfo,
    bitcode: &[u8],
) -> bool {
    let identity = |info: &ModuleInfo| (info.profile, info.entry().map(|entry| entry.name.clone()));
    base.part(PartName::STAT).is_some_and(|part| Program::parse(part).is_ok())
        && !has_code(base, bitcode)
        && analysis::analyze_container(base).is_ok_and(|old| identity(&old) == identity(info))
}
