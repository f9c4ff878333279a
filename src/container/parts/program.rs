//! DXIL, ILDB and STAT: bitcode behind a program header.

use std::borrow::Cow;

use binrw::binrw;
use serde::{Deserialize, Serialize};

use crate::info::{DxilVersion, ShaderModel, ShaderStage};
use crate::support::wire::{Reader, index, narrow, put};
use crate::{Code, Error, Result};

/// A shader's stage and shader model in one word, as programs and RDAT store them.
#[binrw]
#[derive(Clone, Copy)]
pub(super) struct Target {
    #[brw(pad_after = 1)]
    model_nibbles: u8,
    pub(super) stage: Code<ShaderStage, u16>,
}

impl Target {
    pub(super) fn new(stage: Code<ShaderStage, u16>, model: ShaderModel) -> Result<Self> {
        match (u8::try_from(model.major()), u8::try_from(model.minor())) {
            (Ok(major @ 0..16), Ok(minor @ 0..16)) => {
                Ok(Self { model_nibbles: major << 4 | minor, stage })
            }
            _ => Err(Error::invalid(format!("shader model {model} is too wide for its field"))),
        }
    }

    pub(super) fn model(self) -> ShaderModel {
        ShaderModel::new((self.model_nibbles >> 4).into(), (self.model_nibbles & 0xF).into())
    }
}

#[binrw]
struct Header {
    target: Target,
    size_in_words: u32,
    #[brw(magic = b"DXIL")]
    dxil_minor: u8,
    #[brw(pad_after = 2)]
    dxil_major: u8,
    /// Counted from the magic.
    bitcode_offset: u32,
    bitcode_size: u32,
}

const HEADER_SIZE: usize = 24;
const MAGIC_OFFSET: usize = 8;

/// The DXIL part. ILDB, and the STAT of a DXIL shader, have the same form.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Program<'a> {
    /// The profile's stage.
    pub stage: Code<ShaderStage, u16>,
    /// The shader model.
    pub shader_model: ShaderModel,
    /// The DXIL version.
    pub dxil_version: DxilVersion,
    /// The LLVM 3.7 bitcode.
    #[serde(with = "crate::support::json::hex_cow")]
    pub bitcode: Cow<'a, [u8]>,
}

impl<'a> Program<'a> {
    /// Reads the part.
    pub fn parse(part: &'a [u8]) -> Result<Self> {
        let header: Header = Reader::new(part).record("the program header")?;
        let start = index(header.bitcode_offset).saturating_add(MAGIC_OFFSET);
        Ok(Self {
            stage: header.target.stage,
            shader_model: header.target.model(),
            dxil_version: DxilVersion::new(header.dxil_major.into(), header.dxil_minor.into()),
            bitcode: Reader::at(part, start)
                .take(index(header.bitcode_size), "the bitcode")?
                .into(),
        })
    }

    /// Checks the size that the header states, which reading has no use for.
    pub(crate) fn check_size(part: &[u8]) -> Result<()> {
        let header: Header = Reader::new(part).record("the program header")?;
        let (stated, size) = (u64::from(header.size_in_words) * 4, part.len());
        match index(stated) <= size {
            true => Ok(()),
            false => Err(Error::malformed(format!(
                "the program header says {stated} bytes, but the part has {size}"
            ))),
        }
    }

    /// The part's bytes.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok([&self.header()?, &*self.bitcode, self.padding()].concat())
    }

    /// What follows the bitcode.
    pub(crate) fn padding(&self) -> &'static [u8] {
        &[0; 3][..self.bitcode.len().wrapping_neg() % 4]
    }

    /// What comes before the bitcode.
    pub(crate) fn header(&self) -> Result<Vec<u8>> {
        let size = HEADER_SIZE + self.bitcode.len() + self.padding().len();
        let header = Header {
            target: Target::new(self.stage, self.shader_model)?,
            size_in_words: narrow(size / 4, "the program's size")?,
            dxil_minor: narrow(self.dxil_version.minor(), "the DXIL minor version")?,
            dxil_major: narrow(self.dxil_version.major(), "the DXIL major version")?,
            bitcode_offset: narrow(HEADER_SIZE - MAGIC_OFFSET, "the bitcode's offset")?,
            bitcode_size: narrow(self.bitcode.len(), "the bitcode's size")?,
        };
        let mut out = Vec::with_capacity(HEADER_SIZE);
        put(&mut out, &header).map(|()| out)
    }
}
