//! HASH: the name that tools know a shader by.

use binrw::binrw;
use md5::{Digest, Md5};
use serde::{Deserialize, Serialize};

use crate::support::wire::{Reader, put};
use crate::{Container, Result};

coded_flags! {
    /// What a [`ShaderHash`] covers.
    pub struct HashFlags: u32 {
        /// It covers the debug program with its source, not the DXIL part's bitcode.
        const INCLUDES_SOURCE = 1;
    }
}

/// The HASH part.
#[binrw]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ShaderHash {
    /// What it covers.
    pub flags: HashFlags,
    /// A plain MD5.
    #[serde(with = "hex")]
    pub md5: [u8; 16],
}

impl ShaderHash {
    /// The hash of a program with this bitcode.
    pub fn of(bitcode: &[u8]) -> Self {
        Self { flags: HashFlags::empty(), md5: Md5::digest(bitcode).into() }
    }

    /// Reads the part.
    pub fn parse(part: &[u8]) -> Result<Self> {
        Reader::new(part).record("the hash")
    }

    /// The part's bytes.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut out = Vec::with_capacity(size_of::<Self>());
        put(&mut out, self).map(|()| out)
    }
}

impl Container<'_> {
    /// Whether HASH shows that the bitcode has changed since it was compiled. A hash that includes
    /// the source cannot show it, nor can a container without HASH.
    #[doc(hidden)]
    pub fn code_differs_from_hash(&self) -> bool {
        match (self.shader_hash(), self.program()) {
            (Ok(Some(hash)), Ok(Some(program))) if hash.flags.is_empty() => {
                hash != ShaderHash::of(&program.bitcode)
            }
            _ => false,
        }
    }
}
