//! The parts of a container, decoded.
//!
//! Each type reads a part's bytes with `parse` and gives them back with `to_bytes`. Offsets and
//! counts are derived when writing; where a file arranges its tables otherwise than DXC does,
//! the arrangement is kept out of sight, with whatever this release does not know.

mod hash;
mod pool;
mod program;
mod provenance;
mod psv;
mod rdat;
mod signature;

pub use hash::{HashFlags, ShaderHash};
pub use program::Program;
pub use provenance::{CompilerFlags, CompilerVersion, DebugName};
pub use psv::{BindingFlags, BindingType, Psv, PsvBinding, PsvElement, PsvStage};
pub use rdat::{
    FunctionDetails, FunctionFlags, IoAttribute, NodeAttribute, RdatElement, RdatFunction,
    RdatNode, RdatNodeIo, RdatResource, RdatStage, RuntimeData, StageFacts,
};
pub use signature::{MinPrecision, RegisterType, Signature, SignatureRow, SystemValue};

pub(crate) use pool::{Pool, name_at};
pub(crate) use psv::RecordSize;

use crate::info::{Features, ShaderModel, ShaderStage};
use crate::support::wire::Reader;
use crate::{Code, Container, DigestKind, PartName, Result};

impl Features {
    /// Reads an SFI0 part.
    pub(crate) fn parse(part: &[u8]) -> Result<Self> {
        Reader::new(part).record("the feature mask")
    }

    /// The bytes of an SFI0 part.
    pub(crate) fn to_bytes(self) -> [u8; 8] {
        self.bits().to_le_bytes()
    }
}

/// Each method that decodes a part returns `None` if the container has no such part, and an error if
/// it is damaged.
impl<'a> Container<'a> {
    fn decode<T>(
        &self,
        name: PartName,
        parse: impl FnOnce(&'a [u8]) -> Result<T>,
    ) -> Result<Option<T>> {
        self.part(name).map(parse).transpose().map_err(|error| error.within(name))
    }

    fn signature(&self, names: &[PartName]) -> Result<Option<Signature<'a>>> {
        let present = names.iter().copied().find(|&name| self.part(name).is_some());
        present.map_or(Ok(None), |name| self.decode(name, |part| Signature::parse(name, part)))
    }

    /// The word that a program of any shader model starts with.
    pub(crate) fn target(&self) -> Option<(Code<ShaderStage, u16>, ShaderModel)> {
        let names = [PartName::DXIL, PartName::SHEX, PartName::SHDR, PartName::ILDB];
        let program = names.into_iter().find_map(|name| self.part(name))?;
        let target: program::Target = Reader::new(program).record("the target").ok()?;
        Some((target.stage, target.model()))
    }

    /// The stage that the program's header states, in any shader model.
    pub fn stage(&self) -> Option<ShaderStage> {
        self.target()?.0.known()
    }

    /// The digest that DXC gives this shader: preview for an unreleased shader model, else retail.
    pub fn default_digest(&self) -> DigestKind {
        match self.target() {
            Some((_, model)) if model.is_preview() => DigestKind::Preview,
            _ => DigestKind::Retail,
        }
    }

    /// The DXIL part.
    pub fn program(&self) -> Result<Option<Program<'a>>> {
        self.decode(PartName::DXIL, Program::parse)
    }

    /// The ILDB part: the program with its debug information.
    pub fn debug_program(&self) -> Result<Option<Program<'a>>> {
        self.decode(PartName::ILDB, Program::parse)
    }

    /// The DXIL part, or else ILDB, which is the only program in a PDB.
    #[doc(hidden)]
    pub fn any_program(&self) -> Result<Option<Program<'a>>> {
        self.program()?.map_or_else(|| self.debug_program(), |program| Ok(Some(program)))
    }

    /// The SFI0 part.
    pub fn features(&self) -> Result<Option<Features>> {
        self.decode(PartName::SFI0, Features::parse)
    }

    /// The ISG1 part, or its form in Shader Model 4 and 5.
    pub fn input_signature(&self) -> Result<Option<Signature<'a>>> {
        self.signature(&[PartName::ISG1, PartName::ISGN])
    }

    /// The OSG1 part, or its form in Shader Model 4 and 5.
    pub fn output_signature(&self) -> Result<Option<Signature<'a>>> {
        self.signature(&[PartName::OSG1, PartName::OSG5, PartName::OSGN])
    }

    /// The PSG1 part, or its form in Shader Model 5.
    pub fn patch_constant_signature(&self) -> Result<Option<Signature<'a>>> {
        self.signature(&[PartName::PSG1, PartName::PCSG])
    }

    /// The PSV0 part. A 24-byte record has no stage of its own, so the program's is used.
    pub fn psv(&self) -> Result<Option<Psv<'a>>> {
        self.decode(PartName::PSV0, |part| Psv::parse_for(part, self.stage()))
    }

    /// The RDAT part.
    pub fn runtime_data(&self) -> Result<Option<RuntimeData>> {
        self.decode(PartName::RDAT, RuntimeData::parse)
    }

    /// The HASH part.
    pub fn shader_hash(&self) -> Result<Option<ShaderHash>> {
        self.decode(PartName::HASH, ShaderHash::parse)
    }

    /// The VERS part.
    pub fn compiler_version(&self) -> Result<Option<CompilerVersion>> {
        self.decode(PartName::VERS, CompilerVersion::parse)
    }

    /// The ILDN part.
    pub fn debug_name(&self) -> Result<Option<DebugName>> {
        self.decode(PartName::ILDN, DebugName::parse)
    }
}
