//! The flags for debug information: where it goes, and the hash and the name that it is found by.

use super::flags::Flag;
use super::{Action, Arguments, Outputs, Pdb};
use crate::container::parts::{DebugName, HashFlags, ShaderHash};
use crate::dxil::debug::{Argument, DebugInfo, default_pdb_name};
use crate::{Container, DigestKind, PartName, Result};

impl Arguments {
    /// Whether there is a PDB, with the code or with the sources alone.
    pub(super) fn makes_pdb(&self) -> bool {
        self.has(Flag::Debug) || self.has(Flag::SourceOnly)
    }

    /// Keeps a flag, as it was spelled, for the tools that compile a shader again from its PDB.
    pub(super) fn record(&mut self, flag: Flag, value: &str, spelled: &[&str]) {
        self.options.arguments.extend(spelled.iter().map(ToString::to_string));
        let Some(name) = spelled.first().and_then(|word| word.get(1..)) else { return };
        // Those tools look for these by name. Any other flag that is one word stays one.
        let is_known =
            matches!(flag, Flag::Profile | Flag::Entry | Flag::Define | Flag::IncludeDir);
        let (name, value) = match (spelled.len(), name.strip_suffix(value)) {
            (1, Some(name)) if is_known => (name, value),
            (1, _) => (name, ""),
            _ => (name, value),
        };
        self.recorded.push(Argument { name: name.into(), value: value.into() });
    }

    /// Sets the PDB, and returns the parts that tie the shader to it.
    pub(super) fn debug_parts(
        &self,
        whole: &Container<'_>,
        outputs: &mut Outputs,
    ) -> Result<Vec<(PartName, Vec<u8>)>> {
        let (mut parts, debug) = (Vec::new(), whole.debug_program()?);
        let is_compiled = self.action() == Action::Compile;
        let is_source_only = is_compiled && self.has(Flag::SourceOnly);
        let is_named = debug.is_some() || is_source_only || self.has(Flag::HashBinary);
        let Some(program) = whole.program()?.filter(|_| is_named) else { return Ok(parts) };
        if self.action() != Action::LoadBinary {
            let hash = match debug.as_ref().filter(|_| self.has(Flag::HashSource)) {
                Some(debug) => ShaderHash {
                    flags: HashFlags::INCLUDES_SOURCE,
                    ..ShaderHash::of(&debug.bitcode)
                },
                None => ShaderHash::of(&program.bitcode),
            };
            if self.has(Flag::HashSource) && whole.part(PartName::HASH).is_some() {
                parts.push((PartName::HASH, hash.to_bytes()?));
            }
            let file = self.value(Flag::PdbFile).filter(|path| !is_directory(path));
            let name = file.map_or_else(|| default_pdb_name(&hash), Into::into);
            parts.push((PartName::ILDN, DebugName::new(name).to_bytes()?));
        }
        let mut editor =
            parts.iter().fold(whole.edit(), |it, (name, data)| it.with_part(*name, data.clone()));
        if is_source_only {
            let input =
                self.input.iter().map(|path| Argument { name: "".into(), value: path.clone() });
            let arguments = Vec::from_iter(self.recorded.iter().cloned().chain(input));
            let sources = DebugInfo::new(outputs.sources.clone()).source_info(&arguments)?;
            editor = editor.with_part(PartName::SRCI, sources);
            if debug.is_some() {
                editor = editor.without(&[PartName::ILDB]);
            }
        }
        let named = editor.digest(DigestKind::None).finish()?;
        let named = Container::parse(&named)?;
        if let Some(bytes) = named.to_pdb()? {
            parts.extend(self.has(Flag::PdbInPrivate).then(|| (PartName::PRIV, bytes.clone())));
            outputs.pdb = Some(Pdb { name: named.pdb_name()?, bytes });
        }
        Ok(parts)
    }

    /// Debug information with nowhere else to go stays in the container.
    pub(super) fn strips_debug_module(&self) -> bool {
        let reasons = [Flag::PdbFile, Flag::PdbInPrivate, Flag::SourceOnly, Flag::StripDebug];
        match self.action() {
            Action::LoadBinary => self.has(Flag::StripDebug),
            _ => !self.has(Flag::EmbedDebug) && reasons.into_iter().any(|flag| self.has(flag)),
        }
    }
}

/// Whether the value of `-Fd` names a directory.
pub(super) fn is_directory(path: &str) -> bool {
    path.ends_with(['/', '\\'])
}
