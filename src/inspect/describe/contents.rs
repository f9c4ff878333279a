//! Any part, decoded by its name.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::container::parts::{
    CompilerVersion, DebugName, Program, Psv, RuntimeData, ShaderHash, Signature,
};
use crate::container::root_signature::RootSignature;
use crate::info::{Features, ShaderStage};
use crate::support::{json, limits};
use crate::{PartName, Result};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Contents<'a> {
    Features(Features),
    Signature(Signature<'a>),
    Psv(Box<Psv<'a>>),
    RootSignature(RootSignature),
    CompilerVersion(CompilerVersion),
    RuntimeData(RuntimeData),
    DebugName(DebugName),
    Hash(ShaderHash),
    Program(Program<'a>),
    Hex(#[serde(with = "crate::support::json::hex_cow")] Cow<'a, [u8]>),
}

impl<'a> Contents<'a> {
    /// The fields of a known part, which may leave out its padding. `stage` is the program's.
    pub(crate) fn decode(
        name: PartName,
        data: &'a [u8],
        stage: Option<ShaderStage>,
    ) -> Result<Self> {
        let hex = Self::Hex(data.into());
        Ok(match name {
            PartName::DXIL | PartName::ILDB => Self::Program(Program::parse(data)?),
            // In Shader Model 4 and 5, STAT holds instruction counts.
            PartName::STAT => Program::parse(data).map_or(hex, Self::Program),
            _ if data.len() > limits::DESCRIBED_PART_BYTES => hex,
            PartName::SFI0 => Self::Features(Features::parse(data)?),
            PartName::PSV0 => Self::Psv(Psv::parse_for(data, stage)?.into()),
            PartName::RTS0 => Self::RootSignature(RootSignature::parse(data)?),
            PartName::VERS => Self::CompilerVersion(CompilerVersion::parse(data)?),
            PartName::RDAT => Self::RuntimeData(RuntimeData::parse(data)?),
            PartName::ILDN => Self::DebugName(DebugName::parse(data)?),
            PartName::HASH => Self::Hash(ShaderHash::parse(data)?),
            _ if Signature::is_stored_in(name) => Self::Signature(Signature::parse(name, data)?),
            _ => hex,
        })
    }

    /// The fields if their JSON gives these very bytes back, and otherwise hex.
    pub(super) fn lossless(name: PartName, data: &'a [u8], stage: Option<ShaderStage>) -> Self {
        let gives_data =
            |contents: &Contents<'_>| contents.encode(name).is_ok_and(|bytes| *bytes == *data);
        let is_exact = |contents: &Self| match contents {
            Self::Hex(_) | Self::Program(_) => gives_data(contents),
            _ => json::convert(contents).is_some_and(|read| gives_data(&read)),
        };
        Self::decode(name, data, stage).ok().filter(is_exact).unwrap_or(Self::Hex(data.into()))
    }

    pub(super) fn encode(&self, name: PartName) -> Result<Cow<'_, [u8]>> {
        let bytes = match self {
            Self::Hex(bytes) => return Ok(Cow::Borrowed(bytes)),
            Self::Features(features) => Ok(features.to_bytes().to_vec()),
            Self::Signature(signature) => signature.to_bytes(name),
            Self::Psv(psv) => psv.check_dependencies().and_then(|()| psv.to_bytes()),
            Self::RootSignature(signature) => signature.to_bytes(),
            Self::CompilerVersion(version) => version.to_bytes(),
            Self::RuntimeData(data) => data.to_bytes(),
            Self::DebugName(name) => name.to_bytes(),
            Self::Hash(hash) => hash.to_bytes(),
            Self::Program(program) => program.to_bytes(),
        };
        bytes.map(Cow::Owned)
    }
}
