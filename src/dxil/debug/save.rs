//! Copies a container's debug information into a PDB.

use crate::container::parts::ShaderHash;
use crate::container::{self, pdb};
use crate::ir::{Depth, Module};
use crate::{Container, DigestKind, Error, PartName, Result};

/// The parts of a PDB's container, in DXC's order.
const PDB_PARTS: [PartName; 7] = {
    use PartName as Name;
    [Name::ILDN, Name::HASH, Name::SRCI, Name::PDBI, Name::STAT, Name::VERS, Name::ILDB]
};

/// What DXC calls a PDB that it was given no name for.
pub(crate) fn default_pdb_name(hash: &ShaderHash) -> String {
    format!("{}.pdb", hex::encode(hash.md5))
}

impl Container<'_> {
    /// A PDB file with this container's debug information, or `None` if it has none.
    ///
    /// To ship the shader without it, remove [`PartName::DEBUG`] with [`edit`](Self::edit).
    pub fn to_pdb(&self) -> Result<Option<Vec<u8>>> {
        let has = |name| self.part(name).is_some();
        // FXC's debug part is a PDB already.
        if let Some(pdb) = self.part(PartName::SPDB) {
            return Ok(Some(pdb.to_vec()));
        } else if has(PartName::SDBG) {
            return Err(Error::unsupported("debug information in SDBG has no form as a PDB")
                .with_help("save the part as it is")
                .with_remedy(crate::Remedy::EditParts));
        } else if !PartName::DEBUG.iter().copied().any(has) {
            return Ok(None);
        }
        let has_reflection = has(PartName::STAT) && self.has_reflection_in_debug_module();
        let is_needed = |name: &PartName| *name != PartName::STAT || !has_reflection;
        let names = PDB_PARTS.into_iter().filter(is_needed);
        let parts: Vec<_> = names.filter_map(|name| Some((name, self.part(name)?))).collect();
        pdb::write(&container::pack(&parts, DigestKind::None)?, self.identity()?.md5).map(Some)
    }

    /// The name under which a debugger looks for the PDB: the one in ILDN, or else the shader's
    /// hash in hex, with `.pdb` after it.
    pub fn pdb_name(&self) -> Result<String> {
        match self.debug_name()? {
            Some(stored) => Ok(stored.name),
            None => Ok(default_pdb_name(&self.identity()?)),
        }
    }

    /// A debug module that has the reflection too names its compiler. DXC's always does.
    fn has_reflection_in_debug_module(&self) -> bool {
        let program = self.debug_program().ok().flatten();
        let module = program.and_then(|it| Module::read(&it.bitcode, Depth::Outline).ok());
        module.is_some_and(|module| module.named_metadata("llvm.ident").is_some())
    }

    /// The hash that tools know the shader by. Before validator 1.5 it is not stored.
    fn identity(&self) -> Result<ShaderHash> {
        if let Some(hash) = self.shader_hash()? {
            return Ok(hash);
        }
        let program = self.any_program()?;
        Ok(ShaderHash::of(program.as_ref().map_or(self.as_bytes(), |program| &program.bitcode)))
    }
}
