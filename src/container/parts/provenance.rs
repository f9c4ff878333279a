//! VERS and ILDN: which compiler made a shader, and where its debug information is.

use binrw::binrw;
use serde::{Deserialize, Serialize};

use super::pool::put_name;
use crate::support::json::is_default;
use crate::support::wire::{Reader, index, narrow, pad_to_word, put};
use crate::{Error, Result};

coded_flags! {
    /// How a compiler was built.
    pub struct CompilerFlags: u32 {
        const DEBUG = 1;
        const INTERNAL = 2;
    }
}

#[binrw]
struct VersionHeader {
    major: u16,
    minor: u16,
    flags: CompilerFlags,
    commit_count: u32,
    strings_size: u32,
}

/// The VERS part, which names the compiler of a library.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CompilerVersion {
    /// The major version.
    pub major: u16,
    /// The minor version.
    pub minor: u16,
    /// How the compiler was built.
    pub flags: CompilerFlags,
    /// The number of commits in its history.
    pub commit_count: u32,
    /// The hash of its last commit.
    pub commit: String,
    /// Its own description of its version.
    pub description: String,
}

impl CompilerVersion {
    /// A compiler of this version and description.
    pub fn new(major: u16, minor: u16, description: impl Into<String>) -> Self {
        Self { major, minor, description: description.into(), ..Self::default() }
    }

    /// Reads the part.
    pub fn parse(part: &[u8]) -> Result<Self> {
        let mut reader = Reader::new(part);
        let VersionHeader { major, minor, flags, commit_count, strings_size } =
            reader.record("the version")?;
        let strings = String::from_utf8_lossy(reader.take(index(strings_size), "the text")?);
        if !(strings.is_empty() || strings.ends_with('\0')) || strings.matches('\0').count() > 2 {
            return Err(Error::malformed("the text is not one or two strings that end in a NUL"));
        }
        let mut strings = strings.split('\0').map(String::from);
        let (commit, description) =
            (strings.next().unwrap_or_default(), strings.next().unwrap_or_default());
        Ok(Self { major, minor, flags, commit_count, commit, description })
    }

    /// The part's bytes.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let Self { major, minor, flags, commit_count, .. } = *self;
        let strings_size = narrow(self.commit.len() + self.description.len() + 2, "the text")?;
        let mut out = Vec::new();
        put(&mut out, &VersionHeader { major, minor, flags, commit_count, strings_size })?;
        put_name(&mut out, &self.commit)?;
        put_name(&mut out, &self.description)?;
        pad_to_word(&mut out);
        Ok(out)
    }
}

#[binrw]
struct NameHeader {
    reserved: u16,
    length: u16,
}

/// The ILDN part: the name of the file that holds the shader's debug information.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DebugName {
    /// The file's name.
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    reserved: u16,
}

impl DebugName {
    /// The part for this file name.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), reserved: 0 }
    }

    /// Reads the part.
    pub fn parse(part: &[u8]) -> Result<Self> {
        let mut reader = Reader::new(part);
        let NameHeader { reserved, length } = reader.record("the name's header")?;
        let name = String::from_utf8_lossy(reader.take(length.into(), "the name")?).into_owned();
        Ok(Self { name, reserved })
    }

    /// The part's bytes.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let length = narrow(self.name.len(), "the debug name's length")?;
        let mut out = Vec::new();
        put(&mut out, &NameHeader { reserved: self.reserved, length })?;
        put_name(&mut out, &self.name)?;
        pad_to_word(&mut out);
        Ok(out)
    }
}
