//! What each of AMD's notes says, and its payload.

use std::ffi::{CStr, CString};

use super::value::Meter;
use super::{Map, Note, msgpack};
use crate::support::limits;
use crate::support::wire::{self, Reader};
use crate::{Error, Result};

pub(super) const AMD: &str = "AMD";
const AMDGPU: &str = "AMDGPU";

const CODE_OBJECT_VERSION: u32 = 1;
const ISA_VERSION: u32 = 3;
const HSA_YAML: u32 = 10;
const ISA_NAME: u32 = 11;
const PAL_LEGACY: u32 = 12;
const MSGPACK: u32 = 32;

/// What a note of a known kind says.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Content {
    /// `AMD` 1: the major and minor version of a code object v2.
    CodeObjectVersion([u32; 2]),
    /// `AMD` 3: the processor, by number.
    IsaVersion {
        /// Major version, minor version and stepping: `[8, 0, 3]` for gfx803.
        version: [u32; 3],
        /// Normally `AMD`.
        vendor: String,
        /// Normally `AMDGPU`.
        architecture: String,
    },
    /// `AMD` 10: the YAML metadata of a code object v2.
    HsaYaml(String),
    /// `AMD` 11: the target's name, such as `amdgcn-amd-amdpal--gfx900`.
    IsaName(String),
    /// `AMD` 12: legacy PAL metadata, as keys and values in turn.
    PalLegacy(Vec<u32>),
    /// `AMDGPU` 32: PAL metadata, or the HSA metadata of a code object v3 or later.
    MsgPack(Map),
}

impl Content {
    /// The note that says this.
    pub fn encode(&self) -> Result<Note> {
        let mut payload = Vec::new();
        let note_type = match self {
            Self::CodeObjectVersion(version) => {
                wire::put_words(&mut payload, version);
                CODE_OBJECT_VERSION
            }
            Self::IsaVersion { version, vendor, architecture } => {
                let names = [c_string(vendor)?, c_string(architecture)?];
                for name in &names {
                    let size: u16 = wire::narrow(name.len(), "the size of an ISA's name")?;
                    payload.extend(size.to_le_bytes());
                }
                wire::put_words(&mut payload, version);
                payload.extend(names.concat());
                ISA_VERSION
            }
            Self::HsaYaml(text) => return Ok(Note::new(AMD, HSA_YAML, text.as_str())),
            Self::IsaName(name) => return Ok(Note::new(AMD, ISA_NAME, name.as_str())),
            Self::PalLegacy(words) => {
                limits::amdgpu::PAL_WORDS.check(words.len())?;
                wire::put_words(&mut payload, words);
                PAL_LEGACY
            }
            Self::MsgPack(root) => return Ok(Note::new(AMDGPU, MSGPACK, root.to_msgpack()?)),
        };
        Ok(Note::new(AMD, note_type, payload))
    }

    /// PAL and HSA share a note type, so only the keys tell them apart.
    pub(super) fn is_pal(&self) -> bool {
        match self {
            Self::MsgPack(root) => !is_hsa(root),
            other => matches!(other, Self::PalLegacy(_)),
        }
    }
}

pub(super) fn is_hsa(root: &Map) -> bool {
    let has = |prefix| {
        root.iter().any(|(key, _)| key.as_str().is_some_and(|key| key.starts_with(prefix)))
    };
    has("amdhsa.") && !has("amdpal.")
}

fn c_string(name: &str) -> Result<Vec<u8>> {
    let name = CString::new(name).map_err(|_| Error::invalid("an ISA's name holds a NUL"))?;
    Ok(name.into_bytes_with_nul())
}

impl Note {
    /// What the note says, or `None` if dxpack does not know its owner and type.
    pub fn decode(&self) -> Result<Option<Content>> {
        self.decode_within(&mut Meter::default())
    }

    pub(super) fn is_msgpack(&self) -> bool {
        self.note_type() == MSGPACK && self.owner() == AMDGPU
    }

    pub(super) fn is_pal(&self) -> bool {
        matches!(self.decode(), Ok(Some(content)) if content.is_pal())
    }

    pub(super) fn decode_within(&self, meter: &mut Meter) -> Result<Option<Content>> {
        let content = if self.is_msgpack() {
            msgpack::read(self.payload(), meter).map(|root| Some(Content::MsgPack(root)))
        } else if self.owner() == AMD {
            read_amd(self.note_type(), self.payload())
        } else {
            Ok(None)
        };
        content.map_err(|error| error.within(format!("{} note {}", self.owner(), self.note_type())))
    }
}

fn read_amd(note_type: u32, payload: &[u8]) -> Result<Option<Content>> {
    let mut input = Reader::new(payload);
    let content = match note_type {
        CODE_OBJECT_VERSION => Content::CodeObjectVersion(input.record("the version")?),
        ISA_VERSION => {
            let [vendor_size, architecture_size]: [u16; 2] = input.record("the size of a name")?;
            let version = input.record("the version")?;
            let mut name = |size: u16| {
                let name = CStr::from_bytes_until_nul(input.take(size.into(), "a name")?);
                text(name.map_err(|_| Error::malformed("a name must end at its NUL"))?.to_bytes())
            };
            let (vendor, architecture) = (name(vendor_size)?, name(architecture_size)?);
            // Some of AMD's tools count padding after the names as part of the payload.
            return Ok(Some(Content::IsaVersion { version, vendor, architecture }));
        }
        HSA_YAML => return Ok(Some(Content::HsaYaml(text(payload)?))),
        ISA_NAME => return Ok(Some(Content::IsaName(text(payload)?))),
        PAL_LEGACY => {
            let count = limits::amdgpu::PAL_WORDS.check(payload.len().div_ceil(4))?;
            Content::PalLegacy(input.words(count, "the last number")?)
        }
        _ => return Ok(None),
    };
    if !input.rest().is_empty() {
        return Err(Error::malformed("the payload is too long").at_offset(input.position()));
    }
    Ok(Some(content))
}

fn text(bytes: &[u8]) -> Result<String> {
    let text = str::from_utf8(bytes).map_err(|_| Error::malformed("the text is not UTF-8"))?;
    Ok(text.into())
}
